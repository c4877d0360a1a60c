//! A Metal shader cannot ask how large a buffer is, so the host passes the sizes in a buffer of their own.
//!
//! A function that takes a pointer to a runtime-sized array takes its length too, if any function asks for one so.

use crate::step::{add_parameter, extend_signature, step};
use koine_core::builtins::{Binary, Resource};
use koine_core::ops::{Access, AddressOf, Call, CoreModule, Func, Global, Let};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AddressSpace, Array, CoreType, Length, Pointer, Scalar};
use koine_core::{Build, NewGlobal};
use koine_ir::declare::Property;
use koine_ir::transform::Rewriter;
use koine_ir::{Attr, Builder, Context, Diagnostic, Module, Op, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

step!(
    "msl-array-length",
    "Works out the lengths of runtime-sized arrays from a buffer of sizes.",
    accepts(INT8 | VECTOR_ELEMENT_POINTERS | IO_VARIABLES),
    adds(NONE),
    |module, _| run(module)
);

/// On the global that holds the sizes.
pub(crate) const BUFFER_SIZES: &str = "msl.buffer_sizes";
/// On a storage buffer: the place of its size.
pub(crate) const SIZE_INDEX: &str = "msl.size_index";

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
            CoreType::BindingArray(array) => (ty, buffers) = (array.element, Some(array.length)),
            CoreType::Struct(structure) => {
                let last = structure.members().next_back()?;
                ty = last.ty;
                offset = offset.saturating_add(last.offset);
            }
            _ => return None,
        }
    }
}

/// Where the length of the array behind a pointer comes from.
#[derive(Clone, Copy)]
enum Source {
    Parameter(ValueId),
    Buffer {
        size_index: u32,
        element: Option<ValueId>,
        tail: Tail,
    },
}

struct Sizes {
    global: NewGlobal,
    indices: FxHashMap<Text, (u32, Tail)>,
    passes_lengths: bool,
}

fn asks_length(op: Op<'_>) -> bool {
    Resource::of(op) == Some(Resource::ArrayLength)
}

/// A global that ends in a runtime-sized array.
struct Buffer {
    op: OpId,
    name: Text,
    tail: Tail,
    size_index: u32,
}

/// The buffers, and how many sizes they need in all. Views of one binding share theirs.
fn place_sizes(module: CoreModule<'_>) -> (Vec<Buffer>, u32) {
    let binding = |global: Global<'_>| {
        global
            .binding()
            .map(|binding| (binding.group, binding.number))
    };
    let mut sized = Vec::new();
    let mut counts = FxHashMap::default();
    for global in module.globals() {
        let Some(tail) = tail(module.context(), global.pointer_type()) else {
            continue;
        };
        let count = counts.entry(binding(global)).or_insert(1);
        *count = tail
            .buffers
            .and_then(Length::fixed)
            .unwrap_or(1)
            .max(*count);
        sized.push((global, tail));
    }
    let mut buffers = Vec::new();
    let mut starts = FxHashMap::default();
    let mut total = 0_u32;
    for (global, tail) in sized {
        let size_index = *starts.entry(binding(global)).or_insert_with(|| {
            let start = total;
            total = total.saturating_add(counts[&binding(global)]);
            start
        });
        buffers.push(Buffer {
            op: global.id(),
            name: global.sym_name(),
            tail,
            size_index,
        });
    }
    (buffers, total)
}

fn run(module: &mut Module) -> Result<(), Vec<Diagnostic>> {
    let found = CoreModule::find(module)?;
    let context = found.context();
    let askers = found.find_ops(asks_length);
    let Some(first) = found
        .children()
        .next()
        .filter(|_| !askers.is_empty())
        .map(Op::id)
    else {
        return Ok(());
    };
    let passes_lengths = found.functions().any(|function| {
        let mut asks = false;
        if function
            .parameter_types()
            .iter()
            .any(|&ty| tail(context, ty).is_some())
        {
            function.walk(&mut |op| asks |= asks_length(op));
        }
        asks
    });
    let (buffers, count) = place_sizes(found);
    let functions: Vec<_> = found.functions().map(|function| function.id()).collect();

    let mut symbols = Symbols::of(module)?;
    let context = symbols.context;
    let mut indices = FxHashMap::default();
    for buffer in buffers {
        symbols.set_attr(
            buffer.op,
            SIZE_INDEX,
            u32::write(context, buffer.size_index),
        );
        indices.insert(buffer.name, (buffer.size_index, buffer.tail));
    }
    let array = Array::new(context, Type::UI32, Length::Fixed(count.max(1))).ty(context);
    let global = NewGlobal::new(
        symbols.fresh_name("buffer_sizes"),
        Pointer::new(AddressSpace::PushConstant, array),
    );
    let defined = global.insert(&mut symbols.before(first));
    symbols.set_attr(defined, BUFFER_SIZES, Attr::UNIT);
    let sizes = Sizes {
        global,
        indices,
        passes_lengths,
    };
    for function in functions {
        let is_entry = Func::of(symbols.op(function)).is_some_and(|found| found.stage().is_some());
        let added = sizes.rewrite(&mut symbols.edit(function), is_entry)?;
        extend_signature(
            &mut symbols,
            function,
            vec![(Type::UI32, Attr::EMPTY_DICTIONARY); added],
        );
    }
    Ok(())
}

