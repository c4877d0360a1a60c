func.func @branches(%ok: i1, %n: i32, %x: f32) -> f32 {
  cf.assert %ok, "it must be \"ok\""
  cf.cond_br %ok weights([9, 1]), ^choose, ^done(%x : f32)
^choose:
  cf.switch %n : i32, [
    default: ^done(%x : f32),
    -1: ^only,
    4: ^pair(%n, %x : i32, f32)
  ] {note}
^only:
  cf.switch %n : i32, [default: ^choose]
^pair(%count: i32, %y: f32):
  cf.br ^done(%y : f32)
^done(%result: f32):
  return %result : f32
}
