// A registered dialect, and the properties of an op that is not registered.
!list = !sample.record<"list": i32, tuple<!sample.record<"list">>>

%head = "other.make"() <{size = 2, shared}> {shared = false} : () -> !list
%tail = "other.make"() <{size = 3}> {note = #sample.note<-5, Read|Write, [["a", "\FF"], []], about = [unit]>} : () -> !list
%mixed = "sample.mix"(%head, %tail) <{operandSegmentSizes = array<i32: 0, 2>, recipe = #sample.access<None>}> {"\FE" = 1}
    : (!list, !list) -> !sample.pair<!list, i1>
"other.end"() <[1, 2]> : () -> ()
