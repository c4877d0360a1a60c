//! The dialect, with its rules and folds.

use crate::evaluate::{ARITHMETIC, PRINT, fold_numbers};
use koine::ir::declare::Symbol;
use koine::ir::definition::TypeConstraint;
use koine::ir::interfaces::CallLike;
use koine::ir::syntax::function;
use koine::ir::verify::{Scope, expect_types};
use koine::ir::{Attr, Diagnostic, Value, attrs, dialect, families, members, ops, types};

dialect! {
    /// Rows of numbers.
    pub DIALECT = "rows" {
        ops(Constant, Count, Stretch, Add, Mul, Sum, Call, Print),
        types(Row),
        attrs(Numbers),
        constants(|builder, value, ty| {
            let numbers = Numbers::of(builder.context(), value)?;
            Some(Constant::build(builder, ty, numbers))
        }),
    }
}

types! {
    /// So many `f32`.
    pub Row = "rows.row"(length: u32) {
        verify(|row, _| match row.length {
            1..=65_536 => Ok(()),
            _ => Err("a row has from 1 to 65536 numbers".into()),
        }),
    }
}

attrs! {
    /// The numbers in a row.
    pub Numbers = "rows.numbers"(values: Vec<f32>) {}
}

const SINGLE: TypeConstraint =
    TypeConstraint::only("a row of one", |context| Row { length: 1 }.build(context));

/// The length of a row.
pub fn length(row: Value<'_>) -> u32 {
    Row::of(row.context(), row.ty()).map_or(0, |row| row.length)
}

families! {
    /// Combines two rows, number by number.
    pub Binary(lhs: Row::ANY, rhs = lhs) -> (result = lhs) {
        traits(COMMUTATIVE | SPECULATABLE), effects(PURE), implements(ARITHMETIC),
        format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
        fold_with(|op, constants| fold_numbers(*op, constants)),
    }
}

members! {
    /// Adds.
    pub Add: Binary = "rows.add" {}
    /// Multiplies.
    pub Mul: Binary = "rows.mul" {}
}

ops! {
    /// Gives a fixed row.
    pub Constant = "rows.constant"() -> (row: Row::ANY) {
        properties(value: Numbers),
        traits(CONSTANT), effects(PURE), implements(ARITHMETIC),
        format("` ` $value attr-dict `:` type($row)"),
        verify_types(|op| {
            op.require(op.value().values.len() == length(op.row()) as usize, "needs a number for each place")
        }),
    }

    /// Gives 0, 1, 2 and so on.
    pub Count = "rows.count"() -> (row: Row::ANY) {
        effects(PURE), implements(ARITHMETIC),
        format("attr-dict `:` type($row)"),
    }

    /// Repeats one number.
    pub Stretch = "rows.stretch"(number: SINGLE) -> (row: Row::ANY) {
        effects(PURE), implements(ARITHMETIC),
        format("$number attr-dict `:` type($row)"),
    }

    /// Adds up a row, from its first number to its last.
    pub Sum = "rows.sum"(row: Row::ANY) -> (sum: SINGLE = _) {
        effects(PURE), implements(ARITHMETIC),
        format("$row attr-dict `:` type($row)"),
        fold_with(|op, constants| fold_numbers(*op, constants)),
    }

    /// Calls a function of rows.
    pub Call = "rows.call"(variadic arguments: Row::ANY) -> (result: Row::ANY) {
        properties(callee: Symbol),
        implements(CallLike::to(Call::CALLEE_KEY)),
        format("$callee `(` $arguments `)` attr-dict `:` functional-type($arguments, results)"),
        verify(verify_call),
    }

    /// Prints each number on a line of its own.
    pub Print = "rows.print"(row: Row::ANY) {
        effects(WRITE), implements(PRINT),
        format("$row attr-dict `:` type($row)"),
    }
}

fn verify_call(op: Call<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let callee = scope.resolve(*op, Attr::symbol(op.context(), op.callee()))?;
    let (inputs, results) = function::signature(callee).unwrap_or_default();
    let given = op.arguments().types();
    let taken = op.results().types();
    expect_types(*op, "its arguments", given, inputs.iter().copied())?;
    expect_types(*op, "its result", taken, results.iter().copied())
}
