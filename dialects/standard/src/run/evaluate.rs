//! The interface that says what running an op does.

use super::{Datum, Machine};
use crate::scalar::Undefined;
use koine_ir::definition::Interface;
use koine_ir::{Diagnostic, Op};

/// Runs one op: it reads the op's operands from the machine, and sets its results there.
pub type Action<'m> = Box<dyn Fn(&mut Machine<'m>) -> Result<(), Fault> + 'm>;

type Compute = fn(Op<'_>, operands: &[Datum]) -> Result<Vec<Datum>, Fault>;
type Prepare = for<'m> fn(Op<'m>) -> Option<Action<'m>>;

/// What running an op does.
#[derive(Clone, Copy, Debug)]
pub enum Evaluate {
    /// It gives its results from its operands.
    Compute(Compute),
    /// It needs the machine, to run its regions or to print. This is called once for each op, and gives `None`
    /// for one that cannot be run.
    Prepare(Prepare),
}

impl Interface for Evaluate {
    fn name(&self) -> &'static str {
        "Evaluate"
    }
}

impl Evaluate {
    pub(super) fn action(self, op: Op<'_>) -> Option<Action<'_>> {
        match self {
            Self::Prepare(prepare) => prepare(op),
            Self::Compute(compute) => Some(Box::new(move |machine| {
                let operands = machine.take_operands(op, op.operands());
                let results = compute(op, &operands)?;
                if results.len() != op.results().len() {
                    return Err("has an evaluation that gives the wrong number of results".into());
                }
                machine.set_all(op.results(), results);
                Ok(())
            })),
        }
    }
}

/// Why a run cannot go on. Make one from the rest of a sentence that starts with the op's name.
#[derive(Debug)]
pub struct Fault(Box<Cause>);

#[derive(Debug)]
enum Cause {
    OfCurrentOp(String),
    Located(Diagnostic),
}

impl Fault {
    /// The error, which is at `op` unless it has a place already.
    pub(super) fn at(self, op: Op<'_>) -> Diagnostic {
        match *self.0 {
            Cause::OfCurrentOp(message) => op.error(message),
            Cause::Located(error) => error,
        }
    }
}

impl From<String> for Fault {
    #[cold]
    fn from(message: String) -> Self {
        Self(Box::new(Cause::OfCurrentOp(message)))
    }
}

impl From<&str> for Fault {
    #[cold]
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Undefined> for Fault {
    #[cold]
    fn from(undefined: Undefined) -> Self {
        undefined.to_string().into()
    }
}

impl From<Diagnostic> for Fault {
    #[cold]
    fn from(error: Diagnostic) -> Self {
        Self(Box::new(Cause::Located(error)))
    }
}
