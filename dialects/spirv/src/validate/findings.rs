//! What the rules find.

use crate::binary::{Fault, Inst};
use crate::grammar::Capability;
use koine_ir::{Diagnostic, Location};
use rustc_hash::FxHashSet;
use std::fmt::Display;

/// Something to change in a module's `requires`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Remedy {
    /// Any one of these.
    Capability(&'static [Capability]),
    /// This minor version, or any one of these extensions.
    Version(Option<u8>, &'static [&'static str]),
    /// A version no later than this minor one.
    OlderVersion(u8),
}

/// A rule that an instruction breaks. It is boxed, so that results stay small.
#[derive(Debug)]
pub(crate) struct Violation(Box<Details>);

#[derive(Debug)]
struct Details {
    offset: usize,
    message: String,
    help: Option<String>,
    /// Another instruction that has a part in it, and what that part is.
    related: Option<(usize, &'static str)>,
    remedy: Option<Remedy>,
}

pub(super) type Result<T = ()> = std::result::Result<T, Violation>;

impl Violation {
    #[cold]
    pub(super) fn at(offset: usize, message: impl Display) -> Self {
        Self(Box::new(Details {
            offset,
            message: message.to_string(),
            help: None,
            related: None,
            remedy: None,
        }))
    }

    pub(super) fn with_help(mut self, help: impl Display) -> Self {
        self.0.help = Some(help.to_string());
        self
    }

    pub(super) fn with_related(mut self, other: Inst<'_>, role: &'static str) -> Self {
        self.0.related = Some((other.offset, role));
        self
    }

    pub(super) fn with_remedy(mut self, remedy: Remedy) -> Self {
        self.0.remedy = Some(remedy);
        self
    }

    pub(crate) fn remedy(&self) -> Option<Remedy> {
        self.0.remedy
    }

    pub(super) fn into_diagnostic(self, locate: &dyn Fn(usize) -> Location) -> Diagnostic {
        let Details {
            offset,
            message,
            help,
            related,
            ..
        } = *self.0;
        let mut error = Diagnostic::error(locate(offset), message);
        if let Some((other, role)) = related
            && locate(other) != locate(offset)
        {
            error = error.with_label(locate(other), role);
        }
        match help {
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

impl From<Fault> for Violation {
    fn from(fault: Fault) -> Self {
        Self::at(fault.offset(), fault.message())
    }
}

/// A violation at `inst`, unless `holds`.
#[inline]
pub(super) fn require(inst: Inst<'_>, holds: bool, message: impl Display) -> Result {
    if holds {
        Ok(())
    } else {
        Err(Violation::at(inst.offset, message))
    }
}

/// The violations so far.
#[derive(Debug, Default)]
pub(super) struct Findings {
    all: Vec<Violation>,
    remedies: FxHashSet<Remedy>,
}

impl Findings {
    /// Keeps what a rule has found, unless an earlier violation has the same remedy.
    #[inline]
    pub(super) fn add(&mut self, outcome: Result) {
        let Err(violation) = outcome else { return };
        if violation
            .remedy()
            .is_none_or(|remedy| self.remedies.insert(remedy))
        {
            self.all.push(violation);
        }
    }

    pub(super) fn append(&mut self, other: Self) {
        for violation in other.all {
            self.add(Err(violation));
        }
    }

    pub(super) fn into_sorted(mut self) -> Vec<Violation> {
        self.all.sort_by_key(|violation| violation.0.offset);
        self.all.dedup_by(|later, earlier| {
            later.0.offset == earlier.0.offset && later.0.message == earlier.0.message
        });
        self.all
    }
}
