/* Ways to submit. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app.h"
#include "examples/vulkan/pipelines.h"

extern const struct spirv nothing_comp;

enum {
    THREADS = 4,
    COPIED_BYTES = 44,
};

VkCommandBuffer recorded(const struct app *app, const char *name, uint32_t groups)
{
    VkCommandBuffer commands = primary(app, name, ONCE);
    dispatch(app, commands, groups);
    return ended(commands);
}

static VkSemaphore timeline(const struct app *app)
{
    const VkSemaphoreTypeCreateInfo type = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
        .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE,
    };
    const VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
                                        .pNext = &type};
    VkSemaphore semaphore;
    CHECK(vkCreateSemaphore(app->gpu.device, &info, NULL, &semaphore));
    return semaphore;
}

/* Learns from a semaphore alone that the work is done, and destroys its buffers at once. */
void submit2(const struct app *app)
{
    const struct app own = app_on_queue(app, 0, 0);
    const VkSemaphoreSubmitInfo done = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
        .semaphore = timeline(app),
        .value = 1,
        .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
    };
    VkCommandBufferSubmitInfo buffers[3];
    for (uint32_t i = 0; i < 3; i++)
        buffers[i] = (VkCommandBufferSubmitInfo){
            .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
            .commandBuffer = recorded(&own, "batched", 31 + i),
        };
    const VkStructureType type = VK_STRUCTURE_TYPE_SUBMIT_INFO_2;
    const VkSubmitInfo2 batches[] = {
        {type, .commandBufferInfoCount = 2, .pCommandBufferInfos = buffers},
        {.sType = type},
        {type, .commandBufferInfoCount = 1, .pCommandBufferInfos = buffers + 2,
         .signalSemaphoreInfoCount = 1, .pSignalSemaphoreInfos = &done},
    };
    CHECK(vkQueueSubmit2(app->gpu.queue, 0, NULL, VK_NULL_HANDLE));
    CHECK(vkQueueSubmit2(app->gpu.queue, 3, batches, VK_NULL_HANDLE));
    const VkSemaphoreWaitInfo wait = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
        .semaphoreCount = 1,
        .pSemaphores = &done.semaphore,
        .pValues = &done.value,
    };
    CHECK(vkWaitSemaphores(app->gpu.device, &wait, UINT64_MAX));
    app_leave_queue(&own);
    await(app);
    vkDestroySemaphore(app->gpu.device, done.semaphore, NULL);
}

static void submit_behind(const struct app *app, VkSemaphore gate, VkCommandBuffer commands)
{
    const VkDeviceGroupSubmitInfo group = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO,
        .waitSemaphoreCount = 1,
        .pWaitSemaphoreDeviceIndices = &(uint32_t){0},
        .commandBufferCount = 1,
        .pCommandBufferDeviceMasks = &(uint32_t){1},
    };
    const VkTimelineSemaphoreSubmitInfo values = {
        .sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
        .pNext = &group,
        .waitSemaphoreValueCount = 1,
        .pWaitSemaphoreValues = &(uint64_t){1},
    };
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .pNext = &values,
        .waitSemaphoreCount = 1,
        .pWaitSemaphores = &gate,
        .pWaitDstStageMask = &(VkPipelineStageFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT},
        .commandBufferCount = 1,
        .pCommandBuffers = &commands,
    };
    CHECK(vkQueueSubmit(app->gpu.queue, 1, &info, VK_NULL_HANDLE));
}

/* The GPU cannot start until all is submitted, so a layer that waited for it would hang. */
void queue_up(const struct app *app, int count)
{
    const VkSemaphoreSignalInfo open = {
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO, .semaphore = timeline(app), .value = 1};
    submit_behind(app, open.semaphore, recorded(app, "gate", 40));
    for (int i = 0; i < count; i++)
        submit(app, 1, (VkCommandBuffer[]){recorded(app, "queued", 2)});
    CHECK(vkSignalSemaphore(app->gpu.device, &open));
    await(app);
    vkDestroySemaphore(app->gpu.device, open.semaphore, NULL);
}

/* One buffer is pending on two queues at once, where there are two. */
void two_queues(const struct app *app)
{
    const struct app other = app_on_queue(app, 0, app->families[0].queueCount - 1);
    VkCommandBuffer commands = primary(app, "on two queues", SIMULTANEOUS);
    dispatch(app, commands, 14);
    ended(commands);
    for (int i = 0; i < 10; i++)
        submit(i % 2 ? &other : app, 1, &commands);
    CHECK(vkDeviceWaitIdle(app->gpu.device));
    app_leave_queue(&other);
}

