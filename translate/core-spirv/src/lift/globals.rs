//! Variables at module scope. Each is declared beforehand, and enters the result only if a function uses it.

use crate::lift::Unplaced;
use crate::lift::handles::{self, Usage};
use crate::lift::interface::Node;
use crate::lift::layout::element_and_stride;
use crate::lift::notes::{Notes, given_name, name_of};
use crate::lift::overrides::Size;
use crate::lift::plan::GlobalUse;
use crate::lift::refusal::{invalid, lacks, lacks_named};
use crate::lift::types::{Types, array};
use koine_core::NewGlobal;
use koine_core::attributes::Binding;
use koine_core::transforms::support::Symbols;
use koine_core::types::{AccessMode, AddressSpace, BindingArray, Length, Pointer};
use koine_ir::{Attr, Context, Location, Op, Text, Type};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::grammar::{Decoration, StorageClass};
use koine_spirv::ops::{GlobalVariable, INITIAL_VALUE};
use koine_spirv::types as spirv;
use rustc_hash::FxHashMap;
use std::sync::atomic::AtomicBool;

/// The position of a [`Variable`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct VariableId(usize);

/// A global of the result.
pub(super) struct Variable<'a> {
    pub(super) new: NewGlobal,
    /// The type of a pointer to it.
    pub(super) ty: Type,
    pub(super) location: Location,
    /// The global of the source whose initializer it has.
    pub(super) initialized: Option<GlobalVariable<'a>>,
    pub(super) is_used: AtomicBool,
}

/// What a global of the source has become.
pub(super) enum Global {
    Whole(VariableId, Usage),
    Interface(Node),
}

#[derive(Default)]
pub(super) struct Globals<'a> {
    pub(super) variables: Vec<Variable<'a>>,
    /// What cannot be lifted is an error only where it is used.
    pub(super) lifted: FxHashMap<Text, Unplaced<Global>>,
    /// Vulkan lets an entry point have each builtin once, so equal ones share a variable.
    pub(super) builtins: FxHashMap<(Type, Attr), VariableId>,
}

impl<'a> std::ops::Index<VariableId> for Globals<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0]
    }
}

/// The constant or the symbol that `global` starts as.
pub(super) fn initializer(global: Op<'_>) -> Option<Attr> {
    global.attr("initializer").or(global.attr(INITIAL_VALUE))
}

