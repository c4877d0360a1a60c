//! Opcodes, and the sets of instructions that they are looked up in.

use super::{Capability, Class, Needs, OperandRow, Produces, SETS, op};
use std::fmt;

/// An instruction of the core or of an extended set. The constants are in [`op`](super::op), [`glsl`](super::glsl),
/// [`opencl`](super::opencl) and their neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Opcode {
    pub(super) set: u8,
    pub(super) number: u16,
}

impl Opcode {
    /// The core instruction that has this name without its `Op`, such as `FAdd`.
    pub fn named(name: &str) -> Option<Self> {
        SETS[0].named(name)
    }

    /// The instruction that has this name in the extended set imported as `import`.
    pub fn extended(import: &str, name: &str) -> Option<Self> {
        Set::imported_as(import)?.named(name)
    }

    /// Every instruction of the core and of the extended sets.
    pub fn all() -> impl Iterator<Item = Self> {
        SETS.iter().flat_map(|set| set.rows).map(|row| row.opcode)
    }

    /// The name, without the `Op` of a core instruction.
    pub fn name(self) -> &'static str {
        self.row().name
    }

    /// The number in a binary: the opcode, or the instruction's number in its set.
    pub const fn number(self) -> u16 {
        self.number
    }

    /// The usual import name of its set, if it is an extended instruction.
    pub fn import(self) -> Option<&'static str> {
        (self.set != 0).then(|| self.set().import)
    }

    /// Whether it gives a result id.
    #[inline]
    pub fn has_result(self) -> bool {
        self.row().produces != Produces::Nothing
    }

    /// The operands after the result type and the result.
    #[inline]
    pub fn operands(self) -> &'static [OperandRow] {
        self.row().operands
    }

    /// The capabilities that allow the instruction. Any one is enough, and none is needed if there are none.
    pub fn capabilities(self) -> &'static [Capability] {
        self.row().needs.capabilities
    }

    /// A number that no other opcode has, for where a constant must be an integer.
    pub(crate) const fn key(self) -> u32 {
        (self.set as u32) << 16 | self.number as u32
    }

    pub(crate) const fn with_key(key: u32) -> Self {
        Self {
            set: (key >> 16) as u8,
            number: key as u16,
        }
    }

    #[inline]
    pub(crate) fn core(number: u16) -> Option<Self> {
        InstructionRow::core(number).map(|row| row.opcode)
    }

    pub(crate) fn set(self) -> &'static Set {
        &SETS[usize::from(self.set)]
    }

    #[inline]
    pub(crate) fn row(self) -> &'static InstructionRow {
        let row = if self.set == 0 {
            InstructionRow::core(self.number)
        } else {
            self.extended_row()
        };
        row.expect("opcodes are made only from rows")
    }

    #[inline(never)]
    fn extended_row(self) -> Option<&'static InstructionRow> {
        self.set().rows.get(self.set().position(self.number)?)
    }

    /// A number below [`OPCODE_COUNT`] that no other opcode has.
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        if self.set == 0 {
            usize::from(CORE_POSITIONS[usize::from(self.number)]) - 1
        } else {
            self.extended_index()
        }
    }

    #[inline(never)]
    fn extended_index(self) -> usize {
        let before: usize = SETS[..usize::from(self.set)]
            .iter()
            .map(|set| set.rows.len())
            .sum();
        before
            + self
                .set()
                .position(self.number)
                .expect("opcodes are made only from rows")
    }

    /// Whether the instruction ends a block.
    #[inline]
    pub(crate) fn is_terminator(self) -> bool {
        matches!(
            self,
            op::Branch
                | op::BranchConditional
                | op::Switch
                | op::Return
                | op::ReturnValue
                | op::Unreachable
                | op::Kill
                | op::GraphEndARM
                | op::TerminateInvocation
                | op::IgnoreIntersectionKHR
                | op::TerminateRayKHR
                | op::EmitMeshTasksEXT
                | op::AbortKHR
        )
    }

    #[inline]
    pub(crate) fn is_variable(self) -> bool {
        matches!(self, op::Variable | op::UntypedVariableKHR)
    }

    /// Whether the instruction can stand before the last of a function's variables.
    pub(crate) fn may_precede_variables(self) -> bool {
        self.is_variable() || self.is_non_semantic()
    }

    /// Whether the instruction only informs tools. The only extended ones that stay an `OpExtInst` do.
    pub fn is_non_semantic(self) -> bool {
        self == op::ExtInst || self.set().is_non_semantic() || self.set().is_debug_info()
    }

    /// Whether it declares a type that a module may have only once for the same operands.
    pub(crate) fn is_unique_type(self) -> bool {
        let is_aggregate = matches!(
            self,
            op::TypeStruct | op::TypeArray | op::TypeRuntimeArray | op::TypeNodePayloadArrayAMDX
        );
        self.row().class == Class::Type
            && !is_aggregate
            && !matches!(self, op::TypePointer | op::TypeUntypedPointerKHR)
    }
}

