//! Works out what an id outside functions stands for, when it is first needed.

use super::opcodes::{is_constant, is_spec_expression};
use crate::attributes::GRAPH_TYPE;
use crate::attributes::reference::IMPORTED_SET;
use crate::binary::{Fault, Index, Inst, Item, Note, Origin, for_each_piece};
use crate::grammar::{Class, Opcode, op};
use crate::instruction::Operand;
use crate::names::{Automatic, BLOCK_SUFFIX, SymbolNames, given_symbol_name};
use crate::ops::Decorate;
use crate::read::globals::{Global, Globals, Referent};
use crate::read::notes::{Notes, is_plain_symbol, names_in, operand};
use crate::read::options::ReadOptions;
use crate::types::Pointer;
use koine_ir::limits::with_stack;
use koine_ir::{Attr, BlockId, Body, Context, NewOp, Node, OpId, Param, Text, Type};
use rustc_hash::FxHashMap;

/// Resolves ids, and appends the module's own ops as it goes.
pub(crate) struct Resolver<'a> {
    pub(crate) globals: Globals<'a>,
    pub(crate) context: &'a Context,
    pub(crate) index: &'a Index<'a>,
    pub(crate) body: Body,
    block: BlockId,
    symbols: SymbolNames,
    pub(crate) identities: SymbolNames,
    /// The structs whose members are being resolved, with the type of each that is known by an identity.
    pub(crate) open_structs: FxHashMap<u32, Option<Type>>,
    /// For each id being resolved, how many structs were open when it last began. Only a struct can close a cycle.
    visiting: FxHashMap<u32, usize>,
    /// Whether a declaration has used a later one, without which there is no cycle.
    pub(crate) has_forward_use: bool,
    /// How many types are being resolved, one inside another.
    pub(crate) type_depth: u32,
    /// How many ids have had each array or struct type.
    pub(crate) copies: FxHashMap<Type, u32>,
    /// The decorations of each type that has no place for them.
    pub(crate) type_decorations: FxHashMap<Type, Attr>,
}

impl<'a> Resolver<'a> {
    pub(crate) fn new(
        context: &'a Context,
        origin: Origin<'a>,
        index: &'a Index<'a>,
        options: ReadOptions,
    ) -> Self {
        let mut body = Body::new();
        let region = body.add_root();
        let block = body.add_block(region);
        Self {
            globals: Globals::new(context, origin, index, options),
            context,
            index,
            body,
            block,
            symbols: SymbolNames::default(),
            identities: SymbolNames::default(),
            open_structs: FxHashMap::default(),
            visiting: FxHashMap::default(),
            has_forward_use: false,
            type_depth: 0,
            copies: FxHashMap::default(),
            type_decorations: FxHashMap::default(),
        }
    }

    pub(crate) fn finish(self) -> (Globals<'a>, Body) {
        (self.globals, self.body)
    }

    pub(crate) fn append(&mut self, op: &mut NewOp<'_>) -> OpId {
        op.append(&mut self.body, self.block)
    }

    pub(crate) fn resolve(&mut self, user: Inst<'_>, id: u32) -> Result<Referent, Fault> {
        if user.opcode == op::Variable
            || user.opcode.row().class == Class::Type
            || is_spec_expression(user.opcode)
        {
            let used = self.index.require(user, id)?;
            check_order(user, used)?;
            self.has_forward_use |= used.offset > user.offset;
        }
        self.resolve_anywhere(user, id)
    }

