/* The app's calls on a queue. Its own submits go down as they came. */
#include "clients/vulkan/layer.h"
#include "clients/vulkan/readback.h"
#include "clients/vulkan/recording.h"
#include "clients/vulkan/steer.h"

enum {
    MISFITS_BEFORE_TELLING = 32 /* a few come at the start and end of any experiment */
};

static void count_misfit(void)
{
    if (++layer.misfit_count == MISFITS_BEFORE_TELLING)
        session_error(layer_session(),
                      "This program records its command buffers once and submits them again, so "
                      "its shaders cannot alternate from frame to frame. Compare two builds with "
                      "`samegear ab` instead.");
}

static void add_to_batch(struct queue *queue, VkCommandBuffer commands)
{
    struct recording *recording = recording_of(commands);
    buffer_append(&queue->batch, &recording, sizeof(struct recording *));
}

static struct stamp stamp_batch(struct queue *queue, struct stamp frame)
{
    struct recording **batch = (struct recording **)queue->batch.bytes;
    bool is_reused = false;
    frame.spoiled |= queue->batch.failed;
    for (size_t i = 0; i < queue->batch.size / sizeof(struct recording *); i++) {
        enum fit fit = recording_submit(batch[i], frame);
        frame.spoiled |= !steer_submit(batch[i], frame) || fit != FIT_GOOD;
        is_reused |= fit == FIT_REUSED;
    }
    if (is_reused)
        count_misfit();
    if (frame.spoiled)
        frames_spoil(frame.frame);
    return frame;
}

static struct flight *will_submit(struct queue *queue)
{
    readback_collect(queue->device);
    outline_draw(queue);
    struct stamp ended = STAMP_NONE;
    if (queue->outline.opening.series)
        queue->outline.stamp = stamp_batch(queue, frames_join(queue->outline.opening, &ended));
    buffer_clear(&queue->batch);
    if (ended.frame != GEAR_NO_FRAME)
        steer_frame_end(queue, ended);
    return readback_prepare(queue);
}

static VkResult submit(VkQueue handle, uint32_t count, const VkSubmitInfo *infos, VkFence fence)
{
    struct queue *queue = queue_of(handle);
    pthread_mutex_lock(&queue->lock);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < infos[i].commandBufferCount; j++)
            add_to_batch(queue, infos[i].pCommandBuffers[j]);
    }
    struct flight *flight = will_submit(queue);
    VkResult result = queue->device->next.QueueSubmit(handle, count, infos, fence);
    readback_follow(queue, flight, result == VK_SUCCESS);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static VkResult submit2(VkQueue handle, uint32_t count, const VkSubmitInfo2 *infos, VkFence fence)
{
    struct queue *queue = queue_of(handle);
    pthread_mutex_lock(&queue->lock);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = 0; j < infos[i].commandBufferInfoCount; j++)
            add_to_batch(queue, infos[i].pCommandBufferInfos[j].commandBuffer);
    }
    struct flight *flight = will_submit(queue);
    VkResult result = queue->device->next.QueueSubmit2(handle, count, infos, fence);
    readback_follow(queue, flight, result == VK_SUCCESS);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static VkResult create_swapchain(VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                                 const VkAllocationCallbacks *allocator, VkSwapchainKHR *out)
{
    frames_expect_presents();
    return device_of(handle)->next.CreateSwapchainKHR(handle, info, allocator, out);
}

static VkResult present(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct queue *queue = queue_of(handle);
    struct stamp ended = frames_present();
    VkResult result = queue->device->next.QueuePresentKHR(handle, info);
    pthread_mutex_lock(&queue->lock);
    if (ended.frame != GEAR_NO_FRAME)
        steer_frame_end(queue, ended);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

/* An app that waits may submit nothing more for a long time. */
static VkResult wait_for_queue(VkQueue handle)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.QueueWaitIdle(handle);
    readback_collect(device);
    return result;
}

static VkResult wait_for_device(VkDevice handle)
{
    struct device *device = device_of(handle);
    VkResult result = device->next.DeviceWaitIdle(handle);
    readback_collect(device);
    return result;
}

const struct intercept SUBMIT_INTERCEPTS[] = {
    INTERCEPT(QueueSubmit, submit),
    INTERCEPT(QueueSubmit2, submit2),
    INTERCEPT(CreateSwapchainKHR, create_swapchain),
    INTERCEPT(QueuePresentKHR, present),
    INTERCEPT(QueueWaitIdle, wait_for_queue),
    INTERCEPT(DeviceWaitIdle, wait_for_device),
    {0},
};
