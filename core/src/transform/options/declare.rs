//! Declares the options of a pass as a struct.

/// Declares a struct whose fields are the options of a pass.
///
/// Each field has an [`OptionValue`](crate::transform::OptionValue) for its type, the name that it
/// has on a command line, and its help as a doc comment. The struct gets `OPTIONS` for
/// [`Pass::options`](crate::transform::Pass::options), and converts to and from
/// [`PassOptions`](crate::transform::PassOptions).
///
/// ```
/// use koine_ir::transform::{Pass, PassManager, PassOptions};
///
/// koine_ir::pass_options! {
///     /// How to unroll.
///     pub Unrolling {
///         /// Makes this many copies of the body.
///         factor as "factor": u32 = 4,
///         /// Leaves the loops that hold other loops.
///         innermost_only as "innermost-only": bool,
///     }
/// }
///
/// static UNROLL: Pass = Pass::new("unroll", "Unrolls loops.", |_module, options| {
///     println!("by {}", Unrolling::from(options).factor);
///     Ok(())
/// })
/// .options(Unrolling::OPTIONS);
///
/// let by_two = Unrolling { factor: 2, ..Unrolling::default() };
/// assert_eq!(Unrolling::from(&PassOptions::parse(&UNROLL, "factor=2")?), by_two);
/// PassManager::new().add_with(&UNROLL, by_two.into());
/// # Ok::<(), koine_ir::transform::OptionError>(())
/// ```
#[macro_export]
macro_rules! pass_options {
    (@default) => { ::std::default::Default::default() };
    (@default $default:expr) => { $default };
    (
        $(#[$meta:meta])*
        $visibility:vis $name:ident {$(
            $(#[doc = $doc:literal])*
            $field:ident as $spelling:literal: $type:ty $(= $default:expr)?
        ),* $(,)?}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {$(
            $(#[doc = $doc])*
            $visibility $field: $type,
        )*}

        impl $name {
            /// What a pass with these options declares.
            $visibility const OPTIONS: &'static [$crate::transform::PassOption] = &[$(
                $crate::transform::PassOption::typed::<$type>($spelling, concat!($($doc),*)),
            )*];
        }

        impl ::std::default::Default for $name {
            fn default() -> Self {
                Self {$($field: $crate::pass_options!(@default $($default)?),)*}
            }
        }

        impl ::std::convert::From<&$crate::transform::PassOptions> for $name {
            fn from(given: &$crate::transform::PassOptions) -> Self {
                let defaults = <Self as ::std::default::Default>::default();
                Self {$($field: given.get($spelling).unwrap_or(defaults.$field),)*}
            }
        }

        impl ::std::convert::From<$name> for $crate::transform::PassOptions {
            fn from(typed: $name) -> Self {
                let mut given = <Self as ::std::default::Default>::default();
                $(given.set($spelling, &typed.$field);)*
                given
            }
        }
    };
}
