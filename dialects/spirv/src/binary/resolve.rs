//! Tells what an instruction's operands are, where that depends on other instructions.

use super::index::{Import, Index};
use super::{Fault, Inst, Piece, for_each_piece};
use crate::grammar::{Opcode, op};

/// An instruction, with an extended one known by its own opcode where the grammar has it.
pub(crate) struct Resolved<'w, 'i> {
    pub(crate) opcode: Opcode,
    pub(crate) operands: &'w [u32],
    pub(crate) import: Option<&'i Import>,
}

impl<'w> Index<'w> {
    /// A non-semantic instruction that no grammar describes stays an `OpExtInst`.
    #[inline(always)]
    pub(crate) fn resolve(&self, inst: Inst<'w>) -> Result<Resolved<'w, '_>, Fault> {
        match inst.opcode {
            op::ExtInst | op::ExtInstWithForwardRefsKHR => self.resolve_extended(inst),
            opcode => Ok(Resolved {
                opcode,
                operands: inst.operands,
                import: None,
            }),
        }
    }

    fn resolve_extended(&self, inst: Inst<'w>) -> Result<Resolved<'w, '_>, Fault> {
        let ([set, number], operands) = inst.split()?;
        let import = self
            .imports
            .get(&set)
            .ok_or_else(|| inst.fault(format_args!("%{set} is not an imported set")))?;
        let is_non_semantic = import.name.starts_with(b"NonSemantic.");
        let fits = |opcode: &Opcode| {
            !is_non_semantic
                || for_each_piece(inst, opcode.operands(), operands, &mut |_| Ok(())).is_ok()
        };
        match import.set.and_then(|set| set.numbered(number)).filter(fits) {
            Some(opcode) => Ok(Resolved {
                opcode,
                operands,
                import: Some(import),
            }),
            None if is_non_semantic => Ok(Resolved {
                opcode: op::ExtInst,
                operands: inst.operands,
                import: Some(import),
            }),
            None => Err(inst.fault(format_args!(
                "{number} is not a known instruction of `{}`",
                String::from_utf8_lossy(&import.name)
            ))),
        }
    }

    /// The opcode that an `OpSpecConstantOp` computes, and its operands.
    pub(crate) fn wrapped(inst: Inst<'w>) -> Result<(Opcode, &'w [u32]), Fault> {
        let ([number], operands) = inst.split()?;
        match u16::try_from(number).ok().and_then(Opcode::core) {
            Some(opcode) => Ok((opcode, operands)),
            None => Err(inst.fault(format_args!("{number} is not an opcode of SPIR-V"))),
        }
    }

    /// The cases of an `OpSwitch`: the words of each literal, and its label.
    pub(crate) fn cases(
        &self,
        inst: Inst<'w>,
    ) -> Result<impl Iterator<Item = (&'w [u32], u32)> + use<'w>, Fault> {
        let ([selector, _], cases) = inst.split()?;
        let ty = self
            .definition(self.require(inst, selector)?.type_id)
            .filter(|ty| ty.opcode == op::TypeInt);
        let width = ty
            .and_then(|ty| ty.operands.first())
            .ok_or_else(|| inst.fault("its selector is not an integer"))?;
        let stride = width.div_ceil(32) as usize + 1;
        if !cases.len().is_multiple_of(stride) {
            return Err(inst.fault("its last case is cut short"));
        }
        Ok(cases
            .chunks(stride)
            .map(move |case| (&case[..stride - 1], case[stride - 1])))
    }

    /// Calls `visit` on each operand of any instruction. The set of a known extended one is left out.
    #[inline]
    pub(crate) fn for_each_piece(
        &self,
        inst: Inst<'w>,
        visit: &mut impl FnMut(Piece<'w>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        match inst.opcode {
            op::Switch => {
                for id in inst.split::<2>()?.0 {
                    visit(Piece::Id(id))?;
                }
                for (literal, label) in self.cases(inst)? {
                    for &word in literal {
                        visit(Piece::Literal(word))?;
                    }
                    visit(Piece::Id(label))?;
                }
                Ok(())
            }
            op::SpecConstantOp => {
                let (opcode, operands) = Self::wrapped(inst)?;
                visit(Piece::Literal(opcode.number().into()))?;
                for_each_piece(inst, opcode.operands(), operands, visit)
            }
            _ => {
                let resolved = self.resolve(inst)?;
                for_each_piece(inst, resolved.opcode.operands(), resolved.operands, visit)
            }
        }
    }
}
