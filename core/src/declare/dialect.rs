//! The macro that gathers declarations into a dialect.

/// Declares a `static` [`Dialect`](crate::definition::Dialect). See [`ops!`](crate::ops) for an example.
///
/// The clauses `ops`, `types`, `attrs` and `enums` list what the other macros declared. Any other
/// clause is a call to that builder of the dialect.
#[macro_export]
macro_rules! dialect {
    ($(#[doc = $doc:literal])* $visibility:vis $dialect:ident = $name:literal {$($clause:ident $arguments:tt),* $(,)?}) => {
        $(#[doc = $doc])*
        $visibility static $dialect: $crate::definition::Dialect = {
            let definition = $crate::definition::Dialect::new($name, $crate::__documentation!($($doc)*));
            $(let definition = $crate::__dialect_clause!(definition $clause $arguments);)*
            definition
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dialect_clause {
    ($definition:ident ops $list:tt) => { $definition.ops($crate::__dialect_clause!($list)) };
    ($definition:ident types $list:tt) => { $definition.types($crate::__dialect_clause!($list)) };
    ($definition:ident attrs $list:tt) => { $definition.attrs($crate::__dialect_clause!($list)) };
    ($definition:ident enums $list:tt) => { $definition.enums($crate::__dialect_clause!($list)) };
    ($definition:ident $builder:ident $arguments:tt) => { $definition.$builder $arguments };
    (($($declared:ty),* $(,)?)) => { const { &[$(<$declared>::DEF),*] } };
}
