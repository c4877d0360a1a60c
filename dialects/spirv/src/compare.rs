//! Tells whether two binaries are the same module, without going through the IR.
//!
//! Both are reduced to facts that do not depend on ids or on the order of declarations. Functions,
//! variables and the results in a function are told apart by the order in which a walk from the entry
//! points meets them. Everything else is told apart by its structure.

use crate::binary::{
    Fault, FunctionSpan, Index, Inst, Item, Line, Piece, for_each_piece, instructions,
    string_bytes, words_of,
};
use crate::grammar::{Class, op};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The first way in which `after` is not the same module as `before`, or `None` if it is.
///
/// These may differ: ids, byte order and the generator; the order of declarations, of called
/// functions, of reachable blocks and of a phi's pairs; unused types, constants and strings, and how
/// often an equal one is declared; repeats of a phi's pair; the names of equal types, other than
/// aggregates and pointers; where an `OpUndef` stands; whether decorations are grouped; the spare
/// bits of a narrow number; and the line of a type, constant, parameter, label, phi or merge. A
/// pointer may gain an `OpTypeForwardPointer`, but not lose one.
pub fn difference(before: &[u8], after: &[u8]) -> Option<String> {
    compare(before, after).unwrap_or_else(|fault| {
        Some(format!(
            "a binary is malformed at word {}: {}",
            fault.offset(),
            fault.message()
        ))
    })
}

fn compare(before: &[u8], after: &[u8]) -> Result<Option<String>, Fault> {
    let words = [words_of(before)?, words_of(after)?];
    if words[0][1] != words[1][1] {
        return Ok(Some("the version differs".into()));
    }
    let indexes = [Index::new(&words[0])?, Index::new(&words[1])?];
    let mut modules = [Facts::new(&indexes[0])?, Facts::new(&indexes[1])?];
    refine(&mut modules);
    count_names_of_lone_types(&mut modules);
    let [before, after] = modules;
    let show = |inst: Inst<'_>| format!("{} at word {}", inst.opcode, inst.offset);
    for (&(old, old_line), &(new, new_line)) in before.code.iter().zip(&after.code) {
        if before.key(old, old_line)? != after.key(new, new_line)? {
            return Ok(Some(format!(
                "{} differs from {}, in itself, a name, a decoration, its line or what it refers to",
                show(old),
                show(new)
            )));
        }
    }
    if before.code.len() != after.code.len() {
        return Ok(Some(format!(
            "{} instructions in functions became {}",
            before.code.len(),
            after.code.len()
        )));
    }
    let facts = [before.observable()?, after.observable()?];
    let missing = |from: usize| {
        facts[from]
            .iter()
            .filter(|(key, _)| !facts[1 - from].contains_key(key))
            .map(|(_, &inst)| inst)
            .min_by_key(|inst| inst.offset)
    };
    Ok(missing(0)
        .map(|inst| format!("{} was lost or changed", show(inst)))
        .or_else(|| missing(1).map(|inst| format!("{} was added", show(inst))))
        .or_else(|| {
            lost_forward_pointer(&before, &after)
                .map(|inst| format!("{} is no longer declared forward", show(inst)))
        }))
}

/// A pointer that is still declared, but has lost its `OpTypeForwardPointer`. Gaining one does no harm.
fn lost_forward_pointer<'a>(before: &Facts<'a>, after: &Facts<'_>) -> Option<Inst<'a>> {
    let mut never_forward: FxHashSet<&u64> = after.colours.values().collect();
    for colour in after
        .index
        .forward_pointers
        .iter()
        .filter_map(|id| after.colours.get(id))
    {
        never_forward.remove(colour);
    }
    let is_lost = |id: &&u32| {
        before
            .colours
            .get(id)
            .is_some_and(|colour| never_forward.contains(colour))
    };
    before
        .index
        .definition(*before.index.forward_pointers.iter().find(is_lost)?)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

type Placed<'w> = (Inst<'w>, Option<Line>);

struct Facts<'a> {
    index: &'a Index<'a>,
    globals: Vec<Placed<'a>>,
    /// The instructions of every function, in the order of the walk.
    code: Vec<Placed<'a>>,
    /// The position in the walk of each id that has one.
    labels: FxHashMap<u32, usize>,
    /// A hash of the structure of each other id.
    colours: FxHashMap<u32, u64>,
    /// The types whose names do not count.
    nameless: FxHashSet<u32>,
}

/// Equal types become one with the names of all, so a name counts only where a type is declared once.
fn count_names_of_lone_types(modules: &mut [Facts<'_>; 2]) {
    let mut repeated = FxHashSet::default();
    for module in modules.iter() {
        let mut seen = FxHashSet::default();
        repeated.extend(
            module
                .nameless
                .iter()
                .map(|id| module.colours[id])
                .filter(|&colour| !seen.insert(colour)),
        );
    }
    for module in modules.iter_mut() {
        module
            .nameless
            .retain(|id| repeated.contains(&module.colours[id]));
    }
    refine(modules);
}

/// Rehashes every declaration from what it refers to, until that tells no more of them apart.
fn refine(modules: &mut [Facts<'_>; 2]) {
    let mut classes = 0;
    loop {
        let mut seen = FxHashSet::default();
        for (side, module) in modules.iter_mut().enumerate() {
            let declared = module.globals.iter().filter(|(inst, _)| inst.id != 0);
            // A malformed declaration equals none on the other side, which matters only if it is used.
            let key = |inst, line| module.key(inst, line).map_err(|_| side);
            let colours = declared.map(|&(inst, line)| {
                (
                    inst.id,
                    hash_of((module.colours.get(&inst.id), key(inst, line))),
                )
            });
            module.colours = colours.collect();
            seen.extend(module.colours.values().copied());
        }
        if std::mem::replace(&mut classes, seen.len()) == seen.len() {
            return;
        }
    }
}

impl<'a> Facts<'a> {
    fn new(index: &'a Index<'a>) -> Result<Self, Fault> {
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
                    functions
                        .get(&id)
                        .map(|&span| facts.walk(span, &mut pending))
                        .transpose()?;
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
                    blocks.extend((opcode == op::Label).then(Vec::new));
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
                    line = line.filter(|_| !opcode.is_terminator());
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
            for &(inst, _) in block
                .iter()
                .rev()
                .take(2)
                .rev()
                .filter(|(inst, _)| inst.opcode != op::Phi)
            {
                stack.extend(self.ids_in(inst)?.iter().filter_map(|id| positions.get(id)));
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
            ids.extend(if let Piece::Id(id) = piece {
                Some(id)
            } else {
                None
            });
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
    fn key(&self, inst: Inst<'a>, line: Option<Line>) -> Result<u64, Fault> {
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
            let rows = &if note.is_name() {
                op::Name
            } else {
                op::Decorate
            }
            .operands()[1..];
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
    fn observable(&self) -> Result<FxHashMap<(u64, usize), Inst<'a>>, Fault> {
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
                facts.insert(
                    (
                        key,
                        *counts
                            .entry(key)
                            .and_modify(|count| *count += usize::from(inst.id != 0))
                            .or_insert(0),
                    ),
                    inst,
                );
            }
        }
        Ok(facts)
    }
}
