//! Reads structs, which may lead back to themselves.

use super::resolver::Resolver;
use crate::binary::{Fault, Inst, Note};
use crate::grammar::op;
use crate::names::Automatic;
use crate::read::notes::{Notes, is_plain_symbol, names_in};
use crate::types::{Member, Struct};
use koine_ir::limits::DATA_DEPTH;
use koine_ir::syntax::is_bare_identifier;
use koine_ir::{Text, TooLarge, Type};
/// It leaves room for what holds the cycle.
const MAX_CYCLE_DEPTH: u32 = DATA_DEPTH - 8;

impl<'a> Resolver<'a> {
    pub(crate) fn read_struct(&mut self, inst: Inst<'a>) -> Result<Type, Fault> {
        let context = self.context;
        let ids = self
            .index
            .continued(inst, inst.operands, op::TypeStructContinuedINTEL);
        let mut member_notes = vec![Vec::new(); ids.len()];
        for note in self.index.notes(inst.id) {
            let Some(member) = note.member else { continue };
            let Some(notes) = member_notes.get_mut(member as usize) else {
                return Err(note
                    .inst
                    .fault(format_args!("%{} has no member {member}", inst.id)));
            };
            notes.push(note);
        }
        self.open_structs.insert(inst.id, None);
        let mut members = Vec::with_capacity(ids.len());
        for (id, notes) in ids.into_iter().zip(member_notes) {
            members.push(Member {
                ty: self.ty(inst, id)?,
                decorations: self.read_notes(notes)?.to_dictionary(context, false),
            });
        }
        let notes = self.read_notes(self.own_notes(inst.id))?;
        let decorations = notes.to_dictionary(
            context,
            notes.plain_name(context, is_plain_identity).is_some(),
        );
        let mut identity = self
            .open_structs
            .remove(&inst.id)
            .flatten()
            .and_then(|ty| ty.identity(context));
        let params = Struct::params(&members, decorations);
        Struct::DEF
            .check(context, &params)
            .map_err(|mistake| inst.fault(mistake))?;
        // A named struct is never interned without its name: the printer would search the whole module for that.
        if identity.is_none()
            && (!notes.names.is_empty()
                || self.count_copy(Type::dialect(context, Struct::DEF, params)) != 0)
        {
            identity = Some(self.identity(inst)?);
        }
        Struct::build(context, identity, &members, decorations)
            .ok_or_else(|| inst.fault("the context already has another struct of this name"))
    }

    /// The type of a struct that one of its own members leads back to.
    pub(crate) fn reopen_struct(&mut self, inst: Inst<'_>) -> Result<Type, Fault> {
        // What holds an unfinished struct is measured as shallow, so the depth of a cycle is checked here.
        if self.type_depth > MAX_CYCLE_DEPTH {
            return Err(inst.fault(TooLarge::Depth));
        }
        if let Some(&Some(ty)) = self.open_structs.get(&inst.id) {
            return Ok(ty);
        }
        let ty = Type::identified(self.context, Struct::DEF, self.identity(inst)?);
        self.open_structs.insert(inst.id, Some(ty));
        Ok(ty)
    }

    fn own_notes(&self, id: u32) -> impl Iterator<Item = &'a Note<'a>> + Clone + use<'a> {
        self.index
            .notes(id)
            .iter()
            .filter(|note| note.member.is_none())
    }

    fn identity(&mut self, inst: Inst<'_>) -> Result<Text, Fault> {
        let context = self.context;
        let notes = Notes::of_names(names_in(context, self.own_notes(inst.id))?);
        match notes.shown_name(context, is_plain_identity) {
            Some(name) => Ok(self.identities.unique(context, &name)),
            None => Ok(self.identities.automatic(context, Automatic::Struct)),
        }
    }
}

fn is_plain_identity(name: &str) -> bool {
    is_plain_symbol(name) && is_bare_identifier(name)
}
