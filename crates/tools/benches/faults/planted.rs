//! Slips that a designer could make in the stock trees. Each breaks one of the stock properties.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

pub struct Fault {
    pub what: &'static str,
    /// The test file and the tree file, without their endings.
    pub tests: &'static str,
    tree: &'static str,
    right: &'static str,
    wrong: &'static str,
}

/// A copy of the stock trees with one fault.
pub struct Planted(TempDir, &'static Fault);

fn stock() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../trees")
}

impl Fault {
    pub fn plant(&'static self) -> Planted {
        let planted = Planted(tempfile::tempdir().unwrap(), self);
        for folder in ["", "combat"] {
            fs::create_dir_all(planted.path(folder)).unwrap();
            for file in fs::read_dir(stock().join(folder)).unwrap().map(Result::unwrap) {
                if file.path().is_file() {
                    fs::copy(file.path(), planted.path(folder).join(file.file_name())).unwrap();
                }
            }
        }
        let text = fs::read_to_string(planted.tree()).unwrap();
        assert_eq!(text.matches(self.right).count(), 1, "{}: {}", self.tree, self.what);
        fs::write(planted.tree(), text.replace(self.right, self.wrong)).unwrap();
        planted
    }
}

impl Planted {
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn tests(&self) -> PathBuf {
        self.path(&format!("{}.test.ron", self.1.tests))
    }

    fn tree(&self) -> PathBuf {
        self.path(&format!("{}.ron", self.1.tree))
    }

    #[allow(dead_code, reason = "the tests include this file too")]
    pub fn fix(&self) {
        fs::copy(stock().join(format!("{}.ron", self.1.tree)), self.tree()).unwrap();
    }
}

macro_rules! faults {
    ($($tests:literal in $tree:literal { $($what:literal: $right:literal => $wrong:literal,)+ })+) => {
        &[$($(Fault { what: $what, tests: $tests, tree: $tree, right: $right, wrong: $wrong },)+)+]
    };
}

pub const FAULTS: &[Fault] = faults! {
    "boss" in "boss" {
        "grows angry one point late": "health <= angry_health" => "health < angry_health",
        "grows frenzied one point late": "health <= frenzied_health" => "health < frenzied_health",
        "has a move of the next phase": r#"Branch("slam"), Branch("volley")"# => r#"Branch("slam"), Branch("flurry")"#,
        "a lost decimal point": r#""wind_up": 1.5"# => r#""wind_up": 15"#,
    }
    "boss" in "combat/move" {
        "allows a third move in a row": "streak < 2" => "streak <= 2",
    }
    "combat/move" in "combat/move" {
        "does not note its name": r#"Set("last_move", "name"),"# => "",
    }
    "guard" in "guard" {
        "keeps a sound when it engages": "true),\n            Clear(\"noise\")," => "true),",
        "hears sounds in a chase": r#"If("!sees_player && !hunting", Set("# => r#"If("!sees_player", Set("#,
        "does not watch its track": r#"Watch("track", Branch("patrol"))"# => r#"Branch("patrol")"#,
        "joins only its first track": r#"If("joined != track""# => r#"If("joined == ''""#,
        "does not allow for a failed chase": r#"AlwaysSucceed(MoveTo("last_seen", "run_speed"))"# => r#"MoveTo("last_seen", "run_speed")"#,
        "does not allow for a failed turn": r#"AlwaysSucceed(FaceTowards("last_seen"))"# => r#"FaceTowards("last_seen")"#,
        "finishes a look before it engages": r#"LookAround("pause_time")"# => r#"Commit(LookAround("pause_time"))"#,
        "stays in the wrong state after a sound": "Branch(\"run_to_search\"),\n                    Clear(" => "Clear(",
    }
    "sentry" in "sentry" {
        "is calm at exactly the wary level": "suspicion >= wary_level" => "suspicion > wary_level",
        "stays alarmed too long": r#"until: "suspicion < wary_level""# => r#"until: "suspicion == 0""#,
        "can overshoot certainty": "max: 1," => "max: 1.5,",
    }
    "turret" in "turret" {
        "keeps its last round": "ammo > 0" => "ammo > 1",
    }
    "turret" in "combat/shoot" {
        "gives up after a failed turn": "Forever(Finally(" => "Retry(1, Finally(",
    }
    "soldier" in "combat/shoot" {
        "fires with no ammunition": "ammo > 0" => "ammo >= 0",
        "never lets go of the trigger": r#"Set("trigger", false)"# => "Success",
    }
    "soldier" in "soldier" {
        "fights with no ammunition": r#"When("has(enemy) && ammo > 0""# => r#"When("has(enemy)""#,
        "has too wide a margin": "margin: 0.1" => "margin: 0.5",
        "hunts only with spare ammunition": "has(last_seen) && ammo > 0" => "has(last_seen) && ammo > low_ammo",
    }
    "ctf_bot" in "ctf_bot" {
        "scores the flag too low": "(10, When(" => "(2, When(",
        "escorts as a defender": " && !defender" => "",
        "never tries a blocked way again": r#"Selector([MoveTo("enemy_flag", "speed"), Branch("no_way")])"# => r#"MoveTo("enemy_flag", "speed")"#,
    }
    "squad" in "squad" {
        "finishes its turn before it retreats": "Forever(Sequence([AlwaysSucceed(Shoot(\"threat\")), Wait(0.6)]))" => "Commit(Forever(Sequence([AlwaysSucceed(Shoot(\"threat\")), Wait(0.6)])))",
        "waits for the wrong time": r#"Wait("turn_time")"# => r#"Wait("calm_time")"#,
        "does nothing without a cover": r#"meanwhile: Sequence([Wait(0.5), Branch("take_turns")]),"# => "",
    }
    "villager" in "villager" {
        "returns a greeting under fire": r#"If("!under_fire", Set("greeter", "event"))"# => r#"Set("greeter", "event")"#,
        "talks on when it is hurt": r#"true), Clear("greeter")"# => "true)",
        "stands up slowly under fire": r#"When("!under_fire", Sequence"# => r#"When(true, Sequence"#,
        "works until the animation ends": r#"Race([Wait("work_time"), Forever(PlayAnimationToEnd("work"))])"# => r#"Parallel([Wait("work_time"), PlayAnimationToEnd("work")])"#,
    }
    "zombie" in "zombie" {
        "still sees its target on the way back": r#"Clear("can_see_target"),"# => "",
        "does not watch what it perceives": r#"Watch("perceived", "# => r#"Watch(true, "#,
        "overlooks a lone enemy": "len(perceived) > 0" => "len(perceived) > 1",
    }
};
