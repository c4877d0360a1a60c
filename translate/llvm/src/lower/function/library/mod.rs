//! The functions that a module declares and SPIR-V provides: OpenCL's built-ins, and `__spirv_*`.

pub(super) mod atomics;
mod conversions;
mod groups;
mod images;
mod mangling;
mod math;
mod memory;
mod signatures;
mod spirv;
mod transfers;
pub(super) mod typed;
pub(super) mod work_items;

use super::call::Call;
use super::emit::{Emitter, Val};
use crate::lower::refusal::Refusal;
use crate::tree::Instruction;
use crate::types::Ty;
use mangling::Demangled;

type Handler = fn(&mut Emitter, &Call<'_>) -> Result<Option<Val>, Refusal>;

/// Each finds the handler for the name of one of OpenCL's overloaded functions, if it is of its family.
const FAMILIES: [fn(&str) -> Option<Handler>; 8] = [
    work_items::find,
    conversions::find,
    memory::find,
    transfers::find,
    atomics::find,
    groups::find,
    images::find,
    math::find,
];

/// What clang calls for pipes and device-side enqueue, which are not supported.
const RUNTIME: [&str; 9] = [
    "__read_pipe",
    "__write_pipe",
    "__reserve_",
    "__commit_",
    "__get_pipe",
    "__work_group_",
    "__sub_group_",
    "__enqueue_kernel",
    "__get_kernel_",
];

/// A function of the library.
pub(super) struct Callee<'a> {
    demangled: Demangled<'a>,
    handler: Handler,
}

impl<'a> Callee<'a> {
    /// `None` for a function that another module must define.
    pub(super) fn named(symbol: &'a str) -> Option<Self> {
        let demangled = Demangled::of(symbol);
        let handler: Handler = match demangled.name {
            name if name.starts_with(spirv::PREFIX) => spirv::lower,
            "printf" => memory::print,
            "__to_global" | "__to_local" | "__to_private" => memory::narrow_pointer,
            "__translate_sampler_initializer" => images::constant_sampler,
            name if RUNTIME.iter().any(|prefix| name.starts_with(prefix)) => unsupported,
            name if name == symbol => return None,
            name => FAMILIES.iter().find_map(|find| find(name))?,
        };
        Some(Self { demangled, handler })
    }

    pub(super) fn lower(
        self,
        out: &mut Emitter,
        arguments: Vec<Val>,
        instruction: &Instruction,
    ) -> Result<Option<Val>, Refusal> {
        if instruction.ty != Ty::Void {
            out.module.ty(instruction.ty)?;
        }
        let call = Call {
            name: self.demangled.name,
            sign: self.demangled.sign,
            element: self.demangled.element,
            arguments,
            result_type: instruction.ty,
            instruction,
        };
        (self.handler)(out, &call)
    }
}

fn unsupported(_: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    Err(call.unsupported())
}
