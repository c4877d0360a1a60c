//! Where memory is, and which part of a GPU runs a loop.

use koine_ir::Attr;
use koine_ir::declare::{Case, Parameter};
use koine_ir::print::Printer;
use koine_ir::syntax::{Parsed, Parser};
use koine_ir::{Param, Type};

koine_ir::enums! {
    /// The memory that a memref is in.
    pub AddressSpace = "gpu.address_space" {
        /// That of the device.
        Global as "global" = 1,
        /// That which the threads of a block share.
        Workgroup as "workgroup" = 2,
        /// That of one thread.
        Private as "private" = 3,
    }

    /// The memory that a buffer should be moved to.
    pub MemorySpaceMapping = "gpu.memory_space" { Global as "global" = 1, Workgroup as "workgroup" = 2, Private as "private" = 3 }

    /// What runs the rounds of a loop.
    pub Processor = "gpu.processor".stored_as(Type::I64) {
        BlockX as "block_x", BlockY as "block_y", BlockZ as "block_z",
        ThreadX as "thread_x", ThreadY as "thread_y", ThreadZ as "thread_z",
        /// One thread runs them all.
        Sequential as "sequential",
    }
}

macro_rules! mappings {
    ($(#[doc = $doc:literal] $mapping:ident = $name:literal;)*) => {
        koine_ir::enums! {$(
            #[doc = $doc]
            pub $mapping = $name {
                X as "x", Y as "y", Z as "z",
                Linear0 as "linear_dim_0", Linear1 as "linear_dim_1", Linear2 as "linear_dim_2", Linear3 as "linear_dim_3",
                Linear4 as "linear_dim_4", Linear5 as "linear_dim_5", Linear6 as "linear_dim_6", Linear7 as "linear_dim_7",
                Linear8 as "linear_dim_8", Linear9 as "linear_dim_9",
            }
        )*}
    };
}

mappings! {
    /// The axis of the blocks that a loop is spread over.
    BlockMapping = "gpu.block";
    /// The axis of the threads that a loop is spread over.
    ThreadMapping = "gpu.thread";
    /// The axis of the subgroups that a loop is spread over.
    WarpMapping = "gpu.warp";
    /// The axis of the groups of subgroups that a loop is spread over.
    WarpgroupMapping = "gpu.warpgroup";
    /// The axis of the lanes that a loop is spread over.
    LaneMapping = "gpu.lane";
}

koine_ir::attrs! {
    /// The processors that a loop may be spread over, one in each bit.
    pub MappingMask = "gpu.mask"(mask: u64) {}

    /// How one loop of an `scf.parallel` is spread: `map` gives its counter from the processor's id, and `bound` the
    /// number of processors from that of its rounds.
    pub LoopMapping = "gpu.loop_dim_map"(processor: Processor, map: Attr, bound: Attr) {
        syntax(parse_loop_mapping, print_loop_mapping),
        verify(|mapping, context| match (mapping.map.as_affine_map(context), mapping.bound.as_affine_map(context)) {
            (Some(_), Some(_)) => Ok(()),
            _ => Err("`map` and `bound` must be affine maps".into()),
        }),
    }
}

const FIELDS: [&str; 3] = ["processor", "map", "bound"];

fn parse_loop_mapping(parser: &mut dyn Parser<'_>) -> Parsed<Vec<Param>> {
    let context = parser.context();
    let start = parser.next_span();
    let mut params = [None, None, None];
    parser.list("<", ">", &mut |parser| {
        let Some(field) =
            (0..FIELDS.len()).find(|&field| params[field].is_none() && parser.eat(FIELDS[field]))
        else {
            return Err(parser.expected("the name of a parameter"));
        };
        parser.expect("=")?;
        params[field] = match field {
            0 => Processor::from_value(parser.enumerant(Processor::DEF)?)
                .map(|processor| processor.write(context)),
            _ => Some(Param::Attr(Attr::affine_map(context, parser.affine_map()?))),
        };
        Ok(())
    })?;
    let params: Option<_> = params.into_iter().collect();
    params.ok_or_else(|| {
        parser.error(
            parser.span_from(start),
            "expected a `processor`, a `map` and a `bound`".into(),
        )
    })
}

fn print_loop_mapping(printer: &mut Printer<'_>, params: &[Param]) {
    let context = printer.context();
    printer
        .text("<")
        .list(FIELDS.into_iter().zip(params), |printer, (name, param)| {
            printer.text(name).text(" = ");
            match param.as_attr().and_then(|map| map.as_affine_map(context)) {
                Some(map) => printer.affine_map(map),
                None => printer.optional(Processor::read(context, param), |printer, processor| {
                    printer.text(processor.name())
                }),
            }
        });
    printer.text(">");
}
