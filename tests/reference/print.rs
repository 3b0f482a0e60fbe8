//! Writes a program as RON files. A seed picks among the spellings that mean the same.

use ronwood::{Entity, Value};

use crate::ast::{Argument, Expr, File, Node, Op, Program, Ty, Vocabulary};
use crate::dice::Dice;
use crate::tasks::TASKS;

pub const MAIN: &str = "main.ron";

/// Each file's name and text, the main one first.
pub fn files(program: &Program, style: u64) -> Vec<(String, String)> {
    let mut printer = Printer { program, dice: Dice::new(style), called: Vec::new() };
    let (mut files, mut printed) = (printer.file(MAIN, &program.main), 0);
    while let Some(&part) = printer.called.get(printed) {
        files.extend(printer.file(&part_name(part), &program.parts[part]));
        printed += 1;
    }
    files
}

pub fn node_param_name(index: usize) -> String {
    format!("body{index}")
}

pub fn branch_name(index: usize) -> String {
    format!("branch{index}")
}

fn part_name(index: usize) -> String {
    format!("part{index}.ron")
}

struct Printer<'a> {
    program: &'a Program,
    dice: Dice,
    called: Vec<usize>,
}

impl Printer<'_> {
    /// The file, and then the one that it includes, if any.
    fn file(&mut self, name: &str, file: &File) -> Vec<(String, String)> {
        let params = file.params.iter().map(|param| {
            let default = param.default.as_ref().map(|default| match default {
                Expr::Literal(value) => value,
                other => panic!("{other:?} cannot be a default"),
            });
            let declared = declaration(param.ty, default, false);
            format!("{:?}({:?}, {declared})", param.direction, param.name)
        });
        let nodes =
            (0..file.node_params.len()).map(|at| format!("Node({:?})", node_param_name(at)));
        let params = joined(params.chain(nodes));
        let mut fields =
            Vec::from_iter((!params.is_empty()).then(|| format!("params: [{params}]")));
        let mut declarations = self.declarations(file);
        let root = format!("root: {}", self.node(&file.root));
        let mut files = Vec::new();
        if self.program.vocabulary == Vocabulary::Full && self.dice.percent(30) {
            // The first ones move, so all keep their order.
            let moved = declarations.drain(..self.dice.below(declarations.len() + 1));
            let included = format!("with_{name}");
            fields.push(format!("include: [{included:?}]"));
            files.push((included, format!("Tree({})\n", lines(maps(moved.as_slice())))));
        }
        fields.extend(maps(&declarations));
        fields.insert(self.dice.below(fields.len() + 1), root);
        let text = format!("{}({})\n", self.dice.pick(&["Tree", "Tree", ""]), lines(fields));
        files.insert(0, (name.to_owned(), text));
        files
    }

    /// Each key, event and branch, with the field that it belongs in.
    fn declarations(&mut self, file: &File) -> Vec<(&'static str, String)> {
        let mut all = Vec::new();
        for key in &file.keys {
            let declared = declaration(key.ty, key.initial.as_ref(), key.reversed);
            let field = if key.shared { "shared" } else { "blackboard" };
            all.push((field, format!("{:?}: {declared}", key.name)));
        }
        all.sort_by_key(|(field, _)| *field == "shared");
        for event in &file.events {
            let payload = event.payload.map(|ty| declaration(ty, None, false));
            let payload = payload.map(|ty| format!("payload: {ty}, ")).unwrap_or_default();
            let run = self.node(&event.run);
            all.push(("events", format!("{:?}: On({payload}run: {run})", event.name)));
        }
        for (at, node) in file.branches.iter().enumerate() {
            all.push(("branches", format!("{:?}: {}", branch_name(at), self.node(node))));
        }
        all
    }

    fn node(&mut self, node: &Node) -> String {
        let children: Vec<String> = node.children.iter().map(|child| self.node(child)).collect();
        let mut arguments = self.arguments(&node.op, &children);
        let name = match node.op {
            Op::Task { task, .. } => TASKS[task].name.to_owned(),
            Op::Given { .. } => "Branch".to_owned(),
            _ => node.op.name(),
        };
        while arguments.pop_if(|last| last.1.is_none()).is_some() {}
        if arguments.is_empty() {
            return name + self.dice.pick(&["", "", "()"]);
        }
        if arguments.iter().all(|argument| argument.1.is_some()) && self.dice.percent(70) {
            return format!(
                "{name}({})",
                joined(arguments.into_iter().filter_map(|given| given.1))
            );
        }
        if self.dice.percent(30) {
            arguments.reverse();
        }
        let named =
            arguments.into_iter().filter_map(|(port, text)| Some(format!("{port}: {}", text?)));
        format!("{name}({})", joined(named))
    }

    fn arguments(&mut self, op: &Op, children: &[String]) -> Vec<(&'static str, Option<String>)> {
        let all = ("children", Some(format!("[{}]", lines(children.to_vec()))));
        let nth = |name, at: usize| (name, children.get(at).cloned());
        let child = nth("child", 0);
        let text = |name, text: &str| (name, Some(format!("{text:?}")));
        let form = self.dice.below(10);
        let given = |name, expr: &Expr| (name, Some(argument(expr, form)));
        let optional =
            |name, expr: &Option<Expr>| (name, expr.as_ref().map(|expr| argument(expr, form)));
        match op {
            Op::Sequence | Op::Selector | Op::MemorySequence | Op::Priority | Op::Race => vec![all],
            Op::ReactiveSequence { halt_first } | Op::ReactiveSelector { halt_first } => {
                vec![all, optional("halt_first", halt_first)]
            }
            Op::Parallel { need } => vec![all, optional("need", need)],
            Op::If { cond } => vec![given("cond", cond), nth("then", 0), nth("else", 1)],
            Op::Switch { value, cases } => {
                let entries = cases.iter().zip(children).map(|(case, node)| match case {
                    Value::Text(label) | Value::Enum(label) => format!("{label:?}: {node}"),
                    other => format!("\"{}\": {node}", literal(other)),
                });
                let map = ("cases", Some(format!("{{{}}}", lines(entries))));
                vec![given("value", value), map, nth("default", cases.len())]
            }
            Op::RandomSelector { weights } => vec![all, optional("weights", weights)],
            Op::Utility { scores, margin } => {
                let options = scores.iter().zip(children);
                let options =
                    options.map(|(score, node)| format!("({}, {node})", argument(score, form)));
                vec![("options", Some(format!("[{}]", lines(options)))), optional("margin", margin)]
            }
            Op::When { cond, until } => vec![given("cond", cond), child, optional("until", until)],
            Op::Commit | Op::Invert | Op::AlwaysSucceed | Op::AlwaysFail | Op::Forever => {
                vec![child]
            }
            Op::Watch { value } => vec![given("value", value), child],
            Op::Repeat { times } => vec![optional("times", times), child],
            Op::Retry { attempts } => vec![optional("attempts", attempts), child],
            Op::ForEach { list, item } | Op::Each { list, item } => {
                vec![given("list", list), text("item", item), child]
            }
            Op::Timeout { seconds, grace } => {
                vec![given("seconds", seconds), child, optional("grace", grace)]
            }
            Op::Cooldown { seconds, on_halt, tag, on_failure } => {
                let tag = ("tag", tag.map(|tag| format!("{tag:?}")));
                let (on_halt, on_failure) =
                    (optional("on_halt", on_halt), optional("on_failure", on_failure));
                vec![given("seconds", seconds), child, on_halt, tag, on_failure]
            }
            Op::Once => vec![child, nth("after", 1)],
            Op::Service { every, steady } => vec![
                given("every", every),
                nth("run", 0),
                nth("child", 1),
                optional("steady", steady),
            ],
            Op::Finally => vec![child, nth("cleanup", 1)],
            Op::Outro => vec![child, nth("exit", 1)],
            Op::Pause { cond } => vec![given("cond", cond), nth("meanwhile", 0), nth("child", 1)],
            Op::Drift { key, rate, min, max } => {
                vec![
                    text("key", key),
                    given("rate", rate),
                    given("min", min),
                    given("max", max),
                    child,
                ]
            }
            Op::Claim { pool, from, item, everyone } => vec![
                ("pool", port(&Argument::Value(pool.clone()), Ty::Text, form)),
                given("from", from),
                child,
                ("item", item.as_ref().map(|item| format!("{item:?}"))),
                nth("meanwhile", 1),
                optional("everyone", everyone),
            ],
            Op::Given { index } => vec![text("name", &node_param_name(*index))],
            Op::Branch { index } => vec![text("name", &branch_name(*index))],
            Op::Subtree { file, with } => {
                if !self.called.contains(file) {
                    self.called.push(*file);
                }
                let params = self.program.parts[*file].params.iter().zip(with);
                let values = params.filter_map(|(param, given)| {
                    Some(format!("{:?}: {}", param.name, port(given, param.ty, form)?))
                });
                let nodes = children.iter().enumerate();
                let nodes = nodes.map(|(at, node)| format!("{:?}: {node}", node_param_name(at)));
                let with = joined(values.chain(nodes));
                let with = (!with.is_empty()).then(|| format!("{{{with}}}"));
                vec![text("file", &part_name(*file)), ("with", with)]
            }
            Op::Success | Op::Failure | Op::Idle | Op::Yield => vec![],
            Op::Wait { seconds, jitter } => {
                vec![given("seconds", seconds), optional("jitter", jitter)]
            }
            Op::WaitUntil { cond } | Op::Check { cond } => vec![given("cond", cond)],
            Op::Chance { probability } => vec![given("probability", probability)],
            Op::Set { key, value } => vec![text("key", key), given("value", value)],
            Op::Roll { key, min, max } => {
                vec![text("key", key), given("min", min), given("max", max)]
            }
            Op::Clear { key } => vec![text("key", key)],
            Op::Push { list, value } | Op::Remove { list, value } => {
                vec![text("list", list), given("value", value)]
            }
            Op::Emit { name, value } => vec![text("name", name), optional("value", value)],
            Op::Tell { event, payload, to } => {
                vec![text("event", event), optional("payload", payload), optional("to", to)]
            }
            Op::Log { key } => vec![text("text", &format!("it is {{{key}}}."))],
            Op::Task { task, arguments } => {
                let ports = TASKS[*task].ports.iter().zip(arguments);
                ports.map(|(def, given)| (def.name, port(given, def.ty, form))).collect()
            }
        }
    }
}

