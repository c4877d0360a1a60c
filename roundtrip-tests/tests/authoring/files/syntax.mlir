// RUN: koine opt
demo.global @a : !demo.grid<2x?xf32>
demo.global exported @b : !demo.grid<2 x 3 x !demo.token, strides(4, -1)>
demo.global @c : !demo.pointer<i32, access = read|write>
demo.entry [@f]
func.func @f(%a: i32, %p: !demo.pointer<f32>) {
  demo.pack [] 0
  %full = demo.pack head %a : i32 [%p, %a : !demo.pointer<f32>, i32] 2 in <rounding = up, low = 0.5> round down -> i8
  demo.pack [] 0 in <low = -1.0, high = 1.0> round Nearest {note = #demo.access<none>}
  %v = demo.load volatile %p : !demo.pointer<f32>
  demo.branch ^next(%v : f32) near ^other
^next(%w: f32):
  return
^other:
  return
}
