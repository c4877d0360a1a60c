//! Text from before the spirv dialect got its name.

use koine_ir::Context;
use koine_ir::definition::{Dialect, Registry};
use koine_parser::{Options, parse};

static SPIRV: Dialect = Dialect::new("spirv", "Only its name matters here.");

#[test]
fn the_old_prefix_is_named_and_fixed() {
    let context = Context::new(Registry::new().register(&SPIRV).unwrap());
    let errors = parse(
        &context,
        "old.mlir",
        "!t = !spv.ptr<f32, Input>\nspv.Return\n",
        Options::new(),
    )
    .unwrap_err();
    let said: Vec<_> = errors
        .iter()
        .map(|error| format!("{error}: {}", error.fix().unwrap().replacement))
        .collect();
    assert_eq!(
        said,
        [
            "`!spv.ptr` has the old prefix `spv.`: !spirv.ptr",
            "`spv.Return` has the old prefix `spv.`: spirv.Return"
        ]
    );
}
