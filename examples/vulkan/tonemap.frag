// Makes the picture, at half the width and height of the lit image.
#version 450

layout(push_constant) uniform Frame { uvec2 size; float angle; } frame;
layout(binding = 1) readonly buffer Blurred { vec4 blurred[]; };
layout(location = 0) out vec4 picture;

void main()
{
    uvec2 pixel = 2 * uvec2(gl_FragCoord.xy);
    vec3 colour = blurred[pixel.y * frame.size.x + pixel.x].rgb;
    picture = vec4(sqrt(colour / (1 + colour)), 1);
}
