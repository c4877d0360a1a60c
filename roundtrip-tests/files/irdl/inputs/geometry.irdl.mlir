irdl.dialect @geo attributes {koine.details = {summary = "Points."}} {
  irdl.type @point {
    %0 = irdl.is f32
    %1 = irdl.is f64
    %2 = irdl.any_of(%0, %1)
    irdl.parameters(scalar: %2)
  }
  irdl.type @origin
  irdl.attribute @label {
    %0 = irdl.base "#builtin.string"
    %1 = irdl.any
    irdl.parameters(text: %0, extra: %1)
  }
  irdl.operation @length {
    %0 = irdl.any
    %1 = irdl.parametric @geo::@point<%0>
    irdl.operands(point: %1)
    irdl.results(length: %0)
  }
  irdl.operation @hull {
    %0 = irdl.base @geo::@point
    %1 = irdl.base "!builtin.integer"
    %2 = irdl.base @geo::@label
    irdl.operands(points: variadic %0, most: optional %1)
    irdl.attributes {"label" = %2}
  }
  irdl.operation @each {
    %0 = irdl.any
    %1 = irdl.region(%0) with size 1
    irdl.operands(point: %0)
    irdl.regions(body: %1)
  }
  irdl.operation @add attributes {koine.details = {
    summary = "Adds two points.",
    format = "$lhs `,` $rhs attr-dict `:` type($sum)",
    effects = [], traits = ["commutative"]
  }} {
    %0 = irdl.base @geo::@point
    irdl.operands(lhs: %0, rhs: %0)
    irdl.results(sum: %0)
  }
}
