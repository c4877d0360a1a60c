//! Kernels, the modules that hold them, and what only they can do.

use super::AddressSpace;
use super::attributions::{Attributions, WORKGROUP_COUNT, parse_attributions};
use crate::common::Shaped;
use crate::common::constraints::{MEMREF, is_float, is_integer};
use koine_ir::declare::{DenseArray, Flag, Key, Property};
use koine_ir::definition::{AttrConstraint, TypeConstraint};
use koine_ir::interfaces::Exit;
use koine_ir::print::Printer;
use koine_ir::syntax::{OpParser, Parsed, function};
use koine_ir::verify::expect_types;
use koine_ir::{
    Attr, Body, Builder, Diagnostic, Dimension, NewOp, Op, OpId, Text, Type, ValueId, Values,
};

pub(super) const KERNEL: Key<Flag> = Key::new("gpu.kernel");
const LISTS: [&str; 2] = [
    Func::WORKGROUP_ATTRIB_ATTRS_KEY.name(),
    Func::PRIVATE_ATTRIB_ATTRS_KEY.name(),
];

const DICTIONARIES: AttrConstraint = AttrConstraint::DICTIONARIES;
const EXTENT: AttrConstraint =
    AttrConstraint::new("an `array<i32>` of three sizes", |context, attr| {
        attr.as_i32_array(context)
            .is_some_and(|sizes| sizes.len() == 3)
    });
const TARGETS: AttrConstraint = AttrConstraint::new("an array of targets", |context, attr| {
    attr.as_array(context)
        .is_some_and(|targets| !targets.is_empty())
});
const NUMBER: TypeConstraint = TypeConstraint::new("a number", |context, ty| {
    ty == Type::INDEX || is_integer(context, ty) || is_float(context, ty)
});
const SHARED_BYTES: TypeConstraint =
    TypeConstraint::new("a `memref<?xi8>` in workgroup memory", |context, ty| {
        let is_shared = |bytes: Shaped<'_>| {
            AddressSpace::read(context, bytes.memory_space) == Some(AddressSpace::Workgroup)
        };
        MEMREF.allows(context, ty)
            && Shaped::of(context, ty).is_some_and(|bytes| {
                bytes.shape == [Dimension::Dynamic] && bytes.element == Type::I8 && is_shared(bytes)
            })
    });

koine_ir::ops! {
    /// Holds the kernels that are compiled together, and what they use.
    pub Module = "gpu.module"() {
        properties(sym_name: Text, targets: Option<Attr> where TARGETS, offloading_handler as "offloadingHandler": Option<Attr>),
        regions(body),
        traits(ISOLATED | SYMBOL | SYMBOL_TABLE | NO_TERMINATOR | SINGLE_BLOCK | GRAPH_REGIONS | NO_REGION_ARGUMENTS),
        format("symbol($sym_name) (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $body"),
        verify(|op, _| op.require(op.body().entry().is_some(), "needs a block in its region")),
    }

    /// Defines a function for the device. The host can launch one that is a `kernel`.
    ///
    /// It may declare memory that lasts while it runs: after `workgroup` what a block shares, and after `private`
    /// what each thread has. The known sizes are those of every launch.
    pub Func = "gpu.func"() {
        properties(
            function_type: Type where AttrConstraint::FUNCTION_TYPE,
            arg_attrs: Option<Attr> where DICTIONARIES,
            res_attrs: Option<Attr> where DICTIONARIES,
            workgroup_attrib_attrs: Option<Attr> where DICTIONARIES,
            private_attrib_attrs: Option<Attr> where DICTIONARIES,
            known_block_size: Option<DenseArray<i32>> where EXTENT,
            known_grid_size: Option<DenseArray<i32>> where EXTENT,
            known_cluster_size: Option<DenseArray<i32>> where EXTENT,
        ),
        regions(body),
        traits(ISOLATED | SYMBOL | FUNCTION), parents(&["gpu.module"]),
        syntax(parse_func, print_func), fits_syntax(func_fits_syntax),
        verify(|op, _| verify_func(op)),
    }

    /// Ends a `gpu.func`, and gives its results.
    pub Return = "gpu.return"(variadic operands) {
        traits(TERMINATOR), effects(PURE), parents(&["gpu.func"]), implements(Exit::RETURN),
        format("attr-dict ($operands^ `:` type($operands))?"),
        verify(|op, scope| match scope.function().and_then(function::signature) {
            Some((_, results)) => expect_types(*op, "its operands", op.operands().types(), results.iter().copied()),
            None => Ok(()),
        }),
    }

    /// Prints numbers from a thread, by a format like that of C.
    pub Printf = "gpu.printf"(variadic args: NUMBER) {
        properties(format: Text),
        effects(WRITE),
        format("$format attr-dict (`,` $args^ `:` type($args))?"),
    }

    /// Gives the workgroup memory whose size the launch sets.
    pub DynamicSharedMemory = "gpu.dynamic_shared_memory"() -> (memory: SHARED_BYTES) {
        traits(SPECULATABLE), effects(PURE),
        format("attr-dict `:` type($memory)"),
    }
}