fn maps(declarations: &[(&str, String)]) -> Vec<String> {
    let map = |alike: &[(&str, String)]| {
        let (field, entries) = (alike[0].0, alike.iter().map(|entry| entry.1.clone()));
        let is_of_keys = matches!(field, "blackboard" | "shared");
        format!("{field}: {{{}}}", if is_of_keys { joined(entries) } else { lines(entries) })
    };
    declarations.chunk_by(|a, b| a.0 == b.0).map(map).collect()
}

fn joined(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

fn lines(items: impl IntoIterator<Item = String>) -> String {
    let indented = items.into_iter().map(|item| format!("\n{item},").replace('\n', "\n    "));
    indented.collect::<String>() + "\n"
}

fn declaration(ty: Ty, initial: Option<&Value>, reversed: bool) -> String {
    match (ty, initial) {
        (Ty::Enum(all), _) if reversed => {
            format!("Enum({:?})", all.iter().rev().collect::<Vec<_>>())
        }
        (Ty::List(element), _) => format!("List({})", declaration(*element, None, false)),
        (Ty::Vec3, Some(value)) => format!("Vec3{}", literal(value)),
        (Ty::Entity, Some(value)) => literal(value),
        (_, Some(value)) => format!("{ty:?}({})", literal(value)),
        (_, None) => format!("{ty:?}"),
    }
}

fn literal(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Text(text) => format!("{text:?}"),
        Value::Vec3([x, y, z]) => format!("({x}, {y}, {z})"),
        Value::Entity(Entity(id)) => format!("Entity({id})"),
        Value::List(items) => format!("[{}]", joined(items.iter().map(literal))),
        other => panic!("{other:?} has no literal"),
    }
}

