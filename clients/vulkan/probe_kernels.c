#include "clients/vulkan/probe_kernels.h"

/* As the shaders have them. */
enum {
    SINK_BYTES = 32 * sizeof(float),
    KIB_PER_GROUP = 32,
};

static const uint32_t ARITHMETIC[] = {
#include "build/spirv/clients/vulkan/probe_arithmetic.comp.words"
};
static const uint32_t BANDWIDTH[] = {
#include "build/spirv/clients/vulkan/probe_bandwidth.comp.words"
};

/* A handle is undefined after a failure, and must be null to be freed. */
#define MAKE(kernels, call, info, member)                                                          \
    ((kernels)->device->next.call((kernels)->device->handle, info, NULL, &(member)) ==             \
         VK_SUCCESS ||                                                                             \
     ((member) = VK_NULL_HANDLE, false))

static VkDeviceSize bytes_of(uint32_t kib)
{
    return (VkDeviceSize)kib << 10;
}

static bool make_memory(struct probe_kernels *kernels)
{
    const struct device *device = kernels->device;
    const VkBufferCreateInfo buffer = {
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = bytes_of(kernels->memory_kib) + SINK_BYTES,
        .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT,
    };
    if (!MAKE(kernels, CreateBuffer, &buffer, kernels->buffer))
        return false;
    VkMemoryRequirements needs;
    device->next.GetBufferMemoryRequirements(device->handle, kernels->buffer, &needs);
    const VkMemoryAllocateInfo memory = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .allocationSize = needs.size,
        .memoryTypeIndex =
            device_memory_type(device, needs.memoryTypeBits, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
    };
    return memory.memoryTypeIndex != UINT32_MAX &&
           MAKE(kernels, AllocateMemory, &memory, kernels->memory) &&
           device->next.BindBufferMemory(device->handle, kernels->buffer, kernels->memory, 0) ==
               VK_SUCCESS;
}

static bool make_layouts(struct probe_kernels *kernels)
{
    const VkShaderStageFlags stage = VK_SHADER_STAGE_COMPUTE_BIT;
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC;
    const VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 2,
        .pBindings =
            (VkDescriptorSetLayoutBinding[]){{0, type, 1, stage, NULL}, {1, type, 1, stage, NULL}},
    };
    const VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &kernels->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){stage, 0, sizeof(uint32_t)},
    };
    const VkDescriptorPoolCreateInfo pool = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
        .maxSets = 1,
        .poolSizeCount = 1,
        .pPoolSizes = &(VkDescriptorPoolSize){type, 2},
    };
    return MAKE(kernels, CreateDescriptorSetLayout, &set, kernels->set_layout) &&
           MAKE(kernels, CreatePipelineLayout, &layout, kernels->layout) &&
           MAKE(kernels, CreateDescriptorPool, &pool, kernels->pool);
}

static bool make_set(struct probe_kernels *kernels)
{
    const struct device *device = kernels->device;
    const VkDescriptorSetAllocateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
        .descriptorPool = kernels->pool,
        .descriptorSetCount = 1,
        .pSetLayouts = &kernels->set_layout,
    };
    if (device->next.AllocateDescriptorSets(device->handle, &set, &kernels->set) != VK_SUCCESS)
        return false;
    const VkDescriptorBufferInfo ranges[] = {
        {kernels->buffer, bytes_of(kernels->memory_kib), SINK_BYTES},
        {kernels->buffer, 0, bytes_of(kernels->sizes[PROBE_BANDWIDTH])},
    };
    for (uint32_t binding = 0; binding < 2; binding++) {
        const VkWriteDescriptorSet write = {
            .sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
            .dstSet = kernels->set,
            .dstBinding = binding,
            .descriptorCount = 1,
            .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
            .pBufferInfo = &ranges[binding],
        };
        device->next.UpdateDescriptorSets(device->handle, 1, &write, 0, NULL);
    }
    return true;
}

static bool make_pipeline(struct probe_kernels *kernels, enum probe_kind kind,
                          const uint32_t *words, size_t size)
{
    const struct device *device = kernels->device;
    const VkShaderModuleCreateInfo code = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = words};
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .pName = "main"},
        .layout = kernels->layout,
    };
    bool ok = MAKE(kernels, CreateShaderModule, &code, info.stage.module) &&
              device->next.CreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL,
                                                  &kernels->pipelines[kind]) == VK_SUCCESS;
    device->next.DestroyShaderModule(device->handle, info.stage.module, NULL);
    return ok;
}

bool probe_kernels_build(struct probe_kernels *kernels, const struct device *device,
                         struct error *err)
{
    kernels->device = device;
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
        kernels->sizes[kind] = probe_size(kind, device->properties.deviceName);
    kernels->memory_kib = probe_memory_kib(device->properties.deviceName);
    if (!make_memory(kernels))
        return error_set(err, "the GPU has no room for %u MiB", kernels->memory_kib >> 10);
    return (make_layouts(kernels) && make_set(kernels) &&
            make_pipeline(kernels, PROBE_ARITHMETIC, ARITHMETIC, sizeof ARITHMETIC) &&
            make_pipeline(kernels, PROBE_BANDWIDTH, BANDWIDTH, sizeof BANDWIDTH)) ||
           error_set(err, "the driver did not make their pipelines");
}

void probe_kernels_free(struct probe_kernels *kernels)
{
    const struct device *device = kernels->device;
    if (!device)
        return;
    for (enum probe_kind kind = 0; kind < PROBE_KINDS; kind++)
        device->next.DestroyPipeline(device->handle, kernels->pipelines[kind], NULL);
    device->next.DestroyDescriptorPool(device->handle, kernels->pool, NULL);
    device->next.DestroyPipelineLayout(device->handle, kernels->layout, NULL);
    device->next.DestroyDescriptorSetLayout(device->handle, kernels->set_layout, NULL);
    device->next.DestroyBuffer(device->handle, kernels->buffer, NULL);
    device->next.FreeMemory(device->handle, kernels->memory, NULL);
}

static void keep_apart(const struct device *device, VkCommandBuffer commands)
{
    const VkMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT,
    };
    device->next.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                    VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, NULL, 0,
                                    NULL);
}

void probe_kernels_clear(const struct probe_kernels *kernels, VkCommandBuffer commands)
{
    kernels->device->next.CmdFillBuffer(commands, kernels->buffer, 0, VK_WHOLE_SIZE, 0);
}

void probe_kernels_bind(const struct probe_kernels *kernels, VkCommandBuffer commands,
                        enum probe_kind kind, uint64_t turn)
{
    const struct device_calls *next = &kernels->device->next;
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_COMPUTE;
    uint32_t from_kib = (uint32_t)(turn * kernels->sizes[PROBE_BANDWIDTH] % kernels->memory_kib);
    next->CmdBindPipeline(commands, point, kernels->pipelines[kind]);
    next->CmdBindDescriptorSets(commands, point, kernels->layout, 0, 1, &kernels->set, 2,
                                (uint32_t[]){0, from_kib << 10});
    next->CmdPushConstants(commands, kernels->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           sizeof(uint32_t), &kernels->sizes[kind]);
    keep_apart(kernels->device, commands);
}

void probe_kernels_run(const struct probe_kernels *kernels, VkCommandBuffer commands,
                       enum probe_kind kind)
{
    uint32_t groups = kind == PROBE_BANDWIDTH ? kernels->sizes[kind] / KIB_PER_GROUP : 1;
    kernels->device->next.CmdDispatch(commands, groups, 1, 1);
    keep_apart(kernels->device, commands);
}
