//! Operators and builtin functions. Most are [one instruction](crate::lower::opcodes), and the rest are here.

use super::emit::{Ids, shape_of};
use super::{Lowerer, unsupported};
use crate::lower::{Lowered, opcodes, types};
use koine_core::attributes::FloatControls;
use koine_core::builtins::{Bits, Builtin, Geometry, Interpolate, Math, Resource};
use koine_core::types::{Matrix, Scalar, Shape};
use koine_ir::ValueId;
use koine_spirv::grammar::{Decoration, Opcode, glsl, op};

impl Lowerer<'_, '_> {
    pub(super) fn builtin(&mut self, builtin: Builtin) -> Lowered {
        let results = match builtin {
            Builtin::Texture(function) => self.texture(function)?.into_iter().collect(),
            Builtin::Atomic(function) => self.atomic(function)?,
            Builtin::Barrier(barrier) => return self.barrier(barrier),
            // Whatever samples with it takes the combined texture instead.
            Builtin::Resource(Resource::SamplerOf) => return Ok(()),
            Builtin::Math(Math::Modf) => self.split(glsl::ModfStruct)?,
            Builtin::Math(Math::Frexp) => self.split(glsl::FrexpStruct)?,
            _ => Ids::from_slice(&[self.single(builtin)?]),
        };
        for (source, value) in self.op.results().zip(results) {
            self.define(source, value);
        }
        Ok(())
    }

    fn single(&mut self, builtin: Builtin) -> Lowered<ValueId> {
        let ty = self.result_type()?;
        let mut operands = self.operands()?;
        // An op whose first operand is a matrix works on floats.
        let first = self
            .op
            .operands()
            .types()
            .next()
            .and_then(|ty| Shape::of(self.context, ty));
        let Shape { scalar, lanes } = first.unwrap_or(Scalar::F32.lanes(1));
        let no_contraction = self.ask_for_float_modes()?;
        let opcode = match builtin {
            Builtin::Subgroup(function) => return self.subgroup(function, ty),
            Builtin::Resource(Resource::ArrayLength) => return self.array_length(),
            Builtin::Resource(Resource::TextureOf) => {
                let image = self.apply(op::Image, ty, &operands);
                return Ok(self.inherit_non_uniform(image, &operands));
            }
            Builtin::Math(Math::Abs) if scalar.is_integer() && !scalar.is_signed() => {
                return Ok(operands[0]);
            }
            Builtin::Geometry(Geometry::All | Geometry::Any) if lanes == 1 => {
                return Ok(operands[0]);
            }
            Builtin::Bits(Bits::MulHigh) => {
                let opcode = if scalar.is_signed() {
                    op::SMulExtended
                } else {
                    op::UMulExtended
                };
                let halves = self.apply(opcode, types::pair(self.context, [ty; 2]), &operands);
                return Ok(self.extract(halves, 1, ty));
            }
            Builtin::Math(Math::Select) => {
                // Before SPIR-V 1.4, each lane needs a condition of its own.
                operands[0] = self.broadcast(operands[0], shape_of(self.op.result(0)).lanes);
                op::Select
            }
            Builtin::Interpolate(_) if shape_of(self.op.result(0)).scalar != Scalar::F32 => {
                return Err(self.op.error("needs an input of `f32` in Vulkan"));
            }
            Builtin::Interpolate(Interpolate::AtSample) => {
                operands[1] = self.converted(self.op.operand(1), Scalar::U32)?;
                glsl::InterpolateAtSample
            }
            // GLSL's `Fma` may round twice, even with `NoContraction`.
            Builtin::Math(Math::Fma) if FloatControls::of(self.op).no_contraction => op::FmaKHR,
            Builtin::Geometry(Geometry::MatrixMultiply) => self.matrix_product(),
            _ => opcodes::direct(builtin, scalar).ok_or_else(|| unsupported(self.op))?,
        };
        let value = self.apply(opcode, ty, &operands);
        if no_contraction {
            self.decorate(value, Decoration::NoContraction);
        }
        Ok(value)
    }

    fn matrix_product(&self) -> Opcode {
        let [left, right] = [0, 1].map(|index| self.op.operand(index).ty());
        match [left, right].map(|ty| Matrix::of(self.context, ty).is_some()) {
            [true, true] => op::MatrixTimesMatrix,
            [false, _] => op::VectorTimesMatrix,
            _ if right.as_vector(self.context).is_some() => op::MatrixTimesVector,
            _ => op::MatrixTimesScalar,
        }
    }

    /// An instruction that gives the two parts of a float in a struct.
    fn split(&mut self, opcode: Opcode) -> Lowered<Ids> {
        let fraction = self.result_type()?;
        let rest = self.ty(self.op.result(1).ty())?;
        let both = self.apply(
            opcode,
            types::pair(self.context, [fraction, rest]),
            &self.operands()?,
        );
        Ok(Ids::from_slice(&[
            self.extract(both, 0, fraction),
            self.extract(both, 1, rest),
        ]))
    }
}
