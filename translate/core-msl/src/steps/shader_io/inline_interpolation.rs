//! Only an entry point has Metal's struct of inputs, and so only it can interpolate one.
//!
//! A function that interpolates is therefore written out at each call. Its body goes inside a switch of one case,
//! which each `return` leaves. One that stands in a loop or another switch leaves those one by one, by a flag.

use koine_core::builtins::{Builtin, Interpolate};
use koine_core::ops::{
    Call, CoreModule, ExitLoop, ExitSwitch, Func, If, Loop, Return, Store, Switch,
};
use koine_core::transforms::support::Symbols;
use koine_core::{Build, References};
use koine_ir::definition::OpDef;
use koine_ir::transform::{Mapping, Pass, PassOptions, Rewriter};
use koine_ir::{Body, Builder, Diagnostic, InsertPoint, Module, Op, OpId, Text, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) static PASS: Pass = Pass::new(
    "msl-inline-interpolation",
    "Writes out the functions that interpolate an input inside their entry points.",
    run,
);

/// How many ops may be copied in all. Each level of calls can double them.
const COPY_LIMIT: usize = 1 << 20;

fn interpolates(op: Op<'_>) -> bool {
    Interpolate::of(op).is_some()
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let is_interpolation =
        |def: &OpDef| matches!(Builtin::defined_by(def), Some(Builtin::Interpolate(_)));
    if found.find_ops_of(is_interpolation).is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let affected = references.functions_reaching(interpolates);
    let mut callees_first = Vec::new();
    for function in references.in_order().filter_map(Func::of) {
        if affected.contains(&function.sym_name()) {
            callees_first.push(function.id());
        }
    }

    let mut symbols = Symbols::of(module)?;
    let mut helpers = FxHashMap::<Text, Body>::default();
    let mut copied = 0;
    for id in callees_first {
        let mut function = symbols.edit(id);
        for op in function.ops() {
            if let Some(call) = Call::of(function.op(op))
                && let Some(callee) = helpers.get(&call.callee())
            {
                copied += callee.op_capacity();
                if copied > COPY_LIMIT {
                    return Err(too_large(call).into());
                }
                inline(&mut function, op, callee);
            }
        }
        let function = symbols.function(id);
        if !function.is_entry_point() {
            helpers.insert(function.sym_name(), function.block().body().clone());
            symbols.body.erase(id);
        }
    }
    Ok(())
}

fn too_large(call: Call<'_>) -> Diagnostic {
    call.error(format_args!(
        "interpolates, so Metal needs it written out, which would take over {COPY_LIMIT} ops"
    ))
}

/// Replaces `call` by a copy of `callee`, the body of a function.
fn inline(caller: &mut Rewriter<'_>, call: OpId, callee: &Body) {
    let source = callee
        .region(caller.context(), callee.roots()[0])
        .entry()
        .expect("a function has a block");
    let mut mapping = Mapping::new();
    for (parameter, argument) in source.arguments().zip(caller.operands(call)) {
        mapping.map(parameter.id(), argument);
    }
    let result_type = caller.op(call).results().types().next();
    caller.before(call);
    let result = result_type.map(|ty| caller.var(ty, None));
    let selector = caller.constant(0_u32);
    let (whole, blocks) = Switch::with_cases(caller, selector, &[], &[Vec::new()], 0);
    caller.at(InsertPoint::End(blocks[0]));
    for op in source.ops() {
        caller.import_op(op, &mut mapping);
    }

    let mut returns = Vec::new();
    caller.op(whole).walk(&mut |op| {
        if op.is(Return::DEF) {
            returns.push(op.id());
        }
    });
    let mut exits = Exits {
        whole,
        has_returned: None,
        guarded: FxHashSet::default(),
    };
    for op in returns {
        let value = caller.op(op).operands().ids().next();
        if let Some(result) = result
            && let Some(value) = value
        {
            Store::build(caller.before(op), result, value);
        }
        exits.replace_return(caller, op);
    }
    let value = result.map(|result| caller.before(call).load(result));
    caller.replace(call, value);
}

/// Leads the returns of one copied body to its end.
struct Exits {
    /// The switch around the body.
    whole: OpId,
    /// The flag, once a return has needed it.
    has_returned: Option<ValueId>,
    /// The loops and switches after which the flag is tested.
    guarded: FxHashSet<OpId>,
}

impl Exits {
    fn replace_return(&mut self, function: &mut Rewriter<'_>, op: OpId) {
        let mut construct = enclosing(function.op(op));
        if construct == self.whole {
            leave(function.before(op), construct);
            function.erase(op);
            return;
        }
        let flag = self.flag(function);
        let yes = function.before(op).constant(true);
        Store::build(function, flag, yes);
        leave(function, construct);
        function.erase(op);
        while construct != self.whole && self.guarded.insert(construct) {
            let outer = enclosing(function.op(construct));
            let has_returned = function.after(construct).load(flag);
            function.if_then(has_returned, |builder| leave(builder, outer));
            construct = outer;
        }
    }

    fn flag(&mut self, function: &mut Rewriter<'_>) -> ValueId {
        if let Some(flag) = self.has_returned {
            return flag;
        }
        let flag = function.before(self.whole).var(Type::I1, None);
        function.set_name(flag, "has_returned");
        self.has_returned = Some(flag);
        flag
    }
}

/// The nearest loop or switch around `op`.
fn enclosing(op: Op<'_>) -> OpId {
    let mut around = op;
    loop {
        around = around.parent().expect("a switch is around the copy");
        if !around.is(If::DEF) {
            return around.id();
        }
    }
}

/// Inserts an exit from a loop or a switch, whose results nothing will use.
fn leave(builder: &mut Builder<'_>, construct: OpId) {
    let types: Vec<_> = builder.op(construct).results().types().collect();
    let mut zeros = Vec::new();
    for ty in types {
        zeros.push(builder.zero(ty));
    }
    if builder.op(construct).is(Loop::DEF) {
        ExitLoop::build(builder, &zeros);
    } else {
        ExitSwitch::build(builder, &zeros);
    }
}
