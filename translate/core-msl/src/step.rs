//! What every pass declares: the capabilities that it accepts, and those that it adds.

use koine_core::attributes::Capabilities;
use koine_core::ops::{CoreModule, Func};
use koine_core::transforms::support::{Symbols, check_input, set_signature};
use koine_ir::syntax::function;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Attr, Diagnostic, Module, OpId, Type};

/// Declares the `PASS` of a file. `run` gets the module once it is known to allow nothing but `accepts`,
/// and `undefined_edges`, which asks nothing of a pass.
macro_rules! step {
    ($name:literal, $summary:literal, accepts($($accepted:ident)|+), adds($($added:ident)|+), $run:expr $(, $options:expr)?) => {
        pub(crate) static PASS: koine_ir::transform::Pass = koine_ir::transform::Pass::new($name, $summary, |module, options| {
            use koine_core::attributes::Capabilities;
            $crate::step::begin(module, $(Capabilities::$accepted)|+, $(Capabilities::$added)|+)?;
            let run: fn(&mut koine_ir::Module, &koine_ir::transform::PassOptions) -> _ = $run;
            run(module, options)
        })$(.options($options))?;
    };
}
pub(crate) use step;

pub(crate) fn begin(
    module: &mut Module,
    accepted: Capabilities,
    added: Capabilities,
) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    // The passes take every function of the input for one of the module's.
    if let Some(stray) = module
        .top()
        .children()
        .find(|&op| op != *found)
        .filter(|_| *found != module.top())
    {
        return Err(Vec::from(stray.error(
            "is outside the `core.module`, which must be alone on the way to Metal",
        )));
    }
    let allowed = found.allowed();
    let accepted = accepted | Capabilities::UNDEFINED_EDGES;
    check_input(
        module,
        Capabilities::from_value(allowed.value() & !accepted.value()).unwrap_or(allowed),
    )?;
    let (context, body, op) = CoreModule::find_mut(module)?;
    CoreModule::allow(context, body, op, added);
    Ok(())
}

/// Runs `pass` with its default options.
pub(crate) fn run(pass: &Pass, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    pass.run(module, &PassOptions::default())
}

pub(crate) fn set_module_attr(
    module: &mut Module,
    name: &str,
    value: impl Into<Option<Attr>>,
) -> Result<(), Vec<Diagnostic>> {
    let (context, body, op) = CoreModule::find_mut(module)?;
    body.set_attr(context, op, name, value.into());
    Ok(())
}

/// The type and the attributes of each parameter.
pub(crate) fn parameters(owner: Func<'_>) -> Vec<(Type, Attr)> {
    let types = owner.parameter_types().iter().enumerate();
    types
        .map(|(index, &ty)| {
            (
                ty,
                function::attrs_at(*owner, &function::ARGUMENT_ATTRS, index),
            )
        })
        .collect()
}

/// Adds to the signature of `owner` the parameters that have been added to its block.
pub(crate) fn extend_signature(
    symbols: &mut Symbols<'_>,
    owner: OpId,
    added: impl IntoIterator<Item = (Type, Attr)>,
) {
    let Some(found) = Func::of(symbols.op(owner)) else {
        return;
    };
    let (all, result): (Vec<_>, _) = (
        parameters(found).into_iter().chain(added).collect(),
        found.result_type(),
    );
    set_signature(symbols, owner, &all, result);
}

/// Adds an argument to the block of the function that `body` rewrites.
pub(crate) fn add_parameter(
    body: &mut koine_ir::transform::Rewriter<'_>,
    name: &str,
    ty: Type,
) -> koine_ir::ValueId {
    let block = body.entry().expect("a function has a block");
    let location = body.location();
    let parameter = body.body_mut().add_argument(block, ty, location);
    body.set_name(parameter, name);
    parameter
}
