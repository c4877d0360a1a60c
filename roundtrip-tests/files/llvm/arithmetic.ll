; RUN: koine translate %s
define internal <2 x i32> @integers(<2 x i32> %a, <2 x i32> %b, i32 %s) {
  %sum = add nsw <2 x i32> %a, splat (i32 -1)
  %rest = srem <2 x i32> %sum, <i32 3, i32 poison>
  %less = icmp ult <2 x i32> %rest, %b
  %flip = xor <2 x i1> %less, <i1 true, i1 false>
  %lanes = select <2 x i1> %flip, <2 x i32> %a, <2 x i32> zeroinitializer
  %zero = icmp eq i32 %s, 0
  %whole = select i1 %zero, <2 x i32> %lanes, <2 x i32> %b
  ret <2 x i32> %whole
}

define internal i1 @floats(float %x, half %h, double %d) {
  %a = frem fast float %x, 0x3FB99999A0000000
  %b = fneg half %h
  %c = fmul half %b, 0xH3C00
  %e = fadd half %c, -2.5e-01
  %f = fsub float %a, 0xFFF0000000000000
  %g = fdiv float %f, 0x7FF8000020000000
  %never = fcmp false double %d, 1.0
  %nan = fcmp uno float %g, %x
  %either = or i1 %never, %nan
  ret i1 %either
}

define internal i32 @odd_widths(i32 %n) {
  %wide = zext i32 %n to i33
  %square = mul i33 %wide, %wide
  %half = ashr i33 %square, 1
  %low = trunc i33 %half to i32
  ret i32 %low
}

define internal void @casts(i16 %s, <4 x i8> %v, float %x, ptr addrspace(1) %p, i1 %b) {
  %1 = trunc i16 %s to i8
  %2 = sext <4 x i8> %v to <4 x i32>
  %3 = zext <4 x i8> %v to <4 x i16>
  %4 = trunc i16 %s to i1
  %5 = sitofp i1 %b to float
  %6 = fptoui float %x to i16, !spirv.Decorations !{!{i32 39, i32 2}, !{i32 28}}
  %7 = fpext float %x to double
  %8 = bitcast <4 x i8> %v to float
  %9 = ptrtoint ptr addrspace(1) %p to i32
  %10 = inttoptr i32 %9 to ptr addrspace(3)
  %11 = addrspacecast ptr addrspace(1) %p to ptr addrspace(4)
  ret void
}

define internal { i8, [2 x float] } @composites(<4 x float> %v, i32 %at, <1 x float> %one) {
  %some = extractelement <4 x float> %v, i32 %at
  %only = extractelement <1 x float> %one, i32 0
  %set = insertelement <4 x float> %v, float %only, i64 3
  %mixed = shufflevector <4 x float> %v, <4 x float> %set, <3 x i32> <i32 7, i32 poison, i32 0>
  %pair = insertvalue { i8, [2 x float] } { i8 1, [2 x float] zeroinitializer }, float %some, 1, 0
  ret { i8, [2 x float] } %pair
}
