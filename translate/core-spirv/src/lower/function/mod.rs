//! Lowers one function. It reads the core function and builds a new body, so any thread can do it.

mod addresses;
mod builtins;
mod control;
mod cooperation;
mod emit;
mod float_controls;
mod memory;
mod textures;
mod values;

pub(crate) use float_controls::FloatMode;

use crate::lower::Lowered;
use crate::lower::overrides::Overrides;
use crate::lower::types::Types;
use koine_core::References;
use koine_core::ops::{CoreOp, Func};
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::syntax::function;
use koine_ir::{
    Attr, Block, BlockId, Body, Builder, Context, Diagnostic, InsertPoint, NewOp, Op, OpId,
    RegionId, Type, ValueId,
};
use koine_spirv::grammar::{Decoration, FunctionControl, op as spirv};
use koine_spirv::instruction::Instructions;
use rustc_hash::{FxHashMap, FxHashSet};

const PARAMETER_LIMIT: usize = 255;

/// What a function may refer to.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) symbols: &'a References<'a>,
    pub(crate) overrides: &'a Overrides,
}

/// What one thread keeps from one function to the next.
pub(crate) struct Workbench<'a> {
    surroundings: Surroundings<'a>,
    types: Types<'a>,
    instructions: Instructions<'a>,
}

/// The state of one function's lowering. A view such as [`Op`] is of the source, and an id mostly of the new body.
struct Lowerer<'a, 'w> {
    context: &'a Context,
    bench: &'w mut Workbench<'a>,
    source: Func<'a>,
    /// The op that is being lowered.
    op: Op<'a>,
    builder: Builder<'w>,
    region: RegionId,
    /// Where the next variable goes. SPIR-V wants them all first.
    variables: InsertPoint,
    /// By the index of a value of the source.
    values: Vec<Option<ValueId>>,
    /// For each construct of the source that is open, where its exits go.
    constructs: FxHashMap<OpId, control::Targets>,
    /// The blocks that a branch goes to.
    reached: FxHashSet<BlockId>,
    /// How many `continuing` regions are open.
    continuing_depth: usize,
    /// The variables that hold the constants that are indexed dynamically.
    tables: FxHashMap<(Attr, Type), ValueId>,
    float_modes: Vec<FloatMode>,
}

pub(crate) fn unsupported(op: Op<'_>) -> Diagnostic {
    op.error("cannot be lowered to SPIR-V")
}

impl<'a> Workbench<'a> {
    pub(crate) fn new(context: &'a Context, surroundings: Surroundings<'a>) -> Self {
        Self {
            surroundings,
            types: Types::new(context, surroundings.overrides),
            instructions: Instructions::new(context),
        }
    }

    /// The `spirv.func`, and the modes that an entry point must have to call it.
    pub(crate) fn lower(&mut self, source: Func<'a>) -> Lowered<(NewOp<'a>, Vec<FloatMode>)> {
        let context = source.context();
        let mut body = Body::new();
        let region = body.add_root();
        let entry = body.add_block(region);
        let mut lowerer = Lowerer {
            context,
            bench: self,
            source,
            op: *source,
            builder: Builder::new(context, &mut body, InsertPoint::End(entry)),
            region,
            variables: InsertPoint::Start(entry),
            values: vec![None; source.block().body().value_capacity()],
            constructs: FxHashMap::default(),
            reached: FxHashSet::default(),
            continuing_depth: 0,
            tables: FxHashMap::default(),
            float_modes: Vec::new(),
        };
        let mut op = lowerer.signature(entry)?;
        if source.interlocked() {
            lowerer.builder.set_location(source.location());
            lowerer.act(spirv::BeginInvocationInterlockEXT, &[]);
        }
        lowerer.ops(source.block())?;
        let float_modes = lowerer.float_modes;
        op.inner(body);
        Ok((op, float_modes))
    }
}

