//! A module of LLVM IR, with its names resolved and what does not matter left out.

use crate::types::{Ty, Types};
use koine_ir::{Context, Location, Text};
use koine_spirv::grammar::{FunctionParameterAttribute, MemorySemantics, Opcode, Scope, op};
use rustc_hash::FxHashMap;

/// What follows `%` or `@`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Name {
    Given(Text),
    Number(u32),
}

impl Name {
    pub(crate) fn given(self, context: &Context) -> Option<&str> {
        match self {
            Self::Given(text) => Some(text.as_str(context)),
            _ => None,
        }
    }

    pub(crate) fn spelled(self, context: &Context) -> String {
        match self {
            Self::Given(text) => text.as_str(context).into(),
            Self::Number(number) => number.to_string(),
        }
    }
}

/// A value or block of a function: a position in [`Function::names`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Local(pub(crate) usize);

/// A position in [`Unit::globals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct GlobalId(pub(crate) usize);

#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) types: Types,
    /// In the order that they are first mentioned.
    pub(crate) globals: Vec<Global>,
    /// In the order that they are defined.
    pub(crate) order: Vec<GlobalId>,
    /// The tuples, by what follows their `!`.
    pub(crate) metadata: FxHashMap<Text, NamedTuple>,
}

/// `!name = !{...}`
#[derive(Debug)]
pub(crate) struct NamedTuple {
    pub(crate) items: Vec<Metadata>,
    pub(crate) location: Location,
}

/// `!name !node`, on a function or an instruction.
#[derive(Debug)]
pub(crate) struct Attachment {
    pub(crate) name: Text,
    pub(crate) node: Metadata,
}

impl Unit {
    /// What `id` is an alias of, or else `id`.
    pub(crate) fn resolved(&self, id: GlobalId) -> GlobalId {
        match self.globals[id.0].kind {
            GlobalKind::Alias(target) => target,
            _ => id,
        }
    }

    /// The items of a tuple, or of the one that `node` names. Any other node has none.
    pub(crate) fn items<'u>(&'u self, node: &'u Metadata) -> &'u [Metadata] {
        match node {
            Metadata::Tuple(items) => items,
            Metadata::Reference(name) => self.metadata.get(name).map_or(&[], |tuple| &tuple.items),
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub(crate) struct Global {
    pub(crate) name: Name,
    pub(crate) location: Location,
    /// Whether other modules can refer to it.
    pub(crate) is_visible: bool,
    pub(crate) kind: GlobalKind,
}

#[derive(Debug)]
pub(crate) enum GlobalKind {
    Undefined,
    Variable(Variable),
    Function(Function),
    /// Another name for a variable or a function.
    Alias(GlobalId),
}

#[derive(Debug)]
pub(crate) struct Variable {
    /// The type of its address.
    pub(crate) pointer: Ty,
    pub(crate) ty: Ty,
    pub(crate) is_constant: bool,
    pub(crate) initializer: Option<Operand>,
    pub(crate) align: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) is_kernel: bool,
    pub(crate) is_variadic: bool,
    pub(crate) result: Ty,
    pub(crate) parameters: Vec<Parameter>,
    pub(crate) attachments: Vec<Attachment>,
    /// None in a declaration.
    pub(crate) blocks: Vec<Block>,
    pub(crate) names: Vec<Name>,
}

impl Function {
    pub(crate) fn is_defined(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub(crate) fn instructions(&self) -> impl Iterator<Item = &Instruction> {
        self.blocks.iter().flat_map(|block| &block.instructions)
    }
}

#[derive(Debug)]
pub(crate) struct Parameter {
    pub(crate) local: Local,
    pub(crate) ty: Ty,
    /// The attribute that says how it is passed.
    pub(crate) passing: Option<FunctionParameterAttribute>,
    /// The type in `byval` or `sret`.
    pub(crate) pointee: Option<Ty>,
    pub(crate) align: Option<u32>,
}

/// Its last instruction, and no other, is a terminator.
#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) label: Local,
    pub(crate) instructions: Vec<Instruction>,
}

impl Block {
    /// The phis that it starts with.
    pub(crate) fn phis(&self) -> &[Instruction] {
        let phis = self
            .instructions
            .iter()
            .take_while(|instruction| instruction.kind == Kind::Phi);
        &self.instructions[..phis.count()]
    }

    /// What stands between those and the terminator.
    pub(crate) fn body(&self) -> &[Instruction] {
        &self.instructions[self.phis().len()..self.instructions.len() - 1]
    }

    pub(crate) fn terminator(&self) -> &Instruction {
        self.instructions.last().expect("a block has a terminator")
    }
}

/// An instruction or a constant expression. The grammar sees to it that it has the parts that its kind needs.
#[derive(Debug)]
pub(crate) struct Instruction {
    pub(crate) kind: Kind,
    pub(crate) location: Location,
    pub(crate) result: Option<Local>,
    /// The type that is written without a value: what is cast to, loaded, allocated, indexed or returned.
    /// For `cmpxchg`, it is that of the result.
    pub(crate) ty: Ty,
    /// In the order that they are written. A call's callee comes first.
    pub(crate) operands: Vec<Operand>,
    pub(crate) labels: Vec<Local>,
    /// Those of `extractvalue` and `insertvalue`.
    pub(crate) indices: Vec<u32>,
    pub(crate) access: Access,
    /// Its `!spirv.Decorations`.
    pub(crate) decorations: Option<Box<Metadata>>,
}

/// How an instruction reaches memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    /// For a call, the least of those of its pointers.
    pub(crate) align: Option<u32>,
    pub(crate) is_volatile: bool,
    pub(crate) is_in_bounds: bool,
    pub(crate) scope: Scope,
    /// `None` unless it is atomic.
    pub(crate) order: Option<MemorySemantics>,
    pub(crate) failure_order: Option<MemorySemantics>,
}

impl Access {
    pub(crate) const PLAIN: Self = Self {
        align: None,
        is_volatile: false,
        is_in_bounds: false,
        scope: Scope::CrossDevice,
        order: None,
        failure_order: None,
    };
}

/// An opcode here is the one that does the job for numbers of the usual widths.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    IntBinary(Opcode),
    FloatBinary(Opcode),
    Negate,
    IntCompare(Opcode),
    FloatCompare(Opcode),
    Cast(Cast),
    Select,
    Freeze,
    ExtractElement,
    InsertElement,
    Shuffle,
    ExtractValue,
    InsertValue,
    Alloca,
    Load,
    Store,
    ElementPointer,
    Fence,
    CompareExchange,
    /// `atomicrmw`. For `fsub`, the opcode is `FSub`.
    Update(Opcode),
    Phi,
    Call,
    Return,
    Branch,
    Switch,
    Unreachable,
}

