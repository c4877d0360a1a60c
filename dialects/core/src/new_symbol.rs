//! Functions and globals under construction.

use crate::FunctionParameter;
use crate::attributes::{ALIASED, Binding, Io, Stage};
use crate::ops::{AddressOf, Func, Global, Load, SYMBOL_NAME, WorkgroupExtent};
use crate::types::Pointer;
use koine_ir::declare::{Key, Property};
use koine_ir::syntax::function;
use koine_ir::{
    Attr, BlockId, Body, Builder, Context, InsertPoint, Location, NewOp, OpId, Text, Type, ValueId,
};

/// A function under construction. It owns its body, so it can be built on any thread.
#[derive(Debug)]
pub struct NewFunction<'c> {
    op: NewOp<'c>,
    body: Body,
    block: BlockId,
    parameters: Vec<FunctionParameter>,
    result: Option<FunctionParameter>,
}

impl<'c> NewFunction<'c> {
    /// Starts a function with no parameters and no result.
    pub fn new(context: &'c Context, name: Text, location: Location) -> Self {
        let mut body = Body::new();
        let region = body.add_root();
        let block = body.add_block(region);
        let mut op = NewOp::new(context, Func::DEF, location);
        SYMBOL_NAME.set_on(&mut op, name);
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
        self.parameters
            .push(FunctionParameter::with_io(self.op.context(), ty, io));
        let value = self.body.add_argument(self.block, ty, self.op.location());
        self.body.set_value_name(value, name);
        value
    }

    /// Gives it a result.
    pub fn result(&mut self, ty: Type, io: Option<Io>) -> &mut Self {
        self.result = Some(FunctionParameter::with_io(self.op.context(), ty, io));
        self
    }

    /// Makes it an entry point. One of the compute stage also needs a [`workgroup_size`](Self::workgroup_size).
    pub fn stage(&mut self, stage: Stage) -> &mut Self {
        self.set(Func::STAGE_KEY, Some(stage))
    }

    /// Makes it a compute entry point.
    pub fn workgroup_size(&mut self, extents: [WorkgroupExtent; 3]) -> &mut Self {
        self.stage(Stage::Compute);
        self.set(Func::WORKGROUP_SIZE_KEY, Some(extents.into()))
    }

    /// Sets a property or an attribute by its key.
    pub fn set<T: Property>(&mut self, key: Key<T>, value: T::Value) -> &mut Self {
        key.set_on(&mut self.op, value);
        self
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
        let results = self.result.as_slice();
        let inputs = FunctionParameter::types(&self.parameters);
        let ty = Type::function(context, &inputs, &FunctionParameter::types(results));
        Func::FUNCTION_TYPE_KEY.set_on(&mut self.op, ty);
        let argument_attrs = FunctionParameter::listed_attrs(context, &self.parameters);
        let result_attrs = FunctionParameter::listed_attrs(context, results);
        self.op
            .attr(function::ARGUMENT_ATTRS.name(), argument_attrs);
        self.op.attr(function::RESULT_ATTRS.name(), result_attrs);
        module.insert(self.op.inner(self.body))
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
    pub aliased: bool,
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
            aliased: false,
            value: None,
        }
    }

    /// The name and type of a global that exists already, with nothing else set.
    pub fn like(global: Global<'_>) -> Self {
        Self::new(global.sym_name(), global.pointer())
    }

    /// Inserts its `core.address_of` into a function.
    pub fn address(self, function: &mut Builder<'_>) -> ValueId {
        let ty = self.pointer.ty(function.context());
        AddressOf::build(function, ty, self.name)
    }

    /// Inserts a load of all of it into a function.
    pub fn load(self, function: &mut Builder<'_>) -> ValueId {
        let address = self.address(function);
        Load::build(function, address)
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
        let context = module.context();
        let ty = self.pointer.ty(context);
        let op = Global::build(
            module,
            self.name,
            ty,
            self.binding,
            self.io,
            self.input_attachment,
            self.uninitialized,
            self.coherent,
            self.value,
        );
        if self.aliased {
            ALIASED.set_in(context, module.body_mut(), op, true);
        }
        op
    }
}
