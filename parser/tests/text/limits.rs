//! Depth and size: what is within the limits is read, and what is past them is refused.

use crate::{reprint, reprint_with};
use koine_ir::print::{Options, Style};

fn holding(attribute: &str) -> String {
    format!("\"test.op\"() {{value = {attribute}}} : () -> ()")
}

#[track_caller]
fn assert_refused(text: &str, reason: &str) {
    let errors = reprint(text).unwrap_err();
    assert!(
        matches!(&errors[..], [only] if only.contains(reason)),
        "{errors:?}"
    );
}

/// Aliases `!t0` to `!t{count}`, where `$` in `next` is the one before.
fn chain(next: &str, count: usize) -> String {
    let aliases = (1..=count).map(|index| {
        format!(
            "!t{index} = {}\n",
            next.replace('$', &format!("!t{}", index - 1))
        )
    });
    format!(
        "!t0 = i1\n{}{}",
        aliases.collect::<String>(),
        holding(&format!("!t{count}"))
    )
}

#[test]
fn a_location_cannot_hold_itself() {
    assert_refused(
        "\"test.op\"() : () -> () loc(#a)\n#a = loc(\"name\"(#a))",
        "nest more than 1024 deep",
    );
}

#[test]
fn aliases_that_double_are_refused_or_stay_aliases() {
    assert_refused(&chain("tuple<$, $>", 100), "expands to more than");
    assert_refused(&chain("!other<$, $>", 100), "expand to more than");
    for options in [
        Options::new(),
        Options::new().style(Style::Mlir),
        Options::new().local_scope(true),
    ] {
        assert_eq!(
            reprint_with(&chain("!demo.pair<$, $>", 100), options)
                .unwrap()
                .lines()
                .count(),
            103
        );
    }
    let mismatch =
        chain("!demo.pair<$, $>", 100) + "\n%0 = \"t.a\"() : () -> !t100 \"t.b\"(%0) : (i1) -> ()";
    assert_refused(&mismatch, "has the type `!demo.pair<..., ...>`");
}

#[test]
fn reading_stops_after_a_hundred_errors() {
    assert_eq!(
        reprint(&"nonsense\n".repeat(10_000)).unwrap_err().len(),
        100
    );
}
