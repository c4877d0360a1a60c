//! The SPIR-V type of each LLVM type.
//!
//! An integer of an odd width, such as `i33`, is kept in the next width that SPIR-V has, with zeros above it.
//! A vector of a length that SPIR-V lacks is a struct of shorter ones.

use super::needs::Needs;
use super::pointees::{Node, Pointees};
use super::refusal::Refusal;
use crate::shape::{Scalar, Shape};
use crate::types::{Definition, Ty, Types};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Param, Type};
use koine_spirv::attributes::NewDecorations;
use koine_spirv::grammar::{
    AccessQualifier, Capability, Decoration, Dim, ImageFormat, StorageClass, op,
};
use koine_spirv::types::{
    Image, ImageArrayed, ImageDepth, ImageSamplerUse, ImageSampling, Member, Pointer, SampledImage,
    Struct, regular,
};
use rustc_hash::FxHashMap;

/// How many levels of pointers to pointers are deduced. A pointer can point to itself.
const INDIRECTIONS: usize = 3;

pub(super) fn shape_type(context: &Context, shape: Shape) -> Type {
    let lane = match (shape.scalar, shape.native_width()) {
        (Scalar::Int(1), _) => Type::I1,
        (Scalar::Int(_), 8) => Type::I8,
        (Scalar::Int(_), 16) => Type::I16,
        (Scalar::Int(_), 32) => Type::I32,
        (Scalar::Int(_), _) => Type::I64,
        (Scalar::Float(_), 16) => Type::F16,
        (Scalar::Float(_), 32) => Type::F32,
        (Scalar::Float(_), _) => Type::F64,
    };
    if shape.lanes == 1 {
        lane
    } else {
        Type::vector(context, shape.lanes, lane)
    }
}

pub(super) fn pointer_type(context: &Context, pointee: Type, class: StorageClass) -> Type {
    Pointer::new(pointee, class).to_type(context)
}

pub(super) fn array_type(context: &Context, element: Type, length: u32) -> Type {
    koine_spirv::types::Array::new(context, element, length, None).to_type(context)
}

pub(super) fn struct_type(context: &Context, types: &[Type], is_packed: bool) -> Type {
    let mut members = Vec::new();
    for &ty in types {
        members.push(Member {
            ty,
            decorations: Attr::EMPTY_DICTIONARY,
        });
    }
    let decorations = NewDecorations::new(context)
        .flag(Decoration::CPacked, is_packed)
        .to_dictionary();
    Struct::build(context, None, &members, decorations).expect("only an identity can clash")
}

/// Whether a generic pointer can point into `class`.
pub(super) fn is_part_of_generic(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::Function | StorageClass::Workgroup | StorageClass::CrossWorkgroup
    )
}

/// Lowers types, and remembers them. A new one may add to `needs`.
pub(super) struct TypeMap<'a> {
    context: &'a Context,
    source: &'a Types,
    pointees: &'a Pointees,
    known: FxHashMap<Ty, Type>,
}

impl<'a> TypeMap<'a> {
    pub(super) fn new(context: &'a Context, source: &'a Types, pointees: &'a Pointees) -> Self {
        Self {
            context,
            source,
            pointees,
            known: FxHashMap::default(),
        }
    }

    pub(super) fn lower(&mut self, ty: Ty, needs: &mut Needs) -> Result<Type, Refusal> {
        if let Some(&known) = self.known.get(&ty) {
            return Ok(known);
        }
        let lowered = with_stack(|| self.lower_new(ty, needs))?;
        self.known.insert(ty, lowered);
        Ok(lowered)
    }

    pub(super) fn deduced(
        &mut self,
        ty: Ty,
        node: Option<Node>,
        needs: &mut Needs,
    ) -> Result<Type, Refusal> {
        self.deduced_within(ty, node, INDIRECTIONS, needs)
    }

    pub(super) fn deduced_contents(
        &mut self,
        ty: Ty,
        node: Option<Node>,
        needs: &mut Needs,
    ) -> Result<Type, Refusal> {
        let layout = self.source.layout(ty);
        if layout.has_split_vector {
            // Its pieces are smaller than LLVM's vector, so only bytes keep the size.
            let Ok(size) = u32::try_from(layout.size) else {
                return Err(Refusal::new("this type is too large to be split"));
            };
            return Ok(array_type(self.context, Type::I8, size.max(1)));
        }
        let stored = node.and_then(|node| self.pointees.stored_in(node));
        self.deduced_within(ty, stored, INDIRECTIONS - 1, needs)
    }

