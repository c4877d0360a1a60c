//! Goes between URIs and paths.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Where the document at `uri` is on disk. Any scheme will do, since an editor may show a binary file under one of its own.
pub(crate) fn path_of(uri: &Uri) -> Option<PathBuf> {
    let decoded = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    let mut path = &*decoded;
    if cfg!(windows) {
        // A drive comes after a slash, as in `/c:/shaders`.
        path = path.trim_start_matches('/');
    }
    let path = PathBuf::from(path);
    if path.is_absolute() { Some(path) } else { None }
}

/// The URI of what is at `relative` in `folder`.
pub(crate) fn joined(folder: &Uri, relative: &Path) -> Option<Uri> {
    let mut uri = folder.as_str().trim_end_matches('/').to_owned();
    for name in relative {
        uri.push('/');
        uri.extend(utf8_percent_encode(name.to_str()?, ESCAPED));
    }
    uri.parse().ok()
}
