use koine_core::typed::*;

fn extract_lane_3_of_a_pair(b: &mut TypedBuilder, pair: F16x2) {
    b.extract::<3, F16x2>(pair);
}

fn bitcast_between_sizes(b: &mut TypedBuilder, x: F64) -> U32 {
    b.bitcast(x)
}

fn apply_a_float_op_to_an_integer(b: &mut TypedBuilder, n: U32) {
    b.saturate(n);
}

fn store_through_a_read_only_pointer(b: &mut TypedBuilder, pointer: Ptr<F32, ReadOnly>, x: F32) {
    b.store(pointer, x);
}

fn main() {}
