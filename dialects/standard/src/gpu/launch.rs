//! `gpu.launch`

use super::AsyncToken;
use super::attributions::{Attributions, WORKGROUP_COUNT, parse_attributions};
use super::host::TOKEN;
use super::syntax::{parse_async, print_async};
use crate::common::checks::entry_block;
use crate::common::constraints::{I32, INDEX};
use crate::common::syntax::{arguments, parse_assignments, parse_operand_list, print_assignments};
use koine_ir::declare::{Key, Symbol};
use koine_ir::definition::OPERAND_SEGMENTS;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, Span};
use koine_ir::{Diagnostic, NewOp, Op, Type, Values};
use std::iter::repeat;

const NAMES: [Key<Option<Symbol>>; 2] = [Launch::MODULE_KEY, Launch::FUNCTION_KEY];
const NO_LISTS: [&str; 2] = [""; 2];

koine_ir::ops! {
    /// Runs its region on each thread of a grid.
    ///
    /// The region takes three indices each for the position of the block, that of the thread, the size of the grid and
    /// that of a block; then, if there are clusters, their position and size; and then the memory that it declares.
    /// `module` and `function` name the kernel that it would become.
    pub Launch = "gpu.launch"(
        variadic after: TOKEN, grid_x: INDEX, grid_y: INDEX, grid_z: INDEX, block_x: INDEX, block_y: INDEX, block_z: INDEX,
        optional cluster_x: INDEX, optional cluster_y: INDEX, optional cluster_z: INDEX, optional shared_memory_size: I32,
    ) -> (optional token: TOKEN) {
        properties(module: Option<Symbol>, function: Option<Symbol>),
        regions(body), effects(NESTED),
        syntax(parse_launch, print_launch), fits_syntax(launch_fits_syntax),
        verify_regions(|op, _| verify_launch(op)),
    }

    /// Ends a thread of a `gpu.launch`.
    pub Terminator = "gpu.terminator"() {
        traits(TERMINATOR), effects(PURE), parents(&["gpu.launch"]),
        format("attr-dict"),
    }
}

impl<'a> Launch<'a> {
    /// The sizes of the grid, of a block, and of a cluster if it has those.
    fn sizes(self) -> Values<'a> {
        let start = self.after().len();
        self.operands()
            .slice(start..self.operands().len() - self.shared_memory_size().iter().len())
    }

    /// The memory that it declares, if it has a body.
    pub fn attributions(self) -> Option<Attributions<'a>> {
        Attributions::of(*self, 2 * self.sizes().len())
    }
}

fn verify_launch(op: Launch<'_>) -> Result<(), Diagnostic> {
    op.require(
        op.sizes().len().is_multiple_of(3),
        "needs all three sizes of a cluster, or none",
    )?;
    let count = 2 * op.sizes().len();
    Attributions::verify(*op, count)?;
    let mut types = entry_block(*op, op.body())?.arguments().types().take(count);
    op.require(
        types.all(|ty| ty == Type::INDEX),
        "needs `index` arguments for its positions and sizes",
    )?;
    for end in op.body().blocks().filter_map(|block| block.last_op()) {
        end.require(
            end.is(Terminator::DEF) || end.successors().len() > 0,
            "ends a `gpu.launch`, which only `gpu.terminator` can",
        )?;
    }
    Ok(())
}

/// `(%x, %y, %z) in (%a = %sx, %b = %sy, %c = %sz)`
#[derive(Default)]
struct Level {
    positions: Vec<Span>,
    sizes: Vec<Span>,
    operands: Vec<Span>,
}

fn parse_level(parser: &mut dyn OpParser<'_>, keyword: &str) -> Parsed<Level> {
    let start = parser.next_span();
    parser.expect(keyword)?;
    let positions = parse_operand_list(parser, "(", ")")?;
    parser.expect("in")?;
    let sizes = parse_assignments(parser)?;
    if positions.len() != 3 || sizes.names.len() != 3 {
        return Err(parser.error(
            parser.span_from(start),
            "expected three positions and three sizes".into(),
        ));
    }
    Ok(Level {
        positions,
        sizes: sizes.names,
        operands: sizes.operands,
    })
}

fn parse_launch<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let text = parse_async(parser)?;
    let token = AsyncToken {}.build(parser.context());
    op.operands(parser.resolve_all(&text.after, &vec![token; text.after.len()])?)
        .results(text.token);
    let clusters = if parser.at("clusters") {
        parse_level(parser, "clusters")?
    } else {
        Level::default()
    };
    let blocks = parse_level(parser, "blocks")?;
    let threads = parse_level(parser, "threads")?;
    for level in [&blocks, &threads, &clusters] {
        for axis in 0..3 {
            op.operands(
                level
                    .operands
                    .get(axis)
                    .map(|&size| parser.resolve(size, Type::INDEX))
                    .transpose()?,
            );
        }
    }
    let shared = if parser.eat("dynamic_shared_memory_size") {
        Some(parser.operand()?)
    } else {
        None
    };
    op.operands(
        shared
            .map(|size| parser.resolve(size, Type::I32))
            .transpose()?,
    );
    for key in NAMES {
        if parser.eat(key.name()) {
            parser.expect("(")?;
            key.set_on(op, Some(parser.symbol()?));
            parser.expect(")")?;
        }
    }
    let names = [
        blocks.positions,
        threads.positions,
        blocks.sizes,
        threads.sizes,
        clusters.positions,
        clusters.sizes,
    ]
    .concat();
    let mut arguments = arguments(&names, repeat(Type::INDEX));
    parse_attributions(parser, op, &mut arguments, NO_LISTS)?;
    parser.region(op, &arguments)?;
    parser.attr_dict(op)
}

fn launch_fits_syntax(op: Op<'_>) -> bool {
    let declared = Launch::of(op).and_then(Launch::attributions);
    declared.is_some_and(|declared| declared.fit_syntax(op, NO_LISTS))
}

fn print_launch(printer: &mut Printer<'_>, op: Op<'_>) {
    let Some(op) = Launch::of(op) else { return };
    let Some(entry) = op.body().entry() else {
        return;
    };
    print_async(printer, op.token().is_some(), op.after());
    // Where the positions, the sizes and the operands of each level start.
    for (keyword, positions, sizes, operands) in [
        (" clusters(", 12, 15, 6),
        (" blocks(", 0, 6, 0),
        (" threads(", 3, 9, 3),
    ] {
        if operands < op.sizes().len() {
            let arguments = entry.arguments();
            printer
                .text(keyword)
                .values(arguments.slice(positions..positions + 3));
            print_assignments(
                printer,
                ") in ",
                arguments.slice(sizes..sizes + 3),
                op.sizes().slice(operands..operands + 3),
            );
        }
    }
    if let Some(size) = op.shared_memory_size() {
        printer.text(" dynamic_shared_memory_size ").value(size);
    }
    for key in NAMES {
        if let Some(name) = key.get(*op) {
            printer
                .text(" ")
                .text(key.name())
                .text("(")
                .symbol(name)
                .text(")");
        }
    }
    if let Some(declared) = op.attributions() {
        declared.print(printer, *op, NO_LISTS);
    }
    printer.text(" ").region_without_arguments(op.body());
    printer.attr_dict(
        *op,
        &[
            OPERAND_SEGMENTS,
            WORKGROUP_COUNT.name(),
            NAMES[0].name(),
            NAMES[1].name(),
        ],
    );
}
