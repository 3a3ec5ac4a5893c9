#include "clients/vulkan/flight.h"

#include <stdlib.h>

struct flight *flight_new(const struct device *device, VkCommandPool pool)
{
    const VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    const VkCommandBufferAllocateInfo commands = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = pool,
        .commandBufferCount = 1,
    };
    const struct device_calls *next = &device->next;
    struct flight *flight = calloc(1, sizeof *flight);
    if (!flight || next->CreateFence(device->handle, &fence, NULL, &flight->fence) != VK_SUCCESS) {
        free(flight);
        return NULL;
    }
    if (next->AllocateCommandBuffers(device->handle, &commands, &flight->commands) == VK_SUCCESS &&
        device->adopt(device->handle, flight->commands) == VK_SUCCESS)
        return flight;
    flight_free(flight, device);
    return NULL;
}

void flight_free(struct flight *flight, const struct device *device)
{
    device->next.DestroyFence(device->handle, flight->fence, NULL);
    buffer_free(&flight->spans);
    free(flight);
}

bool flight_begin(const struct flight *flight, const struct device *device)
{
    const VkCommandBufferBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
        .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT,
    };
    return device->next.ResetFences(device->handle, 1, &flight->fence) == VK_SUCCESS &&
           device->next.BeginCommandBuffer(flight->commands, &info) == VK_SUCCESS;
}

bool flight_submit(const struct flight *flight, const struct queue *queue)
{
    const VkMemoryBarrier visible = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    const VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
        .commandBufferCount = 1,
        .pCommandBuffers = &flight->commands,
    };
    const struct device_calls *next = &queue->device->next;
    next->CmdPipelineBarrier(flight->commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                             VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &visible, 0, NULL, 0, NULL);
    return next->EndCommandBuffer(flight->commands) == VK_SUCCESS &&
           next->QueueSubmit(queue->handle, 1, &info, flight->fence) == VK_SUCCESS;
}
