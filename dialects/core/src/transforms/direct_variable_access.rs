//! SPIR-V lets a call pass a whole variable, but not a part of one, and not a buffer.
//!
//! So a function is copied for each way in which it is given its pointers. The copy takes the variable, or
//! names it if it is a global, and takes the indices, from which it makes the pointer again.

use super::support::{Symbols, check_input};
use crate::attributes::Capabilities;
use crate::ops::{Access, AddressOf, Call, Constant, Func, Let};
use crate::types::{AddressSpace, Pointer, Struct, element, pointee};
use crate::{Build, NewFunction, References};
use koine_ir::transform::{Mapping, Pass, PassOptions};
use koine_ir::{Diagnostic, Module, OpId, Text, Type, Value, ValueId};
use rustc_hash::FxHashMap;

/// `--direct-variable-access`
pub static DIRECT_VARIABLE_ACCESS: Pass = Pass::new(
    "direct-variable-access",
    "Copies functions so that no call passes a pointer to a buffer, or to a part of a variable.",
    run,
);

/// How many ops the copies may have in all. Each level of calls can double them.
const COPY_LIMIT: usize = 1 << 21;

/// How a pointer is made.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path {
    /// The name of the root, if it is a global.
    global: Option<Text>,
    root: Type,
    steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Member(u32),
    /// An index of this type, which the call passes.
    Index(Type),
}

/// For each parameter, its path, or nothing if it is passed as it is.
type Variant = Vec<Option<Path>>;

/// A call that waits for the name of its callee's copy.
struct Request {
    variant: Variant,
    caller: OpId,
    call: OpId,
}

fn run(module: &mut Module, _: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let found = check_input(module, Capabilities::POINTERS_IN_STRUCTS)?;
    let mut callers_first = Vec::new();
    for function in References::of(found)?.in_order().rev().filter_map(Func::of) {
        callers_first.push(function.id());
    }
    let mut symbols = Symbols::of(module)?;
    let mut requests = FxHashMap::<Text, Vec<Request>>::default();
    let mut copied = 0;
    for function in callers_first {
        let name = symbols.function(function).sym_name();
        let own_requests = requests.remove(&name).unwrap_or_default();
        for version in serve(&mut symbols, function, name, own_requests, &mut copied)? {
            flatten_calls(&mut symbols, version, &mut requests);
        }
    }
    Ok(())
}

/// Makes the copies of `function` that its callers ask for, and returns all its versions.
fn serve(
    symbols: &mut Symbols<'_>,
    function: OpId,
    name: Text,
    requests: Vec<Request>,
    copied: &mut usize,
) -> Result<Vec<OpId>, Diagnostic> {
    let is_plain = |request: &Request| request.variant.iter().all(Option::is_none);
    let is_kept = requests.is_empty() || requests.iter().any(is_plain);
    let mut versions = Vec::new();
    if is_kept {
        versions.push(function);
    }
    let size = symbols.function(function).block().body().op_capacity();
    let mut names = FxHashMap::default();
    for request in requests {
        if is_plain(&request) {
            continue;
        }
        let Request {
            variant,
            caller,
            call,
        } = request;
        if !names.contains_key(&variant) {
            *copied += size;
            let rule = format_args!(
                "is given pointers in too many ways: the copies would have over {COPY_LIMIT} ops"
            );
            symbols.op(function).require(*copied <= COPY_LIMIT, rule)?;
            let own = if versions.is_empty() {
                name
            } else {
                symbols.fresh_name(name.as_str(symbols.context))
            };
            versions.push(copy(symbols, function, own, &variant));
            names.insert(variant.clone(), own);
        }
        Call::CALLEE_KEY.set(&mut symbols.edit(caller), call, names[&variant]);
    }
    if !is_kept {
        symbols.body.erase(function);
    }
    Ok(versions)
}

fn copy(symbols: &mut Symbols<'_>, function: OpId, name: Text, variant: &Variant) -> OpId {
    let original = symbols.function(function);
    let mut mapping = Mapping::new();
    let mut new = NewFunction::new(symbols.context, name, original.location());
    for (parameter, path) in original.block().arguments().zip(variant) {
        let value = match path {
            Some(path) => rebuild(&mut new, parameter.name(), path),
            None => new.parameter(parameter.name(), parameter.ty(), None),
        };
        mapping.map(parameter.id(), value);
    }
    if let Some(ty) = original.result_type() {
        new.result(ty, None);
    }
    let mut builder = new.builder();
    for op in original.block().ops() {
        builder.import_op(op, &mut mapping);
    }
    new.insert(&mut symbols.before(function))
}

/// Adds the parameters that `path` needs, and makes its pointer from them.
fn rebuild(function: &mut NewFunction<'_>, name: Option<Text>, path: &Path) -> ValueId {
    let root = match path.global {
        Some(global) => AddressOf::build(&mut function.builder(), path.root, global),
        None => function.parameter(name, path.root, None),
    };
    let mut indices = Vec::new();
    for &step in &path.steps {
        indices.push(match step {
            Step::Member(member) => function.builder().constant(member),
            Step::Index(ty) => function.parameter(None, ty, None),
        });
    }
    function.builder().access(root, &indices)
}

/// Makes each call in `caller` pass roots and indices, and asks for a callee that takes them.
fn flatten_calls(
    symbols: &mut Symbols<'_>,
    caller: OpId,
    requests: &mut FxHashMap<Text, Vec<Request>>,
) {
    let mut function = symbols.edit(caller);
    for op in function.ops() {
        let Some(call) = Call::of(function.op(op)) else {
            continue;
        };
        let mut operands = Vec::new();
        let mut variant = Variant::new();
        for argument in call.arguments() {
            variant.push(trace(argument, &mut operands));
        }
        requests.entry(call.callee()).or_default().push(Request {
            variant,
            caller,
            call: op,
        });
        function.set_operands(op, &operands);
    }
}

/// Adds to `operands` what must be passed for `argument`, and gives its path if that is not just itself.
fn trace(argument: Value<'_>, operands: &mut Vec<ValueId>) -> Option<Path> {
    let context = argument.context();

    let mut root = argument;
    let mut indices = Vec::new();
    while let Some(op) = root.defining_op()
        && (op.is(Access::DEF) || op.is(Let::DEF))
        && pointee(context, root.ty()).is_some()
    {
        indices.extend(op.operands().skip(1).rev());
        root = op.operand(0);
    }
    let global = AddressOf::defining(root).map(AddressOf::global);
    let pointer = match Pointer::of(context, root.ty()) {
        Some(pointer)
            if !indices.is_empty() || (global.is_some() && !can_pass_global(pointer.space)) =>
        {
            pointer
        }
        _ => {
            operands.push(root.id());
            return None;
        }
    };
    if global.is_none() {
        operands.push(root.id());
    }
    let mut ty = pointer.pointee;
    let mut steps = Vec::new();
    for index in indices.into_iter().rev() {
        let mut position = 0;
        if Struct::of(context, ty).is_some()
            && let Some(member) = Constant::number(index)
        {
            position = member.bits() as u32;
            steps.push(Step::Member(position));
        } else {
            operands.push(index.id());
            steps.push(Step::Index(index.ty()));
        }
        ty = element(context, ty, position)
            .expect("the access verifies")
            .ty;
    }
    Some(Path {
        global,
        root: root.ty(),
        steps,
    })
}

fn can_pass_global(space: AddressSpace) -> bool {
    matches!(
        space,
        AddressSpace::Private | AddressSpace::Workgroup | AddressSpace::Handle
    )
}