pub(super) fn pointer_of(global: GlobalVariable<'_>) -> spirv::Pointer {
    spirv::Pointer::of(global.context(), global.r#type()).expect("a verified global is a pointer")
}

pub(super) fn space(class: StorageClass) -> Unplaced<AddressSpace> {
    Ok(match class {
        StorageClass::Function => AddressSpace::Function,
        StorageClass::Private => AddressSpace::Private,
        StorageClass::Workgroup => AddressSpace::Workgroup,
        StorageClass::Uniform => AddressSpace::Uniform,
        StorageClass::StorageBuffer => AddressSpace::Storage,
        StorageClass::PushConstant => AddressSpace::PushConstant,
        StorageClass::UniformConstant => AddressSpace::Handle,
        StorageClass::Input => AddressSpace::In,
        StorageClass::Output => AddressSpace::Out,
        other => return Err(lacks_named("storage class", other)),
    })
}

/// Declares the globals of one module.
pub(super) struct Declarer<'a, 'd, 's, 't> {
    pub(super) context: &'a Context,
    pub(super) types: Types<'t>,
    pub(super) names: &'d mut Symbols<'s>,
    pub(super) globals: Globals<'a>,
    /// Vulkan's memory model says at each access whether others must see it. Core says that of a resource.
    pub(super) is_all_coherent: bool,
}

impl<'a> Declarer<'a, '_, '_, '_> {
    pub(super) fn add(
        &mut self,
        name: &str,
        pointer: Pointer,
        location: Location,
    ) -> (VariableId, &mut Variable<'a>) {
        let new = NewGlobal::new(self.names.fresh_name(name), pointer);
        let ty = pointer.ty(self.context);
        let id = VariableId(self.globals.variables.len());
        (
            id,
            self.globals.variables.push_mut(Variable {
                new,
                ty,
                location,
                initialized: None,
                is_used: false.into(),
            }),
        )
    }

    pub(super) fn declare(&mut self, source: GlobalVariable<'a>, used: GlobalUse) {
        let lifted = space(pointer_of(source).storage_class).and_then(|space| match space {
            AddressSpace::In | AddressSpace::Out => {
                Ok(Global::Interface(self.interface(source, space)))
            }
            AddressSpace::Private | AddressSpace::Workgroup => self.memory(source, space, used),
            _ => self.resource(source, space, used),
        });
        self.globals.lifted.insert(source.sym_name(), lifted);
    }

    /// An override can size an array that is a whole variable, as long as that is only indexed.
    fn length(&self, ty: Type, used: GlobalUse) -> Unplaced<Length> {
        let reference = spirv::Array::of(self.context, ty)
            .map(|array| array.length)
            .filter(|_| !used.is_used_whole);
        match reference
            .map(|reference| self.types.surroundings.overrides.size(reference))
            .transpose()?
        {
            Some(Size::Override(name)) => Ok(Length::Override(name)),
            _ => self.types.length(ty),
        }
    }

    fn memory(
        &mut self,
        source: GlobalVariable<'a>,
        space: AddressSpace,
        used: GlobalUse,
    ) -> Unplaced<Global> {
        let context = self.context;
        let ty = pointer_of(source).pointee;
        let start = initializer(*source);
        if space == AddressSpace::Workgroup && Notes::of(*source).has(Decoration::Aliased) {
            return Err(lacks("workgroup variables that share their memory"));
        }
        let has_value = start
            .is_some_and(|start| ConstantValue::of(context, start) != Some(ConstantValue::Null));
        let is_open = |found: &spirv::Array| {
            found.length.as_symbol(context).is_some() && !has_value && !used.is_used_whole
        };
        let pointee = match spirv::Array::of(context, ty).filter(is_open) {
            Some(found) => array(
                context,
                self.types.lift(found.element)?,
                self.length(ty, used)?,
                None,
            )?,
            None => self.types.lift(ty)?,
        };
        let (id, variable) = self.add(
            name_of(*source),
            Pointer::new(space, pointee),
            (*source).location(),
        );
        variable.new.uninitialized = start.is_none();
        variable.initialized = has_value.then_some(source);
        let is_volatile = Notes::of(*source).has(Decoration::Volatile);
        Ok(Global::Whole(
            id,
            Usage {
                is_volatile,
                ..Usage::default()
            },
        ))
    }

    fn resource(
        &mut self,
        source: GlobalVariable<'a>,
        mut space: AddressSpace,
        used: GlobalUse,
    ) -> Unplaced<Global> {
        let context = self.context;
        let ty = pointer_of(source).pointee;
        let notes = Notes::of(*source);
        let element = element_and_stride(context, ty).map(|(element, _)| element);
        let each = element.unwrap_or(ty);
        let mut usage = used.usage;
        let block = spirv::Struct::of(context, each);
        if block.is_some_and(|block| {
            Notes::new(context, block.decorations).has(Decoration::BufferBlock)
        }) {
            space = if space == AddressSpace::Uniform {
                AddressSpace::Storage
            } else {
                space
            };
        }
        let mut pointee = match handles::is_handle(context, each) {
            true => handles::lift(context, each, usage)?,
            false if space == AddressSpace::Handle => {
                return self
                    .types
                    .lift(each)
                    .and(Err(lacks("uniforms that are not in a block")));
            }
            false => self.types.lift(each)?,
        };
        if element.is_some() {
            pointee = BindingArray {
                element: pointee,
                length: self.length(ty, used)?,
            }
            .ty(context);
        }
        let mut pointer = Pointer::new(space, pointee);
        if space == AddressSpace::Storage {
            let is_read_only = |member: spirv::Member| {
                Notes::new(context, member.decorations).has(Decoration::NonWritable)
            };
            let is_written = !notes.has(Decoration::NonWritable)
                && !block.is_some_and(|found| found.members().all(is_read_only));
            usage = Usage {
                writes: is_written,
                ..Usage::default()
            };
            pointer.access = if is_written {
                AccessMode::ReadWrite
            } else {
                AccessMode::Read
            };
        }
        let binding = match (space, source.binding()) {
            (AddressSpace::PushConstant, _) => None,
            (_, Some(number)) => Some(Binding {
                group: source.descriptor_set().unwrap_or(0),
                number,
            }),
            (_, None) => return Err(invalid("a resource has no binding")),
        };
        let content = self.types.surroundings.buffer_types.get(each);
        usage.is_volatile = notes.has(Decoration::Volatile) || content.is_volatile;
        let is_marked_coherent = notes.has(Decoration::Coherent) || content.is_coherent;
        let is_coherent =
            is_marked_coherent || usage.is_volatile || usage.writes && self.is_all_coherent;
        let (id, Variable { new, .. }) =
            self.add(&resource_name(source, block), pointer, (*source).location());
        new.binding = binding;
        new.coherent = is_coherent;
        new.input_attachment = notes.number(Decoration::InputAttachmentIndex);
        Ok(Global::Whole(id, usage))
    }
}

/// GLSL lets a block go without a name of its own. It is then called after its type.
fn resource_name(source: GlobalVariable<'_>, block: Option<spirv::Struct<'_>>) -> String {
    let of_type = || koine_spirv::given_symbol_name(block?.identity?.as_str(source.context()));
    match (given_name(*source), of_type()) {
        (None, Some(name)) if !name.contains(char::is_lowercase) => name.to_lowercase(),
        (None, Some(name)) => name
            .chars()
            .take(1)
            .flat_map(char::to_lowercase)
            .chain(name.chars().skip(1))
            .collect(),
        _ => name_of(*source).into(),
    }
}
