//! `OpEntryPoint` and its execution modes.

use crate::lift::float_modes::FloatModes;
use crate::lift::notes::{Notes, name_of};
use crate::lift::overrides::{Overrides, Size};
use crate::lift::refusal::{invalid, lacks, lacks_named};
use crate::lift::{Lifted, Unplaced};
use koine_core::NewFunction;
use koine_core::attributes::{DepthMode, DerivativeGroup, Stage};
use koine_core::ops::WorkgroupExtent;
use koine_core::transforms::support::Symbols;
use koine_ir::analysis::SymbolTable;
use koine_ir::declare::Property;
use koine_ir::{Attr, AttrKind, Op, Text};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{BuiltIn, ExecutionMode as Mode, ExecutionModel, StorageClass};
use koine_spirv::ops::{self as spirv, ENTRY_NAME, EntryPoint, GlobalVariable};
use koine_spirv::types::Pointer;
use rustc_hash::FxHashMap;

pub(super) struct Entry<'a> {
    pub(super) op: EntryPoint<'a>,
    /// Its function in the source.
    pub(super) function: Text,
    pub(super) name: Text,
    pub(super) stage: Stage,
    /// The output variables of its interface.
    pub(super) outputs: Vec<Text>,
    pub(super) float_modes: FloatModes,
    workgroup_size: Option<[WorkgroupExtent; 3]>,
    depth_mode: Option<DepthMode>,
    derivative_group: Option<DerivativeGroup>,
    /// The mode `RequireFullQuadsKHR`, which matters only to a shader that looks at other invocations.
    pub(super) full_quads: Option<Op<'a>>,
    has_early_tests: bool,
    is_interlocked: bool,
}

pub(super) fn stage(entry: EntryPoint<'_>) -> Lifted<Stage> {
    match entry.execution_model() {
        ExecutionModel::Vertex => Ok(Stage::Vertex),
        ExecutionModel::Fragment => Ok(Stage::Fragment),
        ExecutionModel::GLCompute => Ok(Stage::Compute),
        other => Err(entry.error(lacks_named("stage", other))),
    }
}

