#include "clients/vulkan/blueprint.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "clients/vulkan/dispatch.h"
#include "common/buffer.h"

/* A twin has no parent, and must be compiled. */
#define DROPPED_FLAGS                                                                              \
    (VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT)

/* The second is VK_PIPELINE_CREATE_2_INDIRECT_BINDABLE_BIT_EXT. */
#define GPU_BINDS_FLAGS (VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV | UINT64_C(1) << 38)

struct copy {
    struct copy *next;
    _Alignas(max_align_t) char bytes[];
};

/* After a failure, copies give NULL. So the steps need no checks of their own. */
struct copier {
    struct blueprint *blueprint;
    struct error *err;
    bool ok;
};

/* A structure that may be chained, and the one array that it may point to. */
struct extension {
    VkStructureType type;
    size_t size, count_at, items_at, item_size;
};

#define FLAT(type, name)                                                                           \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PIPELINE_##type, sizeof(name), 0, 0, 0                                   \
    }
#define WITH_ARRAY(type, name, count, items, item)                                                 \
    {                                                                                              \
        VK_STRUCTURE_TYPE_PIPELINE_##type, sizeof(name), offsetof(name, count),                    \
            offsetof(name, items), sizeof(item)                                                    \
    }

static const struct extension EXTENSIONS[] = {
    {.type = BLUEPRINT_WIDE_FLAGS, .size = sizeof(struct wide_flags)},
    WITH_ARRAY(RENDERING_CREATE_INFO, VkPipelineRenderingCreateInfo, colorAttachmentCount,
               pColorAttachmentFormats, VkFormat),
    WITH_ARRAY(VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
               VkPipelineVertexInputDivisorStateCreateInfoEXT, vertexBindingDivisorCount,
               pVertexBindingDivisors, VkVertexInputBindingDivisorDescriptionEXT),
    WITH_ARRAY(COLOR_WRITE_CREATE_INFO_EXT, VkPipelineColorWriteCreateInfoEXT, attachmentCount,
               pColorWriteEnables, VkBool32),
    FLAT(SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
         VkPipelineShaderStageRequiredSubgroupSizeCreateInfo),
    FLAT(ROBUSTNESS_CREATE_INFO_EXT, VkPipelineRobustnessCreateInfoEXT),
    FLAT(TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
         VkPipelineTessellationDomainOriginStateCreateInfo),
    FLAT(VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
         VkPipelineViewportDepthClipControlCreateInfoEXT),
    FLAT(RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT,
         VkPipelineRasterizationConservativeStateCreateInfoEXT),
    FLAT(RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
         VkPipelineRasterizationDepthClipStateCreateInfoEXT),
    FLAT(RASTERIZATION_LINE_STATE_CREATE_INFO_EXT, VkPipelineRasterizationLineStateCreateInfoEXT),
    FLAT(RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
         VkPipelineRasterizationProvokingVertexStateCreateInfoEXT),
    FLAT(RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT,
         VkPipelineRasterizationStateStreamCreateInfoEXT),
    FLAT(COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT,
         VkPipelineColorBlendAdvancedStateCreateInfoEXT),
    FLAT(FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR,
         VkPipelineFragmentShadingRateStateCreateInfoKHR),
};

static void *copy_bytes(struct copier *copier, const void *bytes, size_t size)
{
    if (!copier->ok || !bytes || size == 0)
        return NULL;
    struct copy *copy = malloc(sizeof *copy + size);
    if (!copy) {
        copier->ok = error_memory(copier->err);
        return NULL;
    }
    copy->next = copier->blueprint->copies;
    copier->blueprint->copies = copy;
    return memcpy(copy->bytes, bytes, size);
}

/* Points `items` to a copy of what it points to. */
#define OWN(copier, items, count) ((items) = copy_bytes(copier, items, (count) * sizeof *(items)))

static VkBaseInStructure *copy_extension(struct copier *copier, const VkBaseInStructure *link)
{
    const struct extension *known = EXTENSIONS;
    while (known < EXTENSIONS + COUNT_OF(EXTENSIONS) && known->type != link->sType)
        known++;
    if (known == EXTENSIONS + COUNT_OF(EXTENSIONS)) {
        copier->ok = error_input(copier->err,
                                 "its pipeline was made with a structure that the layer cannot "
                                 "copy (VkStructureType %d)",
                                 (int)link->sType);
        return NULL;
    }
    char *copy = copy_bytes(copier, link, known->size);
    if (copy && known->item_size) {
        const void **items = (const void **)(copy + known->items_at);
        size_t count = *(const uint32_t *)(copy + known->count_at);
        *items = copy_bytes(copier, *items, count * known->item_size);
    }
    if (copy && known->type == BLUEPRINT_WIDE_FLAGS)
        ((struct wide_flags *)copy)->flags &= ~(uint64_t)DROPPED_FLAGS;
    return (VkBaseInStructure *)copy;
}

