//! The macro that gathers declarations into a dialect.

/// Declares a `static` [`Dialect`](crate::definition::Dialect). See [`ops!`](crate::ops) for an example.
///
/// The clauses `ops`, `types`, `attrs` and `enums` list what the other macros declared. Any other
/// clause is a call to that builder of the dialect.
#[macro_export]
macro_rules! dialect {
    ($(#[doc = $doc:literal])+ $visibility:vis $dialect:ident = $name:literal {$($clause:ident $arguments:tt),* $(,)?}) => {
        $(#[doc = $doc])+
        $visibility static $dialect: $crate::definition::Dialect = {
            let row = $crate::definition::Dialect::new($name, $crate::__documentation!($($doc)+));
            $(let row = $crate::__dialect_clause!(row $clause $arguments);)*
            row
        };
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dialect_clause {
    ($row:ident ops $list:tt) => { $row.ops($crate::__dialect_clause!($list)) };
    ($row:ident types $list:tt) => { $row.types($crate::__dialect_clause!($list)) };
    ($row:ident attrs $list:tt) => { $row.attrs($crate::__dialect_clause!($list)) };
    ($row:ident enums $list:tt) => { $row.enums($crate::__dialect_clause!($list)) };
    ($row:ident $builder:ident $arguments:tt) => { $row.$builder $arguments };
    (($($declared:ty),* $(,)?)) => { const { &[$(<$declared>::DEF),*] } };
}
