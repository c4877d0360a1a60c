//! The symbols of a module, open for change.

use crate::ops::{Constant, CoreModule, Func, Global, Return, Yield};
use crate::{FunctionParameter, NewFunction};
use koine_ir::declare::{Key, Property};
use koine_ir::syntax::function;
use koine_ir::transform::{Mapping, Rewriter};
use koine_ir::{
    Attr, BlockId, Body, Builder, Context, Diagnostic, InsertPoint, Module, NameStyle, Namer, Op,
    OpId, Text, Type, ValueId,
};

/// The body of a `core.module`, and the names that are taken in it.
pub struct Symbols<'a> {
    /// The context.
    pub context: &'a Context,
    /// The body that stores the symbols.
    pub body: &'a mut Body,
    /// The block that they stand in.
    pub block: BlockId,
    names: Namer<'static>,
}

impl<'a> Symbols<'a> {
    /// The symbols of the one `core.module` in `module`.
    pub fn of(module: &'a mut Module) -> Result<Self, Diagnostic> {
        let (context, outer, op) = CoreModule::find_mut(module)?;
        let body = outer.inner_mut(op).expect("a module is isolated");
        let block = body
            .block_ids(body.roots()[0])
            .next()
            .expect("a module has a block");
        let mut names = Namer::new(NameStyle::suffixed(1));
        for name in body.block(context, block).ops().filter_map(Op::symbol_name) {
            names.reserve(name);
        }
        Ok(Self {
            context,
            body,
            block,
            names,
        })
    }

    /// A view of `symbol`.
    pub fn op(&self, symbol: OpId) -> Op<'_> {
        self.body.op(self.context, symbol)
    }

    /// A view of `symbol`, which is a function.
    pub fn function(&self, symbol: OpId) -> Func<'_> {
        Func::of(self.op(symbol)).expect("the symbol is a function")
    }

    /// Every symbol, in order.
    pub fn ids(&self) -> Vec<OpId> {
        self.body.op_ids(self.block).collect()
    }

    /// Every function, in order.
    pub fn function_ids(&self) -> Vec<OpId> {
        self.functions().map(|function| function.id()).collect()
    }

    /// The functions, in order.
    pub fn functions(&self) -> impl Iterator<Item = Func<'_>> {
        self.body
            .block(self.context, self.block)
            .ops()
            .filter_map(Func::of)
    }

    /// Takes the name `wanted`, with a suffix if a symbol has it already.
    pub fn fresh_name(&mut self, wanted: &str) -> Text {
        self.names.fresh(self.context, wanted)
    }

    /// A builder of new symbols, which go before `symbol` and get its location.
    pub fn before(&mut self, symbol: OpId) -> Builder<'_> {
        let mut builder = Builder::new(self.context, self.body, InsertPoint::Before(symbol));
        builder.before(symbol);
        builder
    }

    /// A builder of new symbols, which go before all others.
    pub fn at_start(&mut self) -> Builder<'_> {
        let first = self.body.op_ids(self.block).next();
        match first {
            Some(first) => self.before(first),
            None => self.at_end(),
        }
    }

    /// A builder of new symbols, which go after all others.
    pub fn at_end(&mut self) -> Builder<'_> {
        Builder::new(self.context, self.body, InsertPoint::End(self.block))
    }

    /// A rewriter of the body of `symbol`. New ops go to its start, and get the symbol's location.
    pub fn edit(&mut self, symbol: OpId) -> Rewriter<'_> {
        let location = self.op(symbol).location();
        let mut rewriter = Rewriter::new(
            self.context,
            self.body.inner_mut(symbol).expect("symbols are isolated"),
        );
        if let Some(entry) = rewriter.entry() {
            rewriter
                .at(InsertPoint::Start(entry))
                .set_location(location);
        }
        rewriter
    }

    /// Sets a property or an attribute of `symbol` by its key.
    pub fn set<T: Property>(&mut self, symbol: OpId, key: Key<T>, value: T::Value) {
        key.set_in(self.context, self.body, symbol, value);
    }

    /// Gives a function these parameters and this result. Its block must be given its arguments apart.
    pub fn set_signature(
        &mut self,
        function: OpId,
        parameters: &[FunctionParameter],
        result: Option<Type>,
    ) {
        let inputs = FunctionParameter::types(parameters);
        let ty = Type::function(self.context, &inputs, result.as_slice());
        self.set(function, Func::FUNCTION_TYPE_KEY, ty);
        let attrs = FunctionParameter::listed_attrs(self.context, parameters);
        self.set_attr(function, function::ARGUMENT_ATTRS.name(), attrs);
        if result.is_none() {
            self.set_attr(function, function::RESULT_ATTRS.name(), None);
        }
    }

    /// Adds to the signature of a function the parameters that [`add_parameter`] has given its block.
    pub fn extend_signature(&mut self, function: OpId, added: &[FunctionParameter]) {
        let view = self.function(function);
        let mut parameters = view.parameters();
        parameters.extend(added);
        self.set_signature(function, &parameters, view.result_type());
    }

    /// Empties the `initializer` of a global or an override.
    pub fn clear_initializer(&mut self, symbol: OpId) {
        self.body.replace_inner(symbol, Body::with_roots(1));
    }

    /// Adds a function called `name` that gives what the global or override `symbol` starts as, which is a `ty`.
    pub fn add_initializer_function(&mut self, symbol: OpId, name: Text, ty: Type) -> OpId {
        let view = self.op(symbol);
        let mut function = NewFunction::new(self.context, name, view.location());
        let mut builder = function.result(ty, None).builder();
        if let Some(value) = Global::VALUE_KEY.get(view) {
            let value = Constant::build(&mut builder, ty, value);
            Return::build(&mut builder, Some(value));
        }
        let mut mapping = Mapping::new();
        for op in view.children() {
            match Yield::of(op) {
                Some(last) => Return::build(&mut builder, mapping.value(last.value().id())),
                None => builder.import_op(op, &mut mapping),
            };
        }
        function.insert(&mut self.before(symbol))
    }

    /// Sets a property or attribute of `symbol`. `None` removes it.
    pub fn set_attr(&mut self, symbol: OpId, name: &str, value: impl Into<Option<Attr>>) {
        self.body.set_attr(self.context, symbol, name, value.into());
    }
}

/// Adds an argument to the block of a function. [`Symbols::extend_signature`] must follow.
pub fn add_parameter(function: &mut Rewriter<'_>, name: &str, ty: Type) -> ValueId {
    let block = function.entry().expect("a function has a block");
    let location = function.location();
    let parameter = function.body_mut().add_argument(block, ty, location);
    function.set_name(parameter, name);
    parameter
}

/// The parameters of the function that is being rewritten. A body with no block has none.
pub fn parameter_values(function: &Rewriter<'_>) -> Vec<ValueId> {
    match function.entry() {
        Some(block) => function.block(block).arguments().ids().collect(),
        None => Vec::new(),
    }
}
