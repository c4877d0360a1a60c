//! The inliner as a pass, with the policy that the dialects declare.

use super::Inliner;
use crate::tables::for_each_table;
use koine_ir::interfaces::{Callable, Inlining};
use koine_ir::transform::{OptionKind, OptionValue, Pass, PassOptions};
use koine_ir::{Diagnostic, Module};

/// `--inline`
pub static INLINE: Pass = Pass::new(
    "inline",
    "Replaces calls by the bodies of their functions, and erases the private ones that are left unused.",
    run,
)
.options(InlineOptions::OPTIONS)
.group(crate::GROUP);

koine_ir::pass_options! {
    /// The options of [`INLINE`].
    pub InlineOptions {
        /// Runs this on each function as it goes: `canonicalize`, the default, or nothing.
        default_pipeline as "default-pipeline": AfterInlining,
        /// Copies a function that has several calls only if it has this many ops at most. The default is 500.
        max_callee_size as "max-callee-size": usize = 500,
    }
}

/// What [`INLINE`] does to a function once its calls are inlined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AfterInlining {
    /// Nothing.
    Nothing,
    /// What `--canonicalize` does.
    #[default]
    Canonicalize,
}

impl OptionValue for AfterInlining {
    const KIND: OptionKind = OptionKind::Text;

    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "" => Ok(Self::Nothing),
            "canonicalize" => Ok(Self::Canonicalize),
            _ => Err("`canonicalize` or nothing".to_owned()),
        }
    }

    fn to_text(&self) -> Option<String> {
        match self {
            Self::Nothing => Some(String::new()),
            Self::Canonicalize => Some("canonicalize".to_owned()),
        }
    }
}

fn run(module: &mut Module, options: &PassOptions) -> Result<(), Vec<Diagnostic>> {
    let options = InlineOptions::from(options);
    let inliner = Inliner {
        max_callee_size: options.max_callee_size,
        inlining: &|function| match function.interface::<Callable>() {
            Some(callable) => (callable.inlining)(function),
            None => Inlining::Never,
        },
        simplify: &|function| match options.default_pipeline {
            AfterInlining::Nothing => Ok(()),
            AfterInlining::Canonicalize => function.canonicalize(),
        },
    };
    for_each_table(
        module,
        |table, outside| inliner.run_within(table, outside),
        |_| {},
    )
}
