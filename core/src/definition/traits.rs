//! Facts about an op that generic code can rely on.

bitflags::bitflags! {
    /// Structural facts about an op. The verifier enforces those that are rules.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// It ends a block.
        const TERMINATOR = 1 << 0;
        /// Its regions use no value from outside, and live in a [`Body`](crate::Body) of their own.
        const ISOLATED = 1 << 1;
        /// Its `sym_name` defines a symbol in the table around it.
        const SYMBOL = 1 << 2;
        /// The symbols directly inside it have distinct names, and references inside it find them.
        const SYMBOL_TABLE = 1 << 3;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 4;
        /// Each of its regions has at most one block.
        const SINGLE_BLOCK = 1 << 5;
        /// In its regions a value may be used before it is defined.
        const GRAPH_REGIONS = 1 << 6;
        /// Its entry blocks have no arguments.
        const NO_REGION_ARGUMENTS = 1 << 7;
        /// Swapping its operands does not change its results.
        const COMMUTATIVE = 1 << 8;
        /// It has no operands, and its result is its `value` property.
        const CONSTANT = 1 << 9;
        /// It is a function: see [`syntax::function`](crate::syntax::function).
        const FUNCTION = 1 << 10;
        /// It stands inside a function, at any depth.
        const IN_FUNCTION = 1 << 11;
        /// It stands directly inside a symbol table.
        const IN_SYMBOL_TABLE = 1 << 12;
        /// Its results may be used only in the block that it stands in, and not past an op with regions,
        /// which may stand for several blocks.
        const BLOCK_LOCAL = 1 << 13;
        /// It is sure to end and cannot fail, whatever its operands, so it may run where it would not have.
        const SPECULATABLE = 1 << 14;
        /// The blocks of its regions mean more than the branches between them say, so `--canonicalize` leaves them and their arguments.
        const FIXED_BLOCKS = 1 << 15;
        /// Its properties print among its other attributes, as MLIR needs for an op that is defined in IRDL.
        /// Any attribute may be read from its `<{...}>`.
        const PLAIN_ATTRIBUTES = 1 << 16;
        /// MLIR has no defaults for its properties, so its bytecode stores those that have one here as required.
        const OWN_DEFAULTS = 1 << 17;
    }
}

bitflags::bitflags! {
    /// What running an op does beyond giving its results. An op that does not say has [`UNKNOWN`](Self::UNKNOWN).
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// Its results depend on memory or other state.
        const READ = 1 << 0;
        /// It changes memory or other state. So does a loop that may not end, and a terminator that
        /// leaves more than the op around it: without this, what nothing uses is erased.
        const WRITE = 1 << 1;
        /// Each run makes a new object, so two equal ops are not the same.
        const ALLOCATE = 1 << 2;
        /// It depends on which invocations run it together, so control flow around it must not change.
        const CONVERGENT = 1 << 3;
        /// It also has the effects of the ops in its regions.
        const NESTED = 1 << 4;
        /// It may do anything.
        const UNKNOWN = Self::READ.bits() | Self::WRITE.bits() | Self::ALLOCATE.bits() | Self::CONVERGENT.bits();
    }
}

impl Effects {
    /// Its results depend on its operands and properties alone.
    pub const PURE: Self = Self::empty();
}
