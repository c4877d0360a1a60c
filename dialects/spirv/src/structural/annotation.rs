//! `spirv.mlir.decorate`

use koine_ir::Attr;
use koine_ir::definition::TypeConstraint;

koine_ir::ops! {
    /// Gives its attributes, as names and decorations, to something that has no place for them. It
    /// is no instruction.
    ///
    /// That is its operand, which is a phi; or its `target`, a type or a string, which with
    /// `import` is the name of an imported set; or else the block of the binary that the op stands in.
    /// With `forward_pointer`, the target is a pointer that has an `OpTypeForwardPointer`.
    pub Decorate = "spirv.mlir.decorate"(optional value: TypeConstraint::ANY) {
        properties(target: Option<Attr>),
        format("($value^ `:` type($value))? (`(` $target^ `)`)? attr-dict"),
        verify(|op, _| op.require(op.value().is_none() || op.target().is_none(), "cannot have both an operand and a target")),
    }
}
