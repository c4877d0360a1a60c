//! Makes identifiers of any text.

use koine_ir::syntax::without_suffix;
use koine_ir::{Context, Namer, Text};

/// A name for each of `wanted`. Those that can stay as they are come first, so no new name displaces one.
pub(super) fn name_all(
    context: &Context,
    scope: &mut Namer<'_>,
    wanted: &[Option<Text>],
) -> Vec<Text> {
    let mut is_kept = Vec::with_capacity(wanted.len());
    for name in wanted {
        is_kept.push(name.is_some_and(|name| scope.claim(context, name)));
    }
    let mut names = Vec::with_capacity(wanted.len());
    for (&name, is_kept) in wanted.iter().zip(is_kept) {
        names.push(match name {
            Some(name) if is_kept => name,
            Some(name) => scope.fresh(context, &stem(without_suffix(name.as_str(context)))),
            None => scope.fresh(context, UNNAMED),
        });
    }
    names
}

const UNNAMED: &str = "v";

/// The letters and digits of `name`, with one underscore for whatever stands between them.
/// glslang ends the name of a function in its signature, as in `shade(vf3;`, which is left out.
fn stem(name: &str) -> String {
    let name = name.split_once('(').map_or(name, |(own, _)| own);
    let mut words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let starts_with_letter = words
        .first()
        .is_some_and(|first| first.starts_with(|c: char| c.is_ascii_alphabetic()));
    if !starts_with_letter {
        words.insert(0, UNNAMED);
    }
    words.join("_")
}