impl Kind {
    pub(crate) fn is_terminator(self) -> bool {
        matches!(
            self,
            Self::Return | Self::Branch | Self::Switch | Self::Unreachable
        )
    }
}

/// The instruction for a predicate of `fcmp`. For `true` and `false` it is that constant.
pub(crate) fn float_predicate(word: &str) -> Option<Opcode> {
    Some(match word {
        "oeq" => op::FOrdEqual,
        "one" => op::FOrdNotEqual,
        "ogt" => op::FOrdGreaterThan,
        "oge" => op::FOrdGreaterThanEqual,
        "olt" => op::FOrdLessThan,
        "ole" => op::FOrdLessThanEqual,
        "ord" => op::Ordered,
        "ueq" => op::FUnordEqual,
        "une" => op::FUnordNotEqual,
        "ugt" => op::FUnordGreaterThan,
        "uge" => op::FUnordGreaterThanEqual,
        "ult" => op::FUnordLessThan,
        "ule" => op::FUnordLessThanEqual,
        "uno" => op::Unordered,
        "true" => op::ConstantTrue,
        "false" => op::ConstantFalse,
        _ => return None,
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cast {
    Truncate,
    Extend(Sign),
    FloatTruncate,
    FloatExtend,
    FloatToInt(Sign),
    IntToFloat(Sign),
    PointerToInt,
    IntToPointer,
    Bits,
    AddressSpace,
}

/// How the bits of an integer are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sign {
    Signed,
    Unsigned,
}

impl Sign {
    pub(crate) fn pick<T>(self, signed: T, unsigned: T) -> T {
        if self == Self::Signed {
            signed
        } else {
            unsigned
        }
    }
}

#[derive(Debug)]
pub(crate) struct Operand {
    pub(crate) ty: Ty,
    pub(crate) value: Value,
}

impl Operand {
    /// The bits of a scalar constant.
    pub(crate) fn bits(&self) -> Option<u64> {
        match self.value {
            Value::Splat(bits) => Some(bits),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) enum Value {
    Local(Local),
    Global(GlobalId),
    /// A number, with these bits in every lane.
    Splat(u64),
    /// The low and the high bits of an integer of over 64, in every lane.
    Wide {
        low: u64,
        high: u64,
    },
    /// Zeros, of any type but a number.
    Null,
    /// `undef` or `poison`.
    Undefined,
    /// `c"..."`
    Bytes(Box<[u8]>),
    /// The parts of a vector, an array or a struct, which are as many and of the types that it needs.
    Parts(Box<[Operand]>),
    Expression(Box<Instruction>),
    /// An argument of the type `metadata`, with its text if it is a string.
    Metadata(Option<Text>),
}

#[derive(Debug)]
pub(crate) enum Metadata {
    Reference(Text),
    Tuple(Vec<Metadata>),
    Number(u32),
    Global(GlobalId),
    Other,
}
