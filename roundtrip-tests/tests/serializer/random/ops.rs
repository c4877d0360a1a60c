//! Random ops, regions and blocks that pass the verifier.

use super::Generator;
use crate::sample::MIX;
use koine_ir::dialects::{builtin, func};
use koine_ir::*;

/// How deeply types and attributes nest.
const DATA: usize = 2;

impl<'c> Generator<'c> {
    pub(super) fn module(mut self, functions: usize) -> Module {
        let context = self.context;
        let mut module = Module::build(context, self.location(1), |body, block| {
            self.graph(body, block, &[], 1);
            for _ in 0..functions {
                self.function(body, block);
            }
        });
        let blob = ResourceValue::Blob {
            alignment: 1 << self.random.below(8),
            bytes: vec![1, 0xcb, 0],
        };
        let resources = [
            (
                ResourceOwner::External("tool".into()),
                "flag",
                ResourceValue::Bool(self.random.one_in(2)),
            ),
            (ResourceOwner::Dialect("builtin".into()), "blob", blob),
            (
                ResourceOwner::Dialect("other".into()),
                "two words",
                ResourceValue::String(b"\xff\n".into()),
            ),
        ];
        let chosen = resources.into_iter().filter(|_| self.random.one_in(2));
        module
            .resources_mut()
            .extend(chosen.map(|(owner, key, value)| Resource {
                owner,
                key: key.into(),
                value,
            }));
        module
    }

    fn name(&mut self) -> Option<Text> {
        self.maybe(|this| {
            Text::new(
                this.context,
                this.random.pick(&["x", "total", "a.b", "not a name"]),
            )
        })
    }

    fn block(&mut self, body: &mut Body, region: RegionId, visible: &mut Vec<ValueId>) -> BlockId {
        let block = body.add_block(region);
        body.set_block_name(block, self.name());
        for _ in 0..self.random.below(3) {
            let argument = body.add_argument(block, self.ty(DATA), self.location(1));
            body.set_value_name(argument, self.name());
            visible.push(argument);
        }
        block
    }

    fn function(&mut self, outer: &mut Body, place: BlockId) {
        let context = self.context;
        let mut body = Body::new();
        let mut visible = Vec::new();
        let region = body.add_root();
        let entry = self.block(&mut body, region, &mut visible);
        let inputs: Vec<_> = visible
            .iter()
            .map(|&argument| body.value_type(argument))
            .collect();
        self.sequence(&mut body, entry, &mut visible, 2);
        let mut blocks = vec![(entry, Vec::new())];
        for _ in 0..self.random.below(3) {
            let mut own = visible.clone();
            blocks.push((self.block(&mut body, region, &mut own), own));
        }
        let targets: Vec<_> = blocks[1..].iter().map(|&(block, _)| block).collect();
        for (block, mut visible) in blocks {
            self.sequence(&mut body, block, &mut visible, 1);
            let mut end = NewOp::new(context, func::Return::DEF, self.location(0));
            if !targets.is_empty() && !self.random.one_in(3) {
                end = NewOp::named(
                    context,
                    OpName::new(context, "other.branch"),
                    self.location(0),
                );
                end.successor(self.random.pick(&targets))
                    .successor(self.random.pick(&targets));
            }
            end.append(&mut body, block);
        }
        NewOp::new(context, func::Func::DEF, self.location(1))
            .attr(
                "sym_name",
                Attr::string(context, format!("f{}", self.fresh_id())),
            )
            .attr(
                "function_type",
                Attr::of_type(context, Type::function(context, &inputs, &[])),
            )
            .inner(body)
            .append(outer, place);
    }

    /// Ops that use what is `visible` and then add to it.
    fn sequence(
        &mut self,
        body: &mut Body,
        block: BlockId,
        visible: &mut Vec<ValueId>,
        depth: usize,
    ) -> Vec<OpId> {
        self.some(3, |this| {
            let op = this.op(body, visible, depth).append(body, block);
            for result in body
                .op(this.context, op)
                .results()
                .ids()
                .collect::<Vec<_>>()
            {
                body.set_value_name(result, this.name());
                visible.push(result);
            }
            op
        })
    }

    /// Ops that may also use their own results, and those of later ops.
    fn graph(&mut self, body: &mut Body, block: BlockId, outside: &[ValueId], depth: usize) {
        let mut visible = outside.to_vec();
        for op in self.sequence(body, block, &mut visible, depth) {
            if !body.op(self.context, op).operands().is_empty() {
                body.set_operand(op, 0, self.random.pick(&visible));
            }
        }
    }

    fn operands(&mut self, visible: &[ValueId]) -> Vec<ValueId> {
        self.some(visible.len().min(3), |this| this.random.pick(visible))
    }

    fn op(&mut self, body: &mut Body, visible: &[ValueId], depth: usize) -> NewOp<'c> {
        let context = self.context;
        let location = self.location(2);
        let name = self.random.pick(&[
            MIX.name(),
            "other.op",
            "other.a.b",
            "undotted",
            "other.",
            builtin::Module::DEF.name(),
        ]);
        let mut op = NewOp::named(context, OpName::new(context, name), location);
        if op.is_isolated() {
            let mut inner = Body::new();
            let region = inner.add_root();
            let block = inner.add_block(region);
            if let Some(depth) = depth.checked_sub(1) {
                self.graph(&mut inner, block, &[], depth);
            }
            op.inner(inner);
            return op;
        }
        op.operands(self.operands(visible))
            .operands(self.operands(visible));
        op.results(self.some::<_, Vec<_>>(3, |this| this.ty(DATA)));
        op.attrs(
            self.dictionary(DATA)
                .as_dictionary(context)
                .unwrap()
                .iter()
                .copied(),
        );
        if name == MIX.name() {
            op.attr("recipe", self.attr(DATA))
                .attr("is_even", self.maybe(|_| Attr::FALSE));
            return op;
        }
        match self.random.below(4) {
            0 | 1 => op.opaque_properties(self.dictionary(1)),
            2 if self.random.one_in(4) => {
                op.opaque_properties(Attr::array(context, [self.attr(0)]))
            }
            _ => &mut op,
        };
        for _ in 0..self.random.below(depth.min(2) + 1) {
            let region = body.create_region();
            let mut visible = visible.to_vec();
            if !self.random.one_in(4) {
                let block = self.block(body, region, &mut visible);
                self.graph(body, block, &visible, depth - 1);
            }
            op.region(region);
        }
        op
    }
}
