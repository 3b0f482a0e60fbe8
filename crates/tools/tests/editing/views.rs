use ronwood_tools::editing::{
    OutlineItem, cases, colours, failure_problem, folds, outline, run_cases,
};

use crate::Editor;

const TREE: &str = r#"// A dog,
// asleep.
Tree(
    params: [In("pace", Float)],
    blackboard: {"mood": Enum(["Calm"]), "home": Vec3},
    root: Priority([
        When("mood == Calm && max(home.x, 1.5) > pace || 'a' == \'b\'", Branch("go")),
        Idle,
    ]),
    branches: {"go": MoveTo(target: "self")},
)"#;

const TEST: &str = "Tests(tree: \"a.ron\", cases: {\r
    \"passes\": Case([Expect(\"pace == 0\")]),\r
    \"fails\": Case([Expect(\"pace == 1\")]),\r
    \"takes long\": Case([Tick(9000000), Expect(\"true\")]),\r
})";

fn brief(items: &[OutlineItem]) -> String {
    let show = |it: &OutlineItem| match it.children.is_empty() {
        true => it.name.clone(),
        false => format!("{}[{}]", it.name, brief(&it.children)),
    };
    items.iter().map(show).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_outline_has_declarations_nodes_cases_and_actors() {
    let of = |path, text| {
        brief(
            &Editor::new(&[(path, text), ("a.ron", TREE)])
                .ask(|project, path, _| outline(project, path)),
        )
    };
    let tree =
        "params[pace] blackboard[mood home] root[Priority[When[Branch] Idle]] branches[go[MoveTo]]";
    assert_eq!(of("a.ron", TREE), tree);
    assert_eq!(of("a.test.ron", TEST), "tree cases[passes fails takes long]");
    assert_eq!(of("tasks.ron", r#"Tasks({"Dig": Task(ports: [In("depth", Int)])})"#), "Dig[depth]");
    assert_eq!(of("s.ron", "Scene(actors: [Player(at: (0, 0, 0))])"), "actors[Player]");
}

#[test]
fn brackets_and_runs_of_comments_fold() {
    let line = |offset: usize| TREE[..offset].matches('\n').count();
    let all = Editor::new(&[("a.ron", TREE)]).ask(|project, path, _| folds(project, path));
    let all: Vec<_> =
        all.iter().map(|it| (line(it.range.start), line(it.range.end), it.is_comment)).collect();
    assert_eq!(all, [(0, 1, true), (2, 9, false), (5, 7, false)]);
}

#[test]
fn expressions_are_coloured_token_by_token() {
    let text = TREE.replace('\n', "\r\n");
    let all = Editor::new(&[("a.ron", &text)]).ask(|project, path, _| colours(project, path));
    let all: Vec<_> =
        all.into_iter().map(|(range, it)| format!("{}:{it:?}", &text[range])).collect();
    let expected = "pace:Key mood:Key Calm:Variant home:Key Priority:Node When:Node mood:Key \
        ==:Operator Calm:Variant &&:Operator max:Function (:Operator home:Key .:Operator x:Port \
        ,:Operator 1.5:Number ):Operator >:Operator pace:Key ||:Operator 'a':Text ==:Operator \
        \\'b\\':Text Branch:Node go:Branch Idle:Node go:Branch MoveTo:Task target:Port self:Keyword";
    assert_eq!(all.join(" "), expected);
}

#[test]
fn a_case_runs_on_unsaved_text_and_can_be_stopped() {
    let mut editor = Editor::new(&[("a.test.ron", TEST), ("a.ron", TREE)]);
    let found = editor.ask(|project, path, _| cases(project, path));
    assert!(TEST[found[1].range.clone()].starts_with("\"fails\": Case("));
    let file = editor.ask(|project, path, _| project.tests(path)).unwrap();
    assert_eq!(run_cases(&file, Some("passes"), || false).unwrap().passed, 1);

    let asked = std::cell::Cell::new(0);
    let results = run_cases(&file, None, || asked.replace(asked.get() + 1) > 100).unwrap();
    assert_eq!((results.passed, results.stopped.as_deref()), (1, Some("takes long")));
    let problem = failure_problem(TEST, &results.failures[0]).unwrap();
    assert_eq!(&TEST[problem.range], "Expect(\"pace == 1\")");

    editor.project.open("a.ron", &TREE.replace("Idle", "Idel"));
    assert!(editor.ask(|project, path, _| project.tests(path)).is_none());
}
