//! The operands and results of a definition, and the rules for their types.

use crate::{Context, Type};

/// How many values, regions or successors one entry of a definition stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

type TypeTest = dyn Fn(&Context, Type) -> bool + Sync;

#[derive(Clone, Copy)]
enum Membership<'d> {
    Closure(&'d TypeTest),
    Test(fn(&Context, Type) -> bool),
    Only(fn(&Context) -> Type),
}

/// A set of types, with words for it.
#[derive(Clone, Copy)]
pub struct TypeConstraint<'d> {
    description: &'d str,
    membership: Membership<'d>,
}

impl std::fmt::Debug for TypeConstraint<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.description)
    }
}

impl<'d> TypeConstraint<'d> {
    /// Every type.
    pub const ANY: Self = Self::new("any type", |_, _| true);
    /// `i1`
    pub const I1: Self = Self::only("`i1`", |_| Type::I1);

    /// The types that pass `test`. The description completes "must be ...".
    pub const fn new(description: &'d str, test: fn(&Context, Type) -> bool) -> Self {
        Self {
            description,
            membership: Membership::Test(test),
        }
    }

    /// The like of [`new`](Self::new) for a test that carries data.
    pub const fn matching(description: &'d str, test: &'d TypeTest) -> Self {
        Self {
            description,
            membership: Membership::Closure(test),
        }
    }

    /// The one type that `build` gives. A format need not spell it.
    pub const fn only(description: &'d str, build: fn(&Context) -> Type) -> Self {
        Self {
            description,
            membership: Membership::Only(build),
        }
    }

    /// The words for the set.
    pub const fn description(&self) -> &'d str {
        self.description
    }

    /// Whether `ty` is in the set.
    #[inline]
    pub fn allows(&self, context: &Context, ty: Type) -> bool {
        match self.membership {
            Membership::Test(test) => test(context, ty),
            Membership::Closure(test) => test(context, ty),
            Membership::Only(build) => build(context) == ty,
        }
    }

    /// Whether the set was made by [`only`](Self::only).
    pub const fn is_single(&self) -> bool {
        matches!(self.membership, Membership::Only(_))
    }

    pub(crate) fn builder(&self) -> Option<fn(&Context) -> Type> {
        match self.membership {
            Membership::Test(_) | Membership::Closure(_) => None,
            Membership::Only(build) => Some(build),
        }
    }
}

/// A way to work out one type from another.
#[derive(Clone, Copy, Debug)]
pub struct Derivation {
    description: &'static str,
    /// `None` leaves the type as it is, which also works in the other direction.
    derive: Option<fn(&Context, Type) -> Option<Type>>,
    /// Whether it is a rule, or only what the short syntax assumes.
    pub(crate) is_enforced: bool,
}

impl Derivation {
    /// The same type.
    pub const SAME: Self = Self {
        description: "the type of",
        derive: None,
        is_enforced: true,
    };

    /// The same type where a format leaves it out, though others are allowed. See [`ValueDef::usually_as`].
    pub const USUALLY: Self = Self {
        is_enforced: false,
        ..Self::SAME
    };

    /// The type that `derive` gives. The description completes "must have ... `source`",
    /// as in "the pointee type of".
    pub const fn new(
        description: &'static str,
        derive: fn(&Context, Type) -> Option<Type>,
    ) -> Self {
        Self {
            description,
            derive: Some(derive),
            is_enforced: true,
        }
    }

    /// The words for it.
    pub const fn description(&self) -> &'static str {
        self.description
    }

    /// The type that follows from `source`, if any does.
    #[inline]
    pub fn apply(&self, context: &Context, source: Type) -> Option<Type> {
        self.derive
            .map_or(Some(source), |derive| derive(context, source))
    }

    pub(crate) fn is_reversible(&self) -> bool {
        self.derive.is_none()
    }
}

/// An operand or result of a definition.
#[derive(Clone, Copy, Debug)]
pub struct ValueDef<'d> {
    pub(crate) name: &'d str,
    pub(crate) arity: Arity,
    pub(crate) constraint: TypeConstraint<'d>,
    pub(crate) derivation: Option<(Derivation, &'d str)>,
}

impl<'d> ValueDef<'d> {
    /// One value whose type `constraint` allows.
    pub const fn new(name: &'d str, constraint: TypeConstraint<'d>) -> Self {
        Self {
            name,
            arity: Arity::One,
            constraint,
            derivation: None,
        }
    }

    /// Lets the value be left out.
    pub const fn optional(self) -> Self {
        Self {
            arity: Arity::Optional,
            ..self
        }
    }

    /// Allows any number of values.
    pub const fn variadic(self) -> Self {
        Self {
            arity: Arity::Variadic,
            ..self
        }
    }

    /// Requires the type of `source`: an operand, a result, or a property that has or holds a type.
    /// A format then needs to spell only one of the two.
    pub const fn same_as(self, source: &'d str) -> Self {
        self.derived(Derivation::SAME, source)
    }

    /// Requires the type that `derivation` gives for the type of `source`. A format need not spell it.
    pub const fn derived(self, derivation: Derivation, source: &'d str) -> Self {
        Self {
            derivation: Some((derivation, source)),
            ..self
        }
    }

    /// Assumes the type of `source` where a format leaves the type out, but allows others.
    /// The format's `signature-or` then spells every type when one differs.
    pub const fn usually_as(self, source: &'d str) -> Self {
        self.derived(Derivation::USUALLY, source)
    }

    /// The name.
    pub const fn name(&self) -> &'d str {
        self.name
    }

    /// How many values it stands for.
    pub const fn arity(&self) -> Arity {
        self.arity
    }

    /// The types that it may have.
    pub const fn constraint(&self) -> &TypeConstraint<'d> {
        &self.constraint
    }

    /// How its type must follow from another's, and the name of that other.
    pub fn type_rule(&self) -> Option<(Derivation, &'d str)> {
        self.derivation
            .filter(|(derivation, _)| derivation.is_enforced)
    }
}
