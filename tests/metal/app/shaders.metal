// The test app's shaders. The mock reads only the declarations, and the comment before each.

// cost: 100us
vertex float4 shadow_vertex(uint id [[vertex_id]]) { return 0; }
// cost: 400us
fragment float4 shadow_fragment() { return 0; }

// cost: 200us
vertex float4 scene_vertex(uint id [[vertex_id]]) { return 0; }
// cost: 3000us
fragment float4 lighting(float4 position [[position]]) { return 1; }

// cost: 1000us
kernel void blur(device ulong *total [[buffer(0)]]) {}
// cost: 30us
kernel void reduce(device ulong *total [[buffer(0)]]) {}
// cost: 17us
kernel void scan(device ulong *total [[buffer(0)]]) {}
// cost: 50us
// fault
kernel void stray(device ulong *total [[buffer(0)]]) {}
