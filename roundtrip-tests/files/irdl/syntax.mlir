// RUN: koine opt %s
// RUN: koine opt %s --mlir-print-op-generic

irdl.dialect @all attributes {note = 1 : i64} {
  irdl.type @plain
  irdl.attribute @pair attributes {note} {
    %0 = irdl.is [1 : i32] {note}
    %1 = irdl.c_pred "isa<StringAttr>($_self)"
    irdl.parameters(first: %0, second: %1) {note}
  }
  irdl.operation @op {
    %0 = irdl.any
    %1 = irdl.parametric @all::@pair<%0, %0>
    %2 = irdl.base @all::@plain
    %3 = irdl.base "!builtin.index"
    %4 = irdl.any_of(%2, %3)
    %5 = irdl.all_of(%0, %4)
    irdl.operands(a: single %5, b: optional %4)
    irdl.results(c: variadic %0)
    irdl.attributes {"d" = %1} {note}
    %6 = irdl.region
    %7 = irdl.region()
    %8 = irdl.region(%0, %2) with size 2
    irdl.regions(e: %6, f: %7, g: %8)
  }
  irdl.operation @empty {
    irdl.operands()
    irdl.attributes
  }
}
