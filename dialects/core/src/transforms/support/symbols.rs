//! The symbols of a module, open for change.

use crate::ops::{CoreModule, Func};
use koine_ir::syntax::function;
use koine_ir::transform::Rewriter;
use koine_ir::{
    Attr, BlockId, Body, Builder, Context, Diagnostic, InsertPoint, Module, NameStyle, Namer, Op,
    OpId, Text, Type,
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

    /// Sets a property or attribute of `symbol`. `None` removes it.
    pub fn set_attr(&mut self, symbol: OpId, name: &str, value: impl Into<Option<Attr>>) {
        self.body.set_attr(self.context, symbol, name, value.into());
    }
}

/// Gives a function these parameters, each with its dictionary of attributes, and this result.
pub fn set_signature(
    symbols: &mut Symbols<'_>,
    function: OpId,
    parameters: &[(Type, Attr)],
    result: Option<Type>,
) {
    let context = symbols.context;
    let (types, attrs): (Vec<_>, Vec<_>) = parameters.iter().copied().unzip();
    let ty = Type::function(context, &types, result.as_slice());
    symbols.set_attr(function, function::TYPE.name(), Attr::of_type(context, ty));
    let has_attrs = attrs.iter().any(|&attrs| attrs != Attr::EMPTY_DICTIONARY);
    symbols.set_attr(
        function,
        function::ARGUMENT_ATTRS.name(),
        has_attrs.then(|| Attr::array(context, attrs)),
    );
    if result.is_none() {
        symbols.set_attr(function, function::RESULT_ATTRS.name(), None);
    }
}
