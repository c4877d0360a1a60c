//! The keys of the attributes that are not decorations.

/// The `OpName`s of an id, where they do not follow from its name in the text: a string, or an
/// array of none or several.
pub const NAME: &str = "op_name";

/// The `OpLine` of an instruction, as `loc("file":line:column)`.
pub const LINE: &str = "op_line";

/// The name that an extended instruction's set is imported by, where it is not the usual one.
/// On a `spirv.mlir.decorate` it says that the target is such a name.
pub(crate) const IMPORT: &str = "import";

/// On a `spirv.mlir.decorate`, it says that the target is the type of a graph, and not of a function.
pub(crate) const GRAPH_TYPE: &str = "graph_type";

/// Marks an `OpExtInstWithForwardRefsKHR`.
pub(crate) const FORWARD_REFS: &str = "forward_refs";

/// On a `spirv.mlir.decorate`, it says that the target is a pointer with an `OpTypeForwardPointer`.
pub(crate) const FORWARD_POINTER: &str = "forward_pointer";

/// On a module: its `#spirv.target_env`.
pub(crate) const TARGET_ENV_KEY: &str = "spirv.target_env";

/// Keeps apart two arrays or pointers that look the same, by a number.
pub(crate) const COPY: &str = "copy";
