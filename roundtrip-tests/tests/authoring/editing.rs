//! Random edits of a body, against a model made of plain lists.

use koine_ir::definition::Registry;
use koine_ir::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const BLOCKS: usize = 3;

/// Numbers pick among what exists, by remainder.
#[derive(Clone, Debug)]
enum Edit {
    Create { operands: Vec<usize>, place: usize },
    Move { op: usize, place: usize },
    Erase(usize),
    SetOperands(usize, Vec<usize>),
    SetFirstOperand(usize, usize),
    ReplaceUses(usize, usize),
    MoveTail(usize),
}

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let n = || 0..1000_usize;
    let many = || prop::collection::vec(0..1000_usize, 0..4);
    let edit = prop_oneof![
        3 => (many(), n()).prop_map(|(operands, place)| Edit::Create { operands, place }),
        1 => (n(), n()).prop_map(|(op, place)| Edit::Move { op, place }),
        1 => n().prop_map(Edit::Erase),
        1 => (n(), many()).prop_map(|(op, operands)| Edit::SetOperands(op, operands)),
        1 => (n(), n()).prop_map(|(op, value)| Edit::SetFirstOperand(op, value)),
        1 => (n(), n()).prop_map(|(old, new)| Edit::ReplaceUses(old, new)),
        1 => n().prop_map(Edit::MoveTail),
    ];
    prop::collection::vec(edit, 0..60)
}

/// An op as the model has it.
#[derive(Clone, PartialEq)]
struct Entry {
    op: OpId,
    operands: Vec<ValueId>,
}

/// An op, and where the model has it.
struct Picked {
    op: OpId,
    block: usize,
    position: usize,
}

struct Subject {
    context: Context,
    body: Body,
    blocks: [BlockId; BLOCKS],
    values: Vec<ValueId>,
    /// By block.
    model: [Vec<Entry>; BLOCKS],
}

impl Subject {
    fn new() -> Self {
        let mut body = Body::new();
        let region = body.add_root();
        let blocks = std::array::from_fn(|_| body.add_block(region));
        let values = vec![body.add_argument(blocks[0], Type::I32, Location::Unknown)];
        Self {
            context: Context::new(&Registry::new()),
            body,
            blocks,
            values,
            model: Default::default(),
        }
    }

    fn value(&self, pick: usize) -> ValueId {
        self.values[pick % self.values.len()]
    }

    fn op(&self, pick: usize) -> Option<Picked> {
        let block = pick % BLOCKS;
        let position = (pick / BLOCKS).checked_rem(self.model[block].len())?;
        let op = self.model[block][position].op;
        Some(Picked {
            op,
            block,
            position,
        })
    }

    fn put(&mut self, entry: Entry, pick: usize) {
        let block = pick / 4 % BLOCKS;
        let (point, position) = match (pick % 4, self.op(pick / 4)) {
            (0, Some(Picked { op, position, .. })) => (InsertPoint::Before(op), position),
            (1, Some(Picked { op, position, .. })) => (InsertPoint::After(op), position + 1),
            (2, _) => (InsertPoint::Start(self.blocks[block]), 0),
            _ => (
                InsertPoint::End(self.blocks[block]),
                self.model[block].len(),
            ),
        };
        self.body.insert(entry.op, point);
        self.model[block].insert(position, entry);
    }

