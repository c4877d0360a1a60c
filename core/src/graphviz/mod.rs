//! Pictures of a module, in the DOT language.

mod control_flow;
mod data_flow;

pub use control_flow::control_flow;
pub use data_flow::op_graph;

use crate::limits::with_stack;
use crate::{Block, Op, Value};
use petgraph::dot::{Config, Dot};
use petgraph::graph::{DiGraph, NodeIndex};

/// A graph whose nodes and edges are their own labels, and the frames around its nodes.
#[derive(Default)]
struct Picture {
    graph: DiGraph<String, String>,
    /// petgraph writes no clusters, so these follow its output and name nodes by their indices.
    frames: String,
}

impl Picture {
    /// A node in the current frame. Each line of `label` is shortened to what a box can hold.
    fn node(&mut self, label: &str) -> NodeIndex {
        let node = self
            .graph
            .add_node(label.lines().map(|line| shortened(line) + "\n").collect());
        self.frames += &format!("    {}\n", node.index());
        node
    }

    /// Puts the nodes that `draw` adds in a frame.
    fn frame(&mut self, title: &str, draw: impl FnOnce(&mut Self)) {
        let title = shortened(title)
            .replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('\n', " ");
        self.frames += &format!(
            "    subgraph cluster_{} {{ label = \"{title}\"\n",
            self.frames.len()
        );
        with_stack(|| draw(self));
        self.frames += "    }\n";
    }

    fn to_dot(&self) -> String {
        let graph = Dot::with_config(&self.graph, &[Config::GraphContentOnly]);
        format!(
            "digraph {{\n    node [ shape = box, fontname = monospace ]\n{graph}{}}}\n",
            self.frames
        )
    }
}

fn shortened(text: &str) -> String {
    const LONGEST: usize = 80;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.into(),
    }
}

/// `name @symbol`
fn op_title(op: Op<'_>) -> String {
    match op.symbol_name() {
        Some(name) => format!("{} @{}", op.name(), name.as_str(op.context())),
        None => op.name().into(),
    }
}

fn block_title(block: Block<'_>, position: usize) -> String {
    match block.name() {
        Some(name) => format!("^{}", name.as_str(block.context())),
        None => format!("^bb{position}"),
    }
}

/// `%name: type`, or just the type.
fn value_title(value: Value<'_>) -> String {
    let ty = value.ty().display(value.context());
    match value.name() {
        Some(name) => format!("%{}: {ty}", name.as_str(value.context())),
        None => ty,
    }
}
