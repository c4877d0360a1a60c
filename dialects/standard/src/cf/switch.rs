//! The branch with many targets.

use crate::common::Shaped;
use crate::common::constraints::INTEGER;
use koine_ir::declare::DenseArray;
use koine_ir::definition::OPERAND_SEGMENTS;
use koine_ir::interfaces::BranchLike;
use koine_ir::print::{Printer, Style};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::transform::Rewriter;
use koine_ir::{
    Attr, AttrKind, Block, BlockId, Builder, Context, Diagnostic, Elements, IntBits, NewOp, Op,
    OpId, Type, ValueId, Values, ops,
};

ops! {
    /// Goes to the block of the case that equals its flag, or else to the default.
    pub Switch = "cf.switch"(flag: INTEGER, variadic default_arguments, variadic case_arguments) {
        properties(case_values: Option<Attr>, case_sizes as "case_operand_segments": DenseArray<i32>),
        successors(default_target, variadic case_targets),
        traits(TERMINATOR),
        effects(PURE),
        syntax(parse, print),
        fits_syntax(fits_syntax),
        verify_types(verify),
        implements(BranchLike::switch("case_operand_segments", |op, constants| chosen_target(Switch::of(op)?, constants[0]?))),
        rewrite(take_known_case),
    }
}

/// One case of a [`Switch`].
#[derive(Clone)]
pub struct Case<'a> {
    /// The flag that picks it.
    pub value: IntBits,
    /// Where it goes.
    pub target: Block<'a>,
    /// What it passes.
    pub arguments: Values<'a>,
}

impl<'a> Switch<'a> {
    /// The cases, without the default.
    pub fn cases(self) -> Vec<Case<'a>> {
        let values = self
            .case_values()
            .and_then(|values| numbers(self.context(), values));
        let values = values.unwrap_or_default();
        let mut cases = Vec::new();
        let mut start = 0;
        for (position, (target, size)) in self.case_targets().zip(self.case_sizes()).enumerate() {
            let end = start + size.max(0) as usize;
            // Where all the values are equal, only one is stored.
            let value = values
                .get(position)
                .or(values.first())
                .cloned()
                .unwrap_or_default();
            cases.push(Case {
                value,
                target,
                arguments: self.case_arguments().slice(start..end),
            });
            start = end;
        }
        cases
    }

    /// Builds one whose blocks take no arguments.
    pub fn build_plain(
        builder: &mut Builder<'_>,
        flag: ValueId,
        default: BlockId,
        values: &[i64],
        targets: &[BlockId],
    ) -> OpId {
        let values: Vec<i128> = values.iter().map(|&value| value.into()).collect();
        let values = case_values(builder.context(), builder.value(flag).ty(), &values);
        Self::build(
            builder,
            flag,
            &[],
            &[],
            values,
            vec![0; targets.len()],
            default,
            targets,
        )
    }
}

fn numbers(context: &Context, values: Attr) -> Option<Vec<IntBits>> {
    match values.kind(context) {
        AttrKind::Dense { elements, .. } => Some(elements.numbers().collect()),
        _ => None,
    }
}

fn case_values(context: &Context, flag: Type, values: &[i128]) -> Option<Attr> {
    if values.is_empty() {
        return None;
    }
    let width = flag.bit_width(context)?;
    let elements = Elements::new(
        context,
        flag,
        values.iter().map(|&value| IntBits::wrapping(value, width)),
    )?;
    Some(Attr::dense(
        context,
        Type::vector(context, values.len() as u32, flag),
        elements,
    ))
}

fn verify(op: Switch<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let count = op.case_targets().len();
    let sizes = op.case_sizes();
    let total: i64 = sizes.iter().map(|&size| i64::from(size)).sum();
    op.require(
        sizes.len() == count
            && sizes.iter().all(|&size| size >= 0)
            && total == op.case_arguments().len() as i64,
        "needs `case_operand_segments` to share its operands among its cases",
    )?;
    let Some(values) = op.case_values() else {
        return op.require(count == 0, "needs a value for each case");
    };
    let shaped = values.ty(context).and_then(|ty| Shaped::of(context, ty));
    let fits = shaped.is_some_and(|shaped| {
        shaped.element == op.flag().ty() && shaped.element_count() == Some(count as i64)
    });
    op.require(
        fits && numbers(context, values).is_some(),
        "needs a value of the flag's type for each case",
    )
}

