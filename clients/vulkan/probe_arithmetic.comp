#version 450
// One chain of dependent multiply-adds. It squares, since a compiler could fold a linear one.
// Only probes of one name are compared, so any change to this work needs a new name.
layout(local_size_x = 32) in;
layout(push_constant) uniform Work { uint steps; };
layout(binding = 0) buffer Sink { float sink[]; };

#define FOUR(step) step step step step

void main()
{
    float x = sink[gl_LocalInvocationIndex], offset = x * 0.125 + 0.125;
    for (uint i = 0; i < steps; i += 16) {
        FOUR(FOUR(x = fma(x, x, offset);))
    }
    sink[gl_LocalInvocationIndex] = x;
}
