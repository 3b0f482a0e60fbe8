//! Linking a `Branch` or a `Subtree` to what it calls.

use super::fields::locate;
use super::graph::{GraphFile, NodeGraph, NodeKind, WrittenId};
use super::ports;
use crate::source::{Referent, Role, Wanted};
use crate::syntax::{Form, Reader, Syntax};

impl<'s> NodeGraph<'s> {
    pub(super) fn branch(
        &mut self,
        id: WrittenId,
        name: Option<&'s Syntax>,
        reader: &mut Reader<'_>,
    ) -> Option<()> {
        let (span, name) = (name?.span, reader.text(name?)?);
        let written = &mut self.all[id];
        let GraphFile { fields, branches, called_params, .. } = &mut self.files[written.file];
        let mut declared_in = fields.names.top;
        if let Some(index) = fields.node_param(name) {
            called_params.insert(index);
            written.kind = NodeKind::Parameter(index);
        } else if let Some(&index) = fields.branch_index.get(name) {
            (branches[index].1, declared_in) = (true, fields.branches[index].0);
            written.kind = NodeKind::Branch(declared_in);
            written.children.push(branches[index].0);
        } else if fields.names.is_partial {
            return None;
        }
        let file = fields.names.sources[declared_in].path();
        reader.mention(span, Role::Refer, Referent::Branch(file, name));
        if let NodeKind::Unknown = written.kind {
            return reader.unknown(span, "branch", name, fields.branch_names());
        }
        written.name = name.into();
        Some(())
    }

    /// Gives the nodes that are written for the subtree's parameters.
    pub(super) fn subtree(
        &mut self,
        id: WrittenId,
        given: &[Option<&'s Syntax>],
        reader: &mut Reader<'_>,
    ) -> Option<Vec<Option<&'s Syntax>>> {
        let file = self.parsed.tree(locate(self.parsed, given[0]?, reader)?)?;
        let (span, path) = (given[0]?.span, given[0]?.as_text()?);
        let GraphFile { source, fields, root, .. } =
            Some(&self.files[file]).filter(|file| file.fields.is_tree)?;
        for (what, help) in &fields.not_for_subtrees {
            let message = format!("`{path}` has {what}, so it cannot be a subtree");
            reader.error(span, message, Some(help.clone()));
        }
        let ports = fields.params.as_deref().unwrap_or_default();
        let with = given[1].map(|with| reader.entries(with, "argument")).unwrap_or_default();
        for entry in &with {
            let referent = match fields.node_param(entry.name) {
                Some(_) => Referent::Branch(source.path(), entry.name),
                None => Referent::Key(source.path(), entry.name),
            };
            reader.mention(entry.span, Role::Refer, referent);
        }
        let written = &mut self.all[id];
        let mut nodes = vec![None; fields.node_params.len()];
        if given[1].is_none_or(|with| matches!(with.form, Form::Map(_))) {
            let mut parameters = ports::parameters(ports);
            parameters.extend(fields.node_params.iter().map(|(name, _)| (name.as_str(), true)));
            if let Some(with) = given[1] {
                reader.want(with.span, || Wanted::arguments(path, &parameters));
            }
            written.given = reader.bind_parts(span, &[], with, path, &parameters);
            nodes = written.given.split_off(ports.len());
            written.note_arguments(ports.iter().map(|port| port.name()));
        }
        written.kind = NodeKind::Subtree(file);
        written.children.extend(*root);
        Some(nodes)
    }
}
