//! Terminators that go to other blocks of their region.

use super::edges::{FIRST_IF_TRUE, UNDECIDED};
use super::{Choose, Edge, Edges, Target};
use crate::Op;
use crate::definition::Arity;

/// A branch. Its variadic operands, in order, are the arguments of its successors.
///
/// Successors beyond those are [only mentioned](crate::definition::OpDef::successor_operands).
#[derive(Clone, Copy, Debug)]
pub struct BranchLike {
    pub(super) choose: Choose,
    pub(crate) case_sizes: Option<&'static str>,
}

impl BranchLike {
    /// It always goes to its one successor.
    pub const JUMP: Self = Self::choosing(UNDECIDED);

    /// It goes to its first successor if its first operand is true, and otherwise to its second.
    pub const CONDITIONAL: Self = Self::choosing(FIRST_IF_TRUE);

    /// It goes to the successor at the position that `choose` gives.
    pub const fn choosing(choose: Choose) -> Self {
        Self {
            choose,
            case_sizes: None,
        }
    }

    /// The same, where its last operand holds the arguments of several successors. The property
    /// `case_sizes`, an `array<i32>`, says how many each has.
    pub const fn switch(case_sizes: &'static str, choose: Choose) -> Self {
        Self {
            choose,
            case_sizes: Some(case_sizes),
        }
    }

    pub(crate) fn edges(&self, op: Op<'_>) -> Edges {
        let groups = op.def().map_or(&[][..], |def| def.operand_defs());
        let mut targets = op.successors().map(|block| Target::Block(block.id()));
        let mut edges = Edges::new();
        for (group, def) in groups.iter().enumerate() {
            if def.arity != Arity::Variadic {
                continue;
            }
            match self.case_sizes {
                Some(name) if group + 1 == groups.len() => {
                    add_cases(op, group, name, &mut targets, &mut edges);
                }
                _ => {
                    if let Some(target) = targets.next() {
                        edges.push(Edge::passing(op, group, target));
                    }
                }
            }
        }
        if edges.is_empty() {
            edges.extend(targets.map(Edge::to));
        }
        edges
    }
}

fn add_cases(
    op: Op<'_>,
    group: usize,
    case_sizes: &str,
    targets: impl Iterator<Item = Target>,
    edges: &mut Edges,
) {
    let sizes = op.attr(case_sizes);
    let Some(sizes) = sizes.and_then(|sizes| sizes.as_i32_array(op.context())) else {
        return;
    };
    let mut start = Edge::passing(op, group, Target::Caller).operands.start;
    for (case, (size, target)) in sizes.zip(targets).enumerate() {
        let end = start + size.max(0) as usize;
        edges.push(Edge {
            target,
            operands: start..end,
            group: Some(group),
            case: Some(case),
        });
        start = end;
    }
}
