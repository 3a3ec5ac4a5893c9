#include "clients/vulkan/twin.h"

#include "clients/vulkan/steer_state.h"

/* SPIR-V's numbers. */
enum {
    CAPABILITY_FLOAT_16 = 9,
    CAPABILITY_INT_8 = 39,
    CAPABILITY_FIRST_SUBGROUP = 61, /* they follow in the order of VkSubgroupFeatureFlagBits */
    SUBGROUP_CAPABILITIES = 8,
    MODEL_TASK = 5364,
    MODEL_MESH = 5365,
};

static void add_core_features(struct spirv_support *support, const VkPhysicalDeviceFeatures *on)
{
    const uint32_t capabilities[][2] = {
        {0, true},  /* Matrix */
        {1, true},  /* Shader */
        {50, true}, /* ImageQuery */
        {51, true}, /* DerivativeControl */
        {10, on->shaderFloat64},
        {11, on->shaderInt64},
        {22, on->shaderInt16},
        {25, on->shaderImageGatherExtended},
        {35, on->sampleRateShading},
        {42, on->shaderResourceMinLod},
        {52, on->sampleRateShading},
    };
    for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
        if (capabilities[i][1])
            spirv_support_add(support, capabilities[i][0]);
    }
}

static void add_features(struct spirv_support *support, const VkDeviceCreateInfo *info)
{
    static const VkPhysicalDeviceFeatures NONE;
    const VkPhysicalDeviceFeatures2 *chained =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
    const VkPhysicalDeviceFeatures *core = chained ? &chained->features : info->pEnabledFeatures;
    add_core_features(support, core ? core : &NONE);

    const VkPhysicalDeviceVulkan12Features *all =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
    const VkPhysicalDeviceShaderFloat16Int8Features *narrow = dispatch_chained(
        info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT16_INT8_FEATURES);
    if ((all && all->shaderFloat16) || (narrow && narrow->shaderFloat16))
        spirv_support_add(support, CAPABILITY_FLOAT_16);
    if ((all && all->shaderInt8) || (narrow && narrow->shaderInt8))
        spirv_support_add(support, CAPABILITY_INT_8);
}

struct abilities twin_abilities(const struct device *device, const VkDeviceCreateInfo *info)
{
    static const uint32_t SPIRV_VERSIONS[] = {0x10000, 0x10300, 0x10500, 0x10600};
    uint32_t minor = VK_API_VERSION_MINOR(device->api_version), last = COUNT_OF(SPIRV_VERSIONS) - 1;
    VkPhysicalDeviceSubgroupProperties subgroups = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
    VkPhysicalDeviceProperties2 properties = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &subgroups};
    if (minor >= 1 && device->instance->next.GetPhysicalDeviceProperties2KHR)
        device->instance->next.GetPhysicalDeviceProperties2KHR(device->physical, &properties);
    struct abilities abilities = {
        .support.version = SPIRV_VERSIONS[minor < last ? minor : last],
        .subgroup_stages = subgroups.supportedStages,
        .subgroup_operations = subgroups.supportedOperations,
    };
    add_features(&abilities.support, info);
    return abilities;
}

static uint32_t model_of(VkShaderStageFlagBits stage)
{
    if (stage == VK_SHADER_STAGE_TASK_BIT_EXT || stage == VK_SHADER_STAGE_MESH_BIT_EXT)
        return stage == VK_SHADER_STAGE_TASK_BIT_EXT ? MODEL_TASK : MODEL_MESH;
    return (uint32_t)__builtin_ctz(stage);
}

static bool fits(const struct abilities *abilities, const VkPipelineShaderStageCreateInfo *stage,
                 struct change change, struct error *err)
{
    struct spirv_use use = {stage->pName, model_of(stage->stage), abilities->support};
    for (uint32_t i = 0; i < SUBGROUP_CAPABILITIES; i++) {
        if ((abilities->subgroup_stages & stage->stage) && abilities->subgroup_operations >> i & 1)
            spirv_support_add(&use.support, CAPABILITY_FIRST_SUBGROUP + i);
    }
    return spirv_fits(change.to, change.from->code, &use, err);
}

static bool check(VkResult result, struct error *err)
{
    return result == VK_SUCCESS ||
           error_input(err, "the driver did not compile it (VkResult %d); try spirv-val on it",
                       (int)result);
}

static bool make_module(const struct device *device, const struct spirv *code, VkShaderModule *out,
                        struct error *err)
{
    if (!code)
        return error_input(err, "the layer cannot read another shader of its pipeline");
    const VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
        .codeSize = 4 * code->count,
        .pCode = code->words,
    };
    VkShaderModule module;
    if (!check(device->next.CreateShaderModule(device->handle, &info, NULL, &module), err))
        return false;
    *out = module;
    return true;
}

static VkResult make_pipeline(const struct device *device, const struct blueprint *blueprint,
                              const VkPipelineShaderStageCreateInfo *stages, VkPipeline *out)
{
    VkGraphicsPipelineCreateInfo graphics = blueprint->graphics;
    graphics.pStages = stages;
    if (!blueprint->is_compute)
        return device->next.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &graphics,
                                                    NULL, out);
    const VkComputePipelineCreateInfo compute = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .pNext = graphics.pNext,
        .flags = graphics.flags,
        .stage = stages[0],
        .layout = graphics.layout,
    };
    return device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &compute, NULL,
                                               out);
}

bool twin_build(const struct device *device, const struct blueprint *blueprint,
                const struct program *program, struct change change, VkPipeline *out,
                struct error *err)
{
    VkPipelineShaderStageCreateInfo stages[BLUEPRINT_MOST_STAGES] = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < blueprint->stage_count; i++) {
        const struct module *own = program->shaders[i]->module;
        bool is_edited = own == change.from;
        stages[i] = blueprint->stages[i];
        ok = (!is_edited || fits(&device->steering->abilities, &stages[i], change, err)) &&
             make_module(device, is_edited ? change.to : own->code, &stages[i].module, err);
    }
    ok = ok && check(make_pipeline(device, blueprint, stages, out), err);
    for (uint32_t i = 0; i < blueprint->stage_count; i++)
        device->next.DestroyShaderModule(device->handle, stages[i].module, NULL);
    return ok;
}
