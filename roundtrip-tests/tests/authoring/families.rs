//! Families, keys, and a dialect that is made at run time, as the manual shows them.

use koine_ir::declare::{Flag, Key};
use koine_ir::definition::{Dialect, OpDef, Registry, TypeConstraint, ValueDef};
use koine_ir::{Body, Builder, Context, InsertPoint, Location, Type, families, members, verify};

families! {
    /// Arithmetic on two values.
    pub(crate) Binary(lhs, rhs = lhs) -> (result = lhs) {
        effects(PURE),
        format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
    }
}

members! {
    /// Adds.
    pub(crate) Add: Binary = "calc.add" { traits(COMMUTATIVE) }
    /// Subtracts.
    pub(crate) Sub: Binary = "calc.sub" {}
}

static CALC: Dialect = Dialect::new("calc", "Arithmetic.").ops(&[Add::DEF, Sub::DEF]);

const EXACT: Key<Flag> = Key::new("calc.exact");

#[test]
fn a_view_knows_its_member_and_a_key_its_attribute() {
    let context = Context::new(Registry::new().register(&CALC).unwrap());
    let mut body = Body::new();
    let block = body.create_block();
    let x = body.add_argument(block, Type::F32, Location::Unknown);
    let mut builder = Builder::new(&context, &mut body, InsertPoint::End(block));
    let sum = Add::build(&mut builder, x, x);
    let difference = Sub::build(&mut builder, x, x);
    assert!(Add::defining(builder.value(difference)).is_none());

    let op = Add::defining(builder.value(sum)).unwrap().id();
    assert!(!EXACT.get(body.op(&context, op)));
    EXACT.set_in(&context, &mut body, op, true);
    assert!(EXACT.get(body.op(&context, op)));
}

/// A dialect with one op, which takes a value of `width` bits.
fn sink_dialect(width: u32) -> Dialect {
    let op = OpDef::new("", "Takes a value.").with_parts(|store, parts| {
        let fits = move |context: &Context, ty: Type| ty.bit_width(context) == Some(width);
        let words = store.text(format!("a type of {width} bits"));
        let constraint = TypeConstraint::matching(words, store.keep(fits));
        parts.name = store.text(format!("sink.take{width}"));
        parts.operands.push(ValueDef::new("input", constraint));
    });
    Dialect::new("sink", "").with_parts(|store, parts| parts.ops.push(store.keep(op)))
}

#[test]
fn a_dialect_made_at_run_time_is_verified() {
    let context = Context::new(Registry::new().register(&sink_dialect(8)).unwrap());
    let text = r#"func.func @f(%x: i8, %y: i32) {
        "sink.take8"(%x) : (i8) -> ()
        "sink.take8"(%y) : (i32) -> ()
        return
    }"#;
    let module = koine_parser::parse(&context, "test.mlir", text, Default::default()).unwrap();
    let errors = verify::verify(&module).unwrap_err();
    assert_eq!(errors.len(), 1);
    assert_eq!(
        errors[0].message(),
        "`sink.take8` needs `input` to be a type of 8 bits, not `i32`"
    );
}
