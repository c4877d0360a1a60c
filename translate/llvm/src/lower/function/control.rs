//! Blocks, phis and terminators. Blocks that control cannot reach are left out.

use super::emit::blocks::Edge;
use super::emit::{Emitter, Val, blocks, ints, pointers};
use super::instructions;
use super::instructions::locals::{Binding, Locals};
use super::order::{may_repeat, reverse_postorder};
use crate::lower::refusal::{Refusal, limit, require};
use crate::shape::Shape;
use crate::tree::{Block, Function, Instruction, Kind, Local, Name, Operand, Sign};
use crate::types::Ty;
use koine_ir::{Attr, BlockId, IntBits, Location, Type, ValueId};
use koine_spirv::attributes::NAME;
use koine_spirv::grammar::op;
use koine_spirv::ops::{Decorate, Switch};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::hash_map::Entry;

/// The blocks of the new body, and what the branches to them must pass.
#[derive(Default)]
struct Graph<'a> {
    /// By label.
    blocks: FxHashMap<Local, BlockId>,
    /// By the labels of a branch's block and its target: one for each phi there.
    incoming: FxHashMap<(Local, Local), Vec<Incoming<'a>>>,
}

/// What a phi takes from one branch.
struct Incoming<'a> {
    operand: &'a Operand,
    /// That of the phi.
    location: Location,
}

/// `result` is the lowered type of the function's result.
pub(super) fn lower_blocks(
    out: &mut Emitter,
    locals: &mut Locals,
    source: &Function,
    result: Option<Type>,
) -> Result<(), Refusal> {
    let targets = targets(out, source)?;
    let order = reverse_postorder(&targets);
    let mut edge_counts = vec![0; source.blocks.len()];
    for &target in targets.iter().flatten() {
        edge_counts[target] += 1;
    }

    let mut graph = Graph::default();
    let mut as_written = order.clone();
    as_written.sort_unstable();
    for position in as_written {
        if position != 0 {
            let id = blocks::append(out);
            out.enter(id);
        }
        graph.declare_block(out, locals, &source.blocks[position], edge_counts[position])?;
    }

    for (&position, may_repeat) in order.iter().zip(may_repeat(&order, &targets)) {
        let block = &source.blocks[position];
        out.enter(graph.blocks[&block.label]);
        for instruction in block.body() {
            out.move_to(instruction.location);
            require(
                !may_repeat || instruction.kind != Kind::Alloca,
                "SPIR-V cannot allocate in a loop",
            )?;
            instructions::lower(out, locals, instruction)?;
        }
        let terminator = block.terminator();
        out.move_to(terminator.location);
        match terminator.kind {
            Kind::Return => {
                out.expect(terminator.ty, source.result)?;
                lower_return(out, locals, terminator, result)?;
            }
            Kind::Branch => graph.branch(out, locals, block.label, terminator)?,
            Kind::Switch => graph.switch(out, locals, block.label, terminator)?,
            _ => out.act(op::Unreachable, &[]),
        }
    }
    Ok(())
}

/// By block: the positions of those that it branches to.
fn targets(out: &mut Emitter, source: &Function) -> Result<Vec<Vec<usize>>, Refusal> {
    let mut positions = FxHashMap::default();
    for (position, block) in source.blocks.iter().enumerate() {
        positions.insert(block.label, position);
    }
    let mut all = Vec::new();
    for block in &source.blocks {
        out.move_to(block.terminator().location);
        let mut targets = Vec::new();
        for label in &block.terminator().labels {
            match positions.get(label) {
                Some(0) => return Err(Refusal::new("nothing can branch to the first block")),
                Some(&position) => targets.push(position),
                None => {
                    let name = source.names[label.0].spelled(out.context);
                    return Err(Refusal::new(format!("`%{name}` is not a block")));
                }
            }
        }
        all.push(targets);
    }
    Ok(all)
}

fn lower_return(
    out: &mut Emitter,
    locals: &Locals,
    source: &Instruction,
    result: Option<Type>,
) -> Result<(), Refusal> {
    match (&source.operands[..], result) {
        ([], None) => out.act(op::Return, &[]),
        ([operand], Some(ty)) => {
            let value = locals.operand(out, operand)?;
            let value = pointers::coerce(out, value, ty);
            out.act(op::ReturnValue, &[value.into()]);
        }
        _ => {
            return Err(Refusal::new(
                "`ret` needs a value exactly where the function has a result",
            ));
        }
    }
    Ok(())
}

/// Names a phi, or else the current block.
fn decorate(out: &mut Emitter, phi: Option<ValueId>, name: Attr) {
    let mut op = out.builder.start(Decorate::DEF);
    op.operands(phi).attr(NAME, name);
    out.builder.insert(&mut op);
}

