//! The sentences that the viewer and `replay --explain` show. tests/viewer drives the page.

mod groups;
mod interruptions;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ronwood::tools::{KnownTasks, TestFile, all_observations, is_test, search_files};
use ronwood::{AgentId, Context, Progress, Runtime, Signature, Spawn, Task, Tasks, Tree, Value};
use ronwood_tools::explain::{
    Explainer, KeyWriter, Note, Stance, TickReport, Topic, Transition, TreeInfo, TreeInfoCache,
};

/// What a reader of the reports knows, kept by the rules that the page follows.
#[derive(Default)]
struct Reader {
    info: Option<Arc<TreeInfo>>,
    did: BTreeMap<u32, (Transition, String)>,
    idle: BTreeMap<u32, String>,
    others: BTreeMap<u32, String>,
    waits: BTreeMap<u32, (Stance, String)>,
    /// Of the latest tick.
    notes: Vec<Note>,
    headlines: Vec<String>,
    beginnings: Vec<String>,
}

impl Reader {
    fn read(&mut self, report: TickReport) {
        if let Some(reason) = &report.full_state {
            self.beginnings.push(reason.to_string());
            (self.did, self.idle, self.others, self.waits) = Default::default();
        }
        self.headlines.extend(report.headlines());
        for note in report.notes {
            match (note.topic, note.text.to_string()) {
                (Topic::Did(node, verb), text) => drop(self.did.insert(node, (verb, text))),
                (Topic::Idle(node), text) => drop(self.idle.insert(node, text)),
                (Topic::Others(node), text) => drop(self.others.insert(node, text)),
                (Topic::Wait(node, _), text) if text.is_empty() => drop(self.waits.remove(&node)),
                (Topic::Wait(node, stance), text) => drop(self.waits.insert(node, (stance, text))),
                _ => {}
            }
            self.notes.push(note);
        }
        self.info = Some(report.info);
    }

    fn info(&self) -> &TreeInfo {
        self.info.as_ref().unwrap()
    }

    fn is_running(&self, node: u32) -> bool {
        self.did.get(&node).is_some_and(|did| !did.0.is_ending())
    }

    fn why_not(&self, node: u32) -> Option<&String> {
        let parent = self.info().nodes[node as usize].parent;
        let given = |text: &&String| !text.is_empty();
        let shared = || self.others.get(&parent?).filter(given);
        self.idle.get(&node).filter(given).or_else(shared).or_else(|| self.why_not(parent?))
    }
}

const KEYS: &str = r#"{
    "a": Bool, "b": Bool, "n": Int, "x": Float, "spot": Vec3, "mood": Enum(["Calm", "Cross"]),
}"#;

/// A task that never ends.
struct Dig;

impl Task<()> for Dig {
    type State = ();

    fn update(&self, (): &mut (), _: &mut Context<'_>, (): &mut ()) -> Progress {
        Progress::Park
    }
}

/// One agent, ticked by tenths of a second.
struct RecordedAgent {
    runtime: Runtime<()>,
    agent: AgentId,
    explainer: Explainer,
    infos: TreeInfoCache,
    reader: Reader,
}

impl RecordedAgent {
    /// It has had its first tick. Each node of `branches` is a branch named `p`, `q` or `r`.
    fn new(root: &str, branches: &[&str]) -> Self {
        let mut tasks = Tasks::new();
        let mut go = Signature::new("Go");
        go.input::<[f32; 3]>("to");
        tasks.instant(go, |_, ()| false);
        tasks.lasting(Signature::new("Dig"), Dig);
        let mut runtime = Runtime::new(tasks);
        let agent = runtime.spawn(&Self::tree(&runtime, root, branches), Spawn::new()).unwrap();
        runtime.observe(agent, true).unwrap();
        let (explainer, infos, reader) = Default::default();
        let mut stage = Self { runtime, agent, explainer, infos, reader };
        stage.ticks(1);
        stage
    }

