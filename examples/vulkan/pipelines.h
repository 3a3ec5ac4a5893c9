/* pipelines: makes the two kinds of pipeline, each under a name. The caller destroys them. */
#ifndef EXAMPLE_PIPELINES_H
#define EXAMPLE_PIPELINES_H
#include "picture.h"

/* `constant`, unless it is 0, replaces the shader's specialization constant number 0. */
VkPipeline pipeline_compute(const struct gpu *gpu, VkPipelineLayout layout, const char *name,
                            struct spirv code, uint32_t constant);

/* Draws triangles into the picture, with no vertex buffer. */
VkPipeline pipeline_graphics(const struct gpu *gpu, VkPipelineLayout layout, const char *name,
                             struct spirv vertex, struct spirv fragment,
                             const struct picture *picture);
#endif
