//! Functions and entry points.

use super::attributes::Attributes;
use super::body::BodyLowering;
use super::{Unit, exactly};
use crate::tree::*;
use koine_core::attributes::{BuiltinValue, Io, Stage};
use koine_core::builtins::Binary;
use koine_core::ops::{OverrideValue, WorkgroupExtent};
use koine_core::types::{Length, Scalar};
use koine_core::{Build, NewFunction};
use koine_ir::{Builder, Context, Type, ValueId};

/// An input that targets lack: the position of a workgroup, or of an invocation, in the whole grid.
#[derive(Clone, Copy, PartialEq)]
enum GridIndex {
    Workgroup,
    Invocation,
}

impl<'d> Unit<'d> {
    pub(super) fn function(
        &mut self,
        module: &mut Builder<'_>,
        function: &'d Function<'d>,
    ) -> Read<()> {
        let context = self.context;
        let name = function.result.name;
        let mut new = NewFunction::new(context, self.symbol_name(name, "function"), name.location);
        let sizes = self.entry_point(module, &mut new, function)?;
        let result = self.result_type(&function.result.ty)?;
        let mut attributes = Attributes::new(&function.result.attributes);
        if let Some(ty) = result {
            new.result(ty, attributes.io()?);
        }
        attributes.finish()?;

        let mut bound = Vec::new();
        let mut builtins = Vec::new();
        let mut derived = Vec::new();
        for parameter in &function.parameters {
            let mut attributes = Attributes::new(&parameter.attributes);
            let kinds = [
                ("workgroup_index", GridIndex::Workgroup),
                ("global_invocation_index", GridIndex::Invocation),
            ];
            match kinds
                .into_iter()
                .find(|(name, _)| attributes.take(name).is_some())
            {
                Some((_, kind)) => derived.push((parameter.name, kind)),
                None => {
                    let io = attributes.io()?;
                    let value = new.parameter(None, self.ty(&parameter.ty)?, io);
                    builtins.extend(io.and_then(|io| io.builtin).map(|builtin| (builtin, value)));
                    bound.push((parameter.name, value));
                }
            }
            attributes.finish()?;
        }
        for (name, kind) in derived {
            let sizes =
                sizes.ok_or_else(|| name.error("only a compute entry point has this input"))?;
            bound.push((
                name,
                grid_index(context, &mut new, &mut builtins, kind, sizes),
            ));
        }

        let mut lowering = BodyLowering::new(self, new.builder(), result);
        for (name, value) in bound {
            lowering.bind(name, value)?;
        }
        lowering.instructions(
            &function
                .body
                .as_ref()
                .ok_or_else(|| name.error("a function needs a block"))?
                .instructions,
        )?;
        new.insert(module);
        Ok(())
    }

    /// Sets the stage. Returns the extents of a workgroup, with their types, if there are any.
    fn entry_point(
        &mut self,
        module: &mut Builder<'_>,
        new: &mut NewFunction<'_>,
        function: &'d Function<'d>,
    ) -> Read<Option<[(WorkgroupExtent, Type); 3]>> {
        let mut attributes = Attributes::new(&function.attributes);
        let stages = [
            ("vertex", Stage::Vertex),
            ("fragment", Stage::Fragment),
            ("compute", Stage::Compute),
        ];
        if let Some((_, stage)) = stages
            .into_iter()
            .find(|(name, _)| attributes.take(name).is_some())
        {
            new.stage(stage);
        }
        let size = attributes.take("workgroup_size");
        attributes.finish()?;
        let Some(size) = size else { return Ok(None) };
        self.name_lengths(module, size)?;
        let mut sizes = [(WorkgroupExtent::Fixed(1), Type::UI32); 3];
        for (size, term) in
            sizes
                .iter_mut()
                .zip(exactly::<_, 3>(size.head, &size.arguments, "argument")?)
        {
            *size = match (self.length(term)?, self.symbols.get(term.head.text)) {
                (Length::Fixed(count @ 1..), _) => (WorkgroupExtent::Fixed(count), Type::UI32),
                (_, Some(&super::Symbol::Override(name, ty))) => {
                    (WorkgroupExtent::Override(name), ty)
                }
                _ => return Err(term.head.error("a workgroup cannot be empty")),
            };
        }
        new.workgroup_size(sizes.map(|(extent, _)| extent));
        Ok(Some(sizes))
    }
}

/// Computes `x + width * (y + height * z)`, from the inputs in `builtins` or from new ones.
fn grid_index(
    context: &Context,
    new: &mut NewFunction<'_>,
    builtins: &mut Vec<(BuiltinValue, ValueId)>,
    kind: GridIndex,
    sizes: [(WorkgroupExtent, Type); 3],
) -> ValueId {
    let position = if kind == GridIndex::Workgroup {
        BuiltinValue::WorkgroupId
    } else {
        BuiltinValue::GlobalInvocationId
    };
    let [position, groups] = [position, BuiltinValue::NumWorkgroups].map(|wanted| {
        builtins
            .iter()
            .find(|(builtin, _)| *builtin == wanted)
            .map(|&(_, value)| value)
            .unwrap_or_else(|| {
                let value = new.parameter(
                    None,
                    Scalar::U32.lanes(3).ty(context),
                    Some(Io::builtin(wanted)),
                );
                builtins.push((wanted, value));
                value
            })
    });
    let builder = &mut new.builder();
    let mut index = builder.element(position, 2);
    for axis in [1, 0] {
        let mut extent = builder.element(groups, axis);
        if kind == GridIndex::Invocation {
            let size = match sizes[axis as usize] {
                (WorkgroupExtent::Fixed(size), _) => builder.constant(size),
                (WorkgroupExtent::Override(name), ty) => OverrideValue::build(builder, ty, name),
            };
            let size = builder.convert(size, Scalar::U32);
            extent = builder.builtin(Binary::Mul, &[extent, size]);
        }
        let before = builder.builtin(Binary::Mul, &[index, extent]);
        let own = builder.element(position, axis);
        index = builder.builtin(Binary::Add, &[before, own]);
    }
    index
}
