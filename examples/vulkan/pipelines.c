#include "pipelines.h"

static const VkPipelineVertexInputStateCreateInfo NO_VERTICES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
};
static const VkPipelineInputAssemblyStateCreateInfo TRIANGLES = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
};
static const VkPipelineRasterizationStateCreateInfo FILLED = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
    .lineWidth = 1,
};
static const VkPipelineMultisampleStateCreateInfo ONE_SAMPLE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};
static const VkPipelineColorBlendStateCreateInfo OPAQUE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
    .attachmentCount = 1,
    .pAttachments = &(const VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xf},
};

static VkPipelineShaderStageCreateInfo stage(const struct gpu *gpu, VkShaderStageFlagBits kind,
                                             struct spirv code, const char *name)
{
    return (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = kind,
        .module = gpu_shader(gpu, code, name),
        .pName = "main",
    };
}

VkPipeline pipeline_compute(const struct gpu *gpu, VkPipelineLayout layout, const char *name,
                            struct spirv code, uint32_t constant)
{
    const VkSpecializationInfo constants = {
        .mapEntryCount = 1,
        .pMapEntries = &(VkSpecializationMapEntry){.size = sizeof constant},
        .dataSize = sizeof constant,
        .pData = &constant,
    };
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage(gpu, VK_SHADER_STAGE_COMPUTE_BIT, code, name),
        .layout = layout,
    };
    info.stage.pSpecializationInfo = constant ? &constants : NULL;

    VkPipeline pipeline;
    CHECK(vkCreateComputePipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    GPU_NAME(gpu, PIPELINE, pipeline, name);
    vkDestroyShaderModule(gpu->device, info.stage.module, NULL);
    return pipeline;
}

VkPipeline pipeline_graphics(const struct gpu *gpu, VkPipelineLayout layout, const char *name,
                             struct spirv vertex, struct spirv fragment,
                             const struct picture *picture)
{
    const VkPipelineShaderStageCreateInfo stages[] = {
        stage(gpu, VK_SHADER_STAGE_VERTEX_BIT, vertex, name),
        stage(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, fragment, name),
    };
    const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &(VkViewport){.width = (float)picture->size.width,
                                    .height = (float)picture->size.height,
                                    .maxDepth = 1},
        .scissorCount = 1,
        .pScissors = &(VkRect2D){.extent = picture->size},
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &NO_VERTICES,
        .pInputAssemblyState = &TRIANGLES,
        .pViewportState = &viewport,
        .pRasterizationState = &FILLED,
        .pMultisampleState = &ONE_SAMPLE,
        .pColorBlendState = &OPAQUE,
        .layout = layout,
        .renderPass = picture->render_pass,
    };
    VkPipeline pipeline;
    CHECK(vkCreateGraphicsPipelines(gpu->device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    GPU_NAME(gpu, PIPELINE, pipeline, name);
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(gpu->device, stages[i].module, NULL);
    return pipeline;
}
