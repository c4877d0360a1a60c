//! The curves between linear light and sRGB, which the fold and the lowering share.

use crate::dialect::Space;

/// `x * slope` up to `knee`, and `(x * before.0 + before.1) ^ exponent * after.0 + after.1` above it.
pub(crate) struct Transfer {
    pub(crate) knee: f32,
    pub(crate) slope: f32,
    pub(crate) before: (f32, f32),
    pub(crate) exponent: f32,
    pub(crate) after: (f32, f32),
}

impl Transfer {
    /// The curve that leads to `space` from the other one.
    pub(crate) fn towards(space: Space) -> Self {
        match space {
            Space::Linear => Self {
                knee: 0.04045,
                slope: 1.0 / 12.92,
                before: (1.0 / 1.055, 0.055 / 1.055),
                exponent: 2.4,
                after: (1.0, 0.0),
            },
            Space::Srgb => Self {
                knee: 0.0031308,
                slope: 12.92,
                before: (1.0, 0.0),
                exponent: 1.0 / 2.4,
                after: (1.055, -0.055),
            },
        }
    }

    pub(crate) fn apply(&self, x: f32) -> f32 {
        if x <= self.knee {
            x * self.slope
        } else {
            (x * self.before.0 + self.before.1).powf(self.exponent) * self.after.0 + self.after.1
        }
    }
}
