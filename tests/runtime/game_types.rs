//! The game's own enums and integers as keys, ports and payloads.

use ronwood::{
    Context, Enum, ErrorKind, Key, Out, Output, Port, Progress, Runtime, Signature, Signatures,
    Spawn, Status, Task, Tasks, Ticket, Tree, Value,
};

use crate::cost::heap::count;
use crate::kennel::DT;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mood {
    Calm,
    Cross,
}

ronwood::impl_enum!(Mood { Calm, Cross });

const MOOD: Key<Mood> = Key::new("mood");

#[derive(Default)]
struct Game {
    seen: Option<(Mood, u32)>,
    ticket: Option<Ticket>,
}

struct Ask;

impl Task<Game> for Ask {
    type State = ();

    fn update(&self, _: &mut (), cx: &mut Context<'_>, game: &mut Game) -> Progress {
        game.ticket = Some(cx.ticket());
        Progress::Park
    }
}

/// With the outputs of `Ask`.
fn runtime() -> (Runtime<Game>, (Out<Mood>, Out<usize>)) {
    let (mut tasks, mut show, mut ask) =
        (Tasks::new(), Signature::new("Show"), Signature::new("Ask"));
    let (mood, times) =
        (show.input::<Mood>("mood"), show.input::<u32>(Port::new("times").with_default(1)));
    tasks.instant(show, move |cx, game: &mut Game| game.seen = Some((cx.get(mood), cx.get(times))));
    let outputs = (ask.output("mood"), ask.output("count"));
    tasks.lasting(ask, Ask);
    (Runtime::new(tasks), outputs)
}

fn parse(runtime: &Runtime<Game>, variants: &str, root: &str) -> Result<Tree, ronwood::Error> {
    let text = format!(
        r#"Tree(blackboard: {{"mood": Enum([{variants}]), "n": Int}},
        events: {{"Told": On(payload: Enum([{variants}]), run: Set("mood", "event"))}}, root: {root})"#
    );
    Tree::parse(&text, runtime.signatures())
}

const BOTH: &str = r#""Calm", "Cross""#;