    fn deduced_within(
        &mut self,
        ty: Ty,
        node: Option<Node>,
        levels: usize,
        needs: &mut Needs,
    ) -> Result<Type, Refusal> {
        let plain = self.lower(ty, needs)?;
        if levels > 0
            && let Ty::Pointer(class) = ty
            && let Some(node) = node
            && let Some(pointee) = self.pointees.of(node)
            // A pointee that SPIR-V lacks is an error only where it is used.
            && let Ok(pointee) = self.deduced_within(pointee, self.pointees.stored_in(node), levels - 1, needs)
        {
            return Ok(pointer_type(self.context, pointee, class));
        }
        Ok(plain)
    }

    fn lower_new(&mut self, ty: Ty, needs: &mut Needs) -> Result<Type, Refusal> {
        let context = self.context;
        let source = self.source;
        let lacking = || {
            Refusal::new(format!(
                "SPIR-V has no values of the type {}",
                source.describe(ty)
            ))
        };
        match (ty, source.definition(ty)) {
            (Ty::Number(shape), _) => {
                if shape.lane() == Shape::HALF {
                    needs.add(Capability::Float16Buffer);
                }
                Ok(shape_type(context, shape))
            }
            (Ty::Split(shape), _) => {
                let pieces: Vec<_> = shape.pieces().into_iter().map(Ty::Number).collect();
                self.structure(&pieces, false, needs)
            }
            (Ty::Pointer(class), _) if class != StorageClass::Input => {
                Ok(pointer_type(context, Type::I8, class))
            }
            (_, Some(&Definition::Array { element, length })) => Ok(array_type(
                context,
                self.lower(element, needs)?,
                length.max(1),
            )),
            (_, Some(Definition::Struct { members, is_packed })) => {
                self.structure(members, *is_packed, needs)
            }
            (
                _,
                Some(Definition::Handle {
                    name,
                    types,
                    numbers,
                }),
            ) => handle(context, name, types, numbers, needs).ok_or_else(lacking),
            _ => Err(lacking()),
        }
    }

    fn structure(
        &mut self,
        members: &[Ty],
        is_packed: bool,
        needs: &mut Needs,
    ) -> Result<Type, Refusal> {
        let mut lowered = Vec::new();
        for &member in members {
            lowered.push(self.lower(member, needs)?);
        }
        Ok(struct_type(self.context, &lowered, is_packed))
    }
}

/// The type `target("spirv.name", types..., numbers...)`.
fn handle(
    context: &Context,
    name: &str,
    types: &[Ty],
    numbers: &[u32],
    needs: &mut Needs,
) -> Option<Type> {
    match (name, types, numbers) {
        ("Image" | "SignedImage", [Ty::Void], _) => Some(image(numbers, needs)?.to_type(context)),
        ("SampledImage", [Ty::Void], _) => {
            let image = image(numbers, needs)?;
            if image.dim == Dim::Buffer {
                return None;
            }
            Some(
                SampledImage {
                    image: image.to_type(context),
                }
                .to_type(context),
            )
        }
        ("Sampler", [], []) => regular(context, op::TypeSampler, &[]),
        ("Event", [], []) => regular(context, op::TypeEvent, &[]),
        ("DeviceEvent", [], []) => regular(context, op::TypeDeviceEvent, &[]),
        ("Queue", [], []) => regular(context, op::TypeQueue, &[]),
        ("ReserveId", [], []) => regular(context, op::TypeReserveId, &[]),
        ("Pipe", [], &[access @ 0..=2]) => regular(context, op::TypePipe, &[Param::Enum(access)]),
        _ => None,
    }
}

/// `numbers` are the operands of `OpTypeImage`, of which OpenCL has only some.
fn image(numbers: &[u32], needs: &mut Needs) -> Option<Image> {
    let &[
        dim @ (0..=2 | 5),
        depth @ 0..=1,
        arrayed @ 0..=1,
        multisampled @ 0..=1,
        0,
        0,
        access @ 0..=2,
    ] = numbers
    else {
        return None;
    };
    let access = AccessQualifier(access);
    match access {
        AccessQualifier::ReadWrite => needs.add(Capability::ImageReadWrite),
        _ => needs.add(Capability::ImageBasic),
    }
    Some(Image {
        sampled_type: Type::NONE,
        dim: Dim(dim),
        depth: if depth == 1 {
            ImageDepth::IsDepth
        } else {
            ImageDepth::NoDepth
        },
        arrayed: if arrayed == 1 {
            ImageArrayed::Arrayed
        } else {
            ImageArrayed::NonArrayed
        },
        sampling: if multisampled == 1 {
            ImageSampling::MultiSampled
        } else {
            ImageSampling::SingleSampled
        },
        sampler_use: ImageSamplerUse::SamplerUnknown,
        format: ImageFormat::Unknown,
        access: Some(access),
    })
}
