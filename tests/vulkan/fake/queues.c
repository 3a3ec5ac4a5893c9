/* The fake's queues, which all feed lavapipe's only one. */
#include <pthread.h>

#include "fake.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VkQueue real;
static void *queues[4][2]; /* a handle points to the loader's table, as the device's does */

static void get_queue(VkDevice device, uint32_t family, uint32_t index, VkQueue *queue)
{
    NEXT(GetDeviceQueue)(device, 0, 0, &real);
    queues[family][index] = *(void **)device;
    *queue = (VkQueue)&queues[family][index];
}

static VkResult create_pool(VkDevice device, const VkCommandPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkCommandPool *pool)
{
    VkCommandPoolCreateInfo first_family = *info;
    first_family.queueFamilyIndex = 0;
    return NEXT(CreateCommandPool)(device, &first_family, allocator, pool);
}

static VkResult unlock_with(VkResult result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

static VkResult submit(VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
    (void)queue;
    pthread_mutex_lock(&lock);
    counter_wake();
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < batches[i].commandBufferCount; j++)
            commands_run(batches[i].pCommandBuffers[j]);
    counter_rest();
    return unlock_with(NEXT(QueueSubmit)(real, count, batches, fence));
}

static VkResult submit2(VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
    (void)queue;
    pthread_mutex_lock(&lock);
    counter_wake();
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < batches[i].commandBufferInfoCount; j++)
            commands_run(batches[i].pCommandBufferInfos[j].commandBuffer);
    counter_rest();
    return unlock_with(NEXT(QueueSubmit2)(real, count, batches, fence));
}

static VkResult wait_idle(VkQueue queue)
{
    (void)queue;
    pthread_mutex_lock(&lock);
    return unlock_with(NEXT(QueueWaitIdle)(real));
}

static void begin_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    (void)queue;
    (void)label;
}

static void end_label(VkQueue queue)
{
    (void)queue;
}

const struct override QUEUE_OVERRIDES[] = {
    OVERRIDE(GetDeviceQueue, get_queue),
    OVERRIDE(CreateCommandPool, create_pool),
    OVERRIDE(QueueSubmit, submit),
    OVERRIDE(QueueSubmit2, submit2),
    OVERRIDE(QueueWaitIdle, wait_idle),
    OVERRIDE(QueueBeginDebugUtilsLabelEXT, begin_label),
    OVERRIDE(QueueEndDebugUtilsLabelEXT, end_label),
    {0},
};
