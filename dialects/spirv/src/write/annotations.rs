//! Writes names and decorations.

use super::notes::has_empty_name;
use super::output::Section;
use super::writer::Writer;
use crate::attributes::{
    CLASH_PREFIX, COPY, LINE, NAME, Version, decoration_named, decoration_operands,
};
use crate::grammar::{Decoration, op};
use crate::instruction::Operand;
use crate::names;
use koine_ir::{Attr, Diagnostic, Text, closest_name};
use smallvec::SmallVec;

/// What a name or decoration is given to: an id, or a member of one.
#[derive(Clone, Copy)]
pub(super) struct Target {
    id: u32,
    member: Option<u32>,
}

impl Target {
    pub(super) fn id(id: u32) -> Self {
        Self { id, member: None }
    }

    pub(super) fn member(id: u32, member: u32) -> Self {
        Self {
            id,
            member: Some(member),
        }
    }
}

impl Writer<'_> {
    /// Writes the dictionary `notes`. `implied` is the name to write if that has none of its own.
    pub(super) fn annotate(
        &mut self,
        target: Target,
        notes: Attr,
        implied: Option<Text>,
    ) -> Result<(), Diagnostic> {
        let context = self.context;
        let is_renamed = implied.is_some() && has_empty_name(context, notes);
        if !is_renamed && let Some(attr) = notes.get(context, NAME) {
            let Some(names) = names::explicit(context, attr) else {
                return Err(self.error("`op_name` must be a string or an array of strings"));
            };
            for name in names {
                self.name(target, name)?;
            }
        } else if let Some(name) = implied {
            self.name(target, name)?;
        }
        for (decoration, operands) in self.decorations(notes)? {
            self.decorate(target, decoration, &operands)?;
        }
        Ok(())
    }

    fn name(&mut self, target: Target, name: Text) -> Result<(), Diagnostic> {
        let mut words = SmallVec::<[u32; 16]>::new();
        words.push(target.id);
        if let Some(member) = target.member {
            words.push(member);
        }
        for word in self.string_words(name)? {
            words.push(word);
        }
        let opcode = if target.member.is_some() {
            op::MemberName
        } else {
            op::Name
        };
        self.emit(Section::Names, opcode, &words)
    }

    /// Declares what the decorations in `notes` refer to, which must come before their target does.
    pub(super) fn prepare_notes(&mut self, notes: Attr) -> Result<(), Diagnostic> {
        for (_, operands) in self.decorations(notes)? {
            self.operand_words(&operands, false)?;
        }
        Ok(())
    }

    fn decorations(&self, notes: Attr) -> Result<Vec<(Decoration, Vec<Operand>)>, Diagnostic> {
        let context = self.context;
        let mut all = Vec::new();
        for entry in notes.as_dictionary(context).unwrap_or(&[]) {
            let key = entry.name.as_str(context);
            if key == NAME || key == COPY {
                continue;
            }
            let decoration = decoration_named(key.strip_prefix(CLASH_PREFIX).unwrap_or(key))
                .ok_or_else(|| self.unknown_decoration(key))?;
            let each = decoration_operands(context, decoration, entry.value);
            let each = each.ok_or_else(|| {
                self.error(format!(
                    "`{}` is not a value of the decoration `{key}`",
                    entry.value.display(context)
                ))
            })?;
            all.extend(each.into_iter().map(|operands| (decoration, operands)));
        }
        Ok(all)
    }

    fn unknown_decoration(&self, key: &str) -> Diagnostic {
        let error = self.error(format!(
            "the attribute `{key}` is not a decoration, so a binary cannot hold it"
        ));
        let keys = Decoration::DEF
            .cases()
            .iter()
            .map(|case| crate::attributes::decoration_key(Decoration(case.value())));
        let without_prefix = key.rsplit('.').next().unwrap_or(key);
        match closest_name(without_prefix, keys.chain([NAME, LINE])) {
            Some(near) => error.with_help(format!("did you mean `{near}`?")),
            None => error,
        }
    }

    fn decorate(
        &mut self,
        Target { id, member }: Target,
        decoration: Decoration,
        operands: &[Operand],
    ) -> Result<(), Diagnostic> {
        let has_ids = decoration != Decoration::ConditionalINTEL
            && operands
                .iter()
                .any(|operand| matches!(operand, Operand::Reference(_)));
        let allows_strings = |extension: &Text| {
            matches!(
                extension.as_str(self.context),
                "SPV_GOOGLE_decorate_string" | "SPV_GOOGLE_hlsl_functionality1"
            )
        };
        let has_strings = matches!(
            decoration,
            Decoration::UserSemantic | Decoration::UserTypeGOOGLE
        ) && (self.requirements.version.value() >= Version::V1_4.value()
            || self.requirements.extensions.iter().any(allows_strings));
        let [for_id, for_member] = if has_ids {
            [op::DecorateId, op::MemberDecorateIdEXT]
        } else if has_strings {
            [op::DecorateString, op::MemberDecorateString]
        } else {
            [op::Decorate, op::MemberDecorate]
        };
        let mut words = vec![id];
        words.extend(member);
        words.push(decoration.0);
        words.extend(self.operand_words(operands, false)?);
        let opcode = if member.is_some() { for_member } else { for_id };
        self.emit(Section::Annotations, opcode, &words)
    }
}
