// Colour ops stand in any function, and `--canonicalize` works out those on constants.
func.func @orange() -> !color.rgb<linear> {
  %picked = color.constant <r 1.0 g 0.5 b 0.0> : !color.rgb<srgb>
  %light = color.convert %picked : !color.rgb<srgb> to !color.rgb<linear>
  return %light : !color.rgb<linear>
}

func.func @there_and_back(%channels: vector<3xf32>) -> vector<3xf32> {
  %encoded = color.from_vector %channels : !color.rgb<srgb>
  %light = color.convert %encoded : !color.rgb<srgb> to !color.rgb<linear>
  %again = color.convert %light : !color.rgb<linear> to !color.rgb<srgb>
  %result = color.to_vector %again : !color.rgb<srgb>
  return %result : vector<3xf32>
}

func.func @expose(%light: !color.rgb<linear>) -> !color.rgb<linear> {
  %exposed = color.scale %light by 4.0
  %dimmed = color.scale %exposed by 0.5
  return %dimmed : !color.rgb<linear>
}
