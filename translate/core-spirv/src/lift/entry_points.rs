//! `OpEntryPoint` and its execution modes.

use crate::lift::float_modes::FloatModes;
use crate::lift::globals::pointer_of;
use crate::lift::names::name_of;
use crate::lift::overrides::{Overrides, Size};
use crate::lift::refusal::{Refusal, invalid, lacks, lacks_named, lacks_stage};
use crate::lift::surroundings::Surroundings;
use koine_core::NewFunction;
use koine_core::attributes::{DepthMode, DerivativeGroup, Stage};
use koine_core::ops::{Func, WorkgroupExtent};
use koine_core::transforms::support::Symbols;
use koine_ir::analysis::SymbolTable;
use koine_ir::{Attr, AttrKind, Diagnostic, Op, Text};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{BuiltIn, ExecutionMode as Mode, ExecutionModel, StorageClass};
use koine_spirv::ops::{self as spirv, ENTRY_NAME, EntryPoint, GlobalVariable};
use rustc_hash::FxHashMap;

pub(super) struct Entry<'a> {
    op: EntryPoint<'a>,
    /// Its function in the source.
    pub(super) function: Text,
    pub(super) name: Text,
    pub(super) stage: Stage,
    /// The output variables of its interface.
    pub(super) outputs: Vec<Text>,
    /// The mode `RequireFullQuadsKHR`, which matters only to a shader that looks at other invocations.
    pub(super) full_quads: Option<Op<'a>>,
    float_modes: FloatModes,
    workgroup_size: Option<[WorkgroupExtent; 3]>,
    depth_mode: Option<DepthMode>,
    derivative_group: Option<DerivativeGroup>,
    has_early_tests: bool,
    is_interlocked: bool,
}

/// An `OpExecutionMode` or `OpExecutionModeId`.
struct ModeOp<'a> {
    op: Op<'a>,
    function: Text,
    mode: Mode,
    values: Vec<Attr>,
}

impl<'a> ModeOp<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        if let Some(plain) = spirv::ExecutionMode::of(op) {
            let values = plain.values().as_array(op.context())?.to_vec();
            return Some(Self {
                op,
                function: plain.r#fn(),
                mode: plain.execution_mode(),
                values,
            });
        }
        let with_ids = spirv::ExecutionModeId::of(op)?;
        Some(Self {
            op,
            function: with_ids.r#fn(),
            mode: with_ids.execution_mode(),
            values: with_ids.values(),
        })
    }
}

pub(super) fn stage(entry: EntryPoint<'_>) -> Result<Stage, Diagnostic> {
    match entry.execution_model() {
        ExecutionModel::Vertex => Ok(Stage::Vertex),
        ExecutionModel::Fragment => Ok(Stage::Fragment),
        ExecutionModel::GLCompute => Ok(Stage::Compute),
        other => Err(entry.error(lacks_stage(other))),
    }
}

/// The name that the host knows `entry` by.
pub(super) fn entry_name<'a>(entry: EntryPoint<'a>, symbols: &SymbolTable<'a>) -> &'a str {
    let own_name = entry
        .attr(ENTRY_NAME)
        .and_then(|name| name.as_str(entry.context()));
    match own_name {
        None | Some("") => symbols.get(entry.r#fn()).map_or("main", name_of),
        Some(name) => name,
    }
}

/// The entry points of `module`. They take their names before any other symbol does, since the host knows them.
pub(super) fn all<'a>(
    module: Op<'a>,
    surroundings: &Surroundings<'a>,
    names: &mut Symbols<'_>,
) -> Result<Vec<Entry<'a>>, Diagnostic> {
    let overrides = surroundings.overrides;
    let mut modes = FxHashMap::<Text, Vec<ModeOp<'a>>>::default();
    for mode in module.children().filter_map(ModeOp::of) {
        modes.entry(mode.function).or_default().push(mode);
    }
    // It overrides the modes that give a size.
    let builtin_size = module.children().find(|&op| is_workgroup_size_constant(op));

    let mut entries = Vec::new();
    for op in module.children().filter_map(EntryPoint::of) {
        let mut entry = Entry::new(op, surroundings.symbols, names)?;
        for mode in modes.get(&entry.function).into_iter().flatten() {
            entry
                .add_mode(mode, overrides)
                .map_err(|why| mode.op.error(why))?;
        }
        if let Some(constant) = builtin_size {
            let size = extents(&lanes(constant), overrides).map_err(|why| constant.error(why))?;
            entry.workgroup_size = Some(size);
        }
        if entry.stage == Stage::Compute && entry.workgroup_size.is_none() {
            return Err(op.error(invalid("it has no workgroup size")));
        }
        entries.push(entry);
    }
    Ok(entries)
}

