//! Deduces what each opaque pointer points to, from how it is used.
//!
//! Pointers that flow into each other, through phis, calls or memory, form a class. A pointer takes the first
//! pointee that its own uses show, or else that of its class. Union-find keeps this near to linear.

use super::steps::steps;
use crate::tree::{
    Cast, Function, GlobalId, GlobalKind, Instruction, Kind, Local, Operand, Unit, Value,
};
use crate::types::{Shape, Ty};
use koine_ir::Context;

/// A value that may be a pointer. That of a variable is its address, and that of a function its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node(usize);

#[derive(Clone, Copy, Default)]
struct Facts {
    parent: Option<Node>,
    rank: u8,
    own: Option<Ty>,
    /// The rest holds for a class, and is kept in its root.
    shared: Option<Ty>,
    /// A pointer that is stored where these point.
    stored: Option<Node>,
}

pub(super) struct Pointees {
    facts: Vec<Facts>,
    /// By global: its node, which those of its locals follow.
    starts: Vec<usize>,
}

impl Pointees {
    pub(super) fn deduce(context: &Context, unit: &Unit) -> Self {
        let mut pointees = Self {
            facts: Vec::new(),
            starts: Vec::new(),
        };
        for global in &unit.globals {
            let locals = if let GlobalKind::Function(function) = &global.kind {
                function.names.len()
            } else {
                0
            };
            pointees.starts.push(pointees.facts.len());
            pointees
                .facts
                .resize(pointees.facts.len() + 1 + locals, Facts::default());
        }
        let mut offsets = Vec::new();
        for &id in &unit.order {
            let mut survey = Survey {
                context,
                unit,
                id,
                pointees: &mut pointees,
                offsets: &mut offsets,
            };
            match &unit.globals[id.0].kind {
                GlobalKind::Function(function) => survey.function(function),
                GlobalKind::Variable(variable) => {
                    survey.show(Some(survey.pointees.global(id)), variable.ty)
                }
                _ => {}
            }
        }
        // An offset in bytes tells nothing, but what is found there is the best guess for its base.
        for (base, result) in offsets.into_iter().rev() {
            if let Some(ty) = pointees
                .of(result)
                .filter(|ty| !ty.is_pointer() && pointees.of(base).is_none())
            {
                pointees.show(base, ty);
            }
        }
        pointees
    }

    pub(super) fn global(&self, id: GlobalId) -> Node {
        Node(self.starts[id.0])
    }

    pub(super) fn local(&self, function: GlobalId, local: Local) -> Node {
        Node(self.starts[function.0] + 1 + local.0)
    }

    pub(super) fn of(&self, node: Node) -> Option<Ty> {
        self.facts[node.0]
            .own
            .or(self.facts[self.root(node).0].shared)
    }

    pub(super) fn stored_in(&self, node: Node) -> Option<Node> {
        self.facts[self.root(node).0].stored
    }

    fn root(&self, mut node: Node) -> Node {
        while let Some(parent) = self.facts[node.0].parent {
            node = parent;
        }
        node
    }

    fn show(&mut self, node: Node, pointee: Ty) {
        let root = self.root(node);
        self.facts[node.0].own.get_or_insert(pointee);
        self.facts[root.0].shared.get_or_insert(pointee);
    }

    fn join(&mut self, first: Node, second: Node) {
        let mut next = Some((first, second));
        while let Some((first, second)) = next
            .map(|(a, b)| (self.root(a), self.root(b)))
            .filter(|(a, b)| a != b)
        {
            let one = self.facts[first.0];
            let other = self.facts[second.0];
            let (root, child) = if one.rank < other.rank {
                (second, first)
            } else {
                (first, second)
            };
            self.facts[child.0].parent = Some(root);
            let root = &mut self.facts[root.0];
            root.rank += u8::from(one.rank == other.rank);
            root.shared = one.shared.or(other.shared);
            root.stored = one.stored.or(other.stored);
            next = one.stored.zip(other.stored);
        }
    }
}

/// Gathers what one global shows.
struct Survey<'a> {
    context: &'a Context,
    unit: &'a Unit,
    id: GlobalId,
    pointees: &'a mut Pointees,
    /// The base and the result of each `getelementptr` over bytes.
    offsets: &'a mut Vec<(Node, Node)>,
}

