//! Reduces a binary to hashes that do not depend on its ids.

use crate::binary::{
    Fault, FunctionSpan, Index, Inst, Item, Line, Piece, for_each_piece, instructions, string_bytes,
};
use crate::grammar::{Class, op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

type Placed<'w> = (Inst<'w>, Option<Line>);

pub(super) struct Facts<'a> {
    pub(super) index: &'a Index<'a>,
    pub(super) globals: Vec<Placed<'a>>,
    /// The instructions of every function, in the order of the walk.
    pub(super) code: Vec<Placed<'a>>,
    /// The position in the walk of each id that has one.
    labels: FxHashMap<u32, usize>,
    /// A hash of the structure of each other id.
    pub(super) colours: FxHashMap<u32, u64>,
    /// The types whose names do not count.
    pub(super) nameless: FxHashSet<u32>,
}

impl<'a> Facts<'a> {
    pub(super) fn new(index: &'a Index<'a>) -> Result<Self, Fault> {
        let mut facts = Self {
            index,
            globals: Vec::new(),
            code: Vec::new(),
            labels: FxHashMap::default(),
            colours: FxHashMap::default(),
            nameless: FxHashSet::default(),
        };
        let mut functions = indexmap::IndexMap::new();
        let mut entries = Vec::new();
        for &item in &index.items {
            match item {
                Item::Function(span) => {
                    functions.insert(span.head.id, span);
                }
                Item::Global(inst, line) => facts
                    .globals
                    .push((inst, line.filter(|_| inst.opcode.is_variable()))),
            }
        }
        let unique_types = facts
            .globals
            .iter()
            .filter(|(inst, _)| inst.id != 0 && inst.opcode.is_unique_type());
        facts.nameless = unique_types.map(|(inst, _)| inst.id).collect();
        for &(inst, _) in facts
            .globals
            .iter()
            .filter(|(inst, _)| inst.opcode == op::EntryPoint)
        {
            let ([model, function], name) = inst.split()?;
            entries.push((model, string_bytes(name), function));
        }
        entries.sort();
        for root in entries
            .into_iter()
            .map(|(.., function)| function)
            .chain(functions.keys().copied())
        {
            let mut pending = VecDeque::from([root]);
            while let Some(id) = pending.pop_front() {
                if !facts.labels.contains_key(&id) {
                    facts.labels.insert(id, facts.labels.len());
                    if let Some(&span) = functions.get(&id) {
                        facts.walk(span, &mut pending)?;
                    }
                }
            }
        }
        Ok(facts)
    }

