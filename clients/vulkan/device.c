#include "clients/vulkan/device.h"

#include <stdlib.h>

#include "clients/vulkan/layer.h"
#include "clients/vulkan/physical.h"
#include "clients/vulkan/pools.h"
#include "clients/vulkan/readback.h"
#include "clients/vulkan/steer.h"

#define CALIBRATION_LASTS_NS INT64_C(1000000000)

struct device *device_of(const void *handle)
{
    return layer_get(&layer.devices, dispatch_key(handle));
}

struct queue *queue_of(VkQueue handle)
{
    const struct device *device = device_of(handle);
    for (size_t i = 0; i < device->queue_count; i++) {
        if (device->queues[i].handle == handle)
            return &device->queues[i];
    }
    return NULL;
}

uint32_t device_memory_type(const struct device *device, uint32_t allowed,
                            VkMemoryPropertyFlags wanted)
{
    for (uint32_t i = 0; i < device->memory.memoryTypeCount; i++) {
        if (allowed >> i & 1 && (device->memory.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    }
    return UINT32_MAX;
}

void device_calibrate(struct device *device)
{
    static const VkCalibratedTimestampInfoEXT CLOCKS[] = {
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT},
        {VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT},
    };
    struct gpu_clock *clock = &device->clock;
    uint64_t now[COUNT_OF(CLOCKS)], deviation_ns;
    if (!clock->is_calibrated || gear_now() - clock->anchor_ns < CALIBRATION_LASTS_NS ||
        device->next.GetCalibratedTimestampsEXT(device->handle, COUNT_OF(CLOCKS), CLOCKS, now,
                                                &deviation_ns) != VK_SUCCESS)
        return;
    clock->anchor_ticks = now[0];
    clock->anchor_ns = (int64_t)now[1];
}

/* ---- Queues ---- */

static VkQueue fetch_queue(const struct device *device, const VkDeviceQueueCreateInfo *family,
                           uint32_t index)
{
    const VkDeviceQueueInfo2 info = {
        .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_INFO_2,
        .flags = family->flags,
        .queueFamilyIndex = family->queueFamilyIndex,
        .queueIndex = index,
    };
    VkQueue handle;
    if (family->flags)
        device->next.GetDeviceQueue2(device->handle, &info, &handle);
    else
        device->next.GetDeviceQueue(device->handle, family->queueFamilyIndex, index, &handle);
    device->adopt(device->handle, handle);
    return handle;
}

/* Each GPU of a group writes its own value to a query. */
static bool is_group(const VkDeviceCreateInfo *info)
{
    const VkDeviceGroupDeviceCreateInfo *group =
        dispatch_chained(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
    if (!group || group->physicalDeviceCount < 2)
        return false;
    layer_warn("Work on a device of several GPUs cannot be timed.");
    return true;
}

static bool open_queues(struct device *device, const VkDeviceCreateInfo *info)
{
    for (uint32_t i = 0; i < info->queueCreateInfoCount; i++) {
        const VkDeviceQueueCreateInfo *wanted = &info->pQueueCreateInfos[i];
        VkQueueFamilyProperties family = physical_family(device, wanted->queueFamilyIndex);
        for (uint32_t index = 0; index < wanted->queueCount; index++) {
            struct queue *queue = ARRAY_PUSH(device->queues, device->queue_count);
            if (!queue)
                return false;
            queue->handle = fetch_queue(device, wanted, index);
            queue->device = device;
            queue->family = wanted->queueFamilyIndex;
            queue->flags = family.queueFlags;
            queue->timestamp_bits = is_group(info) ? 0 : family.timestampValidBits;
            queue->track = lexicon_numbered(&layer.lexicon, "queue", device->queue_count);
        }
    }
    for (size_t i = 0; i < device->queue_count; i++) /* now that they no longer move */
        pthread_mutex_init(&device->queues[i].lock, NULL);
    return true;
}

static void close_queue(struct queue *queue)
{
    readback_free(queue);
    buffer_free(&queue->batch);
    buffer_free(&queue->outline.spans);
    buffer_free(&queue->outline.leases);
}

/* ---- Devices ---- */

static struct device *new_device(VkPhysicalDevice physical)
{
    struct device *device = calloc(1, sizeof *device);
    if (!device)
        return NULL;
    const char *passes = getenv("SAMEGEAR_PASSES");
    device->times_passes = !passes || strcmp(passes, "0") != 0;
    device->physical = physical;
    device->instance = instance_of(physical);
    pthread_mutex_init(&device->lock, NULL);
    physical_read(device);
    return device;
}

/* Frees all that is the layer's, and leaves the app's device. */
static void free_device(struct device *device)
{
    for (size_t i = 0; i < device->queue_count; i++)
        close_queue(&device->queues[i]);
    pools_free(device);
    queries_free(device);
    pthread_mutex_destroy(&device->lock);
    free(device->queues);
    free(device);
}

static VkResult create_below(struct device *device, VkDeviceCreateInfo info,
                             const VkAllocationCallbacks *allocator, VkDevice *out)
{
    const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO;
    VkLayerDeviceCreateInfo *link = dispatch_from_loader(info.pNext, type, VK_LAYER_LINK_INFO);
    VkLayerDeviceCreateInfo *data = dispatch_from_loader(info.pNext, type, VK_LOADER_DATA_CALLBACK);
    if (!link || !data)
        return VK_ERROR_INITIALIZATION_FAILED;
    const VkLayerDeviceLink *below = link->u.pLayerInfo;
    link->u.pLayerInfo = below->pNext;
    device->find = below->pfnNextGetDeviceProcAddr;
    device->adopt = data->u.pfnSetDeviceLoaderData;

    const char **extensions = NULL;
    if (device->is_timed && device->clock.is_calibrated) {
        extensions =
            dispatch_with_extension(info.ppEnabledExtensionNames, &info.enabledExtensionCount,
                                    VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
        if (!(info.ppEnabledExtensionNames = extensions))
            return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    PFN_vkCreateDevice create = (PFN_vkCreateDevice)below->pfnNextGetInstanceProcAddr(
        device->instance->handle, "vkCreateDevice");
    VkResult result = create(device->physical, &info, allocator, out);
    free(extensions);
    return result;
}

static void load_calls(struct device *device)
{
    const struct instance *instance = device->instance;
    struct device_calls *next = &device->next;
    dispatch_load_device(next, device->handle, device->api_version, device->find);
    device->clock.is_calibrated &= next->GetCalibratedTimestampsEXT != NULL;
    /* The loader stands in for a driver that lacks debug utils, but only through the instance. */
#define FALL_BACK(name)                                                                            \
    if (!next->name)                                                                               \
        next->name = (PFN_vk##name)instance->find(instance->handle, "vk" #name);
    LABEL_CALLS(FALL_BACK)
#undef FALL_BACK
}

static bool open_device(struct device *device, const VkDeviceCreateInfo *info)
{
    load_calls(device);
    if (device->is_timed && !(open_queues(device, info) && steer_open(device, info)))
        return false;
    if (layer_put(&layer.devices, dispatch_key(device->handle), device))
        return true;
    if (device->is_timed)
        steer_close(device);
    return false;
}

static VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *out)
{
    struct device *device = new_device(physical);
    if (!device)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    device->is_timed = layer_admits(device);
    VkResult result = create_below(device, *info, allocator, out);
    if (result == VK_SUCCESS) {
        device->handle = *out;
        if (open_device(device, info))
            return VK_SUCCESS;
        device->next.DestroyDevice(*out, allocator); /* the layer has made nothing on it yet */
        result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    free_device(device);
    return result;
}

/* The app has waited for its own work, but not for the copies that follow it. */
static void settle(struct device *device)
{
    if (!device->is_timed)
        return;
    device->next.DeviceWaitIdle(device->handle);
    readback_collect(device);
    steer_close(device);
}

static void destroy_device(VkDevice handle, const VkAllocationCallbacks *allocator)
{
    struct device *device = handle ? layer_take(&layer.devices, dispatch_key(handle)) : NULL;
    if (!device)
        return;
    PFN_vkDestroyDevice destroy = device->next.DestroyDevice;
    settle(device);
    free_device(device);
    destroy(handle, allocator);
}

static VkDevice any_device_of(const struct instance *instance)
{
    VkDevice found = VK_NULL_HANDLE;
    pthread_rwlock_rdlock(&layer.lock);
    for (size_t i = 0; i < layer.devices.capacity; i++) {
        const struct device *device = layer.devices.slots[i].value;
        if (device && device->instance == instance)
            found = device->handle;
    }
    pthread_rwlock_unlock(&layer.lock);
    return found;
}

void device_close_orphans(const struct instance *instance)
{
    for (VkDevice handle; (handle = any_device_of(instance));) {
        struct device *device = layer_take(&layer.devices, dispatch_key(handle));
        settle(device);
        free_device(device);
    }
}

const struct intercept DEVICE_INTERCEPTS[] = {
    INTERCEPT(CreateDevice, create_device),
    INTERCEPT(DestroyDevice, destroy_device),
    {0},
};
