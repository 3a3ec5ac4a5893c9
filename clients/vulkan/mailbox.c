#include "clients/vulkan/mailbox.h"

static bool allocate(struct mailbox *mailbox, const struct device *device)
{
    const VkMemoryPropertyFlags readable =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, mailbox->buffer, &needs);
    VkMemoryAllocateInfo info = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex = device_memory_type(device, needs.memoryTypeBits,
                                              readable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT),
    };
    if (info.memoryTypeIndex == UINT32_MAX) /* Vulkan promises this kind */
        info.memoryTypeIndex = device_memory_type(device, needs.memoryTypeBits, readable);
    VkDeviceMemory memory;
    if (device->next.AllocateMemory(device->handle, &info, NULL, &memory) != VK_SUCCESS)
        return false;
    mailbox->memory = memory;
    return device->next.BindBufferMemory(device->handle, mailbox->buffer, memory, 0) == VK_SUCCESS;
}

bool mailbox_open(struct mailbox *mailbox, const struct device *device, size_t query_count)
{
    const VkBufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = query_count * sizeof *mailbox->ticks,
        .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    VkBuffer buffer;
    if (device->next.CreateBuffer(device->handle, &info, NULL, &buffer) != VK_SUCCESS)
        return false;
    mailbox->buffer = buffer;
    void *bytes;
    if (!allocate(mailbox, device) ||
        device->next.MapMemory(device->handle, mailbox->memory, 0, VK_WHOLE_SIZE, 0, &bytes) !=
            VK_SUCCESS)
        return false;
    mailbox->ticks = bytes;
    return true;
}

void mailbox_close(struct mailbox *mailbox, const struct device *device)
{
    device->next.DestroyBuffer(device->handle, mailbox->buffer, NULL);
    device->next.FreeMemory(device->handle, mailbox->memory, NULL);
}
