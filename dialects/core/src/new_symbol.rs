//! Functions and globals under construction.

use crate::attributes::{Binding, Io, Stage};
use crate::ops::{Func, Global, WorkgroupExtent};
use crate::types::Pointer;
use koine_ir::declare::Property;
use koine_ir::syntax::function;
use koine_ir::{
    Attr, Body, Builder, Context, InsertPoint, Location, NewOp, OpId, Text, Type, ValueId,
};

/// A function under construction. It owns its body, so it can be built on any thread.
#[derive(Debug)]
pub struct NewFunction<'c> {
    op: NewOp<'c>,
    body: Body,
    block: koine_ir::BlockId,
    parameters: Vec<(Type, Attr)>,
    result: Option<(Type, Attr)>,
}

impl<'c> NewFunction<'c> {
    /// Starts a function with no parameters and no result.
    pub fn new(context: &'c Context, name: Text, location: Location) -> Self {
        let mut body = Body::new();
        let region = body.add_root();
        let block = body.add_block(region);
        let mut op = NewOp::new(context, Func::DEF, location);
        op.attr(function::NAME.name(), Attr::text(context, name));
        Self {
            op,
            body,
            block,
            parameters: Vec::new(),
            result: None,
        }
    }

    /// Adds a parameter.
    pub fn parameter(&mut self, name: Option<Text>, ty: Type, io: Option<Io>) -> ValueId {
        self.parameters.push((ty, self.dictionary(io)));
        let value = self.body.add_argument(self.block, ty, self.op.location());
        self.body.set_value_name(value, name);
        value
    }

    /// Gives it a result.
    pub fn result(&mut self, ty: Type, io: Option<Io>) -> &mut Self {
        self.result = Some((ty, self.dictionary(io)));
        self
    }

    /// Makes it an entry point. One of the compute stage also needs a [`workgroup_size`](Self::workgroup_size).
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        self.attr("stage", Stage::write(self.op.context(), stage))
    }

    /// Makes it a compute entry point.
    pub fn workgroup_size(&mut self, extents: [WorkgroupExtent; 3]) -> &mut Self {
        let extents = <Vec<WorkgroupExtent>>::write(self.op.context(), extents.into());
        self.stage(Stage::Compute).attr("workgroup_size", extents)
    }

    /// Sets any other property or attribute.
    pub fn attr(&mut self, name: &str, value: impl Into<Option<Attr>>) -> &mut Self {
        self.op.attr(name, value);
        self
    }

    /// A builder at the end of its block.
    pub fn builder(&mut self) -> Builder<'_> {
        let mut builder = Builder::new(
            self.op.context(),
            &mut self.body,
            InsertPoint::End(self.block),
        );
        builder.set_location(self.op.location());
        builder
    }

    /// Inserts it through a builder of the module's body.
    pub fn insert(mut self, module: &mut Builder<'_>) -> OpId {
        let context = self.op.context();
        let (inputs, input_attrs): (Vec<_>, Vec<_>) = self.parameters.into_iter().unzip();
        let (results, result_attrs): (Vec<_>, Vec<_>) = self.result.into_iter().unzip();
        self.op.attr(
            function::TYPE.name(),
            Attr::of_type(context, Type::function(context, &inputs, &results)),
        );
        for (property, attrs) in [
            (function::ARGUMENT_ATTRS, input_attrs),
            (function::RESULT_ATTRS, result_attrs),
        ] {
            if attrs.iter().any(|&attrs| attrs != Attr::EMPTY_DICTIONARY) {
                self.op.attr(property.name(), Attr::array(context, attrs));
            }
        }
        module.insert(self.op.inner(self.body))
    }

    fn dictionary(&self, io: Option<Io>) -> Attr {
        let context = self.op.context();
        io.map_or(Attr::EMPTY_DICTIONARY, |io| {
            Attr::EMPTY_DICTIONARY.with_entry(context, Io::KEY, Some(io.build(context)))
        })
    }
}

/// The properties of a [`Global`] under construction.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the property of its name")]
pub struct NewGlobal {
    pub name: Text,
    pub pointer: Pointer,
    pub binding: Option<Binding>,
    pub io: Option<Io>,
    pub input_attachment: Option<u32>,
    pub uninitialized: bool,
    pub coherent: bool,
    pub value: Option<Attr>,
}

impl NewGlobal {
    /// Starts a global with nothing else set.
    pub const fn new(name: Text, pointer: Pointer) -> Self {
        Self {
            name,
            pointer,
            binding: None,
            io: None,
            input_attachment: None,
            uninitialized: false,
            coherent: false,
            value: None,
        }
    }

    /// Sets the binding.
    pub const fn bound(self, group: u32, number: u32) -> Self {
        Self {
            binding: Some(Binding { group, number }),
            ..self
        }
    }

    /// Inserts it through a builder of the module's body.
    pub fn insert(self, module: &mut Builder<'_>) -> OpId {
        let Self {
            name,
            pointer,
            binding,
            io,
            input_attachment,
            uninitialized,
            coherent,
            value,
        } = self;
        let ty = pointer.ty(module.context());
        Global::build(
            module,
            name,
            ty,
            binding,
            io,
            input_attachment,
            uninitialized,
            coherent,
            value,
        )
    }
}
