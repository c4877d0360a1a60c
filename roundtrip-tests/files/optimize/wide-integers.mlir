// RUN: koine opt %s --canonicalize

// Nothing is worked out in more than 64 bits.
func.func @extend() -> si128 {
  %negative = spirv.Constant -1 : si32
  %wide = spirv.SConvert %negative : si32 to si128
  return %wide : si128
}

func.func @pair(%first: i128) -> vector<2xi128> {
  %seven = spirv.Constant 7 : i128
  %pair = spirv.CompositeConstruct %first, %seven : (i128, i128) -> vector<2xi128>
  return %pair : vector<2xi128>
}
