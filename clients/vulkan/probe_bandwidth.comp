#version 450
// A read through memory: 32 KiB for each workgroup. The sum is never 1, but no compiler knows.
// Only probes of one name are compared, so any change to this work needs a new name.
layout(local_size_x = 128) in;
layout(binding = 0) buffer Sink { float sink[]; };
layout(binding = 1) readonly buffer Memory { vec4 memory[]; };

const uint READS = 16;

void main()
{
    uint start = gl_WorkGroupID.x * READS * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
    vec4 sum = vec4(0.0);
    for (uint i = 0; i < READS; i++)
        sum += memory[start + i * gl_WorkGroupSize.x];
    if (dot(sum, sum) == 1.0)
        sink[0] = 0.0;
}