/// The name as the specification writes it: `OpFAdd`, or `Sin` in an extended set.
impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.set == 0 { "Op" } else { "" },
            self.name()
        )
    }
}

impl fmt::Debug for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

pub(crate) const OPCODE_COUNT: usize = {
    let mut count = 0;
    let mut set = 0;
    while set < SETS.len() {
        count += SETS[set].rows.len();
        set += 1;
    }
    count
};

const CORE_LIMIT: usize = SETS[0].rows[SETS[0].rows.len() - 1].opcode.number as usize + 1;

/// By core opcode: one more than the position of its row, or 0.
static CORE_POSITIONS: [u16; CORE_LIMIT] = {
    let mut positions = [0; CORE_LIMIT];
    let mut position = 0;
    while position < SETS[0].rows.len() {
        positions[SETS[0].rows[position].opcode.number as usize] = position as u16 + 1;
        position += 1;
    }
    positions
};

/// The core instructions, or an extended set.
pub(crate) struct Set {
    /// What stands between `spirv.` and the instruction's name in the name of an op.
    pub(crate) prefix: &'static str,
    pub(crate) import: &'static str,
    pub(crate) rows: &'static [InstructionRow],
}

impl Set {
    /// The name of a non-semantic set may end in any revision number.
    pub(crate) fn imported_as(import: &str) -> Option<&'static Self> {
        fn stem(name: &str) -> &str {
            if name.starts_with("NonSemantic.") {
                name.trim_end_matches(|c: char| c.is_ascii_digit())
            } else {
                name
            }
        }
        SETS[1..]
            .iter()
            .find(|set| stem(set.import) == stem(import))
    }

    pub(crate) fn with_prefix(prefix: &str) -> Option<&'static Self> {
        SETS[1..].iter().find(|set| set.prefix == prefix)
    }

    pub(crate) fn named(&self, name: &str) -> Option<Opcode> {
        self.rows
            .iter()
            .find(|row| row.name == name)
            .map(|row| row.opcode)
    }

    /// Most extended sets count from 0 or 1 without gaps.
    fn position(&self, number: u16) -> Option<usize> {
        let guess = usize::from(number.checked_sub(self.rows.first()?.opcode.number)?);
        match self.rows.get(guess) {
            Some(row) if row.opcode.number == number => Some(guess),
            _ => self
                .rows
                .binary_search_by_key(&number, |row| row.opcode.number)
                .ok(),
        }
    }

    pub(crate) fn numbered(&self, number: u32) -> Option<Opcode> {
        let opcode = Opcode {
            number: number.try_into().ok()?,
            ..self.rows.first()?.opcode
        };
        self.position(opcode.number).map(|_| opcode)
    }

    pub(crate) fn is_non_semantic(&self) -> bool {
        self.import.starts_with("NonSemantic.")
    }

    pub(crate) fn is_debug_info(&self) -> bool {
        self.import.contains("DebugInfo")
    }
}

pub(crate) struct InstructionRow {
    pub(super) name: &'static str,
    pub(crate) opcode: Opcode,
    pub(crate) class: Class,
    pub(crate) produces: Produces,
    pub(crate) operands: &'static [OperandRow],
    pub(crate) needs: Needs,
}

impl InstructionRow {
    #[inline(always)]
    pub(crate) fn core(number: u16) -> Option<&'static Self> {
        SETS[0]
            .rows
            .get(usize::from(*CORE_POSITIONS.get(usize::from(number))?).wrapping_sub(1))
    }
}
