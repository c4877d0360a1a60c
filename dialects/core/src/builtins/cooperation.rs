//! Functions through which invocations see each other.

use super::family::{ACTION, CONVERGENT, SIGNAL, family};
use super::resource_patterns::{ATOMIC, INPUT, POINTEE, READ_ATOMIC, WORKGROUP_POINTER};
use crate::overloads::patterns::{
    ANY, F16_OR_F32, F32X2, I1, INDEX, INTEGER, NUMBER, ONLY_F32, S, T, U32, U32X4,
};

family! {
    /// The difference between neighbouring fragments.
    Derivative;
    Dpdx = "dpdx", CONVERGENT, "The derivative in x, coarse or fine." { ONLY_F32: (T) -> (T) }
    DpdxCoarse = "dpdx_coarse", CONVERGENT, "The derivative in x, which a quad may share." { ONLY_F32: (T) -> (T) }
    DpdxFine = "dpdx_fine", CONVERGENT, "The derivative in x at this fragment." { ONLY_F32: (T) -> (T) }
    Dpdy = "dpdy", CONVERGENT, "The derivative in y, coarse or fine." { ONLY_F32: (T) -> (T) }
    DpdyCoarse = "dpdy_coarse", CONVERGENT, "The derivative in y, which a quad may share." { ONLY_F32: (T) -> (T) }
    DpdyFine = "dpdy_fine", CONVERGENT, "The derivative in y at this fragment." { ONLY_F32: (T) -> (T) }
    Fwidth = "fwidth", CONVERGENT, "`abs(dpdx(x)) + abs(dpdy(x))`." { ONLY_F32: (T) -> (T) }
    FwidthCoarse = "fwidth_coarse", CONVERGENT, "`abs(dpdx_coarse(x)) + abs(dpdy_coarse(x))`." { ONLY_F32: (T) -> (T) }
    FwidthFine = "fwidth_fine", CONVERGENT, "`abs(dpdx_fine(x)) + abs(dpdy_fine(x))`." { ONLY_F32: (T) -> (T) }
}

family! {
    /// An input of a fragment at another place in its pixel. The pointer is the `core.address_of` of one at a location.
    Interpolate;
    AtCentroid = "interpolate_at_centroid", CONVERGENT, "The input at a place that the primitive covers."
        { F16_OR_F32: (INPUT) -> (T) }
    AtSample = "interpolate_at_sample", CONVERGENT, "The input at the given sample."
        { F16_OR_F32: (INPUT, INDEX) -> (T) }
    AtOffset = "interpolate_at_offset", CONVERGENT, "The input at an offset from the center, in pixels."
        { F16_OR_F32: (INPUT, F32X2) -> (T) }
}

family! {
    /// One indivisible access to a buffer, a texel or workgroup memory, with relaxed ordering.
    Atomic;
    Load = "atomic_load", ACTION, "Reads the value." { NUMBER: (READ_ATOMIC) -> (S) }
    Store = "atomic_store", ACTION, "Sets the value." { NUMBER: (ATOMIC, S) -> () }
    Exchange = "atomic_exchange", ACTION, "Sets the value, and gives the old one." { NUMBER: (ATOMIC, S) -> (S) }
    Add = "atomic_add", ACTION, "Adds to the value, and gives the old one." { NUMBER: (ATOMIC, S) -> (S) }
    Sub = "atomic_sub", ACTION, "Subtracts from the value, and gives the old one." { INTEGER: (ATOMIC, S) -> (S) }
    Min = "atomic_min", ACTION, "Keeps the lesser value, as `min` does, and gives the old one."
        { NUMBER: (ATOMIC, S) -> (S) }
    Max = "atomic_max", ACTION, "Keeps the greater value, as `max` does, and gives the old one."
        { NUMBER: (ATOMIC, S) -> (S) }
    And = "atomic_and", ACTION, "Keeps the bits that both have, and gives the old value."
        { INTEGER: (ATOMIC, S) -> (S) }
    Or = "atomic_or", ACTION, "Sets bits, and gives the old value." { INTEGER: (ATOMIC, S) -> (S) }
    Xor = "atomic_xor", ACTION, "Flips bits, and gives the old value." { INTEGER: (ATOMIC, S) -> (S) }
    CompareExchange = "atomic_compare_exchange", ACTION,
        "Sets the value to `new` exactly if it is `expected`, of `pointer, expected, new`. \
        Gives the old value, and whether it was replaced."
        { INTEGER: (ATOMIC, S, S) -> (S, I1) }
    CompareExchangeWeak = "atomic_compare_exchange_weak", ACTION,
        "Like `atomic_compare_exchange`, but may fail even if the value is the expected one."
        { INTEGER: (ATOMIC, S, S) -> (S, I1) }
}