/* These do not change the pipeline, or are copied in another way. */
static bool is_dropped(const struct copier *copier, VkStructureType type)
{
    return type == VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO ||
           type == VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT ||
           type == VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO ||
           (type == VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO &&
            copier->blueprint->graphics.renderPass);
}

static const void *copy_chain(struct copier *copier, const VkBaseInStructure *link)
{
    while (link && is_dropped(copier, link->sType))
        link = link->pNext;
    VkBaseInStructure *copy = link ? copy_extension(copier, link) : NULL;
    if (copy)
        copy->pNext = copy_chain(copier, link->pNext);
    return copy;
}

static void *copy_state(struct copier *copier, const void *state, size_t size)
{
    VkBaseInStructure *copy = copy_bytes(copier, state, size);
    if (copy)
        copy->pNext = copy_chain(copier, copy->pNext);
    return copy;
}

/* Likewise for a structure with a chain, or to nothing if Vulkan ignores it. Gives the copy. */
#define OWN_STATE(copier, state, is_used)                                                          \
    ((void *)((state) = copy_state(copier, (is_used) ? (state) : NULL, sizeof *(state))))

static void copy_stages(struct copier *copier, const VkPipelineShaderStageCreateInfo *stages,
                        uint32_t count)
{
    for (uint32_t i = 0; i < count && copier->ok; i++) {
        if (i == BLUEPRINT_MOST_STAGES) {
            copier->ok = error_input(copier->err, "its pipeline has too many stages");
            return;
        }
        VkPipelineShaderStageCreateInfo *stage = &copier->blueprint->stages[i];
        *stage = stages[i];
        stage->module = VK_NULL_HANDLE;
        stage->pNext = copy_chain(copier, stage->pNext);
        OWN(copier, stage->pName, strlen(stage->pName) + 1);
        VkSpecializationInfo *constants = (void *)OWN(copier, stage->pSpecializationInfo, 1);
        if (constants) {
            OWN(copier, constants->pMapEntries, constants->mapEntryCount);
            constants->pData = copy_bytes(copier, constants->pData, constants->dataSize);
        }
        copier->blueprint->stage_count++;
    }
}

static bool is_dynamic(const VkGraphicsPipelineCreateInfo *info, VkDynamicState state)
{
    for (uint32_t i = 0; info->pDynamicState && i < info->pDynamicState->dynamicStateCount; i++) {
        if (info->pDynamicState->pDynamicStates[i] == state)
            return true;
    }
    return false;
}

static bool has_stage(const struct blueprint *blueprint, VkShaderStageFlagBits stage)
{
    for (uint32_t i = 0; i < blueprint->stage_count; i++) {
        if (blueprint->stages[i].stage == stage)
            return true;
    }
    return false;
}

static void copy_geometry(struct copier *copier, VkGraphicsPipelineCreateInfo *info)
{
    bool has_vertices = has_stage(copier->blueprint, VK_SHADER_STAGE_VERTEX_BIT);
    VkPipelineVertexInputStateCreateInfo *input =
        OWN_STATE(copier, info->pVertexInputState,
                  has_vertices && !is_dynamic(info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
    if (input) {
        OWN(copier, input->pVertexBindingDescriptions, input->vertexBindingDescriptionCount);
        OWN(copier, input->pVertexAttributeDescriptions, input->vertexAttributeDescriptionCount);
    }
    (void)OWN_STATE(copier, info->pInputAssemblyState, has_vertices);
    (void)OWN_STATE(copier, info->pTessellationState,
                    has_stage(copier->blueprint, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT));
}

static void copy_viewports(struct copier *copier, VkGraphicsPipelineCreateInfo *info, bool draws)
{
    VkPipelineViewportStateCreateInfo *view = OWN_STATE(copier, info->pViewportState, draws);
    if (!view)
        return;
    bool sets_viewports = is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT) ||
                          is_dynamic(info, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
    bool sets_scissors = is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR) ||
                         is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
    OWN(copier, view->pViewports, sets_viewports ? 0 : view->viewportCount);
    OWN(copier, view->pScissors, sets_scissors ? 0 : view->scissorCount);
}

static void copy_samples(struct copier *copier, VkGraphicsPipelineCreateInfo *info, bool draws)
{
    VkPipelineMultisampleStateCreateInfo *state = OWN_STATE(copier, info->pMultisampleState, draws);
    bool sets_mask = is_dynamic(info, VK_DYNAMIC_STATE_SAMPLE_MASK_EXT);
    if (state)
        OWN(copier, state->pSampleMask, sets_mask ? 0 : (state->rasterizationSamples + 31U) / 32);
}

/* Versions of Vulkan differ on when attachments whose state is all dynamic may be left out. So the
 * app's may dangle, and yet a driver or a layer may read the twin's. */
static void copy_blending(struct copier *copier, VkGraphicsPipelineCreateInfo *info, bool draws)
{
    static const VkPipelineColorBlendAttachmentState BLANKS[32];
    VkPipelineColorBlendStateCreateInfo *state = OWN_STATE(copier, info->pColorBlendState, draws);
    bool sets_all = is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
                    is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) &&
                    is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
    if (state && sets_all) {
        state->pAttachments = BLANKS;
        if (state->attachmentCount > COUNT_OF(BLANKS))
            state->attachmentCount = COUNT_OF(BLANKS);
    } else if (state) {
        OWN(copier, state->pAttachments, state->attachmentCount);
    }
}

