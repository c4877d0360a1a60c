//! Metal's address spaces, and the types that core lacks.

use crate::attributes::Member;
use crate::ops::Table;
use koine_core::attributes::Interpolation;
use koine_core::ops::CoreModule;
use koine_core::types::{self as core, CoreType, Scalar, Shape, Struct};
use koine_ir::limits::with_stack;
use koine_ir::{Context, Dimension, Op, Text, Type};
use rustc_hash::FxHashSet;

/// An address space of Metal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddressSpace {
    /// One invocation.
    Thread,
    /// One workgroup.
    Threadgroup,
    /// A buffer that may be written.
    Device,
    /// A buffer that no invocation writes.
    Constant,
}

impl AddressSpace {
    /// The one that core's `space` stands for. Metal cannot point to handles, inputs, outputs or texels.
    pub const fn of(space: core::AddressSpace) -> Option<Self> {
        use core::AddressSpace::{
            Device, Function, Handle, In, Out, Private, PushConstant, Storage, Texel, Uniform,
            Workgroup,
        };
        match space {
            Function | Private => Some(Self::Thread),
            Workgroup => Some(Self::Threadgroup),
            Storage | Device => Some(Self::Device),
            Uniform | PushConstant => Some(Self::Constant),
            Handle | In | Out | Texel => None,
        }
    }

    /// Its keyword.
    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Thread => "thread",
            Self::Threadgroup => "threadgroup",
            Self::Device => "device",
            Self::Constant => "constant",
        }
    }
}

koine_ir::enums! {
    /// An enumeration or a small class of Metal's library.
    pub TagKind = "msl.tag_kind" {
        MemoryOrder as "memory_order",
        MemFlags as "mem_flags",
        ThreadScope as "thread_scope",
        Component as "component",
        SimdVote as "simd_vote",
        Bias as "bias",
        Level as "level",
        Gradient2d as "gradient2d",
        Gradient3d as "gradient3d",
        GradientCube as "gradientcube",
    }
}

koine_ir::types! {
    /// A vector that has the size of its lanes and the alignment of one, such as `packed_float3`.
    pub Packed = "msl.packed"(lanes: u32, scalar: Type) {
        verify(|packed, context| match Scalar::of(context, packed.scalar) {
            Some(scalar) if !scalar.is_bool() && (2..=4).contains(&packed.lanes) => Ok(()),
            _ => Err("a packed vector has 2 to 4 numbers".into()),
        }),
        shaped(|_, params| {
            let lanes = params.first()?.as_int()?.try_into().ok()?;
            Some((vec![Dimension::Fixed(lanes)], params.get(1)?.as_type()?))
        }),
    }

    /// An array of textures, samplers or pointers to buffers, as a value. Without a length it is a pointer to an
    /// argument buffer that holds them.
    pub ResourceArray = "msl.resource_array"(element: Type, length: Option<u32>) {
        verify(|array, context| match CoreType::of(context, array.element) {
            Some(CoreType::Texture(_) | CoreType::Sampler(_) | CoreType::Pointer(_)) if array.length != Some(0) => Ok(()),
            _ => Err("it holds one or more textures, samplers or pointers".into()),
        }),
    }

    /// An input of a fragment that can be read at any place in the pixel.
    pub Interpolant = "msl.interpolant"(value: Type, interpolation: Interpolation) {
        verify(|input, context| match Shape::of(context, input.value) {
            Some(shape) if shape.scalar.is_float() && input.interpolation != Interpolation::Flat => Ok(()),
            _ => Err("it holds floats that are not flat".into()),
        }),
    }

    /// A struct of the inputs or the outputs of an entry point, whose members have attributes.
    pub Interface = "msl.interface"(name: Text, members: Vec<Member>) {
        verify(|interface, _| match interface.members.len() {
            1..=Interface::MOST_MEMBERS => Ok(()),
            _ => Err(format!("it has 1 to {} members", Interface::MOST_MEMBERS)),
        }),
        alias(|context, ty| Interface::of(context, ty).map_or("", |found| found.name.as_str(context)).into()),
    }

    /// A value that only the library's functions take or give.
    pub Tag = "msl.tag"(kind: TagKind) {}
}

