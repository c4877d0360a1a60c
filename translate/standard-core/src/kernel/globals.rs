//! The globals of the new module.

use crate::refusal;
use koine_core::NewGlobal;
use koine_core::types::Pointer;
use koine_ir::{Attr, Builder, Context, Diagnostic, NameStyle, Namer, Op, Text};
use rustc_hash::FxHashMap;

/// Those that the kernels have needed so far.
pub(crate) struct Globals {
    namer: Namer<'static>,
    all: Vec<NewGlobal>,
    /// What each `memref.global` has become, by its attributes. Two modules can share one that is alike in all those,
    /// since nothing that a kernel writes to it outlasts the kernel.
    of_source: FxHashMap<Attr, NewGlobal>,
}

impl Globals {
    pub(crate) fn new() -> Self {
        Self {
            namer: Namer::new(NameStyle::suffixed(2)),
            all: Vec::new(),
            of_source: FxHashMap::default(),
        }
    }

    /// The host asks for a kernel by its name, so that must stay.
    pub(crate) fn reserve_kernel(&mut self, kernel: Op<'_>) -> Result<(), Diagnostic> {
        match kernel.symbol_name() {
            Some(name) if self.namer.claim(kernel.context(), name) => Ok(()),
            _ => Err(refusal(
                kernel,
                "a kernel of another `gpu.module` has the same name: rename one",
            )),
        }
    }

    /// Starts one with a name like `stem`, for [`add`](Self::add).
    pub(super) fn start(&mut self, context: &Context, stem: &str, pointer: Pointer) -> NewGlobal {
        NewGlobal::new(self.fresh_name(context, stem), pointer)
    }

    pub(super) fn fresh_name(&mut self, context: &Context, stem: &str) -> Text {
        self.namer.fresh(context, stem)
    }

    pub(super) fn add(&mut self, global: NewGlobal) -> NewGlobal {
        self.all.push(global);
        global
    }

    /// The one for the `memref.global` `source`, which `make` starts the first time.
    pub(super) fn of_source(
        &mut self,
        source: Op<'_>,
        make: impl FnOnce(&mut Self) -> Result<NewGlobal, Diagnostic>,
    ) -> Result<NewGlobal, Diagnostic> {
        if let Some(&global) = self.of_source.get(&source.attributes()) {
            return Ok(global);
        }
        let global = make(self)?;
        self.of_source.insert(source.attributes(), global);
        Ok(self.add(global))
    }

    pub(crate) fn insert(&self, module: &mut Builder<'_>) {
        for global in &self.all {
            global.insert(module);
        }
    }
}
