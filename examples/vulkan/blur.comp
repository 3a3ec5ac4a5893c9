// Adds long vertical streaks to the lit image. Bound by memory bandwidth.
#version 450

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform Frame { uvec2 size; float angle; } frame;
layout(binding = 0) readonly buffer Lit { vec4 lit[]; };
layout(binding = 1) writeonly buffer Blurred { vec4 blurred[]; };

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = ivec2(frame.size);
    if (any(greaterThanEqual(pixel, size)))
        return;

    int reach = 1 + size.y / 64;
    vec4 streak = vec4(0);
    for (int tap = -reach; tap <= reach; tap++)
        streak += lit[clamp(pixel.y + 8 * tap, 0, size.y - 1) * size.x + pixel.x];
    int here = pixel.y * size.x + pixel.x;
    blurred[here] = mix(lit[here], streak / (2 * reach + 1), 0.25);
}
