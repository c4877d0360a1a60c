// RUN: koine opt --break
func.func @f(%a: i32, %b: i32) -> i32 {
  %sum = demo.add %a, %b : i32
  return %sum : i32
}
