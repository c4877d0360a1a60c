//! One pass over a binary, which finds where everything is.

use super::Note;
use super::{Fault, HEADER_WORDS, IdMap, Inst, Instructions, instructions};
use crate::grammar::{Class, Opcode, Set, op};
use crate::types::regular_def;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// The greatest id that the specification lets a module use. A longer file may use as many as it has words.
const USUAL_ID_LIMIT: usize = 0x3f_ffff;

const NOTHING_TO_END: &str = "nothing has begun that this could end";

/// The operands of an `OpLine`: the id of the file's name, the line and the column.
pub(crate) type Line = [u32; 3];

/// A function or a graph.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FunctionSpan<'w> {
    pub(crate) head: Inst<'w>,
    /// The offset of the instruction that ends it.
    pub(crate) end: usize,
    pub(crate) block_count: usize,
    pub(crate) line: Option<Line>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Item<'w> {
    /// An instruction outside functions, or an `OpUndef` anywhere, with the line in force.
    Global(Inst<'w>, Option<Line>),
    Function(FunctionSpan<'w>),
}

pub(crate) struct Import {
    pub(crate) name: Vec<u8>,
    pub(super) set: Option<&'static Set>,
}

impl Import {
    /// Whether the op of `opcode` says all there is to say of this import.
    pub(crate) fn is_usual_for(&self, opcode: Opcode) -> bool {
        opcode
            .import()
            .is_none_or(|usual| self.name == usual.as_bytes())
    }
}

pub(crate) struct Index<'w> {
    pub(crate) words: &'w [u32],
    /// By id: the offset of its instruction, or 0.
    definitions: Vec<u32>,
    /// Sorted by target, and then in order.
    notes: Vec<Note<'w>>,
    note_ranges: IdMap<Range<usize>>,
    pub(crate) imports: FxHashMap<u32, Import>,
    /// All but the names, decorations, lines, imports, forward pointers and continuations of a source, in order.
    pub(crate) items: Vec<Item<'w>>,
    /// The pointer types that are declared forward.
    pub(crate) forward_pointers: Vec<u32>,
    pub(crate) has_copy_logical: bool,
    pub(crate) has_regular_types: bool,
}

impl<'w> Index<'w> {
    /// `words` have a whole header.
    pub(crate) fn new(words: &'w [u32]) -> Result<Self, Fault> {
        let mut index = Self {
            words,
            definitions: vec![0; (words[3] as usize).min(words.len())],
            notes: Vec::new(),
            note_ranges: IdMap::new(0),
            imports: FxHashMap::default(),
            items: Vec::new(),
            forward_pointers: Vec::new(),
            has_copy_logical: false,
            has_regular_types: false,
        };
        let mut line = None;
        let mut groups = Vec::new();
        let mut end_of_source = 0;
        let mut all = instructions(words, HEADER_WORDS, words.len());
        while let Some(inst) = all.next() {
            index.define(inst)?;
            match inst.opcode {
                op::Function | op::GraphARM => {
                    let span = index.add_body(inst, line.take(), &mut all)?;
                    index.items.push(Item::Function(span));
                }
                op::FunctionEnd | op::GraphEndARM => return Err(inst.fault(NOTHING_TO_END)),
                op::Undef => index.items.push(Item::Global(inst, None)),
                op::Line => line = Some(inst.split()?.0),
                op::NoLine => line = None,
                op::GroupDecorate | op::GroupMemberDecorate => groups.push(inst),
                op::SourceContinued if end_of_source == inst.offset => {
                    inst.string(inst.operands)?;
                    end_of_source = inst.end;
                }
                op::Source => {
                    // Its language, version and file come before any text that could be continued.
                    if inst.operands.len() > 3 {
                        end_of_source = inst.end;
                    }
                    index.add_global(inst, line)?;
                }
                _ => index.add_global(inst, line)?,
            }
        }
        if let Some(fault) = all.fault() {
            return Err(fault);
        }
        index.sort_notes()?;
        if !groups.is_empty() {
            let mut shared = Vec::new();
            for inst in groups {
                shared.extend(index.notes_of_group(inst)?);
            }
            index.notes.extend(shared);
            index.sort_notes()?;
        }
        Ok(index)
    }

