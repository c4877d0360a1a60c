//! Variables at module scope. Each is declared beforehand, and enters the result only if a function uses it.

use crate::lift::handles::Usage;
use crate::lift::interface::Node;
use crate::lift::refusal::{Refusal, lacks_storage_class};
use koine_core::NewGlobal;
use koine_core::attributes::{BuiltinValue, Io};
use koine_core::transforms::support::Symbols;
use koine_core::types::{AddressSpace, Pointer};
use koine_ir::{Attr, Context, Location, Text, Type};
use koine_spirv::grammar::StorageClass;
use koine_spirv::ops::GlobalVariable;
use koine_spirv::types as spirv;
use rustc_hash::FxHashMap;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The position of a [`Variable`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct VariableId(usize);

/// A global of the result.
pub(crate) struct Variable<'a> {
    pub(super) new: NewGlobal,
    /// The type of a pointer to it.
    pub(super) ty: Type,
    pub(super) location: Location,
    /// The global of the source whose initializer it has.
    pub(super) initialized: Option<GlobalVariable<'a>>,
    is_used: AtomicBool,
}

impl Variable<'_> {
    pub(super) fn is_used(&self) -> bool {
        self.is_used.load(Relaxed)
    }

    pub(super) fn mark_used(&self) {
        // Reading first keeps the threads from taking the flag from each other.
        if !self.is_used() {
            self.is_used.store(true, Relaxed);
        }
    }
}

/// What a global of the source has become.
pub(super) enum Global {
    Whole(VariableId, Usage),
    Interface(Node),
}

pub(crate) struct Globals<'a> {
    context: &'a Context,
    variables: Vec<Variable<'a>>,
    /// What cannot be lifted is an error only where it is used.
    lifted: FxHashMap<Text, Result<Global, Refusal>>,
    /// By the type and the `io`. Vulkan lets an entry point have each builtin once, so equal ones share a variable.
    builtins: FxHashMap<(Type, Attr), VariableId>,
}

impl<'a> Globals<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self {
            context,
            variables: Vec::new(),
            lifted: FxHashMap::default(),
            builtins: FxHashMap::default(),
        }
    }

    pub(super) fn variables(&self) -> &[Variable<'a>] {
        &self.variables
    }

    /// Adds a variable, with a name like `name` that no other symbol has.
    pub(super) fn add(
        &mut self,
        names: &mut Symbols<'_>,
        name: &str,
        pointer: Pointer,
        location: Location,
    ) -> VariableId {
        self.variables.push(Variable {
            new: NewGlobal::new(names.fresh_name(name), pointer),
            ty: pointer.ty(self.context),
            location,
            initialized: None,
            is_used: AtomicBool::new(false),
        });
        VariableId(self.variables.len() - 1)
    }

    /// The one variable for the builtin that `io` names. Without a `name` it is called after that.
    pub(super) fn builtin(
        &mut self,
        names: &mut Symbols<'_>,
        name: Option<&str>,
        pointer: Pointer,
        io: Io,
        location: Location,
    ) -> VariableId {
        let key = (pointer.ty(self.context), io.build(self.context));
        if let Some(&known) = self.builtins.get(&key) {
            return known;
        }
        let own_name = io
            .builtin
            .and_then(|value| BuiltinValue::DEF.name_of(value.value()));
        let id = self.add(
            names,
            name.or(own_name).unwrap_or_default(),
            pointer,
            location,
        );
        self[id].new.io = Some(io);
        self.builtins.insert(key, id);
        id
    }

    /// Records what the global `name` of the source has become.
    pub(super) fn record(&mut self, name: Text, global: Result<Global, Refusal>) {
        self.lifted.insert(name, global);
    }

    pub(super) fn lifted(&self, name: Text) -> Option<&Result<Global, Refusal>> {
        self.lifted.get(&name)
    }

    /// What the global `name` of the source is declared for.
    pub(super) fn usage(&self, name: Text) -> Usage {
        match self.lifted(name) {
            Some(&Ok(Global::Whole(_, usage))) => usage,
            _ => Usage::default(),
        }
    }

    /// Whether the source has a variable for `HelperInvocation`.
    pub(super) fn has_helper_builtin(&self) -> bool {
        self.lifted
            .values()
            .any(|global| matches!(global, Ok(Global::Interface(Node::Helper))))
    }
}

impl<'a> Index<VariableId> for Globals<'a> {
    type Output = Variable<'a>;

    fn index(&self, id: VariableId) -> &Variable<'a> {
        &self.variables[id.0]
    }
}

impl<'a> IndexMut<VariableId> for Globals<'a> {
    fn index_mut(&mut self, id: VariableId) -> &mut Variable<'a> {
        &mut self.variables[id.0]
    }
}

pub(super) fn pointer_of(global: GlobalVariable<'_>) -> spirv::Pointer {
    spirv::Pointer::of(global.context(), global.r#type()).expect("a verified global is a pointer")
}

pub(super) fn space(class: StorageClass) -> Result<AddressSpace, Refusal> {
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
        other => return Err(lacks_storage_class(other)),
    })
}
