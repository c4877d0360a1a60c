//! A Metal shader cannot ask how large a buffer is, so the host passes the sizes in a buffer of their own.
//!
//! A function that takes a pointer to a runtime-sized array takes its length too, if any function asks for one so.
//! An array of buffers that has no length gets two words there: the address of a list of their sizes.

use crate::input::portable_module;
use koine_core::attributes::Binding;
use koine_core::builtins::{Binary, Resource};
use koine_core::ops::{Access, AddressOf, Call, CoreModule, Func, Global, Let, PointerAt};
use koine_core::transforms::support::{Symbols, add_parameter, parameter_values};
use koine_core::types::{
    AccessMode, AddressSpace, Array, BindingArray, CoreType, Length, Pointer, Scalar,
};
use koine_core::{Build, FunctionParameter, NewGlobal, References};
use koine_ir::declare::{Flag, Key};
use koine_ir::transform::{Pass, PassOptions, Rewriter};
use koine_ir::{Builder, Context, Diagnostic, Module, Op, OpId, Text, Type, ValueId};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) static PASS: Pass = Pass::new(
    "msl-array-length",
    "Works out the lengths of runtime-sized arrays from a buffer of sizes.",
    run,
)
.hidden();

/// On the global that holds the sizes.
pub(crate) const BUFFER_SIZES: Key<Flag> = Key::new("msl.buffer_sizes");
/// On a storage buffer: the place of its size.
pub(crate) const SIZE_INDEX: Key<Option<u32>> = Key::new("msl.size_index");

/// The runtime-sized array that ends a buffer.
#[derive(Clone, Copy)]
struct Tail {
    offset: u32,
    stride: u32,
    /// How many buffers there are, if they are an array.
    buffers: Option<Length>,
}

fn tail(context: &Context, pointer: Type) -> Option<Tail> {
    let mut ty = Pointer::of(context, pointer)?.pointee;
    let mut offset = 0_u32;
    let mut buffers = None;
    loop {
        match CoreType::of(context, ty)? {
            CoreType::Array(Array {
                length: Length::Runtime,
                stride,
                ..
            }) => {
                return Some(Tail {
                    offset,
                    stride,
                    buffers,
                });
            }
            CoreType::BindingArray(array) => {
                ty = array.element;
                buffers = Some(array.length);
            }
            CoreType::Struct(structure) => {
                let last = structure.last_member()?;
                ty = last.ty;
                offset = offset.saturating_add(last.offset);
            }
            _ => return None,
        }
    }
}

/// A global that ends in a runtime-sized array.
#[derive(Clone, Copy)]
struct Buffer {
    op: OpId,
    tail: Tail,
    /// The place of its size, of the first of them, or of their address.
    size_index: u32,
    has_sizes_at_address: bool,
}

/// What buffers have in common if they share their words among the sizes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SizePlace {
    binding: Option<Binding>,
    is_at_address: bool,
}

/// Where the length of the array behind a pointer comes from.
#[derive(Clone, Copy)]
enum Source {
    Parameter(ValueId),
    Buffer(Buffer),
    /// One of an array of buffers, at this index.
    Element(Buffer, ValueId),
}

struct Sizes {
    global: NewGlobal,
    buffers: FxHashMap<Text, Buffer>,
    passes_lengths: bool,
}

fn asks_length(op: Op<'_>) -> bool {
    Resource::of(op) == Some(Resource::ArrayLength)
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = portable_module(module)?;
    if !found.may_have(|def| def == Resource::ArrayLength.def())
        || found.find_ops(asks_length).is_empty()
    {
        return Ok(());
    }
    let passes_lengths = found.functions().any(may_ask_about_parameter);
    let (buffers, count) = place_sizes(found)?;

    let mut symbols = Symbols::of(module)?;
    for buffer in buffers.values() {
        symbols.set(buffer.op, SIZE_INDEX, Some(buffer.size_index));
    }
    let global = add_sizes_global(&mut symbols, count);
    let sizes = Sizes {
        global,
        buffers,
        passes_lengths,
    };
    for function in symbols.function_ids() {
        let is_entry = symbols.function(function).is_entry_point();
        let added = sizes.rewrite(&mut symbols.edit(function), is_entry)?;
        symbols.extend_signature(function, &added);
    }
    Ok(())
}

