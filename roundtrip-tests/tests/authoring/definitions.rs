//! Mistakes in definitions, and what the macros give.

use crate::demo::{self, Access, Grid, Pack, Pointer, Range, Rounding};
use koine_ir::definition::*;
use koine_ir::*;

const ANY: TypeConstraint = TypeConstraint::ANY;
const OP: OpDef = OpDef::new("bad.op", "");
const X: ValueDef = ValueDef::new("x", ANY);
const UNARY: OpDef = OP.operands(&[X]);
const INT: ParamDef = ParamDef::new("n", ParamKind::Int);
const TYPE: DataDef = DataDef::new("bad.type", "").params(&[INT]);
const TWO_OPTIONAL: DataDef = TYPE.params(&[
    INT.optional(),
    ParamDef::new("m", ParamKind::Int).optional(),
]);

static BAD_OPS: &[OpDef] = &[
    OpDef::new("other.op", ""),
    UNARY.results(&[X]),
    OP.operands(&[X.same_as("y")]),
    OP.regions(&[PartDef::new("a").variadic(), PartDef::new("b")]),
    UNARY.traits(Traits::CONSTANT),
    OP.traits(Traits::SYMBOL),
    OP.fold(|_| None),
    UNARY.format("$y attr-dict"),
    UNARY.format("attr-dict"),
    UNARY.format("$x attr-dict"),
    UNARY.format("$x `:` type($x)"),
    UNARY.format("($x^)? attr-dict type($x)"),
];

static BAD_TYPES: &[DataDef] = &[
    TYPE.params(&[INT, INT]),
    TYPE.format("$n"),
    TYPE.format("`<` `>`"),
    TYPE.format("`<` $n $n `>`"),
    TYPE.format("`<` $m `>`"),
    TYPE.format("`<` items($n) `>`"),
    TYPE.format("`<` (`,` $n^)? `>`"),
    TYPE.format("`<` $n `>"),
    TYPE.format("`<` struct($n) `,` `>`"),
    TWO_OPTIONAL.format("`<` $n $m `>`"),
    TWO_OPTIONAL.format("`<` (`,` $n^)? (`,` $m^)? `>`"),
];

#[test]
fn registration_names_the_definition_and_the_mistake() {
    const BAD: Dialect = Dialect::new("bad", "");
    let mut dialects = Vec::new();
    for op in BAD_OPS {
        dialects.push(BAD.with_parts(|_, parts| parts.ops.push(op)));
    }
    for ty in BAD_TYPES {
        dialects.push(BAD.with_parts(|_, parts| parts.types.push(ty)));
    }
    dialects.push(BAD.with_parts(|store, parts| parts.ops = vec![store.keep(OP), store.keep(OP)]));
    dialects.push(Dialect::new("func", ""));
    let mut mistakes = Vec::new();
    for dialect in &dialects {
        mistakes.push(Registry::new().register(dialect).unwrap_err().to_string());
    }
    insta::assert_snapshot!(mistakes.join("\n"));
}

#[test]
fn accessors_give_back_what_build_took() {
    let context = Context::new(&crate::registry());
    let mut body = Body::new();
    let block = body.create_block();
    let pointer = Pointer {
        pointee: Type::F32,
        access: Some(Access::READ | Access::WRITE),
    }
    .build(&context);
    let [a, b] = [Type::I32, pointer].map(|ty| body.add_argument(block, ty, Location::Unknown));
    let builder = &mut Builder::new(&context, &mut body, InsertPoint::End(block));
    let range = Range {
        low: -0.5,
        high: None,
        rounding: Some(Rounding::Up),
    };
    let full = Pack::build(
        builder,
        Some(a),
        &[b, a],
        Some(Type::I8),
        Some(range.clone()),
        Rounding::Down,
        u32::MAX,
    );
    let bare = Pack::build(builder, None, &[b], None, None, Rounding::Nearest, 1);
    let loaded = demo::Load::build(builder, b, true);
    let less = demo::Less::build(builder, a, a);

    let full = Pack::of(builder.op(full)).unwrap();
    let bare = Pack::of(builder.op(bare)).unwrap();
    assert_eq!(
        (full.head().map(Value::id), full.tail().ids().collect()),
        (Some(a), vec![b, a])
    );
    assert_eq!(
        (full.range(), full.rounding(), full.count()),
        (Some(range), Rounding::Down, u32::MAX)
    );
    assert_eq!(full.packed().map(Value::ty), Some(Type::I8));
    assert_eq!(
        (bare.head(), bare.tail().len(), bare.packed(), bare.range()),
        (None, 1, None, None)
    );
    assert_eq!(
        [loaded, less].map(|value| builder.value(value).ty()),
        [Type::F32, Type::I1]
    );
    assert!(
        demo::Load::defining(builder.value(loaded))
            .unwrap()
            .volatile()
    );
    assert_eq!(Grid::of(&context, pointer), None);
}

#[test]
fn a_view_refuses_an_op_that_lacks_its_parts() {
    let context = Context::new(&crate::registry());
    let mut body = Body::new();
    let op = NewOp::new(&context, demo::Add::DEF, Location::Unknown)
        .result(Type::I32)
        .create(&mut body);
    assert_eq!(demo::Add::of(body.op(&context, op)), None);
}

struct Cost(u32);

impl Interface for Cost {
    fn name(&self) -> &'static str {
        "Cost"
    }
}

#[test]
fn an_interface_can_be_attached_to_the_op_of_another_crate() {
    let context = Context::new(crate::registry().attach(dialects::func::Call::DEF, &Cost(20)));
    let mut body = Body::new();
    let [call, load] = [dialects::func::Call::DEF, demo::Load::DEF]
        .map(|def| NewOp::new(&context, def, Location::Unknown).create(&mut body));
    assert_eq!(
        [call, load].map(|op| body.op(&context, op).interface::<Cost>().map(|cost| cost.0)),
        [Some(20), None]
    );
    assert!(body.op(&context, load).interface::<EffectsOf>().is_some());
}
