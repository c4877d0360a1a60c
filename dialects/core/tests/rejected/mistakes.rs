use koine_core::typed::*;

fn add_a_float_to_an_integer(b: &mut TypedBuilder, x: F32, n: U32) {
    b.add(x, n); // error: expected `F32`, found `U32`
}

fn add_floats_of_two_widths(b: &mut TypedBuilder, x: F32, y: F64) {
    b.add(x, y); // error: expected `F32`, found `F64`
}

fn take_an_untyped_value_unchecked(b: &mut TypedBuilder, n: U32) -> F32 {
    b.abs(F32(n.id())) // error: contains private fields
}

fn extract_lane_3_of_a_pair(b: &mut TypedBuilder, pair: F16x2) {
    b.extract::<3, F16x2>(pair); // error: has no lane 3
}

fn bitcast_between_sizes(b: &mut TypedBuilder, x: F64) -> U32 {
    b.bitcast(x) // error: expected `64`, found `32`
}

fn apply_a_float_op_to_an_integer(b: &mut TypedBuilder, n: U32) {
    b.saturate(n); // error: U32` holds no floats
}

fn store_through_a_read_only_pointer(b: &mut TypedBuilder, pointer: Ptr<F32, ReadOnly>, x: F32) {
    b.store(pointer, x); // error: expected `Ptr<F32>`, found `Ptr<F32, ReadOnly>`
}
