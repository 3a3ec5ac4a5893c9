/* scene: what is drawn in each frame, as three passes. */
#ifndef EXAMPLE_SCENE_H
#define EXAMPLE_SCENE_H
#include "picture.h"

enum pass {
    PASS_LIGHTING,
    PASS_BLUR,
    PASS_TONEMAP,
    PASS_COUNT,
};
extern const char *const PASS_NAMES[PASS_COUNT];

struct scene_options {
    VkExtent2D size;
    struct spirv lighting; /* borrowed during scene_open only */
    uint32_t lamps;        /* 0 keeps the shader's own number */
};

struct scene {
    VkExtent2D size;
    struct buffer images[2]; /* lit, then blurred; bound in that order */
    struct picture picture;
    VkDescriptorSetLayout set_layout;
    VkDescriptorPool set_pool;
    VkDescriptorSet set;
    VkPipelineLayout layout;
    VkPipeline pipelines[PASS_COUNT];
};

void scene_open(struct scene *scene, const struct gpu *gpu, const struct scene_options *options);
void scene_close(struct scene *scene, const struct gpu *gpu);

/* Records one pass. The caller puts a barrier before each. */
void scene_record(const struct scene *scene, VkCommandBuffer commands, enum pass pass,
                  uint64_t frame);
#endif
