/* device: the layer's records of the app's instances, devices and queues. Any thread. */
#ifndef GEAR_VULKAN_DEVICE_H
#define GEAR_VULKAN_DEVICE_H
#include <pthread.h>

#include "clients/hook/table.h"
#include "clients/vulkan/dispatch.h"
#include "clients/vulkan/gpu_clock.h"
#include "clients/vulkan/outline.h"
#include "clients/vulkan/queries.h"

struct instance {
    VkInstance handle;
    uint32_t api_version;
    PFN_vkGetInstanceProcAddr find;
    struct instance_calls next;
};

struct queue {
    VkQueue handle;
    struct device *device;
    uint32_t family;
    VkQueueFlags flags;
    uint32_t timestamp_bits; /* 0 if the layer cannot time its work */
    _Atomic(const char *) track;

    /* Guards the rest. Most apps let one thread at a time use a queue, but a driver may offer to
     * see to that itself. Take it before the device's. */
    pthread_mutex_t lock;
    struct labels own_labels, buffer_labels; /* the latter may stay open from buffer to buffer */
    struct buffer batch;                     /* the recordings of the submit under way */
    struct outline outline;
    struct readback *readback; /* NULL until its first work */
};

struct device {
    VkDevice handle;
    VkPhysicalDevice physical;
    const struct instance *instance;
    PFN_vkGetDeviceProcAddr find;
    PFN_vkSetDeviceLoaderData adopt; /* for a dispatchable object that the layer makes */
    struct device_calls next;

    bool is_timed; /* if not, the app's calls go around the layer, but for those of debug utils */
    uint32_t api_version; /* the lower of the app's and the GPU's */
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceMemoryProperties memory;
    bool times_passes;           /* and not only command buffers */
    _Atomic int64_t lead_frames; /* for a buffer that has none of its own yet */
    struct queue *queues;
    size_t queue_count;
    struct steering *steering; /* steer's own */

    pthread_mutex_t lock; /* guards the rest, and what the queues have in flight */
    struct gpu_clock clock;
    struct queries queries;
    struct table pools;
};

struct instance *instance_of(const void *handle); /* an instance or a physical device */
struct device *device_of(const void *handle);     /* a device, a queue or a command buffer */
struct queue *queue_of(VkQueue handle);           /* NULL if the device is not timed */

/* Some apps destroy an instance before its devices. The loader then unloads the driver, so the
 * layer must have done with them. */
void device_close_orphans(const struct instance *instance);

/* The first of the `allowed` types that has all of `wanted`, or UINT32_MAX. */
uint32_t device_memory_type(const struct device *device, uint32_t allowed,
                            VkMemoryPropertyFlags wanted);

void device_calibrate(struct device *device); /* if it is due; with the lock held */

#endif
