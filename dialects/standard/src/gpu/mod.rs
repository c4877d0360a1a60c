//! The gpu dialect: kernels, their launches, and what their threads ask and do together.

mod attributes;
mod attributions;
mod binary;
mod cooperation;
mod function;
mod host;
mod ids;
mod launch;
mod launch_func;
mod matrices;
mod objects;
mod sparse;
mod syntax;
mod warp;

pub use attributes::*;
pub use attributions::Attributions;
pub use binary::Binary;
pub use cooperation::{
    AllReduce, Barrier, BroadcastType, ReduceKind, Rotate, Shuffle, ShuffleMode, SubgroupBroadcast,
    SubgroupReduce, Yield,
};
pub use function::{DynamicSharedMemory, Func, Module, Printf, Return};
pub use host::{
    Alloc, AsyncToken, Dealloc, HostRegister, HostUnregister, Memcpy, Memset, SetDefaultDevice,
    Wait,
};
pub use ids::*;
pub use launch::{Launch, Terminator};
pub use launch_func::LaunchFunc;
pub use matrices::*;
pub use objects::{KernelMetadata, KernelTable, Object, ObjectFormat, SelectObject};
pub use sparse::*;
pub use warp::WarpExecuteOnLane0;

koine_ir::dialect! {
    /// Kernels for a GPU, their launches, and what their threads ask and do together.
    ///
    /// A launch runs a *grid* of *blocks*, also called workgroups, each of which is a box of *threads*. The threads
    /// that the hardware runs in step are the *lanes* of a *subgroup*.
    ///
    /// An op of the host that is `async` gives a token at once, and does its work once the tokens in its square
    /// brackets are done.
    pub DIALECT = "gpu" {
        ops(
            Module, Binary, Func, Return, Launch, Terminator, LaunchFunc, Printf, DynamicSharedMemory,
            ThreadId, BlockId, BlockDim, GridDim, GlobalId, ClusterId, ClusterDim, ClusterBlockId, ClusterDimBlocks,
            LaneId, SubgroupId, SubgroupSize, NumSubgroups,
            Barrier, Shuffle, Rotate, SubgroupBroadcast, SubgroupReduce, AllReduce, Yield, WarpExecuteOnLane0,
            Alloc, Dealloc, Memcpy, Memset, Wait, HostRegister, HostUnregister, SetDefaultDevice,
            MmaLoad, MmaStore, MmaCompute, MmaConstant, MmaElementwise, MmaExtract, MmaInsert,
            CreateDenseTensor, DestroyDenseTensor, CreateCoo, CreateCooAos, CreateCsr, CreateCsc, CreateBsr, Create2To4,
            DestroySparseMatrix, SparseMatrixSize, SetCsrPointers, SpmvBufferSize, Spmv, SpmmBufferSize, Spmm,
            SddmmBufferSize, Sddmm, SpgemmCreateDescriptor, SpgemmDestroyDescriptor, SpgemmWork, SpgemmCopy,
        ),
        types(AsyncToken, MmaMatrix, DenseTensorHandle, SparseMatrixHandle, SpgemmHandle),
        attrs(MappingMask, LoopMapping, Object, KernelTable, KernelMetadata, SelectObject),
        enums(
            AddressSpace, Axis, ReduceKind, ShuffleMode, BroadcastType, MmaFunction, TransposeMode, Pruning, SpgemmStep,
            BlockMapping, ThreadMapping, WarpMapping, WarpgroupMapping, LaneMapping, MemorySpaceMapping,
        ),
        constants(crate::arith::build_constant),
        open(),
    }
}
