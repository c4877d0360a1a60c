//! A pipeline layout need not number its resources as the shader does.

use super::support::{Symbols, check_input};
use crate::References;
use crate::attributes::{Binding, Capabilities};
use crate::ops::{CoreModule, Global};
use koine_ir::transform::{OptionKind, OptionValue, Pass, PassOptions};
use koine_ir::{Diagnostic, Module};
use rustc_hash::FxHashMap;

/// `--binding-remapper`
pub static BINDING_REMAPPER: Pass = Pass::new(
    "binding-remapper",
    "Moves resources to other bindings.",
    run,
)
.options(BindingMoves::OPTIONS);

koine_ir::pass_options! {
    /// The options of [`BINDING_REMAPPER`].
    pub BindingMoves {
        /// The moves, as in `0.1:2.0,0.2:2.1`: each is `group.number`, from and to. Other bindings stay.
        map as "map": Vec<BindingMove>,
    }
}

/// Where the resources at one binding go. It is written `0.1:2.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingMove {
    /// The binding in the shader.
    pub from: Binding,
    /// The binding in the pipeline layout.
    pub to: Binding,
}

impl OptionValue for BindingMove {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &str) -> Result<Self, String> {
        if let Some((from, to)) = text.split_once(':')
            && let Some(from) = Binding::from_dotted(from)
            && let Some(to) = Binding::from_dotted(to)
        {
            return Ok(Self { from, to });
        }
        Err("moves such as `0.1:2.0`".into())
    }

    fn to_text(&self) -> Option<String> {
        Some(format!("{}:{}", self.from, self.to))
    }
}

type Moves = FxHashMap<Binding, Binding>;

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    let mut moves = Moves::default();
    for BindingMove { from, to } in BindingMoves::from(options).map {
        if moves.insert(from, to).is_some() {
            let message = format!("the option `map` moves {from} twice");
            return Err(Diagnostic::error(found.location(), message).into());
        }
    }
    check_clashes(found, &moves)?;
    let mut symbols = Symbols::of(module)?;
    for symbol in symbols.ids() {
        if let Some(old) = Global::of(symbols.op(symbol)).and_then(Global::binding)
            && let Some(&new) = moves.get(&old)
        {
            symbols.set(symbol, Global::BINDING_KEY, Some(new));
        }
    }
    Ok(())
}

/// Two resources that one entry point uses may not come to share a binding.
fn check_clashes(module: CoreModule<'_>, moves: &Moves) -> Result<(), Diagnostic> {
    let references = References::of(module)?;
    for entry in module.entry_points() {
        let mut taken = FxHashMap::default();
        for global in references.globals_of(entry) {
            let Some(old) = global.binding() else {
                continue;
            };
            let new = moves.get(&old).copied().unwrap_or(old);
            let other = *taken.entry(new).or_insert(global);
            if other.binding() != Some(old) {
                let error = global.error(format_args!("would come to share the binding {new}"));
                return Err(error.with_label(
                    other.location(),
                    "with this resource of the same entry point",
                ));
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{BindingMove, OptionValue};

    #[test]
    fn a_move_is_two_whole_bindings() {
        let parsed = BindingMove::parse("0.1:2.3").unwrap();
        assert_eq!(parsed.to_text().as_deref(), Some("0.1:2.3"));
        for text in ["0.0", "0.1:2", "0.1:2.x", "0.1:2.3:4.5"] {
            assert!(BindingMove::parse(text).is_err(), "{text}");
        }
    }
}
