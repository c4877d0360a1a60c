//! A whole module, built symbol by symbol.

use super::{
    Bundle, Lanes, Numeric, Permission, Ptr, ReadOnly, Returned, Slice, Typed, TypedBuilder,
};
use crate::attributes::{Binding, Capabilities, Io, Stage};
use crate::ops::{AddressOf, Call, CoreModule, Return, WorkgroupExtent};
use crate::types::{AddressSpace, Array, Length, Pointer};
use crate::{NewFunction, NewGlobal};
use koine_ir::{Builder, Context, Diagnostic, Location, Module, Text, Type};
use std::marker::PhantomData;

/// A global whose address is a `T`.
#[derive(Clone, Copy, Debug)]
pub struct Symbol<T> {
    name: Text,
    ty: Type,
    address: PhantomData<T>,
}

/// A function from `P` to `R`.
#[derive(Clone, Copy, Debug)]
pub struct Function<P, R> {
    name: Text,
    signature: PhantomData<(P, R)>,
}

/// Adds globals and functions to a module.
#[derive(Debug)]
pub struct Shader<'b, 'a> {
    module: &'b mut Builder<'a>,
}

impl<'a> Shader<'_, 'a> {
    /// The module that `fill` builds. It is verified, for what Rust's types cannot say, such as
    /// that names are unique and that an input suits its role.
    pub fn build(
        context: &Context,
        capabilities: Capabilities,
        fill: impl FnOnce(&mut Shader<'_, '_>),
    ) -> Result<Module, Vec<Diagnostic>> {
        let module = CoreModule::new_module(context, Location::Unknown, capabilities, |module| {
            fill(&mut Shader { module })
        });
        koine_ir::verify::verify(&module)?;
        Ok(module)
    }

    /// The builder of the module's body, for symbols that have no typed form.
    pub fn untyped(&mut self) -> &mut Builder<'a> {
        self.module
    }

    /// A storage buffer of as many `T` as are bound.
    pub fn storage_buffer<T: Numeric>(
        &mut self,
        name: &str,
        group: u32,
        number: u32,
    ) -> Symbol<Slice<T>> {
        self.buffer(name, Binding { group, number })
    }

    /// A storage buffer that is only read.
    pub fn read_only_buffer<T: Numeric>(
        &mut self,
        name: &str,
        group: u32,
        number: u32,
    ) -> Symbol<Slice<T, ReadOnly>> {
        self.buffer(name, Binding { group, number })
    }

    /// A uniform buffer of one `T`.
    pub fn uniform<T: Numeric>(
        &mut self,
        name: &str,
        group: u32,
        number: u32,
    ) -> Symbol<Ptr<T, ReadOnly>> {
        let pointer = Pointer::new(AddressSpace::Uniform, T::SHAPE.ty(self.module.context()));
        self.global(name, pointer, Some(Binding { group, number }))
    }

    /// An array in workgroup memory.
    pub fn workgroup_array<T: Lanes>(&mut self, name: &str, length: u32) -> Symbol<Slice<T>> {
        let array = self.array::<T>(Length::Fixed(length));
        self.global(name, Pointer::new(AddressSpace::Workgroup, array), None)
    }

    /// A function that returns what `body` does.
    pub fn function<P: Bundle, R: Returned>(
        &mut self,
        name: &str,
        body: impl FnOnce(&mut TypedBuilder<'_, '_>, P) -> R,
    ) -> Function<P, R> {
        self.define(self.start(name), &[], None, body);
        Function {
            name: Text::new(self.module.context(), name),
            signature: PhantomData,
        }
    }

    /// A compute entry point, with one role in `inputs` for each parameter.
    pub fn compute<P: Bundle>(
        &mut self,
        name: &str,
        workgroup_size: [u32; 3],
        inputs: &[Io],
        body: impl FnOnce(&mut TypedBuilder<'_, '_>, P),
    ) {
        let mut function = self.start(name);
        function.workgroup_size(workgroup_size.map(WorkgroupExtent::Fixed));
        self.define(function, inputs, None, body);
    }

    /// A vertex or fragment entry point with one output.
    pub fn entry_point<P: Bundle, R: Lanes>(
        &mut self,
        stage: Stage,
        name: &str,
        inputs: &[Io],
        output: Io,
        body: impl FnOnce(&mut TypedBuilder<'_, '_>, P) -> R,
    ) {
        let mut function = self.start(name);
        function.stage(stage);
        self.define(function, inputs, Some(output), body);
    }

    fn array<T: Lanes>(&self, length: Length) -> Type {
        let context = self.module.context();
        Array::new(context, T::SHAPE.ty(context), length).ty(context)
    }

    fn buffer<T: Lanes, P: Permission>(
        &mut self,
        name: &str,
        binding: Binding,
    ) -> Symbol<Slice<T, P>> {
        let pointer = Pointer {
            space: AddressSpace::Storage,
            pointee: self.array::<T>(Length::Runtime),
            access: P::MODE,
        };
        self.global(name, pointer, Some(binding))
    }

    fn global<T>(&mut self, name: &str, pointer: Pointer, binding: Option<Binding>) -> Symbol<T> {
        let context = self.module.context();
        let name = Text::new(context, name);
        let mut global = NewGlobal::new(name, pointer);
        global.binding = binding;
        global.insert(self.module);
        Symbol {
            name,
            ty: pointer.ty(context),
            address: PhantomData,
        }
    }

    fn start(&self, name: &str) -> NewFunction<'a> {
        let context = self.module.context();
        NewFunction::new(context, Text::new(context, name), self.module.location())
    }

    fn define<P: Bundle, R: Returned>(
        &mut self,
        mut function: NewFunction<'_>,
        inputs: &[Io],
        output: Option<Io>,
        body: impl FnOnce(&mut TypedBuilder<'_, '_>, P) -> R,
    ) {
        let context = self.module.context();
        let mut parameters = Vec::new();
        for (position, ty) in P::types(context).into_iter().enumerate() {
            parameters.push(function.parameter(None, ty, inputs.get(position).copied()));
        }
        for ty in R::types(context) {
            function.result(ty, output);
        }
        let builder = &mut function.builder();
        let result = body(&mut TypedBuilder::new(builder), P::wrap_all(&parameters));
        Return::build(builder, result.ids().pop());
        function.insert(self.module);
    }
}

impl TypedBuilder<'_, '_> {
    /// A pointer to a global.
    pub fn address_of<T: Typed>(&mut self, global: Symbol<T>) -> T {
        T::wrap(AddressOf::build(self.inner, global.ty, global.name))
    }

    /// Calls a function.
    pub fn call<P: Bundle, R: Returned>(&mut self, function: Function<P, R>, arguments: P) -> R {
        let result = R::types(self.inner.context()).pop();
        let op = Call::build(self.inner, &arguments.ids(), result, function.name);
        self.results(op)
    }
}
