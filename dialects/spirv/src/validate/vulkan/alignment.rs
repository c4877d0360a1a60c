//! Where the members of a block may lie.

use crate::binary::Inst;
use crate::grammar::{Decoration, StorageClass, op};
use crate::validate::facts::{Facts, Ty};
use crate::validate::findings::{Findings, Result, Violation};
use crate::validate::module::block_of;
use koine_ir::limits::with_stack;
use rustc_hash::FxHashMap;

/// The layouts of Vulkan, from the strictest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Rules {
    /// Those of a uniform block: arrays and structs are aligned to 16 bytes.
    Extended,
    Base,
    Scalar,
}

#[derive(Clone, Copy)]
struct Extent {
    size: u64,
    alignment: u64,
}

/// How a member lays out the matrices in it.
#[derive(Clone, Copy)]
struct MatrixLayout {
    stride: u64,
    is_row_major: bool,
}

struct Measurer<'f> {
    facts: &'f Facts<'f>,
    /// The structs that have been checked.
    known: FxHashMap<(u32, Rules), Extent>,
    /// The variable or pointer that is being checked.
    user: Inst<'f>,
    rules: Rules,
}

pub(super) fn check(facts: &Facts<'_>, findings: &mut Findings) {
    let mut measurer = Measurer {
        facts,
        known: FxHashMap::default(),
        user: facts.header,
        rules: Rules::Base,
    };
    for &inst in &facts.globals {
        let Some((block, class)) = block_of(facts, inst) else {
            continue;
        };
        measurer.user = inst;
        measurer.rules = if facts.options.has_scalar_layout {
            Rules::Scalar
        } else if class == StorageClass::Uniform && facts.is_decorated(block.id, Decoration::Block)
        {
            Rules::Extended
        } else {
            Rules::Base
        };
        if let Err(violation) = measurer.structure(block) {
            findings.add(Err(violation));
        }
    }
}

impl Measurer<'_> {
    fn violation(&self, message: std::fmt::Arguments<'_>) -> Violation {
        let error = Violation::at(self.user.offset, message);
        match self.rules {
            Rules::Scalar => error,
            _ => error.with_help(
                "for a device that has `scalarBlockLayout`, use `--scalar-block-layout`",
            ),
        }
    }

    /// The alignment of an array, a matrix or a struct whose parts need `alignment`.
    fn of_aggregate(&self, alignment: u64) -> u64 {
        if self.rules == Rules::Extended {
            alignment.next_multiple_of(16)
        } else {
            alignment
        }
    }

    fn vector(&self, component: Ty<'_>, lanes: u32) -> Extent {
        let bytes = u64::from(component.largest_scalar().max(1));
        let aligned_lanes = if self.rules == Rules::Scalar {
            1
        } else {
            u64::from(lanes).next_power_of_two()
        };
        Extent {
            size: bytes * u64::from(lanes),
            alignment: bytes * aligned_lanes,
        }
    }

    /// The extent of `count` parts that are `stride` apart.
    fn sequence(&self, part: Extent, count: u64, stride: u64) -> Result<Extent> {
        let alignment = self.of_aggregate(part.alignment);
        if !stride.is_multiple_of(alignment) || stride < part.size {
            return Err(self.violation(format_args!(
                "a stride of {stride} must be a multiple of {alignment}, and at least {}",
                part.size
            )));
        }
        let size = if count == 0 {
            0
        } else {
            stride.saturating_mul(count - 1).saturating_add(part.size)
        };
        Ok(Extent { size, alignment })
    }

    fn measure(&mut self, ty: Ty<'_>, matrices: MatrixLayout) -> Result<Extent> {
        match ty.opcode() {
            op::TypeStruct => with_stack(|| self.structure(ty)),
            op::TypeArray | op::TypeRuntimeArray => {
                let element = with_stack(|| self.measure(ty.part(0), matrices))?;
                match self.facts.number(ty.id, None, Decoration::ArrayStride) {
                    Some(stride) => self.sequence(element, ty.size(1).unwrap_or(0), stride.into()),
                    None => Ok(element),
                }
            }
            op::TypeMatrix => {
                let columns = ty.inst().word(1);
                let rows = ty.part(0).lanes().unwrap_or(1);
                let [count, lanes] = if matrices.is_row_major {
                    [rows, columns]
                } else {
                    [columns, rows]
                };
                self.sequence(self.vector(ty, lanes), count.into(), matrices.stride)
            }
            _ => Ok(self.vector(ty, ty.lanes().unwrap_or(1))),
        }
    }

    fn structure(&mut self, ty: Ty<'_>) -> Result<Extent> {
        if let Some(&known) = self.known.get(&(ty.id, self.rules)) {
            return Ok(known);
        }
        let facts = self.facts;
        let mut members = Vec::new();
        for member in 0..ty.inst().operands.len() as u32 {
            if let Some(offset) = facts.number(ty.id, Some(member), Decoration::Offset) {
                members.push((u64::from(offset), member));
            }
        }
        members.sort_unstable();
        let mut whole = Extent {
            size: 0,
            alignment: 1,
        };
        let mut first_free = 0;
        for (offset, member) in members {
            let part = ty.part(member as usize);
            let matrices = MatrixLayout {
                stride: facts
                    .number(ty.id, Some(member), Decoration::MatrixStride)
                    .unwrap_or(0)
                    .into(),
                is_row_major: facts
                    .decoration(ty.id, Some(member), Decoration::RowMajor)
                    .is_some(),
            };
            let extent = self.measure(part, matrices)?;
            if let Some(mistake) = self.misplacement(part, extent, offset, first_free) {
                let name = facts.name(ty.id, "a struct");
                return Err(self.violation(format_args!(
                    "member {member} of {name} is at {offset}, {mistake}"
                )));
            }
            whole.size = offset.saturating_add(extent.size);
            whole.alignment = whole.alignment.max(extent.alignment);
            let is_padded =
                self.rules != Rules::Scalar && (part.is_array() || part.opcode() == op::TypeStruct);
            first_free = if is_padded {
                whole
                    .size
                    .checked_next_multiple_of(extent.alignment)
                    .unwrap_or(u64::MAX)
            } else {
                whole.size
            };
        }
        whole.alignment = self.of_aggregate(whole.alignment);
        self.known.insert((ty.id, self.rules), whole);
        Ok(whole)
    }

    /// Why a member cannot be at `offset`, as the rest of a sentence.
    fn misplacement(
        &self,
        ty: Ty<'_>,
        extent: Extent,
        offset: u64,
        first_free: u64,
    ) -> Option<String> {
        let has_relaxed_vectors =
            self.facts.options.environment.version().value() > 0 && self.rules != Rules::Scalar;
        let is_relaxed = has_relaxed_vectors && ty.opcode() == op::TypeVector;
        let alignment = if is_relaxed {
            u64::from(ty.largest_scalar().max(1))
        } else {
            extent.alignment
        };
        let straddles = offset % 16 + extent.size.min(16) > 16;
        if !offset.is_multiple_of(alignment) {
            Some(format!("which is not a multiple of {alignment}"))
        } else if is_relaxed && straddles {
            Some("where it crosses a multiple of 16".into())
        } else if offset < first_free {
            Some(format!("but the one before it takes up to {first_free}"))
        } else {
            None
        }
    }
}