    /// Adds a function's instructions to the code, and the functions and variables that they use to `pending`.
    fn walk(&mut self, span: FunctionSpan<'a>, pending: &mut VecDeque<u32>) -> Result<(), Fault> {
        let index = self.index;
        let start = self.code.len();
        let mut blocks = vec![vec![(span.head, span.line)]];
        let mut line = span.line;
        for inst in instructions(index.words, span.head.end, span.end) {
            match inst.opcode {
                op::Line => line = Some(inst.split()?.0),
                op::NoLine => line = None,
                op::Undef | op::Nop => {}
                opcode => {
                    if opcode == op::Label {
                        blocks.push(Vec::new());
                    }
                    let is_free = matches!(
                        opcode,
                        op::Label
                            | op::Phi
                            | op::SelectionMerge
                            | op::LoopMerge
                            | op::FunctionParameter
                    );
                    if let Some(block) = blocks.last_mut() {
                        block.push((inst, line.filter(|_| !is_free)));
                    }
                    if opcode.is_terminator() {
                        line = None;
                    }
                }
            }
        }
        let positions: FxHashMap<u32, usize> = blocks
            .iter()
            .enumerate()
            .skip(1)
            .map(|(position, block)| (block[0].0.id, position))
            .collect();
        let mut stack: Vec<usize> = (0..blocks.len()).rev().collect();
        while let Some(position) = stack.pop() {
            let block = std::mem::take(&mut blocks[position]);
            // A terminator, and any merge instruction before it.
            for &(inst, _) in &block[block.len().saturating_sub(2)..] {
                if inst.opcode != op::Phi {
                    stack.extend(self.ids_in(inst)?.iter().filter_map(|id| positions.get(id)));
                }
            }
            self.code.extend(block);
        }
        for position in start..self.code.len() {
            let (inst, _) = self.code[position];
            if inst.id != 0 && position != start {
                self.labels.insert(inst.id, self.labels.len());
            }
            let is_global = |used: &Inst<'_>| {
                used.opcode == op::Function
                    || used.opcode.is_variable()
                        && !(span.head.offset..span.end).contains(&used.offset)
            };
            pending.extend(
                self.ids_in(inst)?
                    .into_iter()
                    .filter(|&id| index.definition(id).as_ref().is_some_and(is_global)),
            );
        }
        Ok(())
    }

    fn ids_in(&self, inst: Inst<'a>) -> Result<Vec<u32>, Fault> {
        let mut ids = Vec::new();
        self.index.for_each_piece(inst, &mut |piece| {
            if let Piece::Id(id) = piece {
                ids.push(id);
            }
            Ok(())
        })?;
        Ok(ids)
    }

    fn id_key(&self, id: u32) -> u64 {
        hash_of((
            self.labels.get(&id),
            self.colours
                .get(&id)
                .filter(|_| !self.labels.contains_key(&id)),
            self.index.imports.get(&id).map(|import| &import.name),
        ))
    }

    fn piece_key(&self, piece: Piece<'_>) -> u64 {
        match piece {
            Piece::Id(id) => self.id_key(id),
            Piece::Literal(word) | Piece::Enum(_, word) => word.into(),
            Piece::Text(words) => hash_of(string_bytes(words)),
        }
    }

    /// The bits that count in the literals of `inst`. Compilers fill the rest of a narrow number's word in two ways.
    fn used_bits(&self, inst: Inst<'_>) -> u32 {
        let ty = match (inst.opcode, inst.operands) {
            (op::Constant | op::SpecConstant, _) => Some(inst.type_id),
            (op::Switch, &[selector, ..]) => self
                .index
                .definition(selector)
                .map(|selector| selector.type_id),
            _ => None,
        };
        match ty.and_then(|ty| self.index.definition(ty)?.operands.first()) {
            Some(&width @ 1..32) => (1 << width) - 1,
            _ => u32::MAX,
        }
    }

    /// A hash of all that `inst` says.
    pub(super) fn key(&self, inst: Inst<'a>, line: Option<Line>) -> Result<u64, Fault> {
        let mut operands = Vec::new();
        let resolved = self.index.resolve(inst)?;
        let used_bits = self.used_bits(inst);
        self.index.for_each_piece(inst, &mut |piece| {
            operands.push(match piece {
                Piece::Text(words) if inst.opcode == op::Source => hash_of(
                    [words]
                        .into_iter()
                        .chain(self.index.continuations(inst, op::SourceContinued))
                        .flat_map(|words| string_bytes(words).into_owned())
                        .collect::<Vec<_>>(),
                ),
                Piece::Literal(word) => (word & used_bits).into(),
                piece => self.piece_key(piece),
            });
            Ok(())
        })?;
        match inst.opcode {
            op::Phi => {
                operands = BTreeSet::from_iter(operands.chunks(2))
                    .into_iter()
                    .flatten()
                    .copied()
                    .collect()
            }
            op::EntryPoint => operands[3..].sort_unstable(),
            _ => {}
        }
        let mut notes = Vec::new();
        for note in self
            .index
            .notes(inst.id)
            .iter()
            .filter(|note| !(note.is_name() && self.nameless.contains(&inst.id)))
        {
            let opcode = if note.is_name() {
                op::Name
            } else {
                op::Decorate
            };
            let rows = &opcode.operands()[1..];
            let mut keys = Vec::new();
            for_each_piece(note.inst, rows, note.words, &mut |piece| {
                keys.push(self.piece_key(piece));
                Ok(())
            })?;
            notes.push(hash_of((note.is_name(), note.member, keys)));
        }
        notes.sort_unstable();
        notes.dedup();
        let line = line.map(|[file, line, column]| (self.id_key(file), line, column));
        let import = resolved.import.map(|import| &import.name);
        Ok(hash_of((
            self.labels.get(&inst.id),
            inst.opcode,
            resolved.opcode,
            import,
            self.id_key(inst.type_id),
            operands,
            notes,
            line,
        )))
    }

    /// The declarations that count even if nothing uses them, by their key and how many equal ones came before.
    pub(super) fn observable(&self) -> Result<FxHashMap<(u64, usize), Inst<'a>>, Fault> {
        let mut facts = FxHashMap::default();
        let mut counts = FxHashMap::default();
        for &(inst, line) in &self.globals {
            let is_constant = inst.opcode.name().starts_with("Constant")
                || matches!(
                    inst.opcode,
                    op::Undef | op::SpecConstantOp | op::SpecConstantComposite
                );
            let counts_alone = if is_constant {
                self.index.notes(inst.id).iter().any(|note| !note.is_name())
            } else {
                inst.opcode.row().class != Class::Type && inst.opcode != op::String
            };
            if counts_alone {
                let key = self.key(inst, line)?;
                let count = counts.entry(key).or_insert(0);
                facts.insert((key, *count), inst);
                // Repeating an instruction that has no result says nothing new.
                if inst.id != 0 {
                    *count += 1;
                }
            }
        }
        Ok(facts)
    }
}
