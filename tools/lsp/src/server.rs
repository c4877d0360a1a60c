//! The message loop.

use crate::document::Document;
use crate::{completion, diagnostics, hover, navigation, outline, rename, semantic_tokens};
use koine_ir::Context;
use koine_ir::definition::Registry;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{Position, PublishDiagnosticsParams, TextDocumentIdentifier, TextEdit, Uri};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Why a request has no answer.
type Refusal = (ErrorCode, String);

/// What editors ask by themselves after each edit. Nobody waits for these, so diagnostics go first.
const BACKGROUND: [&str; 4] = [
    request::SemanticTokensFullRequest::METHOD,
    request::DocumentSymbolRequest::METHOD,
    request::FoldingRangeRequest::METHOD,
    request::CodeActionRequest::METHOD,
];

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

struct Server<'r> {
    registry: &'r Registry,
    connection: Connection,
    documents: BTreeMap<String, Document<'r>>,
    /// The documents whose diagnostics are out of date.
    changed: BTreeSet<String>,
}

/// How the editor ended the session.
pub(crate) enum Ending {
    Orderly,
    ExitWithoutShutdown,
}

fn initialize_result() -> Value {
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "completionProvider": { "triggerCharacters": completion::TRIGGERS },
        "codeActionProvider": { "codeActionKinds": [lsp_types::CodeActionKind::QUICKFIX] },
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "semanticTokensProvider": { "legend": semantic_tokens::legend(), "full": true },
        "documentFormattingProvider": true,
    });
    json!({ "capabilities": capabilities, "serverInfo": { "name": "koine", "version": env!("CARGO_PKG_VERSION") } })
}

pub(crate) fn run(registry: &Registry, connection: Connection) -> io::Result<Ending> {
    let (id, _) = connection.initialize_start().map_err(io::Error::other)?;
    connection
        .initialize_finish(id, initialize_result())
        .map_err(io::Error::other)?;
    let mut server = Server {
        registry,
        connection,
        documents: BTreeMap::new(),
        changed: BTreeSet::new(),
    };
    while let Some(message) = server.next_message()? {
        match message {
            Message::Request(request) if request.method == request::Shutdown::METHOD => {
                server.send(Response::new_ok(request.id, Value::Null).into())?;
                return server.await_exit();
            }
            Message::Request(request) => {
                while BACKGROUND.contains(&request.method.as_str()) && !server.changed.is_empty() {
                    server.publish_one()?;
                }
                server.respond(request)?;
            }
            Message::Notification(Notification { method, .. })
                if method == notification::Exit::METHOD =>
            {
                return Ok(Ending::ExitWithoutShutdown);
            }
            Message::Notification(notification) => server.take_notice(notification),
            Message::Response(_) => {}
        }
    }
    Ok(Ending::Orderly)
}

fn decoded<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params).map_err(|why| (ErrorCode::InvalidParams, why.to_string()))
}

fn encoded(answer: impl Serialize) -> Result<Value, Refusal> {
    serde_json::to_value(answer).map_err(|why| (ErrorCode::InternalError, why.to_string()))
}

