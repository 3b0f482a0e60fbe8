//! Gives every use of a branch or a subtree a place of its own, and every name a meaning.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::ast::{Argument, Expr, File, Key, Node, Op, Program, Ty};

pub struct Place<'a> {
    pub op: &'a Op,
    pub children: Vec<usize>,
    /// The places at or below this one.
    pub within: Range<usize>,
    pub scope: usize,
    /// The slots of the keys that subtrees at or below this place declare.
    pub private: Range<usize>,
}

#[derive(Clone, Copy)]
pub enum Meaning<'a> {
    Slot(usize),
    /// The caller's expression, and the caller's scope.
    Live(&'a Expr, usize),
}

#[derive(Default)]
pub struct Expanded<'a> {
    pub places: Vec<Place<'a>>,
    pub scopes: Vec<BTreeMap<&'a str, Meaning<'a>>>,
    /// The main file's keys come first.
    pub slots: Vec<&'a Key>,
    pub root: usize,
    /// Each event's handler and the type of its payload.
    pub handlers: BTreeMap<&'a str, (usize, Option<Ty>)>,
}

/// One use of a file.
struct Frame<'a, 'caller> {
    file: &'a File,
    scope: usize,
    /// The nodes that the caller gave, and where it wrote them.
    given: Option<(&'a [Node], &'caller Frame<'a, 'caller>)>,
}

impl<'a> Expanded<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut tree = Self::default();
        let main = &program.main;
        let frame = Frame { file: main, scope: tree.open(main), given: None };
        tree.root = tree.place(program, &frame, &main.root);
        for event in &main.events {
            let handler = tree.place(program, &frame, &event.run);
            tree.handlers.insert(&event.name, (handler, event.payload));
        }
        tree
    }

    pub fn slot(&self, scope: usize, name: &str) -> usize {
        match self.scopes[scope][name] {
            Meaning::Slot(slot) => slot,
            Meaning::Live(..) => panic!("`{name}` cannot be written"),
        }
    }

    /// The slot of a key that the game can see.
    pub fn key(&self, name: &str) -> Option<usize> {
        self.scopes[0].contains_key(name).then(|| self.slot(0, name))
    }

    pub fn shared(&self) -> impl Iterator<Item = (usize, &'a Key)> {
        self.slots.iter().copied().enumerate().filter(|(_, key)| key.shared)
    }

    fn open(&mut self, file: &'a File) -> usize {
        let slots = (self.slots.len()..).map(Meaning::Slot);
        self.scopes.push(file.keys.iter().map(|key| key.name.as_str()).zip(slots).collect());
        self.slots.extend(&file.keys);
        self.scopes.len() - 1
    }

    fn place(&mut self, program: &'a Program, frame: &Frame<'a, '_>, node: &'a Node) -> usize {
        let Frame { file, scope, given } = *frame;
        let (at, first_slot) = (self.places.len(), self.slots.len());
        self.places.push(Place {
            op: &node.op,
            children: vec![],
            within: 0..0,
            scope,
            private: 0..0,
        });
        self.places[at].children = match &node.op {
            Op::Branch { index } => vec![self.place(program, frame, &file.branches[*index])],
            Op::Given { index } => {
                let (nodes, caller) = given.unwrap();
                vec![self.place(program, caller, &nodes[*index])]
            }
            Op::Subtree { file, with } => {
                let called = &program.parts[*file];
                let inner = self.open(called);
                for (param, given) in called.params.iter().zip(with) {
                    let meaning = match given {
                        Argument::Key(key) => Meaning::Slot(self.slot(scope, key)),
                        Argument::Value(expr) => Meaning::Live(expr, scope),
                        Argument::LeftOut => Meaning::Live(param.default.as_ref().unwrap(), scope),
                    };
                    self.scopes[inner].insert(&param.name, meaning);
                }
                let inner =
                    Frame { file: called, scope: inner, given: Some((&node.children, frame)) };
                vec![self.place(program, &inner, &called.root)]
            }
            _ => node.children.iter().map(|child| self.place(program, frame, child)).collect(),
        };
        self.places[at].within = at..self.places.len();
        self.places[at].private = first_slot..self.slots.len();
        at
    }
}
