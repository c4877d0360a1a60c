//! Deduces what each opaque pointer points to, from how it is used.
//!
//! Pointers that flow into each other, through phis, calls or memory, form a class. A pointer takes the first
//! pointee that its own uses show, or else that of its class. Union-find keeps this near to linear.

use super::steps::Path;
use crate::shape::Shape;
use crate::tree::{Cast, GlobalId, GlobalKind, Instruction, Kind, Local, Operand, Unit, Value};
use crate::types::Ty;
use koine_ir::Context;
use petgraph::unionfind::UnionFind;

/// A value that may be a pointer. That of a variable is its address, and that of a function its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Node(usize);

/// What holds for a class of pointers.
#[derive(Clone, Copy, Default)]
struct Class {
    pointee: Option<Ty>,
    /// A pointer that is stored where these point.
    stored: Option<Node>,
}

pub(crate) struct Pointees {
    /// By global: its node, which those of its locals follow.
    starts: Vec<usize>,
    /// By node: what its own uses show.
    own: Vec<Option<Ty>>,
    partition: UnionFind<usize>,
    /// By the node that represents each.
    classes: Vec<Class>,
}

impl Pointees {
    pub(super) fn deduce(context: &Context, unit: &Unit) -> Self {
        let mut starts = Vec::new();
        let mut count = 0;
        for global in &unit.globals {
            starts.push(count);
            count += 1;
            if let GlobalKind::Function(function) = &global.kind {
                count += function.names.len();
            }
        }
        let mut pointees = Self {
            starts,
            own: vec![None; count],
            partition: UnionFind::new(count),
            classes: vec![Class::default(); count],
        };
        let mut offsets = Vec::new();
        for &id in &unit.order {
            Survey {
                context,
                unit,
                id,
                pointees: &mut pointees,
                offsets: &mut offsets,
            }
            .run();
        }
        // An offset in bytes tells nothing, but what is found there is the best guess for its base.
        for offset in offsets.into_iter().rev() {
            if pointees.of(offset.base).is_none()
                && let Some(ty) = pointees.of(offset.result)
                && !ty.is_pointer()
            {
                pointees.show(offset.base, ty);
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
        self.own[node.0].or(self.class(node).pointee)
    }

    pub(super) fn stored_in(&self, node: Node) -> Option<Node> {
        self.class(node).stored
    }

    fn class(&self, node: Node) -> Class {
        self.classes[self.partition.find(node.0)]
    }

    fn class_mut(&mut self, node: Node) -> &mut Class {
        &mut self.classes[self.partition.find_mut(node.0)]
    }

    fn show(&mut self, node: Node, pointee: Ty) {
        self.own[node.0].get_or_insert(pointee);
        self.class_mut(node).pointee.get_or_insert(pointee);
    }

    /// Makes one class of two, and so of the pointers that are stored where they point.
    fn join(&mut self, mut first: Node, mut second: Node) {
        loop {
            let one = self.class(first);
            let other = self.class(second);
            if !self.partition.union(first.0, second.0) {
                return;
            }
            *self.class_mut(first) = Class {
                pointee: one.pointee.or(other.pointee),
                stored: one.stored.or(other.stored),
            };
            let (Some(stored), Some(other_stored)) = (one.stored, other.stored) else {
                return;
            };
            first = stored;
            second = other_stored;
        }
    }
}

/// A `getelementptr` over a constant number of bytes.
struct ByteOffset {
    base: Node,
    result: Node,
}

/// Gathers what one global shows.
struct Survey<'a> {
    context: &'a Context,
    unit: &'a Unit,
    id: GlobalId,
    pointees: &'a mut Pointees,
    offsets: &'a mut Vec<ByteOffset>,
}

impl Survey<'_> {
    fn run(&mut self) {
        let unit = self.unit;
        match &unit.globals[self.id.0].kind {
            GlobalKind::Variable(variable) => {
                self.show(Some(self.pointees.global(self.id)), variable.ty)
            }
            GlobalKind::Function(function) => {
                for parameter in &function.parameters {
                    if let Some(pointee) = parameter.pointee {
                        self.show(Some(self.pointees.local(self.id, parameter.local)), pointee);
                    }
                }
                for instruction in function.instructions() {
                    self.instruction(instruction);
                }
            }
            _ => {}
        }
    }

