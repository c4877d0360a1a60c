//! The named ops: for each its loops, the subscripts of its operands, and what it computes.

use super::ElementwiseKind as Kind;
use super::computation::Computation::{Apply, Convert, MultiplyAdd, Pool, Quantized, Random};
use super::formula::Formula;
use super::named::{Casting, Mapped, Named, STRUCTURE, Windowed};
use super::structured::EFFECTS;
use koine_ir::definition::OpDef;

macro_rules! table {
    (@op $doc:literal $view:ident $family:ident $name:literal [$($more:literal)*] $subscripts:tt $computation:expr) => {
        koine_ir::members! {
            #[doc = $doc]
            $(#[doc = $more])*
            pub $view: $family = $name { implements(Formula { subscripts: $subscripts, computation: $computation }, STRUCTURE, EFFECTS) }
        }
    };
    (@row $doc:literal $view:ident $family:ident $name:literal "" $computation:expr) => {
        table! { @op $doc $view $family $name [] "" $computation }
    };
    (@row $doc:literal $view:ident $family:ident $name:literal $subscripts:tt $computation:expr) => {
        table! {
            @op $doc $view $family $name ["" "Its loops, and the subscripts of its operands:" "" "```text" $subscripts "```"] $subscripts $computation
        }
    };
    ([$($other:ident),*] $(#[doc = $doc:literal] $view:ident: $family:ident = $name:literal, $subscripts:tt, $computation:expr;)*) => {
        pub(super) const DEFINITIONS: &[&OpDef] = &[$(super::$other::DEF,)* $($view::DEF),*];
        $(table! { @row $doc $view $family $name $subscripts $computation })*
    };
}

table! {
    [
        Generic, Yield, Index, Map, Reduce, Transpose, Broadcast, Elementwise, Contract,
        Pack, Unpack, Softmax, WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform
    ]

    /// Copies each element, converted to the type of the init.
    Copy: Casting = "linalg.copy", "", Convert;
    /// Sets each element to a scalar.
    Fill: Named = "linalg.fill", "", Convert;
    /// Fills a matrix with numbers that look random, from a least and a greatest value and a seed.
    FillRng2D: Named = "linalg.fill_rng_2d", "m n: _, _, _, m n", Random;

    /// Gives e to the power of each element.
    Exp: Named = "linalg.exp", "", Apply(Kind::Exp);
    /// Gives the natural logarithm of each element.
    Log: Named = "linalg.log", "", Apply(Kind::Log);
    /// Gives the absolute value of each element.
    Abs: Named = "linalg.abs", "", Apply(Kind::Abs);
    /// Gives each element rounded up.
    Ceil: Named = "linalg.ceil", "", Apply(Kind::Ceil);
    /// Gives each element rounded down.
    Floor: Named = "linalg.floor", "", Apply(Kind::Floor);
    /// Gives each element negated.
    NegF: Named = "linalg.negf", "", Apply(Kind::NegF);
    /// Gives 1 over each element.
    Reciprocal: Named = "linalg.reciprocal", "", Apply(Kind::Reciprocal);
    /// Gives each element rounded to the nearest whole number, and a tie away from zero.
    Round: Named = "linalg.round", "", Apply(Kind::Round);
    /// Gives the square root of each element.
    Sqrt: Named = "linalg.sqrt", "", Apply(Kind::Sqrt);
    /// Gives 1 over the square root of each element.
    Rsqrt: Named = "linalg.rsqrt", "", Apply(Kind::Rsqrt);
    /// Gives each element times itself.
    Square: Named = "linalg.square", "", Apply(Kind::Square);
    /// Gives the hyperbolic tangent of each element.
    Tanh: Named = "linalg.tanh", "", Apply(Kind::Tanh);
    /// Gives the error function of each element.
    Erf: Named = "linalg.erf", "", Apply(Kind::Erf);
    /// Gives the sum of each pair of elements.
    Add: Named = "linalg.add", "", Apply(Kind::Add);
    /// Gives the difference of each pair of elements.
    Sub: Named = "linalg.sub", "", Apply(Kind::Sub);
    /// Gives the product of each pair of elements.
    Mul: Named = "linalg.mul", "", Apply(Kind::Mul);
    /// Gives the quotient of each pair of elements. Integers are signed.
    Div: Named = "linalg.div", "", Apply(Kind::Div);
    /// Gives the quotient of each pair of unsigned integers.
    DivUnsigned: Named = "linalg.div_unsigned", "", Apply(Kind::DivUnsigned);
    /// Gives the greater of each pair of elements. Integers are signed.
    Max: Named = "linalg.max", "", Apply(Kind::MaxSigned);
    /// Gives the lesser of each pair of elements. Integers are signed.
    Min: Named = "linalg.min", "", Apply(Kind::MinSigned);
    /// Gives each element of one input to the power of that of another.
    PowF: Named = "linalg.powf", "", Apply(Kind::PowF);
    /// Gives the element of the second input where that of the first is true, and otherwise that of the third.
    Select: Named = "linalg.select", "", Apply(Kind::Select);

    /// Adds the dot product of two vectors to its init.
    Dot: Named = "linalg.dot", "k: k, k, _", MultiplyAdd;
    /// Adds the product of a matrix and a vector to its init.
    Matvec: Named = "linalg.matvec", "m k: m k, k, m", MultiplyAdd;
    /// Adds the product of a vector and a matrix to its init.
    Vecmat: Named = "linalg.vecmat", "n k: k, k n, n", MultiplyAdd;
    /// Adds the product of two matrices to its init.
    Matmul: Mapped = "linalg.matmul", "m n k: m k, k n, m n", MultiplyAdd;
    /// Does as `linalg.matmul`, after it takes a zero point from each input.
    QuantizedMatmul: Named = "linalg.quantized_matmul", "m n k: m k, k n, _, _, m n", Quantized;
    /// Does as `linalg.matvec` for each of a batch.
    BatchMatvec: Named = "linalg.batch_matvec", "b m k: b m k, b k, b m", MultiplyAdd;
    /// Does as `linalg.vecmat` for each of a batch.
    BatchVecmat: Named = "linalg.batch_vecmat", "b n k: b k, b k n, b n", MultiplyAdd;
    /// Does as `linalg.matmul` for each of a batch.
    BatchMatmul: Mapped = "linalg.batch_matmul", "b m n k: b m k, b k n, b m n", MultiplyAdd;
    /// Does as `linalg.batch_matmul`, after it takes a zero point from each input.
    QuantizedBatchMatmul: Named = "linalg.quantized_batch_matmul", "b m n k: b m k, b k n, _, _, b m n", Quantized;
    /// Adds the products of a batch of pairs of matrices to one init.
    BatchReduceMatmul: Mapped = "linalg.batch_reduce_matmul", "b m n k: b m k, b k n, m n", MultiplyAdd;
    /// Adds the product of a tiled matrix and the transpose of another to its init.
    Mmt4D: Named = "linalg.mmt4d", "M N K m n k: M K m k, N K n k, M N m n", MultiplyAdd;
    /// Does as `linalg.mmt4d` for each of a batch.
    BatchMmt4D: Named = "linalg.batch_mmt4d", "b M N K m n k: b M K m k, b N K n k, b M N m n", MultiplyAdd;

    /// Convolves one channel in 1D.
    Conv1D: Named = "linalg.conv_1d", "w x: w+x, x, w", MultiplyAdd;
    /// Convolves one channel in 2D.
    Conv2D: Named = "linalg.conv_2d", "h w y x: h+y w+x, y x, h w", MultiplyAdd;
    /// Convolves one channel in 3D.
    Conv3D: Named = "linalg.conv_3d", "d h w z y x: d+z h+y w+x, z y x, d h w", MultiplyAdd;
    /// Convolves all channels in 1D.
    Conv1DNwcWcf: Windowed = "linalg.conv_1d_nwc_wcf", "n w f x c: n w+x c, x c f, n w f", MultiplyAdd;
    /// Convolves all channels in 1D.
    Conv1DNcwFcw: Windowed = "linalg.conv_1d_ncw_fcw", "n f w c x: n c w+x, f c x, n f w", MultiplyAdd;
    /// Convolves all channels in 2D.
    Conv2DNhwcHwcf: Windowed = "linalg.conv_2d_nhwc_hwcf", "n h w f y x c: n h+y w+x c, y x c f, n h w f", MultiplyAdd;
    /// Does as `linalg.conv_2d_nhwc_hwcf`, after it takes a zero point from each input.
    Conv2DNhwcHwcfQ: Windowed = "linalg.conv_2d_nhwc_hwcf_q", "n h w f y x c: n h+y w+x c, y x c f, _, _, n h w f", Quantized;
    /// Convolves all channels in 2D.
    Conv2DNhwcFhwc: Windowed = "linalg.conv_2d_nhwc_fhwc", "n h w f y x c: n h+y w+x c, f y x c, n h w f", MultiplyAdd;
    /// Does as `linalg.conv_2d_nhwc_fhwc`, after it takes a zero point from each input.
    Conv2DNhwcFhwcQ: Windowed = "linalg.conv_2d_nhwc_fhwc_q", "n h w f y x c: n h+y w+x c, f y x c, _, _, n h w f", Quantized;
    /// Convolves all channels in 2D.
    Conv2DNchwFchw: Windowed = "linalg.conv_2d_nchw_fchw", "n f h w c y x: n c h+y w+x, f c y x, n f h w", MultiplyAdd;
    /// Does as `linalg.conv_2d_nchw_fchw`, after it takes a zero point from each input.
    Conv2DNchwFchwQ: Windowed = "linalg.conv_2d_nchw_fchw_q", "n f h w c y x: n c h+y w+x, f c y x, _, _, n f h w", Quantized;
    /// Convolves groups of channels in 2D.
    Conv2DNgchwFgchw: Windowed = "linalg.conv_2d_ngchw_fgchw", "n g f h w c y x: n g c h+y w+x, f g c y x, n g f h w", MultiplyAdd;
    /// Convolves groups of channels in 2D.
    Conv2DNgchwGfchw: Windowed = "linalg.conv_2d_ngchw_gfchw", "n g f h w c y x: n g c h+y w+x, g f c y x, n g f h w", MultiplyAdd;
    /// Does as `linalg.conv_2d_ngchw_gfchw`, after it takes a zero point from each input.
    Conv2DNgchwGfchwQ: Windowed = "linalg.conv_2d_ngchw_gfchw_q", "n g f h w c y x: n g c h+y w+x, g f c y x, _, _, n g f h w", Quantized;
    /// Convolves groups of channels in 2D.
    Conv2DNhwgcGfhwc: Windowed = "linalg.conv_2d_nhwgc_gfhwc", "n h w g f y x c: n h+y w+x g c, g f y x c, n h w g f", MultiplyAdd;
    /// Does as `linalg.conv_2d_nhwgc_gfhwc`, after it takes a zero point from each input.
    Conv2DNhwgcGfhwcQ: Windowed = "linalg.conv_2d_nhwgc_gfhwc_q", "n h w g f y x c: n h+y w+x g c, g f y x c, _, _, n h w g f", Quantized;
    /// Convolves all channels in 3D.
    Conv3DNdhwcDhwcf: Windowed = "linalg.conv_3d_ndhwc_dhwcf", "n d h w f z y x c: n d+z h+y w+x c, z y x c f, n d h w f", MultiplyAdd;
    /// Does as `linalg.conv_3d_ndhwc_dhwcf`, after it takes a zero point from each input.
    Conv3DNdhwcDhwcfQ: Windowed = "linalg.conv_3d_ndhwc_dhwcf_q", "n d h w f z y x c: n d+z h+y w+x c, z y x c f, _, _, n d h w f", Quantized;
    /// Convolves all channels in 3D.
    Conv3DNcdhwFcdhw: Windowed = "linalg.conv_3d_ncdhw_fcdhw", "n f d h w c z y x: n c d+z h+y w+x, f c z y x, n f d h w", MultiplyAdd;
    /// Convolves each channel on its own in 1D.
    DepthwiseConv1DNwcWc: Windowed = "linalg.depthwise_conv_1d_nwc_wc", "n w c x: n w+x c, x c, n w c", MultiplyAdd;
    /// Convolves each channel on its own in 1D.
    DepthwiseConv1DNcwCw: Windowed = "linalg.depthwise_conv_1d_ncw_cw", "n w c x: n c w+x, c x, n c w", MultiplyAdd;
    /// Convolves each channel on its own in 1D, once for each of a multiplier.
    DepthwiseConv1DNwcWcm: Windowed = "linalg.depthwise_conv_1d_nwc_wcm", "n w c m x: n w+x c, x c m, n w c m", MultiplyAdd;
    /// Convolves each channel on its own in 2D.
    DepthwiseConv2DNhwcHwc: Windowed = "linalg.depthwise_conv_2d_nhwc_hwc", "n h w c y x: n h+y w+x c, y x c, n h w c", MultiplyAdd;
    /// Does as `linalg.depthwise_conv_2d_nhwc_hwc`, after it takes a zero point from each input.
    DepthwiseConv2DNhwcHwcQ: Windowed = "linalg.depthwise_conv_2d_nhwc_hwc_q", "n h w c y x: n h+y w+x c, y x c, _, _, n h w c", Quantized;
    /// Convolves each channel on its own in 2D.
    DepthwiseConv2DNchwChw: Windowed = "linalg.depthwise_conv_2d_nchw_chw", "n h w c y x: n c h+y w+x, c y x, n c h w", MultiplyAdd;
    /// Convolves each channel on its own in 2D, once for each of a multiplier.
    DepthwiseConv2DNhwcHwcm: Windowed = "linalg.depthwise_conv_2d_nhwc_hwcm", "n h w c m y x: n h+y w+x c, y x c m, n h w c m", MultiplyAdd;
    /// Does as `linalg.depthwise_conv_2d_nhwc_hwcm`, after it takes a zero point from each input.
    DepthwiseConv2DNhwcHwcmQ: Windowed = "linalg.depthwise_conv_2d_nhwc_hwcm_q", "n h w c m y x: n h+y w+x c, y x c m, _, _, n h w c m", Quantized;
    /// Convolves each channel on its own in 3D.
    DepthwiseConv3DNdhwcDhwc: Windowed = "linalg.depthwise_conv_3d_ndhwc_dhwc", "n d h w z y x c: n d+z h+y w+x c, z y x c, n d h w c", MultiplyAdd;
    /// Convolves each channel on its own in 3D.
    DepthwiseConv3DNcdhwCdhw: Windowed = "linalg.depthwise_conv_3d_ncdhw_cdhw", "n d h w z y x c: n c d+z h+y w+x, c z y x, n c d h w", MultiplyAdd;
    /// Convolves each channel on its own in 3D, once for each of a multiplier.
    DepthwiseConv3DNdhwcDhwcm: Windowed = "linalg.depthwise_conv_3d_ndhwc_dhwcm", "n d h w m z y x c: n d+z h+y w+x c, z y x c m, n d h w c m", MultiplyAdd;

    /// Adds the elements of each window, which has the shape of the second input.
    PoolingNwcSum: Windowed = "linalg.pooling_nwc_sum", "n w c x: n w+x c, x, n w c", Pool(Kind::Add);
    /// Keeps the greatest element of each window, which has the shape of the second input.
    PoolingNwcMax: Windowed = "linalg.pooling_nwc_max", "n w c x: n w+x c, x, n w c", Pool(Kind::MaxSigned);
    /// Keeps the least element of each window, which has the shape of the second input.
    PoolingNwcMin: Windowed = "linalg.pooling_nwc_min", "n w c x: n w+x c, x, n w c", Pool(Kind::MinSigned);
    /// Keeps the greatest unsigned element of each window, which has the shape of the second input.
    PoolingNwcMaxUnsigned: Windowed = "linalg.pooling_nwc_max_unsigned", "n w c x: n w+x c, x, n w c", Pool(Kind::MaxUnsigned);
    /// Keeps the least unsigned element of each window, which has the shape of the second input.
    PoolingNwcMinUnsigned: Windowed = "linalg.pooling_nwc_min_unsigned", "n w c x: n w+x c, x, n w c", Pool(Kind::MinUnsigned);
    /// Adds the elements of each window, which has the shape of the second input.
    PoolingNcwSum: Windowed = "linalg.pooling_ncw_sum", "n c w x: n c w+x, x, n c w", Pool(Kind::Add);
    /// Keeps the greatest element of each window, which has the shape of the second input.
    PoolingNcwMax: Windowed = "linalg.pooling_ncw_max", "n c w x: n c w+x, x, n c w", Pool(Kind::MaxSigned);
    /// Adds the elements of each window, which has the shape of the second input.
    PoolingNhwcSum: Windowed = "linalg.pooling_nhwc_sum", "n h w c y x: n h+y w+x c, y x, n h w c", Pool(Kind::Add);
    /// Keeps the greatest element of each window, which has the shape of the second input.
    PoolingNhwcMax: Windowed = "linalg.pooling_nhwc_max", "n h w c y x: n h+y w+x c, y x, n h w c", Pool(Kind::MaxSigned);
    /// Keeps the least element of each window, which has the shape of the second input.
    PoolingNhwcMin: Windowed = "linalg.pooling_nhwc_min", "n h w c y x: n h+y w+x c, y x, n h w c", Pool(Kind::MinSigned);
    /// Keeps the greatest unsigned element of each window, which has the shape of the second input.
    PoolingNhwcMaxUnsigned: Windowed = "linalg.pooling_nhwc_max_unsigned", "n h w c y x: n h+y w+x c, y x, n h w c", Pool(Kind::MaxUnsigned);
    /// Keeps the least unsigned element of each window, which has the shape of the second input.
    PoolingNhwcMinUnsigned: Windowed = "linalg.pooling_nhwc_min_unsigned", "n h w c y x: n h+y w+x c, y x, n h w c", Pool(Kind::MinUnsigned);
    /// Adds the elements of each window, which has the shape of the second input.
    PoolingNchwSum: Windowed = "linalg.pooling_nchw_sum", "n c h w y x: n c h+y w+x, y x, n c h w", Pool(Kind::Add);
    /// Keeps the greatest element of each window, which has the shape of the second input.
    PoolingNchwMax: Windowed = "linalg.pooling_nchw_max", "n c h w y x: n c h+y w+x, y x, n c h w", Pool(Kind::MaxSigned);
    /// Adds the elements of each window, which has the shape of the second input.
    PoolingNdhwcSum: Windowed = "linalg.pooling_ndhwc_sum", "n d h w c z y x: n d+z h+y w+x c, z y x, n d h w c", Pool(Kind::Add);
    /// Keeps the greatest element of each window, which has the shape of the second input.
    PoolingNdhwcMax: Windowed = "linalg.pooling_ndhwc_max", "n d h w c z y x: n d+z h+y w+x c, z y x, n d h w c", Pool(Kind::MaxSigned);
    /// Keeps the least element of each window, which has the shape of the second input.
    PoolingNdhwcMin: Windowed = "linalg.pooling_ndhwc_min", "n d h w c z y x: n d+z h+y w+x c, z y x, n d h w c", Pool(Kind::MinSigned);
}