fn may_ask_about_parameter(function: Func<'_>) -> bool {
    let mut types = function.parameter_types().iter();
    if !types.any(|&ty| tail(function.context(), ty).is_some()) {
        return false;
    }
    let mut asks = false;
    function.walk(&mut |op| asks |= asks_length(op));
    asks
}

/// Whether `global` is an array of buffers that has no length.
fn is_open_ended(global: Global<'_>) -> bool {
    BindingArray::of(global.context(), global.pointer().pointee)
        .is_some_and(|array| array.length == Length::Runtime)
}

/// For each buffer that ends in a runtime-sized array and that an entry point reaches, whether that entry point has
/// an open-ended array at its binding. The host gives an address then, and otherwise the sizes themselves.
fn beside_open_ended(module: CoreModule<'_>) -> Result<FxHashMap<OpId, bool>, Diagnostic> {
    let mut found = FxHashMap::default();
    // Following the references walks every function, and few modules have such an array.
    if !module.globals().any(is_open_ended) {
        return Ok(found);
    }
    let references = References::of(module)?;
    for entry in module.entry_points() {
        let reached = references.globals_of(entry);
        let mut open_ended = FxHashSet::default();
        for &global in &reached {
            if is_open_ended(global) {
                open_ended.insert(global.binding());
            }
        }
        for global in reached {
            if tail(module.context(), global.pointer_type()).is_none() {
                continue;
            }
            let is_beside = open_ended.contains(&global.binding());
            let earlier = *found.entry(global.id()).or_insert(is_beside);
            global.require(
                earlier == is_beside,
                "shares its binding with an array that has no length in only some entry points, \
                 so Metal cannot be given its size",
            )?;
        }
    }
    Ok(found)
}

/// The buffers by name, and how many sizes they need in all. Views of one binding share theirs.
fn place_sizes(module: CoreModule<'_>) -> Result<(FxHashMap<Text, Buffer>, u32), Diagnostic> {
    let is_beside = beside_open_ended(module)?;
    let mut sized = Vec::new();
    let mut counts = FxHashMap::default();
    for global in module.globals() {
        let Some(tail) = tail(module.context(), global.pointer_type()) else {
            continue;
        };
        let place = SizePlace {
            binding: global.binding(),
            is_at_address: is_open_ended(global) || is_beside.get(&global.id()) == Some(&true),
        };
        let own_count = tail.buffers.and_then(Length::fixed).unwrap_or(1);
        let count = counts.entry(place).or_insert(1);
        *count = own_count.max(*count);
        sized.push((global, tail, place));
    }

    let mut buffers = FxHashMap::default();
    let mut starts = FxHashMap::default();
    let mut total = 0_u32;
    for (global, tail, place) in sized {
        if let Some(count) = counts.remove(&place) {
            let count = if place.is_at_address { 2 } else { count };
            starts.insert(place, total);
            total = total.saturating_add(count);
        }
        let buffer = Buffer {
            op: global.id(),
            tail,
            size_index: starts[&place],
            has_sizes_at_address: place.is_at_address,
        };
        buffers.insert(global.sym_name(), buffer);
    }
    Ok((buffers, total))
}

fn add_sizes_global(symbols: &mut Symbols<'_>, count: u32) -> NewGlobal {
    let context = symbols.context;
    let array = Array::new(context, Type::UI32, Length::Fixed(count.max(1)));
    let pointer = Pointer::new(AddressSpace::PushConstant, array.ty(context));
    let global = NewGlobal::new(symbols.fresh_name("buffer_sizes"), pointer);
    let op = global.insert(&mut symbols.at_start());
    symbols.set(op, BUFFER_SIZES, true);
    global
}

type Sources = FxHashMap<ValueId, Source>;

