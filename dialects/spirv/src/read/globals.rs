//! What each id that is declared outside functions stands for, worked out when it is first needed.

use super::ReadOptions;
use super::notes::{Notes, names_in, operand};
use super::uses::Plan;
use crate::attributes::{GRAPH_TYPE, LINE, TypedConstant};
use crate::binary::{Fault, IdMap, Index, Inst, Item, Line, Note, Origin, Piece, for_each_piece};
use crate::grammar::{Class, Opcode, op};
use crate::instruction::Operand;
use crate::names::{Automatic, SymbolNames, given_symbol_name};
use crate::ops::{Decorate, can_wrap};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, BlockId, Body, Context, Location, NewOp, Node, OpId, Type};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most instructions that an `OpSpecConstantOp` may expand to where it is written in a function.
const INLINE_LIMIT: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) enum Global {
    Type(Type),
    /// With how many constants it is made of.
    Constant(TypedConstant, u32),
    Variable(Type),
    /// Any other symbol, with the type of its value if it has one.
    Symbol(Option<Type>),
    String,
}

impl Global {
    /// The type that it is, or that its value has.
    pub(super) fn ty(self) -> Option<Type> {
        match self {
            Self::Type(ty) | Self::Variable(ty) | Self::Constant(TypedConstant { ty, .. }, _) => {
                Some(ty)
            }
            Self::Symbol(ty) => ty,
            Self::String => None,
        }
    }
}

/// The resolved ids, which functions are read against.
pub(super) struct Globals<'a> {
    pub(super) context: &'a Context,
    pub(super) index: &'a Index<'a>,
    pub(super) options: ReadOptions,
    origin: Origin<'a>,
    /// Each with the reference to it.
    resolved: IdMap<(Global, Attr)>,
    /// The `OpSpecConstantOp`s and graph constants that are written out where a function uses them.
    pub(super) inlined: FxHashSet<u32>,
    /// These are kept apart, because as types of the IR they cannot be told from those of functions.
    pub(super) graph_types: FxHashMap<u32, Type>,
}

impl Globals<'_> {
    pub(super) fn location(&self, inst: Inst<'_>) -> Location {
        self.origin.location(inst.offset)
    }

    pub(super) fn location_of(&self, id: u32) -> Location {
        self.origin.location(self.index.offset_of(id))
    }

    #[inline]
    pub(super) fn get(&self, user: Inst<'_>, id: u32) -> Result<(Global, Attr), Fault> {
        self.resolved
            .get(id)
            .copied()
            .ok_or_else(|| user.fault(format_args!("it cannot refer to %{id}")))
    }

    #[inline]
    pub(super) fn ty(&self, user: Inst<'_>, id: u32) -> Result<Type, Fault> {
        match self.resolved.get(id) {
            Some(&(Global::Type(ty), _)) => Ok(ty),
            _ => self
                .get(user, id)
                .and_then(|_| Err(user.fault(format_args!("%{id} is not a type")))),
        }
    }

    pub(super) fn type_if_used(&self, id: u32) -> Option<Type> {
        match self.resolved.get(id) {
            Some(&(Global::Type(ty), _)) => Some(ty),
            _ => None,
        }
    }

    /// Gives `op`, which stands for `user`, the line in force there.
    #[inline]
    pub(super) fn add_line(
        &self,
        op: &mut NewOp<'_>,
        user: Inst<'_>,
        line: Option<Line>,
    ) -> Result<(), Fault> {
        let Some([file, line, column]) = line else {
            return Ok(());
        };
        let name = self
            .get(user, file)?
            .1
            .as_text(self.context)
            .ok_or_else(|| {
                user.fault(format_args!(
                    "the file of its OpLine, %{file}, is not a string"
                ))
            })?;
        let place = Location::point(name, line, column);
        if self.options.has_lines_as_locations {
            op.at(place)
        } else {
            op.attr(LINE, place.to_attr(self.context))
        };
        Ok(())
    }
}