    /// Goes through the function or graph that `head` begins.
    fn add_body(
        &mut self,
        head: Inst<'w>,
        line: Option<Line>,
        rest: &mut Instructions<'w>,
    ) -> Result<FunctionSpan<'w>, Fault> {
        let mut block_count = 0;
        let closer = if head.opcode == op::Function {
            op::FunctionEnd
        } else {
            op::GraphEndARM
        };
        for inst in rest.by_ref() {
            self.define(inst)?;
            match inst.opcode {
                op::Function | op::GraphARM => {
                    return Err(inst.fault("the function before it has no end"));
                }
                opcode if opcode == closer => {
                    return Ok(FunctionSpan {
                        head,
                        end: inst.offset,
                        block_count,
                        line,
                    });
                }
                op::Label => block_count += 1,
                op::FunctionEnd | op::GraphEndARM => return Err(inst.fault(NOTHING_TO_END)),
                op::Undef => self.items.push(Item::Global(inst, None)),
                op::CopyLogical => self.has_copy_logical = true,
                _ => {}
            }
        }
        Err(rest
            .fault()
            .unwrap_or_else(|| head.fault("the file ends before this function does")))
    }

    #[inline(always)]
    fn define(&mut self, inst: Inst<'w>) -> Result<(), Fault> {
        match self.definitions.get_mut(inst.id as usize) {
            _ if inst.id == 0 => {}
            Some(offset @ 0) if inst.id < self.words[3] => *offset = inst.offset as u32,
            _ => return self.define_unusual(inst),
        }
        Ok(())
    }

    #[cold]
    fn define_unusual(&mut self, inst: Inst<'w>) -> Result<(), Fault> {
        let id = inst.id as usize;
        let bound = self.words[3];
        if inst.id >= bound {
            return Err(inst.fault(format_args!(
                "its result %{id} is not below the bound, {bound}"
            )));
        }
        if id >= self.definitions.len() {
            let limit = USUAL_ID_LIMIT.max(self.words.len());
            if id > limit {
                return Err(
                    inst.fault(format_args!("its result %{id} is above the limit, {limit}"))
                );
            }
            self.definitions.resize((2 * id).min(limit + 1), 0);
        }
        match std::mem::replace(&mut self.definitions[id], inst.offset as u32) {
            0 => Ok(()),
            _ => Err(inst.fault(format_args!("%{id} is defined twice"))),
        }
    }

    fn add_global(&mut self, inst: Inst<'w>, line: Option<Line>) -> Result<(), Fault> {
        match inst.opcode {
            op::Name | op::Decorate | op::DecorateId | op::DecorateString => {
                let ([target], words) = inst.split()?;
                self.notes.push(
                    Note {
                        inst,
                        target,
                        member: None,
                        words,
                    }
                    .checked()?,
                );
            }
            op::MemberName
            | op::MemberDecorate
            | op::MemberDecorateIdEXT
            | op::MemberDecorateString => {
                let ([target, member], words) = inst.split()?;
                self.notes.push(
                    Note {
                        inst,
                        target,
                        member: Some(member),
                        words,
                    }
                    .checked()?,
                );
            }
            op::ExtInstImport => {
                let name = inst.string(inst.operands)?.into_owned();
                let set = std::str::from_utf8(&name).ok().and_then(Set::imported_as);
                self.imports.insert(inst.id, Import { name, set });
            }
            op::TypeForwardPointer => {
                let ([pointer], _) = inst.split()?;
                self.forward_pointers.push(pointer);
            }
            op::Nop | op::DecorationGroup => {}
            _ => {
                self.has_regular_types |= self.may_be_regular(inst);
                self.items.push(Item::Global(inst, line));
            }
        }
        Ok(())
    }

    /// Whether `inst` may declare a type that the families' rules know nothing of.
    fn may_be_regular(&self, inst: Inst<'w>) -> bool {
        match (inst.opcode, inst.operands) {
            (op::TypeVector, &[component, count]) => {
                let component = self.definition(component).map(|found| found.opcode);
                count < 2 || !matches!(component, Some(op::TypeFloat | op::TypeInt | op::TypeBool))
            }
            // An encoding makes it `bf16` or an 8-bit float.
            (op::TypeFloat, operands) => operands.len() > 1,
            (opcode, _) => opcode.row().class == Class::Type && regular_def(opcode).is_some(),
        }
    }

    fn notes_of_group(&self, inst: Inst<'w>) -> Result<Vec<Note<'w>>, Fault> {
        let ([group], targets) = inst.split()?;
        let is_group = |id: u32| {
            self.definition(id)
                .is_some_and(|found| found.opcode == op::DecorationGroup)
        };
        let stride = if inst.opcode == op::GroupDecorate {
            1
        } else {
            2
        };
        if !is_group(group)
            || !targets.len().is_multiple_of(stride)
            || targets.chunks(stride).any(|target| is_group(target[0]))
        {
            return Err(inst.fault("it must give a decoration group to ids that are not groups"));
        }
        let shared = self.notes(group).iter().filter(|note| !note.is_name());
        let mut notes = Vec::new();
        for target in targets.chunks(stride) {
            for &note in shared.clone() {
                notes.push(Note {
                    target: target[0],
                    member: target.get(1).copied(),
                    ..note
                });
            }
        }
        Ok(notes)
    }

    /// Checks the targets of the notes, and makes the notes ready to be looked up.
    fn sort_notes(&mut self) -> Result<(), Fault> {
        let is_misplaced = |note: &&Note<'_>| match note.member {
            Some(_) => self
                .definition(note.target)
                .is_none_or(|found| found.opcode != op::TypeStruct),
            None => self.offset_of(note.target) == 0,
        };
        let misplaced = self
            .notes
            .iter()
            .filter(is_misplaced)
            .min_by_key(|note| (note.inst.offset, note.target));
        if let Some(&Note { inst, target, .. }) = misplaced {
            self.require(inst, target)?;
            return Err(inst.fault(format_args!("%{target} is not a struct")));
        }
        self.notes.sort_by_cached_key(|note| note.target);
        self.note_ranges = self.id_map();
        let mut start = 0;
        for run in self
            .notes
            .chunk_by(|left, right| left.target == right.target)
        {
            let end = start + run.len();
            self.note_ranges.get_or_insert(run[0].target, start..end);
            start = end;
        }
        Ok(())
    }

    /// The functions and graphs, in order.
    pub(crate) fn functions(&self) -> impl Iterator<Item = FunctionSpan<'w>> {
        self.items.iter().filter_map(|item| match *item {
            Item::Function(span) => Some(span),
            Item::Global(..) => None,
        })
    }

    /// An empty map that can hold any id that is defined.
    pub(crate) fn id_map<T>(&self) -> IdMap<T> {
        IdMap::new(self.definitions.len())
    }

    /// The offset of the instruction that defines `id`, or 0.
    #[inline]
    pub(crate) fn offset_of(&self, id: u32) -> usize {
        self.definitions
            .get(id as usize)
            .map_or(0, |&offset| offset as usize)
    }

    #[inline]
    pub(crate) fn definition(&self, id: u32) -> Option<Inst<'w>> {
        match self.offset_of(id) {
            0 => None,
            offset => Inst::at(self.words, offset).ok(),
        }
    }

    /// The definition of an id that `user` refers to.
    pub(crate) fn require(&self, user: Inst<'_>, id: u32) -> Result<Inst<'w>, Fault> {
        self.definition(id).ok_or_else(|| match self.words[3] {
            bound if id >= bound => {
                user.fault(format_args!("%{id} is not below the bound, {bound}"))
            }
            _ => user.fault(format_args!("%{id} is not defined")),
        })
    }

    /// Every name and decoration, sorted by target.
    pub(crate) fn all_notes(&self) -> &[Note<'w>] {
        &self.notes
    }

    #[inline]
    pub(crate) fn notes(&self, id: u32) -> &[Note<'w>] {
        self.note_ranges
            .get(id)
            .map_or(&[], |range| &self.notes[range.clone()])
    }

    /// The operands of the instructions with `opcode` that directly follow `inst`.
    pub(crate) fn continuations(
        &self,
        inst: Inst<'w>,
        opcode: Opcode,
    ) -> impl Iterator<Item = &'w [u32]> + use<'w> {
        instructions(self.words, inst.end, self.words.len())
            .take_while(move |next| next.opcode == opcode)
            .map(|next| next.operands)
    }

    /// `words`, which `inst` ends with, and then the operands of its [continuations](Self::continuations).
    pub(crate) fn continued(&self, inst: Inst<'w>, words: &[u32], opcode: Opcode) -> Vec<u32> {
        let mut all = words.to_vec();
        for more in self.continuations(inst, opcode) {
            all.extend_from_slice(more);
        }
        all
    }
}