impl Sizes {
    /// Gives the number of parameters that it added.
    fn rewrite(&self, function: &mut Rewriter<'_>, is_entry: bool) -> Result<usize, Diagnostic> {
        let context = function.context();
        let mut sources = FxHashMap::default();
        let needs_length = |builder: &Builder<'_>, value| {
            self.passes_lengths && tail(context, builder.type_of(value)).is_some()
        };
        let parameters: Vec<_> = function
            .entry()
            .into_iter()
            .flat_map(|block| function.block(block).arguments().ids())
            .collect();
        for parameter in parameters.into_iter().filter(|_| !is_entry) {
            if needs_length(function, parameter) {
                sources.insert(
                    parameter,
                    Source::Parameter(add_parameter(function, "length", Type::UI32)),
                );
            }
        }
        let added = sources.len();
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
                for pointer in arguments.clone() {
                    if needs_length(function, pointer) {
                        arguments.push(self.length(function.before(op), pointer, &sources)?);
                    }
                }
                function.set_operands(op, &arguments);
            }
        }
        Ok(added)
    }

    /// The source for the result of `op`, if that points into a buffer with a runtime-sized array.
    fn source_of(&self, op: Op<'_>, sources: &FxHashMap<ValueId, Source>) -> Option<Source> {
        if let Some(address) = AddressOf::of(op) {
            return self
                .indices
                .get(&address.global())
                .map(|&(size_index, tail)| Source::Buffer {
                    size_index,
                    element: None,
                    tail,
                });
        }
        let base = op
            .operands()
            .ids()
            .next()
            .filter(|_| op.is(Access::DEF) || op.is(Let::DEF))?;
        Some(match *sources.get(&base)? {
            Source::Buffer {
                size_index,
                element: None,
                tail,
            } if tail.buffers.is_some() => Source::Buffer {
                size_index,
                element: op.operands().ids().nth(1),
                tail,
            },
            same => same,
        })
    }

    fn length(
        &self,
        builder: &mut Builder<'_>,
        pointer: ValueId,
        sources: &FxHashMap<ValueId, Source>,
    ) -> Result<ValueId, Diagnostic> {
        let (size_index, element, tail) = match sources.get(&pointer) {
            Some(&Source::Parameter(length)) => return Ok(length),
            Some(Source::Buffer {
                tail:
                    Tail {
                        buffers: Some(Length::Runtime),
                        ..
                    },
                ..
            }) => {
                let rule = "in Metal a buffer has a size only if its array of buffers has a length";
                return Err(Diagnostic::error(builder.location(), rule));
            }
            Some(&Source::Buffer {
                size_index,
                element,
                tail,
            }) if element.is_some() == tail.buffers.is_some() => (size_index, element, tail),
            _ => {
                return Err(Diagnostic::error(
                    builder.location(),
                    "the lengths of a whole array of buffers cannot be passed on in Metal",
                ));
            }
        };
        let sizes = AddressOf::build(
            builder,
            self.global.pointer.ty(builder.context()),
            self.global.name,
        );
        let mut index = builder.constant(size_index);
        if let Some(element) = element {
            let element = builder.convert(element, Scalar::U32);
            index = builder.apply(Binary::Add, index, element);
        }
        let place = builder.access(sizes, &[index]);
        let mut bytes = builder.load(place);
        if tail.offset > 0 {
            bytes = builder.apply_int(Binary::Sub, bytes, tail.offset.into());
        }
        Ok(builder.apply_int(Binary::Div, bytes, tail.stride.into()))
    }
}