/// The position among the successors of the one that a constant `flag` picks.
fn chosen_target(op: Switch<'_>, flag: Attr) -> Option<usize> {
    let flag = flag.as_bits(op.context())?;
    Some(
        op.cases()
            .iter()
            .position(|case| case.value == *flag)
            .map_or(0, |position| position + 1),
    )
}

fn take_known_case(rewriter: &mut Rewriter<'_>, id: OpId) -> Option<()> {
    let op = Switch::of(rewriter.op(id))?;
    let mut target = op.default_target().id();
    let mut arguments = op.default_arguments();
    if op.case_targets().len() != 0
        && let Some(position) = chosen_target(op, op.flag().constant()?)?.checked_sub(1)
    {
        let case = op.cases().swap_remove(position);
        target = case.target.id();
        arguments = case.arguments;
    }
    let arguments: Vec<ValueId> = arguments.ids().collect();
    super::replace_by_jump(rewriter, id, target, &arguments);
    Some(())
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let flag = parser.operand()?;
    parser.expect(":")?;
    let ty = parser.ty()?;
    for token in [",", "[", "default", ":"] {
        parser.expect(token)?;
    }
    let (default, default_arguments) = parser.successor_with_operands()?;
    op.operand(parser.resolve(flag, ty)?)
        .operands(default_arguments)
        .successor(default);
    let mut values = Vec::new();
    let mut sizes = Vec::new();
    let mut case_arguments = Vec::new();
    while parser.eat(",") {
        values.push(parse_case_value(parser, ty)?);
        parser.expect(":")?;
        let (target, arguments) = parser.successor_with_operands()?;
        op.successor(target);
        sizes.push(arguments.len() as i32);
        case_arguments.extend(arguments);
    }
    parser.expect("]")?;
    op.operands(case_arguments);
    Switch::CASE_VALUES_KEY.set_on(op, case_values(parser.context(), ty, &values));
    Switch::CASE_SIZES_KEY.set_on(op, sizes);
    parser.attr_dict(op)
}

/// Reads a number that fits the flag's type, with or without a sign.
fn parse_case_value(parser: &mut dyn OpParser<'_>, flag: Type) -> Parsed<i128> {
    let start = parser.next_span();
    let value = parser.integer()?;
    let width = flag.bit_width(parser.context()).unwrap_or(64).clamp(1, 64);
    if value < -(1 << (width - 1)) || value >= 1 << width {
        return Err(parser.error(
            parser.span_from(start),
            format!("this number does not fit in {width} bits"),
        ));
    }
    Ok(value)
}

/// The text has a vector of numbers of up to 64 bits.
fn fits_syntax(op: Op<'_>) -> bool {
    let context = op.context();
    let Some(values) = Switch::CASE_VALUES_KEY.get(op) else {
        return true;
    };
    let is_vector = values
        .ty(context)
        .is_some_and(|ty| ty.as_vector(context).is_some());
    is_vector
        && numbers(context, values)
            .is_some_and(|all| all.iter().all(|value| value.words().len() <= 1))
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = Switch::of(op) else { return };
    let flag = op.flag();
    let width = flag.ty().bit_width(op.context()).unwrap_or(64);
    printer
        .text(" ")
        .value(flag)
        .text(" : ")
        .ty(flag.ty())
        .text(", [")
        .newline();
    printer
        .text("  default: ")
        .successor_with_operands(op.default_target(), op.default_arguments());
    let cases = op.cases();
    for case in &cases {
        printer.text(",").newline().text("  ");
        match case.value.signed(width) {
            Some(signed) if printer.style() == Style::Readable && width > 1 => {
                printer.integer(signed)
            }
            _ => printer.integer(case.value.low_word()),
        };
        printer
            .text(": ")
            .successor_with_operands(case.target, case.arguments.clone());
    }
    if !cases.is_empty() || printer.style() == Style::Readable {
        printer.newline();
    }
    let shown = [
        Switch::CASE_VALUES_KEY.name(),
        Switch::CASE_SIZES_KEY.name(),
        OPERAND_SEGMENTS,
    ];
    printer.text("]").attr_dict(*op, &shown);
}
