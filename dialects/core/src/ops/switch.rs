//! `core.switch %x : si32 -> f32 case 1, 2 { ... } case 3, default { ... }`

use super::INTEGER;
use crate::Number;
use crate::types::Scalar;
use koine_ir::interfaces::RegionFlow;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::{
    Attr, Block, BlockId, Builder, Context, Diagnostic, NewOp, Op, OpId, Type, ValueId,
};
use rustc_hash::FxHashSet;

koine_ir::ops! {
    /// Runs the case that lists the selector's value, or else the default case. No case falls through.
    /// Its results are the values of the `core.exit_switch` that leaves it.
    pub Switch = "core.switch"(selector: INTEGER) -> (variadic results) {
        properties(values: Vec<Vec<Attr>>, default_case: u32),
        regions(variadic bodies),
        traits(IN_FUNCTION | NO_REGION_ARGUMENTS),
        effects(NESTED),
        implements(RegionFlow::CHOICE.choosing(chosen_case)),
        syntax(parse, print),
        verify(|op, _| verify(op)),
    }
}

/// One case of a switch.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Case<'a> {
    /// The values that select it. Only the default case may have none.
    pub values: Vec<Number>,
    /// Whether it also runs for the values that no case lists.
    pub is_default: bool,
    /// What it runs.
    pub block: Block<'a>,
}

impl<'a> Switch<'a> {
    /// The cases, in order.
    pub fn cases(self) -> impl Iterator<Item = Case<'a>> {
        let default = self.default_case() as usize;
        let blocks = self.bodies().filter_map(|region| region.entry());
        let cases = self.values().into_iter().zip(blocks).enumerate();
        cases.map(move |(index, (values, block))| Case {
            values: numbers(self.context(), &values),
            is_default: index == default,
            block,
        })
    }

    /// Inserts a switch with one case for each list of values, and returns it with their empty blocks.
    pub fn with_cases(
        builder: &mut Builder<'_>,
        selector: ValueId,
        results: &[Type],
        values: &[Vec<Number>],
        default_case: u32,
    ) -> (OpId, Vec<BlockId>) {
        let context = builder.context();
        let attrs = values
            .iter()
            .map(|values| values.iter().map(|value| value.attr(context)).collect())
            .collect();
        let op = Switch::build(builder, selector, results, attrs, default_case);
        let body = builder.body_mut();
        let mut blocks = Vec::new();
        for _ in values {
            let region = body.add_region(op);
            blocks.push(body.add_block(region));
        }
        (op, blocks)
    }
}

fn chosen_case(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let selector = (*constants.first()?)?;
    let switch = Switch::of(op)?;
    let listed = switch
        .values()
        .iter()
        .position(|values| values.contains(&selector));
    Some(listed.unwrap_or(switch.default_case() as usize))
}

fn numbers(context: &Context, values: &[Attr]) -> Vec<Number> {
    values
        .iter()
        .filter_map(|&value| Number::of(context, value))
        .collect()
}

fn verify(op: Switch<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    let values = op.values();
    op.require(
        (op.default_case() as usize) < values.len(),
        "needs a default case",
    )?;
    let has_blocks =
        op.bodies().len() == values.len() && op.bodies().all(|region| region.entry().is_some());
    op.require(has_blocks, "needs a block for each case")?;
    super::control::verify_construct(*op)?;
    let mut seen = FxHashSet::default();
    for (values, index) in values.iter().zip(0..) {
        op.require(
            !values.is_empty() || index == op.default_case(),
            "has a case that nothing selects",
        )?;
        for &value in values {
            let is_of_selector = value.ty(context) == Some(op.selector().ty());
            let (true, Some(number)) = (is_of_selector, Number::of(context, value)) else {
                return Err(op.error("has a case whose value is not of the selector's type"));
            };
            op.require(
                seen.insert(number),
                format_args!("has the case {} twice", number.as_int()),
            )?;
        }
    }
    Ok(())
}

fn parse<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let context = parser.context();
    let selector = parser.operand()?;
    parser.expect(":")?;
    let start = parser.next_span();
    let ty = parser.ty()?;
    if !Scalar::of(context, ty).is_some_and(Scalar::is_integer) {
        return Err(parser.error(
            parser.span_from(start),
            "a selector is a signed or unsigned integer".into(),
        ));
    }
    op.operand(parser.resolve(selector, ty)?);
    if parser.eat("->") {
        op.results(parser.types()?);
    }
    parser.attr_dict_with_keyword(op)?;
    let mut cases = Vec::new();
    let mut default = None;
    while parser.eat("case") {
        let mut values = Vec::new();
        loop {
            if default.is_none() && parser.eat("default") {
                default = Some(cases.len() as u32);
            } else {
                values.push(parser.attribute_of_type(ty)?);
            }
            if !parser.eat(",") {
                break;
            }
        }
        cases.push(values);
        parser.region(op, &[])?;
    }
    let default = default.ok_or_else(|| parser.expected("a `case default`"))?;
    Switch::VALUES_KEY.set_on(op, cases);
    Switch::DEFAULT_CASE_KEY.set_on(op, default);
    Ok(())
}

fn print(printer: &mut Printer<'_>, op: Op<'_>) {
    let switch = Switch(op);
    printer
        .text(" ")
        .value(switch.selector())
        .text(" : ")
        .ty(switch.selector().ty());
    if !op.results().is_empty() {
        printer.text(" -> ").types(op.results().types());
    }
    printer.attr_dict_with_keyword(
        op,
        &[Switch::VALUES_KEY.name(), Switch::DEFAULT_CASE_KEY.name()],
    );
    for (case, region) in switch.cases().zip(switch.bodies()) {
        let has_values = !case.values.is_empty();
        printer.text(" case ");
        printer.list(case.values, |printer, value| {
            printer.integer(value.as_int())
        });
        if case.is_default {
            printer.text(if has_values { ", default" } else { "default" });
        }
        printer.text(" ").region(region);
    }
}
