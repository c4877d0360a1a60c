//! Turns the parts of [`ops!`](crate::ops) into accessors and `build`.
//!
//! It takes one part at a time, and gives its accessor at once. What `build` needs is gathered in
//! `{op [definition, bounds] [parameters] [statements] [results]}`, and the number after that counts the parts of a kind.
//!
//! A method assumes that its types are properties, so one that is not gives one error, in the definition.
//! `for<'any>` keeps the compiler from checking that bound itself.

#[doc(hidden)]
#[macro_export]
macro_rules! __op_methods {
    ($state:tt [$index:expr] $kind:ident() $($more:tt)*) => { $crate::__op_methods! { $state [0] $($more)* } };
    (
        $state:tt [$index:expr]
        operands($($word:ident)+ $(: $set:path)? $(= $source:tt $(via $rule:path)?)? $(, $($rest:tt)*)?) $($more:tt)*
    ) => {
        $crate::__op_methods! { @get "operand" Value [$($word)+] |op| op.operand_group($index) }
        $crate::__op_methods! {
            @take $state operands ValueId [$($word)+] [$index + 1] operands($($($rest)*)?) $($more)*
        }
    };
    (
        $state:tt [$index:expr]
        results($($word:ident)+ $(: $set:path)? $(= $source:tt $(via $rule:path)?)? $(, $($rest:tt)*)?) $($more:tt)*
    ) => {
        $crate::__op_methods! { @get "result" Value [$($word)+] |op| op.result_group($index) }
        $crate::__op_methods! {
            @result $state [$($word)+] [$($source)?] [$index + 1] results($($($rest)*)?) $($more)*
        }
    };
    ($state:tt [$index:expr] regions($($word:ident)+ $(, $($rest:tt)*)?) $($more:tt)*) => {
        $crate::__op_methods! { @get "region" Region [$($word)+] |op| op.regions().skip($index) }
        $crate::__op_methods! { $state [$index + 1] regions($($($rest)*)?) $($more)* }
    };
    ($state:tt [$index:expr] successors($($word:ident)+ $(, $($rest:tt)*)?) $($more:tt)*) => {
        $crate::__op_methods! { @get "successor" Block [$($word)+] |op| op.successors().skip($index) }
        $crate::__op_methods! {
            @take $state successors BlockId [$($word)+] [$index + 1] successors($($($rest)*)?) $($more)*
        }
    };
    (
        {$op:ident [$def:expr, $($bounds:tt)*] [$($parameters:tt)*] [$($statements:tt)*] $results:tt} [$index:expr]
        properties($($name:ident $(as $text:literal)?: $ty:ty $(where $set:path)? $(= $default:expr)?),+ $(,)?) $($more:tt)*
    ) => {
        $(
            $crate::declare::support::paste! {
                #[doc = concat!("The key of the property `", stringify!($name), "`.")]
                pub const [<$name:upper _KEY>]: $crate::declare::Key<$ty> = $crate::declare::Key::new($crate::__name!($name $($text)?));
            }

            #[doc = concat!("The property `", stringify!($name), "`.")]
            pub fn $name(self) -> <$ty as $crate::declare::Property>::Value
            where
                for<'any> $ty: $crate::declare::Property,
            {
                <$ty as $crate::declare::Property>::read(self.0.context(), self.0.attr($crate::__name!($name $($text)?)))
                    .expect("the view was made from an op whose properties are right")
            }
        )+
        $crate::__op_methods! {
            {
                $op [$def, $(for<'any> $ty: $crate::declare::Property,)+ $($bounds)*]
                [$($parameters)* $($name: <$ty as $crate::declare::Property>::Value,)+]
                [$($statements)* $(
                    $op.attr($crate::__name!($name $($text)?), <$ty as $crate::declare::Property>::write($op.context(), $name));
                )+]
                $results
            }
            [0] $($more)*
        }
    };
    ($state:tt [$index:expr] $clause:ident $arguments:tt $($more:tt)*) => {
        $crate::__op_methods! { $state [0] $($more)* }
    };
    ({$op:ident $def:tt $parameters:tt $statements:tt [(one $types:expr)]} [$index:expr]) => {
        $crate::__op_methods! { @build $op $def $parameters $statements [$types] ValueId |body, op| body.result(op, 0) }
    };
    ({$op:ident $def:tt $parameters:tt $statements:tt [$(($arity:ident $types:expr))*]} [$index:expr]) => {
        $crate::__op_methods! { @build $op $def $parameters $statements [$($types),*] OpId |_, op| op }
    };

    (@get $noun:literal $item:ident [$name:ident] |$op:ident| $items:expr) => {
        #[doc = concat!("The ", $noun, " `", stringify!($name), "`.")]
        pub fn $name(self) -> $crate::$item<'a> {
            let $op = self.0;
            $items.next().expect("the view was made from an op that has all its parts")
        }
    };
    (@get $noun:literal $item:ident [optional $name:ident] |$op:ident| $items:expr) => {
        #[doc = concat!("The ", $noun, " `", stringify!($name), "`, if it is there.")]
        pub fn $name(self) -> Option<$crate::$item<'a>> {
            let $op = self.0;
            $items.next()
        }
    };
    (@get $noun:literal $item:ident [variadic $name:ident] |$op:ident| $items:expr) => {
        #[doc = concat!("Each ", $noun, " in `", stringify!($name), "`.")]
        pub fn $name(self) -> $crate::__op_methods!(@many $item) {
            let $op = self.0;
            $items
        }
    };
    (@many Value) => { $crate::Values<'a> };
    (@many $item:ident) => { impl ExactSizeIterator<Item = $crate::$item<'a>> + Clone };

    (@take $state:tt $add:ident $id:ident [$name:ident] $($next:tt)*) => {
        $crate::__op_methods! { @take $state $add $id [one $name] $($next)* }
    };
    (
        @take {$op:ident $def:tt [$($parameters:tt)*] [$($statements:tt)*] $results:tt}
        $add:ident $id:ident [$arity:ident $name:ident] $($next:tt)*
    ) => {
        $crate::__op_methods! {
            {
                $op $def
                [$($parameters)* $name: $crate::__op_methods!(@type $arity $id),]
                [$($statements)* $op.$add($crate::__op_methods!(@slice $arity $name).iter().copied());]
                $results
            }
            $($next)*
        }
    };
    (@result $state:tt [$name:ident] $($next:tt)*) => { $crate::__op_methods! { @result $state [one $name] $($next)* } };
    (@result {$op:ident $def:tt $parameters:tt $statements:tt [$($results:tt)*]} [one $name:ident] [$source:tt] $($next:tt)*) => {
        $crate::__op_methods! { {$op $def $parameters $statements [$($results)* (one None)]} $($next)* }
    };
    (@result {$op:ident $def:tt $parameters:tt $statements:tt [$($results:tt)*]} [$arity:ident $name:ident] [inferred] $($next:tt)*) => {
        $crate::__op_methods! { {$op $def $parameters $statements [$($results)* ($arity None)]} $($next)* }
    };
    (
        @result {$op:ident $def:tt [$($parameters:tt)*] $statements:tt [$($results:tt)*]}
        [$arity:ident $name:ident] $source:tt $($next:tt)*
    ) => {
        $crate::__op_methods! {
            {
                $op $def
                [$($parameters)* $name: $crate::__op_methods!(@type $arity Type),]
                $statements
                [$($results)* ($arity Some($crate::__op_methods!(@slice $arity $name)))]
            }
            $($next)*
        }
    };
    (@type one $item:ident) => { $crate::$item };
    (@type optional $item:ident) => { Option<$crate::$item> };
    (@type variadic $item:ident) => { &[$crate::$item] };
    (@slice one $name:ident) => { ::std::slice::from_ref(&$name) };
    (@slice optional $name:ident) => { $name.as_slice() };
    (@slice variadic $name:ident) => { $name };

    (@build $op:ident [$def:expr, $($bounds:tt)*] [$($parameters:tt)*] [$($statements:tt)*] [$($types:expr),*] $returned:ident $pick:expr) => {
        /// Inserts such an op at the builder's place.
        pub fn build(builder: &mut $crate::Builder<'_>, $($parameters)*) -> $crate::$returned
        where
            $($bounds)*
        {
            let def = $def;
            let mut $op = builder.start(def);
            $($statements)*
            let built = $crate::declare::support::finish(builder, def, &mut $op, &[$($types),*]);
            let pick: fn(&$crate::Body, $crate::OpId) -> $crate::$returned = $pick;
            pick(builder.body(), built)
        }
    };
}
