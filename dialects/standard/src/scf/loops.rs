//! The loops that run one trip after another.

use super::{Yield, simplify};
use crate::common::constraints::{I1, SIGNLESS_OR_INDEX};
use crate::common::{checks, syntax};
use crate::scalar::{Int, Scalar, constant_lanes};
use koine_ir::declare::Flag;
use koine_ir::interfaces::{Exit, LoopLike, RegionFlow};
use koine_ir::print::{Hidden, Printer};
use koine_ir::syntax::{OpParser, Parsed};
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, Builder, Diagnostic, NewOp, Op, OpId, Type, Value, ValueId, Values, ops};

ops! {
    /// Counts from `lower` up to but not including `upper`, by a positive `step`. Its region gets the counter and the
    /// carried values, and yields those for the next trip. The last ones are the results.
    pub For = "scf.for"(lower: SIGNLESS_OR_INDEX, upper = lower, step = lower, variadic initial) -> (variadic results) {
        properties(is_unsigned as "unsignedCmp": Flag),
        regions(body),
        effects(NESTED),
        implicit_terminator(Yield::DEF),
        syntax(parse_for, print_for),
        verify_regions(verify_for),
        implements(RegionFlow::FOR.passing(3).choosing(enters_or_skips), LoopLike),
        rewrite(simplify::inline_single_trip),
    }

    /// Runs its first region, which decides whether to go on. If so it runs its second, and starts again.
    pub While = "scf.while"(variadic initial) -> (variadic results) {
        regions(before, after),
        traits(SINGLE_BLOCK),
        effects(NESTED),
        syntax(parse_while, print_while),
        verify_regions(verify_while),
        implements(RegionFlow::WHILE.passing(0), LoopLike),
        rewrite(simplify::inline_failed_test),
    }

    /// Ends the first region of an `scf.while`. Its values go to the second if the condition is true, and
    /// are otherwise the loop's results.
    pub Condition = "scf.condition"(condition: I1, variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["scf.while"]),
        format("`(` $condition `)` attr-dict ($values^ `:` type($values))?"),
        implements(Exit::CONDITION),
    }
}

impl<'a> For<'a> {
    /// The counter, inside the region.
    pub fn counter(self) -> Option<Value<'a>> {
        self.body().entry()?.arguments().next()
    }

    /// The carried values, inside the region.
    pub fn carried(self) -> Option<Values<'a>> {
        Some(self.body().entry()?.arguments().slice(1..usize::MAX))
    }

    /// Builds a loop. `fill` gets the counter and the carried values, and gives the values to yield.
    pub fn build_with(
        builder: &mut Builder<'_>,
        [lower, upper, step]: [ValueId; 3],
        initial: &[ValueId],
        fill: impl FnOnce(&mut Builder<'_>, ValueId, &[ValueId]) -> Vec<ValueId>,
    ) -> OpId {
        let mut types = vec![builder.value(lower).ty()];
        types.extend(initial.iter().map(|&value| builder.value(value).ty()));
        let op = Self::build(builder, lower, upper, step, initial, &types[1..], false);
        builder.fill(op, &types, |builder, arguments| {
            let yielded = fill(builder, arguments[0], &arguments[1..]);
            Yield::build(builder, &yielded);
        });
        op
    }

    /// The number that a constant bound or step is, as the loop reads it.
    pub(super) fn number(self, constant: Option<Attr>) -> Option<i128> {
        match *constant_lanes(self.context(), constant?)? {
            [Scalar::Int(int)] => Some(self.read(int)),
            _ => None,
        }
    }

    /// The value of a bound or counter, with or without its sign.
    pub(crate) fn read(self, int: Int) -> i128 {
        if self.is_unsigned() {
            int.unsigned().into()
        } else {
            int.signed().into()
        }
    }
}

fn enters_or_skips(op: Op<'_>, constants: &[Option<Attr>]) -> Option<usize> {
    let op = For::of(op)?;
    let skips = op.lower() == op.upper() || op.number(constants[0])? >= op.number(constants[1])?;
    Some(usize::from(skips))
}

