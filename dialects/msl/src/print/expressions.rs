//! Expressions. A pointer is written in two ways: as a value, or as the place that it points to.

use super::Printer;
use super::types::runtime_element;
use crate::Function;
use crate::attributes::Modes;
use crate::library::Precedence::{Loose, Postfix, Prefix, Product, Sum};
use crate::library::{Form, Precedence};
use crate::ops::{
    Aggregate, Enumerant, MayOverlap, MemberOf, Name, PointerCast, Subscript, TableValue,
};
use crate::types::{Interface, ResourceArray, TagKind};
use koine_core::Number;
use koine_core::ops::{Access, Constant, CoreOp, Let, Var};
use koine_core::types::{Pointer, Scalar, Shape, Struct, element};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Op, Text, Type, Value};

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// Whether `op` gives a pointer by naming a place.
fn names_place(op: Op<'_>) -> bool {
    let selects = op.is(Access::DEF) || op.is(MemberOf::DEF);
    op.is(Var::DEF) || selects && Pointer::of(op.context(), op.operand(0).ty()).is_some()
}

/// One step into a composite.
#[derive(Clone, Copy)]
pub(super) enum Index<'a> {
    Fixed(u32),
    Computed(Value<'a>),
}

impl Printer<'_> {
    pub(super) fn value(&mut self, value: Value<'_>) -> &mut Self {
        self.operand(value, Loose)
    }

    /// An op whose result nothing uses, or that has none.
    pub(super) fn unused(&mut self, op: Op<'_>) -> &mut Self {
        match op.results().next() {
            Some(result) => self.operand(result, Postfix),
            None => self.expression(op, Loose),
        }
    }

    /// Writes `value` so that it binds at least as tightly as `least`.
    pub(super) fn operand(&mut self, value: Value<'_>, least: Precedence) -> &mut Self {
        let op = match value.defining_op() {
            Some(op) if !op.is(Let::DEF) => op,
            _ => return self.name(value.name()),
        };
        if !names_place(op) {
            return self.expression(op, least);
        }
        if self.is_runtime_array(value) {
            return self.place(value, least);
        }
        self.grouped(Prefix, least, |printer| {
            printer.text("&").place(value, Postfix)
        })
    }

    fn grouped(
        &mut self,
        own: Precedence,
        least: Precedence,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        if own < least {
            write(self.text("(")).text(")")
        } else {
            write(self)
        }
    }

    fn is_runtime_array(&self, pointer: Value<'_>) -> bool {
        Pointer::of(self.context, pointer.ty())
            .is_some_and(|found| runtime_element(self.context, found.pointee).is_some())
    }

    /// What `pointer` points to.
    pub(super) fn place(&mut self, pointer: Value<'_>, least: Precedence) -> &mut Self {
        match pointer.defining_op() {
            Some(op) if op.is(Var::DEF) => self.name(pointer.name()),
            Some(op) if names_place(op) => self.expression(op, least),
            _ if self.is_runtime_array(pointer) => self.operand(pointer, least),
            _ => self.grouped(Prefix, least, |printer| {
                printer.text("*").operand(pointer, Postfix)
            }),
        }
    }

    pub(super) fn lane(&mut self, pointer: Value<'_>, index: Value<'_>) -> &mut Self {
        self.select(pointer, [Index::Computed(index)])
    }

    fn expression(&mut self, op: Op<'_>, least: Precedence) -> &mut Self {
        with_stack(|| {
            if let Some(function) = Function::of(op) {
                self.call(function, op, least);
            } else if let Some(core) = CoreOp::of(op) {
                self.core_expression(core, least);
            } else {
                self.own_expression(op);
            }
        });
        self
    }

    fn core_expression(&mut self, op: CoreOp<'_>, least: Precedence) -> &mut Self {
        match op {
            CoreOp::Constant(constant) => {
                let is_negative = Constant::number(constant.result()).is_some_and(has_minus_sign);
                let own = if is_negative { Prefix } else { Postfix };
                self.grouped(own, least, |printer| {
                    printer.constant(constant.value(), constant.result().ty())
                })
            }
            CoreOp::Load(load) => self.place(load.pointer(), least),
            CoreOp::VolatileLoad(load) => self.grouped(Prefix, least, |printer| {
                printer.volatile_place(load.pointer())
            }),
            CoreOp::PointerAt(cast) => {
                self.cast("reinterpret_cast", cast.pointer().ty(), cast.address())
            }
            CoreOp::LoadElement(load) => self.lane(load.pointer(), load.index()),
            CoreOp::Access(access) => self.access(access),
            CoreOp::Extract(extract) => self.select(
                extract.composite(),
                extract.indices().into_iter().map(Index::Fixed),
            ),
            CoreOp::Swizzle(swizzle) => {
                self.operand(swizzle.vector(), Postfix).text(".");
                for lane in swizzle.lanes() {
                    self.text(LANES[lane as usize]);
                }
                self
            }
            CoreOp::Construct(new) => {
                self.open_composite(new.result().ty());
                self.list(new.elements(), Self::value);
                self.close_composite(new.result().ty())
            }
            CoreOp::Bitcast(cast) => self.cast("as_type", cast.result().ty(), cast.value()),
            CoreOp::Call(call) => self
                .name(call.callee())
                .text("(")
                .list(call.arguments(), Self::value)
                .text(")"),
            CoreOp::OverrideValue(constant) => self.name(constant.source()),
            _ => unreachable!("the verifier lets no other op of core be an expression"),
        }
    }

    fn own_expression(&mut self, op: Op<'_>) -> &mut Self {
        let ty = op.result(0).ty();
        if let Some(member) = MemberOf::of(op) {
            self.select(member.base(), [Index::Fixed(member.index())])
        } else if let Some(subscript) = Subscript::of(op) {
            let is_wrapped =
                ResourceArray::is_argument_buffer(self.context, subscript.array().ty());
            self.operand(subscript.array(), Postfix)
                .text("[")
                .value(subscript.index());
            self.text(if is_wrapped { "].value" } else { "]" })
        } else if let Some(aggregate) = Aggregate::of(op) {
            self.aggregate(aggregate)
        } else if let Some(name) = Enumerant::of(op).map(Enumerant::constant) {
            if matches!(name.kind(), TagKind::MemFlags | TagKind::Component) {
                self.tag(name.kind()).text("::");
            }
            self.text(Name::DEF.name_of(name.value()).unwrap_or_default())
        } else if let Some(table) = TableValue::of(op) {
            self.name(table.source())
        } else if op.is(PointerCast::DEF) {
            self.cast("reinterpret_cast", ty, op.operand(0))
        } else if op.is(MayOverlap::DEF) {
            self.text("may_overlap(").value(op.operand(0)).text(")")
        } else {
            self.ty(ty).text("(").value(op.operand(0)).text(")")
        }
    }

    /// `keyword<ty>(value)`
    pub(super) fn cast(&mut self, keyword: &str, ty: Type, value: Value<'_>) -> &mut Self {
        self.text(keyword).text("<").ty(ty).text(">");
        self.text("(").value(value).text(")")
    }

    fn aggregate(&mut self, op: Aggregate<'_>) -> &mut Self {
        let ty = op.result().ty();
        let structure = Struct::of(self.context, ty);
        let members = op.members().unwrap_or_default();
        self.open_composite(ty);
        for (position, value) in op.elements().enumerate() {
            if position > 0 {
                self.text(", ");
            }
            if let Some(structure) = structure
                && let Some(member) = structure.member(members[position])
            {
                self.text(".").name(member.name).text(" = ");
            }
            self.value(value);
        }
        self.close_composite(ty)
    }

    fn call(&mut self, function: Function, op: Op<'_>, least: Precedence) {
        match function.form() {
            Form::Call => {
                if self.is_precise(function, op) {
                    self.text("precise::");
                }
                self.name_and_arguments(function, op, 0);
            }
            Form::Method => {
                self.operand(op.operand(0), Postfix).text(".");
                self.name_and_arguments(function, op, 1);
            }
            Form::Prefix(token) => self.operator(op, Prefix, least, |printer| {
                printer.text(token).operand(op.operand(0), Postfix)
            }),
            Form::Infix(token, own) => {
                self.operator(op, own, least, |printer| printer.infix(op, token, own))
            }
        }
    }

    /// The arguments are the operands of `op` from `first` on.
    fn name_and_arguments(&mut self, function: Function, op: Op<'_>, first: usize) {
        self.text(function.name()).text("(");
        for (index, value) in op.operands().enumerate().skip(first) {
            if index > first {
                self.text(", ");
            }
            if function.takes_reference(index) {
                self.place(value, Loose);
            } else {
                self.value(value);
            }
        }
        self.text(")");
    }

    fn infix(&mut self, op: Op<'_>, token: &str, own: Precedence) -> &mut Self {
        let is_comparison = op.result(0).ty() != op.operand(0).ty();
        let (left, right) = match own {
            Sum => (Sum, Product),
            Product => (Product, Prefix),
            _ if is_comparison => (Sum, Sum),
            _ => (Prefix, Prefix),
        };
        self.operand(op.operand(0), left);
        self.text(" ").text(token).text(" ");
        self.operand(op.operand(1), right)
    }

    /// The pragma for safe math leaves the choice of variant to a flag of the compiler, so each call makes it.
    fn is_precise(&self, function: Function, call: Op<'_>) -> bool {
        function.has_fast_variant()
            && !self.modes.contains(Modes::FAST_MATH)
            && Shape::of(self.context, call.result(0).ty())
                .is_some_and(|shape| shape.scalar == Scalar::F32)
    }

    /// C++ makes an `int` of a narrower scalar, so such a result is converted back.
    fn operator(
        &mut self,
        op: Op<'_>,
        own: Precedence,
        least: Precedence,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) {
        match Scalar::of(self.context, op.result(0).ty()) {
            Some(scalar) if scalar.is_integer() && scalar.width() < 32 => {
                write(self.scalar(scalar).text("(")).text(")")
            }
            _ => self.grouped(own, least, write),
        };
    }

    /// A part of `base`, or of what it points to.
    pub(super) fn select<'a>(
        &mut self,
        base: Value<'_>,
        indices: impl IntoIterator<Item = Index<'a>>,
    ) -> &mut Self {
        let context = self.context;
        let pointee = Pointer::of(context, base.ty()).map(|pointer| pointer.pointee);
        let has_members = |ty| {
            Struct::of(context, ty).is_some() || ty.params_of(context, Interface::DEF).is_some()
        };
        let has_arrow =
            pointee.is_some_and(has_members) && !base.defining_op().is_some_and(names_place);
        if pointee.is_none() || has_arrow {
            self.operand(base, Postfix)
        } else {
            self.place(base, Postfix)
        };
        let mut ty = pointee.unwrap_or(base.ty());
        let mut dot = if has_arrow { "->" } else { "." };
        for index in indices {
            ty = self.step(ty, index, dot);
            dot = ".";
        }
        self
    }

    /// Writes one selector, and gives the type that it selects.
    fn step(&mut self, ty: Type, index: Index<'_>, dot: &str) -> Type {
        let context = self.context;
        let fixed = match index {
            Index::Fixed(index) => Some(index),
            Index::Computed(value) => {
                Constant::number(value).and_then(|number| number.as_int().try_into().ok())
            }
        };
        let position = fixed.unwrap_or(0);
        if let Some((name, ty)) = member(context, ty, position) {
            self.text(dot).name(name);
            return ty;
        }
        match (fixed, index) {
            (Some(lane), _) if ty.as_vector(context).is_some_and(|(lanes, _)| lane < lanes) => {
                self.text(".").text(LANES[lane as usize])
            }
            (None, Index::Computed(value)) => self.text("[").value(value).text("]"),
            _ => self.text("[").integer(position).text("]"),
        };
        element(context, ty, 0).map_or(Type::NONE, |found| found.ty)
    }
}

/// The name and the type of a member of a struct or an interface.
fn member(context: &Context, ty: Type, index: u32) -> Option<(Text, Type)> {
    if let Some(structure) = Struct::of(context, ty) {
        let member = structure.member(index)?;
        return Some((member.name, member.ty));
    }
    let interface = Interface::of(context, ty)?;
    let member = interface.members.get(index as usize)?;
    Some((member.name, member.ty))
}

fn has_minus_sign(number: Number) -> bool {
    let scalar = number.scalar();
    let top_bit = number.bits() >> (scalar.width() - 1);
    (scalar.is_signed() || scalar.is_float()) && top_bit == 1
}
