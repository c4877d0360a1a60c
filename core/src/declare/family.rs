//! The macro that declares what several ops share.

use crate::definition::OpDef;

/// Says which op of a [family](crate::families) a view is of.
pub trait Member {
    /// The op's definition: the family's `SHARED`, under the op's own name.
    fn definition() -> &'static OpDef;
}

/// Declares families: ops that have the same parts, syntax and rules, and differ only in their names.
///
/// A family is written like an op of [`ops!`](crate::ops), without a name. It becomes a view that is generic over a
/// [`Member`](crate::declare::Member), with the definition that the members share as `SHARED`. Hooks get the view
/// of no member in particular. [`members!`](crate::members) declares the ops.
///
/// ```
/// use koine_ir::{declare::Member, definition::*, *};
///
/// families! {
///     /// Arithmetic on two values.
///     pub Binary(lhs, rhs = lhs) -> (result = lhs) {
///         effects(PURE),
///         format("$lhs `,` $rhs attr-dict `:` type($lhs)"),
///     }
/// }
///
/// members! {
///     /// Adds.
///     pub Add: Binary = "demo.add" { traits(COMMUTATIVE) }
/// }
///
/// static DEMO: Dialect = Dialect::new("demo", "An example.").ops(&[Add::DEF]);
///
/// let context = Context::new(Registry::new().register(&DEMO)?);
/// let mut body = Body::new();
/// let block = body.create_block();
/// let x = body.add_argument(block, Type::F32, Location::Unknown);
/// let mut builder = Builder::new(&context, &mut body, InsertPoint::End(block));
/// let sum = Add::build(&mut builder, x, x);
/// assert_eq!(Add::defining(builder.value(sum)).unwrap().lhs().id(), x);
/// # Ok::<(), DefinitionError>(())
/// ```
#[macro_export]
macro_rules! families {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $view:ident ($($operands:tt)*) $(-> ($($results:tt)*))? {
            $($clause:ident $arguments:tt),* $(,)?
        }
    )*) => {$(
        $(#[doc = $doc])*
        $visibility struct $view<'a, M = ()>($crate::Op<'a>, ::std::marker::PhantomData<fn() -> M>);

        impl<M> ::std::clone::Clone for $view<'_, M> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<M> ::std::marker::Copy for $view<'_, M> {}

        impl<M> ::std::fmt::Debug for $view<'_, M> {
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                ::std::fmt::Debug::fmt(&self.0, f)
            }
        }

        impl<'a, M> ::std::ops::Deref for $view<'a, M> {
            type Target = $crate::Op<'a>;

            fn deref(&self) -> &$crate::Op<'a> {
                &self.0
            }
        }

        #[allow(dead_code, unreachable_pub, reason = "the items follow from the parts")]
        impl<'a> $view<'a> {
            /// The definition that the members share, which has no name.
            pub const SHARED: $crate::definition::OpDef = {
                let definition = $crate::definition::OpDef::new("", $crate::__documentation!($($doc)*));
                let definition = $crate::__op_definition!(definition $view operands($($operands)*));
                $(let definition = $crate::__op_definition!(definition $view results($($results)*));)?
                $(let definition = $crate::__op_definition!(definition $view $clause $arguments);)*
                definition
            };

            pub(crate) fn unchecked(op: $crate::Op<'a>) -> Self {
                Self(op, ::std::marker::PhantomData)
            }
        }

        #[allow(dead_code, unreachable_pub, clippy::too_many_arguments, reason = "the methods follow from the parts")]
        impl<'a, M> $view<'a, M> {
            /// The typed view of `op`, if it is of this member and has all its parts.
            pub fn of(op: $crate::Op<'a>) -> Option<Self>
            where
                M: $crate::declare::Member,
            {
                if !$crate::declare::support::has_shape(op, M::definition()) {
                    return None;
                }
                Some(Self(op, ::std::marker::PhantomData))
            }

            /// The op of this member that `value` is a result of, if it is.
            pub fn defining(value: $crate::Value<'a>) -> Option<Self>
            where
                M: $crate::declare::Member,
            {
                Self::of(value.defining_op()?)
            }

            $crate::__op_methods! {
                {op [M::definition(), M: $crate::declare::Member] [] [] []}
                [0] operands($($operands)*) results($($($results)*)?) $($clause $arguments)*
            }
        }
    )*};
}

/// Declares ops of [families](crate::families) of this crate. Each is a view like those of [`ops!`](crate::ops).
///
/// A member can have the clauses that add no parts. `traits` adds to the family's, and any other takes the place of
/// the family's clause of that name.
#[macro_export]
macro_rules! members {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $view:ident: $family:ident = $name:literal { $($clause:ident $arguments:tt),* $(,)? }
    )*) => {$(
        $crate::declare::support::paste! {
            #[doc(hidden)]
            #[derive(Debug)]
            $visibility enum [<$view Member>] {}

            impl $crate::declare::Member for [<$view Member>] {
                fn definition() -> &'static $crate::definition::OpDef {
                    $view::DEF
                }
            }

            $(#[doc = $doc])*
            $visibility type $view<'a> = $family<'a, [<$view Member>]>;
        }

        #[allow(unreachable_pub, reason = "it follows from the declaration")]
        impl $view<'_> {
            #[doc = concat!("The definition of `", $name, "`.")]
            pub const DEF: &'static $crate::definition::OpDef = {
                static THIS_DEFINITION: $crate::definition::OpDef = {
                    let definition = $family::SHARED.renamed($name, $crate::__documentation!($($doc)*));
                    $(let definition = $crate::__op_definition!(definition $family $clause $arguments);)*
                    definition
                };
                &THIS_DEFINITION
            };
        }
    )*};
}
