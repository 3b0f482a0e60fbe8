//! Lists what a script relies on in the command's arguments, one fact to a line, such that an
//! addition loses no line. `.ci/compat` adds this module to a copy of the command's source.

use std::collections::BTreeSet;
use std::{env, fs};

use clap::{Arg, ArgAction, Command, CommandFactory};

fn spellings(argument: &Arg) -> Vec<String> {
    let longs =
        argument.get_long().into_iter().chain(argument.get_all_aliases().unwrap_or_default());
    let shorts = argument.get_short().into_iter();
    let shorts = shorts.chain(argument.get_all_short_aliases().unwrap_or_default());
    let position = argument.get_index().map(|index| format!("argument {index}"));
    let longs = longs.map(|long| format!("--{long}"));
    longs.chain(shorts.map(|short| format!("-{short}"))).chain(position).collect()
}

fn of_argument(command: &Command, argument: &Arg) -> Vec<String> {
    let mut facts = vec![
        format!("takes {} values", argument.get_num_args().unwrap_or_default()),
        format!("has the default {:?}", argument.get_default_values()),
    ];
    let values = argument.get_possible_values();
    let values: Vec<_> = values.iter().flat_map(|value| value.get_name_and_aliases()).collect();
    facts.extend(values.iter().map(|value| format!("can be {value}")));
    let traits = [
        (values.is_empty(), "is not limited to a list of values"),
        (matches!(argument.get_action(), ArgAction::Append | ArgAction::Count), "can be repeated"),
        (argument.is_allow_negative_numbers_set(), "can be negative"),
        (!argument.is_require_equals_set(), "needs no `=`"),
    ];
    facts.extend(traits.iter().filter(|(holds, _)| *holds).map(|(_, fact)| fact.to_string()));
    let excludes = |a: &Arg, b: &Arg| command.get_arg_conflicts_with(a).contains(&b);
    for other in command.get_arguments() {
        if !excludes(argument, other) && !excludes(other, argument) {
            facts.extend(spellings(other).iter().map(|other| format!("goes with {other}")));
        }
    }
    facts
}

fn gather(path: &str, command: &Command, facts: &mut BTreeSet<String>) {
    let required = command.get_arguments().filter(|argument| argument.is_required_set());
    let required: BTreeSet<_> = required.map(|argument| spellings(argument).remove(0)).collect();
    facts.insert(format!("{path} requires {required:?}"));
    for argument in command.get_arguments() {
        let own = of_argument(command, argument);
        for spelling in spellings(argument) {
            facts.extend(own.iter().map(|fact| format!("{path} {spelling} {fact}")));
        }
    }
    // Below `help`, clap repeats the subcommands without their aliases.
    for below in command.get_subcommands().filter(|_| command.get_name() != "help") {
        for name in [below.get_name()].into_iter().chain(below.get_all_aliases()) {
            gather(&format!("{path} {name}"), below, facts);
        }
    }
}

fn facts(mut command: Command) -> BTreeSet<String> {
    let mut facts = BTreeSet::new();
    command.build();
    gather(command.get_name(), &command, &mut facts);
    facts
}

#[test]
fn the_facts_are_written() {
    let lines: String = facts(crate::Cli::command()).into_iter().map(|fact| fact + "\n").collect();
    fs::write(env::var_os("FLAG_FACTS").unwrap(), lines).unwrap();
}

fn keeps(edit: impl FnOnce(Command) -> Command) -> bool {
    let view = Command::new("view").args([
        Arg::new("paths").required(true).num_args(1..),
        Arg::new("output").long("output").short('o'),
        Arg::new("format").long("format").value_parser(["html", "dot"]).default_value("html"),
        Arg::new("json").long("json").action(ArgAction::SetTrue),
    ]);
    let whole = |below| facts(Command::new("tool").subcommand(below));
    whole(view.clone()).is_subset(&whole(edit(view)))
}

fn keeps_with(id: &str, edit: fn(Arg) -> Arg) -> bool {
    keeps(|view| view.mut_arg(id, edit))
}

#[test]
fn a_change_that_breaks_a_script_loses_a_fact() {
    assert!(!keeps(|view| view.name("show")));
    assert!(!keeps(|view| view.arg(Arg::new("new").long("new").required(true))));
    assert!(!keeps_with("output", |it| it.long("out")));
    assert!(!keeps_with("output", |it| it.short(None)));
    assert!(!keeps_with("output", |it| it.required(true)));
    assert!(!keeps_with("output", |it| it.conflicts_with("json")));
    assert!(!keeps_with("output", |it| it.value_parser(["a.html"])));
    assert!(!keeps_with("json", |it| it.action(ArgAction::Set)));
    assert!(!keeps_with("format", |it| it.value_parser(["html"])));
    assert!(!keeps_with("format", |it| it.default_value("dot")));
    assert!(!keeps_with("paths", |it| it.num_args(1)));
    assert!(!keeps_with("paths", |it| it.long("paths")));
}

#[test]
fn an_addition_loses_none() {
    assert!(keeps(|view| view.name("show").alias("view")));
    assert!(keeps(|view| view.arg(Arg::new("new").long("new").conflicts_with("json"))));
    assert!(keeps_with("output", |it| it.long("out").alias("output").help("Other words")));
    assert!(keeps_with("format", |it| it.short('f').value_parser(["html", "dot", "svg"])));
}
