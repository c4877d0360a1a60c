//! The index dialect: arithmetic on `index` that assumes no width.

use crate::arith::{self, IntPredicate, SIGNED_DIVISION, UNSIGNED_DIVISION};
use crate::common::constraints::{I1, INDEX, is_integer};
use crate::scalar::Elementwise::{Any, CheckedInts, Chosen, IntTest, Ints};
use crate::scalar::Law::{Absorbs, Cancels, Idempotent, Keeps};
use crate::scalar::{
    Function, Int, Laws, Scalar, Special, constant_lanes, convert, fold_elementwise,
};
use koine_ir::declare::Index;
use koine_ir::definition::{Folded, Folds, TypeConstraint};
use koine_ir::{Attr, Builder, Op, Type, ValueId, dialect, enums, families, members, ops};

dialect! {
    /// Arithmetic on `index`. An op is folded only where its result is the same for 32 and for 64 bits.
    pub DIALECT = "index" {
        ops(
            Constant, BoolConstant, SizeOf, Cmp, CastS, CastU, Add, Sub, Mul, DivS, DivU, CeilDivS, CeilDivU,
            FloorDivS, RemS, RemU, MaxS, MaxU, MinS, MinU, Shl, ShrS, ShrU, And, Or, XOr,
        ),
        enums(Predicate),
        constants(build_constant),
        open(),
    }
}

const ZERO: Special = Special::Int(0);
const ONE: Special = Special::Int(1);
const INTEGER_OR_INDEX: TypeConstraint =
    TypeConstraint::new("an integer or `index`", |context, ty| {
        ty == Type::INDEX || is_integer(context, ty)
    });

enums! {
    /// A comparison of indices.
    pub Predicate = "index.cmp_predicate".unbracketed() {
        Eq as "eq", Ne as "ne",
        Slt as "slt", Sle as "sle", Sgt as "sgt", Sge as "sge",
        Ult as "ult", Ule as "ule", Ugt as "ugt", Uge as "uge",
    }
}

impl From<Predicate> for IntPredicate {
    fn from(predicate: Predicate) -> Self {
        Self::from_value(predicate.value()).expect("the two have the same cases")
    }
}

families! {
    /// An operation on two indices.
    pub Binary(lhs: INDEX, rhs: INDEX) -> (result: INDEX = _) {
        effects(PURE),
        format("$lhs `,` $rhs attr-dict"),
        fold_with(|op, constants| fold_at_any_width(*op, constants)),
    }

    /// A cast between `index` and an integer.
    pub Cast(input: INTEGER_OR_INDEX) -> (output: INTEGER_OR_INDEX) {
        traits(SPECULATABLE),
        effects(PURE),
        format("$input attr-dict `:` type($input) `to` type($output)"),
        verify_types(|op| {
            let is_from_index = op.input().ty() == Type::INDEX;
            op.require(is_from_index != (op.output().ty() == Type::INDEX), "needs just one of its types to be `index`")
        }),
        fold_with(|op, constants| fold_at_any_width(*op, constants)),
    }
}

members! {
    /// Adds, and wraps.
    pub Add: Binary = "index.add" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::add), Laws(&[Keeps(ZERO)])) }
    /// Subtracts, and wraps.
    pub Sub: Binary = "index.sub" { traits(SPECULATABLE), implements(Ints(Int::subtract), Laws(&[Keeps(ZERO), Cancels])) }
    /// Multiplies, and wraps.
    pub Mul: Binary = "index.mul" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::multiply), Laws(&[Keeps(ONE), Absorbs(ZERO)])) }
    /// Divides with signs, rounding toward zero.
    pub DivS: Binary = "index.divs" { implements(CheckedInts(Int::divide_signed), SIGNED_DIVISION) }
    /// Divides without signs, rounding down.
    pub DivU: Binary = "index.divu" { implements(CheckedInts(Int::divide_unsigned), UNSIGNED_DIVISION) }
    /// Divides with signs, rounding up.
    pub CeilDivS: Binary = "index.ceildivs" { implements(CheckedInts(Int::divide_signed_up), SIGNED_DIVISION) }
    /// Divides without signs, rounding up.
    pub CeilDivU: Binary = "index.ceildivu" { implements(CheckedInts(Int::divide_unsigned_up), UNSIGNED_DIVISION) }
    /// Divides with signs, rounding down.
    pub FloorDivS: Binary = "index.floordivs" { implements(CheckedInts(Int::divide_signed_down), SIGNED_DIVISION) }
    /// Gives what `index.divs` leaves over.
    pub RemS: Binary = "index.rems" { implements(CheckedInts(Int::remainder_signed), SIGNED_DIVISION) }
    /// Gives what `index.divu` leaves over.
    pub RemU: Binary = "index.remu" { implements(CheckedInts(Int::remainder_unsigned), UNSIGNED_DIVISION) }
    /// Gives the greater, with signs.
    pub MaxS: Binary = "index.maxs" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::max_signed), Laws(&[Idempotent])) }
    /// Gives the greater, without signs.
    pub MaxU: Binary = "index.maxu" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::max_unsigned), Laws(&[Idempotent])) }
    /// Gives the lesser, with signs.
    pub MinS: Binary = "index.mins" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::min_signed), Laws(&[Idempotent])) }
    /// Gives the lesser, without signs.
    pub MinU: Binary = "index.minu" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::min_unsigned), Laws(&[Idempotent])) }
    /// Shifts left.
    pub Shl: Binary = "index.shl" { traits(SPECULATABLE), implements(CheckedInts(Int::shift_left), Laws(&[Keeps(ZERO)])) }
    /// Shifts right, and fills with the sign.
    pub ShrS: Binary = "index.shrs" { traits(SPECULATABLE), implements(CheckedInts(Int::shift_right_signed), Laws(&[Keeps(ZERO)])) }
    /// Shifts right, and fills with zeros.
    pub ShrU: Binary = "index.shru" { traits(SPECULATABLE), implements(CheckedInts(Int::shift_right_unsigned), Laws(&[Keeps(ZERO)])) }
    /// Keeps the bits that both have.
    pub And: Binary = "index.and" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::and), Laws(&[Absorbs(ZERO), Idempotent])) }
    /// Keeps the bits that either has.
    pub Or: Binary = "index.or" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::or), Laws(&[Keeps(ZERO), Idempotent])) }
    /// Keeps the bits that just one has.
    pub XOr: Binary = "index.xor" { traits(COMMUTATIVE | SPECULATABLE), implements(Ints(Int::xor), Laws(&[Keeps(ZERO), Cancels])) }

    /// Casts to or from `index`. Widening fills with the sign.
    pub CastS: Cast = "index.casts" { implements(Any(convert::from_signed)) }
    /// Casts to or from `index`. Widening fills with zeros.
    pub CastU: Cast = "index.castu" { implements(Any(convert::from_unsigned)) }
}

