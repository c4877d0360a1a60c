//! `spirv.module`

use crate::attributes::Requirements;
use crate::form::Form;
use crate::grammar::{AddressingModel, MemoryModel, op};
use koine_ir::definition::AttrConstraint;
use koine_ir::{Attr, Diagnostic, Op, Text};

const VCE: AttrConstraint = AttrConstraint::new("a `#spirv.vce`", |context, attr| {
    attr.params_of(context, &crate::attributes::VCE).is_some()
});

koine_ir::ops! {
    /// A SPIR-V module. It needs `requires` to be written as binary; `--update-vce` works that out.
    pub SpirvModule = "spirv.module"() {
        properties(addressing_model: AddressingModel, memory_model: MemoryModel, vce_triple: Option<Attr> where VCE, sym_name: Option<Text>),
        regions(body),
        traits(ISOLATED | SYMBOL | SYMBOL_TABLE | SINGLE_BLOCK | NO_TERMINATOR | NO_REGION_ARGUMENTS),
        format("(symbol($sym_name)^)? keyword($addressing_model) keyword($memory_model) (`requires` $vce_triple^)? attr-dict-with-keyword $body"),
        is_beyond_mlir(names_its_source),
        verify(|op, _| op.require(op.body().entry().is_some(), "needs a block")),
        verify_regions(|op, _| refuse_unregistered(*op)),
    }
}

impl<'a> SpirvModule<'a> {
    /// `op` if it is a `spirv.module`, and otherwise those inside it.
    pub fn all_in(op: Op<'a>) -> Vec<Self> {
        match Self::of(op) {
            Some(module) => vec![module],
            None => koine_ir::limits::with_stack(|| op.children().flat_map(Self::all_in).collect()),
        }
    }

    /// The one `spirv.module` that `top` is or holds. An error says that it was wanted to do `task`, such as "write".
    pub(crate) fn only_in(top: Op<'a>, task: &str) -> Result<Self, Diagnostic> {
        match Self::all_in(top)[..] {
            [] => Err(Diagnostic::error(
                top.location(),
                format!("there is no `spirv.module` to {task}"),
            )),
            [only] => Ok(only),
            [first, second, ..] => Err(second
                .error(format_args!(
                    "is the second of its kind, and there must be just one to {task}"
                ))
                .with_label(first.location(), "the first is here")),
        }
    }

    /// The version, capabilities and extensions that the module declares.
    pub fn requirements(self) -> Option<Requirements> {
        Requirements::of(self.context(), self.vce_triple()?)
    }
}

/// An op of another registered dialect may stand in a module until it is lowered. An unregistered one never will be.
fn refuse_unregistered(module: Op<'_>) -> Result<(), Diagnostic> {
    let mut first = None;
    if module.context().registry().allows_unregistered() {
        module.walk(&mut |op| {
            if first.is_none() && op.def().is_none() {
                first = Some(op);
            }
        });
    }
    match first {
        Some(op) => Err(Diagnostic::error(
            op.location(),
            format!("`{}` cannot be inside a `spirv.module`", op.name()),
        )),
        None => Ok(()),
    }
}

/// Compilers write an `OpSource` unless they strip debug information, and MLIR has no op for it.
fn names_its_source(module: Op<'_>) -> bool {
    module
        .children()
        .filter_map(Form::of)
        .any(|form| form.opcode == op::Source)
}