impl<'a> Lowerer<'a, '_> {
    fn signature(&mut self, entry: BlockId) -> Lowered<NewOp<'a>> {
        let context = self.context;
        let source = self.source;
        let inputs = self.types(source.parameter_types().iter().copied())?;
        source.require(
            inputs.len() <= PARAMETER_LIMIT,
            format_args!("needs more than SPIR-V's {PARAMETER_LIMIT} parameters"),
        )?;
        for (parameter, &ty) in source.block().arguments().zip(&inputs) {
            let argument = self
                .builder
                .body_mut()
                .add_argument(entry, ty, parameter.location());
            self.define(parameter, argument);
        }
        let ty = Type::function(context, &inputs, &self.types(source.result_type())?);
        let mut op = NewOp::new(context, koine_spirv::ops::Func::DEF, source.location());
        op.attr(
            function::NAME.name(),
            Attr::text(context, source.sym_name()),
        );
        op.attr(function::TYPE.name(), Attr::of_type(context, ty));
        op.attr("function_control", FunctionControl::None.to_attr(context));
        op.attr(function::ARGUMENT_ATTRS.name(), aliasing(source));
        Ok(op)
    }

    fn ops(&mut self, block: Block<'a>) -> Lowered {
        for op in block.ops() {
            self.op = op;
            self.builder.set_location(op.location());
            let kind = CoreOp::of(op).ok_or_else(|| unsupported(op))?;
            if matches!(kind, CoreOp::Discard(_) | CoreOp::Return(_)) && self.source.interlocked() {
                self.act(spirv::EndInvocationInterlockEXT, &[]);
            }
            if matches!(kind, CoreOp::Discard(_)) && self.ends_invocation(op) {
                self.act(spirv::Kill, &[]);
                break;
            }
            self.lower_op(kind)?;
        }
        Ok(())
    }

    fn lower_op(&mut self, kind: CoreOp<'a>) -> Lowered {
        let op = self.op;
        let value = match kind {
            CoreOp::Builtin(builtin) => return self.builtin(builtin),
            CoreOp::If(branch) => return self.lower_if(branch),
            CoreOp::Switch(switch) => return self.lower_switch(switch),
            CoreOp::Loop(repeat) => return self.lower_loop(repeat),
            CoreOp::ExitIf(_) | CoreOp::ExitSwitch(_) | CoreOp::ExitLoop(_) => {
                return self.exit(|targets| targets.merge);
            }
            CoreOp::Continue(_) => return self.exit(|targets| targets.continuing),
            CoreOp::NextIteration(_) => return self.exit(|targets| targets.header),
            CoreOp::BreakIf(exit) => return self.break_if(exit),
            CoreOp::Return(_) => return self.lower_return(),
            CoreOp::Unreachable(_) => return self.unreachable(),
            CoreOp::Call(call) => return self.call(call),
            CoreOp::Store(_) | CoreOp::StoreElement(_) | CoreOp::VolatileStore(_) => {
                return self.store();
            }
            CoreOp::Load(_) | CoreOp::LoadElement(_) | CoreOp::VolatileLoad(_) => self.load()?,
            CoreOp::PointerAt(cast) => self.pointer_at(cast)?,
            CoreOp::Var(var) => self.var(var)?,
            CoreOp::AddressOf(address) => self.address_of(address)?,
            CoreOp::Access(access) => self.access(access)?,
            CoreOp::OverrideValue(read) => self.override_value(read)?,
            CoreOp::Constant(constant) => self.constant(constant)?,
            CoreOp::Let(alias) => return self.alias(alias),
            CoreOp::Convert(convert) => self.lower_convert(convert)?,
            CoreOp::Bitcast(_) => self.lower_bitcast()?,
            CoreOp::Construct(_) => self.construct()?,
            CoreOp::Extract(extract) => {
                self.at_path(spirv::CompositeExtract, &[0], &extract.indices())?
            }
            CoreOp::Insert(insert) => {
                self.at_path(spirv::CompositeInsert, &[1, 0], &insert.indices())?
            }
            CoreOp::Swizzle(swizzle) => {
                self.at_path(spirv::VectorShuffle, &[0, 0], &swizzle.lanes())?
            }
            // The passes have taken out the first three, and the rest cannot stand in a function.
            CoreOp::LoadBytes(_) | CoreOp::StoreBytes(_) | CoreOp::Discard(_) => {
                return Err(unsupported(op));
            }
            CoreOp::Func(_)
            | CoreOp::Global(_)
            | CoreOp::Override(_)
            | CoreOp::Yield(_)
            | CoreOp::CoreModule(_) => {
                return Err(unsupported(op));
            }
        };
        self.define(op.result(0), value);
        Ok(())
    }
}

/// Core lets a pointer parameter share its memory with another, or with a global. SPIR-V must be told.
fn aliasing(function: Func<'_>) -> Option<Attr> {
    let context = function.context();
    let spaces: Vec<_> = function
        .parameter_types()
        .iter()
        .map(|&ty| Some(Pointer::of(context, ty)?.space))
        .collect();
    let locals = spaces
        .iter()
        .filter(|&&space| space == Some(AddressSpace::Function))
        .count();
    let may_alias = |space: &Option<AddressSpace>| match space {
        Some(AddressSpace::Function) => locals > 1,
        other => matches!(other, Some(AddressSpace::Private | AddressSpace::Workgroup)),
    };
    let attrs = |space| {
        let aliased = may_alias(space).then(|| Decoration::Aliased.to_attr(context));
        Attr::EMPTY_DICTIONARY.with_entry(context, "spirv.decoration", aliased)
    };
    spaces
        .iter()
        .any(may_alias)
        .then(|| Attr::array(context, Vec::from_iter(spaces.iter().map(attrs))))
}
