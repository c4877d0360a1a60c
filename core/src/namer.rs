//! Hands out names that differ from each other.

use crate::{Context, Text};
use rustc_hash::{FxHashMap, FxHashSet};

/// Which names a [`Namer`] may give, and how it numbers those that are taken.
#[derive(Clone, Copy, Debug)]
pub struct NameStyle {
    /// What stands between a name and its number.
    pub separator: char,
    /// The first number that is tried.
    pub first_number: u32,
    /// Whether a name may be given at all. It must allow every stem with some number.
    pub is_allowed: fn(&str) -> bool,
}

impl NameStyle {
    /// Any text is a name, and the next ones are numbered from `first_number`: `x`, `x$2`, `x$3`.
    ///
    /// [`without_suffix`](crate::syntax::without_suffix) takes such a number off again.
    pub const fn suffixed(first_number: u32) -> Self {
        Self {
            separator: '$',
            first_number,
            is_allowed: |_| true,
        }
    }
}

/// The names that are taken in one scope.
///
/// It remembers how far it has counted for each stem, so a new name takes amortized constant time.
///
/// ```
/// use koine_ir::{Context, NameStyle, Namer, Text, definition::Registry};
///
/// let context = Context::new(&Registry::new());
/// let mut globals = Namer::new(NameStyle { separator: '_', first_number: 1, is_allowed: |name| name != "for" });
/// globals.reserve(Text::new(&context, "x_1"));
///
/// let mut locals = Namer::inside(&globals);
/// let names = ["x", "x", "for"].map(|stem| locals.fresh(&context, stem).as_str(&context));
/// assert_eq!(names, ["x", "x_2", "for_1"]);
/// ```
#[derive(Clone, Debug)]
pub struct Namer<'outer> {
    style: NameStyle,
    outer: Option<&'outer Namer<'outer>>,
    taken: FxHashSet<Text>,
    /// For each stem that has needed a number, the next one to try.
    next_numbers: FxHashMap<Text, u32>,
}

impl<'outer> Namer<'outer> {
    /// A scope in which nothing is taken.
    pub fn new(style: NameStyle) -> Self {
        Self {
            style,
            outer: None,
            taken: FxHashSet::default(),
            next_numbers: FxHashMap::default(),
        }
    }

    /// A scope inside `outer`, whose style it has and whose names it never hides.
    pub fn inside(outer: &'outer Namer<'outer>) -> Self {
        Self {
            outer: Some(outer),
            ..Self::new(outer.style)
        }
    }

    /// Marks `name` as taken, whether or not the style allows it.
    pub fn reserve(&mut self, name: Text) {
        self.taken.insert(name);
    }

    /// Whether `name` is taken, here or in a scope around this one.
    pub fn is_taken(&self, name: Text) -> bool {
        self.taken.contains(&name) || self.outer.is_some_and(|outer| outer.is_taken(name))
    }

    /// Takes exactly `name` if it is allowed and free, and says whether it was.
    pub fn claim(&mut self, context: &Context, name: Text) -> bool {
        let is_hiding = self.outer.is_some_and(|outer| outer.is_taken(name));
        !is_hiding && (self.style.is_allowed)(name.as_str(context)) && self.taken.insert(name)
    }

    /// Takes `stem` if it can, and otherwise `stem` with the lowest number that is free.
    pub fn fresh(&mut self, context: &Context, stem: &str) -> Text {
        let plain = Text::new(context, stem);
        let NameStyle {
            separator,
            first_number,
            ..
        } = self.style;
        let mut number = match self.next_numbers.get(&plain).copied() {
            Some(next) => next,
            None if self.claim(context, plain) => return plain,
            None => first_number,
        };
        loop {
            let name = Text::new(context, format!("{stem}{separator}{number}"));
            number += 1;
            if self.claim(context, name) {
                self.next_numbers.insert(plain, number);
                return name;
            }
        }
    }
}
