//! Calls and branches.

use super::Rule::Custom;
use super::{Table, VERIFIED};
use crate::code::{Label, Operand};
use crate::constants::number;
use crate::convention::Signature;
use crate::function::Function;
use crate::types::{I32, LlvmType};
use koine_ir::dialects::func;
use koine_ir::{Block, Diagnostic, Op, Values};
use koine_standard::{cf, ub};

pub(super) const RULES: Table = &[
    (
        func::Call::DEF,
        Custom(|function, op| {
            let callee = function
                .symbols
                .name(func::Call::of(op).expect(VERIFIED).callee());
            call(function, op, &callee, op.operands())
        }),
    ),
    (
        func::CallIndirect::DEF,
        Custom(|function, op| {
            call(
                function,
                op,
                &function.get(op.operand(0)).text,
                op.operand_group(1),
            )
        }),
    ),
    (
        func::Constant::DEF,
        Custom(|function, op| {
            let name = function
                .symbols
                .name(func::Constant::of(op).expect(VERIFIED).value());
            Ok(vec![Operand::new(LlvmType::Pointer, name)])
        }),
    ),
    (
        func::Return::DEF,
        Custom(|function, op| {
            let values = function.all(op.operands());
            function.signature.give(&mut function.code, values);
            Ok(Vec::new())
        }),
    ),
    (
        ub::Unreachable::DEF,
        Custom(|function, _| {
            function.code.line(format_args!("unreachable"));
            Ok(Vec::new())
        }),
    ),
    (cf::Br::DEF, Custom(jump)),
    (cf::CondBr::DEF, Custom(branch)),
    (cf::Switch::DEF, Custom(switch)),
    (cf::Assert::DEF, Custom(assert)),
];

fn call(
    function: &mut Function<'_, '_>,
    op: Op<'_>,
    callee: &str,
    arguments: Values<'_>,
) -> Result<Vec<Operand>, Diagnostic> {
    let signature = Signature::new(op, arguments.clone().types(), op.results().types())?;
    let values = function.all(arguments);
    Ok(signature.call(&mut function.code, callee, &values))
}

fn edge<'a>(
    function: &mut Function<'a, '_>,
    op: Op<'_>,
    target: Block<'a>,
    arguments: Values<'_>,
) -> Result<Label, Diagnostic> {
    let label = function.label(op, target)?;
    let values = function.all(arguments);
    Ok(function.code.edge(label, &values))
}

fn jump<'a>(function: &mut Function<'a, '_>, op: Op<'a>) -> Result<Vec<Operand>, Diagnostic> {
    let label = function.label(op, cf::Br::of(op).expect(VERIFIED).target())?;
    let values = function.all(op.operands());
    function.code.jump(label, &values);
    Ok(Vec::new())
}

fn branch<'a>(function: &mut Function<'a, '_>, op: Op<'a>) -> Result<Vec<Operand>, Diagnostic> {
    let op = cf::CondBr::of(op).expect(VERIFIED);
    let if_true = edge(function, *op, op.true_target(), op.true_arguments())?;
    let if_false = edge(function, *op, op.false_target(), op.false_arguments())?;
    function
        .code
        .branch(&function.get(op.condition()), if_true, if_false);
    Ok(Vec::new())
}

fn switch<'a>(function: &mut Function<'a, '_>, op: Op<'a>) -> Result<Vec<Operand>, Diagnostic> {
    let op = cf::Switch::of(op).expect(VERIFIED);
    let flag = function.get(op.flag());
    let default = edge(function, *op, op.default_target(), op.default_arguments())?;
    let mut cases = String::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for case in op.cases() {
        // The first of two equal cases wins, and LLVM allows only one.
        if seen.insert(case.value.clone()) {
            let label = edge(function, *op, case.target, case.arguments)?;
            cases += &format!(
                " {} {}, label {label}",
                flag.ty,
                number(&flag.ty, &case.value)
            );
        }
    }
    function
        .code
        .line(format_args!("switch {flag}, label {default} [{cases} ]"));
    Ok(Vec::new())
}

fn assert(function: &mut Function<'_, '_>, op: Op<'_>) -> Result<Vec<Operand>, Diagnostic> {
    let op = cf::Assert::of(op).expect(VERIFIED);
    let condition = function.get(op.condition());
    let code = &mut function.code;
    let passed = code.block([]);
    let failed = code.block([]);
    code.branch(&condition, passed, failed);
    code.enter(failed);
    let message = code.string(op.message().as_bytes(op.context()));
    code.printf("%s\n", &[message]);
    code.call_library(I32, "fflush", &[Operand::null()]);
    code.call_library(LlvmType::Void, "abort", &[]);
    code.line(format_args!("unreachable"));
    code.enter(passed);
    Ok(Vec::new())
}
