use koine_core::typed::*;

fn add_a_float_to_an_integer(b: &mut TypedBuilder, x: F32, n: U32) {
    b.add(x, n);
}

fn add_floats_of_two_widths(b: &mut TypedBuilder, x: F32, y: F64) {
    b.add(x, y);
}

fn take_an_untyped_value_unchecked(b: &mut TypedBuilder, value: koine_ir::ValueId) -> F32 {
    b.abs(F32(value))
}

fn main() {}
