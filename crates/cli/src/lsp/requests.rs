//! What the server can do, and its answer to each request.

use std::path::PathBuf;

use lsp_server::{ErrorCode, Request, ResponseError};
use lsp_types::{self as lsp, TextDocumentIdentifier, TextDocumentPositionParams};
use ronwood_tools::editing;
use ronwood_tools::format::format;
use serde::Deserialize;
use serde_json::{Value, json};

use super::diagnostics::diagnostic;
use super::documents::{Documents, path_of};
use super::runs::RUN_COMMAND;
use super::transport::{error, params, refusal};
use super::wire::{self, Client};

pub type Answer = Result<Value, ResponseError>;

pub fn capabilities() -> Value {
    let legend = json!({"tokenTypes": wire::TOKEN_TYPES.map(|it| it.1), "tokenModifiers": []});
    json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": ["\"", "(", "{", ".", "/", "!"]},
        "hoverProvider": true,
        "signatureHelpProvider": {"triggerCharacters": ["(", ","], "retriggerCharacters": [":"]},
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "codeActionProvider": true,
        "codeLensProvider": {},
        "executeCommandProvider": {"commands": [RUN_COMMAND]},
        "documentFormattingProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": {"legend": legend, "full": true},
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DocumentParams {
    text_document: TextDocumentIdentifier,
}

pub struct Requests<'a> {
    pub documents: &'a mut Documents,
    pub client: Client,
}

