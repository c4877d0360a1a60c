// The body of a kernel, as a function: it fills a row of 32 results from two numbers. The CPU runs it as it is.
memref.global "private" constant @squares : memref<2x2xi32> = dense<[[0, 1], [4, 9]]>

func.func private @put(%row: memref<32xi32, strided<[1], offset: ?>>, %at: index, %a: i32, %b: i32, %c: i32, %d: i32) {
  %all = vector.from_elements %a, %b, %c, %d : vector<4xi32>
  vector.store %all, %row[%at] : memref<32xi32, strided<[1], offset: ?>>, vector<4xi32>
  return
}

func.func private @compute(%in: memref<16x2xi32>, %out: memref<16x32xi32>, %id: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %c12 = arith.constant 12 : index
  %c16 = arith.constant 16 : index
  %c20 = arith.constant 20 : index
  %c24 = arith.constant 24 : index
  %c28 = arith.constant 28 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %three = arith.constant 3 : i32
  %row = memref.subview %out[%id, 0] [1, 32] [1, 1] : memref<16x32xi32> to memref<32xi32, strided<[1], offset: ?>>
  %a = memref.load %in[%id, %c0] : memref<16x2xi32>
  %b = memref.load %in[%id, %c1] : memref<16x2xi32>

  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.floordivsi %a, %b : i32
  %2 = arith.ceildivui %a, %b : i32
  %3 = arith.remsi %a, %b : i32
  call @put(%row, %c0, %0, %1, %2, %3) : (memref<32xi32, strided<[1], offset: ?>>, index, i32, i32, i32, i32) -> ()

  %4:2 = arith.mulsi_extended %a, %b : i32
  %5:2 = arith.addui_extended %a, %b : i32, i1
  %6 = arith.extsi %5#1 : i1 to i32
  %7 = math.ctlz %a : i32
  %8 = math.absi %a : i32
  call @put(%row, %c4, %4#1, %6, %7, %8) : (memref<32xi32, strided<[1], offset: ?>>, index, i32, i32, i32, i32) -> ()

  %byte = arith.trunci %a : i32 to i8
  %square = arith.muli %byte, %byte : i8
  %9 = arith.extsi %square : i8 to i32
  %long = arith.extsi %a : i32 to i64
  %forty = arith.constant 40 : i64
  %top = arith.shrui %long, %forty : i64
  %10 = arith.trunci %top : i64 to i32
  %odd = arith.trunci %a : i32 to i1
  %negative = arith.cmpi slt, %b, %zero : i32
  %either = arith.addi %odd, %negative : i1
  %11 = arith.extui %either : i1 to i32
  %below = arith.cmpi slt, %odd, %negative : i1
  %12 = arith.extui %below : i1 to i32
  call @put(%row, %c8, %9, %10, %11, %12) : (memref<32xi32, strided<[1], offset: ?>>, index, i32, i32, i32, i32) -> ()

  %x = arith.sitofp %a : i32 to f32
  %y = arith.sitofp %b : i32 to f32
  %half = arith.constant 0.5 : f32
  %halved = arith.mulf %x, %half : f32
  %rounded = math.round %halved : f32
  %signed = math.copysign %x, %y : f32
  %greater = arith.maximumf %x, %y : f32
  %cube = math.fpowi %y, %three : f32, i32
  %whole_cube = math.roundeven %cube : f32
  %floats = vector.from_elements %rounded, %signed, %greater, %whole_cube : vector<4xf32>
  %converted = arith.fptosi %floats : vector<4xf32> to vector<4xi32>
  vector.store %converted, %row[%c12] : memref<32xi32, strided<[1], offset: ?>>, vector<4xi32>

  // Some threads have no round to run.
  %13 = scf.for %i = %b to %a step %three iter_args(%sum = %one) -> i32 : i32 {
    %next = arith.addi %sum, %i : i32
    scf.yield %next : i32
  }
  %14:2 = scf.while (%left = %8, %bits = %zero) : (i32, i32) -> (i32, i32) {
    %has_more = arith.cmpi ne, %left, %zero : i32
    %count = arith.addi %bits, %one : i32
    scf.condition(%has_more) %left, %count : i32, i32
  } do {
  ^bb0(%left: i32, %bits: i32):
    %rest = arith.shrui %left, %one : i32
    scf.yield %rest, %bits : i32, i32
  }
  %digits:3 = affine.delinearize_index %id into (2, 2) : index, index, index
  %15 = scf.index_switch %digits#0 -> i32
  case 1 {
    scf.yield %a : i32
  }
  case 3 {
    scf.yield %b : i32
  }
  default {
    scf.yield %three : i32
  }
  %squares = memref.get_global @squares : memref<2x2xi32>
  %16 = memref.load %squares[%digits#1, %digits#2] : memref<2x2xi32>
  call @put(%row, %c16, %13, %14#1, %15, %16) : (memref<32xi32, strided<[1], offset: ?>>, index, i32, i32, i32, i32) -> ()

  %column = vector.transfer_read %in[%id, %c1], %three {permutation_map = affine_map<(i, j) -> (i)>} : memref<16x2xi32>, vector<4xi32>
  %lane = affine.apply affine_map<(d0) -> (d0 mod 4)>(%id)
  %replaced = vector.insert %a, %column[%lane] : i32 into vector<4xi32>
  %mixed = vector.shuffle %replaced, %converted [3, 2, 4, 0] : vector<4xi32>, vector<4xi32>
  vector.store %mixed, %row[%c20] : memref<32xi32, strided<[1], offset: ?>>, vector<4xi32>
  %17 = vector.reduction <minsi>, %column, %a : vector<4xi32> into i32
  %18 = vector.extract %column[%lane] : i32 from vector<4xi32>
  %pair = memref.subview %in[%id, 0] [1, 2] [1, 1] : memref<16x2xi32> to memref<2xi32, strided<[1], offset: ?>>
  %copy = memref.alloca() : memref<2xi32>
  %result = memref.alloca() : memref<2xi32>
  memref.copy %pair, %copy : memref<2xi32, strided<[1], offset: ?>> to memref<2xi32>
  linalg.fill ins(%one : i32) outs(%result : memref<2xi32>)
  linalg.matvec ins(%squares, %copy : memref<2x2xi32>, memref<2xi32>) outs(%result : memref<2xi32>)
  %19 = memref.load %result[%c0] : memref<2xi32>
  %20 = memref.load %result[%c1] : memref<2xi32>
  call @put(%row, %c24, %17, %18, %19, %20) : (memref<32xi32, strided<[1], offset: ?>>, index, i32, i32, i32, i32) -> ()

  %mask = vector.create_mask %lane : vector<4xi1>
  vector.maskedstore %row[%c28], %mask, %column : memref<32xi32, strided<[1], offset: ?>>, vector<4xi1>, vector<4xi32>
  return
}
