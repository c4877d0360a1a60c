//! Pictures of the IR, for Graphviz.

use crate::Format;
use koine_ir::graphviz;

/// A picture for Graphviz, with an arrow from each value to its uses.
pub static OP_GRAPH: Format =
    Format::new("op-graph", "Ops and the values between them, for Graphviz")
        .extensions(&["dot", "gv"])
        .text_writer(|module, out, _| Ok(out.write_all(graphviz::op_graph(module).as_bytes())?));

/// A picture for Graphviz, with an arrow for each branch.
pub static CFG: Format = Format::new("cfg", "Blocks and the branches between them, for Graphviz")
    .text_writer(|module, out, _| Ok(out.write_all(graphviz::control_flow(module).as_bytes())?));
