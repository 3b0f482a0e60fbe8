use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ronwood_tools::analysis::Project;

use crate::{Editor, messages};

#[test]
fn a_change_has_only_what_depends_on_it_checked_again() {
    let mut editor = Editor::new(&[
        ("a.ron", r#"Tree(root: Subtree("b.ron"))"#),
        ("b.ron", "Tree(root: Idle)"),
        ("c.ron", "Tree(root: Idle)"),
    ]);
    let mut checks = |path: &str| {
        editor.project.check_all();
        editor.project.open(path, &editor.text(path));
        std::iter::from_fn(|| editor.project.check_next().then_some(())).count()
    };
    assert_eq!(["a.ron", "b.ron", "c.ron"].map(&mut checks), [1, 2, 1]);
}

#[test]
fn a_stored_file_is_read_once_until_it_is_said_to_have_changed() {
    let (text, reads) = (Rc::new(RefCell::new("Tree(root: A)")), Rc::new(RefCell::new(0)));
    let (shared, counter) = (text.clone(), reads.clone());
    let mut project = Project::new(move |path| {
        if path != Path::new("sub.ron") {
            return Err(std::io::ErrorKind::NotFound.into());
        }
        *counter.borrow_mut() += 1;
        Ok(shared.borrow().as_bytes().into())
    });
    project.list([PathBuf::from("sub.ron")]);
    project.open("tree.ron", r#"Tree(root: Subtree("sub.ron"))"#);
    assert_eq!(messages(&mut project), ["unknown node `A`"]);
    *text.borrow_mut() = "Tree(root: Idle)";
    project.reread(Path::new("sub.ron"));
    assert_eq!((messages(&mut project).len(), *reads.borrow()), (0, 2));
}

#[test]
fn a_part_has_the_mistakes_that_its_includers_find_as_soon_as_it_is_checked() {
    let part = r#"Tree(branches: {"b": Wait("pace")})"#;
    let tree = r#"Tree(include: ["part.ron"], blackboard: {"pace": Int}, root: Branch("b"))"#;
    let mut project = Editor::new(&[("part.ron", part), ("tree.ron", tree)]).project;
    assert_eq!(messages(&mut project), [""; 0]);
    project.open("part.ron", &part.replace("pace", "haste"));
    project.check(Path::new("part.ron"));
    assert_eq!(project.problems(Path::new("part.ron"))[0].finding.message(), "unknown key `haste`");
}

#[test]
fn a_tree_without_its_name_stays_ours_while_it_is_half_typed() {
    let mut project = Editor::new(&[("a.ron", "(root: Idle)")]).project;
    project.open("a.ron", "(ro");
    assert_ne!(messages(&mut project), [""; 0]);
    let mut opened_broken = Editor::new(&[("a.ron", "(root: Wait(1)")]).project;
    assert_eq!(messages(&mut opened_broken), ["this `(` is never closed"]);
}
