//! Entry points, with their interfaces and execution modes.

use super::constants::word;
use super::{Lowered, Shared, built_ins, function};
use crate::tree::{Function, GlobalId, GlobalKind, Metadata};
use crate::types::Ty;
use indexmap::IndexMap;
use koine_ir::{Attr, Module, NewOp, Text};
use koine_spirv::attributes::Version;
use koine_spirv::grammar::{Capability, ExecutionMode, ExecutionModel};
use koine_spirv::ops::{self, ENTRY_NAME, EntryPoint, GlobalVariable, SpirvModule};
use rustc_hash::FxHashMap;

/// The metadata of a kernel that is an execution mode.
const ATTACHED: [(&str, ExecutionMode); 3] = [
    ("reqd_work_group_size", ExecutionMode::LocalSize),
    ("work_group_size_hint", ExecutionMode::LocalSizeHint),
    ("intel_reqd_sub_group_size", ExecutionMode::SubgroupSize),
];

/// The other modes that `!spirv.ExecutionMode` can give.
const LISTED: [ExecutionMode; 5] = [
    ExecutionMode::VecTypeHint,
    ExecutionMode::ContractionOff,
    ExecutionMode::Initializer,
    ExecutionMode::Finalizer,
    ExecutionMode::SubgroupsPerWorkgroup,
];

/// The modes that are given once for each width of float.
const FLOAT_CONTROLS: [ExecutionMode; 5] = [
    ExecutionMode::DenormPreserve,
    ExecutionMode::DenormFlushToZero,
    ExecutionMode::SignedZeroInfNanPreserve,
    ExecutionMode::RoundingModeRTE,
    ExecutionMode::RoundingModeRTZ,
];

/// The operands of each mode. The key of a float control has its width too.
type Modes = IndexMap<(ExecutionMode, Option<u32>), Vec<u32>>;