/// The entry points of `module`. They take their names before any other symbol does, since the host knows them.
pub(super) fn all<'a>(
    module: Op<'a>,
    symbols: &SymbolTable<'a>,
    overrides: &Overrides<'_>,
    names: &mut Symbols<'_>,
) -> Lifted<Vec<Entry<'a>>> {
    let context = module.context();
    let mut modes = FxHashMap::<_, Vec<_>>::default();
    for op in module.children() {
        let plain =
            spirv::ExecutionMode::of(op).map(|found| (found.r#fn(), found.execution_mode()));
        let with_ids =
            || spirv::ExecutionModeId::of(op).map(|found| (found.r#fn(), found.execution_mode()));
        if let Some((function, mode)) = plain.or_else(with_ids) {
            modes.entry(function).or_default().push((op, mode));
        }
    }
    // It overrides the modes that give a size.
    let builtin_size = module.children().find(|&op| {
        op.symbol_name().is_some()
            && !op.is(GlobalVariable::DEF)
            && Notes::of(op).builtin() == Some(BuiltIn::WorkgroupSize)
    });
    let is_output = |&name: &Text| {
        let pointer = symbols
            .get(name)
            .and_then(GlobalVariable::of)
            .and_then(|found| Pointer::of(context, found.r#type()));
        pointer.is_some_and(|pointer| pointer.storage_class == StorageClass::Output)
    };
    let lift = |op: EntryPoint<'a>| {
        let own = op
            .attr(ENTRY_NAME)
            .and_then(|name| name.as_str(context))
            .filter(|name| !name.is_empty());
        let mut entry = Entry {
            op,
            function: op.r#fn(),
            name: names.fresh_name(
                own.or(symbols.get(op.r#fn()).map(name_of))
                    .unwrap_or("main"),
            ),
            stage: stage(op)?,
            outputs: op.interface().into_iter().filter(is_output).collect(),
            float_modes: FloatModes::default(),
            workgroup_size: None,
            depth_mode: None,
            derivative_group: None,
            full_quads: None,
            has_early_tests: false,
            is_interlocked: false,
        };
        for &(source, mode) in modes.get(&entry.function).into_iter().flatten() {
            let values = source
                .attr("values")
                .and_then(|values| values.as_array(context))
                .unwrap_or_default();
            entry
                .add_mode(source, mode, values, overrides)
                .map_err(|why| source.error(why))?;
        }
        if let Some(constant) = builtin_size {
            entry.workgroup_size =
                Some(extents(&lanes(constant), overrides).map_err(|why| constant.error(why))?);
        }
        op.require(
            entry.stage != Stage::Compute || entry.workgroup_size.is_some(),
            invalid("it has no workgroup size"),
        )?;
        Ok(entry)
    };
    module
        .children()
        .filter_map(EntryPoint::of)
        .map(lift)
        .collect()
}

/// A reference to each of the three lanes of a constant or a spec constant.
fn lanes(symbol: Op<'_>) -> Vec<Attr> {
    let context = symbol.context();
    let value = spirv::Constant::stood_for_by(symbol)
        .map(|constant| constant.value)
        .or(symbol.attr("constituents"));
    match value.map(|value| (ConstantValue::of(context, value), value.kind(context))) {
        Some((Some(ConstantValue::Composite(items)), _)) => items.to_vec(),
        Some((Some(ConstantValue::Replicated(item)), _)) => vec![item; 3],
        Some((_, AttrKind::Dense { elements, .. })) => elements
            .numbers()
            .cycle()
            .take(3)
            .map(|bits| Attr::number(context, elements.element_type(), bits))
            .collect(),
        _ => symbol
            .attr("constituent")
            .map_or(Vec::new(), |item| vec![item; 3]),
    }
}

fn extents(references: &[Attr], overrides: &Overrides<'_>) -> Unplaced<[WorkgroupExtent; 3]> {
    let &[x, y, z] = references else {
        return Err(invalid("a workgroup size is not three numbers"));
    };
    let [x, y, z] = [x, y, z].map(|reference| match overrides.size(reference)? {
        Size::Fixed(size) => Unplaced::Ok(WorkgroupExtent::Fixed(size)),
        Size::Override(name) => Ok(WorkgroupExtent::Override(name)),
    });
    Ok([x?, y?, z?])
}

impl<'a> Entry<'a> {
    fn add_mode(
        &mut self,
        source: Op<'a>,
        mode: Mode,
        values: &[Attr],
        overrides: &Overrides<'_>,
    ) -> Unplaced<()> {
        match mode {
            Mode::LocalSize | Mode::LocalSizeId => {
                self.workgroup_size = Some(extents(values, overrides)?)
            }
            Mode::EarlyFragmentTests => self.has_early_tests = true,
            Mode::DepthGreater => self.depth_mode = Some(DepthMode::Greater),
            Mode::DepthLess => self.depth_mode = Some(DepthMode::Less),
            Mode::PixelInterlockOrderedEXT
            | Mode::PixelInterlockUnorderedEXT
            | Mode::SampleInterlockOrderedEXT
            | Mode::SampleInterlockUnorderedEXT => self.is_interlocked = true,
            Mode::RoundingModeRTE
            | Mode::RoundingModeRTZ
            | Mode::DenormFlushToZero
            | Mode::FPFastMathDefault => {
                self.float_modes.add(source.context(), mode, values)?;
            }
            Mode::Xfb => return Err(lacks("transform feedback")),
            Mode::DerivativeGroupQuadsNV => self.derivative_group = Some(DerivativeGroup::Quads),
            Mode::DerivativeGroupLinearNV => self.derivative_group = Some(DerivativeGroup::Linear),
            Mode::RequireFullQuadsKHR => self.full_quads = Some(source),
            // These are promises and hints, or say what is always so in core.
            Mode::OriginUpperLeft
            | Mode::DepthReplacing
            | Mode::DepthUnchanged
            | Mode::StencilRefReplacingEXT
            | Mode::LocalSizeHint
            | Mode::LocalSizeHintId
            | Mode::SignedZeroInfNanPreserve => {}
            other => return Err(lacks_named("execution mode", other)),
        }
        Ok(())
    }

    /// Makes `function` this entry point.
    pub(super) fn mark(&self, function: &mut NewFunction<'_>) {
        match self.workgroup_size.filter(|_| self.stage == Stage::Compute) {
            Some(extents) => function.workgroup_size(extents),
            None => function.stage(self.stage),
        };
        function.attr(
            DerivativeGroup::KEY,
            <Option<DerivativeGroup>>::write(self.op.context(), self.derivative_group),
        );
        if self.stage == Stage::Fragment {
            function
                .attr(
                    "early_fragment_tests",
                    self.has_early_tests.then_some(Attr::UNIT),
                )
                .attr("interlocked", self.is_interlocked.then_some(Attr::UNIT))
                .attr(
                    "depth_mode",
                    <Option<DepthMode>>::write(self.op.context(), self.depth_mode),
                );
        }
    }
}