fn port(given: &Argument, ty: Ty, form: usize) -> Option<String> {
    Some(match given {
        Argument::LeftOut => return None,
        Argument::Key(key) => format!("{key:?}"),
        Argument::Value(Expr::Literal(text @ Value::Text(_))) => literal(text),
        Argument::Value(expr) if ty == Ty::Text => format!("Expr({:?})", infix(expr, 0)),
        Argument::Value(expr) => argument(expr, form),
    })
}

/// `form` is below 10, and its lowest values pick the rarer spellings.
fn argument(expr: &Expr, form: usize) -> String {
    match expr {
        Expr::Widen(inner) => argument(inner, form),
        Expr::Literal(value @ (Value::Vec3(_) | Value::Entity(_) | Value::List(_))) => {
            literal(value)
        }
        Expr::Literal(value @ (Value::Bool(_) | Value::Int(_) | Value::Float(_))) if form > 1 => {
            literal(value)
        }
        _ if form == 0 => format!("Expr({:?})", infix(expr, 0)),
        _ => format!("{:?}", infix(expr, 0)),
    }
}

/// Brackets the expression only if it binds less tightly than `needed`, to try the precedence.
fn infix(expr: &Expr, needed: u8) -> String {
    let all = |exprs: &[Expr]| joined(exprs.iter().map(|expr| infix(expr, 0)));
    let (text, binds) = match expr {
        Expr::Widen(inner) => return infix(inner, needed),
        Expr::Literal(Value::Text(text)) => (format!("'{text}'"), 7),
        Expr::Literal(Value::Enum(variant)) => (variant.to_string(), 7),
        Expr::Literal(value) => (literal(value), 6),
        Expr::Name(name) => (name.clone(), 7),
        Expr::Count(event) => (format!("count({event})"), 7),
        Expr::Unary(op, operand) => (format!("{op}{}", infix(operand, 6)), 6),
        Expr::Binary(op, left, right) => {
            let binds = match *op {
                "||" => 1,
                "&&" => 2,
                "+" | "-" => 4,
                "*" | "/" | "%" => 5,
                _ => 3,
            };
            // As in Rust, comparisons do not chain.
            let left = infix(left, binds + u8::from(binds == 3));
            (format!("{left} {op} {}", infix(right, binds + 1)), binds)
        }
        Expr::Axis(vector, axis) => (format!("{}.{}", infix(vector, 7), ["x", "y", "z"][*axis]), 7),
        Expr::Call(name, operands) => (format!("{name}({})", all(operands)), 7),
        Expr::List(elements) => (format!("[{}]", all(elements)), 7),
        Expr::Index(list, index) => (format!("{}[{}]", infix(list, 7), infix(index, 0)), 7),
    };
    if binds < needed { format!("({text})") } else { text }
}
