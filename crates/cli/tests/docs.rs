//! The manual's snippets work: `ron` and `xml` blocks pass `ronwood check`, and the `ronwood`
//! lines of `sh` blocks exit 0.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// What a snippet may use from the repository.
const COPIED: [&str; 5] = ["trees", "maps", "examples", "tests", "docs"];

struct Block {
    language: String,
    /// Of the opening fence.
    line: usize,
    text: String,
}

impl Block {
    /// The file that a first line `// name.ron` or `<!-- name.xml -->` asks for.
    fn name(&self) -> Option<&str> {
        let first = self.text.lines().find(|line| !line.starts_with("<?xml"))?.trim();
        let comment = first.strip_prefix("//").or_else(|| first.strip_prefix("<!--"))?;
        let name = comment.trim_end_matches("-->").trim();
        (name.ends_with(&format!(".{}", self.language)) && !name.contains(' ')).then_some(name)
    }

    fn file(&self) -> Option<String> {
        let kind = if self.text.contains("Tests(") { ".test" } else { "" };
        let unnamed = || format!("line_{}{kind}.{}", self.line, self.language);
        matches!(&*self.language, "ron" | "xml")
            .then(|| self.name().map_or_else(unnamed, Into::into))
    }
}

fn blocks(page: &str) -> Vec<Block> {
    let (mut blocks, mut open) = (Vec::new(), None::<Block>);
    for (index, line) in page.lines().enumerate() {
        match (line.trim_start().strip_prefix("```"), &mut open) {
            (Some(_), Some(_)) => blocks.extend(open.take()),
            (Some(language), None) => {
                let language = language.trim().into();
                open = Some(Block { language, line: index + 1, text: String::new() });
            }
            (None, Some(block)) => block.text += &format!("{line}\n"),
            (None, None) => {}
        }
    }
    blocks
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
    } else if from.is_dir() && !from.ends_with("node_modules") && !from.ends_with("target") {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap() {
            let name = entry.unwrap().file_name();
            copy(&from.join(&name), &to.join(&name));
        }
    }
}

/// Runs a line in a shell that finds our binary, and gives its output if it fails.
fn complaint(line: &str, folder: &Path, home: &Path) -> Option<String> {
    let binaries = Path::new(env!("CARGO_BIN_EXE_ronwood")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap_or_default());
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(folder).env("PATH", path).env("HOME", home);
    let output = shell.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (!output.status.success()).then(|| format!("`{line}` failed:\n{said}"))
}

/// The line as it runs here, if it is one that uses the command or prepares a folder for it.
fn command(line: &str) -> Option<String> {
    let built = ["cargo run --release -- ", "cargo run -- "];
    match built.iter().find_map(|cargo| line.strip_prefix(cargo)) {
        Some(arguments) => Some(format!("ronwood {arguments}")),
        None => (line.starts_with("ronwood ") || line.starts_with("mkdir ")).then(|| line.into()),
    }
}

/// What is wrong with a page's snippets, each with the line of its block.
fn complaints(page: &str) -> Vec<(usize, String)> {
    let blocks = blocks(page);
    let home = tempfile::tempdir().unwrap();
    let home = home.path();
    for folder in COPIED {
        copy(&repository().join(folder), &home.join(folder));
    }
    let write = |block: &Block| {
        let file = block.file()?;
        fs::create_dir_all(home.join(&file).parent().unwrap()).unwrap();
        fs::write(home.join(&file), &block.text).unwrap();
        Some(file)
    };
    // A block may refer to a later one. Of two with one name, each holds from its own place on.
    blocks.iter().rev().filter(|block| block.name().is_some()).for_each(|block| drop(write(block)));

    let (mut found, mut folder) = (Vec::new(), home.to_path_buf());
    for block in &blocks {
        let mut run = |line: &str, folder: &Path| {
            found.extend(complaint(line, folder, home).map(|text| (block.line, text)));
        };
        if let Some(file) = write(block) {
            run(&format!("ronwood check {file}"), home);
        } else if block.language == "sh" {
            for line in block.text.replace("\\\n", " ").lines().flat_map(|line| line.split("&&")) {
                let line = line.trim().trim_start_matches("$ ");
                let entered = line.strip_prefix("cd ").and_then(|rest| rest.split(' ').next());
                match (entered.map(|name| folder.join(name)), command(line)) {
                    (Some(entered), _) if entered.is_dir() => folder = entered,
                    (_, Some(line)) => run(&line, &folder),
                    _ => {}
                }
            }
        }
    }
    found
}

#[test]
fn every_snippet_in_the_manual_works() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut pages: Vec<_> = docs.filter(|path| path.extension() == Some("md".as_ref())).collect();
    assert!(!pages.is_empty());
    pages.push(repository().join("README.md"));
    pages.sort();
    let mut report = String::new();
    for page in pages {
        for (line, text) in complaints(&fs::read_to_string(&page).unwrap()) {
            report += &format!("{}:{line}: {text}\n", page.file_name().unwrap().display());
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

/// What is wrong with a page of recipes: a warning, a failed case of recipes.md, or an untested node.
fn recipe_complaints(page: &str) -> Vec<String> {
    let home = tempfile::tempdir().unwrap();
    for block in blocks(page).iter().chain(&blocks(include_str!("recipes.md"))) {
        fs::write(home.path().join(block.file().unwrap()), &block.text).unwrap();
    }
    let lines = ["ronwood check . --deny-warnings", "ronwood test . --fail-under 100"];
    lines.iter().filter_map(|line| complaint(line, home.path(), home.path())).collect()
}

#[test]
fn every_recipe_does_what_the_page_says_and_a_wrong_or_untested_one_is_found() {
    let page = fs::read_to_string(repository().join("docs/recipes.md")).unwrap();
    assert_eq!(recipe_complaints(&page).concat(), "");
    let wrong = recipe_complaints(&page.replace("from: [1, 2]", "from: [1, 2, 3]")).concat();
    assert!(wrong.contains("`taunts while two others attack` failed"), "{wrong}");
    let untested =
        recipe_complaints(&(page + "```ron\n// new.ron\nTree(root: Idle)\n```")).concat();
    assert!(untested.contains("never ran: Idle at new.ron"), "{untested}");
}

#[test]
fn a_broken_snippet_of_any_kind_is_found() {
    let page = "```ron\nTree(root: Idel)\n```\n\
                ```xml\n<Logic><Rebirth pos=\"1 2\"/></Logic>\n```\n\
                ```sh\nronwood check good.ron\nronwood check missing.ron\n```\n\
                ```ron\n// good.ron\nTree(root: Idle)\n```\n";
    let lines: Vec<_> = complaints(page).into_iter().map(|(line, _)| line).collect();
    assert_eq!(lines, [1, 4, 7]);
}
