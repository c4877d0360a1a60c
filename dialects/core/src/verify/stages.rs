//! An entry point may not reach what belongs to another stage.

use crate::References;
use crate::attributes::{DerivativeGroup, Stage};
use crate::builtins::{Barrier, Builtin, TextureOp};
use crate::ops::{CoreModule, Discard, Func, Global};
use crate::types::AddressSpace;
use koine_ir::definition::OpDef;
use koine_ir::{Diagnostic, Op, Text};
use rustc_hash::FxHashMap;

/// What an op asks of the entry points that reach it.
#[derive(Clone, Copy)]
enum Need {
    Fragment,
    /// Neighbours to take derivatives over, which a compute entry point may also have.
    Quads,
    Compute,
}

impl Need {
    const ALL: [Self; 3] = [Self::Fragment, Self::Quads, Self::Compute];

    fn is_met(self, entry: Func<'_>) -> bool {
        entry.stage() == Some(self.stage())
            || matches!(self, Self::Quads) && DerivativeGroup::of(entry).is_some()
    }

    fn stage(self) -> Stage {
        match self {
            Self::Fragment | Self::Quads => Stage::Fragment,
            Self::Compute => Stage::Compute,
        }
    }
}

/// For each [`Need`], an op that has it.
type Needs<'a> = [Option<Op<'a>>; Need::ALL.len()];

pub(super) fn verify(
    module: CoreModule<'_>,
    references: &References<'_>,
) -> Result<(), Diagnostic> {
    let may_ask = module.may_have(|def| need_of(def).is_some());
    let own = module.survey(|symbol| own_needs(symbol, may_ask));
    let mut by_symbol: FxHashMap<Text, Needs<'_>> = own.into_iter().flatten().collect();
    for symbol in references.in_order() {
        let Some(name) = symbol.symbol_name() else {
            continue;
        };
        let mut needs = by_symbol[&name];
        for used in references.used_by(name).filter_map(Op::symbol_name) {
            for (own, inherited) in needs.iter_mut().zip(by_symbol[&used]) {
                *own = own.or(inherited);
            }
        }
        if let Some(entry) = Func::of(symbol)
            && entry.is_entry_point()
        {
            check(entry, needs)?;
        }
        by_symbol.insert(name, needs);
    }
    Ok(())
}

fn check(entry: Func<'_>, needs: Needs<'_>) -> Result<(), Diagnostic> {
    for need in Need::ALL {
        if let Some(op) = needs[need as usize]
            && !need.is_met(entry)
        {
            let stage = Stage::DEF.name_of(need.stage().value()).unwrap_or_default();
            let error = op.error(format_args!("belongs to the {stage} stage"));
            return Err(error.with_label(
                entry.location(),
                "this entry point of another stage reaches it",
            ));
        }
    }
    Ok(())
}

/// Unless some op `may_ask` for a stage, only a global can.
fn own_needs(symbol: Op<'_>, may_ask: bool) -> Option<(Text, Needs<'_>)> {
    let mut needs = Needs::default();
    if let Some(global) = Global::of(symbol)
        && global.pointer().space == AddressSpace::Workgroup
    {
        needs[Need::Compute as usize] = Some(symbol);
    }
    if may_ask {
        symbol.walk(&mut |op| {
            if let Some(need) = op.def().and_then(need_of) {
                needs[need as usize].get_or_insert(op);
            }
        });
    }
    Some((symbol.symbol_name()?, needs))
}

fn need_of(def: &OpDef) -> Option<Need> {
    use TextureOp::{InputAttachmentLoad, QueryLod, Sample, SampleBias, SampleCompare};
    match Builtin::defined_by(def) {
        Some(
            Builtin::Derivative(_)
            | Builtin::Texture(Sample | SampleBias | SampleCompare | QueryLod),
        ) => Some(Need::Quads),
        Some(Builtin::Interpolate(_) | Builtin::Texture(InputAttachmentLoad)) => {
            Some(Need::Fragment)
        }
        Some(Builtin::Barrier(
            Barrier::Subgroup | Barrier::StorageFence | Barrier::TextureFence,
        )) => None,
        Some(Builtin::Barrier(_)) => Some(Need::Compute),
        Some(_) => None,
        None if def == Discard::DEF => Some(Need::Fragment),
        None => None,
    }
}
