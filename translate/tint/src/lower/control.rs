//! Control instructions and terminators.

use super::body::BodyLowering;
use super::constants::literal;
use super::exactly;
use crate::tree::{Block, Instruction, Target, Term};
use koine_core::Build;
use koine_core::ops::{
    BreakIf, Continue, Discard, ExitIf, ExitLoop, ExitSwitch, If, Loop, NextIteration, Return,
    Switch, Unreachable,
};
use koine_ir::definition::OpDef;
use koine_ir::{BlockId, Diagnostic, InsertPoint, OpId, Type, ValueId};

/// An `if`, `switch` or `loop` that is being filled: what its terminators need to know.
pub(super) struct Construct {
    def: &'static OpDef,
    results: Vec<Type>,
    body_parameters: Vec<Type>,
    continuing_parameters: Vec<Type>,
    continues: Vec<OpId>,
}

impl Construct {
    fn new(def: &'static OpDef, results: &[Type]) -> Self {
        Self {
            def,
            results: results.into(),
            body_parameters: Vec::new(),
            continuing_parameters: Vec::new(),
            continues: Vec::new(),
        }
    }
}

impl<'d> BodyLowering<'_, 'd> {
    /// The results of `instruction`, unless it is no control instruction or terminator.
    pub(super) fn control(
        &mut self,
        instruction: &'d Instruction<'d>,
        results: &[Type],
    ) -> Result<Option<Vec<ValueId>>, Diagnostic> {
        let op = match instruction.name.text {
            "if" => self.lower_if(instruction, results)?,
            "switch" => self.lower_switch(instruction, results)?,
            "loop" => self.lower_loop(instruction, results)?,
            name if !instruction.blocks.is_empty() => {
                return Err(instruction.name.error(format!("`{name}` has no blocks")));
            }
            "break_if" => self.break_if(instruction)?,
            name if !instruction.passed.is_empty() => {
                return Err(instruction.name.error(format!("`{name}` has no lists")));
            }
            "ret" => self.terminator(instruction, Return::DEF, Vec::from_iter(self.result))?,
            "exit_if" => self.exit(instruction, ExitIf::DEF, If::DEF)?,
            "exit_switch" => self.exit(instruction, ExitSwitch::DEF, Switch::DEF)?,
            "exit_loop" => self.exit(instruction, ExitLoop::DEF, Loop::DEF)?,
            "next_iteration" => {
                let target = self.nearest(instruction, Loop::DEF)?;
                let wanted = target.body_parameters.clone();
                self.terminator(instruction, NextIteration::DEF, wanted)?
            }
            "continue" => {
                let target = self.nearest(instruction, Loop::DEF)?;
                let wanted = target.continuing_parameters.clone();
                let op = self.terminator(instruction, Continue::DEF, wanted)?;
                self.nearest(instruction, Loop::DEF)?.continues.push(op);
                op
            }
            "unreachable" => self.terminator(instruction, Unreachable::DEF, Vec::new())?,
            // A discard lets the fragment run on, so a caller would go on after the return.
            "terminate_invocation" if !self.is_fragment_entry => {
                let message = "core can end an invocation only in a fragment entry point";
                return Err(instruction.name.error(message));
            }
            "terminate_invocation" => {
                Discard::build(&mut self.builder);
                let value = self.result.map(|ty| self.builder.zero(ty));
                Return::build(&mut self.builder, value)
            }
            _ => return Ok(None),
        };
        Ok(Some(self.builder.op(op).results().ids().collect()))
    }

    fn nearest(
        &mut self,
        instruction: &Instruction<'_>,
        def: &OpDef,
    ) -> Result<&mut Construct, Diagnostic> {
        for construct in self.constructs.iter_mut().rev() {
            if construct.def == def {
                return Ok(construct);
            }
        }
        let name = instruction.name;
        Err(name.error(format!("`{}` has nothing around it to leave", name.text)))
    }

    /// The operands, without the block that older dumps name among them, as in `continue %b3`.
    fn values_of(&self, instruction: &'d Instruction<'d>) -> Vec<&'d Term<'d>> {
        let is_label = |text: &str| {
            text.strip_prefix("%b")
                .is_some_and(|rest| rest.parse::<u32>().is_ok())
                && !self.is_bound(text)
        };
        instruction
            .operands
            .iter()
            .filter(|term| !is_label(term.head.text))
            .collect()
    }

    fn terminator(
        &mut self,
        instruction: &'d Instruction<'d>,
        def: &OpDef,
        wanted: Vec<Type>,
    ) -> Result<OpId, Diagnostic> {
        let values = self.operands(self.values_of(instruction), &wanted)?;
        let mut op = self.builder.start(def);
        Ok(self.builder.insert(op.operands(values)))
    }

    fn exit(
        &mut self,
        instruction: &'d Instruction<'d>,
        def: &OpDef,
        construct: &OpDef,
    ) -> Result<OpId, Diagnostic> {
        let wanted = self.nearest(instruction, construct)?.results.clone();
        self.terminator(instruction, def, wanted)
    }

    fn break_if(&mut self, instruction: &'d Instruction<'d>) -> Result<OpId, Diagnostic> {
        let &[condition] = exactly(instruction.name, &self.values_of(instruction), "operand")?;
        let condition = self.operand(condition, None)?;
        let target = self.nearest(instruction, Loop::DEF)?;
        let parameters = target.body_parameters.clone();
        let results = target.results.clone();
        let mut next = Vec::new();
        let mut exit = Vec::new();
        for list in &instruction.passed {
            match list.head.text {
                "next_iteration" => next.extend(self.operands(&list.arguments, &parameters)?),
                "exit_loop" => exit.extend(self.operands(&list.arguments, &results)?),
                _ => return Err(list.head.error("expected `next_iteration` or `exit_loop`")),
            }
        }
        Ok(BreakIf::build(&mut self.builder, condition, &next, &exit))
    }

    fn fill(&mut self, target: BlockId, block: &'d Block<'d>) -> Result<(), Diagnostic> {
        let point = self.builder.point();
        let location = self.builder.location();
        for parameter in &block.parameters {
            let ty = self.unit.ty(&parameter.ty)?;
            let value = self
                .builder
                .body_mut()
                .add_argument(target, ty, parameter.name.location);
            self.bind(parameter.name, value)?;
        }
        self.builder.at(InsertPoint::End(target));
        self.instructions(&block.instructions)?;
        self.builder.at(point).set_location(location);
        Ok(())
    }

    fn fill_region(
        &mut self,
        op: OpId,
        index: usize,
        block: &'d Block<'d>,
    ) -> Result<BlockId, Diagnostic> {
        let target = self
            .builder
            .add_block(self.builder.op(op).region(index).id(), &[]);
        self.fill(target, block)?;
        Ok(target)
    }

    fn selector(&mut self, instruction: &'d Instruction<'d>) -> Result<ValueId, Diagnostic> {
        let [term] = exactly(instruction.name, &instruction.operands, "operand")?;
        self.operand(term, None)
    }

    fn lower_if(
        &mut self,
        instruction: &'d Instruction<'d>,
        results: &[Type],
    ) -> Result<OpId, Diagnostic> {
        let condition = self.selector(instruction)?;
        let op = If::build(&mut self.builder, condition, results);
        self.constructs.push(Construct::new(If::DEF, results));
        let blocks = blocks_by_role(instruction, ["t", "f"])?;
        for (index, block) in blocks.into_iter().enumerate() {
            match block {
                Some(block) => {
                    self.fill_region(op, index, block)?;
                }
                None if index == 1 && results.is_empty() => {}
                None => self.builder.fill_region(op, index, &[], |builder, _| {
                    let zeros: Vec<_> = results.iter().map(|&ty| builder.zero(ty)).collect();
                    ExitIf::build(builder, &zeros);
                }),
            }
        }
        self.constructs.pop();
        Ok(op)
    }

    fn lower_switch(
        &mut self,
        instruction: &'d Instruction<'d>,
        results: &[Type],
    ) -> Result<OpId, Diagnostic> {
        let selector = self.selector(instruction)?;
        let mut cases = Vec::new();
        let mut default = None;
        for (target, index) in instruction.targets.iter().zip(0..) {
            let mut values = Vec::new();
            for term in &target.selectors {
                match term.head.text {
                    "default" if default.is_some() => {
                        return Err(term.head.error("a switch has only one default"));
                    }
                    "default" => default = Some(index),
                    _ => values.push(literal(term.head)?),
                }
            }
            cases.push(values);
        }
        let default = default.ok_or_else(|| instruction.name.error("a switch needs a default"))?;
        let (op, targets) =
            Switch::with_cases(&mut self.builder, selector, results, &cases, default);
        self.constructs.push(Construct::new(Switch::DEF, results));
        for (target, block) in targets.into_iter().zip(&instruction.blocks) {
            self.fill(target, block)?;
        }
        self.constructs.pop();
        Ok(op)
    }

    fn lower_loop(
        &mut self,
        instruction: &'d Instruction<'d>,
        results: &[Type],
    ) -> Result<OpId, Diagnostic> {
        let [] = exactly(instruction.name, &instruction.operands, "operand")?;
        let [initializer, body, continuing] = blocks_by_role(instruction, ["i", "b", "c"])?;
        let body = body.ok_or_else(|| instruction.name.error("a loop needs a body"))?;
        let mut construct = Construct::new(Loop::DEF, results);
        construct.body_parameters = self.parameter_types(body)?;
        construct.continuing_parameters = self.parameter_types(continuing.unwrap_or(body))?;
        let initial = match initializer {
            Some(block) => self.initializer(block, &construct.body_parameters)?,
            None => Vec::new(),
        };
        self.builder.set_location(instruction.name.location);
        let op = Loop::build(&mut self.builder, &initial, results);
        self.constructs.push(construct);
        let body = self.fill_region(op, 0, body)?;
        let continuing = match continuing {
            Some(block) => Some(self.fill_region(op, 1, block)?),
            None => None,
        };
        let construct = self.constructs.pop().expect("the loop was pushed above");
        if let Some(continuing) = continuing {
            super::continuing::close(
                &mut self.builder,
                op,
                body,
                continuing,
                &construct.continues,
            );
        }
        Ok(op)
    }

    fn parameter_types(&mut self, block: &Block<'_>) -> Result<Vec<Type>, Diagnostic> {
        let mut types = Vec::new();
        for parameter in &block.parameters {
            types.push(self.unit.ty(&parameter.ty)?);
        }
        Ok(types)
    }

    /// Lowers a loop's initializer in front of the loop, and returns the first arguments of the body.
    fn initializer(
        &mut self,
        block: &'d Block<'d>,
        wanted: &[Type],
    ) -> Result<Vec<ValueId>, Diagnostic> {
        match block.instructions.split_last() {
            Some((last, others)) if last.name.text == "next_iteration" => {
                self.instructions(others)?;
                self.operands(self.values_of(last), wanted)
            }
            _ => Err(block
                .label
                .error("an initializer must end in `next_iteration`")),
        }
    }
}

/// The block for each of `roles`. An empty block counts as none.
fn blocks_by_role<'d, const N: usize>(
    instruction: &'d Instruction<'d>,
    roles: [&str; N],
) -> Result<[Option<&'d Block<'d>>; N], Diagnostic> {
    let mut blocks = [None; N];
    for (Target { role, .. }, block) in instruction.targets.iter().zip(&instruction.blocks) {
        let index = match roles.iter().position(|name| *name == role.text) {
            Some(index) if blocks[index].is_none() => index,
            _ => {
                let roles = roles.join("`, `");
                return Err(role.error(format!("expected each of `{roles}` at most once")));
            }
        };
        if !block.instructions.is_empty() {
            blocks[index] = Some(block);
        }
    }
    Ok(blocks)
}
