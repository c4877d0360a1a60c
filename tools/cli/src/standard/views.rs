//! Pictures of the IR, for Graphviz.

use crate::{Driver, Format, Shorthand};
use koine_ir::graphviz;

static OP_GRAPH: Format = Format::new("op-graph", "Ops and the values between them, for Graphviz")
    .extensions(&["dot", "gv"])
    .text_writer(|module, out, _| Ok(out.write_all(graphviz::op_graph(module).as_bytes())?));

static CFG: Format = Format::new("cfg", "Blocks and the branches between them, for Graphviz")
    .text_writer(|module, out, _| Ok(out.write_all(graphviz::control_flow(module).as_bytes())?));

static VIEW_OP_GRAPH: Shorthand = Shorthand::new("view-op-graph", &["--to=op-graph"]);
static VIEW_CFG: Shorthand = Shorthand::new("view-cfg", &["--to=cfg"]);

pub(super) fn register(driver: Driver) -> Driver {
    driver
        .format(&OP_GRAPH)
        .format(&CFG)
        .shorthand(&VIEW_OP_GRAPH)
        .shorthand(&VIEW_CFG)
}
