/* picture: an image to draw into, in place of a window. */
#ifndef EXAMPLE_PICTURE_H
#define EXAMPLE_PICTURE_H
#include "gpu.h"

struct picture {
    VkExtent2D size;
    VkImage image;
    VkDeviceMemory memory;
    VkImageView view;
    VkRenderPass render_pass;
    VkFramebuffer framebuffer;
};

void picture_open(struct picture *picture, const struct gpu *gpu, VkExtent2D size);
void picture_close(struct picture *picture, const struct gpu *gpu);

/* Begins the render pass, which must draw every pixel. */
void picture_begin(const struct picture *picture, VkCommandBuffer commands);

/* Waits for what was last drawn, and writes it as a PPM file. */
void picture_save(const struct picture *picture, const struct gpu *gpu, const char *path);
#endif
