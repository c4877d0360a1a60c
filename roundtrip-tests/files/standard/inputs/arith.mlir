func.func @constants() {
  %true = arith.constant true
  %c-1_i8 = arith.constant -1 : i8
  %c4 = arith.constant 4 : index
  %again = arith.constant 4 : index
  %wide = arith.constant 340282366920938463463374607431768211455 : i129
  %half = arith.constant {note = "kept"} 0.5 : bf16
  %lanes = arith.constant dense<[1, 2]> : vector<2xi32>
  %scalable = arith.constant dense<1.0> : vector<[4]xf32>
  %table = arith.constant dense<[[1.0], [2.5]]> : tensor<2x1xf64>
  %poison = ub.poison : vector<2xi32>
  ub.unreachable
}

func.func @integers(%a: i32, %v: vector<4xindex>, %t: tensor<?xi8>) {
  %addi = arith.addi %a, %a : i32
  %subi = arith.subi %a, %a : i32
  %muli = arith.muli %a, %a : i32
  %andi = arith.andi %a, %a : i32
  %ori = arith.ori %a, %a : i32
  %xori = arith.xori %a, %a : i32
  %shli = arith.shli %a, %a : i32
  %shrsi = arith.shrsi %a, %a : i32
  %shrui = arith.shrui %a, %a : i32
  %divsi = arith.divsi %a, %a : i32
  %divui = arith.divui %a, %a : i32
  %ceildivsi = arith.ceildivsi %a, %a : i32
  %ceildivui = arith.ceildivui %a, %a : i32
  %floordivsi = arith.floordivsi %a, %a : i32
  %remsi = arith.remsi %a, %a : i32
  %remui = arith.remui %a, %a : i32
  %maxsi = arith.maxsi %a, %a : i32
  %maxui = arith.maxui %a, %a : i32
  %minsi = arith.minsi %a, %a : i32
  %minui = arith.minui %a, %a : i32
  %flags = arith.addi %v, %v overflow<nsw, nuw> : vector<4xindex>
  %one_flag = arith.shli %t, %t overflow<nuw> : tensor<?xi8>
  %exact = arith.divsi %a, %a exact : i32
  %sum:2 = arith.addui_extended %v, %v : vector<4xindex>, vector<4xi1>
  %signed:2 = arith.mulsi_extended %a, %a : i32
  %bottom, %top = arith.mului_extended %a, %a : i32
  %less = arith.cmpi ult, %t, %t : tensor<?xi8>
  %each = arith.select %less, %t, %t : tensor<?xi1>, tensor<?xi8>
  %same = arith.cmpi eq, %a, %a : i32
  %all = arith.select %same, %t, %t {note} : tensor<?xi8>
  return
}

func.func @floats(%x: f32, %v: vector<2x[4]xf16>) {
  %addf = arith.addf %x, %x : f32
  %subf = arith.subf %x, %x : f32
  %mulf = arith.mulf %x, %x : f32
  %divf = arith.divf %x, %x : f32
  %remf = arith.remf %x, %x : f32
  %maximumf = arith.maximumf %x, %x : f32
  %minimumf = arith.minimumf %x, %x : f32
  %maxnumf = arith.maxnumf %x, %x : f32
  %minnumf = arith.minnumf %x, %x : f32
  %negf = arith.negf %v fastmath<fast> : vector<2x[4]xf16>
  %some = arith.mulf %x, %x fastmath<nnan,contract> : f32
  %unordered = arith.cmpf uno, %v, %v fastmath<ninf> : vector<2x[4]xf16>
  %never = arith.cmpf false, %x, %x : f32
  return
}

func.func @casts(%a: i32, %x: f32, %i: index, %s: f8E8M0FNU, %q: vector<4xf4E2M1FN>, %m: memref<4xi32>) {
  %extsi = arith.extsi %a : i32 to i64
  %extui = arith.extui %a : i32 to i33
  %trunci = arith.trunci %a overflow<nsw> : i32 to i1
  %extf = arith.extf %x fastmath<none> : f32 to f64
  %truncf = arith.truncf %x : f32 to f16
  %rounded = arith.truncf %x toward_zero fastmath<afn> : f32 to bf16
  %up = arith.scaling_extf %q, %s : vector<4xf4E2M1FN>, f8E8M0FNU to vector<4xf32>
  %down = arith.scaling_truncf %x, %s to_nearest_even : f32, f8E8M0FNU to f4E2M1FN
  %sitofp = arith.sitofp %a : i32 to f32
  %uitofp = arith.uitofp %a : i32 to f64
  %fptosi = arith.fptosi %x : f32 to i8
  %fptoui = arith.fptoui %x : f32 to i64
  %index = arith.index_cast %a : i32 to index
  %integer = arith.index_castui %i : index to i16
  %bits = arith.bitcast %x : f32 to i32
  %floats = arith.bitcast %m : memref<4xi32> to memref<4xf32>
  return
}
