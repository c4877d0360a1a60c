//! A function's instructions, with ids that are positions in its own list of requests.

use super::{WriteOptions, Written};
use crate::attributes::{IMPORT, LINE, TypedConstant};
use crate::grammar::{Opcode, op};
use crate::instruction::Operand;
use koine_ir::{Attr, Location, Op, Text, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Literal(u32),
    /// A position among the requests.
    Id(u32),
    /// Ends an instruction. It is a position among the places.
    End(u32),
}

/// What a function needs an id for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Request {
    Local,
    Type(Type),
    Reference(Attr),
    /// A reference from a declaration, whose target must be declared first.
    Preceding(Attr),
    Import(Text),
    /// With a dictionary of decorations.
    Constant(TypedConstant, Attr),
    /// An instruction outside the function, with its type, its operands and its notes.
    Declaration(Opcode, Option<Type>, Vec<Word>, Attr),
}

/// The names and decorations of one id.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub(super) id: u32,
    pub(super) dictionary: Attr,
    pub(super) implied_name: Option<Text>,
    pub(super) location: Location,
}

#[derive(Debug, Default)]
pub(super) struct Code {
    pub(super) words: Vec<Word>,
    pub(super) places: Vec<(Opcode, Location)>,
    pub(super) requests: Vec<(Request, Location)>,
    pub(super) notes: Vec<Note>,
    known: FxHashMap<Request, u32>,
}

impl Code {
    #[inline]
    pub(super) fn local(&mut self) -> u32 {
        self.requests.push((Request::Local, Location::Unknown));
        self.requests.len() as u32 - 1
    }

    #[inline]
    pub(super) fn request(&mut self, request: Request, location: Location) -> u32 {
        *self.known.entry(request).or_insert_with_key(|request| {
            self.requests.push((request.clone(), location));
            self.requests.len() as u32 - 1
        })
    }

    /// The word that ends an instruction.
    #[inline]
    pub(super) fn end(&mut self, opcode: Opcode, location: Location) -> Word {
        self.places.push((opcode, location));
        Word::End(self.places.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn emit(&mut self, opcode: Opcode, words: impl IntoIterator<Item = Word>, location: Location) {
        self.words.extend(words);
        let end = self.end(opcode, location);
        self.words.push(end);
    }

    pub(super) fn note(&mut self, id: u32, dictionary: Attr, implied_name: Option<Text>, location: Location) {
        if dictionary != Attr::EMPTY_DICTIONARY || implied_name.is_some() {
            self.notes.push(Note { id, dictionary, implied_name, location });
        }
    }
}

/// The file, line and column of an `OpLine`.
pub(super) type Line = (Text, u32, u32);

#[inline]
pub(super) fn line_of(op: Op<'_>, options: WriteOptions) -> Written<Option<Line>> {
    let point = |location: Location| match location {
        Location::Point { file, line, column } => Some((file, line, column)),
        Location::Offset { file, byte } => Some((file, 0, byte)),
        _ => None,
    };
    match op.attr(LINE) {
        Some(line) => Location::from_attr(op.context(), line)
            .and_then(point)
            .map(Some)
            .ok_or_else(|| op.error("needs `op_line` to be `loc(\"file\":line:column)`")),
        None => Ok(options.has_locations_as_lines.then(|| point(op.location().innermost(op.context()))).flatten()),
    }
}

/// The set and number of an extended instruction. For one that is carried by number, they are taken from `operands`.
pub(super) fn import_of(op: Op<'_>, operands: &mut Vec<Operand>, opcode: Opcode) -> Written<Option<(Text, u32)>> {
    let context = op.context();
    let (name, number) = match (opcode.import(), &**operands) {
        (Some(usual), _) => (
            op.attr(IMPORT).map_or_else(|| Some(Text::new(context, usual)), |name| name.as_text(context)),
            opcode.number().into(),
        ),
        (None, &[Operand::Reference(name), Operand::Literal(number), ..]) if opcode == op::ExtInst => {
            operands.drain(..2);
            (name.as_text(context), number)
        }
        _ => return Ok(None),
    };
    name.map(|name| Some((name, number))).ok_or_else(|| op.error("needs a string as the name of its set"))
}
