/* Ways to choose shaders other than vkCmdBindPipeline. They need the fake GPU, which offers these
 * commands unasked, and reads none of their arguments. */
#include "app.h"
#include "clients/vulkan/newer.h"

#define CALL(app, name) ((PFN_vk##name)vkGetDeviceProcAddr((app)->gpu.device, "vk" #name))

void bind_shader_object(const struct app *app, VkCommandBuffer commands,
                        VkShaderStageFlagBits stage)
{
    CALL(app, CmdBindShadersEXT)(commands, 1, &stage, NULL);
}

void bind_group(const struct app *app, VkCommandBuffer commands, VkPipeline pipeline,
                uint32_t group)
{
    CALL(app, CmdBindPipelineShaderGroupNV)
    (commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline, group);
}

void shader_objects(const struct app *app)
{
    VkCommandBuffer commands = primary(app, "objects", ONCE);
    dispatch(app, commands, 1);
    bind_shader_object(app, commands, VK_SHADER_STAGE_VERTEX_BIT);
    vkCmdDispatch(commands, 2, 1, 1);
    bind_shader_object(app, commands, VK_SHADER_STAGE_COMPUTE_BIT);
    vkCmdDispatch(commands, 3, 1, 1);
    dispatch(app, commands, 4);
    finish(app, commands);
}

/* Commands that bind nothing themselves leave the pipeline bound. */
void generated(const struct app *app)
{
    VkCommandBuffer commands = primary(app, "generates", ONCE);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, app->compute);
    CALL(app, CmdExecuteGeneratedCommandsEXT)(commands, false, NULL);
    vkCmdDispatch(commands, 6, 1, 1);
    finish(app, commands);
    vkFreeCommandBuffers(app->gpu.device, app->gpu.pool, 1, &commands);
}

void ever_generated(const struct app *app)
{
    for (;;)
        generated(app);
}
