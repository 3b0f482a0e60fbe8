use ronwood::tools::debug::{LIST_LIMIT, Message, Request, text_hash};
use ronwood::{Entity, Spawn};

use super::rig::{PATH, Rig};

const DOG: &str = r#"Tree(
    blackboard: {"cat": Bool},
    branches: {"chase": Idle, "doze": Idle},
    root: Priority([When("cat", Branch("chase")), Branch("doze")]),
)"#;

/// How many were found, and the names of those that are listed.
fn search(rig: &mut Rig, search: &str) -> (usize, Vec<String>) {
    let answer = rig.ask(&Request::List { id: 1, search: search.into() });
    let Ok(Message::Listed { all, found, agents, trees, .. }) = answer else {
        panic!("{answer:?}")
    };
    assert_eq!((&*trees[0].path, trees[0].agents), (PATH, all));
    assert_eq!(trees[0].files, [("dog.ron".into(), text_hash(DOG))]);
    (found, agents.into_iter().map(|row| row.name).collect())
}

#[test]
fn agents_are_found_by_name_tree_and_active_branch() {
    let mut rig = Rig::new(DOG);
    let spawn =
        |entity| rig.yard.runtime.spawn(&rig.yard.tree, Spawn::new().entity(Entity(entity)));
    let agents: Vec<_> = (1..1000).map(spawn).map(Result::unwrap).collect();
    rig.port.set_name(agents[900], "Rex Über");
    rig.yard.runtime.despawn(agents[1], &mut rig.yard.game).unwrap();
    [5, 900].into_iter().for_each(|at| rig.yard.runtime.set(agents[at], "cat", true).unwrap());
    rig.frames(1);

    let (found, names) = search(&mut rig, "");
    assert_eq!((found, names.len()), (999, LIST_LIMIT));
    assert_eq!(names[..3], ["agent 1", "entity 1", "entity 3"]);
    assert_eq!(search(&mut rig, "ai/dog").0, 999);
    assert_eq!(search(&mut rig, "CHASE"), (2, vec!["entity 6".into(), "Rex Über".into()]));
    assert_eq!(search(&mut rig, " über chase "), (1, vec!["Rex Über".into()]));
    assert_eq!(search(&mut rig, "rex doze"), (0, vec![]));
}
