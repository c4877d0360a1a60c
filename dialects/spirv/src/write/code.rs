//! A function's instructions, with ids that are counted from 0 and mean something only to it.

use crate::attributes::TypedConstant;
use crate::grammar::Opcode;
use koine_ir::{Attr, Body, Location, Text, Type};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Word {
    Literal(u32),
    Id(u32),
    /// Ends an instruction. It is a position among the heads.
    End(u32),
}

/// What a function needs the id of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Request {
    Type(Type),
    Reference(Attr),
    /// A reference from a declaration, whose target must be declared first.
    Preceding(Attr),
    Import(Text),
    /// With a dictionary of decorations.
    Constant(TypedConstant, Attr),
    /// An instruction outside the function.
    Declaration {
        opcode: Opcode,
        ty: Option<Type>,
        words: Vec<Word>,
        notes: Attr,
    },
}

/// The names and decorations of one id.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub(super) id: u32,
    pub(super) dictionary: Attr,
    pub(super) implied_name: Option<Text>,
    pub(super) location: Location,
}

/// What is known of an instruction besides its operands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub(super) opcode: Opcode,
    pub(super) location: Location,
}

/// A request, with the id that stands for its answer.
#[derive(Debug)]
pub(super) struct Requested {
    pub(super) id: u32,
    pub(super) request: Request,
    pub(super) location: Location,
}

#[derive(Debug, Default)]
pub(super) struct Code {
    pub(super) words: Vec<Word>,
    pub(super) heads: Vec<Head>,
    /// All other ids are the function's own.
    pub(super) requests: Vec<Requested>,
    pub(super) id_count: u32,
    pub(super) notes: Vec<Note>,
    known: FxHashMap<Request, u32>,
    known_types: FxHashMap<Type, u32>,
}

impl Code {
    /// Empty code with room for the ops of `body`.
    pub(super) fn for_body(body: &Body) -> Self {
        const WORDS_PER_INSTRUCTION: usize = 4;
        const USUAL_REQUESTS: usize = 28;
        let instructions = body.op_capacity() + body.block_capacity();
        let requests = USUAL_REQUESTS.min(instructions);
        Self {
            words: Vec::with_capacity(instructions * WORDS_PER_INSTRUCTION),
            heads: Vec::with_capacity(instructions),
            requests: Vec::with_capacity(requests),
            known: FxHashMap::with_capacity_and_hasher(requests, Default::default()),
            known_types: FxHashMap::with_capacity_and_hasher(requests, Default::default()),
            notes: Vec::with_capacity(requests / 2),
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn local(&mut self) -> u32 {
        self.id_count += 1;
        self.id_count - 1
    }

    fn add(&mut self, request: Request, location: Location) -> u32 {
        let id = self.local();
        self.requests.push(Requested {
            id,
            request,
            location,
        });
        id
    }

    pub(super) fn request(&mut self, request: Request, location: Location) -> u32 {
        if let Some(&id) = self.known.get(&request) {
            return id;
        }
        let id = self.add(request.clone(), location);
        self.known.insert(request, id);
        id
    }

    /// Nearly every instruction asks for a type, so types have a table with small keys.
    #[inline(always)]
    pub(super) fn request_type(&mut self, ty: Type, location: Location) -> u32 {
        match self.known_types.get(&ty) {
            Some(&id) => id,
            None => self.add_type(ty, location),
        }
    }

    #[inline(never)]
    fn add_type(&mut self, ty: Type, location: Location) -> u32 {
        let id = self.add(Request::Type(ty), location);
        self.known_types.insert(ty, id);
        id
    }

    /// Ends the instruction whose operands have been added to the words.
    #[inline(always)]
    pub(super) fn end(&mut self, opcode: Opcode, location: Location) {
        self.words.push(Word::End(self.heads.len() as u32));
        self.heads.push(Head { opcode, location });
    }

    #[inline]
    pub(super) fn emit(
        &mut self,
        opcode: Opcode,
        words: impl IntoIterator<Item = Word>,
        location: Location,
    ) {
        self.words.extend(words);
        self.end(opcode, location);
    }

    pub(super) fn note(
        &mut self,
        id: u32,
        dictionary: Attr,
        implied_name: Option<Text>,
        location: Location,
    ) {
        if dictionary != Attr::EMPTY_DICTIONARY || implied_name.is_some() {
            self.notes.push(Note {
                id,
                dictionary,
                implied_name,
                location,
            });
        }
    }
}
