/* shaders: the SPIR-V of this folder's GLSL files, which the build compiles into the program. */
#ifndef EXAMPLE_SHADERS_H
#define EXAMPLE_SHADERS_H
#include "gpu.h"

extern const struct spirv lighting_comp, blur_comp, tonemap_vert, tonemap_frag;
#endif
