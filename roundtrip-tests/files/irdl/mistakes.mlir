// RUN: not koine opt %s --split-input-file

irdl.dialect @"a.b"
// -----
irdl.dialect @d { irdl.operation @"a b" }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.base @d::@missing } }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.base @d::@o } }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.base @other::@t } }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.base "!builtin.intger" } }
// -----
irdl.dialect @d {
  irdl.type @t
  irdl.operation @o { %0 = irdl.any %1 = irdl.parametric @d::@t<%0> }
}
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.any irdl.operands(a: %0, a: %0) } }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.any irdl.operands(a: %0) irdl.results(a: %0) } }
// -----
irdl.dialect @d { irdl.operation @o { irdl.results() irdl.results() } }
// -----
irdl.dialect @d { irdl.operation @o { %0 = irdl.region with size 0 } }
// -----
irdl.dialect @d { irdl.operation @o attributes {koine.details = {formt = ""}} }
// -----
irdl.dialect @d { irdl.operation @o attributes {koine.details = {effects = ["reed"]}} }
// -----
irdl.dialect @d { irdl.operation @o attributes {koine.details = {format = "$missing attr-dict"}} }
// -----
irdl.dialect @d { func.func private @f() }
