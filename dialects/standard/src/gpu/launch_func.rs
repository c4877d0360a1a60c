//! `gpu.launch_func`

use super::function::KERNEL;
use super::host::TOKEN;
use super::syntax::ASYNC;
use super::{Binary, Func, Module};
use crate::common::constraints::I32;
use crate::common::syntax::print_stray_space;
use koine_ir::declare::{Flag, Key};
use koine_ir::definition::{AttrConstraint, Directive, TypeConstraint};
use koine_ir::syntax::function;
use koine_ir::verify::{Scope, expect_types};
use koine_ir::{Attr, AttrKind, Diagnostic, Type};

const CONTAINER: Key<Flag> = Key::new("gpu.container_module");

const SIZE: TypeConstraint = TypeConstraint::new("`index`, `i32` or `i64`", |_, ty| {
    [Type::INDEX, Type::I32, Type::I64].contains(&ty)
});
const PATH: AttrConstraint = AttrConstraint::new("a symbol reference", |context, attr| {
    matches!(attr.kind(context), AttrKind::SymbolRef { .. })
});

/// `: i32`, or nothing for `index`.
const SIZE_TYPE: Directive = Directive::over_parts(
    "SizeType",
    |parser, _, parts| {
        parts[0].types.push(if parser.eat(":") {
            parser.ty()?
        } else {
            Type::INDEX
        });
        Ok(())
    },
    |printer, _, parts| match parts[0].values.clone().types().next() {
        Some(ty) if ty != Type::INDEX => {
            printer.text(" : ").ty(ty);
        }
        _ => print_stray_space(printer),
    },
);

/// `args(%a : type, %b : type)`, or nothing.
const ARGUMENTS: Directive = Directive::over_parts(
    "Arguments",
    |parser, _, parts| {
        if !parser.eat("args") {
            return Ok(());
        }
        parser.expect("(")?;
        let mut has_more = !parser.at(")");
        while has_more {
            parts[0].operands.push(parser.operand()?);
            parser.expect(":")?;
            parts[1].types.push(parser.ty()?);
            has_more = parser.eat(",");
        }
        parser.expect(")")
    },
    |printer, _, parts| {
        if parts[0].values.is_empty() {
            return print_stray_space(printer);
        }
        printer
            .text(" args(")
            .list(parts[0].values.clone(), |printer, value| {
                printer.value(value).text(" : ").ty(value.ty())
            });
        printer.text(")");
    },
);

koine_ir::ops! {
    /// Runs a kernel of a `gpu.module` or a `gpu.binary` on each thread of a grid. The module around both has `gpu.container_module`.
    pub LaunchFunc = "gpu.launch_func"(
        variadic after: TOKEN, grid_x: SIZE, grid_y = grid_x, grid_z = grid_x, block_x = grid_x, block_y = grid_x, block_z = grid_x,
        optional cluster_x = grid_x, optional cluster_y = grid_x, optional cluster_z = grid_x,
        optional shared_memory_size: I32, variadic arguments, optional stream,
    ) -> (optional token: TOKEN) {
        properties(kernel: Attr where PATH),
        directives(&[ASYNC, SIZE_TYPE, ARGUMENTS]),
        format(
            "`` custom<Async>(type($token), $after) (`<` $stream^ `:` type($stream) `>`)? $kernel \
             (`clusters` `in` ` ` `(` $cluster_x^ `,` $cluster_y `,` $cluster_z `)`)? \
             `blocks` `in` ` ` `(` $grid_x `,` $grid_y `,` $grid_z `)` `threads` `in` ` ` `(` $block_x `,` $block_y `,` $block_z `)` \
             `` custom<SizeType>(type($grid_x)) (`dynamic_shared_memory_size` $shared_memory_size^)? \
             `` custom<Arguments>($arguments, type($arguments)) attr-dict"
        ),
        verify(verify_launch_func),
    }
}

fn verify_launch_func(op: LaunchFunc<'_>, scope: &Scope<'_>) -> Result<(), Diagnostic> {
    let clusters = [op.cluster_x(), op.cluster_y(), op.cluster_z()]
        .iter()
        .flatten()
        .count();
    op.require(
        clusters.is_multiple_of(3),
        "needs all three sizes of a cluster, or none",
    )?;
    // A launch from the device is not checked further, as in MLIR.
    let Some(container) = scope.symbol_table().filter(|table| !table.is(Module::DEF)) else {
        return Ok(());
    };
    if !CONTAINER.get(container) {
        let help = format!("write `module attributes {{{}}}`", CONTAINER.name());
        return Err(op
            .error("must be in a module that is marked as holding kernels")
            .with_help(help));
    }
    let name = op.kernel().display(op.context());
    let AttrKind::SymbolRef { root, nested } = op.kernel().kind(op.context()) else {
        return Ok(());
    };
    let kernel = match (scope.lookup(*root), &**nested) {
        // The kernels of a module that has been compiled cannot be looked up.
        (Some(module), _) if module.is(Binary::DEF) || module.def().is_none() => return Ok(()),
        (Some(module), &[inner]) if module.is(Module::DEF) => scope.lookup_nested(*root, inner),
        _ => None,
    };
    let Some(kernel) = kernel else {
        return Err(op.error(format_args!(
            "refers to `{name}`, which is not a function of a `gpu.module`"
        )));
    };
    op.require(
        KERNEL.get(kernel),
        format_args!("refers to `{name}`, which is not a kernel"),
    )?;
    match function::signature(kernel) {
        Some((inputs, _)) if kernel.is(Func::DEF) => expect_types(
            *op,
            "its arguments",
            op.arguments().types(),
            inputs.iter().copied(),
        ),
        _ => Ok(()),
    }
}
