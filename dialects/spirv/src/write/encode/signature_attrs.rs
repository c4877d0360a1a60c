//! Checks the attributes of parameters and results.

use crate::grammar::Decoration;
use crate::ops::{PARAMETER_DECORATION, PARAMETER_DECORATIONS};
use koine_ir::syntax::function::{ARGUMENT_ATTRS, RESULT_ATTRS};
use koine_ir::{Diagnostic, Op};
/// Refuses what a function, or a call, says of its parameters and results that a binary has no place for.
pub(crate) fn check_signature_attrs(op: Op<'_>) -> Result<(), Diagnostic> {
    let context = op.context();
    for property in [ARGUMENT_ATTRS.name(), RESULT_ATTRS.name()] {
        let is_of_parameters = property == ARGUMENT_ATTRS.name() && op.regions().len() != 0;
        for dictionary in op
            .attr(property)
            .and_then(|all| all.as_array(context))
            .unwrap_or(&[])
        {
            for entry in dictionary.as_dictionary(context).unwrap_or(&[]) {
                let key = entry.name.as_str(context);
                let is_held = match key {
                    PARAMETER_DECORATION => Decoration::from_attr(context, entry.value).is_some(),
                    PARAMETER_DECORATIONS => entry.value.as_dictionary(context).is_some(),
                    _ => false,
                };
                if !is_held || !is_of_parameters {
                    let error = op.error(format_args!(
                        "has `{key}` in its signature, which a binary cannot hold"
                    ));
                    let help = format!(
                        "a function's parameter takes decorations in the dictionary `{PARAMETER_DECORATIONS}`"
                    );
                    return Err(error.with_help(help));
                }
            }
        }
    }
    Ok(())
}
