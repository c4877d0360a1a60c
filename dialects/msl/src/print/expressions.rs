//! Expressions. A pointer is written in two ways: as a value, or as the place that it points to.

use super::Printer;
use super::types::runtime_element;
use crate::Function;
use crate::attributes::Modes;
use crate::library::Precedence::{Loose, Postfix, Prefix, Product, Sum};
use crate::library::{Form, Precedence};
use crate::ops::{Aggregate, Enumerant, MemberOf, Name, PointerCast, Subscript, TableValue};
use crate::types::{Interface, ResourceArray, TagKind};
use koine_core::ops::{Access, Constant, CoreOp, Let, Var};
use koine_core::types::{Pointer, Scalar, Shape, Struct, element};
use koine_ir::limits::with_stack;
use koine_ir::{Op, Type, Value};

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// Whether `op` gives its result a name.
pub(super) fn is_declared(op: Op<'_>) -> bool {
    op.is(Let::DEF) || op.is(Var::DEF)
}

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
        match value.defining_op().filter(|op| !op.is(Let::DEF)) {
            None => self.name(value.name()),
            Some(op) if !names_place(op) => self.expression(op, least),
            Some(_) if self.is_runtime_array(value) => self.place(value, least),
            Some(_) => self.grouped(Prefix, least, |printer| {
                printer.text("&").place(value, Postfix)
            }),
        }
    }

    fn grouped(
        &mut self,
        own: Precedence,
        least: Precedence,
        write: impl FnOnce(&mut Self) -> &mut Self,
    ) -> &mut Self {
        let (open, close) = if own < least { ("(", ")") } else { ("", "") };
        write(self.text(open)).text(close)
    }

    fn is_runtime_array(&self, pointer: Value<'_>) -> bool {
        Pointer::of(self.context, pointer.ty())
            .is_some_and(|found| runtime_element(self.context, found.pointee).is_some())
    }

    /// What `pointer` points to.
    pub(super) fn place(&mut self, pointer: Value<'_>, least: Precedence) -> &mut Self {
        match pointer.defining_op().filter(|&op| names_place(op)) {
            Some(op) if op.is(Var::DEF) => self.name(pointer.name()),
            Some(op) => self.expression(op, least),
            None if self.is_runtime_array(pointer) => self.operand(pointer, least),
            None => self.grouped(Prefix, least, |printer| {
                printer.text("*").operand(pointer, Postfix)
            }),
        }
    }

    pub(super) fn lane(&mut self, pointer: Value<'_>, index: Value<'_>) -> &mut Self {
        self.select(pointer, [Index::Computed(index)])
    }

    fn expression(&mut self, op: Op<'_>, least: Precedence) -> &mut Self {
        with_stack(|| match (Function::of(op), CoreOp::of(op)) {
            (Some(function), _) => {
                self.call(function, op, least);
            }
            (None, Some(core)) => {
                self.core_expression(core, least);
            }
            (None, None) => {
                self.own_expression(op);
            }
        });
        self
    }

    fn core_expression(&mut self, op: CoreOp<'_>, least: Precedence) -> &mut Self {
        match op {
            CoreOp::Constant(constant) => {
                let is_negative = Constant::number(constant.result()).is_some_and(|number| {
                    let scalar = number.scalar();
                    (scalar.is_signed() || scalar.is_float())
                        && number.bits() >> (scalar.width() - 1) & 1 == 1
                });
                let own = if is_negative { Prefix } else { Postfix };
                self.grouped(own, least, |printer| {
                    printer.constant(constant.value(), constant.result().ty())
                })
            }
            CoreOp::Load(load) => self.place(load.pointer(), least),
            CoreOp::VolatileLoad(load) => self.grouped(Prefix, least, |printer| {
                printer.volatile_place(load.pointer())
            }),
            CoreOp::PointerAt(cast) => self
                .text("reinterpret_cast<")
                .ty(cast.pointer().ty())
                .text(">(")
                .value(cast.address())
                .text(")"),
            CoreOp::LoadElement(load) => self.lane(load.pointer(), load.index()),
            CoreOp::Access(access) => self.access(access),
            CoreOp::Extract(extract) => self.select(
                extract.composite(),
                extract.indices().into_iter().map(Index::Fixed),
            ),
            CoreOp::Swizzle(swizzle) => {
                self.operand(swizzle.vector(), Postfix).text(".");
                swizzle
                    .lanes()
                    .into_iter()
                    .fold(self, |printer, lane| printer.text(LANES[lane as usize]))
            }
            CoreOp::Construct(new) => self.composite(new.result().ty(), |printer| {
                printer.list(new.elements(), Self::value);
            }),
            CoreOp::Bitcast(cast) => self
                .text("as_type<")
                .ty(cast.result().ty())
                .text(">(")
                .value(cast.value())
                .text(")"),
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
            self.text("reinterpret_cast<")
                .ty(ty)
                .text(">(")
                .value(op.operand(0))
                .text(")")
        } else {
            self.ty(ty).text("(").value(op.operand(0)).text(")")
        }
    }

    fn aggregate(&mut self, op: Aggregate<'_>) -> &mut Self {
        let structure = Struct::of(self.context, op.result().ty());
        let members = op.members().unwrap_or_default();
        self.composite(op.result().ty(), |printer| {
            printer.list(op.elements().enumerate(), |printer, (position, value)| {
                if let Some(member) =
                    structure.and_then(|structure| structure.member(members[position]))
                {
                    printer.text(".").name(member.name).text(" = ");
                }
                printer.value(value)
            });
        })
    }

    fn call(&mut self, function: Function, op: Op<'_>, least: Precedence) -> &mut Self {
        let arguments = |printer: &mut Self, skipped| {
            printer.text(function.name()).text("(");
            printer.list(
                op.operands().enumerate().skip(skipped),
                |printer, (index, value)| {
                    if function.takes_reference(index) {
                        printer.place(value, Loose)
                    } else {
                        printer.value(value)
                    }
                },
            );
            printer.text(")");
        };
        match function.form() {
            Form::Call if self.is_precise(function, op) => arguments(self.text("precise::"), 0),
            Form::Call => arguments(self, 0),
            Form::Method => arguments(self.operand(op.operand(0), Postfix).text("."), 1),
            Form::Prefix(token) => {
                self.operator(op, Prefix, least, |printer| {
                    printer.text(token).operand(op.operand(0), Postfix)
                });
            }
            Form::Infix(token, own) => {
                let is_comparison = op.result(0).ty() != op.operand(0).ty();
                let (left, right) = match own {
                    Sum => (Sum, Product),
                    Product => (Product, Prefix),
                    _ if is_comparison => (Sum, Sum),
                    _ => (Prefix, Prefix),
                };
                self.operator(op, own, least, |printer| {
                    printer
                        .operand(op.operand(0), left)
                        .text(" ")
                        .text(token)
                        .text(" ")
                        .operand(op.operand(1), right)
                });
            }
        }
        self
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
        match Scalar::of(self.context, op.result(0).ty())
            .filter(|scalar| scalar.is_integer() && scalar.width() < 32)
        {
            Some(narrow) => write(self.scalar(narrow).text("(")).text(")"),
            None => self.grouped(own, least, write),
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
        for (position, index) in indices.into_iter().enumerate() {
            ty = self.step(
                ty,
                index,
                if has_arrow && position == 0 {
                    "->"
                } else {
                    "."
                },
            );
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
        let member = Struct::of(context, ty)
            .and_then(|found| found.member(position))
            .map(|member| (member.name, member.ty));
        let member = member.or_else(|| {
            Interface::of(context, ty)?
                .members
                .get(position as usize)
                .map(|member| (member.name, member.ty))
        });
        if let Some((name, ty)) = member {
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
