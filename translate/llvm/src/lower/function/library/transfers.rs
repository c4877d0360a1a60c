//! Vector loads and stores: `vload4`, `vstorea_half2_rtz` and their kin.

use super::{Handler, conversions};
use crate::lower::function::call::Call;
use crate::lower::function::emit::{Emitter, Val, ints, pointers};
use crate::lower::refusal::Refusal;
use crate::shape::Shape;
use crate::tree::Sign;
use crate::types::Ty;
use koine_ir::Type;
use koine_spirv::grammar::{FPRoundingMode, Opcode, opencl as cl};
use koine_spirv::instruction::Operand;

#[derive(Clone, Copy)]
struct Transfer {
    opcode: Opcode,
    rounding: Option<FPRoundingMode>,
}

pub(super) fn find(name: &str) -> Option<Handler> {
    Transfer::named(name)?;
    Some(by_name)
}

fn by_name(out: &mut Emitter, call: &Call<'_>) -> Result<Option<Val>, Refusal> {
    let transfer = Transfer::named(call.name).ok_or_else(|| call.unsupported())?;
    transfer.lower(out, call, &call.arguments)
}

/// A call that names the instruction, and has its literal as the last argument.
pub(super) fn spelled_out(
    out: &mut Emitter,
    call: &Call<'_>,
    opcode: Opcode,
) -> Result<Option<Val>, Refusal> {
    let mut arguments = &call.arguments[..];
    let mut literal = None;
    if let [values @ .., last] = arguments
        && let Some(bits) = out.known(last.id)
    {
        arguments = values;
        literal = Some(bits);
    }
    let rounding = match literal {
        _ if !opcode.name().ends_with("_r") => None,
        Some(mode @ 0..=3) => Some(FPRoundingMode(mode as u32)),
        _ => return Err(call.misuse()),
    };
    Transfer { opcode, rounding }.lower(out, call, arguments)
}

impl Transfer {
    fn named(mut name: &str) -> Option<Self> {
        let mut rounding = None;
        if let Some((start, suffix)) = name.rsplit_once('_')
            && suffix.starts_with("rt")
        {
            name = start;
            rounding = Some(conversions::rounding(suffix)?);
        }
        let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let is_vector = stem != name;
        let opcode = match (stem, rounding) {
            ("vload", None) if is_vector => cl::vloadn,
            ("vstore", None) if is_vector => cl::vstoren,
            ("vload_half", None) if is_vector => cl::vload_halfn,
            ("vloada_half", None) if is_vector => cl::vloada_halfn,
            ("vstore_half", None) if is_vector => cl::vstore_halfn,
            ("vstore_half", Some(_)) if is_vector => cl::vstore_halfn_r,
            ("vstorea_half", None) if is_vector => cl::vstorea_halfn,
            ("vstorea_half", Some(_)) if is_vector => cl::vstorea_halfn_r,
            ("vload_half" | "vloada_half", None) => cl::vload_half,
            ("vstore_half" | "vstorea_half", None) => cl::vstore_half,
            ("vstore_half" | "vstorea_half", Some(_)) => cl::vstore_half_r,
            _ => return None,
        };
        Some(Self { opcode, rounding })
    }

    fn is_vector(self) -> bool {
        self.opcode.name().trim_end_matches("_r").ends_with('n')
    }

    /// The type of the elements in memory, for a value of `shape`.
    fn element(self, out: &mut Emitter, call: &Call<'_>, shape: Shape) -> Result<Type, Refusal> {
        call.require(shape.is_native() && (shape.lanes != 1) == self.is_vector())?;
        if !self.opcode.name().contains("half") {
            return out.module.ty(Ty::Number(shape.lane()));
        }
        call.require(shape.is_float() && shape.width() != 16)?;
        out.module.ty(Ty::Number(Shape::HALF))
    }

    fn lower(
        self,
        out: &mut Emitter,
        call: &Call<'_>,
        arguments: &[Val],
    ) -> Result<Option<Val>, Refusal> {
        let is_load = self.opcode.name().starts_with("vload");
        match *arguments {
            [offset, pointer] if is_load => {
                let shape = call.result_shape()?;
                let element = self.element(out, call, shape)?;
                let offset = ints::as_size(out, offset, Sign::Unsigned)?;
                let pointer = pointers::pointing_to(out, pointer, element)?;
                let mut operands = vec![offset.id.into(), pointer.id.into()];
                if self.is_vector() {
                    operands.push(Operand::Literal(shape.lanes));
                }
                Ok(Some(out.emit_number(self.opcode, shape, &operands).into()))
            }
            [data, offset, pointer] if !is_load => {
                let shape = data.ty.shape().ok_or_else(|| call.misuse())?;
                let element = self.element(out, call, shape)?;
                let offset = ints::as_size(out, offset, Sign::Unsigned)?;
                let pointer = pointers::writable(out, pointer, element)?;
                let mut operands = vec![data.id.into(), offset.id.into(), pointer.id.into()];
                if let Some(mode) = self.rounding {
                    operands.push(Operand::Literal(mode.0));
                }
                out.act(self.opcode, &operands);
                Ok(None)
            }
            _ => Err(call.misuse()),
        }
    }
}
