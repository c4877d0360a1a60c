// Each loop has a size of its own, so that a wrong subscript is an error.
func.func @copy(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.copy ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @exp(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.exp ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @log(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.log ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @abs(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.abs ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @ceil(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.ceil ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @floor(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.floor ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @negf(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.negf ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @reciprocal(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.reciprocal ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @round(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.round ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @sqrt(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.sqrt ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @rsqrt(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.rsqrt ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @square(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.square ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @tanh(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.tanh ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @erf(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>) {
  %0 = linalg.erf ins(%a : tensor<2x3xf32>) outs(%b : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @add(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.add ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @sub(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.sub ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @mul(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.mul ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @div(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.div ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @div_unsigned(%a: tensor<2x3xi32>, %b: tensor<2x3xi32>, %c: tensor<2x3xi32>) {
  %0 = linalg.div_unsigned ins(%a, %b : tensor<2x3xi32>, tensor<2x3xi32>) outs(%c : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}
func.func @max(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.max ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @min(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.min ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @powf(%a: tensor<2x3xf32>, %b: tensor<2x3xf32>, %c: tensor<2x3xf32>) {
  %0 = linalg.powf ins(%a, %b : tensor<2x3xf32>, tensor<2x3xf32>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @dot(%a: tensor<2xf16>, %b: tensor<2xf16>, %c: tensor<f32>) {
  %0 = linalg.dot ins(%a, %b : tensor<2xf16>, tensor<2xf16>) outs(%c : tensor<f32>) -> tensor<f32>
  return
}
func.func @matvec(%a: tensor<2x3xf16>, %b: tensor<3xf16>, %c: tensor<2xf32>) {
  %0 = linalg.matvec ins(%a, %b : tensor<2x3xf16>, tensor<3xf16>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func @vecmat(%a: tensor<3xf16>, %b: tensor<3x2xf16>, %c: tensor<2xf32>) {
  %0 = linalg.vecmat ins(%a, %b : tensor<3xf16>, tensor<3x2xf16>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func @matmul(%a: tensor<2x4xf16>, %b: tensor<4x3xf16>, %c: tensor<2x3xf32>) {
  %0 = linalg.matmul ins(%a, %b : tensor<2x4xf16>, tensor<4x3xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @quantized_matmul(%a: tensor<2x4xi8>, %b: tensor<4x3xi8>, %c: i8, %d: i8, %e: tensor<2x3xi32>) {
  %0 = linalg.quantized_matmul ins(%a, %b, %c, %d : tensor<2x4xi8>, tensor<4x3xi8>, i8, i8) outs(%e : tensor<2x3xi32>) -> tensor<2x3xi32>
  return
}
func.func @batch_matvec(%a: tensor<2x3x4xf16>, %b: tensor<2x4xf16>, %c: tensor<2x3xf32>) {
  %0 = linalg.batch_matvec ins(%a, %b : tensor<2x3x4xf16>, tensor<2x4xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @batch_vecmat(%a: tensor<2x4xf16>, %b: tensor<2x4x3xf16>, %c: tensor<2x3xf32>) {
  %0 = linalg.batch_vecmat ins(%a, %b : tensor<2x4xf16>, tensor<2x4x3xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @batch_matmul(%a: tensor<2x3x5xf16>, %b: tensor<2x5x4xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.batch_matmul ins(%a, %b : tensor<2x3x5xf16>, tensor<2x5x4xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @quantized_batch_matmul(%a: tensor<2x3x5xi8>, %b: tensor<2x5x4xi8>, %c: i8, %d: i8, %e: tensor<2x3x4xi32>) {
  %0 = linalg.quantized_batch_matmul ins(%a, %b, %c, %d : tensor<2x3x5xi8>, tensor<2x5x4xi8>, i8, i8) outs(%e : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}
func.func @batch_reduce_matmul(%a: tensor<2x3x5xf16>, %b: tensor<2x5x4xf16>, %c: tensor<3x4xf32>) {
  %0 = linalg.batch_reduce_matmul ins(%a, %b : tensor<2x3x5xf16>, tensor<2x5x4xf16>) outs(%c : tensor<3x4xf32>) -> tensor<3x4xf32>
  return
}
func.func @mmt4d(%a: tensor<2x4x5x7xf16>, %b: tensor<3x4x6x7xf16>, %c: tensor<2x3x5x6xf32>) {
  %0 = linalg.mmt4d ins(%a, %b : tensor<2x4x5x7xf16>, tensor<3x4x6x7xf16>) outs(%c : tensor<2x3x5x6xf32>) -> tensor<2x3x5x6xf32>
  return
}
func.func @batch_mmt4d(%a: tensor<2x3x5x6x8xf16>, %b: tensor<2x4x5x7x8xf16>, %c: tensor<2x3x4x6x7xf32>) {
  %0 = linalg.batch_mmt4d ins(%a, %b : tensor<2x3x5x6x8xf16>, tensor<2x4x5x7x8xf16>) outs(%c : tensor<2x3x4x6x7xf32>) -> tensor<2x3x4x6x7xf32>
  return
}
func.func @conv_1d(%a: tensor<4xf16>, %b: tensor<3xf16>, %c: tensor<2xf32>) {
  %0 = linalg.conv_1d ins(%a, %b : tensor<4xf16>, tensor<3xf16>) outs(%c : tensor<2xf32>) -> tensor<2xf32>
  return
}
func.func @conv_2d(%a: tensor<5x7xf16>, %b: tensor<4x5xf16>, %c: tensor<2x3xf32>) {
  %0 = linalg.conv_2d ins(%a, %b : tensor<5x7xf16>, tensor<4x5xf16>) outs(%c : tensor<2x3xf32>) -> tensor<2x3xf32>
  return
}
func.func @conv_3d(%a: tensor<6x8x10xf16>, %b: tensor<5x6x7xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.conv_3d ins(%a, %b : tensor<6x8x10xf16>, tensor<5x6x7xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @conv_1d_nwc_wcf(%a: tensor<2x17x6xf16>, %b: tensor<5x6x4xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_nwc_wcf {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x6xf16>, tensor<5x6x4xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @conv_1d_ncw_fcw(%a: tensor<2x5x22xf16>, %b: tensor<3x5x6xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.conv_1d_ncw_fcw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x5x22xf16>, tensor<3x5x6xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @conv_2d_nhwc_hwcf(%a: tensor<2x20x16x8xf16>, %b: tensor<6x7x8x5xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nhwc_hwcf {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x8xf16>, tensor<6x7x8x5xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @conv_2d_nhwc_hwcf_q(%a: tensor<2x20x16x8xi8>, %b: tensor<6x7x8x5xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nhwc_hwcf_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x20x16x8xi8>, tensor<6x7x8x5xi8>, i8, i8) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @conv_2d_nhwc_fhwc(%a: tensor<2x20x16x8xf16>, %b: tensor<5x6x7x8xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nhwc_fhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x8xf16>, tensor<5x6x7x8xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @conv_2d_nhwc_fhwc_q(%a: tensor<2x20x16x8xi8>, %b: tensor<5x6x7x8xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nhwc_fhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x20x16x8xi8>, tensor<5x6x7x8xi8>, i8, i8) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @conv_2d_nchw_fchw(%a: tensor<2x6x25x20xf16>, %b: tensor<3x6x7x8xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.conv_2d_nchw_fchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x6x25x20xf16>, tensor<3x6x7x8xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @conv_2d_nchw_fchw_q(%a: tensor<2x6x25x20xi8>, %b: tensor<3x6x7x8xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.conv_2d_nchw_fchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x6x25x20xi8>, tensor<3x6x7x8xi8>, i8, i8) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @conv_2d_ngchw_fgchw(%a: tensor<2x3x7x30x24xf16>, %b: tensor<4x3x7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_2d_ngchw_fgchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x7x30x24xf16>, tensor<4x3x7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @conv_2d_ngchw_gfchw(%a: tensor<2x3x7x30x24xf16>, %b: tensor<3x4x7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_2d_ngchw_gfchw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x7x30x24xf16>, tensor<3x4x7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @conv_2d_ngchw_gfchw_q(%a: tensor<2x3x7x30x24xi8>, %b: tensor<3x4x7x8x9xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_2d_ngchw_gfchw_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x3x7x30x24xi8>, tensor<3x4x7x8x9xi8>, i8, i8) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}
func.func @conv_2d_nhwgc_gfhwc(%a: tensor<2x23x17x5x9xf16>, %b: tensor<5x6x7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x23x17x5x9xf16>, tensor<5x6x7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @conv_2d_nhwgc_gfhwc_q(%a: tensor<2x23x17x5x9xi8>, %b: tensor<5x6x7x8x9xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_2d_nhwgc_gfhwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x23x17x5x9xi8>, tensor<5x6x7x8x9xi8>, i8, i8) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}
func.func @conv_3d_ndhwc_dhwcf(%a: tensor<2x23x17x21x10xf16>, %b: tensor<7x8x9x10x6xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x23x17x21x10xf16>, tensor<7x8x9x10x6xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @conv_3d_ndhwc_dhwcf_q(%a: tensor<2x23x17x21x10xi8>, %b: tensor<7x8x9x10x6xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.conv_3d_ndhwc_dhwcf_q {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b, %c, %d : tensor<2x23x17x21x10xi8>, tensor<7x8x9x10x6xi8>, i8, i8) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}
func.func @conv_3d_ncdhw_fcdhw(%a: tensor<2x7x28x21x24xf16>, %b: tensor<3x7x8x9x10xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.conv_3d_ncdhw_fcdhw {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x7x28x21x24xf16>, tensor<3x7x8x9x10xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @depthwise_conv_1d_nwc_wc(%a: tensor<2x17x4xf16>, %b: tensor<5x4xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wc {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xf16>, tensor<5x4xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @depthwise_conv_1d_ncw_cw(%a: tensor<2x4x17xf16>, %b: tensor<4x5xf16>, %c: tensor<2x4x3xf32>) {
  %0 = linalg.depthwise_conv_1d_ncw_cw {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x4x17xf16>, tensor<4x5xf16>) outs(%c : tensor<2x4x3xf32>) -> tensor<2x4x3xf32>
  return
}
func.func @depthwise_conv_1d_nwc_wcm(%a: tensor<2x20x4xf16>, %b: tensor<6x4x5xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_1d_nwc_wcm {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x20x4xf16>, tensor<6x4x5xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @depthwise_conv_2d_nhwc_hwc(%a: tensor<2x20x16x5xf16>, %b: tensor<6x7x5xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xf16>, tensor<6x7x5xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @depthwise_conv_2d_nhwc_hwc_q(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7x5xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwc_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x20x16x5xi8>, tensor<6x7x5xi8>, i8, i8) outs(%e : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @depthwise_conv_2d_nchw_chw(%a: tensor<2x5x20x16xf16>, %b: tensor<5x6x7xf16>, %c: tensor<2x5x3x4xf32>) {
  %0 = linalg.depthwise_conv_2d_nchw_chw {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x5x20x16xf16>, tensor<5x6x7xf16>) outs(%c : tensor<2x5x3x4xf32>) -> tensor<2x5x3x4xf32>
  return
}
func.func @depthwise_conv_2d_nhwc_hwcm(%a: tensor<2x23x17x5xf16>, %b: tensor<7x8x5x6xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x23x17x5xf16>, tensor<7x8x5x6xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @depthwise_conv_2d_nhwc_hwcm_q(%a: tensor<2x23x17x5xi8>, %b: tensor<7x8x5x6xi8>, %c: i8, %d: i8, %e: tensor<2x3x4x5x6xi32>) {
  %0 = linalg.depthwise_conv_2d_nhwc_hwcm_q {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b, %c, %d : tensor<2x23x17x5xi8>, tensor<7x8x5x6xi8>, i8, i8) outs(%e : tensor<2x3x4x5x6xi32>) -> tensor<2x3x4x5x6xi32>
  return
}
func.func @depthwise_conv_3d_ndhwc_dhwc(%a: tensor<2x20x16x19x9xf16>, %b: tensor<6x7x8x9xf16>, %c: tensor<2x3x4x5x9xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwc {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x20x16x19x9xf16>, tensor<6x7x8x9xf16>) outs(%c : tensor<2x3x4x5x9xf32>) -> tensor<2x3x4x5x9xf32>
  return
}
func.func @depthwise_conv_3d_ncdhw_cdhw(%a: tensor<2x9x20x16x19xf16>, %b: tensor<9x6x7x8xf16>, %c: tensor<2x9x3x4x5xf32>) {
  %0 = linalg.depthwise_conv_3d_ncdhw_cdhw {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x9x20x16x19xf16>, tensor<9x6x7x8xf16>) outs(%c : tensor<2x9x3x4x5xf32>) -> tensor<2x9x3x4x5xf32>
  return
}
func.func @depthwise_conv_3d_ndhwc_dhwcm(%a: tensor<2x23x17x21x10xf16>, %b: tensor<7x8x9x10x6xf16>, %c: tensor<2x3x4x5x10x6xf32>) {
  %0 = linalg.depthwise_conv_3d_ndhwc_dhwcm {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x23x17x21x10xf16>, tensor<7x8x9x10x6xf16>) outs(%c : tensor<2x3x4x5x10x6xf32>) -> tensor<2x3x4x5x10x6xf32>
  return
}
func.func @pooling_nwc_sum(%a: tensor<2x17x4xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @pooling_nwc_max(%a: tensor<2x17x4xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @pooling_nwc_min(%a: tensor<2x17x4xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_nwc_min {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @pooling_nwc_max_unsigned(%a: tensor<2x17x4xi8>, %b: tensor<5xi8>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_max_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xi8>, tensor<5xi8>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}
func.func @pooling_nwc_min_unsigned(%a: tensor<2x17x4xi8>, %b: tensor<5xi8>, %c: tensor<2x3x4xi32>) {
  %0 = linalg.pooling_nwc_min_unsigned {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x17x4xi8>, tensor<5xi8>) outs(%c : tensor<2x3x4xi32>) -> tensor<2x3x4xi32>
  return
}
func.func @pooling_ncw_sum(%a: tensor<2x3x19xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_sum {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x19xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @pooling_ncw_max(%a: tensor<2x3x19xf16>, %b: tensor<5xf16>, %c: tensor<2x3x4xf32>) {
  %0 = linalg.pooling_ncw_max {strides = dense<[2]> : tensor<1xi64>, dilations = dense<[3]> : tensor<1xi64>} ins(%a, %b : tensor<2x3x19xf16>, tensor<5xf16>) outs(%c : tensor<2x3x4xf32>) -> tensor<2x3x4xf32>
  return
}
func.func @pooling_nhwc_sum(%a: tensor<2x20x16x5xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nhwc_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @pooling_nhwc_max(%a: tensor<2x20x16x5xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nhwc_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @pooling_nhwc_min(%a: tensor<2x20x16x5xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nhwc_min {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @pooling_nhwc_max_unsigned(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7xi8>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nhwc_max_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xi8>, tensor<6x7xi8>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @pooling_nhwc_min_unsigned(%a: tensor<2x20x16x5xi8>, %b: tensor<6x7xi8>, %c: tensor<2x3x4x5xi32>) {
  %0 = linalg.pooling_nhwc_min_unsigned {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x20x16x5xi8>, tensor<6x7xi8>) outs(%c : tensor<2x3x4x5xi32>) -> tensor<2x3x4x5xi32>
  return
}
func.func @pooling_nchw_sum(%a: tensor<2x3x22x19xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nchw_sum {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x22x19xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @pooling_nchw_max(%a: tensor<2x3x22x19xf16>, %b: tensor<6x7xf16>, %c: tensor<2x3x4x5xf32>) {
  %0 = linalg.pooling_nchw_max {strides = dense<[2, 3]> : tensor<2xi64>, dilations = dense<[3, 1]> : tensor<2xi64>} ins(%a, %b : tensor<2x3x22x19xf16>, tensor<6x7xf16>) outs(%c : tensor<2x3x4x5xf32>) -> tensor<2x3x4x5xf32>
  return
}
func.func @pooling_ndhwc_sum(%a: tensor<2x23x17x21x6xf16>, %b: tensor<7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.pooling_ndhwc_sum {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x23x17x21x6xf16>, tensor<7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @pooling_ndhwc_max(%a: tensor<2x23x17x21x6xf16>, %b: tensor<7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.pooling_ndhwc_max {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x23x17x21x6xf16>, tensor<7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
func.func @pooling_ndhwc_min(%a: tensor<2x23x17x21x6xf16>, %b: tensor<7x8x9xf16>, %c: tensor<2x3x4x5x6xf32>) {
  %0 = linalg.pooling_ndhwc_min {strides = dense<[2, 3, 1]> : tensor<3xi64>, dilations = dense<[3, 1, 2]> : tensor<3xi64>} ins(%a, %b : tensor<2x23x17x21x6xf16>, tensor<7x8x9xf16>) outs(%c : tensor<2x3x4x5x6xf32>) -> tensor<2x3x4x5x6xf32>
  return
}
