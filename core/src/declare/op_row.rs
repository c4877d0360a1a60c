//! Turns the parts and clauses of [`ops!`](crate::ops) into calls to the builders of an `OpDef`.

#[doc(hidden)]
#[macro_export]
macro_rules! __op_row {
    ($row:ident $view:ident operands $values:tt) => { $row.operands($crate::__op_row!(@values $values)) };
    ($row:ident $view:ident results $values:tt) => { $row.results($crate::__op_row!(@values $values)) };
    ($row:ident $view:ident regions $parts:tt) => { $row.regions($crate::__op_row!(@parts $parts)) };
    ($row:ident $view:ident successors $parts:tt) => { $row.successors($crate::__op_row!(@parts $parts)) };
    ($row:ident $view:ident properties($($name:ident: $ty:ty $(where $set:path)? $(= $default:expr)?),* $(,)?)) => {
        $row.properties(const { &[$(
            $crate::definition::PropertyDef::typed::<$ty>($crate::__name!($name))
                $(.constrained($set))?
                $(.default(|context| {
                    <$ty as $crate::declare::Property>::write(context, $default).expect("a default is a value")
                }))?
        ),*] })
    };
    ($row:ident $view:ident traits($($name:ident)|+)) => { $row$(.traits($crate::definition::Traits::$name))+ };
    ($row:ident $view:ident effects($($name:ident)|+)) => {
        $row.effects($crate::definition::Effects::PURE$(.union($crate::definition::Effects::$name))+)
    };
    ($row:ident $view:ident verify_types($hook:expr $(,)?)) => {
        $row.verify_types(|op| {
            let hook: fn($view<'_>) -> Result<(), $crate::Diagnostic> = $hook;
            hook($view::unchecked(op))
        })
    };
    ($row:ident $view:ident verify($hook:expr $(,)?)) => { $row.verify($crate::__op_row!(@rule $view $hook)) };
    ($row:ident $view:ident verify_regions($hook:expr $(,)?)) => {
        $row.verify_regions($crate::__op_row!(@rule $view $hook))
    };
    ($row:ident $view:ident fold($hook:expr $(,)?)) => {
        $row.fold(|op| {
            let hook: fn($view<'_>) -> Option<$crate::definition::Folded> = $hook;
            if $crate::declare::support::has_parts(op) { hook($view::unchecked(op)) } else { None }
        })
    };
    ($row:ident $view:ident rewrite($($hook:expr),+ $(,)?)) => { $row.patterns(const { &[$($hook),+] }) };
    ($row:ident $view:ident implements($($value:expr),+ $(,)?)) => { $row.interfaces(const { &[$(&$value),+] }) };
    ($row:ident $view:ident $builder:ident $arguments:tt) => { $row.$builder $arguments };

    (@rule $view:ident $hook:expr) => {
        |op, scope| {
            let hook: fn($view<'_>, &$crate::verify::Scope<'_>) -> Result<(), $crate::Diagnostic> = $hook;
            hook($view::unchecked(op), scope)
        }
    };

    (@parts ($($($word:ident)+),* $(,)?)) => { const { &[$($crate::__op_row!(@named PartDef [$($word)+])),*] } };
    (@values ($($($word:ident)+ $(: $set:path)? $(= $source:tt $(via $rule:path)?)?),* $(,)?)) => {
        const { &[$({
            let value = $crate::__op_row!(@named ValueDef [$($word)+] $crate::__op_row!(@set $($set)?));
            $crate::__op_row!(@linked value $($source $($rule)?)?)
        }),*] }
    };

    (@named $def:ident [$name:ident] $($set:expr)?) => {
        $crate::definition::$def::new($crate::__name!($name) $(, $set)?)
    };
    (@named $def:ident [$arity:ident $name:ident] $($set:expr)?) => {
        $crate::__op_row!(@named $def [$name] $($set)?).$arity()
    };
    (@set) => { $crate::definition::TypeConstraint::ANY };
    (@set $set:path) => { $set };
    (@linked $value:ident) => { $value };
    (@linked $value:ident _) => {{
        assert!($value.constraint().is_single(), "`= _` needs a constraint that allows only one type");
        $value
    }};
    (@linked $value:ident $source:ident) => { $value.same_as($crate::__name!($source)) };
    (@linked $value:ident $source:ident $rule:path) => { $value.derived($rule, $crate::__name!($source)) };
}
