//! What LLVM's keywords mean.

use super::Rule;
use crate::tree::{Cast, Kind, Sign, float_predicate};
use koine_spirv::grammar::{MemorySemantics, Scope, op};

/// The rule for what follows the name of an instruction, and its kind until a [`variant`] refines that.
pub(super) fn instruction(word: &str) -> Option<(Rule, Kind)> {
    let ints = |opcode| (Rule::binary, Kind::IntBinary(opcode));
    let floats = |opcode| (Rule::binary, Kind::FloatBinary(opcode));
    let cast = |cast| (Rule::cast, Kind::Cast(cast));
    Some(match word {
        "add" => ints(op::IAdd),
        "sub" => ints(op::ISub),
        "mul" => ints(op::IMul),
        "udiv" => ints(op::UDiv),
        "sdiv" => ints(op::SDiv),
        "urem" => ints(op::UMod),
        "srem" => ints(op::SRem),
        "shl" => ints(op::ShiftLeftLogical),
        "lshr" => ints(op::ShiftRightLogical),
        "ashr" => ints(op::ShiftRightArithmetic),
        "and" => ints(op::BitwiseAnd),
        "or" => ints(op::BitwiseOr),
        "xor" => ints(op::BitwiseXor),
        "fadd" => floats(op::FAdd),
        "fsub" => floats(op::FSub),
        "fmul" => floats(op::FMul),
        "fdiv" => floats(op::FDiv),
        "frem" => floats(op::FRem),
        "fneg" => (Rule::unary, Kind::Negate),
        "icmp" => (Rule::comparison, Kind::IntCompare(op::Nop)),
        "fcmp" => (Rule::comparison, Kind::FloatCompare(op::Nop)),
        "trunc" => cast(Cast::Truncate),
        "zext" => cast(Cast::Extend(Sign::Unsigned)),
        "sext" => cast(Cast::Extend(Sign::Signed)),
        "fptrunc" => cast(Cast::FloatTruncate),
        "fpext" => cast(Cast::FloatExtend),
        "fptoui" => cast(Cast::FloatToInt(Sign::Unsigned)),
        "fptosi" => cast(Cast::FloatToInt(Sign::Signed)),
        "uitofp" => cast(Cast::IntToFloat(Sign::Unsigned)),
        "sitofp" => cast(Cast::IntToFloat(Sign::Signed)),
        "ptrtoint" | "ptrtoaddr" => cast(Cast::PointerToInt),
        "inttoptr" => cast(Cast::IntToPointer),
        "bitcast" => cast(Cast::Bits),
        "addrspacecast" => cast(Cast::AddressSpace),
        "select" => (Rule::triple, Kind::Select),
        "freeze" => (Rule::unary, Kind::Freeze),
        "extractelement" => (Rule::pair, Kind::ExtractElement),
        "insertelement" => (Rule::triple, Kind::InsertElement),
        "shufflevector" => (Rule::triple, Kind::Shuffle),
        "extractvalue" => (Rule::extraction, Kind::ExtractValue),
        "insertvalue" => (Rule::insertion, Kind::InsertValue),
        "alloca" => (Rule::alloca, Kind::Alloca),
        "load" => (Rule::load, Kind::Load),
        "store" => (Rule::store, Kind::Store),
        "getelementptr" => (Rule::addressing, Kind::ElementPointer),
        "fence" => (Rule::fence, Kind::Fence),
        "cmpxchg" => (Rule::exchange, Kind::CompareExchange),
        "atomicrmw" => (Rule::update, Kind::Update(op::Nop)),
        "phi" => (Rule::phi, Kind::Phi),
        "call" => (Rule::call, Kind::Call),
        "ret" => (Rule::ret, Kind::Return),
        "br" => (Rule::branch, Kind::Branch),
        "switch" => (Rule::switch, Kind::Switch),
        "unreachable" => (Rule::nothing, Kind::Unreachable),
        _ => return None,
    })
}

/// `kind`, with the predicate or atomic operation `word`.
pub(super) fn variant(kind: Kind, word: &str) -> Option<Kind> {
    Some(match kind {
        Kind::FloatCompare(_) => Kind::FloatCompare(float_predicate(word)?),
        Kind::IntCompare(_) => Kind::IntCompare(match word {
            "eq" => op::IEqual,
            "ne" => op::INotEqual,
            "ugt" => op::UGreaterThan,
            "uge" => op::UGreaterThanEqual,
            "ult" => op::ULessThan,
            "ule" => op::ULessThanEqual,
            "sgt" => op::SGreaterThan,
            "sge" => op::SGreaterThanEqual,
            "slt" => op::SLessThan,
            "sle" => op::SLessThanEqual,
            _ => return None,
        }),
        _ => Kind::Update(match word {
            "xchg" => op::AtomicExchange,
            "add" => op::AtomicIAdd,
            "sub" => op::AtomicISub,
            "and" => op::AtomicAnd,
            "or" => op::AtomicOr,
            "xor" => op::AtomicXor,
            "max" => op::AtomicSMax,
            "min" => op::AtomicSMin,
            "umax" => op::AtomicUMax,
            "umin" => op::AtomicUMin,
            "fadd" => op::AtomicFAddEXT,
            "fsub" => op::FSub,
            "fmax" => op::AtomicFMaxEXT,
            "fmin" => op::AtomicFMinEXT,
            _ => return None,
        }),
    })
}

pub(super) fn order(word: &str) -> MemorySemantics {
    match word {
        "acquire" => MemorySemantics::Acquire,
        "release" => MemorySemantics::Release,
        "acq_rel" => MemorySemantics::AcquireRelease,
        "seq_cst" => MemorySemantics::SequentiallyConsistent,
        _ => MemorySemantics(0),
    }
}

pub(super) fn scope(name: &str) -> Option<Scope> {
    Some(match name {
        "singlethread" | "work_item" => Scope::Invocation,
        "subgroup" | "sub_group" => Scope::Subgroup,
        "workgroup" | "work_group" => Scope::Workgroup,
        "device" => Scope::Device,
        "" | "all_svm_devices" => Scope::CrossDevice,
        _ => return None,
    })
}
