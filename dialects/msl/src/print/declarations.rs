//! Function constants, structs, tables, and the heads of functions.

use super::Printer;
use super::types::runtime_element;
use crate::attributes::Member;
use crate::attributes::{Attribute, Modes, Role};
use crate::ops::Table;
use crate::types::{Interface, ResourceArray};
use koine_core::attributes::Stage;
use koine_core::ops::{Func, Override, WorkgroupExtent};
use koine_core::types::{AddressSpace, Array, CoreType, Struct, TextureKind};
use koine_ir::{Context, Text, Type};

/// A head with more parameters has one on each line.
const PARAMETERS_ON_A_LINE: usize = 4;

/// The struct that holds each element of an argument buffer. Metal can point to a resource only inside one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ArgumentSlot {
    Plain,
    /// Its member is in the raster order group. On the parameter that would order only the reading of the table.
    Ordered,
}

impl ArgumentSlot {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Plain => "argument_slot",
            Self::Ordered => "ordered_argument_slot",
        }
    }
}

impl Printer<'_> {
    pub(super) fn function_constant(&mut self, constant: Override<'_>) {
        self.text("constant ")
            .ty(constant.value_type())
            .text(" ")
            .name(constant.sym_name());
        self.text(" [[function_constant(")
            .integer(constant.constant_id().unwrap_or(0))
            .text(")]];\n");
    }

    pub(super) fn table(&mut self, table: Table<'_>) {
        self.text("\nconstant ")
            .ty(table.value_type())
            .text(" ")
            .name(table.sym_name());
        self.text(" = ")
            .constant(table.value(), table.value_type())
            .text(";\n");
    }

    /// `types` are structs, interfaces and argument buffers.
    pub(super) fn declare_types(&mut self, types: &[Type]) {
        if self.modes.contains(Modes::ALIASING) {
            self.text("\ntemplate <typename T>\nstruct __attribute__((may_alias)) aliased {\n  T value;\n};\n");
        }
        if self.modes.contains(Modes::OVERLAPS) {
            self.text("\ntemplate <typename T>\nstatic T may_overlap(T pointer) {\n");
            self.text("  volatile T hidden = pointer;\n  return hidden;\n}\n");
        }
        let mut slots = Vec::new();
        for &ty in types {
            if !ResourceArray::is_argument_buffer(self.context, ty) {
                self.declare_struct(ty);
                continue;
            }
            let slot = self.argument_slot(ty);
            if !slots.contains(&slot) {
                slots.push(slot);
                self.text("\ntemplate <typename T>\nstruct ")
                    .text(slot.name());
                self.text(" {\n  T value");
                if slot == ArgumentSlot::Ordered {
                    self.text(" [[raster_order_group(0)]]");
                }
                self.text(";\n};\n");
            }
        }
    }

    pub(super) fn argument_slot(&self, argument_buffer: Type) -> ArgumentSlot {
        if self.has_interlock && is_shared_memory(self.context, argument_buffer) {
            ArgumentSlot::Ordered
        } else {
            ArgumentSlot::Plain
        }
    }

    fn declare_struct(&mut self, ty: Type) {
        let context = self.context;
        self.text("\nstruct ").ty(ty).text(" {\n");
        if let Some(structure) = Struct::of(context, ty) {
            for member in structure.members() {
                match runtime_element(context, member.ty) {
                    Some(element) => self.member(member.name, element, &[], Some(1)),
                    None => self.member(member.name, member.ty, &[], None),
                }
            }
        } else if let Some(interface) = Interface::of(context, ty) {
            for Member {
                name,
                ty,
                attributes,
            } in interface.members
            {
                match Array::of(context, ty) {
                    Some(array) => {
                        self.member(name, array.element, &attributes, array.length.fixed())
                    }
                    None => self.member(name, ty, &attributes, None),
                }
            }
        }
        self.text("};\n");
    }

    /// With a `length` it is an array of C's kind.
    fn member(&mut self, name: Text, ty: Type, attributes: &[Attribute], length: Option<u32>) {
        self.text("  ")
            .ty(ty)
            .text(" ")
            .name(name)
            .attributes(attributes);
        if let Some(length) = length {
            self.text(if attributes.is_empty() { "[" } else { " [" })
                .integer(length)
                .text("]");
        }
        self.text(";\n");
    }

    fn attributes(&mut self, attributes: &[Attribute]) -> &mut Self {
        if attributes.is_empty() {
            return self;
        }
        self.text(" [[")
            .list(attributes.iter().copied(), Self::attribute)
            .text("]]")
    }

    fn attribute(&mut self, attribute: Attribute) -> &mut Self {
        let role = attribute.role;
        match (role, attribute.number, attribute.component) {
            (Role::DepthAny, ..) => self.text("depth(any)"),
            (Role::DepthGreater, ..) => self.text("depth(greater)"),
            (Role::DepthLess, ..) => self.text("depth(less)"),
            (_, None, _) => self.text(role.name()),
            (Role::Clip, Some(number), _) => self.text("user(clip").integer(number).text(")"),
            (Role::Cull, Some(number), _) => self.text("user(cull").integer(number).text(")"),
            (Role::Location, Some(number), None | Some(0)) => {
                self.text("user(locn").integer(number).text(")")
            }
            (_, Some(number), Some(lane)) => self
                .text("user(locn")
                .integer(number)
                .text("_")
                .integer(lane)
                .text(")"),
            (_, Some(number), None) => self.text(role.name()).text("(").integer(number).text(")"),
        }
    }

    pub(super) fn function(&mut self, function: Func<'_>) {
        self.has_result = function.result_type().is_some();
        self.text("\n");
        if let Some(threads) = thread_count(function) {
            self.text("[[max_total_threads_per_threadgroup(")
                .integer(threads)
                .text(")]]\n");
        }
        if function.early_fragment_tests() {
            self.text("[[early_fragment_tests]]\n");
        }
        self.text(match function.stage() {
            Some(Stage::Vertex) => "vertex ",
            Some(Stage::Fragment) => "fragment ",
            Some(Stage::Compute) => "kernel ",
            None => "static ",
        });
        match function.result_type() {
            Some(ty) => self.ty(ty),
            None => self.text("void"),
        };
        self.text(" ").name(function.sym_name()).text("(");
        self.parameters(function);
        self.text(") ").block(function.block()).text("\n");
    }

    fn parameters(&mut self, function: Func<'_>) {
        let parameters = function.block().arguments();
        let has_line_each = parameters.len() > PARAMETERS_ON_A_LINE;
        for (index, parameter) in parameters.enumerate() {
            if index > 0 {
                self.text(if has_line_each { "," } else { ", " });
            }
            if has_line_each {
                self.text("\n    ");
            }
            let ty = parameter.ty();
            self.ty(ty).text(" ").name(parameter.name());
            if function.is_entry_point()
                && let Some(attribute) = Attribute::of_parameter(function, index)
            {
                let is_ordered = function.interlocked()
                    && is_shared_memory(self.context, ty)
                    && !ResourceArray::is_argument_buffer(self.context, ty);
                self.text(" [[").attribute(attribute);
                if is_ordered {
                    self.text(", raster_order_group(0)");
                }
                self.text("]]");
            }
        }
    }
}

/// Whether other fragments can write what a parameter of the type `ty` stands for.
fn is_shared_memory(context: &Context, ty: Type) -> bool {
    match CoreType::of(context, ResourceArray::element_or_self(context, ty)) {
        Some(CoreType::Pointer(pointer)) => pointer.space == AddressSpace::Storage,
        Some(CoreType::Texture(texture)) => texture.kind == TextureKind::Storage,
        _ => false,
    }
}

/// How many threads a threadgroup of `function` has, if no function constant can change that.
fn thread_count(function: Func<'_>) -> Option<u32> {
    let mut count = 1_u32;
    for extent in function.workgroup_size()? {
        let WorkgroupExtent::Fixed(size) = extent else {
            return None;
        };
        count = count.checked_mul(size)?;
    }
    Some(count)
}
