//! Decides what each global of the source becomes.

use crate::lift::globals::{Global, Globals, VariableId, pointer_of, space};
use crate::lift::handles::{self, Usage};
use crate::lift::interface;
use crate::lift::layout::element_type;
use crate::lift::names::{given_name, name_of};
use crate::lift::overrides::Size;
use crate::lift::plan::{GlobalUse, Plan};
use crate::lift::refusal::{Refusal, invalid, lacks};
use crate::lift::surroundings::{Implicit, Surroundings};
use crate::lift::types::{Types, array};
use koine_core::attributes::{Binding, BuiltinValue, Io};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AccessMode, AddressSpace, BindingArray, Length, Pointer};
use koine_ir::{Context, Location, Type};
use koine_spirv::attributes::ConstantValue;
use koine_spirv::attributes::Decorations;
use koine_spirv::grammar::{Decoration, MemoryModel};
use koine_spirv::ops::{GlobalVariable, SpirvModule};
use koine_spirv::types as spirv;

/// Declares the globals that `plan` reaches, and those that the source does without.
pub(super) fn all<'a>(
    source: SpirvModule<'a>,
    surroundings: &Surroundings<'a>,
    plan: &Plan<'_>,
    names: &mut Symbols<'_>,
) -> (Globals<'a>, Implicit) {
    let mut declarer = Declarer {
        context: source.context(),
        types: Types::new(surroundings),
        names,
        globals: Globals::new(source.context()),
        is_all_coherent: source.memory_model() == MemoryModel::Vulkan,
    };
    for global in source.children().filter_map(GlobalVariable::of) {
        if let Some(&used) = plan.globals.get(&global.sym_name()) {
            let lifted = declarer.declare(global, used);
            declarer.globals.record(global.sym_name(), lifted);
        }
    }
    let implicit = declarer.implicit(plan, source.location());
    (declarer.globals, implicit)
}

struct Declarer<'a, 'd, 's> {
    context: &'a Context,
    types: Types<'d>,
    names: &'d mut Symbols<'s>,
    globals: Globals<'a>,
    /// Vulkan's memory model says at each access whether others must see it. Core says that of a resource.
    is_all_coherent: bool,
}

impl<'a> Declarer<'a, '_, '_> {
    fn declare(&mut self, source: GlobalVariable<'a>, used: GlobalUse) -> Result<Global, Refusal> {
        match space(pointer_of(source).storage_class)? {
            space @ (AddressSpace::In | AddressSpace::Out) => {
                let node = interface::take_apart(
                    source,
                    space,
                    &mut self.types,
                    self.names,
                    &mut self.globals,
                );
                Ok(Global::Interface(node))
            }
            space @ (AddressSpace::Private | AddressSpace::Workgroup) => {
                self.memory(source, space, used)
            }
            space => self.resource(source, space, used),
        }
    }

    fn implicit(&mut self, plan: &Plan<'_>, location: Location) -> Implicit {
        let variables = self.globals.variables();
        let has_workgroup_memory = variables
            .iter()
            .any(|variable| variable.new.pointer.space == AddressSpace::Workgroup);
        let flag = Pointer::new(AddressSpace::Private, Type::I1);
        let is_killed = self.globals.add(self.names, "is_killed", flag, location);
        let mut is_demoted = None;
        if plan.asks_for_helper || self.globals.has_helper_builtin() {
            is_demoted = Some(self.globals.add(self.names, "is_demoted", flag, location));
        }
        Implicit {
            is_killed,
            is_demoted,
            helper_invocation: self.input(BuiltinValue::HelperInvocation, Type::I1, location),
            subgroup_invocation: self.input(
                BuiltinValue::SubgroupInvocationId,
                Type::UI32,
                location,
            ),
            subgroup_size: self.input(BuiltinValue::SubgroupSize, Type::UI32, location),
            has_workgroup_memory,
            demotes: plan.demotes,
        }
    }

    fn input(&mut self, value: BuiltinValue, ty: Type, location: Location) -> VariableId {
        let pointer = Pointer::new(AddressSpace::In, ty);
        self.globals
            .builtin(self.names, None, pointer, Io::builtin(value), location)
    }

    /// An override can size an array that is a whole variable, as long as that is only indexed.
    fn length(&self, ty: Type, used: GlobalUse) -> Result<Length, Refusal> {
        if !used.is_used_whole
            && let Some(array) = spirv::Array::of(self.context, ty)
            && let Size::Override(name) = self.types.surroundings.overrides.size(array.length)?
        {
            return Ok(Length::Override(name));
        }
        self.types.length(ty)
    }

