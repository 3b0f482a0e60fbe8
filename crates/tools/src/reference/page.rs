//! The reference page: every node and task with its arguments.

use ronwood::Signatures;
use ronwood::tools::{BUILT_INS, Group, port_type};

use super::catalog::{built_in_usage, takes_text, task_usage};
use super::markdown::{code, escaped};

/// The built-in nodes and `tasks`, in Markdown. A task's names and docs show as they were written.
pub fn markdown_page(tasks: &Signatures) -> String {
    let mut page = String::new();
    let groups = [
        (Group::Composite, "Composites"),
        (Group::Decorator, "Decorators"),
        (Group::Leaf, "Leaves"),
    ];
    for (group, title) in groups {
        page += &format!("\n## {title}\n");
        for node in BUILT_INS.iter().filter(|node| node.group == group) {
            let rows = node.parameters.iter().map(|each| {
                vec![format!("`{}`", each.name), format!("`{}`", takes_text(each)), each.doc.into()]
            });
            page += &entry(node.name, &built_in_usage(node), node.doc);
            page += &table(&["Argument", "Takes", "Meaning"], rows);
        }
    }
    page += "\n## Tasks\n";
    for task in tasks.iter() {
        let rows = task.ports().iter().map(|port| {
            vec![
                code(port.name()),
                format!("{:?}", port.direction()),
                code(&port_type(port)),
                port.default_key().map(code).unwrap_or_default(),
                escaped(port.doc()),
            ]
        });
        let kind = if task.is_instant() { "Instant" } else { "Lasting" };
        page += &entry(
            task.name(),
            &task_usage(task),
            format!("{kind}. {}", escaped(task.doc())).trim_end(),
        );
        page += &table(&["Port", "Direction", "Type", "Key if left out", "Meaning"], rows);
    }
    page
}

fn entry(name: &str, usage: &str, doc: &str) -> String {
    format!("\n### {}\n\n{}\n\n{doc}\n", escaped(name), code(usage))
}

fn table(heads: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let cell = |text: &String| format!("| {} ", text.replace('|', "\\|").replace('\n', " "));
    let body: String = rows.map(|row| row.iter().map(cell).collect::<String>() + "|\n").collect();
    if body.is_empty() {
        return body;
    }
    format!("\n| {} |\n{}|\n{body}", heads.join(" | "), "|---".repeat(heads.len()))
}
