//! Sends each op of a function to what lowers it.

use super::control::{self, Constructs};
use super::emit::{Emitter, shape_of};
use super::variables::Variables;
use super::{FloatModes, addresses, builtins, calls, composites, conversions, memory, unsupported};
use crate::lower::overrides::Overrides;
use koine_core::References;
use koine_core::ops::{CoreOp, Func, OverrideValue, Return};
use koine_ir::{Block, BlockId, Diagnostic, ValueId};
use koine_spirv::grammar::op;
use koine_spirv::ops::ReferenceOf;

/// The walk over one function.
pub(super) struct Walk<'a, 'w> {
    pub(super) out: Emitter<'a, 'w>,
    pub(super) constructs: Constructs,
    variables: Variables,
    float_modes: FloatModes,
    function: Func<'a>,
    symbols: &'a References<'a>,
    overrides: &'a Overrides,
}

impl<'a, 'w> Walk<'a, 'w> {
    /// `entry` is the first block of the new body.
    pub(super) fn new(
        out: Emitter<'a, 'w>,
        function: Func<'a>,
        symbols: &'a References<'a>,
        overrides: &'a Overrides,
        entry: BlockId,
    ) -> Self {
        Self {
            out,
            constructs: Constructs::default(),
            variables: Variables::new(entry),
            float_modes: FloatModes::default(),
            function,
            symbols,
            overrides,
        }
    }

    /// Returns the modes that its ops ask for.
    pub(super) fn lower_body(mut self) -> Result<FloatModes, Diagnostic> {
        if self.function.interlocked() {
            self.out.enter(*self.function);
            self.out.act(op::BeginInvocationInterlockEXT, &[]);
        }
        self.lower_block(self.function.block())?;
        Ok(self.float_modes)
    }

    pub(super) fn lower_block(&mut self, block: Block<'a>) -> Result<(), Diagnostic> {
        for source in block.ops() {
            self.out.enter(source);
            let kind = CoreOp::of(source).ok_or_else(|| unsupported(source))?;
            if matches!(kind, CoreOp::Discard(_) | CoreOp::Return(_)) && self.function.interlocked()
            {
                self.out.act(op::EndInvocationInterlockEXT, &[]);
            }
            // The passes have moved each discard to where an entry point returns.
            if matches!(kind, CoreOp::Discard(_))
                && self.function.stage().is_some()
                && source.next().is_some_and(|next| next.is(Return::DEF))
            {
                self.out.act(op::Kill, &[]);
                break;
            }
            self.lower_op(kind)?;
        }
        Ok(())
    }

    fn lower_op(&mut self, kind: CoreOp<'a>) -> Result<(), Diagnostic> {
        let out = &mut self.out;
        let source = out.source;
        let value = match kind {
            CoreOp::Builtin(builtin) => {
                return builtins::lower(out, &mut self.float_modes, builtin);
            }
            CoreOp::If(branch) => return control::lower_if(self, branch),
            CoreOp::Switch(switch) => return control::lower_switch(self, switch),
            CoreOp::Loop(repeat) => return control::lower_loop(self, repeat),
            CoreOp::ExitIf(_) | CoreOp::ExitSwitch(_) | CoreOp::ExitLoop(_) => {
                return self.constructs.exit(out, |targets| targets.merge);
            }
            CoreOp::Continue(_) => return self.constructs.exit(out, |targets| targets.continuing),
            CoreOp::NextIteration(_) => return self.constructs.exit(out, |targets| targets.header),
            CoreOp::BreakIf(exit) => return self.constructs.break_if(out, exit),
            CoreOp::Unreachable(_) => {
                self.constructs.unreachable(out);
                return Ok(());
            }
            CoreOp::Return(_) => return calls::lower_return(out),
            CoreOp::Call(call) => return calls::lower(out, call),
            CoreOp::Store(_) | CoreOp::StoreElement(_) | CoreOp::VolatileStore(_) => {
                return memory::store(out);
            }
            CoreOp::Load(_) | CoreOp::LoadElement(_) | CoreOp::VolatileLoad(_) => {
                memory::load(out)?
            }
            CoreOp::PointerAt(cast) => addresses::pointer_at(out, cast)?,
            CoreOp::Var(var) => self.variables.lower_var(out, var)?,
            CoreOp::AddressOf(address) => memory::address_of(out, self.symbols, address)?,
            CoreOp::Access(access) => memory::access(out, &mut self.variables, access)?,
            CoreOp::OverrideValue(read) => override_value(out, self.overrides, read)?,
            CoreOp::Constant(constant) => out.constant(constant)?,
            CoreOp::Let(alias) => {
                out.define_alias(alias);
                return Ok(());
            }
            CoreOp::Convert(convert) => {
                self.float_modes.ask_for(source)?;
                conversions::convert(out, convert.value(), shape_of(convert.result()).scalar)?
            }
            CoreOp::Bitcast(_) => {
                let value = out.value(source.operand(0))?;
                let ty = out.result_type()?;
                conversions::bitcast(out, value, ty)
            }
            CoreOp::Construct(_) => composites::construct(out)?,
            CoreOp::Extract(extract) => {
                composites::extract(out, extract.composite(), &extract.indices())?
            }
            CoreOp::Insert(insert) => composites::insert(out, insert)?,
            CoreOp::Swizzle(swizzle) => composites::swizzle(out, swizzle)?,
            // The passes have taken out the first three, and the rest cannot stand in a function.
            CoreOp::LoadBytes(_)
            | CoreOp::StoreBytes(_)
            | CoreOp::Discard(_)
            | CoreOp::Func(_)
            | CoreOp::Global(_)
            | CoreOp::Override(_)
            | CoreOp::Yield(_)
            | CoreOp::CoreModule(_) => return Err(unsupported(source)),
        };
        out.define(source.result(0), value);
        Ok(())
    }
}

fn override_value(
    out: &mut Emitter,
    overrides: &Overrides,
    source: OverrideValue<'_>,
) -> Result<ValueId, Diagnostic> {
    let reference = overrides
        .reference(source.source())
        .ok_or_else(|| unsupported(*source))?;
    let ty = out.result_type()?;
    Ok(match reference.as_symbol(out.context) {
        Some(name) => ReferenceOf::build(&mut out.builder, ty, name),
        None => out.materialize(reference, ty),
    })
}
