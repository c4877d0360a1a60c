//! The text of a function, block by block.

mod calls;
mod instructions;
mod operand;

pub(crate) use operand::{OWN_PREFIX, Operand, quoted, string_symbol, symbol};

use crate::types::LlvmType;
use std::collections::BTreeMap;
use std::fmt;

/// What the functions need beside themselves.
#[derive(Debug, Default)]
pub(crate) struct Needs {
    /// The declaration of each function of LLVM or of the C library, by its symbol.
    pub(crate) declarations: BTreeMap<String, String>,
    /// The number of each string.
    pub(crate) strings: BTreeMap<Vec<u8>, usize>,
}

/// The name of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label(usize);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%b{}", self.0)
    }
}

/// An argument of a block, and what each branch passes to it.
#[derive(Debug)]
struct Phi {
    result: Operand,
    incoming: Vec<String>,
}

#[derive(Debug, Default)]
struct BasicBlock {
    phis: Vec<Phi>,
    instructions: String,
}

/// The body of a function that is being written.
#[derive(Debug)]
pub(crate) struct Code<'n> {
    needs: &'n mut Needs,
    blocks: Vec<BasicBlock>,
    /// The `alloca`s that start the first block.
    slots: String,
    current: Label,
    value_count: usize,
}

impl<'n> Code<'n> {
    pub(crate) fn new(needs: &'n mut Needs) -> Self {
        Self {
            needs,
            blocks: vec![BasicBlock::default()],
            slots: String::new(),
            current: Label(0),
            value_count: 0,
        }
    }

    /// A name that nothing defines yet.
    pub(crate) fn fresh(&mut self, ty: LlvmType) -> Operand {
        self.value_count += 1;
        Operand::new(ty, format_args!("%v{}", self.value_count))
    }

    /// A new block with arguments of these types.
    pub(crate) fn block(&mut self, types: impl IntoIterator<Item = LlvmType>) -> Label {
        let phis = types
            .into_iter()
            .map(|ty| Phi {
                result: self.fresh(ty),
                incoming: Vec::new(),
            })
            .collect();
        self.blocks.push(BasicBlock {
            phis,
            instructions: String::new(),
        });
        Label(self.blocks.len() - 1)
    }

    /// Makes new instructions go to `block`, and gives its arguments.
    pub(crate) fn enter(&mut self, block: Label) -> Vec<Operand> {
        self.current = block;
        self.blocks[block.0]
            .phis
            .iter()
            .map(|phi| phi.result.clone())
            .collect()
    }

    pub(crate) fn jump(&mut self, target: Label, arguments: &[Operand]) {
        for (phi, argument) in self.blocks[target.0].phis.iter_mut().zip(arguments) {
            phi.incoming
                .push(format!("[ {}, {} ]", argument.text, self.current));
        }
        self.line(format_args!("br label {target}"));
    }

    /// A block without arguments that leads to `target`. A `phi` cannot tell two edges from one block apart.
    pub(crate) fn edge(&mut self, target: Label, arguments: &[Operand]) -> Label {
        if arguments.is_empty() {
            return target;
        }
        let source = self.current;
        let edge = self.block([]);
        self.enter(edge);
        self.jump(target, arguments);
        self.enter(source);
        edge
    }

    pub(crate) fn branch(&mut self, condition: &Operand, if_true: Label, if_false: Label) {
        self.line(format_args!(
            "br {condition}, label {if_true}, label {if_false}"
        ));
    }

    /// Runs `body` for as long as `test` holds. Both get the carried values, and the last of those are the results.
    pub(crate) fn repeat(
        &mut self,
        initial: &[Operand],
        test: impl FnOnce(&mut Self, &[Operand]) -> Operand,
        body: impl FnOnce(&mut Self, &[Operand]) -> Vec<Operand>,
    ) -> Vec<Operand> {
        let head = self.block(initial.iter().map(|value| value.ty.clone()));
        let inside = self.block([]);
        let after = self.block([]);
        self.jump(head, initial);
        let carried = self.enter(head);
        let goes_on = test(self, &carried);
        self.branch(&goes_on, inside, after);
        self.enter(inside);
        let next = body(self, &carried);
        self.jump(head, &next);
        self.enter(after);
        carried
    }

    /// The blocks, between braces.
    pub(crate) fn finish(self) -> String {
        let mut text = String::from("{\n");
        for (number, block) in self.blocks.into_iter().enumerate() {
            text += &format!("b{number}:\n");
            for Phi { result, incoming } in block.phis {
                text += &format!(
                    "  {} = phi {} {}\n",
                    result.text,
                    result.ty,
                    incoming.join(", ")
                );
            }
            if number == 0 {
                text += &self.slots;
            }
            text += &block.instructions;
        }
        text + "}\n"
    }
}
