//! From the lossless tree to the library's [`Syntax`].
//!
//! Broken text becomes a hole: `()`, which the checker refuses wherever it wants a node, a type, a
//! name or a value, and then passes over. So the checker needs no notion of holes, and the caller
//! drops what it says about them.

use std::collections::{HashMap, HashSet};

use ron::extensions::Extensions;
use ronwood::tools::{Arguments, CallSyntax, Form, Name, Source, Span, Syntax};
use rowan::{GreenNodeData, Language, NodeOrToken};

use super::offsets::OffsetMap;
use super::parse::GreenTree;
use super::{Ron, SyntaxKind as Kind, literal};

/// A file's value as the checker takes it, and what to disregard of the checker's findings.
pub struct Lowered {
    /// The value. It is what the game's reader gives, if that takes the text.
    pub syntax: Syntax,
    /// Where an error may be the mere consequence of a syntax error.
    pub doubtful: UncertainSpans,
    /// The text that is not in `syntax`, and may have declared names.
    pub lost: Vec<Span>,
}

/// The places that may have been misread.
pub struct UncertainSpans {
    /// The holes, and the names of calls that may have lost or gained arguments.
    spans: HashSet<Span>,
    /// The lines that lack an opening bracket, in order.
    lines: Vec<Span>,
}

impl UncertainSpans {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.spans.is_empty() && self.lines.is_empty()
    }

    /// Whether `span` is a hole, or a part of a call whose arguments are in doubt.
    pub fn has_value(&self, span: Span) -> bool {
        self.spans.contains(&span)
    }

    /// Whether `span` begins in a line that lacks an opening bracket.
    pub fn has_line(&self, span: Span) -> bool {
        let next = self.lines.partition_point(|line| line.end <= span.start);
        self.lines.get(next).is_some_and(|line| line.start <= span.start)
    }
}

/// A node or a token of the green tree, which is quicker to walk than a `SyntaxNode`.
#[derive(Clone, Copy)]
struct GreenElement<'a> {
    kind: Kind,
    node: Option<&'a GreenNodeData>,
    /// In the text as it was given.
    start: usize,
    span: Span,
}

struct Lowering<'a> {
    tree: &'a GreenTree,
    source: &'a Source,
    offsets: &'a OffsetMap,
    doubtful: HashSet<Span>,
    lost: Vec<Span>,
    /// The brackets that have been lowered and wait for their parent, by where they start.
    groups: HashMap<usize, Syntax>,
}

pub(super) fn lower(tree: &GreenTree, source: &Source, offsets: &OffsetMap) -> Lowered {
    let (doubtful, lost, groups) = Default::default();
    let mut lowering = Lowering { tree, source, offsets, doubtful, lost, groups };
    let span = (0..source.text().len()).into();
    let file = GreenElement { kind: Kind::File, node: Some(&tree.green), start: 0, span };
    let (values, has_skipped) = lowering.nodes(&lowering.children(file));
    let syntax = match values[..] {
        [value] if !tree.is_too_large => {
            lowering.lower_groups(value);
            lowering.value(value)
        }
        _ => lowering.hole(span),
    };
    if has_skipped {
        lowering.doubtful.insert(syntax.head());
    }
    let doubtful = UncertainSpans { spans: lowering.doubtful, lines: tree.doubtful_lines.clone() };
    Lowered { syntax, doubtful, lost: lowering.lost }
}

impl<'a> Lowering<'a> {
    /// Without white space and comments.
    fn children(&self, parent: GreenElement<'a>) -> Vec<GreenElement<'a>> {
        let (offsets, mut end) = (self.offsets, parent.start);
        let element = |child: NodeOrToken<&'a GreenNodeData, &rowan::GreenTokenData>| {
            let (kind, start) = (Ron::kind_from_raw(child.kind()), end);
            end += usize::from(child.text_len());
            let span = || (offsets.in_source(start)..offsets.in_source(end)).into();
            (!kind.is_trivia()).then(|| GreenElement {
                kind,
                node: child.into_node(),
                start,
                span: span(),
            })
        };
        parent.node.into_iter().flat_map(GreenNodeData::children).filter_map(element).collect()
    }

