//! Apple's GPUs do not project the gradients of a cube onto the face that is sampled. They read two lanes of each,
//! which depend on the face, as if that had been done. So the shader projects them, and puts them in those lanes.

use super::Metal;
use koine_core::Build;
use koine_core::ops::{If, Return};
use koine_core::types::Scalar;
use koine_ir::{Builder, Diagnostic, InsertPoint, Text, ValueId};
use koine_msl::Function;

/// A pair of opposite faces.
struct Faces {
    /// The axis that goes through them.
    major: u32,
    /// The axes that lie in them.
    minor: [u32; 2],
    /// For each lane of the result, the minor axis that the GPU looks for there. It ignores one lane.
    read_as: [u32; 3],
}

const ALONG_X: Faces = Faces {
    major: 0,
    minor: [1, 2],
    read_as: [0, 0, 1],
};
const ALONG_Y: Faces = Faces {
    major: 1,
    minor: [0, 2],
    read_as: [0, 1, 1],
};
const ALONG_Z: Faces = Faces {
    major: 2,
    minor: [0, 1],
    read_as: [1, 1, 0],
};

/// Fills a function that gives `gradient` as the GPU wants it at `direction`, and gives what it returns last.
pub(super) fn body(
    builder: &mut Builder<'_>,
    direction: ValueId,
    gradient: ValueId,
) -> Result<ValueId, Diagnostic> {
    let magnitude = builder.call(Function::Fabs, &[direction])?;
    let name = Text::new(builder.context(), "magnitude");
    builder.body_mut().set_value_name(magnitude, Some(name));
    for faces in [ALONG_X, ALONG_Y] {
        let major = builder.element(magnitude, faces.major);
        let major = builder.construct(Scalar::F32.lanes(2).ty(builder.context()), &[major]);
        let minor = builder.swizzle(magnitude, &faces.minor);
        let is_longer = builder.call(Function::Ge, &[major, minor])?;
        let is_hit = builder.call(Function::All, &[is_longer])?;
        let branch = If::build(builder, is_hit, &[]);
        let block = builder.add_block(builder.op(branch).region(0).id(), &[]);
        let outside = builder.point();
        builder.at(InsertPoint::End(block));
        let projected = faces.project(builder, direction, gradient)?;
        Return::build(builder, Some(projected));
        builder.at(outside);
    }
    ALONG_Z.project(builder, direction, gradient)
}

impl Faces {
    /// The change in `minor / major`, times `major`, by which the GPU still divides.
    fn project(
        &self,
        builder: &mut Builder<'_>,
        direction: ValueId,
        gradient: ValueId,
    ) -> Result<ValueId, Diagnostic> {
        let quotient = [
            builder.swizzle(direction, &self.minor),
            builder.element(direction, self.major),
        ];
        let on_face = builder.call(Function::Div, &quotient)?;
        let outward = builder.element(gradient, self.major);
        let shrinking = builder.call(Function::Mul, &[on_face, outward])?;
        let sideways = builder.swizzle(gradient, &self.minor);
        let change = builder.call(Function::Sub, &[sideways, shrinking])?;
        Ok(builder.swizzle(change, &self.read_as))
    }
}
