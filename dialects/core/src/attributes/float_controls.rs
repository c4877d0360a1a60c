//! How one op rounds.

use crate::types::{CoreType, Matrix, Shape};
use koine_ir::declare::{Flag, Property};
use koine_ir::definition::PropertyDef;
use koine_ir::{Body, Context, Diagnostic, Op, OpId};

koine_ir::enums! {
    /// A rounding mode.
    pub Rounding = "core.rounding" {
        NearestEven as "nearest_even",
        TowardZero as "toward_zero",
        TowardPositive as "toward_positive",
        TowardNegative as "toward_negative",
    }
}

/// The float controls of one op. Without them a target may fuse, round either way and flush as it likes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FloatControls {
    /// `no_contraction`: the op may not be fused with another, or reordered.
    pub no_contraction: bool,
    /// `rounding`: how the result is rounded.
    pub rounding: Option<Rounding>,
    /// `flush_denormals`: a denormal operand or result is taken as the zero of its sign.
    pub flush_denormals: bool,
}

impl FloatControls {
    pub(crate) const NO_CONTRACTION: PropertyDef<'static> =
        PropertyDef::typed::<Flag>("no_contraction");
    pub(crate) const PROPERTIES: [PropertyDef<'static>; 3] = [
        Self::NO_CONTRACTION,
        PropertyDef::typed::<Option<Rounding>>("rounding"),
        PropertyDef::typed::<Flag>("flush_denormals"),
    ];

    /// The controls of `op`.
    pub fn of(op: Op<'_>) -> Self {
        let [no_contraction, rounding, flush_denormals] =
            Self::PROPERTIES.map(|property| op.attr(property.name()));
        Self {
            no_contraction: no_contraction.is_some(),
            rounding: Rounding::read(op.context(), rounding),
            flush_denormals: flush_denormals.is_some(),
        }
    }

    /// Those of these controls that `op` can have.
    pub fn taken_by(self, op: Op<'_>) -> Self {
        let Some(def) = op.def() else {
            return Self::default();
        };
        let [no_contraction, rounding, flush_denormals] =
            Self::PROPERTIES.map(|property| def.is_property(property.name()));
        Self {
            no_contraction: self.no_contraction && no_contraction,
            rounding: if rounding { self.rounding } else { None },
            flush_denormals: self.flush_denormals && flush_denormals,
        }
    }

    /// Gives `op` these controls, in place of those it has.
    pub fn apply(self, context: &Context, body: &mut Body, op: OpId) {
        let values = [
            Flag::write(context, self.no_contraction),
            <Option<Rounding>>::write(context, self.rounding),
            Flag::write(context, self.flush_denormals),
        ];
        for (property, value) in Self::PROPERTIES.iter().zip(values) {
            body.set_attr(context, op, property.name(), value);
        }
    }

    /// A control that an op could only ignore is an error.
    pub(crate) fn verify(op: Op<'_>) -> Result<(), Diagnostic> {
        let context = op.context();
        let is_float = |ty| match CoreType::of(context, ty) {
            Some(
                CoreType::Scalar(scalar)
                | CoreType::Vector(Shape { scalar, .. })
                | CoreType::Matrix(Matrix { scalar, .. }),
            ) => scalar.is_float(),
            _ => false,
        };
        for name in Self::PROPERTIES.iter().map(PropertyDef::name) {
            if op.attr(name).is_none() {
                continue;
            }
            op.require(
                op.def().is_some_and(|def| def.is_property(name)),
                format_args!("cannot have `{name}`"),
            )?;
            op.require(
                op.results().types().all(is_float),
                format_args!("has `{name}`, but does not give a float"),
            )?;
        }
        Ok(())
    }
}