impl Survey<'_> {
    fn node(&self, operand: &Operand) -> Option<Node> {
        match operand.value {
            _ if !operand.ty.is_pointer() => None,
            Value::Local(local) => Some(self.pointees.local(self.id, local)),
            Value::Global(id) => Some(self.pointees.global(id)),
            _ => None,
        }
    }

    fn show(&mut self, node: Option<Node>, pointee: Ty) {
        if let Some(node) = node.filter(|_| self.unit.types.layout(pointee).is_exact) {
            self.pointees.show(node, pointee);
        }
    }

    fn join(&mut self, first: Option<Node>, second: Option<Node>) {
        if let Some((first, second)) = first.zip(second) {
            self.pointees.join(first, second);
        }
    }

    /// `value`, of the type `ty`, is loaded from `address` or stored there.
    fn transfer(&mut self, address: &Operand, ty: Ty, value: Option<Node>) {
        let address = self.node(address);
        self.show(
            address,
            if ty == Ty::Number(Shape::BOOL) {
                Ty::Number(Shape::BYTE)
            } else {
                ty
            },
        );
        if let Some((address, value)) = address.zip(value).filter(|_| ty.is_pointer()) {
            let root = self.pointees.root(address);
            let stored = *self.pointees.facts[root.0].stored.get_or_insert(value);
            self.pointees.join(stored, value);
        }
    }

    fn function(&mut self, function: &Function) {
        for parameter in &function.parameters {
            self.show(
                Some(self.pointees.local(self.id, parameter.local)),
                parameter.pointee.unwrap_or(Ty::Void),
            );
        }
        for instruction in function.blocks.iter().flat_map(|block| &block.instructions) {
            self.instruction(instruction);
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let result = instruction
            .result
            .map(|local| self.pointees.local(self.id, local));
        match (instruction.kind, &instruction.operands[..]) {
            (Kind::Alloca, _) => self.show(result, instruction.ty),
            (Kind::Load, [address]) => self.transfer(address, instruction.ty, result),
            (Kind::Store, [value, address])
            | (Kind::Update(_) | Kind::CompareExchange, [address, value, ..]) => {
                self.transfer(address, value.ty, self.node(value))
            }
            (Kind::ElementPointer, [base, offset])
                if instruction.ty == Ty::Number(Shape::BYTE) && offset.bits().is_some() =>
            {
                self.offsets.extend(self.node(base).zip(result))
            }
            (Kind::ElementPointer, [base, ..]) => {
                self.show(self.node(base), instruction.ty);
                self.show(
                    result,
                    steps(&self.unit.types, instruction).map_or(Ty::Void, |(_, ty)| ty),
                );
            }
            (
                Kind::Phi
                | Kind::Select
                | Kind::Freeze
                | Kind::Cast(Cast::Bits | Cast::AddressSpace),
                operands,
            ) => {
                for operand in operands.iter() {
                    self.join(self.node(operand), result);
                }
            }
            (Kind::Return, [value]) => {
                self.join(Some(self.pointees.global(self.id)), self.node(value))
            }
            (
                Kind::Call,
                [
                    Operand {
                        value: Value::Global(callee),
                        ..
                    },
                    arguments @ ..,
                ],
            ) => self.call(
                self.unit.resolved(*callee),
                arguments,
                instruction.ty,
                result,
            ),
            _ => {}
        }
    }

    fn call(
        &mut self,
        callee: GlobalId,
        arguments: &[Operand],
        result_type: Ty,
        result: Option<Node>,
    ) {
        let global = &self.unit.globals[callee.0];
        let GlobalKind::Function(function) = &global.kind else {
            return;
        };
        let name = global
            .name
            .given(self.context)
            .filter(|_| function.blocks.is_empty())
            .unwrap_or_default();
        let number = || {
            result_type
                .shape()
                .or_else(|| arguments.iter().find_map(|argument| argument.ty.shape()))
        };
        // The functions of the library take any pointer, so their callers have nothing in common.
        let pointee = if name.contains("_half") {
            Some(Shape::HALF)
        } else if ["atom", "Atomic", "vload", "vstore"]
            .iter()
            .any(|part| name.contains(part))
        {
            number().filter(|shape| !shape.is_bool()).map(Shape::lane)
        } else if name.starts_with("llvm.") {
            None
        } else {
            for (argument, parameter) in arguments.iter().zip(&function.parameters) {
                self.join(
                    self.node(argument),
                    Some(self.pointees.local(callee, parameter.local)),
                );
            }
            return self.join(
                Some(self.pointees.global(callee)),
                result.filter(|_| result_type.is_pointer()),
            );
        };
        for argument in arguments.iter() {
            self.show(self.node(argument), pointee.map_or(Ty::Void, Ty::Number));
        }
    }
}
