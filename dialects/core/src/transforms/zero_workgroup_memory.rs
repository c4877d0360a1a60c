//! Workgroup memory starts as zero in core, and as anything on a target.
//!
//! So each entry point begins by clearing what it reaches. The invocations share the arrays among them.

use super::support::{Symbols, check_expansion, check_input, set_signature};
use crate::attributes::{BuiltinValue, Capabilities, Io};
use crate::builtins::{Atomic, Barrier, Binary, Compare};
use crate::ops::{AddressOf, Func, Global, OverrideValue, Store, WorkgroupExtent};
use crate::types::{AddressSpace, CoreType, Length, Pointer, Scalar};
use crate::{Build, References};
use koine_ir::limits::with_stack;
use koine_ir::syntax::function;
use koine_ir::transform::{Pass, PassOptions};
use koine_ir::{Attr, Builder, Diagnostic, Module, OpId, Text, Type, ValueId};
use rustc_hash::FxHashMap;

/// `--zero-workgroup-memory`
pub static ZERO_WORKGROUP_MEMORY: Pass = Pass::new(
    "zero-workgroup-memory",
    "Clears workgroup variables at the start of each entry point.",
    run,
);

const INDEX: Io = Io::builtin(BuiltinValue::LocalInvocationIndex);

/// Where an entry point gets its local invocation index.
enum IndexSource {
    Parameter {
        position: usize,
        member: Option<u32>,
    },
    Global(Text, Type),
}

struct Entry {
    op: OpId,
    size: Vec<WorkgroupExtent>,
    index: Option<IndexSource>,
    variables: Vec<(Text, Type)>,
}

fn needs_zero(global: &Global<'_>) -> bool {
    global.pointer().space == AddressSpace::Workgroup && !global.uninitialized()
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::LOCAL_GLOBALS)?;
    let variables: Vec<_> = found
        .globals()
        .filter(needs_zero)
        .map(|global| global.id())
        .collect();
    if variables.is_empty() {
        return Ok(());
    }
    let references = References::of(found)?;
    let entries: Vec<_> = found
        .functions()
        .filter_map(|function| survey(function, &references))
        .collect();
    let cleared = entries.iter().flat_map(|entry| &entry.variables);
    check_expansion(
        found,
        cleared.filter_map(|&(name, ty)| Some((references.symbol(name)?, ty))),
    )?;
    let clearer = Clearer {
        overrides: found
            .overrides()
            .map(|found| (found.sym_name(), found.value_type()))
            .collect(),
    };
    let mut symbols = Symbols::of(module)?;
    for entry in entries {
        clearer.start(&mut symbols, entry);
    }
    for variable in variables {
        symbols.set_attr(variable, "uninitialized", Attr::UNIT);
    }
    Ok(())
}

fn survey(function: Func<'_>, references: &References<'_>) -> Option<Entry> {
    let size = function.workgroup_size()?;
    let reached = references.reachable_from(function.sym_name());
    let globals = || reached.iter().copied().filter_map(Global::of);
    let variables: Vec<_> = globals()
        .filter(needs_zero)
        .map(|global| (global.sym_name(), global.pointer_type()))
        .collect();
    let is_index = |io: Option<Io>| io.is_some_and(|io| io.builtin == INDEX.builtin);
    let index = match function
        .inputs()
        .into_iter()
        .find(|input| is_index(input.io))
    {
        Some(input) => Some(IndexSource::Parameter {
            position: input.position,
            member: input.member.map(|found| found.0),
        }),
        None => globals()
            .find(|global| is_index(global.io()))
            .map(|it| IndexSource::Global(it.sym_name(), it.pointer_type())),
    };
    (!variables.is_empty()).then_some(Entry {
        op: function.id(),
        size,
        index,
        variables,
    })
}

fn add_index_parameter(symbols: &mut Symbols<'_>, entry: OpId) -> IndexSource {
    let context = symbols.context;
    let view = Func::of(symbols.op(entry)).expect("an entry point is a function");
    let block = view.block().id();
    let location = view.location();
    let result = view.result_type();
    let attrs =
        (0..).map(|position| function::attrs_at(*view, &function::ARGUMENT_ATTRS, position));
    let mut parameters: Vec<_> = view.parameter_types().iter().copied().zip(attrs).collect();
    parameters.push((
        Type::UI32,
        Attr::EMPTY_DICTIONARY.with_entry(context, Io::KEY, Some(INDEX.build(context))),
    ));
    set_signature(symbols, entry, &parameters, result);
    let mut function = symbols.edit(entry);
    let index = function
        .body_mut()
        .add_argument(block, Type::UI32, location);
    function.set_name(index, "local_index");
    IndexSource::Parameter {
        position: parameters.len() - 1,
        member: None,
    }
}

