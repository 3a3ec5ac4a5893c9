/* Ways to render. No pass has an attachment, and no triangle reaches the rasterizer. */
#include <signal.h>

#include "app.h"

extern const struct spirv nowhere_vert;

enum {
    THREE_VIEWS = 7
};

static const VkRect2D AREA = {.extent = {4, 4}};
static const VkPipelineMultisampleStateCreateInfo ONE_SAMPLE = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
};
static const VkPipelineDepthStencilStateCreateInfo NO_DEPTH = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
};

/* With no `pass`, it is for dynamic rendering. */
struct target {
    uint32_t views;
    bool is_library;
    VkRenderPass pass;
    VkFramebuffer framebuffer;
    VkPipeline pipeline;
};

static void create_pipeline(const struct app *app, struct target *target)
{
    const VkGraphicsPipelineLibraryCreateInfoEXT parts = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                 VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                 VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    };
    const VkPipelineRenderingCreateInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
        .pNext = target->is_library ? &parts : NULL,
        .viewMask = target->views,
    };
    const VkPipelineShaderStageCreateInfo stage = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
        .stage = VK_SHADER_STAGE_VERTEX_BIT,
        .module = gpu_shader(&app->gpu, nowhere_vert, "nowhere"),
        .pName = "main",
    };
    const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
    };
    const VkPipelineRasterizationStateCreateInfo discard = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = true,
        .lineWidth = 1,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = target->pass ? NULL : &rendering,
        .flags = target->is_library ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0,
        .stageCount = 1,
        .pStages = &stage,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pRasterizationState = &discard,
        .pMultisampleState = &ONE_SAMPLE,
        .pDepthStencilState = &NO_DEPTH,
        .layout = app->layout,
        .renderPass = target->pass,
    };
    CHECK(vkCreateGraphicsPipelines(app->gpu.device, NULL, 1, &info, NULL, &target->pipeline));
    vkDestroyShaderModule(app->gpu.device, stage.module, NULL);
}

static struct target dynamic_target(const struct app *app, uint32_t views)
{
    struct target target = {.views = views};
    create_pipeline(app, &target);
    return target;
}

static struct target pass_target(const struct app *app, uint32_t views)
{
    struct target target = {.views = views};
    const VkRenderPassMultiviewCreateInfo masks = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO,
        .subpassCount = 1,
        .pViewMasks = &views,
    };
    const VkRenderPassCreateInfo pass = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .pNext = views ? &masks : NULL,
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){0},
    };
    CHECK(vkCreateRenderPass(app->gpu.device, &pass, NULL, &target.pass));
    GPU_NAME(&app->gpu, RENDER_PASS, target.pass, "empty");
    const VkFramebufferCreateInfo framebuffer = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = target.pass,
        .width = AREA.extent.width,
        .height = AREA.extent.height,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(app->gpu.device, &framebuffer, NULL, &target.framebuffer));
    create_pipeline(app, &target);
    return target;
}

static void destroy(const struct app *app, const struct target *target)
{
    vkDestroyPipeline(app->gpu.device, target->pipeline, NULL);
    vkDestroyFramebuffer(app->gpu.device, target->framebuffer, NULL);
    vkDestroyRenderPass(app->gpu.device, target->pass, NULL);
}

static VkRenderPassBeginInfo pass_info(const struct target *target)
{
    return (VkRenderPassBeginInfo){
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = target->pass,
        .framebuffer = target->framebuffer,
        .renderArea = AREA,
    };
}

static void begin(VkCommandBuffer commands, const struct target *target, VkRenderingFlags flags)
{
    const VkRenderPassBeginInfo pass = pass_info(target);
    const VkRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .flags = flags,
        .renderArea = AREA,
        .layerCount = 1,
        .viewMask = target->views,
    };
    if (!target->pass)
        vkCmdBeginRendering(commands, &rendering);
    else if (flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT)
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_SECONDARY_COMMAND_BUFFERS);
    else
        vkCmdBeginRenderPass(commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
}

static void end(VkCommandBuffer commands, const struct target *target)
{
    (target->pass ? vkCmdEndRenderPass : vkCmdEndRendering)(commands);
}

static void draw(VkCommandBuffer commands, const struct target *target, uint32_t vertices)
{
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target->pipeline);
    vkCmdDraw(commands, vertices, 1, 0, 0);
}

static void draw_under(const struct app *app, VkCommandBuffer commands, const struct target *target,
                       const char *name, uint32_t vertices)
{
    push(app, commands, name);
    draw(commands, target, vertices);
    pop(app, commands);
}

/* Runs twice a pass with labels inside it, and a dispatch after it. Destroys the target. */
static void render(const struct app *app, const char *name, struct target target)
{
    VkCommandBuffer commands = primary(app, name, AGAIN);
    begin(commands, &target, 0);
    draw_under(app, commands, &target, "near", 3);
    draw_under(app, commands, &target, "far", 6);
    end(commands, &target);
    dispatch(app, commands, 10);
    ended(commands);
    for (int i = 0; i < 2; i++) {
        submit(app, 1, &commands);
        await(app);
    }
    destroy(app, &target);
}

