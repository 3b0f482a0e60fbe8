//! What changes the working folder, which all the tests of one program share.

use std::time::Duration;
use std::{env, fs, thread};

use ronwood::{Runtime, Tasks, Tree, Watcher};

#[test]
fn a_tree_with_a_relative_path_is_still_watched_after_the_working_folder_changes() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), env::current_dir().unwrap());
    env::set_current_dir(&folder).unwrap();
    fs::write("dog.ron", "Tree(root: Idle)").unwrap();
    let mut runtime = Runtime::new(Tasks::<()>::new());
    let mut watcher = Watcher::new().unwrap();
    watcher.watch(&Tree::load("dog.ron", runtime.signatures()).unwrap()).unwrap();

    env::set_current_dir(elsewhere).unwrap();
    fs::write(folder.path().join("dog.ron"), r#"Tree(blackboard: {"new": Bool}, root: Idle)"#)
        .unwrap();
    let result = (0..3000).find_map(|_| {
        thread::sleep(Duration::from_millis(10));
        watcher.reload(&mut runtime, &mut ()).pop()
    });
    assert_eq!(result.unwrap().unwrap().tree().keys().count(), 1);
}
