//! Works out the spec constants that no longer depend on anything open, and makes them constants.

use crate::attributes::{ConstantValue, TypedConstant};
use crate::evaluate::{compose, evaluate, is_saturated_or_rounded};
use crate::grammar::{ExecutionMode, Opcode, op};
use crate::instruction::Instructions;
use crate::operand::{Operand, attrs_to_operands};
use crate::ops::{self, Constant, SPEC_ID, SpirvModule, symbol_type};
use koine_ir::analysis::SymbolTable;
use koine_ir::definition::SYMBOL_NAME;
use koine_ir::limits::with_stack;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Body, Context, Node, Op, OpId, Text};
use rustc_hash::FxHashMap;

/// The value of each symbol that is a constant, or is about to become one.
pub(super) type Known = FxHashMap<Text, TypedConstant>;

/// How a module converts between floats. Evaluation knows only the usual way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    /// To the nearest, keeping denormals.
    Usual,
    /// As one of its execution modes says.
    Other,
}

impl Rounding {
    pub(super) fn of(module: SpirvModule<'_>) -> Self {
        for mode in module.children().filter_map(ops::ExecutionMode::of) {
            if matches!(
                mode.execution_mode(),
                ExecutionMode::RoundingModeRTZ | ExecutionMode::DenormFlushToZero
            ) {
                return Self::Other;
            }
        }
        Self::Usual
    }
}

pub(super) fn known_symbols(
    module: SpirvModule<'_>,
    values: &FxHashMap<Text, Attr>,
    rounding: Rounding,
) -> Known {
    let symbols = SymbolTable::of(*module);
    let mut folder = Folder {
        context: module.context(),
        symbols,
        values,
        rounding,
        visited: FxHashMap::default(),
    };
    let mut known = Known::default();
    for name in module.children().filter_map(Op::symbol_name) {
        if let Some(constant) = folder.symbol(name) {
            known.insert(name, constant);
        }
    }
    known
}

struct Folder<'a> {
    context: &'a Context,
    symbols: SymbolTable<'a>,
    values: &'a FxHashMap<Text, Attr>,
    rounding: Rounding,
    /// A symbol is open while it is being worked out, which ends any cycle.
    visited: FxHashMap<Text, Option<TypedConstant>>,
}

impl Folder<'_> {
    fn symbol(&mut self, name: Text) -> Option<TypedConstant> {
        if let Some(&known) = self.visited.get(&name) {
            return known;
        }
        self.visited.insert(name, None);
        let op = self.symbols.get(name)?;
        let value = with_stack(|| self.value(op))?;
        Node::from(value).check_limits(self.context).ok()?;
        let constant = TypedConstant {
            value,
            ty: symbol_type(op)?,
            names: None,
        };
        self.visited.insert(name, Some(constant));
        Some(constant)
    }

    fn value(&mut self, op: Op<'_>) -> Option<Attr> {
        let context = self.context;
        if let Some(scalar) = ops::SpecConstant::of(op) {
            self.values.get(&scalar.sym_name()).copied()
        } else if let Some(composite) = ops::SpecConstantComposite::of(op) {
            let mut parts = Vec::new();
            for part in composite.constituents() {
                parts.push(self.reference(part)?.to_constituent(context));
            }
            Some(compose(context, composite.r#type(), parts))
        } else if let Some(replicated) = ops::SpecConstantReplicate::of(op) {
            Some(ConstantValue::replicated(
                context,
                self.reference(replicated.constituent())?
                    .to_constituent(context),
            ))
        } else if let Some(expression) = ops::SpecConstantOp::of(op) {
            let opcode = Opcode::named(expression.opcode().as_str(context))?;
            let mut operands = attrs_to_operands(
                context,
                opcode.operands().iter(),
                &expression.constituents(),
            )?;
            for operand in &mut operands {
                if let Operand::Reference(reference) = operand {
                    *reference = self.reference(*reference)?.to_reference(context);
                }
            }
            evaluate_if_plain(op, opcode, &operands, self.rounding)
        } else {
            Constant::stood_for_by(op).map(|constant| constant.value)
        }
    }

    fn reference(&mut self, reference: Attr) -> Option<TypedConstant> {
        match reference.as_symbol(self.context) {
            Some(name) => self.symbol(name),
            None => TypedConstant::of(self.context, reference),
        }
    }
}

/// There is no result where a decoration or a mode changes what the instruction computes.
fn evaluate_if_plain(
    op: Op<'_>,
    opcode: Opcode,
    operands: &[Operand],
    rounding: Rounding,
) -> Option<Attr> {
    if is_saturated_or_rounded(op) || (opcode == op::FConvert && rounding == Rounding::Other) {
        return None;
    }
    let ty = symbol_type(op).or(op.results().types().next())?;
    let value = evaluate(op.context(), opcode, ty, operands)?;
    // Nothing has checked the types of an expression's operands.
    crate::types::check_value(op.context(), value, ty).ok()?;
    Some(value)
}

/// Makes constants of the `known` symbols in the body of a module, and of their uses in its functions.
pub(super) fn replace(context: &Context, module: &mut Body, known: &Known, rounding: Rounding) {
    let mut rewriter = Rewriter::new(context, module);
    let mut replaced = Known::default();
    for id in rewriter.ops() {
        let op = rewriter.op(id);
        let Some(name) = op.symbol_name() else {
            continue;
        };
        if Constant::stood_for_by(op).is_some() {
            continue;
        }
        let Some(&constant) = known.get(&name) else {
            continue;
        };
        let mut new = rewriter.start(Constant::DEF);
        new.at(op.location()).result(constant.ty).attrs(
            op.other_attrs()
                .filter(|entry| entry.name.as_str(context) != SPEC_ID)
                .copied(),
        );
        new.attr(SYMBOL_NAME, Attr::text(context, name));
        Constant::VALUE_KEY.set_on(&mut new, constant.value);
        rewriter.before(id).insert(&mut new);
        rewriter.erase(id);
        replaced.insert(name, constant);
    }
    for id in module.all_ops() {
        if let Some(function) = module.inner_mut(id) {
            replace_uses(&mut Rewriter::new(context, function), &replaced, rounding);
        }
    }
}

fn replace_uses(function: &mut Rewriter<'_>, known: &Known, rounding: Rounding) {
    for id in function.ops() {
        if function.is_erased(id) {
            continue;
        }
        if let Some(constant) = value_in_function(function, id, known, rounding) {
            let value = Constant::materialize(function.before(id), constant);
            function.replace(id, [value]);
        }
    }
}

fn value_in_function(
    function: &Rewriter<'_>,
    id: OpId,
    known: &Known,
    rounding: Rounding,
) -> Option<TypedConstant> {
    let op = function.op(id);
    let context = op.context();
    if let Some(reference) = ops::ReferenceOf::of(op) {
        return known.get(&reference.spec_const()).copied();
    }
    let wrapped = ops::SpecConstantOperation::of(op)?.children().next()?;
    let mut instruction = Instructions::new(context).decode(wrapped)?;
    for operand in &mut instruction.operands {
        if let Operand::Value(value) = *operand {
            let constant = Constant::stood_for_by(function.value(value).defining_op()?)?;
            *operand = Operand::Reference(constant.to_reference(context));
        }
    }
    let value = evaluate_if_plain(op, instruction.opcode, &instruction.operands, rounding)?;
    Some(TypedConstant {
        value,
        ty: op.result(0).ty(),
        names: None,
    })
}
