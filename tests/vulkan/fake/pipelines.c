/* Follows a dear shader from its module to the command buffer that binds it. */
#include "fake.h"

enum {
    DEAR_MARK = 77,
    DEAR_US = 10,

    HEADER_WORDS = 5,
    CONSTANT = 4 << 16 | 43, /* the first word of an OpConstant of 32 bits */
    SPEC_CONSTANT = 4 << 16 | 50,
};

static VkResult create_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkShaderModule *module)
{
    VkResult result = NEXT(CreateShaderModule)(device, info, allocator, module);
    const uint32_t *end = info->pCode + info->codeSize / sizeof *end;
    bool is_dear = false;
    for (const uint32_t *op = info->pCode + HEADER_WORDS; op < end; op += *op >> 16)
        is_dear |= (*op == CONSTANT || *op == SPEC_CONSTANT) && op[3] == DEAR_MARK;
    object_of(*module)->is_dear = is_dear;
    return result;
}

static void inherit(VkPipeline pipeline, const VkPipelineShaderStageCreateInfo *stages,
                    uint32_t count)
{
    bool is_dear = false;
    for (uint32_t i = 0; i < count; i++)
        is_dear |= object_of(stages[i].module)->is_dear;
    object_of(pipeline)->is_dear = is_dear;
}

static VkResult create_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                               const VkComputePipelineCreateInfo *infos,
                               const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    VkResult result = NEXT(CreateComputePipelines)(device, cache, count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++)
        inherit(made[i], &infos[i].stage, 1);
    return result;
}

static VkResult create_graphics(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos,
                                const VkAllocationCallbacks *allocator, VkPipeline *made)
{
    VkResult result = NEXT(CreateGraphicsPipelines)(device, cache, count, infos, allocator, made);
    for (uint32_t i = 0; i < count; i++)
        inherit(made[i], infos[i].pStages, infos[i].stageCount);
    return result;
}

static void bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline)
{
    object_of(commands)->has_dear_bound[point] = object_of(pipeline)->is_dear;
    NEXT(CmdBindPipeline)(commands, point, pipeline);
}

uint32_t pipelines_cost_us(VkCommandBuffer commands, VkPipelineBindPoint point)
{
    return object_of(commands)->has_dear_bound[point] ? DEAR_US : 1;
}

const struct override PIPELINE_OVERRIDES[] = {
    OVERRIDE(CreateShaderModule, create_module),
    OVERRIDE(CreateComputePipelines, create_compute),
    OVERRIDE(CreateGraphicsPipelines, create_graphics),
    OVERRIDE(CmdBindPipeline, bind_pipeline),
    {0},
};
