//! A crate's modules: what each defines, imports and mentions.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::{ParseStream, Parser};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// The segments of a path. A module's own path leaves out `crate`.
pub type Segments = Vec<String>;

#[derive(Default)]
pub struct Module {
    /// The module whose file this one is written in.
    pub file: Segments,
    pub items: BTreeSet<String>,
    /// By the name that each `use` gives.
    pub imports: BTreeMap<String, Segments>,
    pub globs: Vec<Segments>,
    /// Every path in it but those of re-exports.
    pub mentions: Vec<Segments>,
    /// The types of its `impl` blocks that have no trait.
    pub extended: Vec<Segments>,
}

pub type Modules = BTreeMap<Segments, Module>;

/// Unit tests are left out.
pub fn read(root: &Path) -> Modules {
    let mut modules = Modules::new();
    add(&mut modules, root.parent().unwrap(), &[], &[], &parse(root));
    modules
}

fn parse(file: &Path) -> Vec<Item> {
    let text = fs::read_to_string(file).unwrap_or_else(|why| panic!("{}: {why}", file.display()));
    syn::parse_file(&text).unwrap_or_else(|why| panic!("{}: {why}", file.display())).items
}

fn add(modules: &mut Modules, folder: &Path, path: &[String], file: &[String], items: &[Item]) {
    let mut module = Module { file: file.to_vec(), ..Module::default() };
    for item in items {
        let Item::Mod(child) = item else {
            module.items.extend(name_of(item));
            module.visit_item(item);
            continue;
        };
        if child.attrs.iter().any(is_cfg_test) {
            continue;
        }
        let name = child.ident.to_string();
        let (folder, path) = (folder.join(&name), [path, &[name]].concat());
        if let Some((_, items)) = &child.content {
            add(modules, &folder, &path, file, items);
        } else {
            let source = Some(folder.with_extension("rs")).filter(|source| source.exists());
            add(modules, &folder, &path, &path, &parse(&source.unwrap_or(folder.join("mod.rs"))));
        }
    }
    modules.insert(path.to_vec(), module);
}

fn is_cfg_test(attribute: &Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.parse_args::<syn::Ident>().is_ok_and(|condition| condition == "test")
}

fn name_of(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn segments(path: &syn::Path) -> Segments {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

impl Module {
    fn add_use(&mut self, prefix: &[String], tree: &UseTree, is_re_export: bool) {
        let with = |last: &syn::Ident| match last.to_string() {
            last if last == "self" && !prefix.is_empty() => prefix.to_vec(),
            last => [prefix, &[last]].concat(),
        };
        let (path, name) = match tree {
            UseTree::Path(tree) => {
                return self.add_use(&with(&tree.ident), &tree.tree, is_re_export);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.add_use(prefix, tree, is_re_export));
            }
            UseTree::Name(tree) => (with(&tree.ident), with(&tree.ident).pop()),
            UseTree::Rename(tree) => (with(&tree.ident), Some(tree.rename.to_string())),
            UseTree::Glob(_) => (prefix.to_vec(), None),
        };
        match name {
            Some(name) => _ = self.imports.insert(name, path.clone()),
            None => self.globs.push(path.clone()),
        }
        self.mentions.extend((!is_re_export).then_some(path));
    }

    /// A macro's input need not be Rust, so whatever in it parses as a path counts as one.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let scan = |input: ParseStream<'_>| {
            while !input.is_empty() {
                if input.fork().call(syn::Path::parse_mod_style).is_ok() {
                    self.mentions.push(segments(&input.call(syn::Path::parse_mod_style)?));
                } else if let TokenTree::Group(group) = input.parse()? {
                    self.add_tokens(group.stream());
                }
            }
            Ok(())
        };
        scan.parse2(tokens).unwrap();
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, !matches!(item.vis, Visibility::Inherited));
    }

    fn visit_item_impl(&mut self, item: &syn::ItemImpl) {
        if let (None, syn::Type::Path(ty)) = (&item.trait_, &*item.self_ty) {
            self.extended.push(segments(&ty.path));
        }
        visit::visit_item_impl(self, item);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(segments(path));
        visit::visit_path(self, path);
    }

    /// The input of macros and attributes.
    fn visit_token_stream(&mut self, tokens: &TokenStream) {
        self.add_tokens(tokens.clone());
    }

    /// `pub(super)` imports nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