/// Resolves ids, and appends the module's own ops as it goes.
pub(super) struct Resolver<'a> {
    pub(super) globals: Globals<'a>,
    pub(super) context: &'a Context,
    pub(super) index: &'a Index<'a>,
    pub(super) body: Body,
    block: BlockId,
    symbols: SymbolNames,
    pub(super) identities: SymbolNames,
    /// The structs whose members are being resolved, with the type of each that is known by an identity.
    pub(super) open_structs: FxHashMap<u32, Option<Type>>,
    /// For each id being resolved, how many structs were open when it last began. Only a struct can close a cycle.
    visiting: FxHashMap<u32, usize>,
    /// Whether a declaration has used a later one, without which there is no cycle.
    pub(super) has_forward_use: bool,
    /// How many types are being resolved, one inside another.
    pub(super) type_depth: u32,
    /// How many ids have had each array or struct type.
    pub(super) copies: FxHashMap<Type, u32>,
    /// The decorations of each type that has no place for them.
    pub(super) type_decorations: FxHashMap<Type, Attr>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(
        context: &'a Context,
        origin: Origin<'a>,
        index: &'a Index<'a>,
        options: ReadOptions,
    ) -> Self {
        let mut body = Body::new();
        let region = body.add_root();
        let block = body.add_block(region);
        let (inlined, graph_types) = Default::default();
        let globals = Globals {
            context,
            index,
            options,
            origin,
            resolved: index.id_map(),
            inlined,
            graph_types,
        };
        let (symbols, identities, open_structs, visiting, copies, type_decorations) =
            Default::default();
        Self {
            globals,
            context,
            index,
            body,
            block,
            symbols,
            identities,
            open_structs,
            visiting,
            has_forward_use: false,
            type_depth: 0,
            copies,
            type_decorations,
        }
    }

    pub(super) fn finish(self) -> (Globals<'a>, Body) {
        (self.globals, self.body)
    }

    pub(super) fn append(&mut self, op: &mut NewOp<'_>) -> OpId {
        op.append(&mut self.body, self.block)
    }

    pub(super) fn resolve(&mut self, user: Inst<'_>, id: u32) -> Result<(Global, Attr), Fault> {
        if user.opcode == op::Variable
            || user.opcode.row().class == Class::Type
            || is_spec_constant(user.opcode)
        {
            let used = self.index.require(user, id)?;
            check_order(user, used)?;
            self.has_forward_use |= used.offset > user.offset;
        }
        self.resolve_anywhere(user, id)
    }

    /// The like of [`resolve`](Self::resolve) for an id that need not come before its user, as its own does not.
    pub(super) fn resolve_anywhere(
        &mut self,
        user: Inst<'_>,
        id: u32,
    ) -> Result<(Global, Attr), Fault> {
        if let Some(&known) = self.globals.resolved.get(id) {
            return Ok(known);
        }
        let inst = self.index.require(user, id)?;
        if self.open_structs.contains_key(&id) {
            let ty = self.reopen_struct(inst)?;
            return Ok((Global::Type(ty), Attr::of_type(self.context, ty)));
        }
        let outer = self.visiting.insert(id, self.open_structs.len());
        if outer == Some(self.open_structs.len()) {
            return Err(inst.fault("it is defined in terms of itself"));
        }
        let found = with_stack(|| self.resolve_new(user, inst))?;
        match outer {
            Some(outer) => self.visiting.insert(id, outer),
            None => self.visiting.remove(&id),
        };
        Node::from(found.1)
            .check_limits(self.context)
            .map_err(|limit| inst.fault(limit))?;
        Ok(*self.globals.resolved.get_or_insert(id, found))
    }

    /// Whether a cycle through a struct has already resolved `id` further in.
    pub(super) fn is_resolved(&self, id: u32) -> bool {
        self.globals.resolved.get(id).is_some()
    }

    fn resolve_new(&mut self, user: Inst<'_>, inst: Inst<'a>) -> Result<(Global, Attr), Fault> {
        let context = self.context;
        match inst.opcode {
            op::TypeGraphARM => Err(user.fault(format_args!(
                "only a graph can refer to its type, %{}",
                inst.id
            ))),
            opcode if opcode.row().class == Class::Type => {
                self.type_depth += 1;
                let ty = self.read_type(inst)?;
                self.type_depth -= 1;
                Ok((Global::Type(ty), Attr::of_type(context, ty)))
            }
            op::String => {
                let text = Attr::string(context, inst.string(inst.operands)?);
                self.decorate_apart(inst, text)
                    .map(|()| (Global::String, text))
            }
            opcode if super::constants::is_constant(opcode) && !self.is_root(inst) => {
                self.read_constant(inst)
            }
            op::ExtInstImport | op::DecorationGroup => {
                Err(user.fault(format_args!("it cannot refer to %{}", inst.id)))
            }
            _ if self.is_in_function(inst) => Err(user.fault(format_args!(
                "%{} belongs to a function, and cannot be used here",
                inst.id
            ))),
            _ => {
                let symbol = self.name_symbol(inst)?;
                if inst.opcode == op::SpecConstantOp && !self.is_root(inst) {
                    self.declare(inst, symbol.1, None)?;
                }
                Ok(symbol)
            }
        }
    }

    fn is_in_function(&self, inst: Inst<'_>) -> bool {
        let end = |item: &Item<'_>| match *item {
            Item::Global(global, _) => global.offset,
            Item::Function(span) => span.end,
        };
        let next = self.index.items.get(
            self.index
                .items
                .partition_point(|item| end(item) < inst.offset),
        );
        !matches!(inst.opcode, op::Function | op::GraphARM)
            && next.is_none_or(|item| end(item) != inst.offset)
    }

    /// Whether the instruction is kept, as a symbol, even if nothing uses it.
    pub(super) fn is_root(&self, inst: Inst<'_>) -> bool {
        let mut notes = self.index.notes(inst.id).iter();
        match inst.opcode {
            opcode if super::constants::is_constant(opcode) => notes.any(|note| !note.is_name()),
            op::SpecConstantOp => notes.next().is_some(),
            op::GraphConstantARM => !self.globals.inlined.contains(&inst.id),
            opcode => opcode.row().class != Class::Type && opcode != op::String,
        }
    }

    pub(super) fn name_symbol(&mut self, inst: Inst<'_>) -> Result<(Global, Attr), Fault> {
        let context = self.context;
        let is_function = matches!(inst.opcode, op::Function | op::GraphARM);
        let ty = if inst.type_id == 0 || is_function {
            None
        } else {
            Some(self.ty(inst, inst.type_id)?)
        };
        let notes = Notes {
            names: names_in(context, self.index.notes(inst.id))?,
            decorations: Attr::EMPTY_DICTIONARY,
        };
        let given = notes
            .plain_name(context, is_plain_symbol)
            .map(String::from)
            .or_else(|| notes.hint(context).filter(|hint| is_plain_symbol(hint)));
        let kind = match inst.opcode {
            op::Function => Automatic::Function,
            op::GraphARM => Automatic::Graph,
            opcode if opcode.is_variable() => Automatic::Variable,
            opcode if opcode.name().starts_with("SpecConstant") => Automatic::SpecConstant,
            _ => Automatic::Other,
        };
        let name = given
            .map(|name| self.symbols.unique(context, &name))
            .unwrap_or_else(|| self.symbols.automatic(context, kind));
        let global = ty
            .filter(|_| inst.opcode == op::Variable)
            .map_or(Global::Symbol(ty), Global::Variable);
        Ok((global, Attr::symbol(context, name)))
    }

    /// Resolves the ids that a function uses.
    pub(super) fn resolve_uses(&mut self, plan: &Plan<'_>) -> Result<(), Fault> {
        if plan.span.head.opcode == op::GraphARM {
            self.graph_type(plan.span.head)?;
        }
        for &(user, id) in &plan.globals {
            // Only what is known as a symbol may still be written out in place.
            if matches!(
                self.globals.resolved.get(id),
                None | Some((Global::Symbol(_), _))
            ) {
                self.resolve_for_function(Inst::at(self.index.words, user as usize)?, id)?;
            }
        }
        Ok(())
    }

    fn resolve_for_function(&mut self, user: Inst<'_>, id: u32) -> Result<(), Fault> {
        let inst = self.index.require(user, id)?;
        if self.globals.inlined.contains(&id) {
            return self.ty(inst, inst.type_id).map(drop);
        }
        if inst.opcode != op::SpecConstantOp || !self.can_inline(inst, &mut { INLINE_LIMIT }) {
            return self.resolve(user, id).map(drop);
        }
        self.globals.inlined.insert(id);
        self.ty(inst, inst.type_id)?;
        let index = self.index;
        index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(operand) = piece {
                self.resolve_for_function(inst, operand)
            } else {
                Ok(())
            }
        })
    }

    fn can_inline(&self, inst: Inst<'a>, budget: &mut usize) -> bool {
        let Ok((opcode, _)) = Index::wrapped(inst) else {
            return false;
        };
        *budget = budget.saturating_sub(1);
        let mut fits = *budget > 0 && can_wrap(opcode) && !self.is_root(inst);
        let visited = self.index.for_each_piece(inst, &mut |piece| {
            let operand = if let Piece::Id(id) = piece {
                self.index.definition(id)
            } else {
                None
            };
            // One that stays a symbol is a fine operand, but a long or cyclic chain must not be followed for ever.
            fits = fits
                && operand.is_none_or(|operand| {
                    operand.opcode != op::SpecConstantOp
                        || self.can_inline(operand, budget)
                        || *budget > 0
                });
            Ok(())
        });
        fits && visited.is_ok()
    }

    pub(super) fn reference(&mut self, user: Inst<'_>, id: u32) -> Result<Attr, Fault> {
        self.resolve(user, id).map(|(_, reference)| reference)
    }

    pub(super) fn ty(&mut self, user: Inst<'_>, id: u32) -> Result<Type, Fault> {
        match self.resolve(user, id)? {
            (Global::Type(ty), _) => Ok(ty),
            _ => Err(user.fault(format_args!("%{id} is not a type"))),
        }
    }

    /// The operands in `words`, which `inst` has for `opcode`. An imported set is known by its name.
    pub(super) fn operands(
        &mut self,
        inst: Inst<'_>,
        opcode: Opcode,
        words: &[u32],
    ) -> Result<Vec<Operand>, Fault> {
        let context = self.context;
        let index = self.index;
        let mut operands = Vec::new();
        for_each_piece(inst, opcode.operands(), words, &mut |piece| {
            let import = |id| {
                index
                    .imports
                    .get(&id)
                    .filter(|_| operands.is_empty() && opcode == op::ExtInst)
                    .map(|import| Attr::string(context, &import.name))
            };
            let found = operand(context, piece, |id| {
                import(id)
                    .map_or_else(|| self.reference(inst, id), Ok)
                    .map(Operand::Reference)
            })?;
            operands.push(found);
            Ok(())
        })?;
        Ok(operands)
    }

    pub(super) fn read_notes<'n>(
        &mut self,
        notes: impl IntoIterator<Item = &'n Note<'n>> + Clone,
    ) -> Result<Notes, Fault> {
        Notes::read(self.context, notes, |note, id| {
            self.reference(note.inst, id)
        })
    }

    pub(super) fn notes(&mut self, id: u32) -> Result<Notes, Fault> {
        self.read_notes(self.index.notes(id))
    }

    /// Keeps the names and decorations of something that has no place for them.
    pub(super) fn decorate_apart(&mut self, inst: Inst<'_>, target: Attr) -> Result<(), Fault> {
        if !self.index.notes(inst.id).is_empty() && !self.is_resolved(inst.id) {
            let mut op = NewOp::new(self.context, Decorate::DEF, self.globals.location(inst));
            op.attr("target", target).attr(
                GRAPH_TYPE,
                (inst.opcode == op::TypeGraphARM).then_some(Attr::UNIT),
            );
            self.notes(inst.id)?.apply(&mut op, false);
            self.append(&mut op);
        }
        Ok(())
    }
}

pub(super) fn is_plain_symbol(name: &str) -> bool {
    given_symbol_name(name) == Some(name)
}

pub(super) fn is_spec_constant(opcode: Opcode) -> bool {
    matches!(
        opcode,
        op::SpecConstantOp | op::SpecConstantComposite | op::SpecConstantCompositeReplicateEXT
    )
}

/// A declaration can use a later one only by way of a pointer, so nothing else can hold itself.
fn check_order(user: Inst<'_>, used: Inst<'_>) -> Result<(), Fault> {
    let is_pointer =
        |inst: Inst<'_>| matches!(inst.opcode, op::TypePointer | op::TypeUntypedPointerKHR);
    if used.offset < user.offset
        || is_pointer(user)
        || is_pointer(used)
        || used.opcode == op::Function
    {
        return Ok(());
    }
    Err(user.fault(format_args!("it uses %{} before that is declared", used.id)))
}