impl<'a> Func<'a> {
    /// Inserts a kernel for blocks of this size. `fill` builds its body from the parameters.
    pub fn define_kernel(
        builder: &mut Builder<'_>,
        name: &str,
        inputs: &[Type],
        block_size: [i32; 3],
        fill: impl FnOnce(&mut Builder<'_>, &[ValueId]),
    ) -> OpId {
        let context = builder.context();
        let mut new = builder.start(Self::DEF);
        new.attr(function::NAME.name(), Attr::string(context, name));
        Self::FUNCTION_TYPE_KEY.set_on(&mut new, Type::function(context, inputs, &[]));
        Self::KNOWN_BLOCK_SIZE_KEY.set_on(&mut new, Some(block_size.into()));
        KERNEL.set_on(&mut new, true);
        WORKGROUP_COUNT.set_on(&mut new, 0);
        let op = builder.insert(new.inner(Body::with_roots(1)));
        builder.fill(op, inputs, |body, parameters| {
            fill(body, parameters);
            Return::build(body, &[]);
        });
        op
    }

    /// Whether the host can launch it.
    pub fn is_kernel(self) -> bool {
        KERNEL.get(*self)
    }

    /// The arguments that its caller gives, if it has a body.
    pub fn parameters(self) -> Option<Values<'a>> {
        Some(
            self.body()
                .entry()?
                .arguments()
                .slice(0..function::signature(*self)?.0.len()),
        )
    }

    /// The memory that it declares, if it has a body.
    pub fn attributions(self) -> Option<Attributions<'a>> {
        Attributions::of(*self, function::signature(*self)?.0.len())
    }
}

fn verify_func(op: Func<'_>) -> Result<(), Diagnostic> {
    let (inputs, results) = function::signature(*op).unwrap_or_default();
    op.require(op.symbol_name().is_some(), "needs a `sym_name`")?;
    op.require(
        results.is_empty() || !op.is_kernel(),
        "is a kernel, so it cannot have results",
    )?;
    function::verify_attribute_lists(*op, inputs, results)?;
    Attributions::verify(*op, inputs.len())?;
    let Some(parameters) = op.parameters() else {
        return Ok(());
    };
    expect_types(
        *op,
        "the arguments of its entry block",
        parameters.types(),
        inputs.iter().copied(),
    )
}

fn parse_func<'c>(parser: &mut dyn OpParser<'c>, op: &mut NewOp<'c>) -> Parsed<()> {
    let start = parser.next_span();
    let mut signature = function::parse_signature(parser, op)?;
    if signature.arguments.len() != signature.inputs.len() {
        return Err(parser.error(
            parser.span_from(start),
            "each parameter of a `gpu.func` needs a name".into(),
        ));
    }
    Func::FUNCTION_TYPE_KEY.set_on(
        op,
        Type::function(parser.context(), &signature.inputs, &signature.results),
    );
    parse_attributions(parser, op, &mut signature.arguments, LISTS)?;
    KERNEL.set_on(op, parser.eat("kernel"));
    function::parse_rest(parser, op, &signature)
}

fn func_fits_syntax(op: Op<'_>) -> bool {
    let declared = Func::of(op).and_then(Func::attributions);
    declared.is_some_and(|declared| declared.fit_syntax(op, LISTS))
        && op.attr(KERNEL.name()).is_none_or(|mark| mark == Attr::UNIT)
        && function::fits_syntax(op)
}

fn print_func(printer: &mut Printer<'_>, op: Op<'_>) {
    let (inputs, results) = function::signature(op).unwrap_or_default();
    function::print_signature(printer, op, inputs, results);
    if let Some(declared) = Attributions::of(op, inputs.len()) {
        declared.print(printer, op, LISTS);
    }
    if KERNEL.get(op) {
        printer.text(" kernel");
    }
    function::print_rest(
        printer,
        op,
        &[WORKGROUP_COUNT.name(), KERNEL.name(), LISTS[0], LISTS[1]],
    );
}
