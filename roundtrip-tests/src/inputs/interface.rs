//! What a SPIR-V module declares, by `spirv-dis`, so that a test's inputs owe nothing to the code under test.

use crate::{text, tool};
use std::collections::BTreeMap;

/// An id, or a member of the struct that has that id.
pub(super) type Target<'i> = (&'i str, Option<usize>);

/// A global variable.
pub(super) struct Variable<'i> {
    pub(super) id: &'i str,
    pub(super) class: &'i str,
    /// The type of its contents.
    pub(super) ty: &'i str,
}

/// The instructions before the first function, as words of text.
pub struct Interface {
    /// Those with a result, by its id.
    definitions: BTreeMap<String, Vec<String>>,
    others: Vec<Vec<String>>,
}

impl Interface {
    /// That of a valid module.
    pub fn of(binary: &[u8]) -> Self {
        let listing = text(tool(&["spirv-dis", "--raw-id", "--no-header", "-"], binary));
        let mut interface = Self {
            definitions: BTreeMap::new(),
            others: Vec::new(),
        };
        for line in listing
            .lines()
            .take_while(|line| !line.contains("= OpFunction "))
        {
            let words: Vec<_> = line.split_whitespace().map(String::from).collect();
            match &words[..] {
                [id, equals, rest @ ..] if equals == "=" => {
                    interface.definitions.insert(id.clone(), rest.into());
                }
                _ => interface.others.push(words),
            }
        }
        interface
    }

    /// The opcode and operands that define `id`.
    pub(super) fn definition(&self, id: &str) -> Vec<&str> {
        self.definitions[id].iter().map(String::as_str).collect()
    }

    pub(super) fn variables(&self) -> Vec<Variable<'_>> {
        let mut variables = Vec::new();
        for id in self.definitions.keys() {
            if let ["OpVariable", pointer, class, ..] = self.definition(id)[..] {
                let ty = self.definition(pointer)[2];
                variables.push(Variable { id, class, ty });
            }
        }
        variables
    }

    /// What follows `start` in the first instruction that begins so.
    fn after(&self, start: &[&str]) -> Option<&[String]> {
        let found = self
            .others
            .iter()
            .find(|words| words.get(..start.len()).is_some_and(|first| first == start))?;
        Some(&found[start.len()..])
    }

    pub(super) fn name(&self, target: Target<'_>) -> Option<&str> {
        let name = match target {
            (id, None) => self.after(&["OpName", id]),
            (id, Some(member)) => self.after(&["OpMemberName", id, &member.to_string()]),
        };
        Some(name?[0].trim_matches('"'))
    }

    /// The operand of a decoration, or 0 if it takes none.
    pub(super) fn decoration(&self, target: Target<'_>, name: &str) -> Option<u32> {
        let operands = match target {
            (id, None) => self.after(&["OpDecorate", id, name]),
            (id, Some(member)) => self.after(&["OpMemberDecorate", id, &member.to_string(), name]),
        };
        match operands?.first() {
            Some(number) => Some(number.parse().unwrap()),
            None => Some(0),
        }
    }

    /// The value of an integer constant, or the default of a specialization constant.
    pub(super) fn integer(&self, id: &str) -> u32 {
        self.definition(id)[2].parse().unwrap()
    }

    /// Whether a workgroup is one row of invocations.
    pub fn has_flat_workgroups(&self) -> bool {
        for words in &self.others {
            if let [_, _, mode, _, height, _] = &words[..]
                && mode == "LocalSize"
                && height != "1"
            {
                return false;
            }
        }
        true
    }

    /// Whether the constant `id` is the length of an array with a layout. Core fixes such a constant at its default.
    fn sizes_a_buffer(&self, id: &str) -> bool {
        for array in self.definitions.keys() {
            if let ["OpTypeArray", _, length] = self.definition(array)[..]
                && length == id
                && self.decoration((array, None), "ArrayStride").is_some()
            {
                return true;
            }
        }
        false
    }

    /// The bits of a value for the specialization constant `id` that is not its default.
    fn other_value(&self, id: &str) -> u32 {
        match self.definition(id)[..] {
            [opcode, _] => u32::from(opcode == "OpSpecConstantFalse"),
            [_, ty, default] if self.definition(ty)[0] == "OpTypeFloat" => {
                (default.parse::<f32>().unwrap() / 2.0).to_bits()
            }
            // It may be a size, so it stays above 0.
            _ => match self.integer(id) {
                0 | 1 => 2,
                default => default - 1,
            },
        }
    }

    /// The values of the specialization constants to try: the defaults, and, if there are any, another for each.
    pub fn specializations(&self) -> Vec<Vec<(u32, u32)>> {
        let mut others = Vec::new();
        for id in self.definitions.keys() {
            if let Some(number) = self.decoration((id, None), "SpecId")
                && !self.sizes_a_buffer(id)
            {
                others.push((number, self.other_value(id)));
            }
        }
        let mut tried = vec![Vec::new()];
        if !others.is_empty() {
            tried.push(others);
        }
        tried
    }
}