impl<'a> Shared<'a> {
    pub(super) fn entry_points(&mut self) -> Lowered<Vec<NewOp<'a>>> {
        let unit = self.unit;
        let mut listed = self.listed_modes()?;
        let mut ops = Vec::new();
        let mut interfaces = self.interfaces();
        for &id in &unit.order {
            if let GlobalKind::Function(kernel) = &unit.globals[id.0].kind
                && kernel.is_kernel
                && !kernel.blocks.is_empty()
            {
                self.location = unit.globals[id.0].location;
                let target =
                    self.entry_point(id, kernel, std::mem::take(&mut interfaces[id.0]), &mut ops)?;
                for ((mode, _), values) in
                    self.modes(kernel, listed.remove(&id).unwrap_or_default())?
                {
                    let values = Attr::array(
                        self.context,
                        values.into_iter().map(|value| word(self.context, value)),
                    );
                    let mut op = NewOp::new(self.context, ops::ExecutionMode::DEF, self.location);
                    op.attr("fn", target)
                        .attr("execution_mode", mode.to_attr(self.context))
                        .attr("values", values);
                    ops.push(op);
                }
            }
        }
        if ops.is_empty() {
            self.need(Capability::Linkage);
        }
        Ok(ops)
    }

    /// Adds the entry point of a kernel to `ops`, and returns the symbol of its function.
    fn entry_point(
        &mut self,
        id: GlobalId,
        kernel: &Function,
        interface: Vec<Attr>,
        ops: &mut Vec<NewOp<'a>>,
    ) -> Lowered<Attr> {
        let context = self.context;
        let mut symbol = self.symbol(id);
        self.require(kernel.result == Ty::Void, "a kernel must return `void`")?;
        let name = self.unit.globals[id.0]
            .name
            .given(context)
            .ok_or_else(|| self.error("a kernel needs a name"))?;
        // SPIR-V lets nothing call an entry point.
        if !self.callers[id.0].is_empty() {
            symbol = Text::new(
                context,
                format!("spirv_fn_{}", self.unit.globals.len() + id.0),
            );
            let mut wrapper = function::forwarder(self, id, id)?;
            wrapper.attr("sym_name", Attr::text(context, symbol));
            ops.push(wrapper);
        }
        let mut op = NewOp::new(context, EntryPoint::DEF, self.location);
        op.attr("execution_model", ExecutionModel::Kernel.to_attr(context))
            .attr("fn", Attr::symbol(context, symbol));
        op.attr("interface", Attr::array(context, interface));
        op.attr(
            ENTRY_NAME,
            (symbol.as_str(context) != name).then(|| Attr::string(context, name)),
        );
        ops.push(op);
        Ok(Attr::symbol(context, symbol))
    }

    /// By global: the built-in variables that it reads, or what it calls does.
    fn interfaces(&self) -> Vec<Vec<Attr>> {
        let mut interfaces = vec![Vec::new(); self.unit.globals.len()];
        for (&built_in, readers) in &self.built_ins {
            let symbol = Attr::symbol(self.context, built_ins::symbol(self.context, built_in));
            let mut pending = readers.clone();
            while let Some(id) = pending.pop() {
                if interfaces[id.0].last() != Some(&symbol) {
                    interfaces[id.0].push(symbol);
                    pending.extend(&self.callers[id.0]);
                }
            }
        }
        interfaces
    }

    fn modes(&self, kernel: &Function, mut modes: Modes) -> Lowered<Modes> {
        for (name, node) in &kernel.attachments {
            if let Some(&(_, mode)) = ATTACHED
                .iter()
                .find(|(known, _)| *known == name.as_str(self.context))
            {
                let given = self.unit.items(node);
                // The sizes that are left out are 1.
                let missing = ExecutionMode::ROWS
                    .parameters(mode.0)
                    .count()
                    .saturating_sub(given.len());
                self.add_mode(
                    &mut modes,
                    mode,
                    given
                        .iter()
                        .chain(std::iter::repeat_n(&Metadata::Number(1), missing)),
                )?;
            }
        }
        // LLVM fuses only what is marked as fusable, but SPIR-V may fuse any product and sum.
        if !self
            .unit
            .metadata
            .contains_key(&Text::new(self.context, "opencl.enable.FP_CONTRACT"))
        {
            modes.insert((ExecutionMode::ContractionOff, None), Vec::new());
        }
        Ok(modes)
    }

    /// `!spirv.ExecutionMode`, whose nodes are a function, a mode and its operands.
    fn listed_modes(&mut self) -> Lowered<FxHashMap<GlobalId, Modes>> {
        let unit = self.unit;
        let mut all = FxHashMap::default();
        let Some((nodes, location)) = unit
            .metadata
            .get(&Text::new(self.context, "spirv.ExecutionMode"))
        else {
            return Ok(all);
        };
        self.location = *location;
        for node in nodes {
            let &[
                Metadata::Global(id),
                Metadata::Number(mode),
                ref values @ ..,
            ] = unit.items(node)
            else {
                return Err(self.error("an execution mode must start with a function and a number"));
            };
            self.add_mode(
                all.entry(id).or_default(),
                ExecutionMode(mode),
                values.iter(),
            )?;
        }
        Ok(all)
    }

    fn add_mode<'m>(
        &self,
        modes: &mut Modes,
        mode: ExecutionMode,
        values: impl Iterator<Item = &'m Metadata>,
    ) -> Lowered {
        let is_float_control = FLOAT_CONTROLS.contains(&mode);
        if !is_float_control
            && !LISTED.contains(&mode)
            && ATTACHED.iter().all(|&(_, known)| known != mode)
        {
            return Err(self.error(format!("the execution mode {} is not supported", mode.0)));
        }
        let count = ExecutionMode::ROWS.parameters(mode.0).count();
        let values: Option<Vec<_>> = values.map(Metadata::number).collect();
        let values = values.filter(|values| {
            values.len() == count && (mode != ExecutionMode::LocalSize || !values.contains(&0))
        });
        let values = values.ok_or_else(|| {
            self.error(format!(
                "these are not the operands of the execution mode `{mode:?}`"
            ))
        })?;
        modes.insert(
            (mode, values.first().copied().filter(|_| is_float_control)),
            values,
        );
        Ok(())
    }
}

/// From SPIR-V 1.4, an interface has every global variable that is used, and may have more.
pub(super) fn complete_interfaces(module: &mut Module) {
    let is_recent = |found: &SpirvModule<'_>| {
        found
            .requirements()
            .is_some_and(|needs| needs.version.value() >= Version::V1_4.value())
    };
    let Some(found) = SpirvModule::all_in(module.top()).pop().filter(is_recent) else {
        return;
    };
    let variables = found
        .children()
        .filter_map(GlobalVariable::of)
        .map(|variable| Attr::symbol(found.context(), variable.sym_name()));
    let id = found.id();
    let interface = Attr::array(found.context(), variables);
    let entry_points: Vec<_> = found
        .children()
        .filter(|op| op.is(EntryPoint::DEF))
        .map(|op| op.id())
        .collect();
    let (context, body, top) = module.parts_mut();
    let inner = body
        .inner_mut(top)
        .and_then(|outer| outer.inner_mut(id))
        .expect("modules are isolated");
    for op in entry_points {
        inner.set_attr(context, op, "interface", Some(interface));
    }
}