    fn tree(runtime: &Runtime<()>, root: &str, branches: &[&str]) -> Tree {
        let named = ["p", "q", "r"].iter().zip(branches);
        let branches: String = named.map(|(name, node)| format!("{name:?}: {node},")).collect();
        let text = format!(
            r#"(shared: {{"alarm": Int}}, blackboard: {KEYS}, events: {{"Ping": On(payload: Vec3, run: Set("spot", "event"))}},
            root: {root}, branches: {{{branches}}})"#
        );
        Tree::parse(&text, runtime.signatures()).unwrap_or_else(|error| panic!("{error}"))
    }

    fn follow(&mut self) {
        let seen = all_observations(&mut self.runtime);
        self.reader.notes.clear();
        let tell = &mut |report| self.reader.read(report);
        self.explainer.follow(&self.runtime, self.agent, &seen, &mut self.infos, tell);
    }

    fn ticks(&mut self, count: usize) -> &mut Self {
        for _ in 0..count {
            self.runtime.tick(Duration::from_millis(100), &mut ()).unwrap();
            self.follow();
        }
        self
    }

    /// Writes a key, and ticks.
    fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.runtime.set(self.agent, key, value.into()).unwrap();
        self.ticks(1)
    }

    fn key(&self, name: &str) -> u32 {
        self.reader.info().keys.iter().position(|key| key.name == name).unwrap() as u32
    }

    /// The first node with that label or name.
    fn node(&self, name: &str) -> u32 {
        let nodes = &self.reader.info().nodes;
        nodes.iter().position(|node| node.label == name || node.name == name).unwrap() as u32
    }

    #[track_caller]
    fn did(&mut self, name: &str, expected: &str) -> &mut Self {
        let (verb, reason) = &self.reader.did[&self.node(name)];
        assert_eq!(format!("{}: {reason}", verb.word()), expected);
        self
    }

    #[track_caller]
    fn waits(&mut self, name: &str, stance: Stance, expected: &str) -> &mut Self {
        assert_eq!(self.reader.waits.get(&self.node(name)), Some(&(stance, expected.into())));
        self
    }

    /// Some headline so far ends so.
    #[track_caller]
    fn told(&mut self, expected: &str) -> &mut Self {
        let headlines = &self.reader.headlines;
        assert!(headlines.iter().any(|it| it.ends_with(expected)), "{headlines:#?}");
        self
    }

    #[track_caller]
    fn idles(&mut self, name: &str, expected: &str) -> &mut Self {
        assert!(!self.reader.is_running(self.node(name)));
        assert_eq!(self.reader.why_not(self.node(name)).unwrap(), expected);
        self
    }
}