/// Runs a dialect's hooks, whose panic should not end the session. The panic is on standard error.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server<'_> {
    /// Diagnostics are worked out only while no message waits, so that a burst of edits costs one parse.
    fn next_message(&mut self) -> io::Result<Option<Message>> {
        while !self.changed.is_empty() {
            if let Ok(message) = self.connection.receiver.try_recv() {
                return Ok(Some(message));
            }
            self.publish_one()?;
        }
        Ok(self.connection.receiver.recv().ok())
    }

    /// After `shutdown`, every request is refused and only `exit` is heeded.
    fn await_exit(&self) -> io::Result<Ending> {
        for message in &self.connection.receiver {
            match message {
                Message::Request(request) => {
                    let code = ErrorCode::InvalidRequest as i32;
                    self.send(
                        Response::new_err(request.id, code, "the server is shut down".into())
                            .into(),
                    )?;
                }
                Message::Notification(Notification { method, .. })
                    if method == notification::Exit::METHOD =>
                {
                    break;
                }
                _ => {}
            }
        }
        Ok(Ending::Orderly)
    }

    fn publish_one(&mut self) -> io::Result<()> {
        let Some((key, uri)) = self
            .changed
            .pop_first()
            .and_then(|key| key.parse::<Uri>().ok().map(|uri| (key, uri)))
        else {
            return Ok(());
        };
        let document = self.documents.get(&key);
        let diagnostics = document
            .and_then(|document| guarded(|| diagnostics::published(document)))
            .unwrap_or_default();
        let params = PublishDiagnosticsParams {
            uri,
            diagnostics,
            version: document.map(|document| document.version),
        };
        self.send(Notification::new(notification::PublishDiagnostics::METHOD.into(), params).into())
    }

    fn send(&self, message: Message) -> io::Result<()> {
        self.connection
            .sender
            .send(message)
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    /// A notification has no answer, so one that is not understood is passed over.
    fn take_notice(&mut self, Notification { method, params }: Notification) {
        let uri = match method.as_str() {
            notification::DidOpenTextDocument::METHOD => {
                decoded(params).map(|params| self.open(params))
            }
            notification::DidChangeTextDocument::METHOD => {
                decoded(params).map(|params| self.change(params))
            }
            notification::DidCloseTextDocument::METHOD => decoded(params).map(|params: Params| {
                self.documents.remove(params.text_document.uri.as_str());
                params.text_document.uri
            }),
            _ => return,
        };
        self.changed.extend(uri.map(|uri| uri.as_str().to_owned()));
    }

    fn open(&mut self, params: lsp_types::DidOpenTextDocumentParams) -> Uri {
        let item = params.text_document;
        self.documents.insert(
            item.uri.as_str().into(),
            Document::new(self.registry, item.uri.clone(), item.version, item.text),
        );
        item.uri
    }

    fn change(&mut self, params: lsp_types::DidChangeTextDocumentParams) -> Uri {
        let key = params.text_document.uri.as_str().to_owned();
        if let Some(document) = self.documents.remove(&key) {
            let mut document = params
                .content_changes
                .into_iter()
                .fold(document, Document::edited);
            document.version = params.text_document.version;
            self.documents.insert(key, document);
        }
        params.text_document.uri
    }

    fn respond(&self, Request { id, method, params }: Request) -> io::Result<()> {
        let answer = guarded(|| self.answer(&method, params));
        let response = match answer.unwrap_or_else(|| {
            Err((
                ErrorCode::InternalError,
                "the server failed on this request".into(),
            ))
        }) {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        };
        self.send(response.into())
    }

    fn answer(&self, method: &str, params: Value) -> Result<Value, Refusal> {
        let feature: fn(&Document<'_>, Params) -> Result<Value, Refusal> = match method {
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
                        .map_err(|why| (ErrorCode::RequestFailed, why))?,
                )
            },
            request::Completion::METHOD => {
                |document, params| encoded(completion::at(document, params.position))
            }
            request::CodeActionRequest::METHOD => {
                |document, params| encoded(diagnostics::quick_fixes(document, params.range))
            }
            request::DocumentSymbolRequest::METHOD => {
                |document, _| encoded(outline::symbols(document))
            }
            request::FoldingRangeRequest::METHOD => |document, _| encoded(outline::folds(document)),
            request::SemanticTokensFullRequest::METHOD => {
                |document, _| encoded(semantic_tokens::all(document))
            }
            request::Formatting::METHOD => |document, _| encoded(formatted(document)),
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("`{method}` is not supported"),
                ));
            }
        };
        let params: Params = decoded(params)?;
        let uri = params.text_document.uri.as_str();
        feature(
            self.documents
                .get(uri)
                .ok_or_else(|| (ErrorCode::InvalidParams, format!("{uri} is not open")))?,
            params,
        )
    }
}

/// One edit, from the first line that formatting changes to the last. A text with errors gets none.
fn formatted(document: &Document<'_>) -> Option<Vec<TextEdit>> {
    let old = &document.text;
    let new = koine_parser::format(&Context::new(document.registry), "", &document.text).ok()?;
    let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let start: usize = old
        .split_inclusive('\n')
        .zip(new.split_inclusive('\n'))
        .map_while(same)
        .sum();
    let tail: usize = old[start..]
        .split_inclusive('\n')
        .rev()
        .zip(new[start..].split_inclusive('\n').rev())
        .map_while(same)
        .sum();
    let edit = TextEdit::new(
        document.range(start..old.len() - tail),
        document.with_own_line_ends(&new[start..new.len() - tail]),
    );
    Some(if *old == new { Vec::new() } else { vec![edit] })
}
