//! The constraints of one definition, in a form that needs no context, and the check of a use against them.
//!
//! A constraint is also a variable: once it has allowed a type or attribute, it allows no other in the same use.

mod bases;
mod describe;

pub(crate) use bases::{BaseName, builtin_names};

use koine_ir::limits::with_stack;
use koine_ir::{Attr, AttrKind, Context, Param};
use rustc_hash::FxHashMap;

/// The position of a constraint in its definition. It refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Variable(usize);

#[derive(Debug)]
pub(crate) enum Constraint {
    Any,
    /// One in C++.
    Predicate,
    /// The type or attribute with this text, which is the same in every context.
    Is(String),
    Base(BaseName),
    Parametric(BaseName, Vec<Variable>),
    AnyOf(Vec<Variable>),
    AllOf(Vec<Variable>),
}

impl Constraint {
    fn parts(&self) -> &[Variable] {
        match self {
            Self::Parametric(_, parts) | Self::AnyOf(parts) | Self::AllOf(parts) => parts,
            _ => &[],
        }
    }
}

#[derive(Debug)]
struct Entry {
    constraint: Constraint,
    /// How many constraints a check may visit.
    weight: usize,
    /// What a predicate allows is not known, so it does not tie its uses together.
    has_predicate: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Constraints(Vec<Entry>);

impl Constraints {
    /// How many constraints one may hold, counting each as often as it is reached.
    pub(crate) const MOST_WEIGHT: usize = 4096;

    /// Adds `constraint`, unless it is too heavy.
    pub(crate) fn add(&mut self, constraint: Constraint) -> Option<Variable> {
        let mut weight = 1;
        let mut has_predicate = matches!(constraint, Constraint::Predicate);
        for part in constraint.parts() {
            weight += self.0[part.0].weight;
            has_predicate |= self.0[part.0].has_predicate;
        }
        if weight > Self::MOST_WEIGHT {
            return None;
        }
        self.0.push(Entry {
            constraint,
            weight,
            has_predicate,
        });
        Some(Variable(self.0.len() - 1))
    }

    pub(crate) fn get(&self, variable: Variable) -> &Constraint {
        &self.0[variable.0].constraint
    }

    /// Whether all uses of `variable` stand for one type or attribute.
    pub(crate) fn ties_uses(&self, variable: Variable) -> bool {
        !self.0[variable.0].has_predicate
    }

    /// Starts the check of one op, type or attribute.
    pub(crate) fn checker<'a>(&'a self, context: &'a Context) -> Checker<'a> {
        Checker {
            constraints: self,
            context,
            bound: FxHashMap::default(),
            order: Vec::new(),
        }
    }
}

pub(crate) struct Checker<'a> {
    constraints: &'a Constraints,
    context: &'a Context,
    bound: FxHashMap<Variable, Attr>,
    /// The variables in the order they were bound, so that a choice that fails can be undone.
    order: Vec<Variable>,
}

impl Checker<'_> {
    /// Binds `variable` to `attr`. The error completes "must be ...".
    pub(crate) fn check(&mut self, variable: Variable, attr: Attr) -> Result<(), String> {
        if self.allows(variable, attr) {
            return Ok(());
        }
        let wanted = self.constraints.describe_with(variable, &|variable| {
            Some(self.bound.get(&variable)?.display(self.context))
        });
        Err(format!("{wanted}, not `{}`", attr.display(self.context)))
    }

    /// If it does not, nothing new is bound.
    pub(crate) fn allows(&mut self, variable: Variable, attr: Attr) -> bool {
        if let Some(&bound) = self.bound.get(&variable) {
            return bound == attr;
        }
        let mark = self.order.len();
        if !with_stack(|| self.meets(self.constraints.get(variable), attr)) {
            for undone in self.order.drain(mark..) {
                self.bound.remove(&undone);
            }
            return false;
        }
        if self.constraints.ties_uses(variable) {
            self.bound.insert(variable, attr);
            self.order.push(variable);
        }
        true
    }

    fn meets(&mut self, constraint: &Constraint, attr: Attr) -> bool {
        let context = self.context;
        match constraint {
            Constraint::Any | Constraint::Predicate => true,
            Constraint::Is(text) => attr.display(context) == *text,
            Constraint::Base(base) => base.is_base_of(context, attr),
            Constraint::AnyOf(choices) => choices.iter().any(|&choice| self.allows(choice, attr)),
            Constraint::AllOf(parts) => parts.iter().all(|&part| self.allows(part, attr)),
            Constraint::Parametric(base, variables) => {
                let params = params_of(context, attr);
                if !base.is_base_of(context, attr) || params.len() != variables.len() {
                    return false;
                }
                let mut pairs = variables.iter().zip(params);
                pairs.all(|(&variable, param)| {
                    param
                        .as_attr()
                        .is_some_and(|param| self.allows(variable, param))
                })
            }
        }
    }
}

fn params_of(context: &Context, attr: Attr) -> &[Param] {
    match attr.kind(context) {
        AttrKind::Dialect { params, .. } => params,
        AttrKind::Type(ty) => ty.as_dialect(context).map_or(&[], |(_, params)| params),
        _ => &[],
    }
}
