/* Ways to record command buffers. */
#include <string.h>

#include "app.h"

void reuse(const struct app *app)
{
    VkCommandBuffer commands = primary(app, "reused", AGAIN);
    dispatch_under(app, commands, "step", 11);
    ended(commands);
    for (int i = 0; i < 20; i++) {
        submit(app, 1, &commands);
        await(app);
    }
}

/* Wipes a buffer in each way there is, as soon as it has run. */
void rerecord(const struct app *app)
{
    const struct app own = app_on_queue(app, 0, 0);
    VkCommandBuffer commands = primary(&own, "rerecorded", ONCE);
    dispatch_under(app, commands, "never submitted", 99);
    ended(commands);
    for (uint32_t i = 1; i <= 12; i++) {
        if (i % 4 == 1) {
            CHECK(vkResetCommandBuffer(commands, 0));
        } else if (i % 4 == 2) {
            CHECK(vkResetCommandPool(app->gpu.device, own.gpu.pool, 0));
        } else if (i % 4 == 3) {
            vkFreeCommandBuffers(app->gpu.device, own.gpu.pool, 2,
                                 (VkCommandBuffer[]){VK_NULL_HANDLE, commands});
            commands = gpu_commands(&own.gpu, "rerecorded");
        }
        gpu_begin(commands);
        dispatch(app, commands, i);
        finish(app, commands);
    }
    app_leave_queue(&own);
}

void simultaneous(const struct app *app)
{
    VkCommandBuffer overlapped = primary(app, "overlapped", SIMULTANEOUS);
    dispatch(app, overlapped, 12);
    ended(overlapped);
    for (int i = 0; i < 10; i++)
        submit(app, 1, &overlapped);

    VkCommandBuffer doubled = primary(app, "doubled", SIMULTANEOUS);
    dispatch(app, doubled, 13);
    submit(app, 2, (VkCommandBuffer[]){ended(doubled), doubled});
    await(app);
}

void secondaries(const struct app *app)
{
    VkCommandBuffer shared = secondary(app, SIMULTANEOUS, NULL), own = secondary(app, AGAIN, NULL);
    dispatch_under(app, shared, "shared", 3);
    dispatch_under(app, own, "own", 5);

    VkCommandBuffer first = primary(app, "first caller", AGAIN);
    push(app, first, "calls");
    vkCmdExecuteCommands(first, 2, (VkCommandBuffer[]){ended(shared), ended(own)});
    pop(app, first);
    VkCommandBuffer second = primary(app, "second caller", AGAIN);
    dispatch(app, second, 7);
    vkCmdExecuteCommands(second, 1, &shared);
    const VkCommandBuffer both[] = {ended(first), ended(second)};
    for (int i = 0; i < 3; i++) {
        submit(app, 2, both);
        await(app);
    }

    VkCommandBuffer twice = primary(app, "calls twice", ONCE);
    vkCmdExecuteCommands(twice, 2, (VkCommandBuffer[]){shared, shared});
    finish(app, twice);
}

static struct buffer indirect_arguments(const struct app *app, VkDispatchIndirectCommand groups)
{
    struct buffer buffer =
        gpu_buffer(&app->gpu, sizeof groups, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT,
                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    void *mapped;
    CHECK(vkMapMemory(app->gpu.device, buffer.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
    memcpy(mapped, &groups, sizeof groups);
    return buffer;
}

void dispatches(const struct app *app)
{
    struct buffer arguments = indirect_arguments(app, (VkDispatchIndirectCommand){21, 1, 1});
    VkCommandBuffer commands = primary(app, "dispatches", ONCE);
    dispatch(app, commands, 20);
    vkCmdDispatchIndirect(commands, arguments.handle, 0);
    vkCmdDispatchBase(commands, 0, 0, 0, 22, 1, 1);
    finish(app, commands);
    gpu_free_buffer(&app->gpu, arguments);

    commands = primary(app, "crowded", ONCE);
    for (int i = 0; i < 200; i++)
        dispatch(app, commands, 1);
    finish(app, commands);
}

#define LOAD(app, name) ((PFN_##name)vkGetInstanceProcAddr((app)->gpu.instance, #name))

void labels(const struct app *app)
{
    VkCommandBuffer opens = primary(app, "opens", ONCE), closes = primary(app, "closes", ONCE);
    dispatch(app, opens, 1);
    push(app, opens, "across");
    dispatch(app, opens, 2);
    dispatch(app, closes, 4);
    pop(app, closes);
    dispatch(app, closes, 8);
    finish(app, opens);
    finish(app, closes);

    const VkDebugUtilsLabelEXT on_queue = label("on the queue");
    VkCommandBuffer commands = primary(app, "labelled", ONCE);
    push(app, commands, "outer");
    dispatch_under(app, commands, "<b>%s/\"é\"", 16);
    dispatch(app, commands, 32);
    pop(app, commands);
    LOAD(app, vkQueueBeginDebugUtilsLabelEXT)(app->gpu.queue, &on_queue);
    finish(app, commands);
    LOAD(app, vkQueueEndDebugUtilsLabelEXT)(app->gpu.queue);

    commands = primary(app, "deep", ONCE);
    for (int i = 0; i < 100; i++)
        push(app, commands, "down");
    dispatch(app, commands, 6);
    for (int i = 0; i < 100; i++)
        pop(app, commands);
    dispatch_under(app, commands, "back up", 9);
    finish(app, commands);
}

static void guard(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize bytes)
{
    const VkBufferMemoryBarrier2 barrier = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER_2, .buffer = buffer, .size = bytes};
    vkCmdPipelineBarrier2(commands, &(VkDependencyInfo){.sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO,
                                                        .bufferMemoryBarrierCount = 1,
                                                        .pBufferMemoryBarriers = &barrier});
}

void barriers(const struct app *app)
{
    struct buffer data = gpu_buffer(&app->gpu, 64, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, 0);
    VkCommandBuffer commands = primary(app, "guarded", ONCE);
    for (int i = 0; i < 2; i++) {
        push(app, commands, i ? "later" : "at the head");
        guard(commands, data.handle, 1);
        push(app, commands, "inner");
        guard(commands, data.handle, 2);
        dispatch(app, commands, 4);
        guard(commands, data.handle, 8);
        pop(app, commands);
        guard(commands, data.handle, 16);
        pop(app, commands);
        push(app, commands, "no work");
        guard(commands, data.handle, 32);
        pop(app, commands);
    }
    finish(app, commands);
    gpu_free_buffer(&app->gpu, data);
}
