//! `OpEntryPoint`, and the execution modes that an entry point and all that it calls need.

use crate::lower::Lowered;
use crate::lower::decorations::word;
use crate::lower::function::FloatMode;
use crate::lower::globals::located_shape;
use crate::lower::overrides::Overrides;
use koine_core::attributes::{BuiltinValue, DepthMode, DerivativeGroup, Stage};
use koine_core::ops::{Func, Global, WorkgroupExtent};
use koine_core::types::AddressSpace;
use koine_ir::{Attr, Builder, Diagnostic, Op, Text};
use koine_spirv::grammar::{ExecutionMode, ExecutionModel};
use koine_spirv::ops as spirv;
use rustc_hash::FxHashMap;

/// An entry point, and the symbols that it uses.
pub(crate) struct Entry<'a> {
    pub(crate) function: Func<'a>,
    pub(crate) stage: Stage,
    pub(crate) reached: Vec<Op<'a>>,
    /// From SPIR-V 1.4 on, an interface has every global and not only the inputs and outputs.
    pub(crate) lists_every_global: bool,
}

impl<'a> Entry<'a> {
    pub(crate) fn globals(&self) -> impl Iterator<Item = Global<'a>> {
        self.reached.iter().copied().filter_map(Global::of)
    }

    pub(crate) fn lower(
        &self,
        builder: &mut Builder<'_>,
        overrides: &Overrides,
        float_modes: &FxHashMap<Text, Vec<FloatMode>>,
    ) -> Lowered {
        if let Some(second) = self
            .globals()
            .filter(|global| global.pointer().space == AddressSpace::PushConstant)
            .nth(1)
        {
            let error = second
                .error("is a second block of push constants, but Vulkan gives an entry point one");
            return Err(error.with_label(self.function.location(), "this entry point uses both"));
        }
        self.check_locations()?;
        let model = match self.stage {
            Stage::Vertex => ExecutionModel::Vertex,
            Stage::Fragment => ExecutionModel::Fragment,
            Stage::Compute => ExecutionModel::GLCompute,
        };
        let is_listed = |global: &Global<'_>| self.lists_every_global || global.io().is_some();
        let interface = self
            .globals()
            .filter(is_listed)
            .map(Global::sym_name)
            .collect();
        spirv::EntryPoint::build(
            builder.set_location(self.function.location()),
            model,
            self.function.sym_name(),
            interface,
        );
        if self.stage == Stage::Fragment {
            self.fragment_modes(builder);
        }
        if let Some(size) = self.function.workgroup_size() {
            self.workgroup_size(builder, &size, overrides)?;
        }
        match DerivativeGroup::of(self.function) {
            Some(DerivativeGroup::Quads) => {
                self.mode(builder, ExecutionMode::DerivativeGroupQuadsNV, Vec::new())
            }
            Some(DerivativeGroup::Linear) => {
                self.mode(builder, ExecutionMode::DerivativeGroupLinearNV, Vec::new())
            }
            None => {}
        }
        let wanted = self
            .reached
            .iter()
            .filter_map(|symbol| float_modes.get(&symbol.symbol_name()?))
            .flatten();
        self.float_modes(builder, wanted.copied())
    }

    /// A location has four components of 32 bits, and no two inputs or outputs may share one.
    fn check_locations(&self) -> Lowered {
        let mut taken = FxHashMap::default();
        for global in self.globals() {
            let (pointer, Some(io)) = (global.pointer(), global.io()) else {
                continue;
            };
            let Some((location, shape)) = io.location.zip(located_shape(global)) else {
                continue;
            };
            let first = u64::from(io.component.unwrap_or(0));
            let each = u64::from(shape.scalar.width().div_ceil(32));
            let end = first + each * u64::from(shape.lanes);
            global.require(
                first == 0 || end <= 4 && first % each == 0,
                "does not fit its location from this `component` on",
            )?;
            for component in first..end {
                let slot = (
                    pointer.space,
                    io.blend_source.unwrap_or(0),
                    u64::from(location) * 4 + component,
                );
                if let Some(other) = taken.insert(slot, global) {
                    let other = other.sym_name().as_str(global.context());
                    return Err(self.function.error(format_args!(
                        "has a value at location {location} that overlaps `{other}`"
                    )));
                }
            }
        }
        Ok(())
    }

    fn mode(&self, builder: &mut Builder<'_>, mode: ExecutionMode, values: Vec<Attr>) {
        let values = Attr::array(builder.context(), values);
        spirv::ExecutionMode::build(builder, self.function.sym_name(), mode, values);
    }

    fn fragment_modes(&self, builder: &mut Builder<'_>) {
        let writes = |value| {
            self.globals()
                .any(|global| global.io().is_some_and(|io| io.builtin == Some(value)))
        };
        let modes = [
            (ExecutionMode::OriginUpperLeft, true),
            (
                ExecutionMode::EarlyFragmentTests,
                self.function.early_fragment_tests(),
            ),
            (
                ExecutionMode::PixelInterlockOrderedEXT,
                self.function.interlocked(),
            ),
            (
                ExecutionMode::DepthReplacing,
                writes(BuiltinValue::FragDepth),
            ),
            (
                ExecutionMode::DepthGreater,
                self.function.depth_mode() == Some(DepthMode::Greater),
            ),
            (
                ExecutionMode::DepthLess,
                self.function.depth_mode() == Some(DepthMode::Less),
            ),
            (
                ExecutionMode::StencilRefReplacingEXT,
                writes(BuiltinValue::FragStencil),
            ),
        ];
        for (mode, _) in modes.into_iter().filter(|&(_, is_set)| is_set) {
            self.mode(builder, mode, Vec::new());
        }
    }

    fn workgroup_size(
        &self,
        builder: &mut Builder<'_>,
        size: &[WorkgroupExtent],
        overrides: &Overrides,
    ) -> Lowered {
        let context = builder.context();
        let extents = size.iter().map(|&extent| match extent {
            WorkgroupExtent::Fixed(extent) => Ok(word(context, extent)),
            WorkgroupExtent::Override(name) => overrides
                .size(context, name)
                .map_err(|why| self.function.error(why)),
        });
        let extents = extents.collect::<Lowered<_>>()?;
        if size
            .iter()
            .all(|extent| matches!(extent, WorkgroupExtent::Fixed(_)))
        {
            self.mode(builder, ExecutionMode::LocalSize, extents);
        } else {
            spirv::ExecutionModeId::build(
                builder,
                self.function.sym_name(),
                ExecutionMode::LocalSizeId,
                extents,
            );
        }
        Ok(())
    }

    /// A mode holds for all floats of one width. That does no harm to an op without controls, which allows any.
    fn float_modes(
        &self,
        builder: &mut Builder<'_>,
        wanted: impl Iterator<Item = FloatMode>,
    ) -> Lowered {
        let mut given: Vec<FloatMode> = Vec::new();
        for new in wanted {
            match given
                .iter()
                .find(|old| old.width == new.width && old.is_rounding() == new.is_rounding())
            {
                Some(old) if old.mode == new.mode => {}
                Some(old) => {
                    let rule = format!(
                        "in SPIR-V one entry point rounds all its `f{}` in one way",
                        new.width
                    );
                    return Err(Diagnostic::error(new.location, rule)
                        .with_label(old.location, "this op asks for another"));
                }
                None => {
                    self.mode(builder, new.mode, vec![word(builder.context(), new.width)]);
                    given.push(new);
                }
            }
        }
        Ok(())
    }
}
