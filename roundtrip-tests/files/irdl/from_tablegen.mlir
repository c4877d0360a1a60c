// RUN: koine translate %s --irdl-file=files/irdl/inputs/tables.irdl.mlir --to=mlirbc | koine opt --irdl-file=files/irdl/inputs/tables.irdl.mlir

func.func @f(%cell: !tables.cell.ref<2 x f32>, %a: i32, %b: f32) {
  "tables.sort.rows"(%cell, %a, %b) <{order = #tables<order down>, stable, title = "t"}> ({}) : (!tables.cell.ref<2 x f32>, i32, f32) -> ()
  return
}