impl<'a> Graph<'a> {
    /// Makes the current block stand for `block`, with an argument for each of its phis.
    fn declare_block(
        &mut self,
        out: &mut Emitter,
        locals: &mut Locals,
        block: &'a Block,
        edge_count: usize,
    ) -> Result<(), Refusal> {
        let id = out.block();
        self.blocks.insert(block.label, id);
        out.move_to(block.instructions[0].location);
        let names = out.module.names;
        let name = locals.name(block.label);
        // The usual syntax of a function has no place for the name of its first block.
        if edge_count != 0 && names.plain(name).is_some() {
            out.builder.body_mut().set_block_name(id, names.plain(name));
        } else if let Name::Given(text) = name {
            decorate(out, None, Attr::text(out.context, text));
        }

        for (position, phi) in block.phis().iter().enumerate() {
            out.move_to(phi.location);
            out.check_choosable(phi.ty)?;
            require(
                edge_count != 0 && phi.operands.len() == edge_count,
                "a `phi` needs one value for each branch to its block",
            )?;
            for (operand, &from) in phi.operands.iter().zip(&phi.labels) {
                // Several cases of a switch may come from one block.
                let incoming = self.incoming.entry((from, block.label)).or_default();
                if incoming.len() == position {
                    incoming.push(Incoming {
                        operand,
                        location: phi.location,
                    });
                }
            }
            let ty = out.deduced_result(phi.ty, phi)?;
            let argument = blocks::add_argument(out, id, ty);
            let local = phi.result.expect("a phi has a result");
            out.builder
                .body_mut()
                .set_value_name(argument, names.plain(locals.name(local)));
            if let Some(name) = names.explicit(locals.name(local)) {
                decorate(out, Some(argument), name);
            }
            locals.define(
                local,
                Binding::Value(Val {
                    id: argument,
                    ty: phi.ty,
                }),
            );
        }
        Ok(())
    }

    /// Computes what a branch from `from` passes to `to`.
    fn edge(
        &mut self,
        out: &mut Emitter,
        locals: &Locals,
        from: Local,
        to: Local,
    ) -> Result<Edge, Refusal> {
        let target = self.blocks[&to];
        let incoming = self.incoming.remove(&(from, to)).unwrap_or_default();
        let types: Vec<_> = out.builder.block(target).arguments().types().collect();
        require(
            incoming.len() == types.len(),
            "a `phi` in the target has no value for this branch",
        )?;
        let branch = out.module.location;
        let mut arguments = Vec::new();
        for (incoming, ty) in incoming.into_iter().zip(types) {
            out.move_to(incoming.location);
            let value = locals.operand(out, incoming.operand)?;
            arguments.push(pointers::coerce(out, value, ty));
        }
        out.move_to(branch);
        Ok(Edge { target, arguments })
    }

    fn branch(
        &mut self,
        out: &mut Emitter,
        locals: &Locals,
        from: Local,
        source: &Instruction,
    ) -> Result<(), Refusal> {
        if let [condition] = &source.operands[..]
            && let [if_true, if_false] = source.labels[..]
            && if_true != if_false
        {
            out.expect(condition.ty, Ty::Number(Shape::BOOL))?;
            let condition = locals.number(out, condition)?;
            let if_true = self.edge(out, locals, from, if_true)?;
            let if_false = self.edge(out, locals, from, if_false)?;
            blocks::fork(out, condition, if_true, if_false);
        } else {
            let edge = self.edge(out, locals, from, source.labels[0])?;
            blocks::jump(out, edge);
        }
        Ok(())
    }

    /// Its first operand is the selector, and its first label the default.
    fn switch(
        &mut self,
        out: &mut Emitter,
        locals: &Locals,
        from: Local,
        source: &Instruction,
    ) -> Result<(), Refusal> {
        let (selector, values) = source
            .operands
            .split_first()
            .expect("the grammar asks for a selector");
        limit(values.len(), 16_383, "cases")?;
        let lowered = locals.int(out, selector)?;
        let lowered = ints::native(out, lowered, Sign::Unsigned);
        let mut edges = FxHashMap::default();
        for &label in &source.labels {
            if let Entry::Vacant(entry) = edges.entry(label) {
                entry.insert(self.edge(out, locals, from, label)?);
            }
        }
        let mut seen = FxHashSet::default();
        let mut cases = Vec::new();
        for (value, label) in values.iter().zip(&source.labels[1..]) {
            out.expect(value.ty, selector.ty)?;
            let mistake = "the cases of a `switch` must be constants that differ";
            let bits = value.bits().ok_or_else(|| Refusal::new(mistake))?;
            require(seen.insert(bits), mistake)?;
            let edge = edges[label].clone();
            cases.push((
                IntBits::from_words([bits], lowered.shape.width()),
                edge.target,
                edge.arguments,
            ));
        }
        let default = edges[&source.labels[0]].clone();
        let mut op = out.builder.start(Switch::DEF);
        op.operand(lowered.id)
            .operands(default.arguments)
            .successor(default.target);
        Switch::add_cases(&mut op, out.type_of(lowered.id), &cases);
        out.builder.insert(&mut op);
        Ok(())
    }
}
