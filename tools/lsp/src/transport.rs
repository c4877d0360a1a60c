//! Messages on standard input and output. A malformed one costs only itself.
//!
//! `lsp_server` has a reader too, but that stops at the first such message and keeps its text to itself.

use lsp_server::{ErrorCode, Message, Notification, RequestId, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::{LogMessageParams, MessageType};
use serde::Deserialize;
use std::io::{self, BufRead, Read};
use std::sync::mpsc::Sender;

/// The length of an escape such as `\u00e9`.
const UNIT_ESCAPE: usize = 6;

/// All that an answer needs of a request.
#[derive(Deserialize)]
struct Addressed {
    id: RequestId,
}

pub(crate) fn send(message: impl Into<Message>) -> io::Result<()> {
    let message: Message = message.into();
    message.write(&mut io::stdout().lock())
}

/// Hands `server` each request and notification, up to `exit` or the end of the input.
pub(crate) fn receive_all(server: Sender<Message>) -> io::Result<()> {
    let mut input = io::stdin().lock();
    while let Some(mut body) = read_body(&mut input)? {
        replace_lone_surrogates(&mut body);
        let json = String::from_utf8_lossy(&body);
        match serde_json::from_str::<Message>(&json) {
            Ok(message) => {
                let is_last = is_exit(&message);
                if server.send(message).is_err() || is_last {
                    break;
                }
            }
            Err(error) => refuse(&json, &error)?,
        }
    }
    Ok(())
}

pub(crate) fn is_exit(message: &Message) -> bool {
    matches!(message, Message::Notification(notice) if notice.method == notification::Exit::METHOD)
}

/// The body of the next message that has a length. What stands before that is passed over.
fn read_body(input: &mut dyn BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let header = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // After a wrong length, the rest of that body is on this line too.
        if let Some((_, value)) = header.rsplit_once("content-length:") {
            length = value.trim().parse().ok();
        } else if header.is_empty()
            && let Some(length) = length
        {
            let mut body = Vec::new();
            Read::take(input, length).read_to_end(&mut body)?;
            return Ok(Some(body));
        }
    }
}

/// An editor's buffer may hold half of a surrogate pair, and a `String` cannot.
/// U+FFFD is as wide in UTF-16, so positions stay right.
fn replace_lone_surrogates(json: &mut [u8]) {
    let mut at = 0;
    while at < json.len() {
        if json[at] != b'\\' {
            at += 1;
            continue;
        }
        match (escaped_unit(json, at), escaped_unit(json, at + UNIT_ESCAPE)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) => at += 2 * UNIT_ESCAPE,
            (Some(0xd800..=0xdfff), _) => {
                json[at..at + UNIT_ESCAPE].copy_from_slice(br"\ufffd");
                at += UNIT_ESCAPE;
            }
            // What is escaped may be a backslash.
            _ => at += 2,
        }
    }
}

/// The UTF-16 unit whose escape starts at `at`.
fn escaped_unit(json: &[u8], at: usize) -> Option<u16> {
    let digits = json.get(at..at + UNIT_ESCAPE)?.strip_prefix(br"\u")?;
    u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}

/// Answers a malformed message if it has an id, and otherwise notes it in the editor's log.
fn refuse(json: &str, error: &serde_json::Error) -> io::Result<()> {
    let message = if error.is_data() {
        "a message is no request, response or notification".to_owned()
    } else {
        format!("a message cannot be read as JSON: {error}")
    };
    if let Ok(Addressed { id }) = serde_json::from_str(json) {
        let code = ErrorCode::InvalidRequest as i32;
        return send(Response::new_err(id, code, message));
    }
    let params = LogMessageParams {
        typ: MessageType::ERROR,
        message,
    };
    send(Notification::new(
        notification::LogMessage::METHOD.into(),
        params,
    ))
}