    /// The nodes among `children` but for the skipped ones, and whether there are any of those.
    fn nodes(&mut self, children: &[GreenElement<'a>]) -> (Vec<GreenElement<'a>>, bool) {
        let nodes = children.iter().copied().filter(|child| child.node.is_some());
        let (skipped, kept): (Vec<_>, _) = nodes.partition(|node| node.kind == Kind::Skipped);
        self.lost.extend(skipped.iter().map(|node| node.span));
        (kept, !skipped.is_empty())
    }

    fn hole(&mut self, span: Span) -> Syntax {
        self.doubtful.insert(span);
        self.lost.push(span);
        Syntax { span, form: Form::Tuple(Box::default()) }
    }

    /// Lowers the brackets in `top` from the inside out, so that depth takes no stack.
    fn lower_groups(&mut self, top: GreenElement<'a>) {
        let (mut pending, mut groups) = (vec![top], Vec::new());
        while let Some(node) = pending.pop() {
            let children = self.children(node);
            let may_hold_groups =
                |it: &&GreenElement<'a>| it.node.is_some() && it.kind != Kind::Literal;
            pending.extend(children.iter().filter(may_hold_groups));
            if matches!(node.kind, Kind::Call | Kind::List | Kind::Map) {
                groups.push((node, children));
            }
        }
        for (node, children) in groups.into_iter().rev() {
            let syntax = self.group(node, &children);
            self.groups.insert(node.start, syntax);
        }
    }

    fn value(&mut self, node: GreenElement<'a>) -> Syntax {
        let span = node.span;
        match node.kind {
            Kind::Literal if let Ok(form) = literal::value(self.source, span) => {
                Syntax { span, form }
            }
            Kind::Error => self.hole(span),
            _ => self.groups.remove(&node.start).unwrap_or_else(|| self.hole(span)),
        }
    }

    fn group(&mut self, node: GreenElement<'a>, children: &[GreenElement<'a>]) -> Syntax {
        let (elements, has_skipped) = self.nodes(children);
        let mut syntax = Syntax { span: node.span, form: self.form(node, children[0], &elements) };

        let is_closed = children.last().is_some_and(|last| last.kind == Kind::Closer);
        let fields = elements.iter().filter(|element| element.kind == Kind::Field).count();
        let has_holes = elements.iter().any(|element| element.kind == Kind::Error);
        if !is_closed || has_skipped || has_holes || (1..elements.len()).contains(&fields) {
            self.doubtful.insert(syntax.head());
        }
        // Arguments may have moved up, or belong to the brackets around these.
        let is_open_string = |element: &GreenElement<'a>| {
            element.kind == Kind::Error && self.source.slice(element.span).starts_with('"')
        };
        let after_string = elements.iter().position(is_open_string);
        let sure = if has_skipped { Some(0) } else { after_string.or((!is_closed).then_some(1)) };
        let unsure = syntax.positional().into_iter().flatten().skip(sure.unwrap_or(usize::MAX));
        self.doubtful.extend(unsure.map(Syntax::head));

        // An enum that has lost a variant would be another type.
        let variants = syntax.field("variants").or(syntax.positional().and_then(<[_]>::first));
        if matches!(syntax.name(), Some("Enum" | "EnumWith"))
            && variants.is_some_and(|list| self.doubtful.contains(&list.span))
        {
            syntax = self.hole(node.span);
        }
        syntax.unwrap_some(self.tree.extensions.contains(Extensions::UNWRAP_VARIANT_NEWTYPES))
    }

    fn form(
        &mut self,
        node: GreenElement<'a>,
        first: GreenElement<'a>,
        elements: &[GreenElement<'a>],
    ) -> Form {
        let arguments = match node.kind {
            Kind::List => return Form::List(self.values(elements)),
            Kind::Map => return Form::Map(elements.iter().map(|&it| self.entry(it)).collect()),
            _ if elements.iter().any(|element| element.kind == Kind::Field) => {
                Arguments::Named(elements.iter().filter_map(|&it| self.field(it)).collect())
            }
            _ if first.kind == Kind::Opener => return Form::Tuple(self.values(elements)),
            _ => Arguments::Positional(self.values(elements)),
        };
        let mut name = literal::name(self.source, first.span);
        if first.kind == Kind::Opener {
            name.text = "".into();
        }
        Form::Call(Box::new(CallSyntax { name, arguments }))
    }

    fn values(&mut self, elements: &[GreenElement<'a>]) -> Box<[Syntax]> {
        elements.iter().map(|&element| self.value(element)).collect()
    }

    fn field(&mut self, node: GreenElement<'a>) -> Option<(Name, Syntax)> {
        let (Kind::Field, &[name, colon, .., value] | &[name, colon @ value]) =
            (node.kind, &self.children(node)[..])
        else {
            self.lost.push(node.span);
            return None;
        };
        if colon.kind != Kind::Colon {
            self.doubtful.insert(name.span);
        }
        Some((literal::name(self.source, name.span), self.value(value)))
    }

    fn entry(&mut self, node: GreenElement<'a>) -> (Syntax, Syntax) {
        match self.children(node)[..] {
            [key, .., value] if node.kind == Kind::Entry => (self.value(key), self.value(value)),
            _ => (self.hole(node.span), self.hole(node.span)),
        }
    }
}