void render_passes(const struct app *app)
{
    const struct target target = pass_target(app, 0);
    const VkRenderPassBeginInfo pass = pass_info(&target);
    VkCommandBuffer commands = primary(app, "second version", ONCE);
    vkCmdBeginRenderPass2(commands, &pass,
                          &(VkSubpassBeginInfo){.sType = VK_STRUCTURE_TYPE_SUBPASS_BEGIN_INFO});
    draw(commands, &target, 12);
    vkCmdEndRenderPass2(commands, &(VkSubpassEndInfo){.sType = VK_STRUCTURE_TYPE_SUBPASS_END_INFO});
    finish(app, commands);

    /* Labels need not nest with passes. */
    commands = primary(app, "astride", ONCE);
    push(app, commands, "ends inside");
    begin(commands, &target, 0);
    draw(commands, &target, 3);
    pop(app, commands);
    push(app, commands, "begins inside");
    draw(commands, &target, 6);
    end(commands, &target);
    dispatch(app, commands, 10);
    pop(app, commands);
    finish(app, commands);

    render(app, "first version", target);
}

void dynamic_rendering(const struct app *app)
{
    render(app, "dynamic", dynamic_target(app, 0));
}

void libraries(const struct app *app)
{
    struct target library = {.is_library = true}, linked = {0};
    create_pipeline(app, &library);
    const VkGraphicsPipelineLibraryCreateInfoEXT rest = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
        .flags = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    };
    const VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext =
            &(VkPipelineLibraryCreateInfoKHR){
                .sType = VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR,
                .pNext = &rest,
                .libraryCount = 1,
                .pLibraries = &library.pipeline,
            },
        .pMultisampleState = &ONE_SAMPLE,
        .layout = app->layout,
    };
    CHECK(vkCreateGraphicsPipelines(app->gpu.device, NULL, 1, &info, NULL, &linked.pipeline));
    render(app, "linked", linked);
    destroy(app, &library);
}

static void draw_unbound(const struct app *app, VkCommandBuffer commands,
                         const struct target *target, const char *name)
{
    push(app, commands, name);
    begin(commands, target, 0);
    vkCmdDraw(commands, 3, 1, 0, 0);
    end(commands, target);
    pop(app, commands);
}

/* Each pass draws with what was bound before it. */
void rebinds(const struct app *app)
{
    const struct target target = dynamic_target(app, 0);
    VkCommandBuffer commands = primary(app, "rebinds", ONCE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, target.pipeline);
    bind_shader_object(app, commands, VK_SHADER_STAGE_COMPUTE_BIT);
    draw_unbound(app, commands, &target, "pipeline");
    bind_shader_object(app, commands, VK_SHADER_STAGE_FRAGMENT_BIT);
    draw_unbound(app, commands, &target, "object");
    bind_group(app, commands, target.pipeline, 0);
    draw_unbound(app, commands, &target, "first group");
    bind_group(app, commands, target.pipeline, 1);
    draw_unbound(app, commands, &target, "second group");
    finish(app, commands);
    destroy(app, &target);
}

static volatile sig_atomic_t is_stopped;

static void stop(int number)
{
    is_stopped = number;
}

/* Dynamic rendering until SIGTERM. */
void endless(const struct app *app)
{
    const struct target target = dynamic_target(app, 0);
    signal(SIGTERM, stop);
    while (!is_stopped) {
        VkCommandBuffer commands = primary(app, "endless", ONCE);
        begin(commands, &target, 0);
        draw(commands, &target, 300);
        end(commands, &target);
        finish(app, commands);
        vkFreeCommandBuffers(app->gpu.device, app->gpu.pool, 1, &commands);
    }
    destroy(app, &target);
}

void multiview(const struct app *app)
{
    render(app, "views", pass_target(app, THREE_VIEWS));
    render(app, "dynamic views", dynamic_target(app, THREE_VIEWS));
}

/* No command that acts may stand between the parts of a suspended pass. */
void suspended(const struct app *app)
{
    const struct target target = dynamic_target(app, 0);
    const VkRenderingFlags flags[] = {
        VK_RENDERING_SUSPENDING_BIT,
        VK_RENDERING_RESUMING_BIT | VK_RENDERING_SUSPENDING_BIT,
        VK_RENDERING_RESUMING_BIT,
    };
    const VkCommandBuffer parts[] = {primary(app, "suspends", ONCE), primary(app, "goes on", ONCE),
                                     primary(app, "resumes", ONCE)};
    VkCommandBuffer whole = primary(app, "suspends and resumes", ONCE);
    dispatch(app, parts[0], 1);
    for (uint32_t i = 0; i < 6; i++) {
        VkCommandBuffer commands = i < 3 ? parts[i] : whole;
        begin(commands, &target, flags[i % 3]);
        draw(commands, &target, 3U << i % 3);
        end(commands, &target);
    }
    dispatch(app, parts[2], 2);
    submit(app, 3, (VkCommandBuffer[]){ended(parts[0]), ended(parts[1]), ended(parts[2])});
    finish(app, whole);
    destroy(app, &target);
}

static void render_by_secondary(const struct app *app, const char *name, struct target target)
{
    const VkCommandBufferInheritanceRenderingInfo rendering = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO,
        .viewMask = target.views,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
    };
    const VkCommandBufferInheritanceInfo inherited = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO,
        .pNext = target.pass ? NULL : &rendering,
        .renderPass = target.pass,
    };
    VkCommandBuffer inner = secondary(app, IN_PASS, &inherited);
    draw_under(app, inner, &target, "near", 3);
    draw_under(app, inner, &target, "far", 6);

    VkCommandBuffer commands = primary(app, name, ONCE);
    begin(commands, &target, VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT);
    vkCmdExecuteCommands(commands, 1, (VkCommandBuffer[]){ended(inner)});
    end(commands, &target);
    finish(app, commands);
    destroy(app, &target);
}

void pass_secondaries(const struct app *app)
{
    render_by_secondary(app, "delegates", pass_target(app, 0));
    render_by_secondary(app, "delegates views", dynamic_target(app, THREE_VIEWS));
}
