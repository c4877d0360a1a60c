//! Finds every overload of every op that computes, by asking the dialect which operands it takes.

use super::source::Form;
use koine_core::builtins::{Builtin, Geometry};
use koine_core::types::{Scalar, Shape};
use koine_ir::Context;

/// An op that computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Computation {
    Builtin(Builtin),
    Convert,
    Bitcast,
}

/// The ops that take one list of operands, each with its results.
#[derive(Clone, Debug)]
pub(super) struct Signature {
    pub(super) operands: Vec<Form>,
    pub(super) ops: Vec<(Computation, Vec<Form>)>,
    /// Whether the ops combine the floats of whole vectors. WGSL promises nothing of those at the edges.
    pub(super) is_geometry: bool,
}

impl Signature {
    pub(super) fn results(&self) -> impl Iterator<Item = Form> {
        self.ops.iter().flat_map(|(_, results)| results).copied()
    }
}

pub(super) fn computing_builtins() -> impl Iterator<Item = Builtin> {
    use Builtin::*;
    Builtin::all().filter(|builtin| {
        matches!(
            builtin,
            Binary(_) | Compare(_) | Unary(_) | Math(_) | Geometry(_) | Bits(_) | Flag(_) | Pack(_)
        )
    })
}

/// The signatures that are about `scalar`. An op that works lane by lane is tried on one lane and on three.
pub(super) fn signatures(context: &Context, scalar: Scalar) -> Vec<Signature> {
    let mut found = Vec::new();
    for operands in candidates(scalar) {
        let is_tried = |builtin: &Builtin| {
            matches!(builtin, Builtin::Geometry(_) | Builtin::Pack(_))
                || operands.iter().all(|form| form.column.lanes % 2 == 1)
        };
        let fitting = computing_builtins().filter(is_tried).filter_map(|builtin| {
            let results =
                builtin.result_types(context, operands.iter().map(|form| form.ty(context)))?;
            Some((
                Computation::Builtin(builtin),
                results.iter().map(|&ty| Form::of(context, ty)).collect(),
            ))
        });
        let (geometry, others) = fitting.partition(|(op, _)| {
            scalar.is_float() && matches!(op, Computation::Builtin(Builtin::Geometry(op)) if *op != Geometry::Transpose)
        });
        found.push(Signature {
            operands: operands.clone(),
            ops: others,
            is_geometry: false,
        });
        found.push(Signature {
            operands,
            ops: geometry,
            is_geometry: true,
        });
    }
    found.extend((1..=4).map(|lanes| casts(scalar.lanes(lanes))));
    found.retain(|signature| !signature.ops.is_empty());
    found
}

fn candidates(scalar: Scalar) -> Vec<Vec<Form>> {
    let mut lists = Vec::new();
    let [one, word, truth] =
        [scalar, Scalar::U32, Scalar::Bool].map(|scalar| Form::from(scalar.lanes(1)));
    for lanes in 1..=4 {
        let [t, truths, words, integers, shorts] =
            [scalar, Scalar::Bool, Scalar::U32, Scalar::I32, Scalar::I16]
                .map(|scalar| Form::from(scalar.lanes(lanes)));
        lists.extend([
            vec![t],
            vec![t, t],
            vec![t, t, t],
            vec![t, t, one],
            vec![truth, t, t],
            vec![truths, t, t],
        ]);
        lists.extend([
            vec![t, words],
            vec![t, integers],
            vec![t, shorts],
            vec![t, word, word],
            vec![t, t, word, word],
        ]);
    }
    for (columns, rows) in [(2, 2), (3, 3), (4, 4), (2, 3), (4, 2)]
        .into_iter()
        .filter(|_| scalar.is_float())
    {
        let [matrix, transposed] = [(columns, rows), (rows, columns)].map(|(columns, rows)| Form {
            column: scalar.lanes(rows),
            columns,
        });
        let [row, column] = [columns, rows].map(|lanes| Form::from(scalar.lanes(lanes)));
        lists.extend([
            vec![matrix],
            vec![matrix, transposed],
            vec![matrix, row],
            vec![column, matrix],
            vec![matrix, one],
        ]);
    }
    let mut distinct = Vec::new();
    for list in lists {
        if !distinct.contains(&list) {
            distinct.push(list);
        }
    }
    distinct
}

fn casts(from: Shape) -> Signature {
    let others = Scalar::ALL
        .into_iter()
        .filter(|&scalar| scalar != from.scalar);
    let conversions = others
        .clone()
        .filter(|_| from.lanes % 2 == 1)
        .map(|to| (Computation::Convert, from.with_scalar(to)));
    let shapes = others.flat_map(|scalar| (1..=4).map(move |lanes| scalar.lanes(lanes)));
    let bitcasts = shapes
        .filter(|to| to.width() == from.width() && !to.scalar.is_bool() && !from.scalar.is_bool());
    let ops = conversions
        .chain(bitcasts.map(|to| (Computation::Bitcast, to)))
        .map(|(op, to)| (op, vec![to.into()]));
    Signature {
        operands: vec![from.into()],
        ops: ops.collect(),
        is_geometry: false,
    }
}
