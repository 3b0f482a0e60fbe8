use std::fs;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use ronwood::{Error, ErrorKind, Reloaded, Spawn, Tree, Watcher};
use tempfile::TempDir;

use crate::kennel::{Yard, tasks};

/// A game whose one agent runs the watched `game/ai/dog.ron`, which at first is `Bark(1)`.
struct Desk {
    folder: TempDir,
    yard: Yard,
    watcher: Watcher,
}

impl Desk {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("game/ai/dog.ron");
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "Tree(root: Bark(1))").unwrap();
        let yard = Yard::of(Tree::load(&path, tasks().signatures()).unwrap());
        let mut watcher = Watcher::new().unwrap();
        watcher.watch(&yard.tree).unwrap();
        Self { folder, yard, watcher }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn write(&self, name: &str, root: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), format!("Tree(root: {root})")).unwrap();
    }

    fn save(&self, root: &str) {
        self.write("game/ai/dog.ron", root);
    }

    fn next(&mut self) -> Result<Reloaded, Error> {
        next_reload(&mut self.watcher, &mut self.yard)
    }

    fn frame(&mut self) -> Vec<Result<Reloaded, Error>> {
        self.watcher.reload(&mut self.yard.runtime, &mut self.yard.game)
    }

    /// What the agents do after the next reload.
    #[track_caller]
    fn reloaded(&mut self) -> Vec<String> {
        self.next().unwrap();
        self.yard.tick(1)
    }

    #[track_caller]
    fn assert_quiet(&mut self) {
        for _ in 0..4 {
            std::thread::sleep(Duration::from_millis(110));
            assert_eq!(format!("{:?}", self.frame()), "[]");
        }
    }

    /// Calls `before` ahead of every frame, up to the next reload.
    fn reloaded_while(&mut self, mut before: impl FnMut(&Self, usize)) -> Vec<String> {
        for frame in 0..3000 {
            before(self, frame);
            if let Some(result) = self.frame().pop() {
                result.unwrap();
                return self.yard.tick(1);
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        panic!("the save was never noticed");
    }
}

pub fn next_reload(watcher: &mut Watcher, yard: &mut Yard) -> Result<Reloaded, Error> {
    for _ in 0..3000 {
        if let Some(result) = watcher.reload(&mut yard.runtime, &mut yard.game).pop() {
            return result;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the save was never noticed");
}

#[test]
fn a_subtree_saved_by_renaming_is_reloaded_and_a_broken_one_is_not() {
    let folder = tempfile::tempdir().unwrap();
    let (root, part) = (folder.path().join("dog.ron"), folder.path().join("parts/bark.ron"));
    fs::create_dir(folder.path().join("parts")).unwrap();
    fs::write(&root, r#"Tree(root: Subtree("parts/bark.ron"))"#).unwrap();
    fs::write(&part, "Tree(root: Bark(1))").unwrap();
    let save = |text: &str| {
        fs::write(part.with_extension("tmp"), text).unwrap();
        fs::rename(part.with_extension("tmp"), &part).unwrap();
    };
    let mut yard = Yard::of(Tree::load(&root, tasks().signatures()).unwrap());
    let mut watcher = Watcher::new().unwrap();
    watcher.watch(&yard.tree).unwrap();

    save("Tree(root: Bark(2))");
    assert_eq!(next_reload(&mut watcher, &mut yard).unwrap().old(), &yard.tree);
    assert_eq!(yard.tick(1), ["bark 2"]);

    save("Tree(root: Brak(3))");
    let error = next_reload(&mut watcher, &mut yard).unwrap_err();
    assert_eq!((error.diagnostics()[0].path(), error.diagnostics()[0].column()), (&*part, 12));
    assert_eq!(yard.tick(1), ["bark 2"]);

    save("Tree(root: Bark(4))");
    assert_eq!(next_reload(&mut watcher, &mut yard).unwrap().agents().len(), 1);
    assert_eq!(yard.tick(1), ["bark 4"]);
}

#[test]
fn a_rollback_across_a_reload_loses_neither_that_save_nor_the_next() {
    let mut desk = Desk::new();
    let checkpoint = desk.yard.runtime.checkpoint().unwrap();
    desk.save("Bark(2)");
    let second = desk.next().unwrap().tree().clone();

    desk.yard.runtime.rollback(&checkpoint).unwrap();
    let again = desk.frame().pop().unwrap().unwrap();
    assert_eq!((again.old(), again.tree(), again.agents().len()), (&second, &second, 1));
    assert_eq!(desk.yard.tick(1), ["bark 2"]);

    desk.save("Bark(3)");
    assert_eq!(desk.reloaded(), ["bark 3"]);
    desk.yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!(desk.reloaded(), ["bark 3"]);
    desk.assert_quiet();
}

#[test]
fn agents_restored_onto_or_spawned_from_an_earlier_version_get_the_latest() {
    let mut desk = Desk::new();
    let (first, snapshot) = (desk.yard.tree.clone(), desk.yard.runtime.snapshot().unwrap());
    let mut versions = Vec::new();
    // Enough saves for the watcher to forget the versions that nothing holds.
    for volume in 2..=9 {
        desk.save(&format!("Bark({volume})"));
        versions.extend(desk.next().ok().filter(|_| volume == 2));
    }
    desk.yard.runtime.restore(&snapshot, std::slice::from_ref(&first)).unwrap();
    desk.yard.runtime.spawn(versions[0].tree(), Spawn::new()).unwrap();
    desk.watcher.watch(&first).unwrap();
    assert_eq!(desk.next().unwrap().agents().len(), 2);
    assert_eq!(desk.yard.tick(1).iter().filter(|call| call.ends_with("bark 9")).count(), 2);
    desk.assert_quiet();
}

#[test]
fn another_load_of_the_file_is_left_alone_until_it_is_watched() {
    let mut desk = Desk::new();
    let other = Tree::load(desk.yard.tree.path(), tasks().signatures()).unwrap();
    let agent = desk.yard.runtime.spawn(&other, Spawn::new()).unwrap();
    desk.save("Bark(2)");
    assert_eq!(desk.next().unwrap().agents().len(), 1);
    assert_eq!(desk.yard.runtime.tree(agent).unwrap(), &other);
    desk.watcher.watch(&other).unwrap();
    assert_eq!(desk.next().unwrap().old(), &other);
    desk.assert_quiet();
}

#[test]
fn a_save_that_a_poisoned_runtime_refused_is_taken_up_after_the_rollback() {
    let mut desk = Desk::new();
    desk.save("Explode");
    desk.next().unwrap();
    let checkpoint = desk.yard.runtime.checkpoint().unwrap();
    assert!(catch_unwind(AssertUnwindSafe(|| desk.yard.tick(1))).is_err());
    desk.save("Bark(2)");
    assert_eq!(desk.next().unwrap_err().kind(), ErrorKind::Poisoned);
    desk.assert_quiet();
    desk.yard.runtime.rollback(&checkpoint).unwrap();
    assert_eq!(desk.reloaded(), ["bark 2"]);
}

#[test]
fn a_folder_that_is_removed_and_made_again_is_still_watched() {
    let mut desk = Desk::new();
    fs::remove_dir_all(desk.path("game")).unwrap();
    assert_eq!(desk.next().unwrap_err().kind(), ErrorKind::Io);
    desk.assert_quiet();
    for volume in [2, 3] {
        desk.save(&format!("Bark({volume})"));
        assert_eq!(desk.reloaded(), [format!("bark {volume}")]);
    }
}

#[test]
fn a_folder_further_up_that_is_replaced_is_still_watched() {
    let mut desk = Desk::new();
    desk.assert_quiet();
    desk.write("next/ai/dog.ron", "Bark(2)");
    fs::rename(desk.path("game"), desk.path("last")).unwrap();
    fs::rename(desk.path("next"), desk.path("game")).unwrap();
    assert_eq!(desk.reloaded(), ["bark 2"]);
    desk.save("Bark(3)");
    assert_eq!(desk.reloaded(), ["bark 3"]);
}

#[test]
fn a_subtree_in_a_folder_that_is_made_later_is_found() {
    let mut desk = Desk::new();
    desk.save(r#"Subtree("den/dig.ron")"#);
    assert!(desk.next().unwrap_err().message().contains("dig.ron"));
    fs::create_dir(desk.path("game/ai/den")).unwrap();
    desk.assert_quiet();
    fs::write(desk.path("game/ai/den/dig.ron"), b"Tree(root: Log(\"\xe9\"))").unwrap();
    assert!(desk.next().unwrap_err().message().contains("not valid UTF-8"));
    desk.write("game/ai/den/dig.ron", "Bark(2)");
    assert_eq!(desk.reloaded(), ["bark 2"]);
}

#[test]
#[cfg(unix)]
fn a_link_is_followed_to_wherever_it_leads_now() {
    use std::os::unix::fs::symlink;

    let mut desk = Desk::new();
    desk.write("one/dog.ron", "Bark(2)");
    desk.write("two/dog.ron", "Bark(3)");
    symlink("one", desk.path("current")).unwrap();
    fs::remove_file(desk.path("game/ai/dog.ron")).unwrap();
    symlink(desk.path("current/dog.ron"), desk.path("game/ai/dog.ron")).unwrap();
    assert_eq!(desk.reloaded(), ["bark 2"]);

    fs::remove_file(desk.path("current")).unwrap();
    symlink("two", desk.path("current")).unwrap();
    assert_eq!(desk.reloaded(), ["bark 3"]);

    fs::hard_link(desk.path("two/dog.ron"), desk.path("twin.ron")).unwrap();
    desk.write("twin.ron", "Bark(4)");
    assert_eq!(desk.reloaded(), ["bark 4"]);
}

#[test]
#[cfg(unix)]
fn a_reload_leaves_a_linked_folder_as_a_load_does() {
    let mut desk = Desk::new();
    desk.write("common/bark.ron", "Bark(2)");
    desk.write("game/ai/bark.ron", "Bark(3)");
    fs::create_dir(desk.path("common/moves")).unwrap();
    std::os::unix::fs::symlink(desk.path("common/moves"), desk.path("game/ai/moves")).unwrap();
    desk.save(r#"Subtree("moves/../bark.ron")"#);
    assert_eq!(desk.reloaded(), ["bark 2"]);
}

#[test]
fn a_save_is_noticed_while_a_file_beside_it_is_written_all_the_time() {
    let mut desk = Desk::new();
    let mut log = fs::File::create(desk.path("game/ai/game.log")).unwrap();
    desk.save("Bark(2)");
    assert_eq!(desk.reloaded_while(|_, frame| writeln!(log, "{frame}").unwrap()), ["bark 2"]);
}

#[test]
fn a_file_that_is_saved_without_pause_is_reloaded_meanwhile() {
    let mut desk = Desk::new();
    let save = |desk: &Desk, frame| desk.save(&format!("Bark(2) /* {frame} */"));
    assert_eq!(desk.reloaded_while(save), ["bark 2"]);
}

#[test]
fn a_save_is_noticed_whatever_time_the_file_shows() {
    let mut desk = Desk::new();
    let path = desk.path("game/ai/dog.ron");
    let unchanged = path.metadata().unwrap().modified().unwrap();
    let future = SystemTime::now() + Duration::from_secs(86_400);
    for (volume, time) in [(2, unchanged), (3, future)] {
        desk.save(&format!("Bark({volume})"));
        fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
        assert_eq!(desk.reloaded(), [format!("bark {volume}")]);
    }
}

#[test]
fn every_tree_that_calls_a_saved_subtree_is_reloaded_once() {
    let mut desk = Desk::new();
    desk.write("part.ron", "Bark(1)");
    let mut waiting = Vec::new();
    for name in (0..25).map(|number| format!("{number}.ron")) {
        desk.write(&name, r#"Subtree("part.ron")"#);
        waiting.push(Tree::load(desk.path(&name), tasks().signatures()).unwrap());
        desk.watcher.watch(waiting.last().unwrap()).unwrap();
    }
    desk.write("part.ron", "Bark(2)");
    let mut replaced = Vec::new();
    for _ in 0..3000 {
        replaced.extend(desk.frame().into_iter().map(|result| result.unwrap().old().clone()));
        if replaced.len() >= waiting.len() {
            break;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(waiting.iter().all(|tree| replaced.contains(tree)));
    desk.assert_quiet();
}

#[test]
fn an_included_file_is_watched_also_while_it_is_missing() {
    let mut desk = Desk::new();
    let part = desk.path("game/ai/tricks.ron");
    desk.save(r#"Branch("trick"), include: ["tricks.ron"]"#);
    assert!(desk.next().is_err());
    for volume in [2, 30] {
        fs::write(&part, format!(r#"Tree(branches: {{"trick": Bark({volume})}})"#)).unwrap();
        assert_eq!(desk.reloaded(), [format!("bark {volume}")]);
    }
}
