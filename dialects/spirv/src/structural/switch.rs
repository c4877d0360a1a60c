//! `spirv.Switch`

use super::branch::parse_target;
use super::merges::Merges;
use crate::constraints::INT;
use koine_ir::definition::{AttrConstraint, OPERAND_SEGMENTS};
use koine_ir::interfaces::BranchLike;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{
    Attr, AttrKind, BlockId, Diagnostic, Elements, IntBits, NewOp, Op, Type, ValueId, Values,
};

const SEGMENTS: &str = Switch::CASE_OPERAND_SEGMENTS_KEY.name();

koine_ir::ops! {
    /// Goes to the block of the case that the selector equals, or else to the default. Where it does
    /// not fit a `spirv.mlir.selection`, it ends in `merge(^block)`.
    pub Switch = "spirv.Switch"(selector: INT, variadic default_arguments, variadic case_arguments) {
        properties(literals: Option<Attr>, case_operand_segments: Attr where AttrConstraint::I32_ARRAY),
        successors(default, variadic cases),
        traits(TERMINATOR | IN_FUNCTION),
        effects(PURE),
        implements(BranchLike::switch(SEGMENTS, chosen_case)),
        successor_operands(arguments),
        syntax(parse, print),
        verify(|op, _| verify(op)),
    }
}

impl Switch<'_> {
    /// Gives `op`, which has its selector of type `ty` and its default, these cases: for each its
    /// literal, its block and the block's arguments.
    pub fn add_cases(op: &mut NewOp<'_>, ty: Type, cases: &[(IntBits, BlockId, Vec<ValueId>)]) {
        let context = op.context();
        let mut all_arguments = Vec::new();
        let mut sizes = Vec::new();
        let mut literals = Vec::new();
        for (literal, block, arguments) in cases {
            op.successor(*block);
            all_arguments.extend_from_slice(arguments);
            sizes.push(arguments.len() as i32);
            literals.push(literal.clone());
        }
        op.operands(all_arguments);
        op.attr(SEGMENTS, Attr::i32_array(context, sizes));
        if !cases.is_empty()
            && let Some(literals) = Elements::new(context, ty, literals)
        {
            let list = Type::vector(context, cases.len() as u32, ty);
            Self::LITERALS_KEY.set_on(op, Some(Attr::dense(context, list, literals)));
        }
    }

    /// The literal of each case.
    pub fn case_literals(self) -> Vec<IntBits> {
        match self
            .literals()
            .map(|literals| literals.kind(self.context()))
        {
            Some(AttrKind::Dense { elements, .. }) => elements
                .numbers()
                .cycle()
                .take(sizes(*self).count())
                .collect(),
            _ => Vec::new(),
        }
    }
}

/// The position of the successor that a constant selector leads to.
fn chosen_case(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let selector = (*constants.first()?)?.as_bits(op.context())?;
    let literals = Switch::of(op)?.case_literals();
    let case = literals.iter().position(|literal| literal == selector);
    Some(case.map_or(0, |case| case + 1))
}

fn sizes(op: Op<'_>) -> impl Iterator<Item = i32> {
    op.attr(SEGMENTS)
        .and_then(|sizes| sizes.as_i32_array(op.context()))
        .into_iter()
        .flatten()
}

fn arguments(op: Op<'_>) -> Vec<Values<'_>> {
    let all = op.operand_group(2);
    let mut start = 0;
    let mut lists = vec![op.operand_group(1)];
    for size in sizes(op) {
        let end = start + size.max(0) as usize;
        lists.push(all.slice(start..end));
        start = end;
    }
    lists
}

fn verify(op: Switch<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let count = sizes(*op).count();
    let has_sizes = sizes(*op).all(|size| size >= 0)
        && sizes(*op).map(i64::from).sum::<i64>() == op.case_arguments().len() as i64;
    op.require(
        has_sizes,
        "has a `case_operand_segments` that does not describe its operands",
    )?;
    let has_literals = match op.literals() {
        Some(literals) => {
            let shape = literals.ty(context).and_then(|ty| ty.as_vector(context));
            let is_dense = matches!(literals.kind(context), AttrKind::Dense { .. });
            is_dense && count != 0 && shape == Some((count as u32, op.selector().ty()))
        }
        None => count == 0,
    };
    op.require(
        has_literals,
        "needs one literal of its selector's type for each case",
    )?;
    Merges::verify(*op, count + 1)
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let selector = parser.operand()?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    op.operand(parser.resolve(selector, ty)?);
    for token in [",", "[", "default", ":"] {
        parser.expect(token)?;
    }
    parse_target(parser, op)?;
    let mut cases = Vec::new();
    while parser.eat(",") {
        let start = parser.next_span();
        let literal = parser.integer()?;
        let width = ty.bit_width(parser.context()).unwrap_or(64);
        if width < 127 && !(-(1 << width.saturating_sub(1))..1 << width).contains(&literal) {
            return Err(parser.error(
                parser.span_from(start),
                format!("this does not fit in the selector's {width} bits"),
            ));
        }
        parser.expect(":")?;
        let (block, arguments) = parser.successor_with_operands()?;
        cases.push((IntBits::wrapping(literal, width), block, arguments));
    }
    parser.expect("]")?;
    Switch::add_cases(op, ty, &cases);
    Merges::parse(parser, op)
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let ty = op.operand(0).ty();
    let literals = Switch::of(op)
        .map(Switch::case_literals)
        .unwrap_or_default();
    printer
        .text(" ")
        .value(op.operand(0))
        .text(" : ")
        .ty(ty)
        .text(", [");
    for (position, (block, arguments)) in op.successors().zip(arguments(op)).enumerate() {
        match position.checked_sub(1).and_then(|case| literals.get(case)) {
            None => printer.newline().text("  default"),
            Some(literal) if printer.style() == Style::Mlir => printer
                .text(",")
                .newline()
                .text("  ")
                .integer(literal.low_word()),
            Some(literal) => printer.text(",").newline().text("  ").number(ty, literal),
        };
        printer.text(": ").successor_with_operands(block, arguments);
    }
    if !literals.is_empty() {
        printer.newline();
    }
    Merges::print(
        printer.text("]"),
        op,
        &[Switch::LITERALS_KEY.name(), SEGMENTS, OPERAND_SEGMENTS],
    );
}
