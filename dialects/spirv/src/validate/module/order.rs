//! The order of a module's sections, and of its declarations.
//!
//! The writer gets these right by itself, so only a binary from elsewhere breaks them.

use crate::binary::{HEADER_WORDS, Inst, Piece, instructions};
use crate::grammar::{Class, Decoration, ExecutionMode, Kind, StorageClass, op};
use crate::validate::facts::Facts;
use crate::validate::findings::{Result, require};
use rustc_hash::FxHashSet;

/// In the order that a module has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Annotations,
    Declarations,
}

/// `None` for an instruction that may be in several.
fn section(inst: Inst<'_>) -> Option<Section> {
    Some(match inst.opcode {
        op::Capability | op::ConditionalCapabilityINTEL => Section::Capabilities,
        op::Extension | op::ConditionalExtensionINTEL => Section::Extensions,
        op::ExtInstImport => Section::Imports,
        op::MemoryModel => Section::MemoryModel,
        op::EntryPoint | op::ConditionalEntryPointINTEL => Section::EntryPoints,
        op::ExecutionMode | op::ExecutionModeId => Section::Modes,
        op::Source | op::SourceContinued | op::SourceExtension | op::String => Section::Sources,
        op::Name | op::MemberName => Section::Names,
        op::ModuleProcessed => Section::Processes,
        op::Decorate
        | op::DecorateId
        | op::DecorateString
        | op::MemberDecorate
        | op::MemberDecorateString
        | op::MemberDecorateIdEXT
        | op::DecorationGroup
        | op::GroupDecorate
        | op::GroupMemberDecorate => Section::Annotations,
        opcode
            if opcode.row().class == Class::Type
                || opcode.row().produces == crate::grammar::Produces::Typed =>
        {
            Section::Declarations
        }
        _ => return None,
    })
}

pub(super) fn check(facts: &Facts<'_>) -> Result {
    let words = facts.index.words;
    let mut current = Section::Capabilities;
    let mut types = FxHashSet::default();
    let mut forward_pointers = FxHashSet::default();
    for inst in instructions(words, HEADER_WORDS, words.len())
        .take_while(|inst| inst.opcode != op::Function)
    {
        if inst.opcode == op::TypeForwardPointer {
            forward_pointers.insert(inst.word(0));
            require(
                inst,
                facts.ty(inst.word(0)).storage_class() == Some(StorageClass(inst.word(1))),
                "`OpTypeForwardPointer` needs a pointer type of its storage class",
            )?;
            continue;
        }
        let Some(own) = section(inst) else { continue };
        require(
            inst,
            own >= current,
            format_args!(
                "`{}` comes after the section that it belongs in",
                inst.opcode
            ),
        )?;
        current = own;
        if inst.opcode.is_unique_type()
            && inst.id != 0
            && !facts.has_extension("SPV_VALIDATOR_ignore_type_decl_unique")
        {
            require(
                inst,
                types.insert((inst.opcode, inst.operands)),
                "the module already declares this type",
            )?;
        }
        match inst.opcode {
            op::Decorate | op::DecorateId => {
                let takes_ids = Decoration::ROWS
                    .parameters(inst.word(1))
                    .any(|parameter| matches!(parameter.kind, Kind::Id));
                require(
                    inst,
                    takes_ids == (inst.opcode == op::DecorateId),
                    "a decoration needs `OpDecorateId` if it has ids, and only then",
                )?;
            }
            op::ExecutionMode | op::ExecutionModeId => {
                let takes_ids = ExecutionMode::ROWS
                    .parameters(inst.word(1))
                    .any(|parameter| matches!(parameter.kind, Kind::Id));
                require(
                    inst,
                    takes_ids == (inst.opcode == op::ExecutionModeId),
                    "a mode needs `OpExecutionModeId` if it has ids, and only then",
                )?;
            }
            _ if own == Section::Declarations => check_references(facts, inst, &forward_pointers)?,
            _ => {}
        }
    }
    Ok(())
}

fn check_references(
    facts: &Facts<'_>,
    inst: Inst<'_>,
    forward_pointers: &FxHashSet<u32>,
) -> Result {
    let is_declared = |id| {
        (1..inst.offset).contains(&facts.index.offset_of(id)) || forward_pointers.contains(&id)
    };
    let mut is_in_order = inst.type_id == 0 || is_declared(inst.type_id);
    // Other instructions may name a function, or refer forward as debug information does.
    if inst.opcode.row().class == Class::Type
        || matches!(
            inst.opcode,
            op::Variable | op::ConstantComposite | op::SpecConstantComposite
        )
    {
        facts.index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(id) = piece {
                is_in_order &= is_declared(id);
            }
            Ok(())
        })?;
    }
    require(
        inst,
        is_in_order || inst.id == 0,
        "this refers to something that is not declared before it",
    )
}