    /// A private or workgroup variable.
    fn memory(
        &mut self,
        source: GlobalVariable<'a>,
        space: AddressSpace,
        used: GlobalUse,
    ) -> Result<Global, Refusal> {
        let context = self.context;
        let decorations = Decorations::of(*source);
        if space == AddressSpace::Workgroup && decorations.has(Decoration::Aliased) {
            return Err(lacks("workgroup variables that share their memory"));
        }
        let ty = pointer_of(source).pointee;
        let start = source.initial_reference();
        let has_value = start
            .is_some_and(|start| ConstantValue::of(context, start) != Some(ConstantValue::Null));
        let pointee = if let Some(found) = spirv::Array::of(context, ty)
            && found.length.as_symbol(context).is_some()
            && !has_value
            && !used.is_used_whole
        {
            array(
                context,
                self.types.lift(found.element)?,
                self.length(ty, used)?,
                None,
            )?
        } else {
            self.types.lift(ty)?
        };
        let id = self.globals.add(
            self.names,
            name_of(*source),
            Pointer::new(space, pointee),
            (*source).location(),
        );
        self.globals[id].new.uninitialized = start.is_none();
        if has_value {
            self.globals[id].initialized = Some(source);
        }
        let usage = Usage {
            is_volatile: decorations.has(Decoration::Volatile),
            ..Usage::default()
        };
        Ok(Global::Whole(id, usage))
    }

    /// A buffer, an image or a sampler, or an array of one of those.
    fn resource(
        &mut self,
        source: GlobalVariable<'a>,
        mut space: AddressSpace,
        used: GlobalUse,
    ) -> Result<Global, Refusal> {
        let context = self.context;
        let decorations = Decorations::of(*source);
        let ty = pointer_of(source).pointee;
        let element = element_type(context, ty);
        let each = element.unwrap_or(ty);
        let block = spirv::Struct::of(context, each);
        if space == AddressSpace::Uniform
            && let Some(block) = block
            && Decorations::new(context, block.decorations).has(Decoration::BufferBlock)
        {
            space = AddressSpace::Storage;
        }

        let mut pointee = self.resource_type(each, space, used.usage)?;
        if element.is_some() {
            let length = self.length(ty, used)?;
            pointee = BindingArray {
                element: pointee,
                length,
            }
            .ty(context);
        }
        let mut pointer = Pointer::new(space, pointee);
        let mut usage = used.usage;
        if space == AddressSpace::Storage {
            let is_read_only = decorations.has(Decoration::NonWritable)
                || block.is_some_and(|block| has_no_writable_member(context, block));
            usage = Usage {
                writes: !is_read_only,
                ..Usage::default()
            };
            pointer.access = if is_read_only {
                AccessMode::Read
            } else {
                AccessMode::ReadWrite
            };
        }
        let content = self.types.surroundings.buffer_types.get(each);
        usage.is_volatile = decorations.has(Decoration::Volatile) || content.is_volatile;

        let binding = binding(source, space)?;
        let id = self.globals.add(
            self.names,
            &resource_name(source, block),
            pointer,
            (*source).location(),
        );
        let new = &mut self.globals[id].new;
        new.binding = binding;
        new.coherent = decorations.has(Decoration::Coherent)
            || content.is_coherent
            || usage.is_volatile
            || usage.writes && self.is_all_coherent;
        new.aliased =
            binding.is_some() && (decorations.has(Decoration::Aliased) || content.is_aliased);
        new.input_attachment = decorations.number(Decoration::InputAttachmentIndex);
        Ok(Global::Whole(id, usage))
    }

    fn resource_type(
        &mut self,
        ty: Type,
        space: AddressSpace,
        usage: Usage,
    ) -> Result<Type, Refusal> {
        if handles::is_handle(self.context, ty) {
            return handles::lift(self.context, ty, usage);
        }
        let lifted = self.types.lift(ty)?;
        if space == AddressSpace::Handle {
            return Err(lacks("uniforms that are not in a block"));
        }
        Ok(lifted)
    }
}

fn has_no_writable_member(context: &Context, block: spirv::Struct<'_>) -> bool {
    block
        .members()
        .all(|member| Decorations::new(context, member.decorations).has(Decoration::NonWritable))
}

fn binding(source: GlobalVariable<'_>, space: AddressSpace) -> Result<Option<Binding>, Refusal> {
    if space == AddressSpace::PushConstant {
        return Ok(None);
    }
    let Some(number) = source.binding() else {
        return Err(invalid("a resource has no binding"));
    };
    Ok(Some(Binding {
        group: source.descriptor_set().unwrap_or(0),
        number,
    }))
}

/// GLSL lets a block go without a name of its own. It is then called after its type.
fn resource_name(source: GlobalVariable<'_>, block: Option<spirv::Struct<'_>>) -> String {
    if given_name(*source).is_none()
        && let Some(identity) = block.and_then(|block| block.identity)
        && let Some(type_name) = koine_spirv::given_symbol_name(identity.as_str(source.context()))
    {
        return uncapitalized(type_name);
    }
    name_of(*source).to_owned()
}

/// `Camera` is `camera`, and `UBO` is `ubo`.
fn uncapitalized(name: &str) -> String {
    let mut letters = name.chars();
    match letters.next() {
        Some(first) if name.contains(char::is_lowercase) => {
            format!("{}{}", first.to_lowercase(), letters.as_str())
        }
        _ => name.to_lowercase(),
    }
}
