//! Which parts of a crate import which. A re-exported name counts where it is defined.

use std::collections::BTreeSet;
use std::path::Path;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;

use crate::modules::{self, Modules, Segments};

/// What imports run between.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A type's file also depends on each file that adds methods to the type.
    File,
    /// A file or a folder directly beside the crate's root.
    TopLevelModule,
}

/// The imports of each circle, as `from -> to`.
pub fn circles(root: &Path, unit: Unit) -> Vec<Vec<String>> {
    let modules = modules::read(root);
    let unit_of = |module: &Segments| {
        let file = &modules[module].file[..];
        if unit == Unit::File { file } else { &file[..file.len().min(1)] }
    };
    let mut graph = DiGraphMap::<_, ()>::new();
    for (path, module) in &modules {
        let target = |mention: &Segments| {
            let found = Resolver { modules: &modules, open: BTreeSet::new() }.path(path, mention);
            found.map(|(Found::Module(it) | Found::ItemOf(it))| unit_of(&it))
        };
        graph.extend(module.mentions.iter().filter_map(target).map(|to| (unit_of(path), to, ())));
        let extended = module.extended.iter().filter(|_| unit == Unit::File);
        graph.extend(extended.filter_map(target).map(|from| (from, unit_of(path), ())));
    }
    let name = |unit: &[String]| if unit.is_empty() { "crate".into() } else { unit.join("::") };
    let imports_within = |circle: Vec<&[String]>| {
        let within = |from, to| from != to && circle.contains(&from) && circle.contains(&to);
        let edges = graph.all_edges().filter(|&(from, to, ())| within(from, to));
        let lines = edges.map(|(from, to, ())| format!("{} -> {}", name(from), name(to)));
        lines.collect::<BTreeSet<_>>().into_iter().collect()
    };
    tarjan_scc(&graph).into_iter().filter(|circle| circle.len() > 1).map(imports_within).collect()
}

enum Found {
    Module(Segments),
    ItemOf(Segments),
}

struct Resolver<'a> {
    modules: &'a Modules,
    /// The names that are being looked up, each with its module. Globs may lead back to them.
    open: BTreeSet<(Segments, String)>,
}

impl Resolver<'_> {
    /// `None` for a local name, or one of another crate.
    fn path(&mut self, from: &[String], path: &[String]) -> Option<Found> {
        let mut module = from.to_vec();
        for (index, name) in path.iter().enumerate() {
            let found = match name.as_str() {
                "crate" => Found::Module(Vec::new()),
                "self" => Found::Module(module),
                "super" => Found::Module(module.split_last()?.1.to_vec()),
                _ => match self.name(&module, name, index + 1 == path.len()) {
                    Some(found) => found,
                    None if index == 0 => return None,
                    // A macro defines it.
                    None => Found::ItemOf(module),
                },
            };
            match found {
                Found::Module(next) => module = next,
                item => return Some(item),
            }
        }
        Some(Found::Module(module))
    }

    /// A function may have the name of a module. Only the last segment of a path can mean it.
    fn name(&mut self, path: &[String], name: &str, is_last: bool) -> Option<Found> {
        let (module, key) = (&self.modules[path], (path.to_vec(), name.to_owned()));
        let child =
            Some([path, &[name.into()]].concat()).filter(|it| self.modules.contains_key(it));
        let import = module.imports.get(name);
        if let Some(child) = child.filter(|_| !is_last || import.is_none()) {
            return Some(Found::Module(child));
        }
        if module.items.contains(name) {
            return Some(Found::ItemOf(key.0));
        }
        if !self.open.insert(key.clone()) {
            return None;
        }
        let found = match import {
            Some(import) => self.path(path, import),
            None => module.globs.iter().find_map(|glob| match self.path(path, glob)? {
                Found::Module(source) => self.name(&source, name, is_last),
                Found::ItemOf(_) => None,
            }),
        };
        self.open.remove(&key);
        found
    }
}
