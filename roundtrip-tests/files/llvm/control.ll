; RUN: koine translate %s
; Blocks out of order, one that nothing reaches, two cases with one target, and a phi of pointers.
define internal i32 @walk(ptr addrspace(1) %list, i3 %mode) {
entry:
  br label %test

done:
  %result = phi i32 [ %value, %pick ], [ %value, %pick ], [ -1, %test ], [ 7, %dead ]
  ret i32 %result

test:
  %at = phi ptr addrspace(1) [ %list, %entry ], [ %next, %step ]
  %ended = icmp eq ptr addrspace(1) %at, null
  br i1 %ended, label %done, label %pick, !llvm.loop !0

pick:
  %value = load i32, ptr addrspace(1) %at
  switch i3 %mode, label %step [
    i3 1, label %done
    i3 -1, label %done
    i3 2, label %never
  ]

dead:
  br label %done

step:
  %next = getelementptr inbounds i32, ptr addrspace(1) %at, i64 1
  br label %test

never:
  unreachable
}

; What has no name is numbered, and a statement may share its line or run over several.
define internal i32 @numbered(i32, i1) { br i1 %1, label %3, label %3
  add i32 %0, ; the second operand follows
      1
  ret i32 %4 }

!0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