/// Entry points may share functions, so they must agree.
pub(super) fn shared_float_modes(entries: &[Entry<'_>]) -> Result<FloatModes, Diagnostic> {
    let Some(first) = entries.first() else {
        return Ok(FloatModes::default());
    };
    for entry in entries {
        if entry.float_modes != first.float_modes {
            return Err(entry
                .op
                .error(lacks("float modes that differ between entry points")));
        }
    }
    Ok(first.float_modes)
}

impl<'a> Entry<'a> {
    /// One without modes.
    fn new(
        op: EntryPoint<'a>,
        symbols: &SymbolTable<'a>,
        names: &mut Symbols<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut outputs = Vec::new();
        for name in op.interface() {
            if let Some(global) = symbols.get(name).and_then(GlobalVariable::of)
                && pointer_of(global).storage_class == StorageClass::Output
            {
                outputs.push(name);
            }
        }
        Ok(Self {
            op,
            function: op.r#fn(),
            name: names.fresh_name(entry_name(op, symbols)),
            stage: stage(op)?,
            outputs,
            full_quads: None,
            float_modes: FloatModes::default(),
            workgroup_size: None,
            depth_mode: None,
            derivative_group: None,
            has_early_tests: false,
            is_interlocked: false,
        })
    }

    fn add_mode(&mut self, source: &ModeOp<'a>, overrides: &Overrides<'_>) -> Result<(), Refusal> {
        match source.mode {
            Mode::LocalSize | Mode::LocalSizeId => {
                self.workgroup_size = Some(extents(&source.values, overrides)?)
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
                self.float_modes
                    .add(source.op.context(), source.mode, &source.values)?;
            }
            Mode::Xfb => return Err(lacks("transform feedback")),
            Mode::DerivativeGroupQuadsNV => self.derivative_group = Some(DerivativeGroup::Quads),
            Mode::DerivativeGroupLinearNV => self.derivative_group = Some(DerivativeGroup::Linear),
            Mode::RequireFullQuadsKHR => self.full_quads = Some(source.op),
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
        match (self.stage, self.workgroup_size) {
            (Stage::Compute, Some(extents)) => function.workgroup_size(extents),
            (stage, _) => function.stage(stage),
        };
        function.set(DerivativeGroup::KEY, self.derivative_group);
        if self.stage == Stage::Fragment {
            function.set(Func::EARLY_FRAGMENT_TESTS_KEY, self.has_early_tests);
            function.set(Func::INTERLOCKED_KEY, self.is_interlocked);
            function.set(Func::DEPTH_MODE_KEY, self.depth_mode);
        }
    }
}

fn is_workgroup_size_constant(op: Op<'_>) -> bool {
    op.symbol_name().is_some()
        && !op.is(GlobalVariable::DEF)
        && Decorations::of(op).built_in() == Some(BuiltIn::WorkgroupSize)
}

/// A reference to each of the three lanes of a constant or a spec constant.
fn lanes(symbol: Op<'_>) -> Vec<Attr> {
    let context = symbol.context();
    if let Some(composite) = spirv::SpecConstantComposite::of(symbol) {
        return composite.constituents();
    }
    if let Some(replicated) = spirv::SpecConstantReplicate::of(symbol) {
        return vec![replicated.constituent(); 3];
    }
    let Some(constant) = spirv::Constant::stood_for_by(symbol) else {
        return Vec::new();
    };
    if let AttrKind::Dense { elements, .. } = constant.value.kind(context) {
        // A splat has its number once.
        let numbers = elements.numbers().cycle().take(3);
        return numbers
            .map(|bits| Attr::number(context, elements.element_type(), bits))
            .collect();
    }
    match ConstantValue::of(context, constant.value) {
        Some(ConstantValue::Composite(items)) => items.to_vec(),
        Some(ConstantValue::Replicated(item)) => vec![item; 3],
        _ => Vec::new(),
    }
}

fn extents(
    references: &[Attr],
    overrides: &Overrides<'_>,
) -> Result<[WorkgroupExtent; 3], Refusal> {
    let &[x, y, z] = references else {
        return Err(invalid("a workgroup size is not three numbers"));
    };
    Ok([
        extent(x, overrides)?,
        extent(y, overrides)?,
        extent(z, overrides)?,
    ])
}

fn extent(reference: Attr, overrides: &Overrides<'_>) -> Result<WorkgroupExtent, Refusal> {
    Ok(match overrides.size(reference)? {
        Size::Fixed(size) => WorkgroupExtent::Fixed(size),
        Size::Override(name) => WorkgroupExtent::Override(name),
    })
}
