//! What Mermaid or Graphviz would misread or refuse.

use crate::Project;

fn mermaid(root: &str) -> crate::Said {
    let tree = format!("Tree(root: {root})");
    Project::with(&[("t.ron", &tree)]).exits(0, "view t.ron --format mermaid")
}

#[test]
fn a_label_is_never_a_mermaid_statement() {
    mermaid(r#"Log("direction TB")"#).says(r##"n0("Log<br>#100;irection TB")"##);
    mermaid(r#"Log("%%{init: {}}%%")"#).says("Log<br>#37;#37;#123;init#58; ");
}

#[test]
fn a_label_is_never_a_formula_or_an_icon() {
    mermaid(r#"Log("$$$x")"#).says("<br>#36;#8288;#36;#8288;#36;x");
    mermaid(r#"Log("fa:fa-car")"#).says("<br>fa#58;#8288;fa-car");
    mermaid(r#"Log("a\nb")"#).says("<br>a#92;#8288;nb");
}

#[test]
fn a_label_holds_nothing_that_svg_cannot() {
    let project = Project::with(&[("t.ron", "Tree(root: Log(\"a\u{fffe}b\u{1}c\"))")]);
    project.exits(0, "view t.ron --format dot").says("a b c");
}

#[test]
fn a_diagram_past_mermaids_limits_comes_with_a_warning() {
    let row = |node: &str, times| mermaid(&format!("Sequence([{}])", node.repeat(times)));
    assert_eq!(row("Success,", 500).err, "");
    row("Success,", 501).says("warning: the diagram has 501 edges").says("n0 --- n501");
    let wordy = row(&format!("Log(\"{}\"),", "?".repeat(50)), 300);
    wordy
        .says(&format!("warning: the diagram has {} characters", wordy.out.encode_utf16().count()));
}

#[test]
fn side_children_and_options_are_named() {
    let claim = r#"Claim(pool: "seat", from: [1], everyone: true, meanwhile: Yield, child: Idle)"#;
    mermaid(&format!("Pause(false, Idle, Outro({claim}, Idle))"))
        .says(r#"n0 ---|"meanwhile"| n1"#)
        .says("n0 --- n2")
        .says(r#"n3{{"Claim<br>seat, #91;1#93;, everyone#58; true"}}"#)
        .says(r#"n3 ---|"meanwhile"| n5"#)
        .says(r#"n2 ---|"exit"| n6"#);
}
