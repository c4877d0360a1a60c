//! A dialect with one of everything that can be declared.

use koine_ir::declare::{Flag, Symbol};
use koine_ir::definition::{Derivation, Effects, EffectsOf, Folded, TypeConstraint};
use koine_ir::transform::{Linkage, Rewriter};
use koine_ir::*;

dialect! {
    /// Ops for testing.
    ///
    /// Each shows one trait or effect.
    pub(crate) DIALECT = "demo" {
        ops(Constant, Add, Negate, Same, Allocate, Load, Store, Ballot, Barrier, Sampler, Scope, Lambda, Yield, Branch,
            BranchIf, Global, Entry, Pack, Less),
        types(Pointer, Grid, Named, Token),
        attrs(Range),
        enums(Rounding, Access),
        constants(|builder, value, _| Some(Constant::build(builder, value))),
    }
}

enums! {
    /// A way to round.
    pub(crate) Rounding = "demo.rounding" { Down as "down", Up as "up", Nearest = 7 }
}

flags! {
    /// A kind of access.
    pub(crate) Access = "demo.access" { NONE as "none" = 0, READ as "read" = 1, WRITE as "write" = 2 }
}

types! {
    /// A pointer, with the default syntax.
    pub(crate) Pointer = "demo.pointer"(pointee: Type, access: Option<Access>) {}

    /// A grid of values.
    pub(crate) Grid = "demo.grid"(rows: u32, columns: Option<u32>, element: Type, strides: Vec<i64>) {
        format("`<` dimension($rows) dimension($columns) $element (`,` `strides` `(` items($strides)^ `)`)? `>`"),
        verify(|grid, _| if grid.rows == 0 { Err("a grid needs a row".into()) } else { Ok(()) }),
    }

    /// A type that refers to a symbol.
    pub(crate) Named = "demo.named"(symbol: Attr) {}

    /// A type with no parameters.
    pub(crate) Token = "demo.token"() {}
}

attrs! {
    /// A range of numbers.
    pub(crate) Range = "demo.range"(low: f32, high: Option<f32>, rounding: Option<Rounding>) {
        format("`<` struct(params) `>`"),
    }
}

const POINTEE: Derivation = Derivation::new("the pointee type of", |context, ty| {
    Some(Pointer::of(context, ty)?.pointee)
});

