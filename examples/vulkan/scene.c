#include "scene.h"

#include "pipelines.h"
#include "shaders.h"

const char *const PASS_NAMES[PASS_COUNT] = {"lighting", "blur", "tonemap"};

/* As the shaders declare them. */
struct constants {
    VkExtent2D size;
    float angle;
};
static const VkExtent2D GROUP = {16, 8};
static const VkShaderStageFlags STAGES = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
static const VkDescriptorType STORAGE = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

static void create_layouts(struct scene *scene, VkDevice device)
{
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2,
        .pBindings = (VkDescriptorSetLayoutBinding[]){{0, STORAGE, 1, STAGES, NULL},
                                                      {1, STORAGE, 1, STAGES, NULL}},
    };
    CHECK(vkCreateDescriptorSetLayout(device, &set, NULL, &scene->set_layout));
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &scene->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){STAGES, 0, sizeof(struct constants)},
    };
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &scene->layout));
}

static void create_set(struct scene *scene, VkDevice device)
{
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){STORAGE, 2},
    };
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &scene->set_pool));
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = scene->set_pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &scene->set_layout,
    };
    CHECK(vkAllocateDescriptorSets(device, &set, &scene->set));
}

static void create_image(struct scene *scene, const struct gpu *gpu, uint32_t binding)
{
    VkDeviceSize size_bytes = sizeof(float[4]) * scene->size.width * scene->size.height;
    if (size_bytes > gpu->properties.limits.maxStorageBufferRange)
        die("--size is too large for %s", gpu->properties.deviceName);
    scene->images[binding] = gpu_buffer(gpu, size_bytes, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                        VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    const VkWriteDescriptorSet write = {
        .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
        .dstSet = scene->set,
        .dstBinding = binding,
        .descriptorCount = 1,
        .descriptorType = STORAGE,
        .pBufferInfo = &(VkDescriptorBufferInfo){scene->images[binding].handle, 0, size_bytes},
    };
    vkUpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

void scene_open(struct scene *scene, const struct gpu *gpu, const struct scene_options *options)
{
    scene->size = options->size;
    create_layouts(scene, gpu->device);
    create_set(scene, gpu->device);
    create_image(scene, gpu, 0);
    create_image(scene, gpu, 1);
    picture_open(&scene->picture, gpu, (VkExtent2D){scene->size.width / 2, scene->size.height / 2});

    scene->pipelines[PASS_LIGHTING] =
        pipeline_compute(gpu, scene->layout, "lamps", options->lighting, options->lamps);
    scene->pipelines[PASS_BLUR] = pipeline_compute(gpu, scene->layout, "streaks", blur_comp, 0);
    scene->pipelines[PASS_TONEMAP] =
        pipeline_graphics(gpu, scene->layout, "curve", tonemap_vert, tonemap_frag, &scene->picture);
}

void scene_close(struct scene *scene, const struct gpu *gpu)
{
    for (int pass = 0; pass < PASS_COUNT; pass++)
        vkDestroyPipeline(gpu->device, scene->pipelines[pass], NULL);
    picture_close(&scene->picture, gpu);
    vkDestroyPipelineLayout(gpu->device, scene->layout, NULL);
    vkDestroyDescriptorPool(gpu->device, scene->set_pool, NULL);
    vkDestroyDescriptorSetLayout(gpu->device, scene->set_layout, NULL);
    gpu_free_buffer(gpu, scene->images[0]);
    gpu_free_buffer(gpu, scene->images[1]);
}

void scene_record(const struct scene *scene, VkCommandBuffer commands, enum pass pass,
                  uint64_t frame)
{
    const struct constants constants = {scene->size, (float)(frame % 628) / 100};
    VkPipelineBindPoint point =
        pass == PASS_TONEMAP ? VK_PIPELINE_BIND_POINT_GRAPHICS : VK_PIPELINE_BIND_POINT_COMPUTE;
    vkCmdBindPipeline(commands, point, scene->pipelines[pass]);
    vkCmdBindDescriptorSets(commands, point, scene->layout, 0, 1, &scene->set, 0, NULL);
    vkCmdPushConstants(commands, scene->layout, STAGES, 0, sizeof constants, &constants);

    if (point == VK_PIPELINE_BIND_POINT_COMPUTE) {
        vkCmdDispatch(commands, (scene->size.width + GROUP.width - 1) / GROUP.width,
                      (scene->size.height + GROUP.height - 1) / GROUP.height, 1);
    } else {
        picture_begin(&scene->picture, commands);
        vkCmdDraw(commands, 3, 1, 0, 0);
        vkCmdEndRenderPass(commands);
    }
}
