/* Notes the commands that take or tell time, and plays them on the fake's counter. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "clients/vulkan/newer.h"
#include "fake.h"

struct command {
    enum {
        WORK,
        RESET,
        WRITE,
        COPY,
        EXECUTE
    } type;
    uint32_t count; /* of microseconds, or of queries */
    struct query *queries;
    char *to;
    VkDeviceSize stride;
    VkQueryResultFlags flags;
    VkCommandBuffer secondary;
};

struct query {
    uint64_t ticks, is_available;
};

static char *contents(VkBuffer buffer)
{
    const struct object *object = object_of(buffer);
    assert(object_of(object->memory)->mapped);
    return object_of(object->memory)->mapped + object->offset;
}

static void copy_out(const struct command *copy)
{
    assert(copy->flags & VK_QUERY_RESULT_64_BIT);
    for (uint32_t i = 0; i < copy->count; i++) {
        const struct query *query = &copy->queries[i];
        uint64_t *to = (uint64_t *)(copy->to + i * copy->stride);
        assert(query->is_available || !(copy->flags & VK_QUERY_RESULT_WAIT_BIT)); /* would hang */
        if (query->is_available)
            to[0] = query->ticks;
        if (copy->flags & VK_QUERY_RESULT_WITH_AVAILABILITY_BIT)
            to[1] = query->is_available;
    }
}

void commands_run(VkCommandBuffer commands)
{
    const struct buffer *list = &object_of(commands)->commands;
    for (size_t i = 0; i < list->size / sizeof(struct command); i++) {
        const struct command *command = (const struct command *)list->bytes + i;
        switch (command->type) {
        case WORK:
            counter_spend(command->count);
            break;
        case RESET:
            memset(command->queries, 0, command->count * sizeof(struct query));
            break;
        case WRITE:
            assert(!command->queries->is_available);
            *command->queries = (struct query){counter_read(), true};
            break;
        case COPY:
            copy_out(command);
            break;
        case EXECUTE:
            commands_run(command->secondary);
            break;
        }
    }
}

static void note(VkCommandBuffer commands, struct command command)
{
    buffer_append(&object_of(commands)->commands, &command, sizeof command);
}

static void note_shading(VkCommandBuffer commands, VkPipelineBindPoint point, uint32_t count)
{
    note(commands, (struct command){WORK, .count = count * pipelines_cost_us(commands, point)});
}

static VkResult begin(VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
    buffer_free(&object_of(commands)->commands);
    return NEXT(BeginCommandBuffer)(commands, info);
}

static void dispatch_base(VkCommandBuffer commands, uint32_t from_x, uint32_t from_y,
                          uint32_t from_z, uint32_t x, uint32_t y, uint32_t z)
{
    note_shading(commands, VK_PIPELINE_BIND_POINT_COMPUTE, x * y * z);
    NEXT(CmdDispatchBase)(commands, from_x, from_y, from_z, x, y, z);
}

static void dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z)
{
    note_shading(commands, VK_PIPELINE_BIND_POINT_COMPUTE, x * y * z);
    NEXT(CmdDispatch)(commands, x, y, z);
}

static void dispatch_indirect(VkCommandBuffer commands, VkBuffer buffer, VkDeviceSize offset)
{
    const VkDispatchIndirectCommand *groups = (const void *)(contents(buffer) + offset);
    note_shading(commands, VK_PIPELINE_BIND_POINT_COMPUTE, groups->x * groups->y * groups->z);
    NEXT(CmdDispatchIndirect)(commands, buffer, offset);
}

static void draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances,
                 uint32_t first_vertex, uint32_t first_instance)
{
    note_shading(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, vertices * instances);
    NEXT(CmdDraw)(commands, vertices, instances, first_vertex, first_instance);
}

static void copy_buffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                        const VkBufferCopy *regions)
{
    for (uint32_t i = 0; i < count; i++)
        note(commands, (struct command){WORK, .count = (uint32_t)regions[i].size});
    NEXT(CmdCopyBuffer)(commands, from, to, count, regions);
}

static void barrier(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++)
        note(commands,
             (struct command){WORK, .count = (uint32_t)info->pBufferMemoryBarriers[i].size});
    NEXT(CmdPipelineBarrier2)(commands, info);
}

