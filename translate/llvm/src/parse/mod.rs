//! Reads the text into a [`Unit`].

mod functions;
mod globals;
mod instructions;
mod keywords;
mod statements;
mod target;
mod types;
mod values;

use crate::Options;
use crate::tree::{Global, GlobalId, GlobalKind, Name, Unit};
use crate::types::Types;
use functions::Locals;
use grammar::{Grammar, Rule};
use koine_ir::limits::with_stack_of;
use koine_ir::{Context, Diagnostic, Text};
use pest::Parser;
use pest::error::InputLocation;
use rustc_hash::FxHashMap;
use statements::{Source, Statement};
use types::NamedType;

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "llvm.pest"]
    pub(super) struct Grammar;
}

type Pair<'t> = pest::iterators::Pair<'t, Rule>;

struct Reader<'c, 't> {
    context: &'c Context,
    unit: Unit,
    /// The one being read.
    statement: Statement<'t>,
    named_types: FxHashMap<Name, NamedType<'t>>,
    /// How many types are being read, one inside the other.
    type_depth: u32,
    global_ids: FxHashMap<Name, GlobalId>,
    locals: Locals,
}

pub(crate) fn parse(
    context: &Context,
    file: Text,
    text: &str,
    options: Options,
) -> Result<Unit, Diagnostic> {
    let source = Source::new(file, options.first_line, text)?;
    let statements = statements::split(&source)?;
    let mut outside = statements.clone();
    outside.retain(|statement| !statement.is_in_body);
    let types = Types::new(target::pointer_width(&outside, options.addressing)?);
    let unit = Unit {
        types,
        globals: Vec::new(),
        order: Vec::new(),
        metadata: FxHashMap::default(),
    };
    let Some(&statement) = statements.first() else {
        return Ok(unit);
    };
    let mut reader = Reader {
        context,
        unit,
        statement,
        named_types: FxHashMap::default(),
        type_depth: 0,
        global_ids: FxHashMap::default(),
        locals: Locals::default(),
    };
    for statement in outside {
        if statement.text.starts_with('%') {
            reader.note_type(statement)?;
        }
    }
    let mut rest = statements.iter().copied();
    while let Some(statement) = rest.next() {
        reader.read(statement, &mut rest)?;
    }
    reader.resolve_globals()?;
    Ok(reader.unit)
}

impl<'t> Statement<'t> {
    /// Matches `rule` at the start of `part`, a slice of the statement. `what` is the subject of an error.
    fn matched(&self, rule: Rule, part: &'t str, what: &str) -> Result<Pair<'t>, Diagnostic> {
        // What pest's frames take for one level of brackets, with room to spare in a debug build.
        const LEVEL: usize = 48 << 10;
        let error = match with_stack_of(self.depth * LEVEL, || Grammar::parse(rule, part)) {
            Ok(mut pairs) => return Ok(pairs.next().expect("an entry rule is not silent")),
            Err(error) => error,
        };
        let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
        let token = first_token(part[at..].trim_start());
        if token.is_empty() {
            let end = self.source.locate(&part[part.trim_end().len()..]);
            return Err(Diagnostic::error(
                end,
                format!("this {what} ends too early"),
            ));
        }
        Err(self.error(token, format!("unexpected `{token}` in this {what}")))
    }

    /// An error about `part`, a slice of the statement.
    fn error(&self, part: &str, message: impl Into<String>) -> Diagnostic {
        let first_line = part.lines().next().unwrap_or(part).trim_end();
        Diagnostic::error(self.source.locate(part), message).with_length(first_line.len() as u32)
    }
}

/// The word or the sign that `text` starts with, cut to a length that fits a message.
fn first_token(text: &str) -> &str {
    const MOST_LETTERS: usize = 40;
    for (count, (at, letter)) in text.char_indices().enumerate().skip(1) {
        let is_in_word = letter.is_alphanumeric() || "%@!_.".contains(letter);
        if !is_in_word || count == MOST_LETTERS {
            return &text[..at];
        }
    }
    text
}

/// The child of `pair` that `rule` matched.
fn child<'t>(pair: &Pair<'t>, rule: Rule) -> Option<Pair<'t>> {
    pair.clone()
        .into_inner()
        .find(|child| child.as_rule() == rule)
}

