//! What the manual and the loader's hints advise for other libraries' nodes.

mod cases;
mod play;

use std::{env, fs};

use ronwood::tools::{Advice, LIBRARIES, Library, find_built_in};
use ronwood::{Signatures, Tree};

use cases::{CASES, RANDOM};
use play::play;

const PAGE: &str = "docs/coming-from.md";

fn rows() -> impl Iterator<Item = (&'static Library, &'static Advice)> {
    LIBRARIES.iter().flat_map(|library| library.rows.iter().map(move |row| (library, row)))
}

/// `library/name` or `library/name case`, by the library's first letters and the row's first name.
fn label(library: &Library, row: &Advice) -> String {
    let name = row.names.split(' ').next().unwrap();
    let case = row.case.replace('`', "");
    format!("{}/{name} {case}", library.name[..2].to_lowercase()).trim_end().into()
}

fn forms(labels: &str) -> impl Iterator<Item = (&str, &'static str)> {
    labels.split("; ").map(|wanted| {
        let found = rows().find(|(library, row)| label(library, row) == wanted);
        (wanted, found.unwrap_or_else(|| panic!("there is no row {wanted}")).1.form)
    })
}

fn help(name: &str) -> String {
    let error = Tree::parse(&format!("Tree(root: {name})"), &Signatures::standard()).unwrap_err();
    error.diagnostics()[0].help().unwrap().into()
}

#[test]
fn each_advised_form_behaves_like_the_other_librarys_node_and_its_near_miss_does_not() {
    let mut wrong = Vec::new();
    for &(labels, inputs, expected, near_miss) in CASES {
        for (label, form) in forms(labels) {
            let got = play(form, inputs, expected.split('|').count(), 0);
            if got != expected {
                wrong.push(format!("{label}: `{got}`, not `{expected}`"));
            }
        }
        if play(near_miss, inputs, expected.split('|').count(), 0) == expected {
            wrong.push(format!("{labels}: {near_miss} does the same"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_random_form_has_the_other_librarys_odds_and_its_near_miss_does_not() {
    const SEEDS: u64 = 300;
    for &(labels, inputs, odds, near_miss) in RANDOM {
        let ticks = odds[0].0.split('|').count();
        let fits = |form| {
            let runs: Vec<_> = (0..SEEDS).map(|seed| play(form, inputs, ticks, seed)).collect();
            let share = |run| runs.iter().filter(|it| *it == run).count() as f64 / SEEDS as f64;
            runs.iter().all(|run| odds.iter().any(|(known, _)| known == run))
                && odds.iter().all(|(run, odds)| (share(run) - odds).abs() < 0.1)
        };
        forms(labels).for_each(|(label, form)| assert!(fits(form), "{label}"));
        assert!(!fits(near_miss), "{labels}: {near_miss} does the same");
    }
}

#[test]
fn every_row_is_played() {
    let labels = CASES.iter().map(|case| case.0).chain(RANDOM.iter().map(|case| case.0));
    let played: Vec<_> = labels.flat_map(|labels| labels.split("; ")).collect();
    for label in rows().map(|(library, row)| label(library, row)) {
        assert!(played.contains(&&*label), "{label} has no case");
    }
}

#[test]
fn the_hint_for_a_name_gives_each_of_its_rows() {
    let tasks = Signatures::standard();
    for (library, row) in rows() {
        for name in row.names.split(' ') {
            let name = format!("{}{name}", library.prefixes.first().unwrap_or(&""));
            if find_built_in(&name).is_none() && tasks.get(&name).is_none() && name != "SubTree" {
                let help = help(&name);
                assert!(help.contains(&format!("write `{}`", row.form)), "{name}: {help}");
                assert!(help.contains(row.case) && help.contains(row.note), "{name}: {help}");
            }
        }
    }
}

#[test]
fn a_prefix_picks_the_library_and_may_be_left_out() {
    assert_eq!(help("BTDecorator_Cooldown"), "in Ronwood, write `Cooldown(2, a)`");
    assert!(help("BTCooldown").contains("only a success cools"));
    assert!(help("Delay").contains("milliseconds") && !help("BTDelay").contains("milliseconds"));
    assert_eq!(help("RandomWait"), help("BTRandomWait"));
    assert_eq!(help("repeat"), "did you mean `Repeat`?");
}

fn table(library: &Library) -> String {
    let prefix = if let [only] = library.prefixes { only } else { "" };
    let mut table = format!("\n## {}\n\n| There | Here | Note |\n|---|---|---|\n", library.name);
    for Advice { names, case, form, note } in library.rows {
        let names: Vec<_> = names.split(' ').map(|name| format!("`{prefix}{name}`")).collect();
        let there = format!("{} {case}", names.join(", "));
        table += &format!("| {} | `{form}` | {note} |\n", there.trim_end());
    }
    table
}

#[test]
fn the_pages_tables_are_up_to_date() {
    let saved = fs::read_to_string(PAGE).unwrap().replace("\r\n", "\n");
    let introduction = saved.split("\n## ").next().unwrap();
    let page = LIBRARIES.iter().fold(introduction.to_owned(), |page, it| page + &table(it));
    if env::var_os("RENEW").is_some() {
        return fs::write(PAGE, page).unwrap();
    }
    assert!(saved == page, "{PAGE} is stale: RENEW=1 cargo test --test loader advice");
}
