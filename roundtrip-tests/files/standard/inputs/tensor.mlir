func.func @create(%t: tensor<?x4xf32>, %x: f32, %n: index) {
  %empty = tensor.empty(%n) : tensor<?x4xf32>
  %pair = tensor.from_elements %x, %x : tensor<2x1xf32>
  %same = tensor.splat %x[%n] : tensor<?xf32>
  %ramp = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %j : index
  } : tensor<2x?xindex>
  %framed = tensor.pad %t nofold low[%n, 1] high[0, 2] {
  ^bb0(%i: index, %j: index):
    tensor.yield %x : f32
  } : tensor<?x4xf32> to tensor<?x7xf32>
  %twice = tensor.concat dim(1) %t, %t : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x8xf32>
  return
}

func.func @parts(%t: tensor<6x4xf32>, %places: tensor<3x1xi32>, %i: index) {
  %x = tensor.extract %t[%i, %i] : tensor<6x4xf32>
  %changed = tensor.insert %x into %t[%i, %i] : tensor<6x4xf32>
  %row = tensor.extract_slice %t[%i, 0] [1, 2] [1, 2] : tensor<6x4xf32> to tensor<2xf32>
  %back = tensor.insert_slice %row into %t[5, 2] [1, 2] [1, 1] : tensor<2xf32> into tensor<6x4xf32>
  %rows = tensor.gather %t[%places] gather_dims([0]) : (tensor<6x4xf32>, tensor<3x1xi32>) -> tensor<3x1x4xf32>
  %spread = tensor.scatter %rows into %t[%places] scatter_dims([0]) unique : (tensor<3x1x4xf32>, tensor<6x4xf32>, tensor<3x1xi32>) -> tensor<6x4xf32>
  return
}

func.func @shapes(%t: tensor<?x4xf32>, %one: tensor<1x1xf32>, %shape: tensor<3xi64>, %i: index) {
  %size = tensor.dim %t, %i : tensor<?x4xf32>
  %any = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %count = tensor.rank %any : tensor<*xf32>
  %bits = tensor.bitcast %t : tensor<?x4xf32> to tensor<?x4xui32>
  %cube = tensor.reshape %t(%shape) : (tensor<?x4xf32>, tensor<3xi64>) -> tensor<?x?x?xf32>
  %split = tensor.expand_shape %t [[0], [1, 2]] output_shape [%i, 2, 2] : tensor<?x4xf32> into tensor<?x2x2xf32>
  %line = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %point = tensor.collapse_shape %one [] : tensor<1x1xf32> into tensor<f32>
  return
}
