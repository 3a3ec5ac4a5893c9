#include "picture.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const VkFormat FORMAT = VK_FORMAT_R8G8B8A8_UNORM;

static void create_image(struct picture *picture, const struct gpu *gpu)
{
    const VkImageCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = FORMAT,
        .extent = {picture->size.width, picture->size.height, 1},
        .mipLevels = 1,
        .arrayLayers = 1,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
    };
    VkMemoryRequirements needs;
    CHECK(vkCreateImage(gpu->device, &info, NULL, &picture->image));
    vkGetImageMemoryRequirements(gpu->device, picture->image, &needs);
    picture->memory = gpu_allocate(gpu, needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    CHECK(vkBindImageMemory(gpu->device, picture->image, picture->memory, 0));
}

static void create_render_pass(struct picture *picture, const struct gpu *gpu)
{
    const VkAttachmentDescription attachment = {
        .format = FORMAT,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
        .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
        .finalLayout = VK_IMAGE_LAYOUT_GENERAL,
    };
    const VkSubpassDescription subpass = {
        .colorAttachmentCount = 1,
        .pColorAttachments = &(VkAttachmentReference){.layout = VK_IMAGE_LAYOUT_GENERAL},
    };
    const VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &attachment,
        .subpassCount = 1,
        .pSubpasses = &subpass,
    };
    CHECK(vkCreateRenderPass(gpu->device, &info, NULL, &picture->render_pass));
    GPU_NAME(gpu, RENDER_PASS, picture->render_pass, "picture");
}

static void create_framebuffer(struct picture *picture, const struct gpu *gpu)
{
    const VkImageViewCreateInfo view = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
        .image = picture->image,
        .viewType = VK_IMAGE_VIEW_TYPE_2D,
        .format = FORMAT,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, .levelCount = 1, .layerCount = 1},
    };
    CHECK(vkCreateImageView(gpu->device, &view, NULL, &picture->view));
    const VkFramebufferCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
        .renderPass = picture->render_pass,
        .attachmentCount = 1,
        .pAttachments = &picture->view,
        .width = picture->size.width,
        .height = picture->size.height,
        .layers = 1,
    };
    CHECK(vkCreateFramebuffer(gpu->device, &info, NULL, &picture->framebuffer));
}

void picture_open(struct picture *picture, const struct gpu *gpu, VkExtent2D size)
{
    picture->size = size;
    create_image(picture, gpu);
    create_render_pass(picture, gpu);
    create_framebuffer(picture, gpu);
}

void picture_close(struct picture *picture, const struct gpu *gpu)
{
    vkDestroyFramebuffer(gpu->device, picture->framebuffer, NULL);
    vkDestroyRenderPass(gpu->device, picture->render_pass, NULL);
    vkDestroyImageView(gpu->device, picture->view, NULL);
    vkDestroyImage(gpu->device, picture->image, NULL);
    vkFreeMemory(gpu->device, picture->memory, NULL);
}

void picture_begin(const struct picture *picture, VkCommandBuffer commands)
{
    const VkRenderPassBeginInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
        .renderPass = picture->render_pass,
        .framebuffer = picture->framebuffer,
        .renderArea.extent = picture->size,
    };
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
}

static void read_back(const struct picture *picture, const struct gpu *gpu, VkBuffer to)
{
    const VkBufferImageCopy all = {
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageExtent = {picture->size.width, picture->size.height, 1},
    };
    const VkMemoryBarrier to_host = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_HOST_READ_BIT,
    };
    VkCommandBuffer commands = gpu_commands(gpu, "save");
    gpu_begin(commands);
    gpu_barrier(commands);
    vkCmdCopyImageToBuffer(commands, picture->image, VK_IMAGE_LAYOUT_GENERAL, to, 1, &all);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_host, 0, NULL, 0, NULL);
    gpu_submit(gpu, commands, VK_NULL_HANDLE);
    CHECK(vkQueueWaitIdle(gpu->queue));
}

static bool write_ppm(const char *path, const uint8_t *rgba, VkExtent2D size)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6 %u %u 255\n", size.width, size.height);
    for (size_t i = 0; i < (size_t)size.width * size.height; i++)
        fwrite(rgba + 4 * i, 3, 1, file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

void picture_save(const struct picture *picture, const struct gpu *gpu, const char *path)
{
    struct buffer copy =
        gpu_buffer(gpu, (VkDeviceSize)4 * picture->size.width * picture->size.height,
                   VK_BUFFER_USAGE_TRANSFER_DST_BIT,
                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    read_back(picture, gpu, copy.handle);
    void *rgba;
    CHECK(vkMapMemory(gpu->device, copy.memory, 0, VK_WHOLE_SIZE, 0, &rgba));
    if (!write_ppm(path, rgba, picture->size))
        die("cannot write %s: %s", path, strerror(errno));
    gpu_free_buffer(gpu, copy);
}
