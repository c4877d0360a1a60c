//! `OpEntryPoint`, and the execution modes that an entry point and all that it calls need.

use crate::lower::constants::word;
use crate::lower::function::{FloatMode, FloatModes};
use crate::lower::overrides::Overrides;
use koine_core::attributes::{BuiltinValue, DepthMode, DerivativeGroup, Stage};
use koine_core::ops::{Func, Global, WorkgroupExtent};
use koine_core::transforms::support::check_locations;
use koine_core::types::AddressSpace;
use koine_ir::{Attr, Builder, Diagnostic, Op, Text};
use koine_spirv::grammar::{ExecutionMode, ExecutionModel};
use koine_spirv::ops as spirv;
use rustc_hash::FxHashMap;

/// An entry point, and the symbols that it uses.
pub(super) struct Entry<'a> {
    pub(super) function: Func<'a>,
    pub(super) stage: Stage,
    pub(super) reached: Vec<Op<'a>>,
    /// From SPIR-V 1.4 on, an interface has every global and not only the inputs and outputs.
    pub(super) lists_every_global: bool,
}

impl<'a> Entry<'a> {
    pub(super) fn globals(&self) -> impl Iterator<Item = Global<'a>> {
        self.reached.iter().copied().filter_map(Global::of)
    }

    /// `float_modes` has those that each function asks for.
    pub(super) fn lower(
        &self,
        builder: &mut Builder<'_>,
        overrides: &Overrides,
        float_modes: &FxHashMap<Text, FloatModes>,
    ) -> Result<(), Diagnostic> {
        self.check_push_constants()?;
        check_locations(self.function, self.globals())?;
        let model = match self.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let mut interface = Vec::new();
        for global in self.globals() {
            if self.lists_every_global || global.io().is_some() {
                interface.push(global.sym_name());
            }
        }
        builder.set_location(self.function.location());
        spirv::EntryPoint::build(builder, model, self.function.sym_name(), interface);

        if self.stage == Stage::Fragment {
            self.fragment_modes(builder);
        }
        if let Some(size) = self.function.workgroup_size() {
            self.workgroup_size(builder, &size, overrides)?;
        }
        match DerivativeGroup::of(self.function) {
            Some(DerivativeGroup::Quads) => {
                self.mode(builder, ExecutionMode::DerivativeGroupQuadsNV, &[])
            }
            Some(DerivativeGroup::Linear) => {
                self.mode(builder, ExecutionMode::DerivativeGroupLinearNV, &[])
            }
            None => {}
        }
        for asked in self.merge_float_modes(float_modes)? {
            self.mode(builder, asked.mode, &[word(builder.context(), asked.width)]);
        }
        Ok(())
    }

    fn check_push_constants(&self) -> Result<(), Diagnostic> {
        let mut blocks = self
            .globals()
            .filter(|global| global.pointer().space == AddressSpace::PushConstant);
        if let Some(second) = blocks.nth(1) {
            let error = second
                .error("is a second block of push constants, but Vulkan gives an entry point one");
            return Err(error.with_label(self.function.location(), "this entry point uses both"));
        }
        Ok(())
    }

    fn mode(&self, builder: &mut Builder<'_>, mode: ExecutionMode, values: &[Attr]) {
        let values = Attr::array(builder.context(), values.to_vec());
        spirv::ExecutionMode::build(builder, self.function.sym_name(), mode, values);
    }

    fn has_builtin(&self, value: BuiltinValue) -> bool {
        self.globals()
            .filter_map(Global::io)
            .any(|io| io.builtin == Some(value))
    }

    fn fragment_modes(&self, builder: &mut Builder<'_>) {
        self.mode(builder, ExecutionMode::OriginUpperLeft, &[]);
        if self.function.early_fragment_tests() {
            self.mode(builder, ExecutionMode::EarlyFragmentTests, &[]);
        }
        if self.function.interlocked() {
            self.mode(builder, ExecutionMode::PixelInterlockOrderedEXT, &[]);
        }
        if self.has_builtin(BuiltinValue::FragDepth) {
            self.mode(builder, ExecutionMode::DepthReplacing, &[]);
        }
        match self.function.depth_mode() {
            Some(DepthMode::Greater) => self.mode(builder, ExecutionMode::DepthGreater, &[]),
            Some(DepthMode::Less) => self.mode(builder, ExecutionMode::DepthLess, &[]),
            _ => {}
        }
        if self.has_builtin(BuiltinValue::FragStencil) {
            self.mode(builder, ExecutionMode::StencilRefReplacingEXT, &[]);
        }
    }

    fn workgroup_size(
        &self,
        builder: &mut Builder<'_>,
        size: &[WorkgroupExtent],
        overrides: &Overrides,
    ) -> Result<(), Diagnostic> {
        let context = builder.context();
        let mut extents = Vec::new();
        let mut has_override = false;
        for &extent in size {
            match extent {
                WorkgroupExtent::Fixed(extent) => extents.push(word(context, extent)),
                WorkgroupExtent::Override(name) => {
                    extents.push(
                        overrides
                            .size(context, name)
                            .map_err(|why| self.function.error(why))?,
                    );
                    has_override = true;
                }
            }
        }
        if has_override {
            spirv::ExecutionModeId::build(
                builder,
                self.function.sym_name(),
                ExecutionMode::LocalSizeId,
                extents,
            );
        } else {
            self.mode(builder, ExecutionMode::LocalSize, &extents);
        }
        Ok(())
    }

    /// A mode holds for all floats of one width. That does no harm to an op without controls, which allows any.
    fn merge_float_modes(
        &self,
        by_function: &FxHashMap<Text, FloatModes>,
    ) -> Result<Vec<FloatMode>, Diagnostic> {
        let mut merged: Vec<FloatMode> = Vec::new();
        for function in self.reached.iter().copied().filter_map(Func::of) {
            for &new in by_function[&function.sym_name()].all() {
                match merged.iter().find(|old| old.governs_the_same_as(new)) {
                    None => merged.push(new),
                    Some(old) if old.mode == new.mode => {}
                    Some(old) => {
                        let rule = format!(
                            "in SPIR-V one entry point rounds all its `f{}` in one way",
                            new.width
                        );
                        return Err(Diagnostic::error(new.location, rule)
                            .with_label(old.location, "this op asks for another"));
                    }
                }
            }
        }
        Ok(merged)
    }
}
