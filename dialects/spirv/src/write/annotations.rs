//! Writes names and decorations.

use super::output::Section;
use super::own_attributes::is_own_attribute;
use super::{Writer, Written};
use crate::attributes::{
    CLASH_PREFIX, COPY, LINE, NAME, Version, decoration_named, decoration_operands,
};
use crate::grammar::{Decoration, op};
use crate::instruction::Operand;
use crate::names;
use crate::ops::{Func, GlobalVariable};
use koine_ir::{Attr, Context, NamedAttr, Op, Text, closest_name};
use smallvec::SmallVec;

/// What a name or decoration is given to: an id, or a member of one.
#[derive(Clone, Copy)]
pub(super) struct Target(pub(super) u32, pub(super) Option<u32>);

/// The names and decorations of `op`, as a dictionary.
pub(super) fn notes_of(op: Op<'_>) -> Attr {
    let has_decoration_properties = || op.is(GlobalVariable::DEF) || op.is(Func::DEF);
    if op.attributes() == Attr::EMPTY_DICTIONARY
        || op.other_attrs().next().is_none() && !has_decoration_properties()
    {
        return Attr::EMPTY_DICTIONARY;
    }
    let context = op.context();
    let def = op.def();
    let is_note = |entry: &NamedAttr| {
        let key = entry.name.as_str(context);
        if def.is_some_and(|def| def.is_property(key)) {
            has_decoration_properties() && decoration_named(key).is_some()
        } else {
            !is_own_attribute(op, key)
        }
    };
    Attr::dictionary(context, op.attrs().iter().copied().filter(is_note))
}

/// An error for the first of `notes`, which belong to an op that has no id.
pub(super) fn refuse_notes(op: Op<'_>, notes: Attr) -> Written<()> {
    let Some([first, ..]) = notes.as_dictionary(op.context()) else {
        return Ok(());
    };
    let key = first.name.as_str(op.context());
    Err(op.error(format_args!(
        "has no id of its own, so a binary cannot hold its attribute `{key}`"
    )))
}

/// Whether `notes` give just the empty name. What has only that is read with an automatic name in the
/// text, so any other name there is a newer one, and takes its place.
pub(super) fn has_empty_name(context: &Context, notes: Attr) -> bool {
    notes
        .get(context, NAME)
        .and_then(|name| name.as_str(context))
        == Some("")
}

impl Writer<'_> {
    /// Writes the dictionary `notes`. `implied` is the name to write if that has none of its own.
    pub(super) fn annotate(
        &mut self,
        target: Target,
        notes: Attr,
        implied: Option<Text>,
    ) -> Written<()> {
        let context = self.context;
        let is_renamed = implied.is_some() && has_empty_name(context, notes);
        let explicit = notes
            .get(context, NAME)
            .filter(|_| !is_renamed)
            .map(|names| {
                names::explicit(context, names)
                    .ok_or_else(|| self.error("`op_name` must be a string or an array of strings"))
            });
        for &name in explicit
            .transpose()?
            .as_deref()
            .unwrap_or(implied.as_slice())
        {
            let mut words = SmallVec::<[u32; 16]>::new();
            for word in [target.0]
                .into_iter()
                .chain(target.1)
                .chain(self.string_words(name)?)
            {
                words.push(word);
            }
            self.emit(
                Section::Names,
                if target.1.is_some() {
                    op::MemberName
                } else {
                    op::Name
                },
                &words,
            )?;
        }
        for (decoration, operands) in self.decorations(notes)? {
            self.decorate(target, decoration, &operands)?;
        }
        Ok(())
    }

    /// Declares what the decorations in `notes` refer to, which must come before their target does.
    pub(super) fn prepare_notes(&mut self, notes: Attr) -> Written<()> {
        let operands = self
            .decorations(notes)?
            .into_iter()
            .flat_map(|(_, operands)| operands);
        self.operand_words(&operands.collect::<Vec<_>>(), false)
            .map(drop)
    }

    fn decorations(&self, notes: Attr) -> Written<Vec<(Decoration, Vec<Operand>)>> {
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

    fn unknown_decoration(&self, key: &str) -> koine_ir::Diagnostic {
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
        Target(id, member): Target,
        decoration: Decoration,
        operands: &[Operand],
    ) -> Written<()> {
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
        let opcodes = match (has_ids, has_strings) {
            (true, _) => [op::DecorateId, op::MemberDecorateIdEXT],
            (_, true) => [op::DecorateString, op::MemberDecorateString],
            _ => [op::Decorate, op::MemberDecorate],
        };
        let words: Vec<u32> = [id]
            .into_iter()
            .chain(member)
            .chain([decoration.0])
            .chain(self.operand_words(operands, false)?)
            .collect();
        self.emit(
            Section::Annotations,
            opcodes[usize::from(member.is_some())],
            &words,
        )
    }
}