ops! {
    /// Gives a constant.
    pub(crate) Constant = "demo.constant"() -> (result = value) {
        properties(value: Attr),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict $value"),
    }

    /// Adds two integers.
    pub(crate) Add = "demo.add"(lhs, rhs = lhs) -> (sum = lhs) {
        traits(COMMUTATIVE),
        effects(PURE),
        format("operands attr-dict `:` type($sum)"),
        fold(fold_add),
    }

    /// Negates an integer.
    pub(crate) Negate = "demo.negate"(input) -> (output = input) {
        effects(PURE),
        format("$input attr-dict `:` type($input)"),
        rewrite(cancel_negations),
    }

    /// Gives its operand, and may have side effects.
    pub(crate) Same = "demo.same"(input) -> (output = input) {
        format("$input attr-dict `:` type($input)"),
        fold(|op| Some(op.input().into())),
    }

    /// Compares two integers.
    pub(crate) Less = "demo.less"(lhs, rhs = lhs) -> (result: TypeConstraint::I1 = _) {
        effects(PURE),
        format("operands attr-dict `:` type($lhs)"),
    }

    /// Makes a variable.
    pub(crate) Allocate = "demo.allocate"() -> (pointer: Pointer::ANY) {
        effects(ALLOCATE),
        format("attr-dict `:` type($pointer)"),
    }

    /// Reads memory.
    pub(crate) Load = "demo.load"(pointer: Pointer::ANY) -> (value = pointer via POINTEE) {
        properties(volatile: Flag),
        implements(EffectsOf { effects: |op| if op.attr("volatile").is_some() { Effects::UNKNOWN } else { Effects::READ } }),
        format("(`volatile` $volatile^)? $pointer attr-dict `:` type($pointer)"),
    }

    /// Writes memory.
    pub(crate) Store = "demo.store"(pointer: Pointer::ANY, value = pointer via POINTEE) {
        effects(WRITE),
        format("$pointer `,` $value attr-dict `:` type($pointer)"),
    }

    /// Counts the invocations that run it together.
    pub(crate) Ballot = "demo.ballot"() -> (count) { effects(CONVERGENT), format("attr-dict `:` type($count)") }

    /// Waits for the other invocations.
    pub(crate) Barrier = "demo.barrier"() { effects(CONVERGENT), format("attr-dict") }

    /// Gives a value that must stay in its block.
    pub(crate) Sampler = "demo.sampler"() -> (result) {
        traits(BLOCK_LOCAL),
        effects(PURE),
        format("attr-dict `:` type($result)"),
    }

    /// Runs its region once.
    pub(crate) Scope = "demo.scope"() -> (variadic results) {
        regions(body),
        traits(SINGLE_BLOCK),
        effects(NESTED),
        format("(`:` type($results)^)? attr-dict-with-keyword $body"),
    }

    /// Holds a region without running it.
    pub(crate) Lambda = "demo.lambda"() -> (result: TypeConstraint::I1 = _) {
        regions(body),
        effects(PURE),
        format("attr-dict-with-keyword $body"),
    }

    /// Ends a region.
    pub(crate) Yield = "demo.yield"(variadic values) {
        traits(TERMINATOR),
        effects(PURE),
        parents(&["demo.scope", "demo.lambda"]),
        format("attr-dict ($values^ `:` type($values))?"),
    }

    /// Goes to a block, and may mention others.
    pub(crate) Branch = "demo.branch"(variadic arguments) {
        successors(target, variadic mentioned),
        traits(TERMINATOR),
        effects(PURE),
        successor_operands(|op| vec![op.operands()]),
        format("$target (`(` $arguments^ `:` type($arguments) `)`)? (`near` $mentioned^)? attr-dict"),
    }

    /// Goes to one of two blocks.
    pub(crate) BranchIf = "demo.branch_if"(condition: TypeConstraint::I1) {
        successors(yes, no),
        traits(TERMINATOR),
        effects(PURE),
        format("$condition `,` $yes `,` $no attr-dict"),
    }

    /// Declares a variable, which can be seen from outside if it is `exported`.
    pub(crate) Global = "demo.global"() {
        properties(sym_name: Text, r#type: Type, exported: Flag),
        traits(SYMBOL),
        implements(Linkage { is_discardable: |op| op.attr("exported").is_none() }),
        format("(`exported` $exported^)? symbol($sym_name) attr-dict `:` $type"),
    }

    /// Marks functions as entry points.
    pub(crate) Entry = "demo.entry"() { properties(functions: Vec<Symbol>), format("$functions attr-dict") }

    /// Has operands that only their sizes tell apart.
    pub(crate) Pack = "demo.pack"(optional head, variadic tail) -> (optional packed) {
        properties(range: Option<Range>, rounding: Rounding = Rounding::Nearest, count: u32),
        format("(`head` $head^ `:` type($head))? `[` ($tail^ `:` type($tail))? `]` $count (`in` $range^)?
                (`round` keyword($rounding)^)? attr-dict (`->` type($packed)^)?"),
        verify(|op, _| op.require(op.count() as usize >= op.tail().len(), "has more operands than its count")),
    }
}

fn fold_add(op: Add<'_>) -> Option<Folded> {
    let integer = |value: Value<'_>| value.constant()?.as_int(op.context());
    let rhs = integer(op.rhs())?;
    if rhs == 0 {
        return Some(op.lhs().into());
    }
    let sum = integer(op.lhs())? + rhs;
    Some(Attr::integer(op.context(), op.sum().ty(), sum).into())
}

fn cancel_negations(rewriter: &mut Rewriter<'_>, op: OpId) -> Option<()> {
    let outer = Negate::of(rewriter.op(op))?;
    let inner = Negate::defining(outer.input())?;
    let input = inner.input().id();
    rewriter.replace(op, [input]);
    Some(())
}
