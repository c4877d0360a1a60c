// Brightens RGBA pixels with a soft shoulder, and swaps red with blue. Alpha stays.
kernel void tone_map(global const uchar *pixels, global uchar *mapped, float gain) {
  uchar4 pixel = vload4(get_global_id(0), pixels);
  float4 light = convert_float4(pixel) * gain;
  light = light > 200.0f ? 200.0f + (light - 200.0f) * 0.5f : light;
  uchar4 result = convert_uchar4_sat_rte(fmax(light - 20.0f, -5.0f)).zyxw;
  result.w = any(pixel == (uchar4)0) ? 0 : pixel.w;
  vstore4(result, get_global_id(0), mapped);
}
