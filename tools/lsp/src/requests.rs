//! The requests that the server answers, and the feature that answers each.

use crate::document::Document;
use crate::{
    completion, diagnostics, formatting, hover, inlay_hints, mending, navigation, outline, rename,
    semantic_tokens,
};
use lsp_server::ErrorCode;
use lsp_types::request::{self, Request as _};
use lsp_types::{Position, TextDocumentIdentifier};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Why a request has no answer.
pub(crate) struct Refusal {
    pub(crate) code: ErrorCode,
    pub(crate) message: String,
}

impl Refusal {
    fn new(code: ErrorCode, why: impl ToString) -> Self {
        let message = why.to_string();
        Self { code, message }
    }
}

/// The parts of a request's parameters that any feature reads.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    text_document: TextDocumentIdentifier,
    #[serde(default)]
    position: Position,
    #[serde(default)]
    range: lsp_types::Range,
    #[serde(default)]
    new_name: String,
    #[serde(default)]
    context: Value,
}

pub(crate) fn initialize_result() -> Value {
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "save": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "completionProvider": { "triggerCharacters": completion::TRIGGERS },
        "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX] },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        "inlayHintProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
        "documentFormattingProvider": true,
    });
    json!({ "capabilities": capabilities, "serverInfo": { "name": "koine", "version": env!("CARGO_PKG_VERSION") } })
}

pub(crate) fn answer(
    documents: &BTreeMap<String, Document>,
    method: &str,
    params: Value,
) -> Result<Value, Refusal> {
    let feature: fn(&Document, Params) -> Result<Value, Refusal> = match method {
        request::HoverRequest::METHOD => {
            |document, params| encoded(hover::at(document, params.position))
        }
        request::GotoDefinition::METHOD => {
            |document, params| encoded(navigation::definition(document, params.position))
        }
        request::References::METHOD => |document, params| {
            encoded(navigation::references(
                document,
                params.position,
                params.context["includeDeclaration"] == true,
            ))
        },
        request::DocumentHighlightRequest::METHOD => {
            |document, params| encoded(navigation::highlights(document, params.position))
        }
        request::PrepareRenameRequest::METHOD => {
            |document, params| encoded(rename::prepare(document, params.position))
        }
        request::Rename::METHOD => |document, params| {
            encoded(
                rename::to(document, params.position, &params.new_name)
                    .map_err(|why| Refusal::new(ErrorCode::RequestFailed, why))?,
            )
        },
        request::Completion::METHOD => {
            |document, params| encoded(completion::at(document, params.position))
        }
        request::CodeActionRequest::METHOD => |document, params| {
            let mut actions = diagnostics::quick_fixes(document, params.range);
            actions.extend(mending::quick_fixes(document, params.range));
            encoded(actions)
        },
        request::DocumentSymbolRequest::METHOD => |document, _| encoded(outline::symbols(document)),
        request::InlayHintRequest::METHOD => {
            |document, params| encoded(inlay_hints::within(document, params.range))
        }
        request::FoldingRangeRequest::METHOD => |document, _| encoded(outline::folds(document)),
        request::SemanticTokensFullRequest::METHOD => {
            |document, _| encoded(semantic_tokens::all(document))
        }
        request::Formatting::METHOD => |document, _| encoded(formatting::edits(document)),
        _ => {
            let message = format!("`{method}` is not supported");
            return Err(Refusal::new(ErrorCode::MethodNotFound, message));
        }
    };
    let params: Params = decoded(params)?;
    let uri = params.text_document.uri.as_str();
    let Some(document) = documents.get(uri) else {
        let message = format!("{uri} is not open");
        return Err(Refusal::new(ErrorCode::InvalidParams, message));
    };
    feature(document, params)
}

pub(crate) fn decoded<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|why| Refusal::new(ErrorCode::InvalidParams, why))
}

pub(crate) fn encoded(answer: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(answer).map_err(|why| Refusal::new(ErrorCode::InternalError, why))
}
