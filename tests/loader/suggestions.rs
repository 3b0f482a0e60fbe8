//! "Did you mean ...?" is for slips, and not for other words.

use ronwood::{Signatures, Tree};

fn suggestion(root: &str) -> Option<String> {
    let keys = r#"{"x": Float, "enemy1": Float, "locked": Bool, "größe": Float, "hp": Float}"#;
    let text = format!("Tree(blackboard: {keys}, root: {root})");
    let error = Tree::parse(&text, &Signatures::standard()).unwrap_err();
    let help = error.diagnostics()[0].help()?;
    Some(help.strip_prefix("did you mean `")?.strip_suffix("`?")?.into())
}

#[test]
fn a_function_that_we_lack_gets_the_list_of_those_that_we_have() {
    let lacked = "tan asin atan2 exp log ln round ceil mod not and or in is \
        mix int float vec2 vec4 length2 distance2 last any all sum now";
    for name in lacked.split(' ') {
        let text = format!("Tree(root: Wait(\"{name}(1)\"))");
        let error = Tree::parse(&text, &Signatures::new()).unwrap_err();
        let help = error.diagnostics()[0].help().unwrap();
        assert!(help.starts_with("expected one of `has`, `len`"), "{name}: {help}");
    }
}

#[test]
fn a_function_that_we_lack_is_not_taken_for_one_that_is_spelt_nearly_alike() {
    for (name, advice) in [("rand", "`Roll`"), ("sign", "`if("), ("sort", "`rank(")] {
        let error = Tree::parse(&format!("(root: Wait(\"{name}(1)\"))"), &Signatures::new());
        assert!(error.unwrap_err().diagnostics()[0].help().unwrap().contains(advice));
    }
}

#[test]
fn another_word_is_not_taken_for_a_slip() {
    let nodes = "Get Jog Face Then Catch StopAnimation BTStopAnimation LastWaypoint";
    let keys = ["y", "mp", "enemy2", "unlocked"].map(|key| format!("Wait(\"{key}\")"));
    for root in nodes.split(' ').chain(keys.iter().map(String::as_str)) {
        assert_eq!(suggestion(root), None, "{root}");
    }
}

#[test]
fn a_slip_gets_the_name_that_was_meant() {
    for (root, meant) in [
        ("Wiat(1)", "Wait"),
        ("Seqeunse([Idle])", "Sequence"),
        ("equence([Idle])", "Sequence"),
        ("BTTask_Shot", "Shoot"),
        (r#"Wait("mni(1, 2)")"#, "min"),
        (r#"Wait("vec(1, 2, 3).x")"#, "vec3"),
        (r#"Wait("HP")"#, "hp"),
        (r#"Wait("enmy1")"#, "enemy1"),
        (r#"Wait("große")"#, "größe"),
    ] {
        assert_eq!(suggestion(root).as_deref(), Some(meant), "{root}");
    }
}
