//! Builds what a file describes, and refuses what text could not say, so that both readers accept
//! the same IR as the parser.

mod builder;

pub(crate) use builder::Builder;

use koine_ir::definition::dialect_of;
use koine_ir::limits::REGION_DEPTH;
use koine_ir::{Context, Diagnostic, Location, OpName, Type};

/// An error that may not have its place yet: the caller knows that.
pub(crate) struct Mistake(Diagnostic);

impl Mistake {
    /// An error that keeps the place it has.
    pub(crate) fn placed(error: Diagnostic) -> Self {
        Self(error)
    }

    /// The error, at `location` unless it has a place already.
    #[cold]
    pub(crate) fn at(self, location: Location) -> Diagnostic {
        if self.0.place().location == Location::Unknown {
            moved(&self.0, location)
        } else {
            self.0
        }
    }
}

fn moved(error: &Diagnostic, location: Location) -> Diagnostic {
    error.help().into_iter().fold(
        Diagnostic::error(location, error.message()),
        Diagnostic::with_help,
    )
}

impl<T: ToString> From<T> for Mistake {
    fn from(message: T) -> Self {
        Self(Diagnostic::error(Location::Unknown, message.to_string()))
    }
}

pub(crate) type Checked<T> = Result<T, Mistake>;

/// The name of an op that the registry knows or allows.
pub(crate) fn op_name(context: &Context, name: &str) -> Checked<OpName> {
    let op_name = OpName::new(context, name);
    let dialect = dialect_of(name);
    match context.registry().dialect(dialect) {
        _ if op_name.def(context).is_some() => Ok(op_name),
        _ if name.is_empty() || name.contains('\0') => Err("an op's name cannot be empty or hold a null".into()),
        Some(_) => Err(format!("the dialect `{dialect}` has no op `{name}`").into()),
        None if context.registry().allows_unregistered() => Ok(op_name),
        None => Err(format!(
            "`{name}` belongs to no registered dialect; `--allow-unregistered-dialect` keeps such ops as they are"
        )
        .into()),
    }
}

/// The depth of the regions of an op that is inside `depth` regions.
pub(crate) fn deeper(depth: usize) -> Checked<usize> {
    if depth < REGION_DEPTH {
        Ok(depth + 1)
    } else {
        Err(too_deep())
    }
}

pub(crate) fn too_deep() -> Mistake {
    format!("regions nest more than {REGION_DEPTH} deep here").into()
}

/// The number of elements that a value of `ty` has, and their type.
pub(crate) fn static_shape(context: &Context, ty: Type) -> Checked<(u64, Type)> {
    let (shape, element) = ty
        .as_fixed_shape(context)
        .ok_or("elements need a type with a fixed shape")?;
    Ok((shape.into_iter().fold(1, u64::saturating_mul), element))
}
