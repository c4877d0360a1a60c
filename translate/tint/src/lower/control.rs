//! Control instructions and terminators.

use super::body::BodyLowering;
use super::constants::literal;
use super::exactly;
use crate::tree::*;
use koine_core::Build;
use koine_core::ops::*;
use koine_ir::definition::OpDef;
use koine_ir::{BlockId, InsertPoint, OpId, Type, ValueId};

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
        let (body_parameters, continuing_parameters, continues) = Default::default();
        Self {
            def,
            results: results.into(),
            body_parameters,
            continuing_parameters,
            continues,
        }
    }
}

impl<'d> BodyLowering<'_, 'd> {
    /// The results of `instruction`, unless it is no control instruction or terminator.
    pub(super) fn control(
        &mut self,
        instruction: &'d Instruction<'d>,
        results: &[Type],
    ) -> Read<Option<Vec<ValueId>>> {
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
                let wanted = self
                    .nearest(instruction, Loop::DEF)?
                    .body_parameters
                    .clone();
                self.terminator(instruction, NextIteration::DEF, wanted)?
            }
            "continue" => {
                let wanted = self
                    .nearest(instruction, Loop::DEF)?
                    .continuing_parameters
                    .clone();
                let op = self.terminator(instruction, Continue::DEF, wanted)?;
                self.nearest(instruction, Loop::DEF)?.continues.push(op);
                op
            }
            "unreachable" => self.terminator(instruction, Unreachable::DEF, Vec::new())?,
            "terminate_invocation" => {
                Discard::build(&mut self.builder);
                let value = self.result.map(|ty| self.builder.zero(ty));
                Return::build(&mut self.builder, value)
            }
            _ => return Ok(None),
        };
        Ok(Some(self.builder.op(op).results().ids().collect()))
    }

    fn nearest(&mut self, instruction: &Instruction<'_>, def: &OpDef) -> Read<&mut Construct> {
        let found = self
            .constructs
            .iter_mut()
            .rfind(|construct| construct.def == def);
        found.ok_or_else(|| {
            instruction.name.error(format!(
                "`{}` has nothing around it to leave",
                instruction.name.text
            ))
        })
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
    ) -> Read<OpId> {
        let values = self.operands(self.values_of(instruction), &wanted)?;
        Ok(self
            .builder
            .insert(self.builder.start(def).operands(values)))
    }

    fn exit(
        &mut self,
        instruction: &'d Instruction<'d>,
        def: &OpDef,
        construct: &OpDef,
    ) -> Read<OpId> {
        let wanted = self.nearest(instruction, construct)?.results.clone();
        self.terminator(instruction, def, wanted)
    }

    fn break_if(&mut self, instruction: &'d Instruction<'d>) -> Read<OpId> {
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

    fn fill(&mut self, target: BlockId, block: &'d Block<'d>) -> Read<()> {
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

    fn fill_region(&mut self, op: OpId, index: usize, block: &'d Block<'d>) -> Read<BlockId> {
        let target = self
            .builder
            .add_block(self.builder.op(op).region(index).id(), &[]);
        self.fill(target, block).map(|()| target)
    }

    fn selector(&mut self, instruction: &'d Instruction<'d>) -> Read<ValueId> {
        let [term] = exactly(instruction.name, &instruction.operands, "operand")?;
        self.operand(term, None)
    }

    fn lower_if(&mut self, instruction: &'d Instruction<'d>, results: &[Type]) -> Read<OpId> {
        let condition = self.selector(instruction)?;
        let op = If::build(&mut self.builder, condition, results);
        self.constructs.push(Construct::new(If::DEF, results));
        for (index, block) in blocks_by_role(instruction, ["t", "f"])?
            .into_iter()
            .enumerate()
        {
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

    fn lower_switch(&mut self, instruction: &'d Instruction<'d>, results: &[Type]) -> Read<OpId> {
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

    fn lower_loop(&mut self, instruction: &'d Instruction<'d>, results: &[Type]) -> Read<OpId> {
        let [] = exactly(instruction.name, &instruction.operands, "operand")?;
        let [initializer, body, continuing] = blocks_by_role(instruction, ["i", "b", "c"])?;
        let body = body.ok_or_else(|| instruction.name.error("a loop needs a body"))?;
        let mut construct = Construct::new(Loop::DEF, results);
        construct.body_parameters = self.parameter_types(body)?;
        construct.continuing_parameters = self.parameter_types(continuing.unwrap_or(body))?;
        let initial = initializer.map_or(Ok(Vec::new()), |block| {
            self.initializer(block, &construct.body_parameters)
        })?;
        let op = Loop::build(
            self.builder.set_location(instruction.name.location),
            &initial,
            results,
        );
        self.constructs.push(construct);
        let body = self.fill_region(op, 0, body)?;
        let continuing = continuing
            .map(|block| self.fill_region(op, 1, block))
            .transpose()?;
        let continues = self
            .constructs
            .pop()
            .map(|construct| construct.continues)
            .unwrap_or_default();
        if let Some(continuing) = continuing {
            super::continuing::close(&mut self.builder, op, body, continuing, &continues);
        }
        Ok(op)
    }

    fn parameter_types(&mut self, block: &Block<'_>) -> Read<Vec<Type>> {
        block
            .parameters
            .iter()
            .map(|parameter| self.unit.ty(&parameter.ty))
            .collect()
    }

    /// Lowers a loop's initializer in front of the loop, and returns the first arguments of the body.
    fn initializer(&mut self, block: &'d Block<'d>, wanted: &[Type]) -> Read<Vec<ValueId>> {
        let parts = block
            .instructions
            .split_last()
            .filter(|(last, _)| last.name.text == "next_iteration");
        let (last, others) = parts.ok_or_else(|| {
            block
                .label
                .error("an initializer must end in `next_iteration`")
        })?;
        self.instructions(others)?;
        self.operands(self.values_of(last), wanted)
    }
}

/// The block for each of `roles`. An empty block counts as none.
fn blocks_by_role<'d, const N: usize>(
    instruction: &'d Instruction<'d>,
    roles: [&str; N],
) -> Read<[Option<&'d Block<'d>>; N]> {
    let mut blocks = [None; N];
    for (Target { role, .. }, block) in instruction.targets.iter().zip(&instruction.blocks) {
        let free = roles
            .iter()
            .position(|name| *name == role.text)
            .filter(|&index| blocks[index].is_none());
        let index = free.ok_or_else(|| {
            role.error(format!(
                "expected each of `{}` at most once",
                roles.join("`, `")
            ))
        })?;
        blocks[index] = Some(block).filter(|block| !block.instructions.is_empty());
    }
    Ok(blocks)
}
