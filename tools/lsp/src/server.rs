//! The message loop.

use crate::document::Document;
use crate::paths::path_of;
use crate::requests::{self, Refusal, decoded, encoded};
use crate::transport::{is_exit, send};
use crate::{Languages, diagnostics, workspace};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{PublishDiagnosticsParams, Uri};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc::Receiver;

/// What editors ask by themselves after each edit. Nobody waits for these, so diagnostics go first.
const BACKGROUND: [&str; 5] = [
    request::InlayHintRequest::METHOD,
    request::SemanticTokensFullRequest::METHOD,
    request::DocumentSymbolRequest::METHOD,
    request::FoldingRangeRequest::METHOD,
    request::CodeActionRequest::METHOD,
];

struct Server<'s, 'l> {
    languages: &'s mut Languages<'l>,
    /// The folders that the editor has open.
    folders: Vec<Uri>,
    incoming: Receiver<Message>,
    documents: BTreeMap<String, Document>,
    /// The documents whose diagnostics are out of date.
    changed: BTreeSet<String>,
}

/// How the editor ended the session.
pub(crate) enum Ending {
    Orderly,
    ExitWithoutShutdown,
}

pub(crate) fn run(
    languages: &mut Languages<'_>,
    incoming: Receiver<Message>,
) -> io::Result<Ending> {
    while let Ok(message) = incoming.recv() {
        match message {
            Message::Request(request) if request.method == request::Initialize::METHOD => {
                send(Response::new_ok(request.id, requests::initialize_result()))?;
                let mut server = Server {
                    languages,
                    folders: folders_in(&request.params),
                    incoming,
                    documents: BTreeMap::new(),
                    changed: BTreeSet::new(),
                };
                return server.serve();
            }
            Message::Request(request) => {
                let code = ErrorCode::ServerNotInitialized as i32;
                send(Response::new_err(
                    request.id,
                    code,
                    "`initialize` must come first".into(),
                ))?;
            }
            _ if is_exit(&message) => return Ok(Ending::ExitWithoutShutdown),
            _ => {}
        }
    }
    Ok(Ending::Orderly)
}

/// The folders that the parameters of `initialize` name.
fn folders_in(params: &Value) -> Vec<Uri> {
    let uris = match params["workspaceFolders"].as_array() {
        Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
        None => vec![&params["rootUri"]],
    };
    uris.into_iter()
        .filter_map(|uri| uri.as_str()?.parse().ok())
        .collect()
}

/// Runs a dialect's hooks, whose panic should not end the session. The panic is on standard error.
fn guarded<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

impl Server<'_, '_> {
    fn serve(&mut self) -> io::Result<Ending> {
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if request.method == request::Shutdown::METHOD => {
                    send(Response::new_ok(request.id, Value::Null))?;
                    return self.await_exit();
                }
                Message::Request(request) => {
                    while BACKGROUND.contains(&request.method.as_str()) && !self.changed.is_empty()
                    {
                        self.publish_one()?;
                    }
                    self.respond(request)?;
                }
                _ if is_exit(&message) => return Ok(Ending::ExitWithoutShutdown),
                Message::Notification(notification) => self.take_notice(notification),
                Message::Response(_) => {}
            }
        }
        Ok(Ending::Orderly)
    }

    /// Diagnostics are worked out only while no message waits, so that a burst of edits costs one parse.
    fn next_message(&mut self) -> io::Result<Option<Message>> {
        while !self.changed.is_empty() {
            if let Ok(message) = self.incoming.try_recv() {
                return Ok(Some(message));
            }
            self.publish_one()?;
        }
        Ok(self.incoming.recv().ok())
    }

    /// After `shutdown`, every request is refused. No message follows `exit`.
    fn await_exit(&self) -> io::Result<Ending> {
        for message in &self.incoming {
            if let Message::Request(request) = message {
                let code = ErrorCode::InvalidRequest as i32;
                send(Response::new_err(
                    request.id,
                    code,
                    "the server is shut down".into(),
                ))?;
            }
        }
        Ok(Ending::Orderly)
    }

    fn publish_one(&mut self) -> io::Result<()> {
        let Some(key) = self.changed.pop_first() else {
            return Ok(());
        };
        let Ok(uri) = key.parse::<Uri>() else {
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
        send(Notification::new(
            notification::PublishDiagnostics::METHOD.into(),
            params,
        ))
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
            notification::DidCloseTextDocument::METHOD => {
                decoded(params).map(|params| self.close(params))
            }
            notification::DidSaveTextDocument::METHOD
            | notification::DidChangeWatchedFiles::METHOD => {
                return self.update_languages();
            }
            notification::DidChangeWorkspaceFolders::METHOD => {
                if let Ok(params) = decoded(params) {
                    self.change_folders(params);
                }
                return;
            }
            _ => return,
        };
        if let Ok(uri) = uri {
            self.changed.insert(uri.as_str().to_owned());
        }
    }

    fn open(&mut self, params: lsp_types::DidOpenTextDocumentParams) -> Uri {
        let item = params.text_document;
        let language = (self.languages)(path_of(&item.uri).as_deref());
        self.documents.insert(
            item.uri.as_str().into(),
            Document::new(language, item.uri.clone(), item.version, item.text),
        );
        item.uri
    }

    fn close(&mut self, params: lsp_types::DidCloseTextDocumentParams) -> Uri {
        let uri = params.text_document.uri;
        self.documents.remove(uri.as_str());
        uri
    }

    fn change(&mut self, params: lsp_types::DidChangeTextDocumentParams) -> Uri {
        let key = params.text_document.uri.as_str().to_owned();
        if let Some(mut document) = self.documents.remove(&key) {
            for change in params.content_changes {
                document = document.edited(change);
            }
            document.version = params.text_document.version;
            self.documents.insert(key, document);
        }
        params.text_document.uri
    }

    /// A file that has changed may be one that defines dialects.
    fn update_languages(&mut self) {
        for (key, mut document) in std::mem::take(&mut self.documents) {
            let language = (self.languages)(path_of(&document.uri).as_deref());
            if !Rc::ptr_eq(&language, &document.language) {
                document = document.with_language(language);
                self.changed.insert(key.clone());
            }
            self.documents.insert(key, document);
        }
    }

    fn change_folders(&mut self, params: lsp_types::DidChangeWorkspaceFoldersParams) {
        for removed in params.event.removed {
            self.folders.retain(|folder| *folder != removed.uri);
        }
        for added in params.event.added {
            self.folders.push(added.uri);
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        if method != request::WorkspaceSymbolRequest::METHOD {
            return requests::answer(&self.documents, method, params);
        }
        let params: lsp_types::WorkspaceSymbolParams = decoded(params)?;
        encoded(workspace::symbols(
            &self.documents,
            &self.folders,
            self.languages,
            &params.query,
        ))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let response = match guarded(|| self.answer(&method, params)) {
            Some(Ok(result)) => Response::new_ok(id, result),
            Some(Err(refusal)) => Response::new_err(id, refusal.code as i32, refusal.message),
            None => {
                let code = ErrorCode::InternalError as i32;
                Response::new_err(id, code, "the server failed on this request".into())
            }
        };
        send(response)
    }
}
