//! A pipeline layout need not number its resources as the shader does.

use super::support::{Symbols, check_input};
use crate::References;
use crate::attributes::{Binding, Capabilities};
use crate::ops::{CoreModule, Global};
use koine_ir::transform::{OptionKind, Pass, PassOption, PassOptions};
use koine_ir::{Diagnostic, Module};
use rustc_hash::FxHashMap;

/// `--binding-remapper`
pub static BINDING_REMAPPER: Pass = Pass::new(
    "binding-remapper",
    "Moves resources to other bindings.",
    run,
)
.options(&[PassOption::new(
    "map",
    OptionKind::Text,
    "The moves, as in `0.1:2.0,0.2:2.1`: each is `group.number`, from and to. Other bindings stay.",
)]);

type Moves = FxHashMap<(u32, u32), (u32, u32)>;

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::NONE)?;
    let moves = parse(options.text("map").unwrap_or_default())
        .map_err(|why| vec![Diagnostic::error(found.location(), why)])?;
    check_clashes(found, &moves)?;
    let moved: Vec<_> = found
        .globals()
        .filter_map(|global| Some((global.id(), *moves.get(&place(global)?)?)))
        .collect();
    let mut symbols = Symbols::of(module)?;
    for (global, (group, number)) in moved {
        symbols.set_attr(
            global,
            "binding",
            Binding { group, number }.build(symbols.context),
        );
    }
    Ok(())
}

fn place(global: Global<'_>) -> Option<(u32, u32)> {
    global
        .binding()
        .map(|binding| (binding.group, binding.number))
}

fn parse(text: &str) -> Result<Moves, String> {
    let binding = |text: &str| {
        text.split_once('.')
            .and_then(|(group, number)| group.parse().ok().zip(number.parse().ok()))
    };
    let mut moves = Moves::default();
    for entry in text.split_terminator(',') {
        let found = entry
            .split_once(':')
            .and_then(|(from, to)| binding(from).zip(binding(to)));
        let (from, to) = found.ok_or_else(|| {
            format!("`{entry}` in the option `map` is not a move such as `0.1:2.0`")
        })?;
        if moves.insert(from, to).is_some() {
            return Err(format!(
                "the option `map` moves {}.{} twice",
                from.0, from.1
            ));
        }
    }
    Ok(moves)
}

/// Two resources that one entry point uses may not come to share a binding.
fn check_clashes(module: CoreModule<'_>, moves: &Moves) -> Result<(), Diagnostic> {
    let references = References::of(module)?;
    for entry in module
        .functions()
        .filter(|function| function.stage().is_some())
    {
        let mut taken = FxHashMap::default();
        for global in references
            .reachable_from(entry.sym_name())
            .into_iter()
            .filter_map(Global::of)
        {
            let Some(old) = place(global) else { continue };
            let new = moves.get(&old).copied().unwrap_or(old);
            let other = *taken.entry(new).or_insert(global);
            if place(other) != Some(old) {
                let error = global.error(format_args!(
                    "would come to share the binding {}.{}",
                    new.0, new.1
                ));
                return Err(error.with_label(
                    other.location(),
                    "with this resource of the same entry point",
                ));
            }
        }
    }
    Ok(())
}