#[test]
fn an_enum_is_a_key_a_port_and_a_payload_with_no_allocation() {
    let (mut runtime, mut game) = (runtime().0, Game::default());
    let dog =
        runtime.spawn(&parse(&runtime, BOTH, r#"Show("mood")"#).unwrap(), Spawn::new()).unwrap();
    let mut round = || {
        runtime.set(dog, MOOD, Mood::Cross).unwrap();
        runtime.tick(DT, &mut game).unwrap();
        assert_eq!(game.seen, Some((Mood::Cross, 1)));
        runtime.send(dog, "Told", Mood::Calm).unwrap();
        runtime.tick(DT, &mut game).unwrap();
        assert_eq!(
            (runtime.get(dog, MOOD).unwrap(), game.seen),
            (Mood::Calm, Some((Mood::Calm, 1)))
        );
    };
    round();
    assert_eq!(count(round).calls, 0);
    assert_eq!(Mood::ALL.iter().map(|mood| mood.name()).collect::<Vec<_>>(), ["Calm", "Cross"]);
}

#[test]
fn an_enum_is_checked_against_the_trees_variants() {
    let (mut runtime, _) = runtime();
    let wider = r#""Calm", "Cross", "Sleepy""#;
    let error = parse(&runtime, wider, r#"Show("mood")"#).unwrap_err();
    assert!(error.to_string().contains("Sleepy"), "{error}");

    parse(&runtime, BOTH, "Idle").unwrap().check_key(MOOD).unwrap();
    let tree = parse(&runtime, wider, "Idle").unwrap();
    let error = tree.check_key(MOOD).unwrap_err();
    assert!(error.kind() == ErrorKind::WrongType && error.message().contains("Sleepy"), "{error}");
    assert_eq!(tree.check_key(Key::<Mood>::new("mod")).unwrap_err().kind(), ErrorKind::UnknownName);
    assert_eq!(tree.check_key(Key::<bool>::new("n")).unwrap_err().kind(), ErrorKind::WrongType);

    let dog = runtime.spawn(&tree, Spawn::new().key("mood", "Sleepy")).unwrap();
    let error = runtime.get(dog, MOOD).unwrap_err();
    assert!(error.kind() == ErrorKind::WrongType && error.message().contains("Sleepy"), "{error}");

    let dog = runtime.spawn(&parse(&runtime, r#""Calm""#, "Idle").unwrap(), Spawn::new()).unwrap();
    assert_eq!(runtime.set(dog, MOOD, Mood::Cross).unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(runtime.send(dog, "Told", Mood::Cross).unwrap_err().kind(), ErrorKind::WrongType);
}

#[test]
fn a_key_that_does_not_fit_a_narrow_integer_is_an_error() {
    let (mut runtime, _) = runtime();
    let dog = runtime.spawn(&parse(&runtime, BOTH, "Idle").unwrap(), Spawn::new()).unwrap();
    runtime.set(dog, Key::<u32>::new("n"), u32::MAX).unwrap();
    assert_eq!(runtime.get::<usize>(dog, "n").unwrap(), u32::MAX as usize);
    let error = runtime.get::<i32>(dog, "n").unwrap_err();
    assert!(error.message().contains("4294967295") && error.message().contains("i32"), "{error}");
    runtime.set(dog, Key::<i32>::new("n"), -1).unwrap();
    assert_eq!(runtime.get::<u32>(dog, "n").unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(runtime.set(dog, "n", usize::MAX).unwrap_err().kind(), ErrorKind::WrongType);
    assert_eq!(runtime.get::<i32>(dog, "n").unwrap(), -1);
}

#[test]
fn an_input_out_of_its_ports_range_fails_the_load_or_the_task() {
    let (mut runtime, mut game) = (runtime().0, Game::default());
    let fault = "`times` must be from 0 to 4294967295, but is -1";
    let error = parse(&runtime, BOTH, r#"Show("mood", -1)"#).unwrap_err();
    assert!(error.to_string().contains(fault), "{error}");

    let tree = parse(&runtime, BOTH, r#"Show("mood", "n")"#).unwrap();
    let dog = runtime.spawn(&tree, Spawn::new().key("n", -1)).unwrap();
    runtime.tick(DT, &mut game).unwrap();
    assert_eq!((runtime.status(dog).unwrap(), game.seen), (Some(Status::Failure), None));
    let Some(Output::Problem { error, .. }) = runtime.drain().next() else { panic!("no problem") };
    assert!(
        error.message().starts_with("<tree>:2:") && error.message().ends_with(fault),
        "{error}"
    );
}

#[test]
fn a_tasks_file_keeps_ranges_and_refuses_bad_ones() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tasks.ron");
    let (runtime, _) = runtime();
    runtime.signatures().save(&path).unwrap();
    assert_eq!(Signatures::load(&path).unwrap().get("Show"), runtime.signatures().get("Show"));

    let text = std::fs::read_to_string(&path).unwrap();
    for (bad, cause) in
        [("(5, 2)", "its range is empty"), ("(2, 5)", "must be from 2 to 5"), ("7", "a range")]
    {
        std::fs::write(&path, text.replace("(0, 4294967295)", bad)).unwrap();
        let error = Signatures::load(&path).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_ticket_is_finished_with_typed_ports() {
    let ((mut runtime, (mood, number)), mut game) = (runtime(), Game::default());
    let tree = parse(&runtime, BOTH, r#"Sequence([Ask("mood", "n"), Idle])"#).unwrap();
    let dog = runtime.spawn(&tree, Spawn::new()).unwrap();
    runtime.tick(DT, &mut game).unwrap();
    let ticket = game.ticket.unwrap();

    let mut other = Signature::new("Other");
    let alike = other.output::<Mood>("mood");
    let error = runtime.finish_with(ticket, true, [alike.with(Mood::Cross)]).unwrap_err();
    assert_eq!(error.message(), "the ticket is of task `Ask`, but the port is another task's");
    runtime.finish_with(ticket, true, [mood.with(Mood::Cross), number.with(3)]).unwrap();
    runtime.tick(DT, &mut game).unwrap();
    assert_eq!(
        (runtime.get(dog, MOOD).unwrap(), runtime.get(dog, "n").unwrap()),
        (Mood::Cross, Value::Int(3))
    );
}

#[test]
fn a_port_keeps_the_narrower_ends_of_its_own_range_and_its_types() {
    fn refusal<T: ronwood::Data>(range: std::ops::RangeInclusive<i64>, coins: i64) -> String {
        let mut pay = Signature::new("Pay");
        pay.input::<T>(ronwood::Port::new("coins").with_range(range));
        let mut signatures = ronwood::Signatures::new();
        signatures.extend([pay]);
        let parsed = ronwood::Tree::parse(&format!("Tree(root: Pay({coins}))"), &signatures);
        parsed.err().map(|error| error.to_string()).unwrap_or_default()
    }
    assert_eq!(refusal::<i64>(1..=5, 5), "");
    assert!(refusal::<i64>(1..=5, 6).contains("from 1 to 5"));
    assert!(refusal::<u32>(-5..=5, -1).contains("from 0 to 5"));
    assert!(refusal::<u32>(1..=i64::MAX, 0).contains("from 1 to 4294967295"));
    assert!(refusal::<u32>(-5..=-1, 0).contains("its range is empty"));
}