    fn node(&self, operand: &Operand) -> Option<Node> {
        match (operand.ty, &operand.value) {
            (Ty::Pointer(_), &Value::Local(local)) => Some(self.pointees.local(self.id, local)),
            (Ty::Pointer(_), &Value::Global(id)) => Some(self.pointees.global(id)),
            _ => None,
        }
    }

    fn show(&mut self, node: Option<Node>, pointee: Ty) {
        if let Some(node) = node
            && self.unit.types.layout(pointee).is_exact
        {
            self.pointees.show(node, pointee);
        }
    }

    fn join(&mut self, first: Option<Node>, second: Option<Node>) {
        if let (Some(first), Some(second)) = (first, second) {
            self.pointees.join(first, second);
        }
    }

    /// `value`, of the type `ty`, is loaded from `address` or stored there.
    fn transfer(&mut self, address: &Operand, ty: Ty, value: Option<Node>) {
        let address = self.node(address);
        match ty {
            Ty::Number(Shape::BOOL) => self.show(address, Ty::Number(Shape::BYTE)),
            _ => self.show(address, ty),
        }
        if let (Ty::Pointer(_), Some(address), Some(value)) = (ty, address, value) {
            let stored = *self.pointees.class_mut(address).stored.get_or_insert(value);
            self.pointees.join(stored, value);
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
                self.transfer(address, value.ty, self.node(value));
            }
            (Kind::ElementPointer, [base, offset])
                if instruction.ty == Ty::Number(Shape::BYTE) && offset.bits().is_some() =>
            {
                if let (Some(base), Some(result)) = (self.node(base), result) {
                    self.offsets.push(ByteOffset { base, result });
                }
            }
            (Kind::ElementPointer, [base, ..]) => {
                self.show(self.node(base), instruction.ty);
                if let Ok(path) = Path::of(&self.unit.types, instruction) {
                    self.show(result, path.end);
                }
            }
            (
                Kind::Phi
                | Kind::Select
                | Kind::Freeze
                | Kind::Cast(Cast::Bits | Cast::AddressSpace),
                operands,
            ) => {
                for operand in operands {
                    self.join(self.node(operand), result);
                }
            }
            (Kind::Return, [value]) => {
                self.join(Some(self.pointees.global(self.id)), self.node(value))
            }
            (Kind::Call, [callee, arguments @ ..]) => {
                if let Value::Global(callee) = callee.value {
                    self.call(
                        self.unit.resolved(callee),
                        arguments,
                        instruction.ty,
                        result,
                    );
                }
            }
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
        // The functions of the library take any pointer, so their callers have nothing in common.
        if !function.is_defined()
            && let Some(name) = global.name.given(self.context)
        {
            if name.contains("_half") {
                return self.show_all(arguments, Shape::HALF);
            }
            if ["atom", "Atomic", "vload", "vstore"]
                .iter()
                .any(|part| name.contains(part))
            {
                let first_number = arguments.iter().find_map(|argument| argument.ty.shape());
                if let Some(moved) = result_type.shape().or(first_number)
                    && !moved.is_bool()
                {
                    self.show_all(arguments, moved.lane());
                }
                return;
            }
            if name.starts_with("llvm.") {
                return;
            }
        }
        for (argument, parameter) in arguments.iter().zip(&function.parameters) {
            self.join(
                self.node(argument),
                Some(self.pointees.local(callee, parameter.local)),
            );
        }
        if result_type.is_pointer() {
            self.join(Some(self.pointees.global(callee)), result);
        }
    }

    fn show_all(&mut self, arguments: &[Operand], pointee: Shape) {
        for argument in arguments {
            self.show(self.node(argument), Ty::Number(pointee));
        }
    }
}
