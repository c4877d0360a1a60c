//! Builds what a file describes, and refuses what text could not say, so that both readers accept
//! the same IR as the parser.

mod builder;

pub(crate) use builder::Builder;

use koine_ir::definition::dialect_of;
use koine_ir::limits::REGION_DEPTH;
use koine_ir::{Attr, Context, Diagnostic, Location, NamedAttr, OpName, Type};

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
    let moved = Diagnostic::error(location, error.message());
    match error.help() {
        Some(help) => moved.with_help(help),
        None => moved,
    }
}

impl<T: ToString> From<T> for Mistake {
    fn from(message: T) -> Self {
        Self(Diagnostic::error(Location::Unknown, message.to_string()))
    }
}

/// The name of an op that the registry knows or allows.
pub(crate) fn op_name(context: &Context, name: &str) -> Result<OpName, Mistake> {
    let op_name = OpName::new(context, name);
    let dialect = dialect_of(name);
    if op_name.def(context).is_some() {
        return Ok(op_name);
    }
    if name.is_empty() || name.contains('\0') {
        return Err("an op's name cannot be empty or hold a null".into());
    }
    if context.registry().keeps_unknown(name) {
        return Ok(op_name);
    }
    if context.registry().dialect(dialect).is_some() {
        return Err(format!("the dialect `{dialect}` has no op `{name}`").into());
    }
    let message = format!(
        "`{name}` belongs to no registered dialect; `--allow-unregistered-dialect` keeps such ops as they are"
    );
    Err(message.into())
}

/// The dictionary of an op's `attributes` may repeat one of its `properties`, but not with another value.
pub(crate) fn one_value_each(
    context: &Context,
    attributes: Attr,
    properties: &[NamedAttr],
) -> Result<(), Mistake> {
    for property in properties {
        let name = property.name.as_str(context);
        if let Some(other) = attributes.get(context, name)
            && other != property.value
        {
            return Err(
                format!("the property `{name}` has another value among the attributes").into(),
            );
        }
    }
    Ok(())
}

/// The depth of the regions of an op that is inside `depth` regions.
pub(crate) fn deeper(depth: usize) -> Result<usize, Mistake> {
    if depth < REGION_DEPTH {
        Ok(depth + 1)
    } else {
        Err(too_deep())
    }
}

pub(crate) fn too_deep() -> Mistake {
    format!("regions nest more than {REGION_DEPTH} deep here").into()
}

/// What a value of a type with a fixed shape holds.
pub(crate) struct StaticShape {
    pub(crate) count: u64,
    pub(crate) element: Type,
}

pub(crate) fn static_shape(context: &Context, ty: Type) -> Result<StaticShape, Mistake> {
    let (shape, element) = ty
        .as_fixed_shape(context)
        .ok_or("elements need a type with a fixed shape")?;
    let count = shape.into_iter().fold(1, u64::saturating_mul);
    Ok(StaticShape { count, element })
}
