use std::fs;

use ronwood::tools::BUILT_INS;
use ronwood_tools::reference::{built_in_usage, takes_text};

#[test]
fn every_built_in_node_loads_by_name_and_by_position_and_is_in_the_manual() {
    let manual = fs::read_to_string("docs/language.md").unwrap();
    for node in BUILT_INS {
        assert!(
            manual.contains(&format!("`{}`", built_in_usage(node))),
            "{} is not in language.md",
            built_in_usage(node)
        );
        let example = |name, takes| match (name, takes) {
            ("file", _) => "\"s.ron\"",
            ("list" | "from", _) => "\"list\"",
            ("meanwhile", _) => "Idle",
            ("to", _) => "Entity(1)",
            (_, "key" | "string" | "Text") => "\"n\"",
            (_, "node" | "instant node") => "Success",
            (_, "[node, ...]") => "[Success]",
            (_, "{case: node, ...}") => "{1: Success}",
            (_, "[(Float, node), ...]") => "[(1, Success)]",
            (_, "{name: value, ...}") => "{}",
            (_, "List(Float)") => "[1]",
            (_, "Bool") => "true",
            _ => "1",
        };
        for named in [false, true] {
            let arguments = node.parameters.iter().map(|each| {
                let label = if named { format!("{}: ", each.name) } else { String::new() };
                format!("{label}{}, ", example(each.name, takes_text(each)))
            });
            let text = format!(
                r#"Tree(blackboard: {{"n": Float, "list": List(Int)}}, branches: {{"n": Idle}}, root: {}({}))"#,
                node.name,
                arguments.collect::<String>(),
            );
            crate::load(&[("t.ron", &*text), ("s.ron", "Tree(root: Idle)")]).unwrap();
        }
    }
}