ops! {
    /// Gives an index.
    pub Constant = "index.constant"() -> (result: INDEX = _) {
        properties(value: Index),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict $value"),
        result_name(|op, name| name.push_str(&format!("idx{}", Constant::VALUE_KEY.get(op)))),
    }

    /// Gives a truth value, as a comparison of constants does.
    pub BoolConstant = "index.bool.constant"() -> (result: I1 = _) {
        properties(value: bool),
        traits(CONSTANT),
        effects(PURE),
        format("attr-dict $value"),
        result_name(|op, name| name.push_str(if BoolConstant::VALUE_KEY.get(op) { "true" } else { "false" })),
    }

    /// Gives the number of bits in an index on the target.
    pub SizeOf = "index.sizeof"() -> (result: INDEX = _) {
        traits(SPECULATABLE),
        effects(PURE),
        format("attr-dict"),
        implements(Any(|_, index| Some(Scalar::index(index.width().into())))),
    }

    /// Compares indices.
    pub Cmp = "index.cmp"(lhs: INDEX, rhs: INDEX) -> (result: I1 = _) {
        properties(predicate as "pred": Predicate),
        traits(SPECULATABLE),
        effects(PURE),
        format("$pred `(` $lhs `,` $rhs `)` attr-dict"),
        implements(Chosen(|op| Some(IntTest(IntPredicate::from(Cmp::PREDICATE_KEY.read(op)?).test())))),
        fold_with(|op, constants| fold_at_any_width(*op, constants)),
        fold(compare_with_itself),
    }
}

fn build_constant(builder: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    if let Some(truth) = value.as_bool() {
        return Some(BoolConstant::build(builder, truth));
    }
    match value.as_int(builder.context()) {
        Some(number) if ty == Type::INDEX => Some(Constant::build(builder, number as i64)),
        _ => arith::build_constant(builder, value, ty),
    }
}

fn compare_with_itself(op: Cmp<'_>) -> Option<Folded> {
    if op.lhs() != op.rhs() {
        return None;
    }
    Some(Attr::bool(IntPredicate::from(op.predicate()).is_reflexive()).into())
}

fn fold_at_any_width(op: Op<'_>, constants: &[Option<Attr>]) -> Option<Folds> {
    if !constants.contains(&None) && depends_on_width(op, constants)? {
        return None;
    }
    fold_elementwise(op, constants)
}

/// Whether the op would compute something else from these constants if an index had 32 bits.
fn depends_on_width(op: Op<'_>, constants: &[Option<Attr>]) -> Option<bool> {
    let narrowed = |number: Scalar, ty: Type| match number {
        Scalar::Int(int) if ty == Type::INDEX => Scalar::Int(Int::new(int.signed(), 32)),
        other => other,
    };
    let mut wide = Vec::new();
    let mut narrow = Vec::new();
    for (operand, &constant) in op.operands().zip(constants) {
        let number = *constant_lanes(op.context(), constant?)?.first()?;
        wide.push(number);
        narrow.push(narrowed(number, operand.ty()));
    }
    let function = Function::of(op, 0)?;
    let result = op.result(0).ty();
    Some(
        narrowed(function.apply(&wide).ok()?, result)
            != narrowed(function.apply(&narrow).ok()?, result),
    )
}