/// The first children of `pair`, which its rule does not match without.
fn children<const N: usize>(pair: Pair<'_>) -> [Pair<'_>; N] {
    let mut all = pair.into_inner();
    std::array::from_fn(|_| all.next().expect("the grammar asks for so many"))
}

/// The bytes of a quoted string, in which `\\` is a backslash and `\0A` a byte.
fn unquoted(quoted: &str) -> Vec<u8> {
    let mut rest = quoted.trim_matches('"').as_bytes();
    let mut bytes = Vec::with_capacity(quoted.len());
    let digit = |byte: u8| char::from(byte).to_digit(16).unwrap_or(0) as u8;
    loop {
        let (byte, length) = match *rest {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (digit(high) << 4 | digit(low), 3)
            }
            [byte, ..] => (byte, 1),
            [] => return bytes,
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

impl<'t> Reader<'_, 't> {
    /// Reads a statement that stands outside functions. If it opens one, `rest` starts with the body.
    fn read(
        &mut self,
        statement: Statement<'t>,
        rest: &mut impl Iterator<Item = Statement<'t>>,
    ) -> Result<(), Diagnostic> {
        self.statement = statement;
        self.locals = Locals::default();
        let text = statement.text;
        let word = text
            .split(|letter: char| !letter.is_ascii_alphabetic() && letter != '_')
            .next()
            .unwrap_or(text);
        match (word, text.as_bytes()[0]) {
            (_, b'@') => self.variable(),
            (_, b'!') => self.node(),
            ("define", _) => self.function(rest.take_while(|statement| statement.text != "}")),
            ("declare", _) => self.function(std::iter::empty()),
            // Types and the target have been read. Comdats, summaries and the rest do not matter.
            (_, b'%' | b'$' | b'^')
            | ("target" | "source_filename" | "attributes" | "uselistorder", _) => Ok(()),
            ("module", _) => Err(statement.error(text, "SPIR-V cannot hold inline assembly")),
            _ => Err(statement.error(
                text,
                "expected a function, a global variable, a type or metadata",
            )),
        }
    }

    fn error(&self, pair: &Pair<'t>, message: impl Into<String>) -> Diagnostic {
        self.statement.error(pair.as_str(), message)
    }

    fn integer(&self, pair: &Pair<'t>) -> Result<u32, Diagnostic> {
        pair.as_str()
            .parse()
            .map_err(|_| self.error(pair, format!("this number is larger than {}", u32::MAX)))
    }

    /// The name that is spelled `written`, without its sigil.
    fn name(&self, written: &'t str) -> Result<Name, Diagnostic> {
        if !written.starts_with('"') {
            return Ok(match written.parse() {
                Ok(number) => Name::Number(number),
                Err(_) => Name::Given(Text::new(self.context, written)),
            });
        }
        match String::from_utf8(unquoted(written)) {
            Ok(name) if !name.is_empty() && !name.contains('\0') => {
                Ok(Name::Given(Text::new(self.context, name)))
            }
            _ => Err(self
                .statement
                .error(written, "a name must be UTF-8, without NUL, and not empty")),
        }
    }

    /// The global that `pair` names, which may be defined later.
    fn global(&mut self, pair: &Pair<'t>) -> Result<GlobalId, Diagnostic> {
        let name = self.name(&pair.as_str()[1..])?;
        if let Some(&known) = self.global_ids.get(&name) {
            return Ok(known);
        }
        let id = GlobalId(self.unit.globals.len());
        self.unit.globals.push(Global {
            name,
            location: self.statement.location(),
            is_visible: false,
            kind: GlobalKind::Undefined,
        });
        self.global_ids.insert(name, id);
        Ok(id)
    }
}
