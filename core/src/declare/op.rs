//! The macro that declares ops.

/// Declares ops. Each becomes a typed view of an [`Op`](crate::Op), with its definition as `DEF`,
/// `of` to recognise one, an accessor for each part, and `build`. Each property also has a
/// [`Key`](crate::declare::Key), such as `WEIGHT_KEY`, to set it or to read it from an op that is not verified.
///
/// ```
/// use koine_ir::{definition::*, *};
///
/// ops! {
///     /// Picks one of two values.
///     pub Select = "demo.select"(condition: TypeConstraint::I1, yes, no = yes) -> (picked = yes) {
///         properties(weight: Option<i32>),
///         effects(PURE),
///         format("$condition `,` $yes `,` $no attr-dict `:` type($picked)"),
///         verify(|op, _| op.require(op.weight() != Some(0), "cannot have a weight of 0")),
///         fold(|op| if op.yes() == op.no() { Some(op.yes().into()) } else { None }),
///     }
/// }
///
/// dialect! {
///     /// An example.
///     pub DEMO = "demo" { ops(Select) }
/// }
///
/// let context = Context::new(Registry::new().register(&DEMO)?);
/// let mut body = Body::new();
/// let block = body.create_block();
/// let [c, x] = [Type::I1, Type::F32].map(|ty| body.add_argument(block, ty, Location::Unknown));
/// let mut builder = Builder::new(&context, &mut body, InsertPoint::End(block));
/// let picked = Select::build(&mut builder, c, x, x, Some(3));
/// assert_eq!(builder.value(picked).ty(), Type::F32);
/// assert_eq!(Select::defining(builder.value(picked)).unwrap().weight(), Some(3));
/// # Ok::<(), DefinitionError>(())
/// ```
///
/// # Operands and results
///
/// | Written | Means |
/// |---|---|
/// | `x` | One value of any type. |
/// | `x: FLOAT` | One whose type a [`TypeConstraint`](crate::definition::TypeConstraint) allows. |
/// | `optional x`, `variadic x` | None or one, and any number. |
/// | `x = y` | It has the type of `y`, an operand, result or property. |
/// | `x = y via POINTEE` | Its type follows from that of `y` by a [`Derivation`](crate::definition::Derivation). |
/// | `x = y via Derivation::USUALLY` | It has the type of `y` unless the text says otherwise. |
/// | `x: FLOAT = _` | It has the [only](crate::definition::TypeConstraint::only) type that its constraint allows. |
/// | `x = inferred` | The clause [`infer_results`](crate::definition::OpDef::infer_results) gives the types of all the results. |
///
/// # Clauses
///
/// | Clause | Gives |
/// |---|---|
/// | `properties(a: i32, b: Option<Text>, c: Attr where SET, d: f32 = 1.0)` | Properties, of any [`Property`](crate::declare::Property) type. `where` takes an [`AttrConstraint`](crate::definition::AttrConstraint), and `=` a default. `is_exact as "isExact": Flag` has another name in text. |
/// | `regions(a, variadic b)`, `successors(a, variadic b)` | Regions and successors. |
/// | `traits(A \| B)`, `effects(A \| B)` | [`Traits`](crate::definition::Traits) and [`Effects`](crate::definition::Effects). |
/// | `verify_types(hook)`, `verify(hook)`, `verify_regions(hook)`, `fold(hook)`, `fold_with(hook)` | The hooks of those names, which get the typed view. |
/// | `rewrite(hook, ...)` | [Patterns](crate::transform::Pattern) for `--canonicalize`. |
/// | `implements(value, ...)` | [Interfaces](crate::definition::Interface). |
/// | `format("...")`, or any other | A call to that builder of [`OpDef`](crate::definition::OpDef). |
///
/// # `build`
///
/// It takes a [`Builder`](crate::Builder), the operands, the types of the results that have no `=`,
/// and then the properties and successors as they are declared. Regions start empty. It returns the
/// result if the op always has exactly one, and otherwise the op.
#[macro_export]
macro_rules! ops {
    ($(
        $(#[doc = $doc:literal])*
        $visibility:vis $view:ident = $name:literal ($($operands:tt)*) $(-> ($($results:tt)*))? {
            $($clause:ident $arguments:tt),* $(,)?
        }
    )*) => {$(
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility struct $view<'a>($crate::Op<'a>);

        impl<'a> ::std::ops::Deref for $view<'a> {
            type Target = $crate::Op<'a>;

            fn deref(&self) -> &$crate::Op<'a> {
                &self.0
            }
        }

        #[allow(dead_code, unreachable_pub, clippy::too_many_arguments, reason = "the methods follow from the parts")]
        impl<'a> $view<'a> {
            #[doc = concat!("The definition of `", $name, "`.")]
            pub const DEF: &'static $crate::definition::OpDef = {
                static THIS_DEFINITION: $crate::definition::OpDef = {
                    let definition = $crate::definition::OpDef::new($name, $crate::__documentation!($($doc)*));
                    let definition = $crate::__op_definition!(definition $view operands($($operands)*));
                    $(let definition = $crate::__op_definition!(definition $view results($($results)*));)?
                    $(let definition = $crate::__op_definition!(definition $view $clause $arguments);)*
                    definition
                };
                &THIS_DEFINITION
            };

            #[doc = concat!("The typed view of `op`, if it is a `", $name, "` with all its parts.")]
            #[inline]
            pub fn of(op: $crate::Op<'a>) -> Option<Self> {
                if $crate::declare::support::has_shape(op, Self::DEF) { Some(Self(op)) } else { None }
            }

            #[doc = concat!("The `", $name, "` that `value` is a result of, if it is.")]
            pub fn defining(value: $crate::Value<'a>) -> Option<Self> {
                Self::of(value.defining_op()?)
            }

            fn unchecked(op: $crate::Op<'a>) -> Self {
                Self(op)
            }

            $crate::__op_methods! {
                {op [Self::DEF,] [] [] []} [0] operands($($operands)*) results($($($results)*)?) $($clause $arguments)*
            }
        }
    )*};
}
