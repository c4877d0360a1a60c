//! The SPIR-V type of each LLVM type.
//!
//! An integer of an odd width, such as `i33`, is kept in the next width that SPIR-V has, with zeros above it.
//! A vector of a length that SPIR-V lacks is a struct of shorter ones.

use super::pointees::Node;
use super::{Lowered, Shared};
use crate::types::{Definition, Scalar, Shape, Ty};
use koine_ir::limits::with_stack;
use koine_ir::{Attr, Context, Param, Type};
use koine_spirv::attributes::decoration_key;
use koine_spirv::grammar::{
    AccessQualifier, Capability, Decoration, Dim, ImageFormat, StorageClass, op,
};
use koine_spirv::types::{
    Array, Image, ImageArrayed, ImageDepth, ImageSamplerUse, ImageSampling, Member, Pointer,
    SampledImage, Struct, regular,
};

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

pub(super) fn struct_type(context: &Context, members: &[Type], is_packed: bool) -> Type {
    let members: Vec<_> = members
        .iter()
        .map(|&ty| Member {
            ty,
            decorations: Attr::EMPTY_DICTIONARY,
        })
        .collect();
    let packed = Attr::EMPTY_DICTIONARY.with_entry(
        context,
        decoration_key(Decoration::CPacked),
        is_packed.then_some(Attr::UNIT),
    );
    Struct::build(context, None, &members, packed).expect("only an identity can clash")
}

impl Shared<'_> {
    pub(super) fn pointer(&self, pointee: Type, class: StorageClass) -> Type {
        Pointer::new(pointee, class).to_type(self.context)
    }

    /// The type of a value. A pointer points to bytes.
    pub(super) fn ty(&mut self, ty: Ty) -> Lowered<Type> {
        if let Some(&known) = self.types.get(&ty) {
            return Ok(known);
        }
        let lacking = |shared: &Self| {
            shared.error(format!(
                "SPIR-V has no values of the type {}",
                shared.unit.types.describe(ty)
            ))
        };
        let lowered = with_stack(|| self.first_lower(ty))?.ok_or_else(|| lacking(self))?;
        self.types.insert(ty, lowered);
        Ok(lowered)
    }

    /// The type of the value at `node`. A pointer points to what has been deduced.
    pub(super) fn deduced(&mut self, ty: Ty, node: Option<Node>) -> Lowered<Type> {
        self.deduced_within(ty, node, INDIRECTIONS)
    }

    /// The type that memory is read and written as, where the pointer at `node` points to a `ty`.
    pub(super) fn deduced_contents(&mut self, ty: Ty, node: Option<Node>) -> Lowered<Type> {
        let layout = self.unit.types.layout(ty);
        if layout.has_split_vector {
            // Its pieces are smaller than LLVM's vector, so only bytes keep the size.
            let size = u32::try_from(layout.size)
                .map_err(|_| self.error("this type is too large to be split"))?;
            return Ok(Array::new(self.context, Type::I8, size.max(1), None).to_type(self.context));
        }
        self.deduced_within(
            ty,
            node.and_then(|node| self.pointees.stored_in(node)),
            INDIRECTIONS - 1,
        )
    }

    fn deduced_within(&mut self, ty: Ty, node: Option<Node>, levels: usize) -> Lowered<Type> {
        let found = node
            .filter(|_| levels != 0)
            .and_then(|node| Some((node, self.pointees.of(node)?)));
        let (Ty::Pointer(class), Some((node, pointee))) = (ty, found) else {
            return self.ty(ty);
        };
        self.ty(ty)?;
        let pointee = self.deduced_within(pointee, self.pointees.stored_in(node), levels - 1);
        // A pointee that SPIR-V lacks is an error only where it is used.
        Ok(self.pointer(pointee.unwrap_or(Type::I8), class))
    }

    fn first_lower(&mut self, ty: Ty) -> Lowered<Option<Type>> {
        let context = self.context;
        let unit = self.unit;
        Ok(match (ty, unit.types.definition(ty)) {
            (Ty::Number(shape), _) => {
                if shape.lane() == Shape::HALF {
                    self.need(Capability::Float16Buffer);
                }
                Some(shape_type(context, shape))
            }
            (Ty::Split(shape), _) => {
                let pieces = shape
                    .pieces()
                    .into_iter()
                    .map(|piece| self.ty(Ty::Number(piece)));
                Some(struct_type(
                    context,
                    &pieces.collect::<Lowered<Vec<_>>>()?,
                    false,
                ))
            }
            (Ty::Pointer(class), _) => {
                (class != StorageClass::Input).then(|| self.pointer(Type::I8, class))
            }
            (_, Some(&Definition::Array { element, length })) => {
                Some(Array::new(context, self.ty(element)?, length.max(1), None).to_type(context))
            }
            (_, Some(Definition::Struct { members, is_packed })) => {
                let members = members
                    .iter()
                    .map(|&member| self.ty(member))
                    .collect::<Lowered<Vec<_>>>()?;
                Some(struct_type(context, &members, *is_packed))
            }
            (
                _,
                Some(Definition::Handle {
                    name,
                    types,
                    numbers,
                }),
            ) => self.handle(name, types, numbers),
            _ => None,
        })
    }

    fn handle(&mut self, name: &str, types: &[Ty], numbers: &[u32]) -> Option<Type> {
        let context = self.context;
        match (name, types, numbers) {
            ("Image" | "SignedImage", [Ty::Void], _) => {
                self.image(numbers).map(|image| image.to_type(context))
            }
            ("SampledImage", [Ty::Void], _) => {
                let image = self
                    .image(numbers)
                    .filter(|image| image.dim != Dim::Buffer)?;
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
            ("Pipe", [], &[access @ 0..=2]) => {
                regular(context, op::TypePipe, &[Param::Enum(access)])
            }
            _ => None,
        }
    }

    /// `numbers` are the operands of `OpTypeImage`, of which OpenCL has only some.
    fn image(&mut self, numbers: &[u32]) -> Option<Image> {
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
        self.need(if access == AccessQualifier::ReadWrite {
            Capability::ImageReadWrite
        } else {
            Capability::ImageBasic
        });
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
}
