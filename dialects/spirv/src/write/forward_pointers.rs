//! Declares the pointers that need an `OpTypeForwardPointer`.
//!
//! Those are the ones on a cycle of structs, device addresses of structs, and any that the module asks for.

use super::annotations::Target;
use super::output::Section;
use super::type_operands::{TypeInstruction, instruction};
use super::writer::Writer;
use crate::attributes::FORWARD_POINTER;
use crate::grammar::op;
use crate::instruction::Operand;
use crate::ops::Decorate;
use crate::types::{Pointer, Struct, is_buffer_reference};
use koine_ir::{Context, Diagnostic, Node, Op, Type};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub(super) struct ForwardPointers {
    /// The targets of the `spirv.mlir.decorate`s that say `forward_pointer`.
    asked_for: FxHashSet<Type>,
    /// The pointers to structs that have been met. One that is met again before it is declared is on a cycle.
    met: FxHashSet<Type>,
    /// Those that have been declared forward, and wait for the open structs.
    waiting: Vec<Type>,
}

impl ForwardPointers {
    pub(super) fn new(ops: &[Op<'_>]) -> Self {
        let mut pointers = Self::default();
        for &op in ops {
            if let Some(decorate) = Decorate::of(op)
                && op.attr(FORWARD_POINTER).is_some()
                && let Some(ty) = decorate
                    .target()
                    .and_then(|target| target.as_type(op.context()))
            {
                pointers.asked_for.insert(ty);
            }
        }
        pointers
    }
}

impl Writer<'_> {
    /// Declares `ty` forward and returns its id, if it is a pointer that needs that.
    pub(super) fn declare_if_forward(&mut self, ty: Type) -> Result<Option<u32>, Diagnostic> {
        let context = self.context;
        let mut must_wait = false;
        let mut is_forward =
            self.forward_pointers.asked_for.contains(&ty) || is_buffer_reference(context, ty);
        if let Some(pointer) = Pointer::of(context, ty) {
            // Only a pointer to a struct may be declared forward, so any other leaves that to those behind it.
            let is_to_struct = Struct::of(context, pointer.pointee).is_some();
            must_wait = self.leads_to_open_struct(pointer.pointee, is_to_struct);
            is_forward |= is_to_struct && !self.forward_pointers.met.insert(ty);
        }
        if !is_forward && !must_wait {
            return Ok(None);
        }
        let Some(storage_class) = storage_class(context, ty) else {
            return Err(self.error(format!(
                "`{}` is no pointer, so it cannot be declared forward",
                ty.display(context)
            )));
        };
        let id = self.output.new_id();
        self.types.insert(ty, id);
        self.emit(
            Section::Globals,
            op::TypeForwardPointer,
            &[id, storage_class],
        )?;
        if must_wait {
            self.forward_pointers.waiting.push(ty);
        } else {
            self.complete_pointer(ty)?;
        }
        Ok(Some(id))
    }

    /// Completes the pointers that waited for a struct, once no struct is open.
    pub(super) fn complete_waiting_pointers(&mut self) -> Result<(), Diagnostic> {
        while self.open_structs.is_empty()
            && let Some(ty) = self.forward_pointers.waiting.pop()
        {
            self.complete_pointer(ty)?;
        }
        Ok(())
    }

    fn complete_pointer(&mut self, ty: Type) -> Result<(), Diagnostic> {
        let Some(TypeInstruction {
            opcode,
            operands,
            notes,
        }) = instruction(self.context, ty)
        else {
            return Ok(());
        };
        let id = self.types[&ty];
        let mut words = vec![id];
        words.extend(self.operand_words(&operands, true)?);
        self.prepare_notes(notes)?;
        self.emit(Section::Globals, opcode, &words)?;
        self.annotate(Target::id(id), notes, None)
    }

    /// Whether `ty` holds a struct whose members are being declared.
    fn leads_to_open_struct(&self, ty: Type, follows_pointers: bool) -> bool {
        if self.open_structs.is_empty() {
            return false;
        }
        let mut pending = vec![ty];
        let mut seen = FxHashSet::default();
        while let Some(ty) = pending.pop() {
            if self.open_structs.contains(&ty) {
                return true;
            }
            let is_followed = follows_pointers || Pointer::of(self.context, ty).is_none();
            if is_followed && !self.types.contains_key(&ty) && seen.insert(ty) {
                Node::from(ty).for_each_child(self.context, |child| {
                    if let Node::Type(child) = child {
                        pending.push(child);
                    }
                });
            }
        }
        false
    }
}

/// The storage class of a pointer, typed or not.
fn storage_class(context: &Context, ty: Type) -> Option<u32> {
    let pointer = instruction(context, ty)?;
    match (pointer.opcode, pointer.operands.first()?) {
        (op::TypePointer | op::TypeUntypedPointerKHR, &Operand::Literal(class)) => Some(class),
        _ => None,
    }
}
