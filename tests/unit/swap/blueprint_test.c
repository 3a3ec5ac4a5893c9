#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#ifdef WITHOUT_VULKAN
static void blueprints_need_the_vulkan_headers(void **state)
{
    (void)state;
    skip();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(blueprints_need_the_vulkan_headers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#else
#include "clients/vulkan/blueprint.h"

#define TYPE(name) .sType = VK_STRUCTURE_TYPE_PIPELINE_##name##_CREATE_INFO
#define DANGLING ((const void *)8) /* NOLINT(performance-no-int-to-ptr) */

/* All that an app fills in for dynamic rendering, with nonsense wherever Vulkan does not look. */
struct recipe {
    char entry[8];
    uint32_t constant;
    VkSpecializationMapEntry place;
    VkSpecializationInfo constants;
    VkPipelineShaderStageCreateInfo stage;
    VkFormat format;
    VkPipelineRenderingCreateInfo rendering;
    VkPipelineCreationFeedbackCreateInfo feedback;
    VkRect2D scissor;
    VkPipelineViewportStateCreateInfo view;
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineColorBlendAttachmentState target;
    VkPipelineColorBlendStateCreateInfo blend;
    VkDynamicState state;
    VkPipelineDynamicStateCreateInfo dynamic;
    VkGraphicsPipelineCreateInfo info;
};

static void write_recipe(struct recipe *it)
{
    *it = (struct recipe){
        .entry = "paint",
        .constant = 77,
        .place = {.constantID = 5, .size = 4},
        .constants = {1, &it->place, 4, &it->constant},
        .stage = {TYPE(SHADER_STAGE), .stage = VK_SHADER_STAGE_VERTEX_BIT, .pName = it->entry,
                  .pSpecializationInfo = &it->constants},
        .format = VK_FORMAT_R16_SFLOAT,
        .rendering = {TYPE(RENDERING), .colorAttachmentCount = 1,
                      .pColorAttachmentFormats = &it->format},
        .feedback = {TYPE(CREATION_FEEDBACK), .pNext = &it->rendering},
        .scissor = {.extent = {640, 360}},
        .view = {TYPE(VIEWPORT_STATE), .viewportCount = 1, .pViewports = DANGLING,
                 .scissorCount = 1, .pScissors = &it->scissor},
        .raster = {TYPE(RASTERIZATION_STATE), .lineWidth = 1},
        .target = {.colorWriteMask = 3},
        .blend = {TYPE(COLOR_BLEND_STATE), .attachmentCount = 1, .pAttachments = &it->target},
        .state = VK_DYNAMIC_STATE_VIEWPORT,
        .dynamic = {TYPE(DYNAMIC_STATE), .dynamicStateCount = 1, .pDynamicStates = &it->state},
        .info = {.pNext = &it->feedback,
                 .flags = VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_DISPATCH_BASE_BIT,
                 .stageCount = 1,
                 .pStages = &it->stage,
                 .pTessellationState = DANGLING,
                 .pViewportState = &it->view,
                 .pRasterizationState = &it->raster,
                 .pDepthStencilState = DANGLING,
                 .pColorBlendState = &it->blend,
                 .pDynamicState = &it->dynamic},
    };
}

static struct blueprint *copy(const struct recipe *recipe, struct error *err)
{
    struct blueprint *blueprint = NULL;
    blueprint_of_graphics(&recipe->info, (struct attachments){0}, &blueprint, err);
    return blueprint;
}

static void a_blueprint_outlives_what_the_app_filled_in(void **state)
{
    (void)state;
    struct recipe recipe;
    write_recipe(&recipe);
    struct blueprint *blueprint = copy(&recipe, &(struct error){0});
    memset(&recipe, 0xff, sizeof recipe);

    const VkGraphicsPipelineCreateInfo *info = &blueprint->graphics;
    const VkPipelineRenderingCreateInfo *rendering = info->pNext;
    const VkSpecializationInfo *constants = info->pStages->pSpecializationInfo;
    assert_int_equal(info->flags, VK_PIPELINE_CREATE_DISPATCH_BASE_BIT);
    assert_int_equal(*rendering->pColorAttachmentFormats, VK_FORMAT_R16_SFLOAT);
    assert_null(rendering->pNext);
    assert_string_equal(info->pStages->pName, "paint");
    assert_int_equal(constants->pMapEntries->constantID, 5);
    assert_int_equal(*(const uint32_t *)constants->pData, 77);
    assert_int_equal(info->pViewportState->pScissors->extent.width, 640);
    assert_int_equal(info->pColorBlendState->pAttachments->colorWriteMask, 3);
    assert_int_equal(*info->pDynamicState->pDynamicStates, VK_DYNAMIC_STATE_VIEWPORT);
    assert_null(info->pDepthStencilState);
    blueprint_free(blueprint);
}

static void a_pipeline_that_draws_nothing_has_no_state_for_it(void **state)
{
    (void)state;
    struct recipe recipe;
    write_recipe(&recipe);
    recipe.raster.rasterizerDiscardEnable = true;
    recipe.info.pViewportState = DANGLING;
    recipe.info.pMultisampleState = DANGLING;
    recipe.info.pColorBlendState = DANGLING;
    struct blueprint *blueprint = copy(&recipe, &(struct error){0});
    assert_null(blueprint->graphics.pViewportState);
    blueprint_free(blueprint);
}

static void attachments_that_are_all_dynamic_are_not_read_but_can_be(void **state)
{
    (void)state;
    const VkDynamicState all[] = {
        VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT,
        VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT};
    struct recipe recipe;
    write_recipe(&recipe);
    recipe.dynamic.dynamicStateCount = sizeof all / sizeof *all;
    recipe.dynamic.pDynamicStates = all;
    recipe.blend.pAttachments = DANGLING;
    struct blueprint *blueprint = copy(&recipe, &(struct error){0});
    assert_int_equal(blueprint->graphics.pColorBlendState->attachmentCount, 1);
    assert_false(blueprint->graphics.pColorBlendState->pAttachments->blendEnable);
    blueprint_free(blueprint);
}

static void flags_in_the_chain_override_the_others(void **state)
{
    (void)state;
    const uint64_t high = UINT64_C(1) << 40;
    struct recipe recipe;
    struct wide_flags wide = {BLUEPRINT_WIDE_FLAGS, &recipe.rendering,
                              high | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT};
    write_recipe(&recipe);
    recipe.info.pNext = &wide;
    recipe.info.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    struct blueprint *blueprint = copy(&recipe, &(struct error){0});
    assert_int_equal(blueprint_flags(&blueprint->graphics), high);
    blueprint_free(blueprint);

    recipe.info.flags = 0;
    wide.flags = VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    assert_null(copy(&recipe, &(struct error){0}));
}

static void a_pipeline_that_the_gpu_may_bind_is_refused(void **state)
{
    (void)state;
    const uint64_t flags[] = {VK_PIPELINE_CREATE_INDIRECT_BINDABLE_BIT_NV, UINT64_C(0x4000000000)};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        struct recipe recipe;
        struct error err;
        write_recipe(&recipe);
        recipe.info.pNext = &(struct wide_flags){BLUEPRINT_WIDE_FLAGS, &recipe.rendering, flags[i]};
        assert_null(copy(&recipe, &err));
        assert_non_null(strstr(err.message, "device-generated"));
    }
}

static void what_cannot_be_copied_in_full_is_refused(void **state)
{
    (void)state;
    struct recipe recipe;
    struct error err;
    write_recipe(&recipe);
    recipe.blend.pNext = &(VkBaseInStructure){.sType = (VkStructureType)1000999000};
    assert_null(copy(&recipe, &err));
    assert_non_null(strstr(err.message, "VkStructureType 1000999000"));

    recipe.rendering.pNext = &(VkPipelineLibraryCreateInfoKHR){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR};
    recipe.info.pStages = DANGLING;
    assert_null(copy(&recipe, &err));
    assert_non_null(strstr(err.message, "pipeline libraries"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blueprint_outlives_what_the_app_filled_in),
        cmocka_unit_test(a_pipeline_that_draws_nothing_has_no_state_for_it),
        cmocka_unit_test(attachments_that_are_all_dynamic_are_not_read_but_can_be),
        cmocka_unit_test(flags_in_the_chain_override_the_others),
        cmocka_unit_test(a_pipeline_that_the_gpu_may_bind_is_refused),
        cmocka_unit_test(what_cannot_be_copied_in_full_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
#endif
