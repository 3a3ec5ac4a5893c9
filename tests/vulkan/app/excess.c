/* More than the layer has room for. */
#include "app.h"
#include "examples/vulkan/pipelines.h"

extern const struct spirv nothing_comp;

enum {
    MANY_SUBMITS = 1030,
    MANY_BUFFERS = 16384,
    MANY_DISPATCHES = 70,
    MANY_LABELS = 20,
};

void backlog(const struct app *app)
{
    queue_up(app, MANY_SUBMITS);
}

void hoard(const struct app *app)
{
    const struct app own = app_on_queue(app, 0, 0);
    for (int i = 0; i < MANY_BUFFERS; i++)
        recorded(&own, "hoarded", 1);
    submit(app, 1, (VkCommandBuffer[]){recorded(app, "starved", 5)});
    await(app);
    app_leave_queue(&own);
    submit(app, 1, (VkCommandBuffer[]){recorded(app, "fed", 6)});
    await(app);
}

void crowd(const struct app *app)
{
    struct app unnamed = *app;
    unnamed.compute = pipeline_compute(&app->gpu, app->layout, "", nothing_comp, 0);
    VkCommandBuffer commands = primary(app, "crowd", ONCE);
    for (uint32_t i = 1; i <= MANY_DISPATCHES; i++)
        dispatch(&unnamed, commands, i);
    finish(app, commands);
    vkDestroyPipeline(app->gpu.device, unnamed.compute, NULL);
}

void tower(const struct app *app)
{
    VkCommandBuffer commands = primary(app, "tower", ONCE);
    for (int i = 0; i < MANY_LABELS; i++)
        push(app, commands, "floor");
    dispatch(app, commands, 7);
    for (int i = 0; i < MANY_LABELS; i++)
        pop(app, commands);
    dispatch_under(app, commands, "ground", 8);
    finish(app, commands);
}