    fn apply(&mut self, edit: Edit) -> Option<()> {
        match edit {
            Edit::Create { operands, place } => {
                let operands: Vec<_> = operands.into_iter().map(|pick| self.value(pick)).collect();
                let mut new = NewOp::named(
                    &self.context,
                    OpName::new(&self.context, "any.op"),
                    Location::Unknown,
                );
                let op = new
                    .operands(operands.clone())
                    .result(Type::I32)
                    .create(&mut self.body);
                self.values.push(self.body.result(op, 0));
                self.put(Entry { op, operands }, place);
            }
            Edit::Move { op, place } => {
                let Picked {
                    block, position, ..
                } = self.op(op)?;
                let entry = self.model[block].remove(position);
                self.put(entry, place);
            }
            Edit::Erase(op) => {
                let Picked {
                    op,
                    block,
                    position,
                } = self.op(op)?;
                self.body.erase(op);
                self.model[block].remove(position);
            }
            Edit::SetOperands(op, operands) => {
                let Picked {
                    op,
                    block,
                    position,
                } = self.op(op)?;
                self.model[block][position].operands =
                    operands.into_iter().map(|pick| self.value(pick)).collect();
                self.body
                    .set_operands(op, &self.model[block][position].operands);
            }
            Edit::SetFirstOperand(op, value) => {
                let Picked {
                    op,
                    block,
                    position,
                } = self.op(op)?;
                let value = self.value(value);
                *self.model[block][position].operands.first_mut()? = value;
                self.body.set_operand(op, 0, value);
            }
            Edit::ReplaceUses(old, new) => {
                let old = self.value(old);
                let new = self.value(new);
                self.body.replace_uses(old, new);
                let operands = self
                    .model
                    .iter_mut()
                    .flatten()
                    .flat_map(|entry| &mut entry.operands);
                for operand in operands.filter(|operand| **operand == old) {
                    *operand = new;
                }
            }
            Edit::MoveTail(op) => {
                let Picked {
                    op,
                    block,
                    position,
                } = self.op(op)?;
                let tail = self.model[block].split_off(position);
                let target = (block + 1) % BLOCKS;
                self.body.move_tail(op, self.blocks[target]);
                self.model[target].extend(tail);
            }
        }
        Some(())
    }

    fn check(&self) {
        for (&block, model) in self.blocks.iter().zip(&self.model) {
            let block = self.body.block(&self.context, block);
            let entry = |op: Op<'_>| Entry {
                op: op.id(),
                operands: op.operands().ids().collect(),
            };
            assert!(block.ops().map(entry).eq(model.iter().cloned()));
            assert!(
                std::iter::successors(block.last_op(), |op| op.previous())
                    .map(entry)
                    .eq(model.iter().rev().cloned())
            );
            assert!(block.ops().all(|op| op.block() == Some(block)));
        }
        let operand_count: usize = self
            .model
            .iter()
            .flatten()
            .map(|entry| entry.operands.len())
            .sum();
        let mut use_count = 0;
        for &value in &self.values {
            for used in self.body.uses(value) {
                let user = self.body.op(&self.context, used.op);
                assert_eq!(user.operand(used.index).id(), value);
                use_count += 1;
            }
        }
        assert_eq!(use_count, operand_count);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn order_and_uses_stay_right(edits in edits()) {
        let mut subject = Subject::new();
        for edit in edits {
            subject.apply(edit);
            subject.check();
        }
    }
}

#[test]
fn removing_arguments_renumbers_the_rest() {
    let Subject {
        context,
        mut body,
        blocks,
        ..
    } = Subject::new();
    let [a, b, c] = [Type::I8, Type::I16, Type::I32]
        .map(|ty| body.add_argument(blocks[1], ty, Location::Unknown));
    body.retain_arguments(blocks[1], |argument| argument != b);
    let origins = [a, b, c].map(|value| body.value(&context, value).origin());
    assert_eq!(
        origins,
        [
            ValueOrigin::Argument(blocks[1], 0),
            ValueOrigin::Undefined,
            ValueOrigin::Argument(blocks[1], 1)
        ]
    );
}

#[test]
fn the_verifier_finds_what_bad_edits_leave() {
    let text = "func.func @f(%x: i32) -> i32 { %y = demo.negate %x : i32  demo.branch ^end  ^end: return %y : i32 }";
    let error_after = |edit: fn(&mut Body, OpId, BlockId)| {
        let mut module = crate::parse(text);
        transform::for_each_function(&mut module, |function| {
            let first = function.ops()[0];
            let last = function.body().block_ids(function.body().roots()[0]).last();
            edit(function.body_mut(), first, last.unwrap());
            Ok(())
        })
        .unwrap();
        verify::verify(&module).unwrap_err()[0].to_string()
    };
    assert_eq!(
        error_after(|body, op, _| body.erase(op)),
        "`func.return` uses a value that nothing defines"
    );
    assert_eq!(
        error_after(|body, _, end| body.erase_block(end)),
        "`demo.branch` branches to a block of another region"
    );
}
