//! The constructs that are open, and what the blocks of the source are to them.

use koine_ir::{Block, InsertPoint, ValueId};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    If,
    Switch,
    Loop { has_continuing: bool },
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Exit {
    /// The position of the construct's frame.
    pub(super) frame: usize,
    pub(super) role: Role,
}

/// A construct that is open. Its op is inserted only once its blocks are filled.
pub(super) struct Frame<'a> {
    pub(super) kind: Kind,
    /// Where its op will go.
    pub(super) outside: InsertPoint,
    /// The positions of the innermost loop, and of the innermost loop or switch, up to this frame.
    pub(super) innermost_loop: Option<usize>,
    pub(super) breakable: Option<usize>,
    /// Each block that it names, with what that was before.
    named: Vec<(Block<'a>, Option<Exit>)>,
    /// Whether a branch has gone to its merge block, and to its continue target.
    pub(super) is_left: bool,
    pub(super) is_continued: bool,
    /// The case that the current one falls through to.
    pub(super) falls_to: Option<Block<'a>>,
    /// A block further out that core cannot reach from inside, and the flag that says to go on to it.
    pub(super) escape: Option<(Block<'a>, ValueId)>,
    /// Whether a call may have ended the invocation where no return can stand.
    pub(super) may_be_killed: bool,
}

pub(super) struct Flow<'a> {
    pub(super) frames: Vec<Frame<'a>>,
    /// These three go by the index of a block of the source. The last is counted when a loop needs it.
    exits: Vec<Option<Exit>>,
    is_visited: Vec<bool>,
    pub(super) predecessors: Vec<u32>,
    /// How many new blocks are open, and how many of them are a `continuing`.
    pub(super) depth: usize,
    pub(super) continuing_depth: usize,
}

impl<'a> Flow<'a> {
    pub(super) fn new(blocks: usize) -> Self {
        let exits = vec![None; blocks];
        let is_visited = vec![false; blocks];
        Self {
            frames: Vec::new(),
            exits,
            is_visited,
            predecessors: Vec::new(),
            depth: 0,
            continuing_depth: 0,
        }
    }

    /// Returns whether `block` had been visited before.
    pub(super) fn visit(&mut self, block: Block<'_>) -> bool {
        std::mem::replace(&mut self.is_visited[block.id().index()], true)
    }

    pub(super) fn exit(&self, block: Block<'_>) -> Option<Exit> {
        self.exits[block.id().index()]
    }

    /// Whether only the block that stands directly in the construct can take this exit.
    pub(super) fn is_shallow(&self, exit: Exit) -> bool {
        exit.role == Role::Case || self.frames[exit.frame].kind == Kind::If
    }

    pub(super) fn is_in_loop(&self) -> bool {
        self.frames
            .last()
            .is_some_and(|top| top.innermost_loop.is_some())
    }

    /// No return can stand in a `continuing`. There this leaves the check to the innermost loop, and returns true.
    pub(super) fn defer_kill(&mut self) -> bool {
        let position = self
            .frames
            .last()
            .and_then(|top| top.innermost_loop)
            .filter(|_| self.continuing_depth > 0);
        position
            .inspect(|&position| self.frames[position].may_be_killed = true)
            .is_some()
    }

    pub(super) fn push(&mut self, kind: Kind, outside: InsertPoint, merge: Option<Block<'a>>) {
        let position = Some(self.frames.len());
        let top = self.frames.last();
        let frame = Frame {
            kind,
            outside,
            innermost_loop: if matches!(kind, Kind::Loop { .. }) {
                position
            } else {
                top.and_then(|top| top.innermost_loop)
            },
            breakable: if kind == Kind::If {
                top.and_then(|top| top.breakable)
            } else {
                position
            },
            named: Vec::new(),
            is_left: false,
            is_continued: false,
            falls_to: None,
            escape: None,
            may_be_killed: false,
        };
        self.frames.push(frame);
        merge.inspect(|&merge| self.name(merge, Role::Merge));
    }

    /// Takes off the innermost frame. The blocks that it named are again what they were.
    pub(super) fn pop(&mut self) -> Frame<'a> {
        let mut frame = self.frames.pop().expect("a construct is open");
        for (block, before) in frame.named.drain(..).rev() {
            self.exits[block.id().index()] = before;
        }
        frame
    }

    pub(super) fn top(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a construct is open")
    }

    /// Gives `block` a role in the innermost construct.
    pub(super) fn name(&mut self, block: Block<'a>, role: Role) {
        let before = self.exits[block.id().index()].replace(Exit {
            frame: self.frames.len() - 1,
            role,
        });
        self.top().named.push((block, before));
    }
}
