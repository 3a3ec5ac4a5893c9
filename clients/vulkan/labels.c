/* The calls of VK_EXT_debug_utils. It is an extension of the instance, so they come here for every
 * device, timed or not. */
#include "clients/vulkan/layer.h"
#include "clients/vulkan/recording.h"
#include "clients/vulkan/steer.h"

static const char *name_of(const VkDebugUtilsLabelEXT *label)
{
    const char *name = label->pLabelName ? lexicon_name(&layer.lexicon, label->pLabelName) : NULL;
    return name ? name : "label";
}

static void push_on_buffer(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label)
{
    struct recording *recording = recording_of(commands);
    const struct device *device = recording ? recording->device : device_of(commands);
    if (recording)
        recording_push(recording, name_of(label));
    device->next.CmdBeginDebugUtilsLabelEXT(commands, label);
}

static void pop_on_buffer(VkCommandBuffer commands)
{
    struct recording *recording = recording_of(commands);
    const struct device *device = recording ? recording->device : device_of(commands);
    if (recording)
        recording_pop(recording);
    device->next.CmdEndDebugUtilsLabelEXT(commands);
}

static void push_on_queue(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    struct queue *queue = queue_of(handle);
    if (queue) {
        pthread_mutex_lock(&queue->lock);
        labels_push(&queue->own_labels, name_of(label));
        pthread_mutex_unlock(&queue->lock);
    }
    device_of(handle)->next.QueueBeginDebugUtilsLabelEXT(handle, label);
}

static void pop_on_queue(VkQueue handle)
{
    struct queue *queue = queue_of(handle);
    if (queue) {
        pthread_mutex_lock(&queue->lock);
        labels_pop(&queue->own_labels);
        pthread_mutex_unlock(&queue->lock);
    }
    device_of(handle)->next.QueueEndDebugUtilsLabelEXT(handle);
}

static void name_queue(const struct device *device, uint64_t handle, const char *text)
{
    const char *name = lexicon_name(&layer.lexicon, text);
    for (size_t i = 0; name && i < device->queue_count; i++) {
        if ((uintptr_t)device->queues[i].handle == handle)
            device->queues[i].track = name;
    }
}

/* Buffers that take turns from frame to frame are often numbered, and should be one series. */
static void name_buffer(uint64_t handle, const char *text)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): Vulkan gives the handle as a number */
    struct recording *recording = recording_of((VkCommandBuffer)(uintptr_t)handle);
    if (recording)
        recording->name = lexicon_family(&layer.lexicon, text);
}

static VkResult name_object(VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
    struct device *device = device_of(handle);
    const char *text = info->pObjectName ? info->pObjectName : "";
    if (info->objectType == VK_OBJECT_TYPE_QUEUE)
        name_queue(device, info->objectHandle, text);
    else if (info->objectType == VK_OBJECT_TYPE_COMMAND_BUFFER)
        name_buffer(info->objectHandle, text);
    else if (device->is_timed)
        steer_name(device, info);
    return device->next.SetDebugUtilsObjectNameEXT(handle, info);
}

const struct intercept LABEL_INTERCEPTS[] = {
    INTERCEPT(CmdBeginDebugUtilsLabelEXT, push_on_buffer),
    INTERCEPT(CmdEndDebugUtilsLabelEXT, pop_on_buffer),
    INTERCEPT(QueueBeginDebugUtilsLabelEXT, push_on_queue),
    INTERCEPT(QueueEndDebugUtilsLabelEXT, pop_on_queue),
    INTERCEPT(SetDebugUtilsObjectNameEXT, name_object),
    {0},
};
