//! The printer's state, and the tokens that everything else is printed with.

use super::aliases::Aliases;
use super::names::Names;
use super::rehearsal::Mention;
use super::{Options, Style};
use crate::definition::EnumDef;
use crate::syntax::is_bare_identifier;
use crate::{Comment, Context, RegionId, Text, Type};
use rustc_hash::FxHashSet;
use std::io;
use std::sync::{Arc, OnceLock};

/// How much text is gathered before it goes to the sink.
const FLUSH_AT: usize = 64 << 10;

/// What the printers of one module, on all threads, have in common.
pub(super) struct Shared<'a> {
    pub(super) context: &'a Context,
    pub(super) options: Options,
    pub(super) aliases: Aliases,
    /// The text of each type, by index. A module has few types and prints each many times.
    pub(super) type_texts: Vec<OnceLock<Box<str>>>,
    /// The same for floats and short `dense<...>`, whose digits are slow to find.
    pub(super) number_texts: Vec<OnceLock<Box<str>>>,
}

impl<'a> Shared<'a> {
    pub(super) fn new(context: &'a Context, options: Options, aliases: Aliases) -> Self {
        Self {
            context,
            options,
            aliases,
            type_texts: vec![OnceLock::new(); context.tables.types.len()],
            number_texts: vec![OnceLock::new(); context.tables.attrs.len()],
        }
    }

    pub(super) fn uncached(context: &'a Context, options: Options) -> Self {
        Self {
            context,
            options,
            aliases: Aliases::default(),
            type_texts: Vec::new(),
            number_texts: Vec::new(),
        }
    }
}

/// What formats and hooks print with. Its methods chain.
pub struct Printer<'a> {
    pub(super) shared: &'a Shared<'a>,
    pub(super) out: String,
    /// Only the printer of the whole module has one; those on worker threads hand back their text.
    pub(super) sink: Option<&'a mut dyn io::Write>,
    /// The first failure of the sink. Nothing is written after it.
    pub(super) error: Option<io::Error>,
    pub(super) indent: usize,
    pub(super) names: Option<Arc<Names>>,
    pub(super) default_dialect: &'static str,
    /// Whether the op being printed is inside one that MLIR cannot read.
    pub(super) is_beyond_mlir: bool,
    /// How many types enclose the one being printed.
    pub(super) type_depth: usize,
    /// Where the text of the outermost of them begins.
    pub(super) type_start: usize,
    /// Whether the types inside the one being printed are left out.
    pub(super) is_eliding: bool,
    /// The identified types that print as their name alone, because their body is already printed.
    pub(super) open_types: FxHashSet<Type>,
    /// While aliases are being defined, how many of them can be used so far.
    pub(super) defined_aliases: Option<usize>,
    /// The comments that wait for a line of their own.
    pub(super) held_comments: Vec<Comment>,
    /// How many of the aliases' comments are dealt with.
    pub(super) next_alias_comment: usize,
    /// The regions that the ops which are being printed have printed so far, if comments are shown.
    pub(super) printed_regions: Vec<RegionId>,
    /// In a rehearsal, what would be printed is only noted here.
    pub(super) mentions: Option<Vec<Mention>>,
}

impl<'a> Printer<'a> {
    pub(super) fn new(shared: &'a Shared<'a>) -> Self {
        Self {
            shared,
            out: String::new(),
            sink: None,
            error: None,
            indent: 0,
            names: None,
            default_dialect: "builtin",
            is_beyond_mlir: false,
            type_depth: 0,
            type_start: 0,
            is_eliding: false,
            open_types: FxHashSet::default(),
            defined_aliases: None,
            held_comments: Vec::new(),
            next_alias_comment: 0,
            printed_regions: Vec::new(),
            mentions: None,
        }
    }

    pub(super) fn with_sink(self, sink: &'a mut dyn io::Write) -> Self {
        Self {
            sink: Some(sink),
            ..self
        }
    }

    pub(super) fn into_text(self) -> String {
        self.out
    }

    #[inline]
    pub(super) fn flush_if_full(&mut self) {
        if self.out.len() >= FLUSH_AT {
            self.flush_with("");
        }
    }

    /// Sends what is gathered to the sink, and then `more`.
    pub(super) fn flush_with(&mut self, more: &str) {
        let Some(sink) = &mut self.sink else {
            return self.out.push_str(more);
        };
        for text in [self.out.as_str(), more] {
            if self.error.is_none() {
                self.error = sink.write_all(text.as_bytes()).err();
            }
        }
        self.out.clear();
    }

    pub(super) fn take_error(&mut self) -> io::Result<()> {
        match self.error.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.flush_with("");
        self.take_error()
    }

