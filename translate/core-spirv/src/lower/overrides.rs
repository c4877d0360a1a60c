//! Overrides as specialization constants.
//!
//! Functions compute an override that cannot be set by themselves. A size cannot call a function, so such an
//! override also becomes `OpSpecConstantOp`s, if those can compute it.

use crate::lower::{Lowered, constants, opcodes, types};
use koine_core::builtins::{Builtin, Math};
use koine_core::ops::{Constant, CoreOp, Initializer, Override};
use koine_core::types::Scalar;
use koine_core::{Number, References};
use koine_ir::{Attr, Block, Builder, Context, Text, Type, ValueId};
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{Decoration, Opcode, op};
use koine_spirv::ops::{SpecConstant, SpecConstantOp};
use rustc_hash::FxHashMap;

/// For each override that SPIR-V can have outside a function, a reference to it: a symbol or a constant.
#[derive(Default)]
pub(crate) struct Overrides {
    references: FxHashMap<Text, Attr>,
}

/// One `OpSpecConstantOp`.
struct Step {
    name: Text,
    scalar: Scalar,
    opcode: Opcode,
    operands: Vec<Attr>,
}

impl Overrides {
    pub(crate) fn lower(builder: &mut Builder<'_>, symbols: &References<'_>) -> Lowered<Self> {
        let mut all = Self::default();
        for found in symbols.in_order().filter_map(Override::of) {
            builder.set_location(found.location());
            let reference = match (found.constant_id(), found.start()) {
                (Some(id), _) => Some(declare(builder, found, id)?),
                (None, Some(Initializer::Computed(block))) => {
                    all.compute(builder, symbols, found.sym_name(), block)
                }
                (None, _) => Some(default(found)?),
            };
            all.references
                .extend(reference.map(|reference| (found.sym_name(), reference)));
        }
        Ok(all)
    }

    pub(crate) fn reference(&self, name: Text) -> Option<Attr> {
        self.references.get(&name).copied()
    }

    /// The reference for a length or a workgroup's size. An error is the rest of a sentence.
    pub(crate) fn size(&self, context: &Context, name: Text) -> Result<Attr, String> {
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

    fn compute(
        &self,
        builder: &mut Builder<'_>,
        symbols: &References<'_>,
        name: Text,
        block: Block<'_>,
    ) -> Option<Attr> {
        let context = builder.context();
        let mut values = FxHashMap::<ValueId, Attr>::default();
        let mut steps = Vec::new();
        let numbered = (1..)
            .map(|number| Text::new(context, format!("{}.step${number}", name.as_str(context))));
        let mut names = numbered.filter(|&name| symbols.symbol(name).is_none());
        for inner in block.ops().filter(|inner| inner.next().is_some()) {
            let result = inner.results().next()?;
            let scalar = Scalar::of(context, result.ty())
                .filter(|&scalar| matches!(scalar, Scalar::Bool | Scalar::I32 | Scalar::U32))?;
            let mut operands: Vec<_> = inner
                .operands()
                .map(|operand| values.get(&operand.id()).copied())
                .collect::<Option<_>>()?;
            let first = inner
                .operands()
                .types()
                .next()
                .and_then(|ty| Scalar::of(context, ty))
                .unwrap_or(scalar);
            let opcode = match CoreOp::of(inner)? {
                CoreOp::Constant(_) => Err(constants::scalar(context, Constant::number(result)?)),
                CoreOp::OverrideValue(read) => Err(self.reference(read.source())?),
                CoreOp::Let(_) => Err(operands[0]),
                // There is no bitcast here, but a sum may have either signedness.
                CoreOp::Convert(_) | CoreOp::Bitcast(_)
                    if first.is_integer() && scalar.is_integer() =>
                {
                    operands.push(constants::scalar(context, Number::from_int(scalar, 0)));
                    Ok(op::IAdd)
                }
                CoreOp::Builtin(
                    builtin @ (Builtin::Unary(_)
                    | Builtin::Binary(_)
                    | Builtin::Compare(_)
                    | Builtin::Math(Math::Select)),
                ) => Ok(opcodes::direct(builtin, first)?),
                _ => return None,
            };
            let reference = match opcode {
                Ok(opcode) => Attr::symbol(
                    context,
                    steps
                        .push_mut(Step {
                            name: names.next()?,
                            scalar,
                            opcode,
                            operands,
                        })
                        .name,
                ),
                Err(known) => known,
            };
            values.insert(result.id(), reference);
        }
        for Step {
            name,
            scalar,
            opcode,
            operands,
        } in steps
        {
            SpecConstantOp::build(
                builder,
                name,
                types::scalar(context, scalar),
                Text::new(context, opcode.name()),
                operands,
            );
        }
        values.get(&block.last_op()?.operand(0).id()).copied()
    }
}

fn declare(builder: &mut Builder<'_>, found: Override<'_>, id: u32) -> Lowered<Attr> {
    let context = builder.context();
    let mut new = builder.start(SpecConstant::DEF);
    new.attr("sym_name", Attr::text(context, found.sym_name()))
        .attr("default_value", default(found)?);
    builder.insert(new.attr(
        decoration_key(Decoration::SpecId),
        Attr::integer(context, Type::I64, id.into()),
    ));
    Ok(Attr::symbol(context, found.sym_name()))
}

/// Without a default the pipeline must set it. It is 1 then, since a size may not be less.
fn default(found: Override<'_>) -> Lowered<Attr> {
    let context = found.context();
    let number = match found.start() {
        None => Scalar::of(context, found.value_type()).map(|scalar| Number::from_int(scalar, 1)),
        Some(Initializer::Constant(value)) => Number::of(context, value),
        Some(Initializer::Computed(_)) => None,
    };
    let error = || {
        let error =
            found.error("has an id, so in SPIR-V its default cannot depend on another override");
        error.with_help("without the `id` it follows the other override, but cannot be set itself")
    };
    number
        .map(|number| constants::scalar(context, number))
        .ok_or_else(error)
}