fn guarded(cond: &str) -> RecordedAgent {
    RecordedAgent::new(
        &format!(r#"Priority([When({cond:?}, Branch("p")), Branch("q")])"#),
        &["Idle"; 2],
    )
}

#[test]
fn an_interruption_names_the_key_that_changed_and_the_branch_that_it_opened() {
    let mut stage = guarded("a && n < 3");
    stage.set("n", 1).set("a", true);
    stage.did("q", "halted: `a` became true, which opened `p`").idles("q", "`p` has priority");
    stage.did("p", "started: `a` became true, which opened `p`");
    let line = "`q` halted at 0.3 s: `a` became true, which opened `p`";
    assert!(
        stage.reader.headlines.iter().any(|it| it.starts_with("<tree>:4:") && it.ends_with(line))
    );
    stage.set("n", 3).did("p", "halted: `n` became 3, which closed `p`");
    stage.did("q", "started: `n` became 3").idles("p", "`n < 3` is false");
}

#[test]
fn of_two_writes_in_a_tick_the_one_that_turned_the_condition_is_named() {
    let mut stage = guarded("a || n > 5");
    stage.runtime.set(stage.agent, "a", true).unwrap();
    stage.set("n", 2).did("q", "halted: `a` became true, which opened `p`");
}

#[test]
fn a_later_step_names_the_decision_that_led_to_it_and_when_that_was_made() {
    RecordedAgent::new(r#"If("!a", Branch("p"))"#, &["Sequence([Wait(0.2), Idle])"])
        .did("Wait", "started: it is step 1 of `p`, which runs because `a` was false")
        .set("a", true)
        .ticks(1)
        .did(
            "Idle",
            "started: it is step 2 of `p`, which runs because `a` was false (decided at 0.1 s)",
        );
}

#[test]
fn a_closed_gate_names_only_the_parts_that_close_it() {
    for (cond, reason) in [
        ("has(spot)", "`spot` is unset"),
        ("spot.x > 1", "`spot` is unset"),
        ("!a && b", "`b` is false"),
        ("a || b || mood == Cross", "`a` is false, `b` is false and `mood` is Calm"),
        ("1 / n > 0", "`1 / n > 0` is undefined"),
        ("(n + 1) * -(x - 2) > n - (n - 9)", "`(n + 1) * -(x - 2) > n - (n - 9)` is false"),
        ("count(Ping) > 0", "`count(Ping) > 0` is false"),
    ] {
        guarded(cond).idles("p", reason);
    }
}

#[test]
fn a_branch_that_failed_with_its_gate_open_says_why_and_that_it_is_not_retried() {
    let mut stage = RecordedAgent::new(
        r#"Priority([Branch("p"), Idle])"#,
        &[r#"Sequence([Success, Go("spot")])"#],
    );
    stage.did("p", "failed: `Go` failed: `spot` was unset").idles("Go", "`spot` is unset");
    stage.set("spot", [1.0, 0.0, 2.0]);
    stage.idles("Go", "`Go` failed at 0.1 s (`spot` was unset)");
    let hint = "it gets another try only when its gate opens anew, or its parent starts again";
    stage.idles("p", &format!("`p` failed at 0.1 s (`Go` failed: `spot` was unset); {hint}"));
}

#[test]
fn a_gate_that_the_tree_itself_opened_waits_for_the_next_tick_or_for_a_commit() {
    let root = r#"Priority([When("a", Branch("p")), Branch("q")])"#;
    let mut stage = RecordedAgent::new(root, &["Idle", r#"Sequence([Set("a", true), Idle])"#]);
    stage.idles("p", "the gate of `p` is open, and the `Priority` at line 4 has yet to look at it");
    stage.ticks(1).did("q", "halted: `a` became true, which opened `p`");

    let mut stage = RecordedAgent::new(root, &["Idle", "Sequence([Commit(Wait(1)), Idle])"]);
    stage
        .set("a", true)
        .idles("p", "the `Commit` at line 4 is committed, and cannot be interrupted");
    stage.ticks(10).did("q", "halted: `a` became true at 0.2 s, which opened `p`");
}

#[test]
fn a_cooldown_says_until_when_and_opens_its_branch_when_it_ends() {
    let root = r#"Forever(Priority([Cooldown(1, Branch("p")), Branch("q")]))"#;
    let mut stage = RecordedAgent::new(root, &["Wait(0.1)", "Idle"]);
    stage.ticks(2).idles("p", "`p` is cooling down until 1.2 s");
    stage.ticks(9).did("q", "halted: a `Cooldown` ended at 1.2 s, which opened `p`");
}

#[test]
fn each_other_kind_of_halt_has_its_reason() {
    let idle = ["Idle"; 2];
    RecordedAgent::new(r#"Switch("mood", {"Calm": Branch("p"), "Cross": Branch("q")})"#, &idle)
        .idles("q", "`mood` is Calm")
        .set("mood", "Cross")
        .did("p", "halted: `mood` became Cross, which closed `p`");
    RecordedAgent::new(r#"Utility([("x", Branch("p")), (0.5, Branch("q"))], 0.2)"#, &idle)
        .did("q", "started: `q` had the best score, 0.5")
        .idles("p", "`p` scores 0, against 0.5 for `q`")
        .set("x", 0.6)
        .idles("p", "`p` scores 0.6, against 0.5 for `q`, which is within the margin of 0.2")
        .set("x", 0.9)
        .did("q", "halted: `p` scored 0.9, against 0.5 for `q`");
    RecordedAgent::new(r#"Timeout(0.2, Branch("p"))"#, &idle[..1])
        .ticks(2)
        .did("p", "halted: the `Timeout` ran out after 0.2 s");
    RecordedAgent::new(r#"Race([Wait(0.1), Branch("p")])"#, &idle[..1])
        .ticks(1)
        .did("p", "halted: `Wait` succeeded, which settled the `Race` at line 4");
    RecordedAgent::new(r#"When("!a", Branch("p"), "b")"#, &idle[..1])
        .set("b", true)
        .did("p", "halted: `b` became true, so `until` held, which closed `p`");
    RecordedAgent::new(r#"ReactiveSelector([When("a", Branch("p")), Branch("q")])"#, &idle)
        .set("a", true)
        .did("q", "halted: `p` comes first, and took over");
}

#[test]
fn an_event_is_told_with_its_payload_and_with_what_it_restarted() {
    let mut stage = RecordedAgent::new(r#"Watch("count(Ping)", Branch("p"))"#, &["Idle"]);
    stage.idles("Set", "it runs only when `Ping` arrives");
    stage.runtime.send(stage.agent, "Ping", [1.004, 0.0, -0.001]).unwrap();
    stage.ticks(1).did("p", "started: `Ping` arrived, which restarted `p`");
    let write = Topic::Key(stage.key("spot"), KeyWriter::Node(stage.node("Set")));
    for (topic, text) in [(Topic::Sent, "Ping (1, 0, 0)"), (write, "(1, 0, 0)")] {
        assert!(stage.reader.notes.contains(&Note { topic, text: text.into() }), "{topic:?}");
    }
}

#[test]
fn an_arguments_value_is_told_when_it_changes_also_while_its_node_is_not_running() {
    let mut stage = RecordedAgent::new(r#"Sequence([Idle, Wait("x * 2")])"#, &[]);
    let formula = stage.reader.info().nodes[2].arguments[0].formula.unwrap();
    stage.set("x", 1.25).idles("Wait", "the `Sequence` at line 4 is at step 1 of 2, `Idle`");
    assert!(
        stage.reader.notes.contains(&Note { topic: Topic::Formula(formula), text: "2.5".into() })
    );
    assert_eq!(stage.ticks(1).reader.notes, []);
}

#[test]
fn a_tree_that_ends_on_every_tick_still_says_why_each_node_does_not_run() {
    RecordedAgent::new(
        r#"Selector([When("a", Branch("p")), Sequence([Check("b"), Branch("q")])])"#,
        &["Idle"; 2],
    )
    .idles("p", "`a` is false")
    .idles("q", "`b` is false");
}

#[test]
fn a_reason_that_the_same_tick_made_untrue_is_told_with_its_time() {
    let root = r#"Selector([When("n > 0", Branch("p")), Set("n", 15)])"#;
    RecordedAgent::new(root, &["Idle"]).idles("p", "`p` failed at 0.1 s (`n > 0` was false)");
}

#[test]
fn an_agent_that_is_reset_and_left_alone_is_not_promised_a_tick() {
    let mut stage = guarded("a");
    stage.runtime.reset(stage.agent, &mut ()).unwrap();
    stage.runtime.advance(Duration::from_millis(100)).unwrap();
    stage.follow();
    stage.idles("q", "the tree has not run since the game reset the agent at 0.2 s");
}

#[test]
fn only_the_first_start_of_the_root_is_the_beginning_of_the_tree() {
    RecordedAgent::new("Sequence([Wait(0.2), AlwaysSucceed(Wait(0.1))])", &[])
        .did("Sequence", "started: the tree began")
        .ticks(4)
        .did("Sequence", "started: the tree started over");
    RecordedAgent::new(r#"Sequence([Wait(0.2), Commit(Branch("p"))])"#, &["Idle"])
        .ticks(2)
        .did("p", "started: it is the child of its `Commit`");
}

#[test]
fn an_option_that_was_never_tried_lost_by_its_place_or_its_score_and_not_by_its_gate() {
    let options = [r#"When("a", Idle)"#, "Idle"];
    RecordedAgent::new(r#"Utility([(0.2, Branch("p")), (0.5, Branch("q"))])"#, &options)
        .idles("p", "`p` scores 0.2, against 0.5 for `q`");
    RecordedAgent::new(r#"Utility([(0.9, Branch("p")), (0.5, Branch("q"))])"#, &options)
        .idles("p", "`a` is false");
    RecordedAgent::new(r#"Priority([Branch("q"), Branch("p")])"#, &options)
        .idles("p", "`q` has priority");
}

#[test]
fn a_reason_is_what_the_engine_read_and_not_what_the_halts_wrote_afterwards() {
    let undoing = [r#"Finally(Idle, Sequence([Set("x", 0), Set("a", false)]))"#, "Idle"];
    RecordedAgent::new(r#"Utility([(0.5, Branch("p")), ("x", Branch("q"))])"#, &undoing)
        .set("x", 0.9)
        .did("q", "started: `q` scored 0.9, against 0.5 for `p`");
    RecordedAgent::new(r#"When("!a", Branch("p"))"#, &undoing[..1])
        .set("a", true)
        .did("When", "failed: `a` became true");
}

#[test]
fn of_two_writes_to_a_key_in_a_tick_the_one_that_the_condition_read_is_named() {
    let mut stage = guarded("n > 2");
    stage.runtime.set(stage.agent, "n", 5).unwrap();
    stage.set("n", 9).did("q", "halted: `n` became 9, which opened `p`");

    let mut stage = guarded("a || b");
    stage.runtime.set(stage.agent, "a", true).unwrap();
    stage.runtime.set(stage.agent, "b", true).unwrap();
    stage.set("a", false).did("q", "halted: `b` was true, which opened `p`");
}

#[test]
fn an_unset_key_is_blamed_only_if_the_argument_needed_it() {
    RecordedAgent::new(r#"Wait("if(has(spot), spot.x, 1) / x")"#, &[])
        .did("Wait", "failed: `if(has(spot), spot.x, 1.0) / x` was undefined");
}

#[test]
fn the_explainer_begins_again_after_a_rollback_a_reload_and_a_reset() {
    let mut stage = guarded("a");
    let checkpoint = stage.runtime.checkpoint().unwrap();
    stage.set("a", true).ticks(3);
    stage.runtime.rollback(&checkpoint).unwrap();
    stage.runtime.observe(stage.agent, true).unwrap();
    stage.follow();
    stage.idles("p", "`a` is false");

    let old = stage.runtime.tree(stage.agent).unwrap().clone();
    let root = r#"Priority([When("b", Branch("p")), Branch("q")])"#;
    let new = RecordedAgent::tree(&stage.runtime, root, &["Idle"; 2]);
    stage.runtime.reload(&old, &new, &mut ()).unwrap();
    stage.follow();
    stage.set("b", true).did("q", "halted: `b` became true, which opened `p`");

    stage.runtime.reset(stage.agent, &mut ()).unwrap();
    stage.ticks(1).idles("p", "`b` is false");
    let reasons = ["the game was rolled back", "the tree was reloaded", "the game reset the agent"];
    assert_eq!(stage.reader.beginnings[1..], reasons);
}

/// The explainer checks its own idea of the keys and of what runs against the agent's after each
/// tick, and begins again if they differ.
#[test]
fn on_every_conformance_tree_the_explainer_keeps_up_and_every_node_has_a_reason() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = search_files(&[root.join("tests/conformance"), root.join("trees")], is_test).files;
    assert!(files.len() > 60);
    for path in files {
        let file = TestFile::load(&path, &KnownTasks::default()).unwrap();
        for case in 0..file.cases().len() {
            let mut reader = Reader::default();
            let check = &mut |report| {
                reader.read(report);
                for node in 0..reader.info().nodes.len() as u32 {
                    let did = reader.did.get(&node).map(|did| &did.1);
                    let reason = if reader.is_running(node) { did } else { reader.why_not(node) };
                    assert!(reason.is_some(), "node {node} of {}", path.display());
                    assert!(did.is_none_or(|did| !did.is_empty()));
                }
            };
            Explainer::default().test(&file, case, check).unwrap();
            assert_eq!(reader.beginnings, ["the record began"], "{}", path.display());
        }
    }
}