static void execute(VkCommandBuffer commands, uint32_t count, const VkCommandBuffer *secondaries)
{
    for (uint32_t i = 0; i < count; i++)
        note(commands, (struct command){EXECUTE, .secondary = secondaries[i]});
    NEXT(CmdExecuteCommands)(commands, count, secondaries);
}

static void reset_queries(VkCommandBuffer commands, VkQueryPool pool, uint32_t first,
                          uint32_t count)
{
    note(commands, (struct command){RESET, count, .queries = object_of(pool)->queries + first});
}

static void write_timestamp(VkCommandBuffer commands, VkPipelineStageFlagBits stage,
                            VkQueryPool pool, uint32_t query)
{
    (void)stage;
    note(commands, (struct command){WRITE, .queries = object_of(pool)->queries + query});
}

static void copy_queries(VkCommandBuffer commands, VkQueryPool pool, uint32_t first, uint32_t count,
                         VkBuffer to, VkDeviceSize offset, VkDeviceSize stride,
                         VkQueryResultFlags flags)
{
    note(commands, (struct command){COPY, count, object_of(pool)->queries + first,
                                    contents(to) + offset, stride, .flags = flags});
}

static VkResult read_queries(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                             size_t size, void *to, VkDeviceSize stride, VkQueryResultFlags flags)
{
    (void)device;
    (void)size;
    assert(flags & VK_QUERY_RESULT_WAIT_BIT);
    copy_out(&(struct command){COPY, count, object_of(pool)->queries + first, to, stride,
                               .flags = flags});
    return VK_SUCCESS;
}

static VkResult create_queries(VkDevice device, const VkQueryPoolCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkQueryPool *pool)
{
    VkResult result = NEXT(CreateQueryPool)(device, info, allocator, pool);
    struct object *object = object_of(*pool);
    free(object->queries);
    object->queries = calloc(info->queryCount, sizeof *object->queries);
    return result;
}

static VkResult bind_memory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                            VkDeviceSize offset)
{
    object_of(buffer)->memory = memory;
    object_of(buffer)->offset = offset;
    return NEXT(BindBufferMemory)(device, buffer, memory, offset);
}

static VkResult map_memory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
                           VkDeviceSize size, VkMemoryMapFlags flags, void **mapped)
{
    VkResult result = NEXT(MapMemory)(device, memory, offset, size, flags, mapped);
    object_of(memory)->mapped = (char *)*mapped - offset;
    return result;
}

const struct override COMMAND_OVERRIDES[] = {
    OVERRIDE(BeginCommandBuffer, begin),
    OVERRIDE(CmdDispatch, dispatch),
    OVERRIDE(CmdDispatchBase, dispatch_base),
    OVERRIDE(CmdDispatchIndirect, dispatch_indirect),
    OVERRIDE(CmdDraw, draw),
    OVERRIDE(CmdCopyBuffer, copy_buffer),
    OVERRIDE(CmdPipelineBarrier2, barrier),
    OVERRIDE(CmdExecuteCommands, execute),
    OVERRIDE(CmdResetQueryPool, reset_queries),
    OVERRIDE(CmdWriteTimestamp, write_timestamp),
    OVERRIDE(CmdCopyQueryPoolResults, copy_queries),
    OVERRIDE(GetQueryPoolResults, read_queries),
    OVERRIDE(CreateQueryPool, create_queries),
    OVERRIDE(BindBufferMemory, bind_memory),
    OVERRIDE(MapMemory, map_memory),
    {0},
};

/* These never reach lavapipe, which goes on with the pipeline that it had. */
static void bind_shaders(VkCommandBuffer commands, uint32_t count,
                         const VkShaderStageFlagBits *stages, const VkShaderEXT *shaders)
{
    (void)commands, (void)count, (void)stages, (void)shaders;
}

static void bind_group(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline,
                       uint32_t group)
{
    (void)commands, (void)point, (void)pipeline, (void)group;
}

static void execute_generated(VkCommandBuffer commands, VkBool32 is_preprocessed,
                              const VkGeneratedCommandsInfoEXT *info)
{
    (void)is_preprocessed, (void)info;
    note(commands, (struct command){WORK, .count = 5});
}

const struct override EXTRA_COMMANDS[] = {
    OVERRIDE(CmdBindShadersEXT, bind_shaders),
    OVERRIDE(CmdBindPipelineShaderGroupNV, bind_group),
    OVERRIDE(CmdExecuteGeneratedCommandsEXT, execute_generated),
    {0},
};