    /// The context of what is being printed.
    pub fn context(&self) -> &'a Context {
        self.shared.context
    }

    /// Whom the text is for.
    pub fn style(&self) -> Style {
        self.shared.options.style
    }

    /// Prints `text` as it is.
    #[inline]
    pub fn text(&mut self, text: &str) -> &mut Self {
        self.out.push_str(text);
        self
    }

    /// Prints a token of a format. Most are one character, which needs no call to copy it.
    #[inline]
    pub(crate) fn token(&mut self, token: &str) -> &mut Self {
        match *token.as_bytes() {
            [only @ ..0x80] => self.out.push(char::from(only)),
            _ => self.out.push_str(token),
        }
        self
    }

    /// Prints an integer in decimal.
    #[inline]
    pub fn integer(&mut self, value: impl Into<i128>) -> &mut Self {
        let value = value.into();
        let mut buffer = itoa::Buffer::new();
        match u32::try_from(value) {
            Ok(small) => self.text(buffer.format(small)),
            Err(_) => self.text(buffer.format(value)),
        }
    }

    /// Prints a string literal.
    pub fn string(&mut self, text: Text) -> &mut Self {
        self.quoted_bytes(text.as_bytes(self.context()))
    }

    pub(super) fn quoted_bytes(&mut self, bytes: &[u8]) -> &mut Self {
        let is_readable = self.style() == Style::Readable;
        self.out.push('"');
        for &byte in bytes {
            match byte {
                b'\\' => self.out.push_str("\\\\"),
                b'"' if is_readable => self.out.push_str("\\\""),
                b'\n' if is_readable => self.out.push_str("\\n"),
                b'\t' if is_readable => self.out.push_str("\\t"),
                b' '..=b'~' if byte != b'"' => self.out.push(char::from(byte)),
                _ => {
                    self.text("\\").hex_byte(byte);
                }
            }
        }
        self.text("\"")
    }

    /// Prints `"0x0123"`.
    pub(super) fn hex_string(&mut self, bytes: impl IntoIterator<Item = u8>) -> &mut Self {
        self.text("\"0x");
        for byte in bytes {
            self.hex_byte(byte);
        }
        self.text("\"")
    }

    fn hex_byte(&mut self, byte: u8) -> &mut Self {
        const DIGITS: &[u8; 16] = b"0123456789ABCDEF";
        self.out.push(char::from(DIGITS[usize::from(byte >> 4)]));
        self.out.push(char::from(DIGITS[usize::from(byte & 15)]));
        self
    }

    /// Prints a bare identifier if `text` is one, and else a string literal.
    pub fn keyword_or_string(&mut self, text: Text) -> &mut Self {
        match text.as_str(self.context()) {
            keyword if is_bare_identifier(keyword) => self.text(keyword),
            _ => self.string(text),
        }
    }

    /// Prints `@name`.
    pub fn symbol(&mut self, name: Text) -> &mut Self {
        self.text("@").keyword_or_string(name)
    }

    /// Prints `Case`, or `A|B`. A case that is not an identifier is quoted.
    pub fn enumerant(&mut self, def: &EnumDef, value: u32) -> &mut Self {
        let start = self.out.len();
        def.write(value, &mut self.out);
        let mut cases = self.out[start..].split(def.separator());
        if !cases.all(|case| is_bare_identifier(case.trim_start())) {
            self.out.insert(start, '"');
            self.out.push('"');
        }
        self
    }

    /// Prints `"Case"`, or `"A|B"`.
    pub fn quoted_enumerant(&mut self, def: &EnumDef, value: u32) -> &mut Self {
        def.write(value, &mut self.text("\"").out);
        self.text("\"")
    }

    /// Starts a new line, indented as far as the op.
    #[inline]
    pub fn newline(&mut self) -> &mut Self {
        const SPACES: &str = "                ";
        self.out.push('\n');
        // Copies of a fixed length need no call.
        let end = self.out.len() + self.indent;
        while self.out.len() < end {
            self.out.push_str(SPACES);
        }
        self.out.truncate(end);
        self
    }

    /// Runs `print` with its new lines indented one step further.
    pub fn indented(&mut self, print: impl FnOnce(&mut Self) -> &mut Self) -> &mut Self {
        self.indent += 2;
        print(self).indent -= 2;
        self
    }

    /// Prints each item, with commas between them.
    #[inline]
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut print: impl FnMut(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        for (position, item) in items.into_iter().enumerate() {
            if position != 0 {
                self.text(", ");
            }
            print(self, item);
        }
        self
    }

    /// Prints the item, if there is one.
    #[inline]
    pub fn optional<T>(
        &mut self,
        item: Option<T>,
        print: impl FnOnce(&mut Self, T) -> &mut Self,
    ) -> &mut Self {
        match item {
            Some(item) => print(self, item),
            None => self,
        }
    }
}
