//! `koine.toml`, which holds for the files in its folder and below.

use koine::{Message, Position};
use line_index::{LineIndex, TextSize};
use serde::Deserialize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;

const FILE_NAME: &str = "koine.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Settings {
    /// Each is relative to the folder of the settings.
    pub(super) irdl_files: Vec<Spanned<PathBuf>>,
    pub(super) target_env: Option<Spanned<String>>,
}

/// The nearest `koine.toml` in `folder` or above it.
pub(super) fn find(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let mut candidates = folder.ancestors().map(|above| above.join(FILE_NAME));
    // A broken link counts, so that reading it says why the settings are missing.
    let found = candidates.find(|path| path.is_file() || path.is_symlink())?;
    // Messages are shorter without the folder that the user is in.
    let here = std::env::current_dir().unwrap_or_default();
    Some(found.strip_prefix(here).unwrap_or(&found).to_owned())
}

/// The text of a `koine.toml`.
#[derive(Clone, Copy)]
pub(super) struct SettingsFile<'a> {
    pub(super) name: &'a str,
    pub(super) text: &'a str,
}

impl SettingsFile<'_> {
    pub(super) fn parse(self) -> Result<Settings, Box<Message>> {
        toml::from_str(self.text)
            .map_err(|error| self.error(error.span().unwrap_or_default(), error.message()))
    }

    pub(super) fn error(self, bytes: Range<usize>, text: impl ToString) -> Box<Message> {
        let start = self.text.floor_char_boundary(bytes.start);
        let place = LineIndex::new(self.text).line_col(TextSize::new(start as u32));
        let mut message = Message::error(text.to_string());
        message.site.file = Some(self.name.to_owned());
        message.site.length = Some(bytes.len() as u32);
        message.site.position = Position::Text {
            line: place.line + 1,
            column: place.col + 1,
        };
        Box::new(message)
    }
}
