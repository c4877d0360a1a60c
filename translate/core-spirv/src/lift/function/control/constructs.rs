//! The stack of constructs that are open, and what the blocks of the source are to them.

use koine_ir::{Block, InsertPoint, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    If,
    Switch,
    Loop {
        has_continuing: bool,
    },
    /// A loop whose `continuing` is being filled.
    Continuing,
}

/// What a block is to a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Merge,
    ContinueTarget,
    Header,
    Case,
}

/// Where a branch to a block leaves for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exit {
    /// The position of the construct on the stack.
    pub(super) construct: usize,
    pub(super) role: Role,
}

/// A block further out that core cannot reach from inside a construct, and the variable that says to go on to it.
#[derive(Clone, Copy)]
pub(super) struct Escape<'a> {
    pub(super) target: Block<'a>,
    pub(super) flag: ValueId,
}

/// A construct that is open. Its op is inserted only once its blocks are filled.
pub(super) struct Construct<'a> {
    pub(super) kind: Kind,
    /// Where its op will go.
    pub(super) outside: InsertPoint,
    /// Whether a branch has gone to its merge block.
    pub(super) is_left: bool,
    /// Whether one has gone to its continue target.
    pub(super) is_continued: bool,
    /// The case that the current one falls through to.
    pub(super) falls_to: Option<Block<'a>>,
    pub(super) escape: Option<Escape<'a>>,
    /// Whether a call may have ended the invocation where no return can stand.
    pub(super) may_be_killed: bool,
    /// The position of the innermost loop, up to this construct.
    innermost_loop: Option<usize>,
    /// That of the innermost loop or switch.
    breakable: Option<usize>,
    shadowed: Vec<Shadowed>,
}

/// What a block was before a construct named it.
struct Shadowed {
    block_index: usize,
    exit: Option<Exit>,
}

pub(super) struct Constructs<'a> {
    stack: Vec<Construct<'a>>,
    /// By the index of a block of the source.
    exits: Vec<Option<Exit>>,
    /// How many of the constructs are of the kind `Continuing`.
    continuing_count: usize,
}

impl<'a> Constructs<'a> {
    pub(super) fn new(block_count: usize) -> Self {
        Self {
            stack: Vec::new(),
            exits: vec![None; block_count],
            continuing_count: 0,
        }
    }

    pub(super) fn push(&mut self, kind: Kind, outside: InsertPoint, merge: Option<Block<'a>>) {
        let mut innermost_loop = self.innermost_loop();
        let mut breakable = self.breakable();
        if kind != Kind::If {
            breakable = Some(self.stack.len());
        }
        if matches!(kind, Kind::Loop { .. }) {
            innermost_loop = Some(self.stack.len());
        }
        self.stack.push(Construct {
            kind,
            outside,
            is_left: false,
            is_continued: false,
            falls_to: None,
            escape: None,
            may_be_killed: false,
            innermost_loop,
            breakable,
            shadowed: Vec::new(),
        });
        if let Some(merge) = merge {
            self.name(merge, Role::Merge);
        }
    }

    /// Takes off the innermost construct. The blocks that it named are again what they were.
    pub(super) fn pop(&mut self) -> Construct<'a> {
        let construct = self.stack.pop().expect("a construct is open");
        for shadowed in construct.shadowed.iter().rev() {
            self.exits[shadowed.block_index] = shadowed.exit;
        }
        if construct.kind == Kind::Continuing {
            self.continuing_count -= 1;
        }
        construct
    }

    pub(super) fn get(&mut self, position: usize) -> &mut Construct<'a> {
        &mut self.stack[position]
    }

    pub(super) fn top(&mut self) -> &mut Construct<'a> {
        self.stack.last_mut().expect("a construct is open")
    }

    /// Gives `block` a role in the innermost construct.
    pub(super) fn name(&mut self, block: Block<'a>, role: Role) {
        let block_index = block.id().index();
        let construct = self.stack.len() - 1;
        let exit = self.exits[block_index].replace(Exit { construct, role });
        self.top().shadowed.push(Shadowed { block_index, exit });
    }

    /// Goes from the body of the innermost construct, which is a loop, to its `continuing`.
    pub(super) fn start_continuing(&mut self) {
        self.top().kind = Kind::Continuing;
        self.continuing_count += 1;
    }

    pub(super) fn is_in_continuing(&self) -> bool {
        self.continuing_count > 0
    }

    pub(super) fn innermost_loop(&self) -> Option<usize> {
        self.stack.last()?.innermost_loop
    }

    fn breakable(&self) -> Option<usize> {
        self.stack.last()?.breakable
    }

    /// What a branch to `block` does, if an open construct names that.
    pub(super) fn exit(&self, block: Block<'_>) -> Option<Exit> {
        self.exits[block.id().index()]
    }

    /// Whether only the block that stands directly in the construct can take this exit.
    pub(super) fn is_shallow(&self, exit: Exit) -> bool {
        exit.role == Role::Case || self.stack[exit.construct].kind == Kind::If
    }

    /// Whether a branch to `block` is such an exit.
    pub(super) fn is_shallow_exit(&self, block: Block<'_>) -> bool {
        self.exit(block).is_some_and(|exit| self.is_shallow(exit))
    }

    /// If no op of core can take `exit` from here, the construct that must be left first.
    pub(super) fn obstacle(&self, exit: Exit) -> Option<usize> {
        let top = self.stack.len() - 1;
        let reachable =
            if self.is_shallow(exit) || self.stack[exit.construct].kind == Kind::Continuing {
                Some(top)
            } else if exit.role == Role::Merge {
                self.breakable()
            } else {
                self.innermost_loop()
            };
        if reachable == Some(exit.construct) {
            return None;
        }
        match self.breakable() {
            Some(inner) if inner > exit.construct => Some(inner),
            _ => Some(top),
        }
    }

    /// The position of the innermost construct, if it is an `if` that ends at `block`.
    pub(super) fn if_that_ends_at(&self, block: Block<'_>) -> Option<usize> {
        let construct = self.exit(block)?.construct;
        if construct + 1 == self.stack.len() && self.stack[construct].kind == Kind::If {
            return Some(construct);
        }
        None
    }

    /// Whether a choice between these two ends the `continuing` that is innermost.
    pub(super) fn is_latch(&self, leaves: Block<'_>, repeats: Block<'_>) -> bool {
        if self
            .stack
            .last()
            .is_none_or(|top| top.kind != Kind::Continuing)
        {
            return false;
        }
        let construct = self.stack.len() - 1;
        self.exit(leaves)
            == Some(Exit {
                construct,
                role: Role::Merge,
            })
            && self.exit(repeats)
                == Some(Exit {
                    construct,
                    role: Role::Header,
                })
    }
}
