//! Gives the ids of an encoded function their final numbers.

use super::annotations::Target;
use super::code::{Code, Request, Requested, Word};
use super::notes::notes_of;
use super::output::Section;
use super::writer::Writer;
use crate::ops::{self};
use koine_ir::{Attr, Diagnostic, Op};
impl<'a> Writer<'a> {
    /// Numbers the ids of an encoded function or graph, and writes it.
    pub(super) fn function(&mut self, op: Op<'a>, code: Code) -> Result<(), Diagnostic> {
        let section = match op.region(0).entry() {
            _ if op.is(ops::Graph::DEF) => Section::Graphs,
            Some(_) => Section::Functions,
            None => Section::FunctionDeclarations,
        };
        self.location = op.location();
        self.has_written_function = true;
        let mut ids: Vec<u32> = Vec::with_capacity(code.id_count as usize);
        for Requested {
            id,
            request,
            location,
        } in code.requests
        {
            ids.resize_with(id as usize, || self.output.new_id());
            self.location = location;
            let id = self.requested_id(request, &ids)?;
            ids.push(id);
        }
        ids.resize_with(code.id_count as usize, || self.output.new_id());
        for note in code.notes {
            self.location = note.location;
            self.annotate(
                Target::id(ids[note.id as usize]),
                note.dictionary,
                note.implied_name,
            )?;
        }
        self.location = op.location();
        let name = op.symbol_name().ok_or_else(|| op.error("needs a name"))?;
        let own_id = self.reference_id(Attr::symbol(self.context, name), false)?;
        self.annotate(Target::id(own_id), notes_of(op), self.implied_name(op))?;
        self.output.append(section, &code.words, &code.heads, &ids)
    }

    /// `ids` are those of the function's earlier requests.
    fn requested_id(&mut self, request: Request, ids: &[u32]) -> Result<u32, Diagnostic> {
        match request {
            Request::Type(ty) => self.type_id(ty),
            Request::Reference(reference) => self.reference_id(reference, false),
            Request::Import(name) => self.import_id(name),
            Request::Constant(constant, decorations) => self.constant_id(constant, decorations),
            Request::Declaration {
                opcode,
                ty,
                words,
                notes,
            } => {
                let mut resolved = Vec::with_capacity(words.len());
                for word in words {
                    match word {
                        Word::Literal(word) => resolved.push(word),
                        Word::Id(id) => resolved.push(ids[id as usize]),
                        Word::End(_) => {}
                    }
                }
                let type_id = match ty {
                    Some(ty) => Some(self.type_id(ty)?),
                    None => None,
                };
                self.declare_once(opcode, type_id, resolved, notes)
            }
            Request::Preceding(reference) => self.reference_id(reference, true),
        }
    }
}
