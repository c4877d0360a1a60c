//! Turns the parts and clauses of [`ops!`](crate::ops) into calls to the builders of an `OpDef`.

#[doc(hidden)]
#[macro_export]
macro_rules! __op_definition {
    ($definition:ident $view:ident operands $values:tt) => { $definition.operands($crate::__op_definition!(@values $values)) };
    ($definition:ident $view:ident results $values:tt) => { $definition.results($crate::__op_definition!(@values $values)) };
    ($definition:ident $view:ident regions $parts:tt) => { $definition.regions($crate::__op_definition!(@parts $parts)) };
    ($definition:ident $view:ident successors $parts:tt) => { $definition.successors($crate::__op_definition!(@parts $parts)) };
    ($definition:ident $view:ident properties($($name:ident $(as $text:literal)?: $ty:ty $(where $set:path)? $(= $default:expr)?),* $(,)?)) => {
        $definition.properties(const { &[$(
            $crate::definition::PropertyDef::typed::<$ty>($crate::__name!($name $($text)?))
                $(.constrained($set))?
                $(.default(|context| {
                    <$ty as $crate::declare::Property>::write(context, $default).expect("a default is a value")
                }))?
        ),*] })
    };
    ($definition:ident $view:ident traits($($name:ident)|+)) => { $definition$(.traits($crate::definition::Traits::$name))+ };
    ($definition:ident $view:ident effects($($name:ident)|+)) => {
        $definition.effects($crate::definition::Effects::PURE$(.union($crate::definition::Effects::$name))+)
    };
    ($definition:ident $view:ident verify_types($hook:expr $(,)?)) => {
        $definition.verify_types(|op| {
            let hook: fn($view<'_>) -> Result<(), $crate::Diagnostic> = $hook;
            hook($view::unchecked(op))
        })
    };
    ($definition:ident $view:ident verify($hook:expr $(,)?)) => { $definition.verify($crate::__op_definition!(@rule $view $hook)) };
    ($definition:ident $view:ident verify_regions($hook:expr $(,)?)) => {
        $definition.verify_regions($crate::__op_definition!(@rule $view $hook))
    };
    ($definition:ident $view:ident fold($hook:expr $(,)?)) => {
        $definition.fold(|op| {
            let hook: fn($view<'_>) -> Option<$crate::definition::Folded> = $hook;
            if $crate::declare::support::has_parts(op) { hook($view::unchecked(op)) } else { None }
        })
    };
    ($definition:ident $view:ident fold_with($hook:expr $(,)?)) => {
        $definition.fold_with(|op, constants| {
            let hook: fn($view<'_>, &[Option<$crate::Attr>]) -> Option<$crate::definition::Folds> = $hook;
            if $crate::declare::support::has_parts(op) { hook($view::unchecked(op), constants) } else { None }
        })
    };
    ($definition:ident $view:ident rewrite($($hook:expr),+ $(,)?)) => { $definition.patterns(const { &[$($hook),+] }) };
    ($definition:ident $view:ident implements($($value:expr),+ $(,)?)) => { $definition.interfaces(const { &[$(&$value),+] }) };
    ($definition:ident $view:ident $builder:ident $arguments:tt) => { $definition.$builder $arguments };

    (@rule $view:ident $hook:expr) => {
        |op, scope| {
            let hook: fn($view<'_>, &$crate::verify::Scope<'_>) -> Result<(), $crate::Diagnostic> = $hook;
            hook($view::unchecked(op), scope)
        }
    };

    (@parts ($($($word:ident)+),* $(,)?)) => { const { &[$($crate::__op_definition!(@named PartDef [$($word)+])),*] } };
    (@values ($($($word:ident)+ $(: $set:path)? $(= $source:tt $(via $rule:path)?)?),* $(,)?)) => {
        const { &[$({
            let value = $crate::__op_definition!(@named ValueDef [$($word)+] $crate::__op_definition!(@set $($set)?));
            $crate::__op_definition!(@linked value $($source $($rule)?)?)
        }),*] }
    };

    (@named $def:ident [$name:ident] $($set:expr)?) => {
        $crate::definition::$def::new($crate::__name!($name) $(, $set)?)
    };
    (@named $def:ident [$arity:ident $name:ident] $($set:expr)?) => {
        $crate::__op_definition!(@named $def [$name] $($set)?).$arity()
    };
    (@set) => { $crate::definition::TypeConstraint::ANY };
    (@set $set:path) => { $set };
    (@linked $value:ident) => { $value };
    (@linked $value:ident _) => {{
        assert!($value.constraint().is_single(), "`= _` needs a constraint that allows only one type");
        $value
    }};
    (@linked $value:ident inferred) => { $value };
    (@linked $value:ident $source:ident) => { $value.same_as($crate::__name!($source)) };
    (@linked $value:ident $source:ident $rule:path) => { $value.derived($rule, $crate::__name!($source)) };
}
