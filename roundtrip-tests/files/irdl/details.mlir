// RUN: koine opt %s --irdl-file=files/irdl/inputs/geometry.irdl.mlir --cse --dce
// RUN: koine translate %s --irdl-file=files/irdl/inputs/geometry.irdl.mlir --to=mlirbc | koine translate --irdl-file=files/irdl/inputs/geometry.irdl.mlir --to=json | koine opt --irdl-file=files/irdl/inputs/geometry.irdl.mlir --mlir-print-op-generic
// RUN: koine doc geo --irdl-file=files/irdl/inputs/geometry.irdl.mlir

func.func @twice(%p: !geo.point<f32>, %q: !geo.point<f32>) -> (!geo.point<f32>, !geo.point<f32>) {
  %first = geo.add %p, %q : !geo.point<f32>
  %second = geo.add %q, %p : !geo.point<f32>
  %unused = geo.add %p, %p : !geo.point<f32>
  %kept = "geo.length"(%p) : (!geo.point<f32>) -> f32
  return %first, %second : !geo.point<f32>, !geo.point<f32>
}