/// The arrays and the other values that some variables are made of.
#[derive(Default)]
struct Pieces {
    arrays: Vec<(ValueId, Length)>,
    leaves: Vec<(ValueId, Type)>,
}

impl Pieces {
    fn add(&mut self, builder: &mut Builder<'_>, pointer: ValueId) {
        let ty = Pointer::of(builder.context(), builder.type_of(pointer))
            .expect("it points into a variable")
            .pointee;
        match CoreType::of(builder.context(), ty) {
            Some(CoreType::Array(array)) => self.arrays.push((pointer, array.length)),
            Some(CoreType::Struct(structure)) => {
                for index in 0..structure.member_count() {
                    let member = builder.element(pointer, index);
                    with_stack(|| self.add(builder, member));
                }
            }
            _ => self.leaves.push((pointer, ty)),
        }
    }

    fn clear_leaves(&self, builder: &mut Builder<'_>) {
        for &(pointer, ty) in &self.leaves {
            if let Some(CoreType::Atomic(scalar)) = CoreType::of(builder.context(), ty) {
                let zero = builder.splat_int(scalar.lanes(1), 0);
                builder.builtin_op(Atomic::Store, &[pointer, zero]);
            } else {
                let zero = builder.zero(ty);
                Store::build(builder, pointer, zero);
            }
        }
    }
}

struct Clearer {
    overrides: FxHashMap<Text, Type>,
}

impl Clearer {
    fn start(&self, symbols: &mut Symbols<'_>, entry: Entry) {
        let source = entry
            .index
            .unwrap_or_else(|| add_index_parameter(symbols, entry.op));
        let mut function = symbols.edit(entry.op);
        let index = match source {
            IndexSource::Parameter { position, member } => {
                let parameters = function
                    .block(function.entry().expect("a function has a body"))
                    .arguments();
                let parameter = parameters
                    .get(position)
                    .expect("the input is a parameter")
                    .id();
                member.map_or(parameter, |member| function.element(parameter, member))
            }
            IndexSource::Global(name, ty) => {
                let address = AddressOf::build(&mut function, ty, name);
                function.load(address)
            }
        };
        let mut pieces = Pieces::default();
        for (name, ty) in entry.variables {
            let address = AddressOf::build(&mut function, ty, name);
            pieces.add(&mut function, address);
        }
        if !pieces.leaves.is_empty() {
            let is_first = function.apply_int(Compare::Eq, index, 0);
            function.if_then(is_first, |builder| pieces.clear_leaves(builder));
        }
        if !pieces.arrays.is_empty() {
            let invocations = self.invocations(&mut function, &entry.size);
            self.clear_arrays(&mut function, &pieces, index, invocations);
        }
        function.builtin_op(Barrier::Workgroup, &[]);
    }

    fn invocations(&self, builder: &mut Builder<'_>, size: &[WorkgroupExtent]) -> ValueId {
        let mut fixed = 1_u32;
        let mut factors = Vec::new();
        for &extent in size {
            match extent {
                WorkgroupExtent::Fixed(extent) => fixed = fixed.saturating_mul(extent),
                WorkgroupExtent::Override(name) => factors.push(self.read(builder, name)),
            }
        }
        factors
            .into_iter()
            .fold(builder.constant(fixed), |product, factor| {
                builder.apply(Binary::Mul, product, factor)
            })
    }

    fn read(&self, builder: &mut Builder<'_>, name: Text) -> ValueId {
        let value = OverrideValue::build(builder, self.overrides[&name], name);
        builder.convert(value, Scalar::U32)
    }

    fn clear_arrays(
        &self,
        builder: &mut Builder<'_>,
        pieces: &Pieces,
        start: ValueId,
        step: ValueId,
    ) {
        for &(array, length) in &pieces.arrays {
            let end = match length {
                Length::Override(name) => self.read(builder, name),
                _ => builder.constant(length.fixed().unwrap_or(0)),
            };
            builder.counted_loop(start, end, step, |builder, index| {
                let element = builder.access(array, &[index]);
                let mut inner = Pieces::default();
                inner.add(builder, element);
                inner.clear_leaves(builder);
                if !inner.arrays.is_empty() {
                    let [start, step] = [0_u32, 1].map(|number| builder.constant(number));
                    with_stack(|| self.clear_arrays(builder, &inner, start, step));
                }
            });
        }
    }
}
