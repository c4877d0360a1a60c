// RUN: koine opt %s

// The custom syntax would change each of these but the last, so they stay generic.
gpu.module @kernels {
  "gpu.func"() <{function_type = () -> ()}> ({
    gpu.return
  }) {sym_name = "no_count"} : () -> ()
  "gpu.func"() <{function_type = () -> ()}> ({
    gpu.return
  }) {sym_name = "odd_count", workgroup_attributions = "none"} : () -> ()
  "gpu.func"() <{function_type = () -> ()}> ({
    gpu.return
  }) {gpu.kernel = 1, sym_name = "odd_mark", workgroup_attributions = 0} : () -> ()
  "gpu.func"() <{function_type = () -> (), private_attrib_attrs = [{test.spare}]}> ({
    gpu.return
  }) {sym_name = "long_list", workgroup_attributions = 0} : () -> ()
  "gpu.func"() <{function_type = () -> ()}> ({
    gpu.return
  }) {gpu.kernel, sym_name = "plain", workgroup_attributions = 0} : () -> ()
}

// Reading the custom syntax works the maps out again.
func.func @stale_maps(%a: memref<4xf32>, %cell: memref<f32>) {
  linalg.dot {linalg.memoized_indexing_maps = []} ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%cell : memref<f32>)
  return
}

// Reading the custom syntax adds a handler.
"gpu.binary"() <{objects = [#gpu.object<"any target", "code">], sym_name = "no_handler"}> : () -> ()
