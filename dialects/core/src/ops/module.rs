//! The op that holds a shader.

use super::{Func, Global, Override};
use crate::attributes::{Capabilities, FIXED_OVERRIDES};
use koine_ir::verify::Scope;
use koine_ir::{
    Body, Builder, Context, Diagnostic, InsertPoint, Location, Module, NamedAttr, NewOp, Op, OpId,
};

koine_ir::ops! {
    /// Holds the globals, overrides and functions of a shader, in any order, and says which capabilities it allows.
    pub CoreModule = "core.module"() {
        properties(capabilities: Option<Capabilities>),
        regions(body),
        traits(ISOLATED | SYMBOL_TABLE | NO_TERMINATOR | SINGLE_BLOCK | NO_REGION_ARGUMENTS),
        format("(`allows` keyword($capabilities)^)? attr-dict-with-keyword $body"),
        verify(|op, _| op.require(op.body().entry().is_some(), "needs a block")),
        verify_regions(|op, _| crate::verify::module(op)),
    }
}

impl<'a> CoreModule<'a> {
    /// The one `core.module` of `module`: its top op, or an op directly inside that.
    pub fn find(module: &'a Module) -> Result<Self, Diagnostic> {
        let top = module.top();
        let mut found = std::iter::once(top)
            .chain(top.children())
            .filter_map(Self::of);
        match (found.next(), found.next()) {
            (Some(only), None) => Ok(only),
            (Some(_), Some(second)) => {
                Err(second.error("is the second in this input, which must have one"))
            }
            (None, _) => Err(Diagnostic::error(
                top.location(),
                "the input has no `core.module`",
            )),
        }
    }

    /// The body that stores the [one](Self::find) `core.module` of `module`, and that op, for changing it.
    /// Its symbols are in [`Body::inner_mut`] of the op.
    pub fn find_mut(module: &mut Module) -> Result<(&Context, &mut Body, OpId), Diagnostic> {
        let found = CoreModule::find(module)?;
        let id = found.id();
        let is_top = *found == module.top();
        let (context, body, top) = module.parts_mut();
        if is_top || body.inner(top).is_none() {
            return Ok((context, body, id));
        }
        let inner = body.inner_mut(top).expect("the op is isolated");
        Ok((context, inner, id))
    }

    /// A `builtin.module` around a `core.module`, whose symbols `fill` inserts.
    pub fn new_module(
        context: &Context,
        location: Location,
        capabilities: Capabilities,
        fill: impl FnOnce(&mut Builder<'_>),
    ) -> Module {
        let mut inner = Body::new();
        let region = inner.add_root();
        let block = inner.add_block(region);
        fill(Builder::new(context, &mut inner, InsertPoint::End(block)).set_location(location));
        Module::build(context, location, |body, block| {
            let op = NewOp::new(context, Self::DEF, location)
                .inner(inner)
                .append(body, block);
            Self::allow(context, body, op, capabilities);
        })
    }

    /// Adds capabilities to the `core.module` `op`.
    pub fn allow(context: &Context, body: &mut Body, op: OpId, more: Capabilities) {
        let all = allowed_by(body.op(context, op)) | more;
        let listed = if all == Capabilities::NONE {
            None
        } else {
            Some(all)
        };
        CoreModule::CAPABILITIES_KEY.set_in(context, body, op, listed);
    }

    /// The capabilities that it allows.
    pub fn allowed(self) -> Capabilities {
        allowed_by(*self)
    }

    /// The entries of its [`FIXED_OVERRIDES`].
    pub fn fixed_overrides(self) -> &'a [NamedAttr] {
        self.attr(FIXED_OVERRIDES)
            .and_then(|fixed| fixed.as_dictionary(self.context()))
            .unwrap_or_default()
    }

    /// The functions, in order.
    pub fn functions(self) -> impl Iterator<Item = Func<'a>> + Clone {
        self.0.children().filter_map(Func::of)
    }

    /// The functions that have a stage, in order.
    pub fn entry_points(self) -> impl Iterator<Item = Func<'a>> + Clone {
        self.functions()
            .filter(|function| function.is_entry_point())
    }

    /// The globals, in order.
    pub fn globals(self) -> impl Iterator<Item = Global<'a>> + Clone {
        self.0.children().filter_map(Global::of)
    }

    /// The overrides, in order.
    pub fn overrides(self) -> impl Iterator<Item = Override<'a>> + Clone {
        self.0.children().filter_map(Override::of)
    }
}

fn allowed_by(module: Op<'_>) -> Capabilities {
    CoreModule::CAPABILITIES_KEY
        .get(module)
        .unwrap_or(Capabilities::NONE)
}

/// Whether the module around `scope` allows `wanted`.
pub(super) fn allows(scope: &Scope<'_>, wanted: Capabilities) -> bool {
    scope
        .symbol_table()
        .is_some_and(|module| allowed_by(module).contains(wanted))
}

/// An error at `op`, which `does` something that needs `wanted`, unless its module allows that.
pub(super) fn require(
    op: Op<'_>,
    scope: &Scope<'_>,
    wanted: Capabilities,
    does: &str,
) -> Result<(), Diagnostic> {
    if allows(scope, wanted) {
        Ok(())
    } else {
        Err(crate::verify::lacks(op, does, wanted))
    }
}
