/* twin: makes one of the app's pipelines again, with an edit in place of one module. */
#ifndef GEAR_VULKAN_TWIN_H
#define GEAR_VULKAN_TWIN_H
#include "clients/vulkan/blueprint.h"
#include "clients/vulkan/shaders.h"
#include "clients/vulkan/spirv_fit.h"

/* What the app's device lets a shader do. */
struct abilities {
    struct spirv_support support;
    VkShaderStageFlags subgroup_stages;
    VkSubgroupFeatureFlags subgroup_operations;
};

struct abilities twin_abilities(const struct device *device, const VkDeviceCreateInfo *info);

/* An edit, and the app's module that it stands in for, which has its code. */
struct change {
    const struct module *from;
    const struct spirv *to;
};

/* `program` has a shader for each of the blueprint's stages. The caller destroys *out. */
bool twin_build(const struct device *device, const struct blueprint *blueprint,
                const struct program *program, struct change change, VkPipeline *out,
                struct error *err);

#endif
