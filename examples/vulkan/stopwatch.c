#include "stopwatch.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum {
    MARKS = 2 * PASS_COUNT, /* in each frame */
};

static uint32_t first_query(uint64_t frame)
{
    return (uint32_t)(frame % FRAMES_IN_FLIGHT) * MARKS;
}

void stopwatch_open(struct stopwatch *watch, const struct gpu *gpu, const char *path)
{
    *watch = (struct stopwatch){.path = path};
    if (!path)
        return;
    if (!gpu->timestamp_bits)
        die("%s has no timestamps", gpu->properties.deviceName);
    if (!(watch->file = fopen(path, "w")))
        die("cannot write %s: %s", path, strerror(errno));
    fputs("frame,total_ns", watch->file);
    for (int pass = 0; pass < PASS_COUNT; pass++)
        fprintf(watch->file, ",%s_ns", PASS_NAMES[pass]);
    fputc('\n', watch->file);

    const VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
        .queryType = VK_QUERY_TYPE_TIMESTAMP,
        .queryCount = FRAMES_IN_FLIGHT * MARKS,
    };
    CHECK(vkCreateQueryPool(gpu->device, &info, NULL, &watch->queries));
}

void stopwatch_close(struct stopwatch *watch, const struct gpu *gpu)
{
    if (!watch->file)
        return;
    vkDestroyQueryPool(gpu->device, watch->queries, NULL);
    if (ferror(watch->file) || fclose(watch->file) != 0)
        die("cannot write %s: %s", watch->path, strerror(errno));
}

void stopwatch_reset(const struct stopwatch *watch, VkCommandBuffer commands, uint64_t frame)
{
    if (watch->file)
        vkCmdResetQueryPool(commands, watch->queries, first_query(frame), MARKS);
}

void stopwatch_mark(const struct stopwatch *watch, VkCommandBuffer commands, uint64_t frame,
                    enum pass pass, bool is_end)
{
    if (watch->file)
        vkCmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, watch->queries,
                            first_query(frame) + 2 * pass + is_end);
}

/* A counter of fewer than 64 bits may have wrapped between the two. */
static double elapsed_ns(const struct gpu *gpu, uint64_t from, uint64_t to)
{
    uint64_t ticks = (to - from) & UINT64_MAX >> (64 - gpu->timestamp_bits);
    return (double)ticks * gpu->properties.limits.timestampPeriod;
}

void stopwatch_write(const struct stopwatch *watch, const struct gpu *gpu, uint64_t frame)
{
    if (!watch->file)
        return;
    uint64_t ticks[MARKS];
    CHECK(vkGetQueryPoolResults(gpu->device, watch->queries, first_query(frame), MARKS,
                                sizeof ticks, ticks, sizeof *ticks,
                                VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT));
    fprintf(watch->file, "%" PRIu64 ",%.0f", frame, elapsed_ns(gpu, ticks[0], ticks[MARKS - 1]));
    for (int mark = 0; mark < MARKS; mark += 2)
        fprintf(watch->file, ",%.0f", elapsed_ns(gpu, ticks[mark], ticks[mark + 1]));
    fputc('\n', watch->file);
}