impl Sizes {
    /// Gives the parameters that it added.
    fn rewrite(
        &self,
        function: &mut Rewriter<'_>,
        is_entry: bool,
    ) -> Result<Vec<FunctionParameter>, Diagnostic> {
        let mut sources = Sources::default();
        let mut added = Vec::new();
        for parameter in parameter_values(function) {
            if !is_entry && self.is_passed_with_length(function, parameter) {
                let length = add_parameter(function, "length", Type::UI32);
                sources.insert(parameter, Source::Parameter(length));
                added.push(FunctionParameter::new(Type::UI32));
            }
        }
        for op in function.ops() {
            let view = function.op(op);
            if let Some(source) = self.source_of(view, &sources) {
                sources.insert(view.result(0).id(), source);
            } else if asks_length(view) {
                let pointer = view.operand(0).id();
                let length = self.length(function.before(op), pointer, &sources)?;
                function.replace(op, [length]);
            } else if view.is(Call::DEF) {
                let mut arguments = function.operands(op);
                for pointer in function.operands(op) {
                    if self.is_passed_with_length(function, pointer) {
                        arguments.push(self.length(function.before(op), pointer, &sources)?);
                    }
                }
                function.set_operands(op, &arguments);
            }
        }
        Ok(added)
    }

    fn is_passed_with_length(&self, builder: &Builder<'_>, value: ValueId) -> bool {
        self.passes_lengths && tail(builder.context(), builder.type_of(value)).is_some()
    }

    /// The source for the result of `op`, if that points into a buffer with a runtime-sized array.
    fn source_of(&self, op: Op<'_>, sources: &Sources) -> Option<Source> {
        if let Some(address) = AddressOf::of(op) {
            return Some(Source::Buffer(*self.buffers.get(&address.global())?));
        }
        if !op.is(Access::DEF) && !op.is(Let::DEF) {
            return None;
        }
        match *sources.get(&op.operand(0).id())? {
            Source::Buffer(buffer) if buffer.tail.buffers.is_some() && op.is(Access::DEF) => {
                Some(Source::Element(buffer, op.operand(1).id()))
            }
            same => Some(same),
        }
    }

    fn length(
        &self,
        builder: &mut Builder<'_>,
        pointer: ValueId,
        sources: &Sources,
    ) -> Result<ValueId, Diagnostic> {
        let (buffer, element) = match sources.get(&pointer).copied() {
            Some(Source::Parameter(length)) => return Ok(length),

            Some(Source::Buffer(buffer)) if buffer.tail.buffers.is_none() => (buffer, None),
            Some(Source::Element(buffer, element)) => (buffer, Some(element)),
            _ => {
                let rule = "the lengths of a whole array of buffers cannot be passed on in Metal";
                return Err(Diagnostic::error(builder.location(), rule));
            }
        };
        let size = self.size_of(builder, buffer, element);
        let mut bytes = builder.load(size);
        if buffer.tail.offset > 0 {
            bytes = builder.apply_int(Binary::Sub, bytes, buffer.tail.offset.into());
        }
        Ok(builder.apply_int(Binary::Div, bytes, buffer.tail.stride.into()))
    }

    /// A pointer to the size in bytes of `buffer`, or of one element of it.
    fn size_of(
        &self,
        builder: &mut Builder<'_>,
        buffer: Buffer,
        element: Option<ValueId>,
    ) -> ValueId {
        let sizes = self.global.address(builder);
        if buffer.has_sizes_at_address {
            let list = list_at_address(builder, sizes, buffer.size_index);
            return match element {
                Some(element) => builder.access(list, &[element]),
                None => builder.element(list, 0),
            };
        }
        let mut index = builder.constant(buffer.size_index);
        if let Some(element) = element {
            let element = builder.convert(element, Scalar::U32);
            index = builder.apply(Binary::Add, index, element);
        }
        builder.access(sizes, &[index])
    }
}

/// A pointer to the sizes whose address is in two words of `sizes`, the low one at `index`.
fn list_at_address(builder: &mut Builder<'_>, sizes: ValueId, index: u32) -> ValueId {
    let context = builder.context();
    let mut words = Vec::new();
    for index in [index, index.saturating_add(1)] {
        let word = builder.element(sizes, index);
        words.push(builder.load(word));
    }
    let pair = builder.construct(Scalar::U32.lanes(2).ty(context), &words);
    let address = builder.bitcast(pair, Scalar::U64.lanes(1));
    let list = Pointer {
        space: AddressSpace::Device,
        pointee: Array::new(context, Type::UI32, Length::Runtime).ty(context),
        access: AccessMode::Read,
    };
    PointerAt::build(
        builder,
        address,
        list.ty(context),
        Scalar::U32.size(),
        false,
    )
}
