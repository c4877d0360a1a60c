// One step of bodies that attract each other.
typedef struct {
  float3 position, velocity;
  float mass;
} Body;

static float3 pull(Body on, Body by) {
  float3 apart = by.position - on.position;
  float square = dot(apart, apart) + 0.01f;
  return apart * (fabs(by.mass) / (square * sqrt(square)));
}

static Body moved(Body body, float3 acceleration, float step) {
  body.velocity += acceleration * step;
  body.position += body.velocity * step;
  return body;
}

kernel void nbody(global const Body *before, global float *positions, float step) {
  Body own = before[get_global_id(0)];
  float3 acceleration = 0.0f;
  for (size_t other = 0; other < get_global_size(0); other++)
    acceleration += pull(own, before[other]);
  vstore3(moved(own, acceleration, step).position, get_global_id(0), positions);
}
