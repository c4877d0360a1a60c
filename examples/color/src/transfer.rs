//! The curves between linear light and sRGB, which the fold and the lowering share.

use crate::dialect::Space;

/// `x * slope` up to `knee`, and `after(before(x) ^ exponent)` above it.
pub(crate) struct Transfer {
    pub(crate) knee: f32,
    pub(crate) slope: f32,
    pub(crate) before: Affine,
    pub(crate) exponent: f32,
    pub(crate) after: Affine,
}

/// `x * factor + offset`
#[derive(Clone, Copy)]
pub(crate) struct Affine {
    pub(crate) factor: f32,
    pub(crate) offset: f32,
}

impl Affine {
    pub(crate) fn scale(factor: f32) -> Self {
        Self {
            factor,
            offset: 0.0,
        }
    }

    fn apply(self, x: f32) -> f32 {
        x * self.factor + self.offset
    }
}

impl Transfer {
    /// The curve that leads to `space` from the other one.
    pub(crate) fn towards(space: Space) -> Self {
        match space {
            Space::Linear => Self {
                knee: 0.04045,
                slope: 1.0 / 12.92,
                before: Affine {
                    factor: 1.0 / 1.055,
                    offset: 0.055 / 1.055,
                },
                exponent: 2.4,
                after: Affine::scale(1.0),
            },
            Space::Srgb => Self {
                knee: 0.0031308,
                slope: 12.92,
                before: Affine::scale(1.0),
                exponent: 1.0 / 2.4,
                after: Affine {
                    factor: 1.055,
                    offset: -0.055,
                },
            },
        }
    }

    pub(crate) fn apply(&self, x: f32) -> f32 {
        if x <= self.knee {
            x * self.slope
        } else {
            self.after.apply(self.before.apply(x).powf(self.exponent))
        }
    }
}
