// Types that double at each step, so that bytecode cannot store them as text.
!t0 = !sample.record<"seed": i1>
!t1 = !sample.pair<!t0, !t0>
!t2 = !sample.pair<!t1, !t1>
!t3 = !sample.pair<!t2, !t2>
!t4 = !sample.pair<!t3, !t3>
!t5 = !sample.pair<!t4, !t4>
!t6 = !sample.pair<!t5, !t5>
!t7 = !sample.pair<!t6, !t6>
!t8 = !sample.pair<!t7, !t7>
!t9 = !sample.pair<!t8, !t8>
!t10 = !sample.pair<!t9, !t9>
!t11 = !sample.pair<!t10, !t10>
!t12 = !sample.pair<!t11, !t11>
!t13 = !sample.pair<!t12, !t12>
!t14 = !sample.pair<!t13, !t13>
!t15 = !sample.pair<!t14, !t14>
!t16 = !sample.pair<!t15, !t15>
!t17 = !sample.pair<!t16, !t16>
!t18 = !sample.pair<!t17, !t17>
!t19 = !sample.pair<!t18, !t18>
!t20 = !sample.pair<!t19, !t19>
!t21 = !sample.pair<!t20, !t20>
!t22 = !sample.pair<!t21, !t21>
!t23 = !sample.pair<!t22, !t22>
!t24 = !sample.pair<!t23, !t23>
!t25 = !sample.pair<!t24, !t24>
!t26 = !sample.pair<!t25, !t25>

%0 = "other.make"() {note = #sample.note<1, Read, [["a"]], about = !t26>} : () -> !t26
