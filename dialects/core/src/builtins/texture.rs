//! Functions on textures and other resources. Operands are in WGSL's order.

use super::family::{ACTION, CONVERGENT, PURE, READING, family};
use super::resource_patterns::{
    ARRAYED, ATTACHMENT, BIAS, COMBINED, COMPARISON_SAMPLER, COMPONENT, COORDS, DDX, DDY, DEPTH,
    FILTERED, GATHERED, GATHERED_DEPTH, ITS_TEXTURE, LAYER, LEVEL, LOD, MIPPED, MIPPED_GRID,
    MULTISAMPLED, MULTISAMPLED_ATTACHMENT, OFFSET, POSITION, QUAD, READABLE, REFERENCE,
    RUNTIME_ARRAY, SAMPLE, SAMPLER, SIZE, TEXEL, TEXEL_POINTER, TEXTURE, VIDEO_FRAME, WORDS,
    WRITABLE,
};
use crate::overloads::patterns::{ANY, F32X2, U32};

family! {
    /// A function on a texture. [`TextureOperands`](super::TextureOperands) names its operands.
    TextureOp;
    Dimensions = "texture_dimensions", PURE, "The size in texels, at a mip level or else at level 0."
        { ANY: (TEXTURE) -> (SIZE); ANY: (MIPPED, LEVEL) -> (SIZE) }
    NumLayers = "texture_num_layers", PURE, "The number of layers, or of cubes." { ANY: (ARRAYED) -> (U32) }
    NumLevels = "texture_num_levels", PURE, "The number of mip levels." { ANY: (MIPPED) -> (U32) }
    NumSamples = "texture_num_samples", PURE, "The number of samples in a texel." { ANY: (MULTISAMPLED) -> (U32) }
    Load = "texture_load", READING, "Reads one texel, without filtering." {
        ANY: (MIPPED_GRID, POSITION, LAYER, LEVEL) -> (TEXEL);
        ANY: (MULTISAMPLED, POSITION, LAYER, SAMPLE) -> (TEXEL);
        ANY: (READABLE, POSITION, LAYER) -> (TEXEL)
    }
    Store = "texture_store", ACTION, "Writes one texel." { ANY: (WRITABLE, POSITION, LAYER, TEXEL) -> () }
    TexelPointer = "texel_pointer", PURE, "A pointer to one texel, which only atomic ops may use."
        { ANY: (WORDS, POSITION, LAYER) -> (TEXEL_POINTER) }
    Sample = "texture_sample", CONVERGENT, "Samples at the mip level that the derivatives of the coordinates give."
        { ANY: (MIPPED, SAMPLER, COORDS, LAYER, OFFSET) -> (TEXEL) }
    SampleBias = "texture_sample_bias", CONVERGENT, "Like `texture_sample`, with a bias on the mip level."
        { ANY: (MIPPED, SAMPLER, COORDS, LAYER, BIAS, OFFSET) -> (TEXEL) }
    SampleLevel = "texture_sample_level", PURE, "Samples at the given mip level."
        { ANY: (MIPPED, SAMPLER, COORDS, LAYER, LOD, OFFSET) -> (TEXEL) }
    SampleGrad = "texture_sample_grad", PURE, "Samples at the mip level that the given derivatives give."
        { ANY: (MIPPED, SAMPLER, COORDS, LAYER, DDX, DDY, OFFSET) -> (TEXEL) }
    SampleCompare = "texture_sample_compare", CONVERGENT,
        "Compares depths with a reference and filters the outcomes, at the mip level that `texture_sample` would use." {
        ANY: (DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, OFFSET) -> (TEXEL);
        ANY: (DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, BIAS, OFFSET) -> (TEXEL)
    }
    SampleCompareLevel = "texture_sample_compare_level", PURE,
        "Like `texture_sample_compare`, at the given mip level or else at level 0." {
        ANY: (DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, OFFSET) -> (TEXEL);
        ANY: (DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, LOD, OFFSET) -> (TEXEL)
    }
    SampleCompareGrad = "texture_sample_compare_grad", PURE,
        "Like `texture_sample_compare`, with the given derivatives."
        { ANY: (DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, DDX, DDY, OFFSET) -> (TEXEL) }
    SampleBaseClampToEdge = "texture_sample_base_clamp_to_edge", PURE,
        "Samples level 0, with the coordinates kept half a texel inside the edges."
        { ANY: (VIDEO_FRAME, SAMPLER, COORDS) -> (TEXEL) }
    Gather = "texture_gather", PURE, "One channel of each of the four texels that filtering level 0 would use." {
        ANY: (COMPONENT, GATHERED, SAMPLER, COORDS, LAYER, OFFSET) -> (QUAD);
        ANY: (GATHERED_DEPTH, SAMPLER, COORDS, LAYER, OFFSET) -> (QUAD)
    }
    GatherCompare = "texture_gather_compare", PURE, "Compares four gathered depths with a reference."
        { ANY: (GATHERED_DEPTH, COMPARISON_SAMPLER, COORDS, LAYER, REFERENCE, OFFSET) -> (QUAD) }
    QueryLod = "texture_query_lod", CONVERGENT, "The mip level that `texture_sample` would use, clamped and then not."
        { ANY: (FILTERED, COMPARISON_SAMPLER, COORDS) -> (F32X2) }
    InputAttachmentLoad = "input_attachment_load", READING, "Reads the attachment at this fragment."
        { ANY: (ATTACHMENT) -> (TEXEL); ANY: (MULTISAMPLED_ATTACHMENT, SAMPLE) -> (TEXEL) }
}

family! {
    /// A question about what is bound.
    Resource;
    ArrayLength = "array_length", PURE, "How many elements of a runtime-sized array fit in the buffer that is bound."
        { ANY: (RUNTIME_ARRAY) -> (U32) }
    TextureOf = "texture_of", PURE, "The texture of a combined texture and sampler."
        { ANY: (COMBINED) -> (ITS_TEXTURE) }
    SamplerOf = "sampler_of", PURE, "The sampler of a combined texture and sampler." { ANY: (COMBINED) -> (SAMPLER) }
}
