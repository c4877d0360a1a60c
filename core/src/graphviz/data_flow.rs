//! Which ops use which values.

use super::{Picture, block_title, op_title, value_title};
use crate::definition::SYMBOL_NAME;
use crate::{Block, Module, Op, ValueId};
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;

/// A box for each op and block argument, an arrow from each value to each op that uses it, labelled
/// with the operand's position, and a frame around what is inside an op.
pub fn op_graph(module: &Module) -> String {
    let mut picture = Picture::default();
    let mut flow = Flow::default();
    flow.op(&mut picture, module.top());
    flow.connect(&mut picture);
    picture.to_dot()
}

/// The values and uses of one body.
#[derive(Default)]
struct Flow<'a> {
    definitions: FxHashMap<ValueId, NodeIndex>,
    users: Vec<DrawnOp<'a>>,
}

struct DrawnOp<'a> {
    op: Op<'a>,
    node: NodeIndex,
}

impl<'a> Flow<'a> {
    fn op(&mut self, picture: &mut Picture, op: Op<'a>) {
        if op.regions().len() == 0 {
            return self.node(picture, op);
        }
        picture.frame(&op_title(op), |picture| {
            self.node(picture, op);
            let mut own = Self::default();
            let inside = if op.body().inner(op.id()).is_some() {
                &mut own
            } else {
                self
            };
            for region in op.regions() {
                for (position, block) in region.blocks().enumerate() {
                    if region.has_many_blocks() {
                        picture.frame(&block_title(block, position), |picture| {
                            inside.block(picture, block)
                        });
                    } else {
                        inside.block(picture, block);
                    }
                }
            }
            own.connect(picture);
        });
    }

    fn block(&mut self, picture: &mut Picture, block: Block<'a>) {
        for argument in block.arguments() {
            let node = picture.node(&value_title(argument));
            self.definitions.insert(argument.id(), node);
        }
        for op in block.ops() {
            self.op(picture, op);
        }
    }

    fn node(&mut self, picture: &mut Picture, op: Op<'a>) {
        let context = op.context();
        let mut label = op_title(op);
        for entry in op.attrs() {
            let name = entry.name.as_str(context);
            if name != SYMBOL_NAME {
                label += &format!("\n{name} = {}", entry.value.display(context));
            }
        }
        for result in op.results() {
            label += &format!("\n-> {}", value_title(result));
        }
        let node = picture.node(&label);
        for result in op.results() {
            self.definitions.insert(result.id(), node);
        }
        self.users.push(DrawnOp { op, node });
    }

    /// It runs last, since a value may be used before it is defined.
    fn connect(self, picture: &mut Picture) {
        for user in self.users {
            for (position, operand) in user.op.operands().enumerate() {
                if let Some(&definition) = self.definitions.get(&operand.id()) {
                    picture
                        .graph
                        .add_edge(definition, user.node, position.to_string());
                }
            }
        }
    }
}
