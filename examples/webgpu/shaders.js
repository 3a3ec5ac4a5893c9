// The scene's shaders: fireflies that light a hilly ground.

export const LIGHTS = 16;

const SHARED = `struct Light { place: vec4f, colour: vec4f }
struct Point { @builtin(position) position: vec4f, @location(0) uv: vec2f }
`;

const FULL_SCREEN = `@vertex fn vertex(@builtin(vertex_index) corner: u32) -> Point {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
  return Point(vec4f(uv, 0.0, 1.0), uv);
}
`;

export const MOVE = `${SHARED}
@group(0) @binding(0) var<uniform> seconds: f32;
@group(0) @binding(1) var<storage, read_write> lights: array<Light>;

@compute @workgroup_size(${LIGHTS}) fn main(@builtin(local_invocation_index) index: u32) {
  let n = f32(index);
  let place = sin(seconds * vec2f(0.31, 0.23) * (1.0 + n / 16.0) + n * vec2f(2.4, 4.1)) * 0.85;
  let colour = 0.55 + 0.45 * cos(n * 0.9 + vec3f(0.0, 2.0, 4.0));
  lights[index] = Light(vec4f(place, 0.12, 0.0), vec4f(colour, 1.0));
}
`;

/** @param {number} octaves sets the shader's cost */
export const lighting = (octaves) => `const OCTAVES = ${octaves}; // the cost grows with this

${SHARED}
@group(0) @binding(0) var<storage, read> lights: array<Light>;

${FULL_SCREEN}
fn ground_normal(at: vec2f) -> vec3f {
  var slope = vec2f();
  for (var octave = 0; octave < OCTAVES; octave++) {
    let n = f32(octave);
    let wave = vec2f(cos(n * 2.4), sin(n * 2.4));
    slope += wave * cos(dot(at, wave) * (9.0 + 2.0 * n) + n * n) / (4.0 + n);
  }
  return normalize(vec3f(slope, 1.0));
}

@fragment fn fragment(point: Point) -> @location(0) vec4f {
  let normal = ground_normal(point.uv);
  var colour = vec3f(0.004, 0.005, 0.012);
  for (var i = 0; i < ${LIGHTS}; i++) {
    let ray = lights[i].place.xyz - vec3f(point.uv, 0.0);
    let facing = max(dot(normal, normalize(ray)), 0.0);
    colour += lights[i].colour.rgb * facing * 0.012 / dot(ray, ray);
  }
  return vec4f(colour, 1.0);
}
`;

export const FIREFLIES = `${SHARED}
@group(0) @binding(0) var<storage, read> lights: array<Light>;
struct Spark { @builtin(position) position: vec4f, @location(0) uv: vec2f, @location(1) colour: vec3f }

@vertex fn vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) i: u32) -> Spark {
  let uv = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 2.0 - 1.0;
  return Spark(vec4f(lights[i].place.xy + uv * 0.04, 0.0, 1.0), uv, lights[i].colour.rgb);
}

@fragment fn fragment(spark: Spark) -> @location(0) vec4f {
  let glow = max(1.0 - length(spark.uv), 0.0);
  return vec4f(spark.colour * glow * glow * 8.0, 0.0);
}
`;

export const TONEMAP = `${SHARED}
@group(0) @binding(0) var scene: texture_2d<f32>;

${FULL_SCREEN}
@fragment fn fragment(point: Point) -> @location(0) vec4f {
  let light = textureLoad(scene, vec2u(point.position.xy), 0).rgb;
  return vec4f(sqrt(light / (1.0 + light)), 1.0);
}
`;
