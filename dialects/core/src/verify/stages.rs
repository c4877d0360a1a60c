//! An entry point may not reach what belongs to another stage.

use crate::References;
use crate::attributes::Stage;
use crate::builtins::{Barrier, Builtin, TextureOp};
use crate::ops::{CoreModule, Discard, Func, Global};
use crate::types::AddressSpace;
use koine_ir::{Diagnostic, Op, Text};
use rustc_hash::FxHashMap;

/// For each stage, by its number, an op that needs it.
type Needs<'a> = [Option<Op<'a>>; 3];

pub(super) fn verify(module: CoreModule<'_>, references: &References<'_>) -> Result<(), Diagnostic> {
    let mut by_symbol: FxHashMap<Text, Needs<'_>> = module.survey(own_needs).into_iter().flatten().collect();
    for (symbol, name) in references.in_order().filter_map(|symbol| Some((symbol, symbol.symbol_name()?))) {
        let mut needs = by_symbol[&name];
        for used in references.used_by(name).filter_map(|used| by_symbol.get(&used.symbol_name()?)) {
            needs = std::array::from_fn(|stage| needs[stage].or(used[stage]));
        }
        let own = Func::of(symbol).and_then(Func::stage);
        for (op, stage) in needs.into_iter().zip(0..).filter_map(|(op, stage)| Some((op?, stage))) {
            if own.is_some_and(|own| own.value() != stage) {
                let stage = Stage::DEF.name_of(stage).unwrap_or_default();
                let error = op.error(format_args!("belongs to the {stage} stage"));
                return Err(error.with_label(symbol.location(), "this entry point of another stage reaches it"));
            }
        }
        by_symbol.insert(name, needs);
    }
    Ok(())
}

fn own_needs(symbol: Op<'_>) -> Option<(Text, Needs<'_>)> {
    let mut needs = Needs::default();
    symbol.walk(&mut |op| {
        if let Some(stage) = needed_stage(op) {
            needs[stage as usize].get_or_insert(op);
        }
    });
    Some((symbol.symbol_name()?, needs))
}

fn needed_stage(op: Op<'_>) -> Option<Stage> {
    use TextureOp::*;
    match Builtin::of(op) {
        Some(
            Builtin::Derivative(_)
            | Builtin::Interpolate(_)
            | Builtin::Texture(Sample | SampleBias | SampleCompare | QueryLod | InputAttachmentLoad),
        ) => Some(Stage::Fragment),
        Some(Builtin::Barrier(Barrier::Subgroup | Barrier::StorageFence | Barrier::TextureFence)) => None,
        Some(Builtin::Barrier(_)) => Some(Stage::Compute),
        Some(_) => None,
        None if op.is(Discard::DEF) => Some(Stage::Fragment),
        None => {
            Global::of(op).filter(|global| global.pointer().space == AddressSpace::Workgroup).map(|_| Stage::Compute)
        }
    }
}