family! {
    /// A point that orders memory accesses. A barrier also waits for other invocations; a fence does not.
    Barrier;
    Workgroup = "workgroup_barrier", SIGNAL, "Waits for the workgroup, and orders its accesses to workgroup memory."
        { ANY: () -> () }
    Storage = "storage_barrier", SIGNAL, "Waits for the workgroup, and orders its accesses to storage buffers."
        { ANY: () -> () }
    Texture = "texture_barrier", SIGNAL, "Waits for the workgroup, and orders its accesses to storage textures."
        { ANY: () -> () }
    Subgroup = "subgroup_barrier", SIGNAL, "Waits for the subgroup, and orders all its accesses to memory."
        { ANY: () -> () }
    WorkgroupFence = "workgroup_fence", SIGNAL,
        "Orders this invocation's accesses to workgroup memory, as its workgroup sees them."
        { ANY: () -> () }
    StorageFence = "storage_fence", SIGNAL,
        "Orders this invocation's accesses to storage buffers, as the device sees them."
        { ANY: () -> () }
    TextureFence = "texture_fence", SIGNAL,
        "Orders this invocation's accesses to storage textures, as the device sees them."
        { ANY: () -> () }
    WorkgroupUniformLoad = "workgroup_uniform_load", ACTION,
        "Loads between two workgroup barriers, so that all get one value."
        { ANY: (WORKGROUP_POINTER) -> (POINTEE) }
}