void gated(const struct app *app)
{
    queue_up(app, 100);
}

struct worker {
    pthread_t thread;
    struct app app;
    uint32_t number;
    pthread_mutex_t *queue_lock;
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    char name[32];
    snprintf(name, sizeof name, "thread %c", 'A' + worker->number);
    for (int i = 0; i < 25; i++) {
        VkCommandBuffer commands = recorded(&worker->app, name, 50 + worker->number);
        pthread_mutex_lock(worker->queue_lock);
        submit(&worker->app, 1, &commands);
        pthread_mutex_unlock(worker->queue_lock);
    }
    return NULL;
}

/* They share queues only where there are too few. */
void threads(const struct app *app)
{
    struct worker workers[THREADS];
    pthread_mutex_t locks[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        uint32_t queue = i % app->families[0].queueCount;
        pthread_mutex_init(&locks[i], NULL);
        workers[i] = (struct worker){
            .app = app_on_queue(app, 0, queue), .number = i, .queue_lock = &locks[queue]};
    }
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&workers[i].thread, NULL, work, &workers[i]) != 0)
            die("cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    CHECK(vkDeviceWaitIdle(app->gpu.device));
    for (int i = 0; i < THREADS; i++)
        app_leave_queue(&workers[i].app);
}

void families(const struct app *app)
{
    struct buffer buffer =
        gpu_buffer(&app->gpu, 2 * COPIED_BYTES,
                   VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    for (uint32_t family = 0; family < app->family_count; family++) {
        const struct app own = app_on_queue(app, family, 0);
        char name[32];
        snprintf(name, sizeof name, "family %c", 'A' + family);
        VkCommandBuffer commands = primary(&own, name, AGAIN);
        if (app->families[family].queueFlags & VK_QUEUE_COMPUTE_BIT)
            dispatch_under(app, commands, "step", 60 + family);
        else
            vkCmdCopyBuffer(commands, buffer.handle, buffer.handle, 1,
                            &(VkBufferCopy){.dstOffset = COPIED_BYTES, .size = COPIED_BYTES});
        ended(commands);
        for (int i = 0; i < 3; i++) {
            submit(&own, 1, &commands);
            await(&own);
        }
        app_leave_queue(&own);
    }
    gpu_free_buffer(&app->gpu, buffer);
}

static VkCommandBuffer uploading(const struct app *app, struct buffer buffer)
{
    VkCommandBuffer commands = primary(app, "", ONCE);
    vkCmdCopyBuffer(commands, buffer.handle, buffer.handle, 1,
                    &(VkBufferCopy){.dstOffset = COPIED_BYTES, .size = COPIED_BYTES});
    gpu_barrier(commands);
    return commands;
}

/* Three frames as wgpu makes them: nothing has a name, and each submit begins with a transfer. */
void steps(const struct app *app)
{
    struct buffer buffer =
        gpu_buffer(&app->gpu, 2 * COPIED_BYTES,
                   VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT, 0);
    struct app kernels[] = {*app, *app};
    for (uint32_t i = 0; i < 2; i++)
        kernels[i].compute = pipeline_compute(&app->gpu, app->layout, "", nothing_comp, i);
    for (uint32_t i = 0; i < 3 * 4; i++) {
        VkCommandBuffer commands = uploading(app, buffer);
        if (i % 4 < 2)
            dispatch(&kernels[i % 4], commands, 1 + i % 4);
        finish(app, commands);
    }
    for (uint32_t i = 0; i < 2; i++)
        vkDestroyPipeline(app->gpu.device, kernels[i].compute, NULL);
    gpu_free_buffer(&app->gpu, buffer);
}

static bool is_child;

/* To LeakSanitizer, all that the parent's other threads held would look lost in the child. */
__attribute__((visibility("default"))) int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return is_child;
}

/* The child runs the exit handlers, with none of the parent's other threads. */
void forks(const struct app *app)
{
    submit(app, 1, (VkCommandBuffer[]){recorded(app, "around a fork", 70)});
    await(app);
    int status = -1;
    pid_t child = fork();
    is_child = child == 0;
    if (is_child)
        exit(0);
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        die("the child ended with status %d", status);
    submit(app, 1, (VkCommandBuffer[]){recorded(app, "around a fork", 71)});
    await(app);
}
