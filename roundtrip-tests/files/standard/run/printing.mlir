// RUN: koine run %s

func.func private @printMemrefF32(memref<*xf32>)
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC32(memref<*xcomplex<f32>>)
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printFlops(f64)
memref.global @a : memref<2x2x3xf32> = dense<[[[1.0,2.5,-3.0],[1.0e10,1.0e-7,123456789.0]],[[0.1,0.0,-0.0],[100000.0,1000000.0,0x7fc00000]]]>
memref.global @b : memref<f32> = dense<1.0>
memref.global @c : memref<3xi8> = dense<[65, 66, 67]>
memref.global @d : memref<2x2xf16> = dense<0.1>
memref.global @e : memref<2xcomplex<f32>> = dense<(1.0,2.0)>
memref.global @f : memref<11x1xf32> = dense<1.0>
memref.global @g : memref<2xf32> = dense<1.0>
func.func @main() {
 %a = memref.get_global @a : memref<2x2x3xf32>
 %ua = memref.cast %a : memref<2x2x3xf32> to memref<*xf32>
 call @printMemrefF32(%ua) : (memref<*xf32>) -> ()
 call @printMemrefShapeF32(%ua) : (memref<*xf32>) -> ()
 %b = memref.get_global @b : memref<f32>
 %ub = memref.cast %b : memref<f32> to memref<*xf32>
 call @printMemrefF32(%ub) : (memref<*xf32>) -> ()
 %c = memref.get_global @c : memref<3xi8>
 %uc = memref.cast %c : memref<3xi8> to memref<*xi8>
 call @printMemrefI8(%uc) : (memref<*xi8>) -> ()
 %d = memref.get_global @d : memref<2x2xf16>
 %ud = memref.cast %d : memref<2x2xf16> to memref<*xf16>
 call @printMemrefF16(%ud) : (memref<*xf16>) -> ()
 %e = memref.get_global @e : memref<2xcomplex<f32>>
 %ue = memref.cast %e : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
 call @printMemrefC32(%ue) : (memref<*xcomplex<f32>>) -> ()
 %f = memref.get_global @f : memref<11x1xf32>
 %uf = memref.cast %f : memref<11x1xf32> to memref<*xf32>
 call @printMemrefF32(%uf) : (memref<*xf32>) -> ()
 %g = memref.get_global @g : memref<2xf32>
 %ug = memref.cast %g : memref<2xf32> to memref<*xf32>
 call @printMemrefF32(%ug) : (memref<*xf32>) -> ()
 %v = arith.constant dense<[[1.5,0xffc00000],[0x7f800000,1.0e20]]> : vector<2x2xf32>
 vector.print %v : vector<2x2xf32>
 %t = arith.constant dense<[true,false]> : vector<2xi1>
 vector.print %t : vector<2xi1>
 %i = arith.constant -1 : index
 vector.print %i : index
 %z = arith.constant dense<-3> : vector<i8>
 vector.print %z : vector<i8>
 %u = arith.constant dense<200> : vector<1xui8>
 vector.print %u : vector<1xui8> punctuation <comma>
 %h = arith.constant 0.1 : f16
 vector.print %h : f16
 vector.print str "hi"
 vector.print punctuation <open>
 vector.print punctuation <close>
 %dd = arith.constant 0.1234567890123 : f64
 vector.print %dd : f64
 return
}