    /// The like of [`resolve`](Self::resolve) for an id that need not come before its user, as its own does not.
    pub(crate) fn resolve_anywhere(&mut self, user: Inst<'_>, id: u32) -> Result<Referent, Fault> {
        if let Some(&known) = self.globals.resolved.get(id) {
            return Ok(known);
        }
        let inst = self.index.require(user, id)?;
        if self.open_structs.contains_key(&id) {
            let ty = self.reopen_struct(inst)?;
            return Ok(Referent::of_type(self.context, ty));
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
        Node::from(found.reference)
            .check_limits(self.context)
            .map_err(|limit| inst.fault(limit))?;
        Ok(*self.globals.resolved.get_or_insert(id, found))
    }

    /// Whether a cycle through a struct has already resolved `id` further in.
    pub(crate) fn is_resolved(&self, id: u32) -> bool {
        self.globals.resolved.get(id).is_some()
    }

    fn resolve_new(&mut self, user: Inst<'_>, inst: Inst<'a>) -> Result<Referent, Fault> {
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
                Ok(Referent::of_type(context, ty))
            }
            op::String => {
                let text = Attr::string(context, inst.string(inst.operands)?);
                self.decorate_apart(inst, text)?;
                Ok(Referent {
                    global: Global::Name,
                    reference: text,
                })
            }
            opcode if is_constant(opcode) && !self.is_root(inst) => self.read_constant(inst),
            op::ExtInstImport
                if matches!(user.opcode, op::ExtInst | op::ExtInstWithForwardRefsKHR) =>
            {
                let name = Text::new(context, inst.string(inst.operands)?);
                Ok(Referent {
                    global: Global::Name,
                    reference: Attr::dialect(context, &IMPORTED_SET, [Param::Text(name)]),
                })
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
                    self.declare(inst, symbol.reference, None)?;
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
    pub(crate) fn is_root(&self, inst: Inst<'_>) -> bool {
        let mut notes = self.index.notes(inst.id).iter();
        match inst.opcode {
            opcode if is_constant(opcode) => notes.any(|note| !note.is_name()),
            op::SpecConstantOp => notes.next().is_some(),
            op::GraphConstantARM => !self.globals.inlined.contains(&inst.id),
            opcode => opcode.row().class != Class::Type && opcode != op::String,
        }
    }

    pub(crate) fn name_symbol(&mut self, inst: Inst<'_>) -> Result<Referent, Fault> {
        let context = self.context;
        let is_function = matches!(inst.opcode, op::Function | op::GraphARM);
        let ty = if inst.type_id == 0 || is_function {
            None
        } else {
            Some(self.ty(inst, inst.type_id)?)
        };
        let notes = Notes::of_names(names_in(context, self.index.notes(inst.id))?);
        let kind = match inst.opcode {
            op::Function => Automatic::Function,
            op::GraphARM => Automatic::Graph,
            opcode if opcode.is_variable() => Automatic::Variable,
            opcode if opcode.name().starts_with("SpecConstant") => Automatic::SpecConstant,
            _ => Automatic::Other,
        };
        let mut shown = notes.shown_name(context, is_plain_symbol);
        let is_anonymous = match *notes.names {
            [] => true,
            [only] => only.as_bytes(context).is_empty(),
            _ => false,
        };
        if is_anonymous
            && inst.opcode == op::Variable
            && !self.globals.options.is_like_mlir
            && let Some(name) = ty.and_then(|pointer| block_name(context, pointer))
        {
            // It still takes its number, so that the other variables have the same ones in both styles.
            self.symbols.automatic(context, kind);
            shown = Some(name);
        }
        let name = match shown {
            Some(name) => self.symbols.unique(context, &name),
            None => self.symbols.automatic(context, kind),
        };
        let global = match ty {
            Some(ty) if inst.opcode == op::Variable => Global::Variable(ty),
            _ => Global::Symbol(ty),
        };
        Ok(Referent {
            global,
            reference: Attr::symbol(context, name),
        })
    }

    pub(crate) fn reference(&mut self, user: Inst<'_>, id: u32) -> Result<Attr, Fault> {
        Ok(self.resolve(user, id)?.reference)
    }

    pub(crate) fn ty(&mut self, user: Inst<'_>, id: u32) -> Result<Type, Fault> {
        match self.resolve(user, id)?.global {
            Global::Type(ty) => Ok(ty),
            _ => Err(user.fault(format_args!("%{id} is not a type"))),
        }
    }

    /// The operands in `words`, which `inst` has for `opcode`. An imported set is known by its name.
    pub(crate) fn operands(
        &mut self,
        inst: Inst<'_>,
        opcode: Opcode,
        words: &[u32],
    ) -> Result<Vec<Operand>, Fault> {
        let context = self.context;
        let index = self.index;
        let mut operands = Vec::new();
        for_each_piece(inst, opcode.operands(), words, &mut |piece| {
            let is_set = operands.is_empty() && opcode == op::ExtInst;
            let found = operand(context, piece, |id| {
                if is_set && let Some(import) = index.imports.get(&id) {
                    return Ok(Operand::Reference(Attr::string(context, &import.name)));
                }
                Ok(Operand::Reference(self.reference(inst, id)?))
            })?;
            operands.push(found);
            Ok(())
        })?;
        Ok(operands)
    }

    pub(crate) fn read_notes<'n>(
        &mut self,
        notes: impl IntoIterator<Item = &'n Note<'n>> + Clone,
    ) -> Result<Notes, Fault> {
        Notes::read(self.context, notes, |note, id| {
            self.reference(note.inst, id)
        })
    }

    pub(crate) fn notes(&mut self, id: u32) -> Result<Notes, Fault> {
        self.read_notes(self.index.notes(id))
    }

    /// Keeps the names and decorations of something that has no place for them.
    pub(crate) fn decorate_apart(&mut self, inst: Inst<'_>, target: Attr) -> Result<(), Fault> {
        if !self.index.notes(inst.id).is_empty() && !self.is_resolved(inst.id) {
            let mut op = NewOp::new(self.context, Decorate::DEF, self.globals.location(inst));
            Decorate::TARGET_KEY.set_on(&mut op, Some(target));
            if inst.opcode == op::TypeGraphARM {
                op.attr(GRAPH_TYPE, Attr::UNIT);
            }
            self.notes(inst.id)?.apply(&mut op, false);
            self.append(&mut op);
        }
        Ok(())
    }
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

/// The symbol of a variable that has no name, if it holds a struct that has one.
fn block_name(context: &Context, pointer: Type) -> Option<String> {
    let identity = Pointer::of(context, pointer)?.pointee.identity(context)?;
    let name = given_symbol_name(identity.as_str(context))?;
    Some(format!("{name}{BLOCK_SUFFIX}"))
}
