//! The macros that declare types and attributes.

/// Declares types. Each becomes a struct of its [parameters](crate::declare::Parameter), with its definition as
/// `DEF`, `of` to take a [`Type`](crate::Type) apart, `build` to make one, and the constraint `ANY`.
///
/// ```
/// use koine_ir::{definition::*, *};
///
/// types! {
///     /// A row of values.
///     pub Row = "demo.row"(length: u32, element: Type, stride: Option<u32>) {
///         verify(|row, _| if row.length == 0 { Err("a row cannot be empty".into()) } else { Ok(()) }),
///     }
/// }
///
/// let context = Context::new(&Registry::new());
/// let ty = Row { length: 4, element: Type::F32, stride: None }.build(&context);
/// assert_eq!(ty.display(&context), "!demo.row<4, f32>");
/// assert_eq!(Row::of(&context, ty).unwrap().length, 4);
/// ```
///
/// The doc comment starts by saying what the type is, for messages. `verify` gets the struct, and any
/// other clause is a call to that builder of [`DataDef`](crate::definition::DataDef).
#[macro_export]
macro_rules! types {
    ($($(#[doc = $doc:literal])* $visibility:vis $data:ident = $name:literal $params:tt $clauses:tt)*) => {$(
        $crate::__data! { Type [$($doc)*] $visibility $data $name $params $clauses }

        #[allow(dead_code, unreachable_pub, reason = "it follows from the declaration")]
        impl $data {
            #[doc = concat!("Every `!", $name, "`.")]
            pub const ANY: $crate::definition::TypeConstraint<'static> = $crate::definition::TypeConstraint::new(
                concat!("a `!", $name, "`"),
                |context, ty| ty.params_of(context, Self::DEF).is_some(),
            );
        }
    )*};
}

/// Declares attributes, in the way of [`types!`](crate::types). Each can be the type of a property.
#[macro_export]
macro_rules! attrs {
    ($($(#[doc = $doc:literal])* $visibility:vis $data:ident = $name:literal $params:tt $clauses:tt)*) => {$(
        $crate::__data! { Attr [$($doc)*] $visibility $data $name $params $clauses }

        impl $crate::declare::Property for $data {
            type Value = Self;
            const CONSTRAINT: $crate::definition::AttrConstraint<'static> = $crate::definition::AttrConstraint::of(Self::DEF);

            fn read(context: &$crate::Context, attr: Option<$crate::Attr>) -> Option<Self> {
                Self::of(context, attr?)
            }

            fn write(context: &$crate::Context, value: Self) -> Option<$crate::Attr> {
                Some(value.build(context))
            }
        }
    )*};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __data {
    (
        $handle:ident [$($doc:literal)*] $visibility:vis $data:ident $name:literal
        ($($field:ident: $ty:ty),* $(,)?) {$($clause:ident $arguments:tt),* $(,)?}
    ) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $data {$(
            #[doc = concat!("The parameter `", stringify!($field), "`.")]
            $visibility $field: $ty,
        )*}

        $crate::declare::support::paste! {
            #[allow(unused_mut, unused_variables, reason = "there may be no parameters")]
            impl $data {
                $(const [<$field:upper _FIELD>]: $crate::declare::support::Field<$ty> =
                    $crate::declare::support::field::<$ty>($crate::__name!($field));)*

                const PARAM_DEFS: &'static [$crate::definition::ParamDef<'static>] = &[$(Self::[<$field:upper _FIELD>].def),*];

                fn to_params(&self, context: &$crate::Context) -> [$crate::Param; Self::PARAM_DEFS.len()] {
                    [$((Self::[<$field:upper _FIELD>].write)(&self.$field, context)),*]
                }

                fn from_params(context: &$crate::Context, params: &[$crate::Param]) -> Result<Self, String> {
                    let mut params = params.iter();
                    Ok(Self {$(
                        $field: params
                            .next()
                            .and_then(|param| (Self::[<$field:upper _FIELD>].read)(context, param))
                            .ok_or_else(|| format!("the `{}` of `{}` is out of range", $crate::__name!($field), $name))?,
                    )*})
                }
            }
        }

        #[allow(dead_code, unreachable_pub, reason = "the items follow from the declaration")]
        impl $data {
            #[doc = concat!("The definition of `", $name, "`.")]
            pub const DEF: &'static $crate::definition::DataDef = {
                static THIS_DEFINITION: $crate::definition::DataDef = {
                    let definition = $crate::definition::DataDef::new($name, $crate::__phrase!($($doc)*))
                        .documented($crate::__documentation!($($doc)*))
                        .params($data::PARAM_DEFS)
                        .verify(|context, params| {
                            $data::from_params(context, params)?;
                            Ok(())
                        });
                    $(let definition = $crate::__data!(@clause definition $data $clause $arguments);)*
                    definition
                };
                &THIS_DEFINITION
            };

            #[doc = concat!("The parameters of `data`, if it is a `", $name, "`.")]
            pub fn of(context: &$crate::Context, data: $crate::$handle) -> Option<Self> {
                Self::from_params(context, data.params_of(context, Self::DEF)?).ok()
            }

            /// Interns it. The definition's rule is not checked.
            pub fn build(&self, context: &$crate::Context) -> $crate::$handle {
                $crate::$handle::dialect(context, Self::DEF, self.to_params(context))
            }

            /// Interns it if it keeps the definition's rule, and says what is wrong if not.
            pub fn try_build(&self, context: &$crate::Context) -> Result<$crate::$handle, String> {
                let params = self.to_params(context);
                Self::DEF.check(context, &params)?;
                Ok($crate::$handle::dialect(context, Self::DEF, params))
            }
        }
    };
    (@clause $definition:ident $data:ident verify($hook:expr $(,)?)) => {
        $definition.verify(|context, params| {
            let hook: fn($data, &$crate::Context) -> Result<(), String> = $hook;
            hook($data::from_params(context, params)?, context)
        })
    };
    (@clause $definition:ident $data:ident $builder:ident $arguments:tt) => { $definition.$builder $arguments };
}
