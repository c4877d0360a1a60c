//! What core can say and the route to Metal cannot translate.

use koine_core::builtins::{Atomic, Subgroup};
use koine_core::ops::{CoreModule, PointerAt, VolatileLoad, VolatileStore};
use koine_core::types::{CoreType, TextureKind};
use koine_ir::{Diagnostic, Op, Type};
use koine_msl::types::used_in;

pub(crate) fn refuse(module: CoreModule<'_>) -> Result<(), Diagnostic> {
    if let Some(op) = module.find_ops(is_refused).first() {
        return Err(op.error("cannot be translated to Metal"));
    }
    for (ty, user) in used_in(module) {
        match CoreType::of(module.context(), ty) {
            Some(CoreType::Struct(found)) if found.overlaps().contains(&true) => {
                return Err(user.error("has a member in the padding of another, which cannot be translated to Metal"));
            }
            Some(CoreType::Texture(found) | CoreType::Combined(found))
                if found.kind == TextureKind::Depth && found.dimension.size_lanes() == 1 =>
            {
                return Err(user.error("has a 1D depth texture, which cannot be translated to Metal"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn is_refused(op: Op<'_>) -> bool {
    if matches!(Atomic::of(op), Some(Atomic::Min | Atomic::Max)) {
        return op.result(0).ty() == Type::F32;
    }
    [PointerAt::DEF, VolatileLoad::DEF, VolatileStore::DEF].iter().any(|def| op.is(def))
        || Subgroup::of(op).and_then(Subgroup::reduction).is_some()
}
