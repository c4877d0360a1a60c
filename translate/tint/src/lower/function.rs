//! Functions and entry points.

use super::attributes::Attributes;
use super::body::BodyLowering;
use super::grid_index::{BuiltinInputs, Extent, GridIndex};
use super::{Symbol, Unit, exactly};
use crate::tree::{Function, Term};
use koine_core::NewFunction;
use koine_core::attributes::Stage;
use koine_core::ops::WorkgroupExtent;
use koine_core::types::Length;
use koine_ir::{Builder, Diagnostic};

const STAGES: [(&str, Stage); 3] = [
    ("vertex", Stage::Vertex),
    ("fragment", Stage::Fragment),
    ("compute", Stage::Compute),
];
const GRID_INDICES: [(&str, GridIndex); 2] = [
    ("workgroup_index", GridIndex::Workgroup),
    ("global_invocation_index", GridIndex::Invocation),
];

impl<'d> Unit<'d> {
    pub(super) fn function(
        &mut self,
        module: &mut Builder<'_>,
        function: &'d Function<'d>,
    ) -> Result<(), Diagnostic> {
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
        let mut builtins = BuiltinInputs::default();
        let mut derived = Vec::new();
        for parameter in &function.parameters {
            let mut attributes = Attributes::new(&parameter.attributes);
            if let Some(index) = attributes.take_one_of(&GRID_INDICES) {
                derived.push((parameter.name, index));
            } else {
                let io = attributes.io()?;
                let value = new.parameter(None, self.ty(&parameter.ty)?, io);
                if let Some(builtin) = io.and_then(|io| io.builtin) {
                    builtins.entry(builtin).or_insert(value);
                }
                bound.push((parameter.name, value));
            }
            attributes.finish()?;
        }
        for (name, index) in derived {
            let Some(sizes) = sizes else {
                return Err(name.error("only a compute entry point has this input"));
            };
            bound.push((name, index.compute(context, &mut new, &mut builtins, sizes)));
        }

        let mut lowering = BodyLowering::new(self, new.builder(), result);
        lowering.is_fragment_entry = function
            .attributes
            .iter()
            .any(|attribute| attribute.head.text == "fragment");
        for (name, value) in bound {
            lowering.bind(name, value)?;
        }
        let Some(body) = &function.body else {
            return Err(name.error("a function needs a block"));
        };
        lowering.instructions(&body.instructions)?;
        new.insert(module);
        Ok(())
    }

    /// Sets the stage. Returns the extents of a workgroup, if there are any.
    fn entry_point(
        &mut self,
        module: &mut Builder<'_>,
        new: &mut NewFunction<'_>,
        function: &'d Function<'d>,
    ) -> Result<Option<[Extent; 3]>, Diagnostic> {
        let mut attributes = Attributes::new(&function.attributes);
        if let Some(stage) = attributes.take_one_of(&STAGES) {
            new.stage(stage);
        }
        let size = attributes.take("workgroup_size");
        attributes.finish()?;
        let Some(size) = size else { return Ok(None) };
        self.name_lengths(module, size)?;
        let [x, y, z] = exactly(size.head, &size.arguments, "argument")?;
        let sizes = [self.extent(x)?, self.extent(y)?, self.extent(z)?];
        new.workgroup_size(sizes.map(|extent| match extent {
            Extent::Fixed(count) => WorkgroupExtent::Fixed(count),
            Extent::Override(name, _) => WorkgroupExtent::Override(name),
        }));
        Ok(Some(sizes))
    }

    fn extent(&self, term: &Term<'_>) -> Result<Extent, Diagnostic> {
        if let Some(&Symbol::Override(name, ty)) = self.symbols.get(term.head.text) {
            return Ok(Extent::Override(name, ty));
        }
        match self.length(term)? {
            Length::Fixed(count @ 1..) => Ok(Extent::Fixed(count)),
            _ => Err(term.head.error("a workgroup cannot be empty")),
        }
    }
}
