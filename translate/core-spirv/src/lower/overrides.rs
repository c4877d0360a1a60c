//! Overrides as specialization constants.
//!
//! Functions compute an override that cannot be set by themselves. A size cannot call a function, so such an
//! override also becomes `OpSpecConstantOp`s, if those can compute it.

use crate::lower::{constants, opcodes, types};
use koine_core::builtins::{Builtin, Math};
use koine_core::ops::{Constant, CoreOp, Initializer, Override};
use koine_core::types::Scalar;
use koine_core::{Number, References};
use koine_ir::{Attr, Block, Builder, Context, Diagnostic, NameStyle, Namer, Op, Text, ValueId};

use koine_spirv::grammar::{Opcode, op};
use koine_spirv::ops::{SpecConstant, SpecConstantOp};
use rustc_hash::FxHashMap;

/// For each override that SPIR-V can have outside a function, a reference to it: a symbol or a constant.
#[derive(Default)]
pub(super) struct Overrides {
    references: FxHashMap<Text, Attr>,
}

/// What one op of an initializer becomes.
enum Lowering {
    /// A reference to what is there already.
    Known(Attr),
    Computed(Step),
}

/// One `OpSpecConstantOp`.
struct Step {
    scalar: Scalar,
    opcode: Opcode,
    operands: Vec<Attr>,
}

impl Overrides {
    pub(super) fn lower(
        builder: &mut Builder<'_>,
        symbols: &References<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut names = Namer::new(NameStyle::suffixed(1));
        for name in symbols.in_order().filter_map(Op::symbol_name) {
            names.reserve(name);
        }
        let mut all = Self::default();
        for source in symbols.in_order().filter_map(Override::of) {
            builder.set_location(source.location());
            let name = source.sym_name();
            let reference = if let Some(id) = source.constant_id() {
                Some(declare(builder, source, id)?)
            } else if let Some(Initializer::Computed(block)) = source.start() {
                all.compute(builder, &mut names, name, block)
            } else {
                Some(default(source)?)
            };
            if let Some(reference) = reference {
                all.references.insert(name, reference);
            }
        }
        Ok(all)
    }

    pub(super) fn reference(&self, name: Text) -> Option<Attr> {
        self.references.get(&name).copied()
    }

    /// The reference for a length or a workgroup's size. An error is the rest of a sentence.
    pub(super) fn size(&self, context: &Context, name: Text) -> Result<Attr, String> {
        let spelled = name.as_str(context);
        match self.reference(name) {
            Some(size) if size.as_int(context).is_some_and(|size| size < 1) => {
                Err(format!("takes a size below 1 from `@{spelled}`"))
            }
            Some(size) => Ok(size),
            None => Err(format!(
                "takes a size from `@{spelled}`, but SPIR-V can compute one only with operators on 32-bit integers"
            )),
        }
    }

    /// Inserts the steps that compute the override `name`, unless some op of its `initializer` can be none.
    fn compute(
        &self,
        builder: &mut Builder<'_>,
        names: &mut Namer<'_>,
        name: Text,
        initializer: Block<'_>,
    ) -> Option<Attr> {
        let context = builder.context();
        let terminator = initializer.last_op()?;
        let mut values = FxHashMap::default();
        let mut steps = Vec::new();
        // Every step gets a number, since the stem itself is taken.
        let stem = format!("{}.step", name.as_str(context));
        names.reserve(Text::new(context, &stem));
        for op in initializer.ops().take_while(|&op| op != terminator) {
            let reference = match self.lower_op(op, &values)? {
                Lowering::Known(reference) => reference,
                Lowering::Computed(step) => {
                    let step_name = names.fresh(context, &stem);
                    steps.push((step_name, step));
                    Attr::symbol(context, step_name)
                }
            };
            values.insert(op.result(0).id(), reference);
        }
        for (name, step) in steps {
            let ty = types::scalar(context, step.scalar);
            SpecConstantOp::build(
                builder,
                name,
                ty,
                Text::new(context, step.opcode.name()),
                step.operands,
            );
        }
        values.get(&terminator.operand(0).id()).copied()
    }

    /// `values` has a reference for each result before `op`.
    fn lower_op(&self, op: Op<'_>, values: &FxHashMap<ValueId, Attr>) -> Option<Lowering> {
        let context = op.context();
        let result = op.results().next()?;
        let scalar = Scalar::of(context, result.ty())?;
        if !matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32) {
            return None;
        }
        let mut operands = Vec::new();
        for operand in op.operands() {
            operands.push(*values.get(&operand.id())?);
        }
        let opcode = match CoreOp::of(op)? {
            CoreOp::Constant(_) => {
                return Some(Lowering::Known(constants::scalar(
                    context,
                    Constant::number(result)?,
                )));
            }
            CoreOp::OverrideValue(read) => {
                return Some(Lowering::Known(self.reference(read.source())?));
            }
            CoreOp::Let(_) => return Some(Lowering::Known(operands[0])),
            // There is no bitcast here, but a sum may have either signedness.
            CoreOp::Convert(_) | CoreOp::Bitcast(_)
                if scalar.is_integer() && Scalar::of(context, op.operand(0).ty())?.is_integer() =>
            {
                operands.push(constants::scalar(context, Number::from_int(scalar, 0)));
                op::IAdd
            }
            CoreOp::Builtin(
                builtin @ (Builtin::Unary(_)
                | Builtin::Binary(_)
                | Builtin::Compare(_)
                | Builtin::Math(Math::Select)),
            ) => opcodes::direct(builtin, Scalar::of(context, op.operand(0).ty())?)?,
            _ => return None,
        };
        Some(Lowering::Computed(Step {
            scalar,
            opcode,
            operands,
        }))
    }
}

fn declare(builder: &mut Builder<'_>, source: Override<'_>, id: u32) -> Result<Attr, Diagnostic> {
    let context = builder.context();
    let mut new = builder.start(SpecConstant::DEF);
    SpecConstant::SYM_NAME_KEY.set_on(&mut new, source.sym_name());
    SpecConstant::DEFAULT_VALUE_KEY.set_on(&mut new, default(source)?);
    SpecConstant::set_spec_id(&mut new, id);
    builder.insert(&mut new);
    Ok(Attr::symbol(context, source.sym_name()))
}

/// Without a default the pipeline must set it. It is 1 then, since a size may not be less.
fn default(source: Override<'_>) -> Result<Attr, Diagnostic> {
    let context = source.context();
    let number = match source.start() {
        None => Scalar::of(context, source.value_type()).map(|scalar| Number::from_int(scalar, 1)),
        Some(Initializer::Constant(value)) => Number::of(context, value),
        Some(Initializer::Computed(_)) => None,
    };
    let Some(number) = number else {
        let error =
            source.error("has an id, so in SPIR-V its default cannot depend on another override");
        return Err(error.with_help(
            "without the `id` it follows the other override, but cannot be set itself",
        ));
    };
    Ok(constants::scalar(context, number))
}
