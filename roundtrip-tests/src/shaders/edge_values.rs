//! The operands that an op is tried on.

use super::signatures::Signature;
use crate::Random;
use koine_core::Number;
use koine_core::types::Scalar;

/// How many combinations of three or more operands are drawn. Fewer operands get every combination.
const DRAWN: usize = 64;
const VECTOR_ROWS: usize = 14;

/// Denormals are left out, since a target may take them as zero.
fn edges(scalar: Scalar) -> Vec<Number> {
    if scalar.is_bool() {
        return vec![false.into(), true.into()];
    }
    let width = i128::from(scalar.width());
    if scalar.is_integer() {
        let top = 1 << (width - 1);
        let pattern = 0x0123_4567_89ab_cdef_i128;
        let values = [
            0,
            1,
            7,
            -1,
            -7,
            top,
            top - 1,
            width - 1,
            width,
            width + 1,
            1 << (width - 2),
            pattern,
            -pattern,
        ];
        return values.map(|value| Number::from_int(scalar, value)).into();
    }
    let greatest =
        Number::from_bits(scalar, Number::from_float(scalar, f64::INFINITY).bits() - 1).as_float();
    let values = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        -2.5,
        0.3,
        1.5,
        0.001,
        100.25,
        -greatest,
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    values.map(|value| Number::from_float(scalar, value)).into()
}

/// The floats on both sides of the ends of each integer type.
fn conversion_edges(float: Scalar) -> impl Iterator<Item = Number> {
    let limits = Scalar::ALL
        .into_iter()
        .filter(|scalar| scalar.is_integer())
        .map(move |integer| Number::conversion_limits(float, integer));
    let limits = limits
        .flat_map(|(least, greatest)| [least, greatest])
        .filter(|limit| limit.as_bool());
    limits.flat_map(move |limit| [limit, Number::from_bits(float, limit.bits() + 1)])
}

/// For each invocation, the numbers of each operand.
pub(super) fn rows(signature: &Signature) -> Vec<Vec<Vec<Number>>> {
    let operands = &signature.operands;
    let mut random = Random(1);
    let mut pools: Vec<_> = operands
        .iter()
        .map(|form| edges(form.column.scalar))
        .collect();
    if signature.is_geometry {
        // Sums of products of these are exact, in any order.
        pools.fill(
            (-2..=2)
                .map(|value| Number::from_int(operands[0].column.scalar, value))
                .collect(),
        );
    } else if let ([only], true) = (&mut pools[..], operands[0].column.scalar.is_float()) {
        only.extend(conversion_edges(operands[0].column.scalar));
    } else if let [.., offset, count] = &mut pools[..]
        && operands.len() > 2
        && operands[operands.len() - 2..]
            .iter()
            .all(|form| form.column == Scalar::U32.lanes(1))
    {
        let width = operands[0].column.scalar.width();
        for pool in [offset, count] {
            pool.extend([0, 3, width / 2, width - 1, width, u32::MAX].map(Number::from));
        }
    }
    let combinations: Vec<Vec<Number>> = match &pools[..] {
        [only] if !signature.is_geometry => only.iter().map(|&x| vec![x]).collect(),
        [left, right] if !signature.is_geometry => left
            .iter()
            .flat_map(|&x| right.iter().map(move |&y| vec![x, y]))
            .collect(),
        _ => (0..DRAWN)
            .map(|_| pools.iter().map(|pool| random.pick(pool)).collect())
            .collect(),
    };
    // The lanes of one row take consecutive combinations.
    let lanes = operands
        .iter()
        .map(|form| form.numbers())
        .max()
        .unwrap_or(1);
    let row = |first: usize| {
        let number = |operand: usize, lane: usize| {
            combinations[(first + lane) % combinations.len()][operand]
        };
        operands
            .iter()
            .enumerate()
            .map(|(operand, form)| {
                (0..form.numbers())
                    .map(|lane| number(operand, lane))
                    .collect()
            })
            .collect()
    };
    // Scalars have tried every combination, so vectors take a sample that is spread over them.
    let step = if lanes == 1 {
        1
    } else {
        lanes.max(combinations.len() / VECTOR_ROWS)
    };
    (0..combinations.len()).step_by(step).map(row).collect()
}
