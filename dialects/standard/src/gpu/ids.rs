//! The ops that tell a thread where it is. An `upper_bound` promises how large a size can be, and that an id is below it.

use super::syntax::GAP;
use crate::common::constraints::INDEX;
use koine_ir::Op;
use koine_ir::declare::{Case, Index};

koine_ir::enums! {
    /// An axis of a grid or a block.
    pub Axis = "gpu.dim".unbracketed() { X as "x", Y as "y", Z as "z" }
}

koine_ir::families! {
    /// A position or a size along one axis.
    pub AlongAxis() -> (result: INDEX = _) {
        properties(dimension: Axis, upper_bound: Option<Index>),
        traits(SPECULATABLE), effects(PURE),
        format("`` custom<Gap>() $dimension (`upper_bound` $upper_bound^)? attr-dict"), directives(&[GAP]),
        result_name(name_after_axis),
    }

    /// A position or a size among subgroups.
    pub OfSubgroups() -> (result: INDEX = _) {
        properties(upper_bound: Option<Index>),
        traits(SPECULATABLE), effects(PURE),
        format("(`upper_bound` $upper_bound^)? attr-dict `:` type($result)"),
    }
}

koine_ir::members! {
    /// Gives the position of the thread in its block.
    pub ThreadId: AlongAxis = "gpu.thread_id" {}
    /// Gives the position of the block in the grid.
    pub BlockId: AlongAxis = "gpu.block_id" {}
    /// Gives the number of threads in a block.
    pub BlockDim: AlongAxis = "gpu.block_dim" {}
    /// Gives the number of blocks in the grid.
    pub GridDim: AlongAxis = "gpu.grid_dim" {}
    /// Gives the position of the thread among all those of the grid.
    pub GlobalId: AlongAxis = "gpu.global_id" {}
    /// Gives the position of the block's cluster in the grid.
    pub ClusterId: AlongAxis = "gpu.cluster_id" {}
    /// Gives the number of clusters in the grid.
    pub ClusterDim: AlongAxis = "gpu.cluster_dim" {}
    /// Gives the position of the block in its cluster.
    pub ClusterBlockId: AlongAxis = "gpu.cluster_block_id" {}
    /// Gives the number of blocks in a cluster.
    pub ClusterDimBlocks: AlongAxis = "gpu.cluster_dim_blocks" {}

    /// Gives the position of the thread in its subgroup.
    pub LaneId: OfSubgroups = "gpu.lane_id" { format("(`upper_bound` $upper_bound^)? attr-dict") }
    /// Gives the position of the subgroup in its block.
    pub SubgroupId: OfSubgroups = "gpu.subgroup_id" {}
    /// Gives the number of threads in a subgroup.
    pub SubgroupSize: OfSubgroups = "gpu.subgroup_size" {}
    /// Gives the number of subgroups in a block.
    pub NumSubgroups: OfSubgroups = "gpu.num_subgroups" {}
}

/// `%thread_id_x`
fn name_after_axis(op: Op<'_>, name: &mut String) {
    if let Some(axis) = ThreadId::DIMENSION_KEY.read(op) {
        name.extend([op.name().trim_start_matches("gpu."), "_", axis.name()]);
    }
}