impl Requests<'_> {
    pub fn answer(&mut self, Request { method, params: given, .. }: Request) -> Answer {
        match method.as_str() {
            "textDocument/completion" => self.completion(params(given)?),
            "textDocument/hover" => self.hover(params(given)?),
            "textDocument/signatureHelp" => self.signature_help(params(given)?),
            "textDocument/definition" => self.definition(params(given)?),
            "textDocument/references" => self.references(params(given)?),
            "textDocument/documentHighlight" => self.highlights(params(given)?),
            "textDocument/prepareRename" => self.prepare_rename(params(given)?),
            "textDocument/rename" => self.rename(params(given)?),
            "textDocument/codeAction" => self.code_actions(params(given)?),
            "textDocument/codeLens" => self.code_lenses(params(given)?),
            "textDocument/formatting" => self.format(params(given)?),
            "textDocument/documentSymbol" => self.outline(params(given)?),
            "textDocument/foldingRange" => self.folds(params(given)?),
            "textDocument/semanticTokens/full" => self.colours(params(given)?),
            "workspace/symbol" => self.search(params(given)?),
            _ => Err(error(ErrorCode::MethodNotFound, format!("unknown request `{method}`"))),
        }
    }

    /// A document's path. It need not be open.
    fn path(&mut self, document: &TextDocumentIdentifier) -> PathBuf {
        let path = path_of(&document.uri);
        self.documents.project.check(&path);
        path
    }

    fn place(&mut self, at: &TextDocumentPositionParams) -> (PathBuf, usize) {
        let path = self.path(&at.text_document);
        let offset = self.documents.lines(&path).offset(at.position);
        (path, offset)
    }

    fn completion(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let all = editing::completions(&mut self.documents.project, &path, offset);
        let lines = self.documents.lines(&path);
        Ok(all.iter().map(|it| wire::completion(it, &lines, self.client)).collect())
    }

    fn hover(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let hover = editing::hover(&mut self.documents.project, &path, offset);
        let lines = self.documents.lines(&path);
        Ok(json!(hover.map(|it| {
            json!({"contents": wire::markdown(&it.markdown), "range": lines.range(&it.range)})
        })))
    }

    fn signature_help(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let help = editing::signature_help(&mut self.documents.project, &path, offset);
        Ok(json!(help.as_ref().map(wire::signature_help)))
    }

    fn definition(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let all = editing::definitions(&mut self.documents.project, &path, offset);
        Ok(wire::locations(self.documents, all.iter().map(|it| (&*it.path, &it.range))).into())
    }

    fn references(&mut self, params: lsp::ReferenceParams) -> Answer {
        self.documents.search_now();
        let (path, offset) = self.place(&params.text_document_position);
        let mut all = editing::references(&mut self.documents.project, &path, offset);
        all.retain(|found| params.context.include_declaration || !found.is_declaration());
        Ok(wire::locations(self.documents, all.iter().map(|it| (&*it.path, &it.range))).into())
    }

    fn highlights(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let all = editing::highlights(&mut self.documents.project, &path, offset);
        let lines = self.documents.lines(&path);
        Ok(all.iter().map(|found| wire::highlight(found, &lines)).collect())
    }

    fn search(&mut self, params: lsp::WorkspaceSymbolParams) -> Answer {
        let all = editing::search(&mut self.documents.project, &params.query);
        Ok(wire::symbols(self.documents, &all))
    }

    fn prepare_rename(&mut self, at: TextDocumentPositionParams) -> Answer {
        let (path, offset) = self.place(&at);
        let renamed = editing::renamed_range(&mut self.documents.project, &path, offset);
        let (range, name) = renamed.map_err(refusal)?;
        Ok(json!({"range": self.documents.lines(&path).range(&range), "placeholder": name}))
    }

    fn rename(&mut self, params: lsp::RenameParams) -> Answer {
        self.documents.search_now();
        let (path, offset) = self.place(&params.text_document_position);
        let edits = editing::rename(&mut self.documents.project, &path, offset, &params.new_name);
        Ok(wire::workspace_edit(self.documents, &edits.map_err(refusal)?, self.client))
    }

    fn code_actions(&mut self, params: lsp::CodeActionParams) -> Answer {
        self.documents.notice_changes();
        let (path, only) = (self.path(&params.text_document), params.context.only);
        let lines = self.documents.lines(&path);
        let (range, mut actions) = (lines.bytes(params.range), Vec::new());
        if only.as_ref().is_none_or(|kinds| kinds.contains(&lsp::CodeActionKind::QUICKFIX)) {
            for fix in editing::fixes(&mut self.documents.project, &path, range.clone()) {
                actions.push(json!({
                    "title": fix.title,
                    "kind": lsp::CodeActionKind::QUICKFIX,
                    "diagnostics": [diagnostic(&fix.problem, &lines)],
                    "isPreferred": fix.is_best,
                    "edit": wire::workspace_edit(self.documents, &fix.edits, self.client),
                }));
            }
        }
        let cases = editing::cases(&mut self.documents.project, &path);
        let here = cases.iter().find(|it| (it.range.start..=it.range.end).contains(&range.start));
        if let Some(case) = here.filter(|_| only.is_none()) {
            let arguments = json!([params.text_document.uri, case.name]);
            let title = format!("Run the case `{}`", case.name);
            actions.push(json!({"title": title, "command": run_command(&title, arguments)}));
        }
        Ok(actions.into())
    }

    fn code_lenses(&mut self, DocumentParams { text_document }: DocumentParams) -> Answer {
        let (path, uri) = (self.path(&text_document), text_document.uri);
        let cases = editing::cases(&mut self.documents.project, &path);
        let lines = self.documents.lines(&path);
        let lens = |offset, title, arguments| {
            let range = lines.range(&(offset..offset));
            json!({"range": range, "command": run_command(title, arguments)})
        };
        let all = (cases.len() > 1).then(|| lens(0, "Run all cases", json!([uri])));
        let each = cases.iter().map(|it| lens(it.range.start, "Run case", json!([uri, it.name])));
        Ok(all.into_iter().chain(each).collect())
    }

    /// Text with a syntax error is left alone. Its diagnostics say why.
    fn format(&mut self, params: DocumentParams) -> Answer {
        let path = self.path(&params.text_document);
        let lines = self.documents.lines(&path);
        Ok(json!(self.documents.project.file(&path).and_then(|file| {
            Some(wire::changed_lines(&file.text, &format(&path, &file.text).ok()?, &lines))
        })))
    }

    fn outline(&mut self, params: DocumentParams) -> Answer {
        let path = self.path(&params.text_document);
        let items = editing::outline(&mut self.documents.project, &path);
        Ok(wire::outline(&items, &self.documents.lines(&path)))
    }

    fn folds(&mut self, params: DocumentParams) -> Answer {
        let path = self.path(&params.text_document);
        let folds = editing::folds(&mut self.documents.project, &path);
        let lines = self.documents.lines(&path);
        Ok(folds.iter().map(|fold| wire::fold(fold, &lines)).collect())
    }

    fn colours(&mut self, params: DocumentParams) -> Answer {
        let path = self.path(&params.text_document);
        let colours = editing::colours(&mut self.documents.project, &path);
        Ok(json!({"data": wire::semantic_tokens(&colours, &self.documents.lines(&path))}))
    }
}

fn run_command(title: &str, arguments: Value) -> Value {
    json!({"title": title, "command": RUN_COMMAND, "arguments": arguments})
}