impl Packed {
    /// The packed form of a vector.
    pub fn like(context: &Context, vector: Shape) -> Type {
        Self {
            lanes: vector.lanes,
            scalar: vector.scalar.ty(context),
        }
        .build(context)
    }

    /// The vector that `ty` is the packed form of.
    pub fn shape(context: &Context, ty: Type) -> Option<Shape> {
        let Self { lanes, scalar } = Self::of(context, ty)?;
        Some(Scalar::of(context, scalar)?.lanes(lanes))
    }
}

impl ResourceArray {
    /// Whether `ty` is one that has no length.
    pub fn is_argument_buffer(context: &Context, ty: Type) -> bool {
        Self::of(context, ty).is_some_and(|array| array.length.is_none())
    }

    /// The type of one resource of `ty`: its element, or `ty` itself if it is no array.
    pub fn element_or_self(context: &Context, ty: Type) -> Type {
        Self::of(context, ty).map_or(ty, |array| array.element)
    }

    /// How many slots a parameter of the type `ty` takes.
    pub fn slot_count(context: &Context, ty: Type) -> u32 {
        Self::of(context, ty)
            .and_then(|array| array.length)
            .unwrap_or(1)
    }
}

impl Interface {
    /// The most members that one may have, which is more than any device takes.
    pub const MOST_MEMBERS: usize = 256;
}

impl TagKind {
    /// The `!msl.tag` of this kind.
    pub fn ty(self, context: &Context) -> Type {
        Tag { kind: self }.build(context)
    }
}

/// Whether `ty` is a vector, packed or not.
pub(crate) fn is_vector(context: &Context, ty: Type) -> bool {
    ty.as_vector(context).is_some() || Packed::of(context, ty).is_some()
}

/// The names in the declaration of a struct or an interface.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// That of the type.
    pub name: Text,
    /// Those of its members.
    pub members: Vec<Text>,
}

impl Declaration {
    /// The declaration that `ty` needs, if it needs one.
    pub fn of(context: &Context, ty: Type) -> Option<Self> {
        if let Some(structure) = Struct::of(context, ty) {
            let members = structure.members().map(|member| member.name).collect();
            return Some(Self {
                name: structure.name(),
                members,
            });
        }
        let interface = Interface::of(context, ty)?;
        let members = interface.members.iter().map(|member| member.name).collect();
        Some(Self {
            name: interface.name,
            members,
        })
    }
}

/// The types that `ty` is made of or points to.
pub fn parts(context: &Context, ty: Type) -> Vec<Type> {
    match CoreType::of(context, ty) {
        Some(CoreType::Array(array)) => vec![array.element],
        Some(CoreType::BindingArray(array)) => vec![array.element],
        Some(CoreType::Pointer(pointer)) => vec![pointer.pointee],
        Some(CoreType::Struct(structure)) => structure.members().map(|member| member.ty).collect(),
        Some(_) => Vec::new(),
        None if let Some(interface) = Interface::of(context, ty) => {
            interface.members.iter().map(|member| member.ty).collect()
        }
        None if let Some(array) = ResourceArray::of(context, ty) => vec![array.element],
        None => Vec::new(),
    }
}

/// Each type that `module` uses, once and after its [parts], with the first op that needs it.
pub fn used_in<'a>(module: CoreModule<'a>) -> Vec<(Type, Op<'a>)> {
    let mut found = Found {
        seen: FxHashSet::default(),
        in_order: Vec::new(),
    };
    for (ty, user) in module.value_types() {
        found.add(ty, user);
    }
    for table in module.children().filter_map(Table::of) {
        found.add(table.value_type(), *table);
    }
    found.in_order
}

struct Found<'a> {
    seen: FxHashSet<Type>,
    in_order: Vec<(Type, Op<'a>)>,
}

impl<'a> Found<'a> {
    fn add(&mut self, ty: Type, user: Op<'a>) {
        if self.seen.insert(ty) {
            with_stack(|| {
                for part in parts(user.context(), ty) {
                    self.add(part, user);
                }
            });
            self.in_order.push((ty, user));
        }
    }
}
