//! The sentences about claims, shared keys and told events.

use ronwood::{AgentId, Entity, Spawn};
use ronwood_tools::explain::{KeyWriter, Note, Stance, Topic};

use crate::RecordedAgent;

impl RecordedAgent {
    /// Adds another member, with the entity 9.
    fn join(&mut self, root: &str) -> AgentId {
        let tree = Self::tree(&self.runtime, root, &[]);
        self.runtime.spawn(&tree, Spawn::new().entity(Entity(9))).unwrap()
    }

    #[track_caller]
    fn noted(&mut self, topic: Topic, text: &str) -> &mut Self {
        let notes = &self.reader.notes;
        assert!(notes.contains(&Note { topic, text: text.into() }), "{notes:#?}");
        self
    }
}

/// It has just queued for a seat that the other holds.
fn queued(meanwhile: &str) -> (RecordedAgent, AgentId) {
    let root = format!(
        r#"When("a", Claim(pool: "seat", from: [1], meanwhile: {meanwhile}, child: Branch("p")))"#
    );
    let mut stage = RecordedAgent::new(&root, &["Idle"]);
    let other = stage.join(r#"Claim("seat", [1], Idle)"#);
    stage.ticks(1).set("a", true);
    (stage, other)
}

#[test]
fn a_claim_says_what_it_waits_for_since_when_and_who_holds_that() {
    let (mut stage, other) = queued("Dig");
    let (claim, waits) = (
        stage.node("Claim"),
        r#"`p` has been queued in the pool "seat" since 0.3 s, for one of [1]"#,
    );
    stage.noted(Topic::Holders(claim), "Entity(9) holds 1");
    stage.waits("Claim", Stance::Queued, waits).idles("p", waits);
    stage.did("Dig", r#"started: `p` was queued in the pool "seat""#);
    stage.runtime.despawn(other, &mut ()).unwrap();
    stage.ticks(1).noted(Topic::Holders(claim), "");
    stage.noted(Topic::Claim(claim), r#"`p` has held 1 of the pool "seat" since 0.4 s"#);
    stage.did("p", r#"started: `p` had got 1 from the pool "seat""#);
    stage
        .set("a", false)
        .told(r#"released its element at 0.5 s: it gave 1 back to the pool "seat""#);
}

#[test]
fn a_claim_says_why_it_failed() {
    let reason =
        r#"its `meanwhile` ended before the pool "seat" gave it anything (`Wait` succeeded)"#;
    queued("Wait(0.1)").0.ticks(1).did("Claim", &format!("failed: {reason}"));
}

#[test]
fn a_claim_says_why_it_started_afresh() {
    let mut stage = RecordedAgent::new(r#"Claim("seat", [1], Branch("p"))"#, &["Idle"]);
    let agent = stage.ticks(1).agent;
    stage.runtime.set_group(agent, 4).unwrap();
    stage.ticks(1).noted(Topic::Group, "4");
    stage.told(r#"lost its claim at 0.3 s: the pool "seat" took back 1, for a change of group or a restore"#);
    stage.did("p", "halted: the claim of `p` had been revoked");
}

#[test]
fn a_shared_key_comes_from_the_group_and_can_open_a_gate() {
    let mut stage =
        RecordedAgent::new(r#"Priority([When("alarm > 0", Branch("p")), Idle])"#, &["Idle"]);
    stage.join(r#"Set("alarm", 2)"#);
    let key = stage.key("alarm");
    stage.ticks(1).noted(Topic::Key(key, KeyWriter::Group), "2");
    stage.ticks(1).did("p", "started: `alarm` became 2, which opened `p`");
    assert_eq!(stage.reader.beginnings, ["the record began"]);
}

#[test]
fn a_handler_says_whether_its_event_was_told() {
    let mut stage = RecordedAgent::new(r#"Sequence([Tell("Ping", (2, 0, 2)), Idle])"#, &[]);
    stage.did("Tell", r#"succeeded: it sent "Ping" with (2, 0, 2) to the rest of its group"#);
    stage.join(r#"Sequence([Tell("Ping", (1, 0, 1)), Idle])"#);
    stage.ticks(1).noted(Topic::Heard, "Ping (1, 0, 1)");
    stage.runtime.send(stage.agent, "Ping", [3.0, 0.0, 3.0]).unwrap();
    stage
        .ticks(1)
        .told("`Ping` arrived with (1, 0, 1), from a `Tell`")
        .told("`Ping` arrived with (3, 0, 3)");
}
