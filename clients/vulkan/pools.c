#include "clients/vulkan/pools.h"

#include <stdlib.h>

#include "clients/vulkan/layer.h"
#include "clients/vulkan/recording.h"

/* The app lets one thread at a time use a pool, and that guards its record too. */
struct pool {
    bool is_timed;
    struct table recordings;
};

/* A thread records many commands into one buffer, and then needs no lock to find it. */
struct recording *recording_of(VkCommandBuffer handle)
{
    static _Thread_local struct {
        VkCommandBuffer handle;
        struct recording *recording;
        uint64_t freed_count;
    } last;
    uint64_t freed_count = layer.freed_count;
    if (last.handle != handle || last.freed_count != freed_count || !last.recording) {
        last.handle = handle;
        last.recording = layer_get(&layer.buffers, handle);
        last.freed_count = freed_count;
    }
    return last.recording;
}

static void forget(struct recording *recording)
{
    if (!recording)
        return;
    layer_take(&layer.buffers, recording->handle);
    layer.freed_count++;
    recording_free(recording);
}

static void free_pool(struct pool *pool)
{
    if (!pool)
        return;
    for (size_t i = 0; i < pool->recordings.capacity; i++)
        forget(pool->recordings.slots[i].value);
    table_free(&pool->recordings);
    free(pool);
}

void pools_free(struct device *device)
{
    for (size_t i = 0; i < device->pools.capacity; i++)
        free_pool(device->pools.slots[i].value);
    table_free(&device->pools);
}

static struct pool *pool_of(struct device *device, VkCommandPool handle)
{
    pthread_mutex_lock(&device->lock);
    struct pool *pool = table_get(&device->pools, (const void *)handle);
    pthread_mutex_unlock(&device->lock);
    return pool;
}

static bool can_time(const struct device *device, const VkCommandPoolCreateInfo *info)
{
    for (size_t i = 0; i < device->queue_count; i++) {
        if (device->queues[i].family == info->queueFamilyIndex && device->queues[i].timestamp_bits)
            return !(info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT);
    }
    return false;
}

static VkResult create_pool(VkDevice handle, const VkCommandPoolCreateInfo *info,
                            const VkAllocationCallbacks *allocator, VkCommandPool *out)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, out);
    if (result != VK_SUCCESS)
        return result;
    struct pool *pool = calloc(1, sizeof *pool);
    if (pool)
        pool->is_timed = can_time(device, info);
    pthread_mutex_lock(&device->lock);
    bool is_kept = pool && table_put(&device->pools, (const void *)*out, pool);
    pthread_mutex_unlock(&device->lock);
    if (is_kept)
        return VK_SUCCESS;
    free(pool);
    device->next.DestroyCommandPool(handle, *out, allocator);
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_pool(VkDevice handle, VkCommandPool pool,
                         const VkAllocationCallbacks *allocator)
{
    struct device *device = device_of(handle);
    pthread_mutex_lock(&device->lock);
    struct pool *record = table_take(&device->pools, (const void *)pool);
    pthread_mutex_unlock(&device->lock);
    free_pool(record);
    device->next.DestroyCommandPool(handle, pool, allocator);
}

static void free_buffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                         const VkCommandBuffer *buffers)
{
    struct device *device = device_of(handle);
    struct pool *record = pool_of(device, pool);
    for (uint32_t i = 0; i < count; i++)
        forget(table_take(&record->recordings, buffers[i]));
    device->next.FreeCommandBuffers(handle, pool, count, buffers);
}

static bool remember(struct device *device, const VkCommandBufferAllocateInfo *info,
                     VkCommandBuffer handle)
{
    struct pool *pool = pool_of(device, info->commandPool);
    struct recording *recording = malloc(sizeof *recording);
    if (!recording || !table_put(&pool->recordings, handle, recording)) {
        free(recording);
        return false;
    }
    *recording = (struct recording){
        .handle = handle,
        .device = device,
        .is_primary = info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY,
        .is_timed = pool->is_timed,
        .lead_frames = -1,
    };
    return layer_put(&layer.buffers, handle, recording);
}

static VkResult allocate_buffers(VkDevice handle, const VkCommandBufferAllocateInfo *info,
                                 VkCommandBuffer *out)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, out);
    bool are_kept = true;
    for (uint32_t i = 0; result == VK_SUCCESS && are_kept && i < info->commandBufferCount; i++)
        are_kept = remember(device, info, out[i]);
    if (are_kept)
        return result;
    free_buffers(handle, info->commandPool, info->commandBufferCount, out);
    memset(out, 0, info->commandBufferCount * sizeof(VkCommandBuffer));
    return VK_ERROR_OUT_OF_HOST_MEMORY;
}

const struct intercept POOL_INTERCEPTS[] = {
    INTERCEPT(CreateCommandPool, create_pool),
    INTERCEPT(DestroyCommandPool, destroy_pool),
    INTERCEPT(AllocateCommandBuffers, allocate_buffers),
    INTERCEPT(FreeCommandBuffers, free_buffers),
    {0},
};