family! {
    /// A function over the active invocations of a subgroup or quad.
    Subgroup;
    Elect = "subgroup_elect", CONVERGENT, "Whether this is the first active invocation." { ANY: () -> (I1) }
    Ballot = "subgroup_ballot", CONVERGENT, "A mask of the invocations whose operand is true." { ANY: (I1) -> (U32X4) }
    All = "subgroup_all", CONVERGENT, "Whether the operand is true in every invocation." { ANY: (I1) -> (I1) }
    Any = "subgroup_any", CONVERGENT, "Whether the operand is true in any invocation." { ANY: (I1) -> (I1) }
    Broadcast = "subgroup_broadcast", CONVERGENT, "The value in the given invocation, which is the same for all."
        { NUMBER: (T, INDEX) -> (T) }
    BroadcastFirst = "subgroup_broadcast_first", CONVERGENT, "The value in the first active invocation."
        { NUMBER: (T) -> (T) }
    Shuffle = "subgroup_shuffle", CONVERGENT, "The value in the given invocation." { NUMBER: (T, INDEX) -> (T) }
    ShuffleXor = "subgroup_shuffle_xor", CONVERGENT, "The value in the invocation whose id is this one's xor a mask."
        { NUMBER: (T, U32) -> (T) }
    ShuffleUp = "subgroup_shuffle_up", CONVERGENT, "The value in the invocation whose id is this one's less a distance."
        { NUMBER: (T, U32) -> (T) }
    ShuffleDown = "subgroup_shuffle_down", CONVERGENT,
        "The value in the invocation whose id is this one's plus a distance."
        { NUMBER: (T, U32) -> (T) }
    Add = "subgroup_add", CONVERGENT, "The sum over all invocations." { NUMBER: (T) -> (T) }
    InclusiveAdd = "subgroup_inclusive_add", CONVERGENT, "The sum up to and with this invocation."
        { NUMBER: (T) -> (T) }
    ExclusiveAdd = "subgroup_exclusive_add", CONVERGENT, "The sum before this invocation." { NUMBER: (T) -> (T) }
    Mul = "subgroup_mul", CONVERGENT, "The product over all invocations." { NUMBER: (T) -> (T) }
    InclusiveMul = "subgroup_inclusive_mul", CONVERGENT, "The product up to and with this invocation."
        { NUMBER: (T) -> (T) }
    ExclusiveMul = "subgroup_exclusive_mul", CONVERGENT, "The product before this invocation." { NUMBER: (T) -> (T) }
    Min = "subgroup_min", CONVERGENT, "The least value in any invocation." { NUMBER: (T) -> (T) }
    Max = "subgroup_max", CONVERGENT, "The greatest value in any invocation." { NUMBER: (T) -> (T) }
    And = "subgroup_and", CONVERGENT, "The bits that every invocation has." { INTEGER: (T) -> (T) }
    Or = "subgroup_or", CONVERGENT, "The bits that any invocation has." { INTEGER: (T) -> (T) }
    Xor = "subgroup_xor", CONVERGENT, "The bits that an odd number of invocations have." { INTEGER: (T) -> (T) }
    ClusteredAdd = "subgroup_clustered_add", CONVERGENT,
        "The sum over this invocation's cluster, of `x, size`. A cluster is `size` invocations whose ids differ only \
        in their lowest bits. The size is a power of two, the same for all, and at most that of the subgroup."
        { NUMBER: (T, U32) -> (T) }
    ClusteredMul = "subgroup_clustered_mul", CONVERGENT, "`subgroup_mul` over a cluster of the given size."
        { NUMBER: (T, U32) -> (T) }
    ClusteredMin = "subgroup_clustered_min", CONVERGENT, "`subgroup_min` over a cluster of the given size."
        { NUMBER: (T, U32) -> (T) }
    ClusteredMax = "subgroup_clustered_max", CONVERGENT, "`subgroup_max` over a cluster of the given size."
        { NUMBER: (T, U32) -> (T) }
    ClusteredAnd = "subgroup_clustered_and", CONVERGENT, "`subgroup_and` over a cluster of the given size."
        { INTEGER: (T, U32) -> (T) }
    ClusteredOr = "subgroup_clustered_or", CONVERGENT, "`subgroup_or` over a cluster of the given size."
        { INTEGER: (T, U32) -> (T) }
    ClusteredXor = "subgroup_clustered_xor", CONVERGENT, "`subgroup_xor` over a cluster of the given size."
        { INTEGER: (T, U32) -> (T) }
    QuadBroadcast = "quad_broadcast", CONVERGENT,
        "The value in the given invocation of the quad, which is the same for all."
        { NUMBER: (T, INDEX) -> (T) }
    QuadSwapX = "quad_swap_x", CONVERGENT, "The value in the other invocation of the quad's row." { NUMBER: (T) -> (T) }
    QuadSwapY = "quad_swap_y", CONVERGENT, "The value in the other invocation of the quad's column."
        { NUMBER: (T) -> (T) }
    QuadSwapDiagonal = "quad_swap_diagonal", CONVERGENT, "The value in the opposite invocation of the quad."
        { NUMBER: (T) -> (T) }
}

impl Subgroup {
    /// Whether it works within a quad.
    pub const fn is_of_quad(self) -> bool {
        matches!(
            self,
            Self::QuadBroadcast | Self::QuadSwapX | Self::QuadSwapY | Self::QuadSwapDiagonal
        )
    }
    /// For a function of a cluster, the same function of the whole subgroup.
    pub const fn reduction(self) -> Option<Self> {
        match self {
            Self::ClusteredAdd => Some(Self::Add),
            Self::ClusteredMul => Some(Self::Mul),
            Self::ClusteredMin => Some(Self::Min),
            Self::ClusteredMax => Some(Self::Max),
            Self::ClusteredAnd => Some(Self::And),
            Self::ClusteredOr => Some(Self::Or),
            Self::ClusteredXor => Some(Self::Xor),
            _ => None,
        }
    }
}
