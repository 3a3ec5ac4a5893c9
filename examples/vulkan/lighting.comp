// Lights a rippled floor with a spiral of coloured lamps. Bound by arithmetic.
#version 450
#extension GL_EXT_control_flow_attributes : require

// The cost is proportional to this, so 1030 is 3% more work. --work overrides it.
layout(constant_id = 0) const uint LAMPS = 1000;

layout(local_size_x = 16, local_size_y = 8) in;
layout(push_constant) uniform Frame { uvec2 size; float angle; } frame;
layout(binding = 0) writeonly buffer Lit { vec4 lit[]; };

void main()
{
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (any(greaterThanEqual(pixel, frame.size)))
        return;

    vec2 place = (2 * vec2(pixel) - vec2(frame.size)) / frame.size.y;
    vec3 normal = normalize(vec3(0.4 * sin(24 * place), 1));
    vec2 lamp = 2 * vec2(cos(frame.angle), sin(frame.angle));
    const mat2 NEXT_LAMP = 0.998 * mat2(-0.7374, 0.6755, -0.6755, -0.7374);

    // A compiler that knows the count unrolls the loop to suit it, and then 995 lamps can cost more
    // than 1000. NVIDIA's does so even when told not to, so the count is hidden from it.
    uint lamps = LAMPS * min(frame.size.x, 1);
    vec3 colour = vec3(0);
    [[dont_unroll]] for (uint i = 0; i < lamps; i++) {
        vec3 ray = vec3(lamp - place, 0.03);
        float nearness = inversesqrt(dot(ray, ray));
        float light = max(dot(normal, ray), 0) * nearness * nearness * nearness;
        colour += light * vec3(abs(lamp), 0.4);
        lamp = NEXT_LAMP * lamp;
    }
    lit[pixel.y * frame.size.x + pixel.x] = vec4(colour / 1000, 1);
}