static struct attachments attachments_of_rendering(const VkGraphicsPipelineCreateInfo *info)
{
    const VkPipelineRenderingCreateInfo *formats =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
    return (struct attachments){
        .has_color = formats && formats->colorAttachmentCount > 0,
        .has_depth = formats && (formats->depthAttachmentFormat != VK_FORMAT_UNDEFINED ||
                                 formats->stencilAttachmentFormat != VK_FORMAT_UNDEFINED),
    };
}

static void copy_states(struct copier *copier, struct attachments subpass)
{
    VkGraphicsPipelineCreateInfo *info = &copier->blueprint->graphics;
    struct attachments used = info->renderPass ? subpass : attachments_of_rendering(info);
    bool draws = !info->pRasterizationState ||
                 !info->pRasterizationState->rasterizerDiscardEnable ||
                 is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
    copy_geometry(copier, info);
    copy_viewports(copier, info, draws);
    copy_samples(copier, info, draws);
    copy_blending(copier, info, draws && used.has_color);
    (void)OWN_STATE(copier, info->pDepthStencilState, draws && used.has_depth);
    (void)OWN_STATE(copier, info->pRasterizationState, true);
    VkPipelineDynamicStateCreateInfo *dynamic = OWN_STATE(copier, info->pDynamicState, true);
    if (dynamic)
        OWN(copier, dynamic->pDynamicStates, dynamic->dynamicStateCount);
}

uint64_t blueprint_flags(const VkGraphicsPipelineCreateInfo *info)
{
    const struct wide_flags *wide = dispatch_chained(info->pNext, BLUEPRINT_WIDE_FLAGS);
    return wide ? wide->flags : info->flags;
}

static struct copier begin(const VkGraphicsPipelineCreateInfo *info, struct error *err)
{
    struct copier copier = {.blueprint = calloc(1, sizeof *copier.blueprint), .err = err};
    copier.ok = copier.blueprint || error_memory(err);
    if (!copier.ok)
        return copier;
    VkGraphicsPipelineCreateInfo *copy = &copier.blueprint->graphics;
    *copy = *info;
    copy->flags &= ~(VkPipelineCreateFlags)DROPPED_FLAGS;
    copy->basePipelineHandle = VK_NULL_HANDLE;
    copy->basePipelineIndex = -1;
    copy->pStages = copier.blueprint->stages;
    if ((blueprint_flags(info) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) ||
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR))
        copier.ok = error_input(err, "its pipeline is linked from pipeline libraries");
    else if (blueprint_flags(info) & GPU_BINDS_FLAGS)
        copier.ok = error_input(err, "its pipeline may be bound by device-generated commands");
    else
        copy->pNext = copy_chain(&copier, info->pNext);
    return copier;
}

static bool finish(const struct copier *copier, struct blueprint **out)
{
    if (copier->ok)
        *out = copier->blueprint;
    else
        blueprint_free(copier->blueprint);
    return copier->ok;
}

bool blueprint_of_compute(const VkComputePipelineCreateInfo *info, struct blueprint **out,
                          struct error *err)
{
    VkGraphicsPipelineCreateInfo shared = {
        .pNext = info->pNext, .flags = info->flags, .layout = info->layout};
    struct copier copier = begin(&shared, err);
    copy_stages(&copier, &info->stage, 1);
    if (copier.ok)
        copier.blueprint->is_compute = true;
    return finish(&copier, out);
}

bool blueprint_of_graphics(const VkGraphicsPipelineCreateInfo *info, struct attachments subpass,
                           struct blueprint **out, struct error *err)
{
    struct copier copier = begin(info, err);
    copy_stages(&copier, info->pStages, info->stageCount);
    if (copier.ok)
        copy_states(&copier, subpass);
    return finish(&copier, out);
}

void blueprint_free(struct blueprint *blueprint)
{
    while (blueprint && blueprint->copies) {
        struct copy *copy = blueprint->copies;
        blueprint->copies = copy->next;
        free(copy);
    }
    free(blueprint);
}