fn parse_for<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    For::IS_UNSIGNED_KEY.set_on(op, parser.eat("unsigned"));
    let mut names = vec![parser.operand()?];
    let mut bounds = Vec::new();
    for token in ["=", "to", "step"] {
        parser.expect(token)?;
        bounds.push(parser.operand()?);
    }
    let mut carried = syntax::Assignments::default();
    let mut results = Vec::new();
    if parser.eat("iter_args") {
        carried = syntax::parse_assignments(parser)?;
        results = syntax::parse_arrow_types(parser)?;
    }
    let counter = if parser.eat(":") {
        parser.ty()?
    } else {
        Type::INDEX
    };
    for bound in bounds {
        op.operand(parser.resolve(bound, counter)?);
    }
    op.operands(parser.resolve_all(&carried.operands, &results)?);
    op.results(results.iter().copied());
    names.extend(carried.names);
    results.insert(0, counter);
    parser.region(op, &syntax::arguments(&names, results))?;
    parser.attr_dict(op)
}

fn print_for(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = For::of(op) else { return };
    if op.is_unsigned() {
        printer.text(" unsigned");
    }
    printer
        .text(" ")
        .optional(op.counter(), Printer::value)
        .text(" = ")
        .value(op.lower());
    printer
        .text(" to ")
        .value(op.upper())
        .text(" step ")
        .value(op.step());
    if let Some(carried) = op.carried() {
        syntax::print_assignments(printer, " iter_args", carried, op.initial());
    }
    syntax::print_arrow_list(printer, op.results());
    if op.lower().ty() != Type::INDEX {
        syntax::print_stray_space(printer);
        printer.text(" : ").ty(op.lower().ty());
    }
    printer.text(" ").region_hiding(op.body(), Hidden::all());
    printer.attr_dict(*op, &[For::IS_UNSIGNED_KEY.name()]);
}

fn verify_for(op: For<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    expect_types(
        *op,
        "its initial values",
        op.initial().types(),
        op.results().types(),
    )?;
    let arguments = std::iter::once(op.lower().ty()).chain(op.results().types());
    checks::expect_arguments(*op, op.body(), arguments)?;
    checks::expect_yielded(*op, op.body(), op.results().types())
}

fn parse_while<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let mut carried = syntax::Assignments::default();
    if parser.at("(") {
        carried = syntax::parse_assignments(parser)?;
    }
    parser.expect(":")?;
    let (inputs, results) = parser.function_type()?;
    op.operands(parser.resolve_all(&carried.operands, inputs)?)
        .results(results.iter().copied());
    parser.region(
        op,
        &syntax::arguments(&carried.names, inputs.iter().copied()),
    )?;
    parser.expect("do")?;
    parser.region(op, &[])?;
    parser.attr_dict_with_keyword(op)
}

fn print_while(printer: &mut Printer<'_>, op: Op<'_>) {
    if let Some(entry) = op.region(0).entry() {
        syntax::print_assignments(printer, " ", entry.arguments(), op.operands());
    }
    printer
        .text(" : ")
        .function_type(op.operands().types(), op.results().types());
    printer.text(" ").region_without_arguments(op.region(0));
    printer
        .text(" do ")
        .region(op.region(1))
        .attr_dict_with_keyword(op, &[]);
}

fn verify_while(op: While<'_>, _: &Scope<'_>) -> Result<(), Diagnostic> {
    checks::expect_arguments(*op, op.before(), op.initial().types())?;
    let Some(test) = Condition::of(checks::terminator(*op, op.before())?) else {
        return Err(op.error("needs its first region to end with `scf.condition`"));
    };
    expect_types(
        *op,
        "the values of its `scf.condition`",
        test.values().types(),
        op.results().types(),
    )?;
    checks::expect_arguments(*op, op.after(), op.results().types())?;
    let is_yield = checks::terminator(*op, op.after())?.is(Yield::DEF);
    op.require(is_yield, "needs its second region to end with `scf.yield`")?;
    checks::expect_yielded(*op, op.after(), op.initial().types())
}
