#include "clients/vulkan/recording.h"

#include <stdlib.h>

#include "clients/vulkan/layer.h"

enum {
    PASS_QUERIES = 3, /* its two ends, and the buffer's if it is the last */
    MAX_LEAD_FRAMES = 8,
};

/* ---- Timestamps ---- */

static struct lease *leases_of(const struct recording *recording)
{
    return (struct lease *)recording->leases.bytes;
}

static size_t lease_count(const struct recording *recording)
{
    return recording->leases.size / sizeof(struct lease);
}

static void release_leases(struct recording *recording)
{
    if (!lease_count(recording))
        return;
    pthread_mutex_lock(&recording->device->lock);
    for (size_t i = 0; i < lease_count(recording); i++)
        queries_release(recording->device, leases_of(recording)[i].block);
    pthread_mutex_unlock(&recording->device->lock);
}

static bool lease_block(struct recording *recording)
{
    struct device *device = recording->device;
    if (!buffer_reserve(&recording->leases, sizeof(struct lease)))
        return false;
    pthread_mutex_lock(&device->lock);
    struct block *block = queries_take(device);
    pthread_mutex_unlock(&device->lock);
    if (!block)
        return false;
    buffer_append(&recording->leases, &(struct lease){.block = block}, sizeof(struct lease));
    recording->take.next_lease = lease_count(recording);
    device->next.CmdResetQueryPool(recording->handle, block->pool, block->first, BLOCK_QUERIES);
    return true;
}

/* Both ends of a pass wait for all earlier work, so that no time counts in two passes. `room` is
 * for this query and those to follow, which keeps the reset of a new block out of their span. */
static uint32_t write_timestamp(struct recording *recording, uint32_t room)
{
    struct take *take = &recording->take;
    take->is_start_due = take->is_end_due = false;
    bool has_room =
        take->next_lease && leases_of(recording)[take->next_lease - 1].used + room <= BLOCK_QUERIES;
    if (!recording->is_timed || (!has_room && !lease_block(recording)))
        return NO_QUERY;
    struct lease *lease = &leases_of(recording)[take->next_lease - 1];
    recording->device->next.CmdWriteTimestamp(
        recording->handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, lease->block->pool,
        lease->block->first + lease->used);
    return (uint32_t)(take->next_lease - 1) * BLOCK_QUERIES + lease->used++;
}

/* ---- Passes and labels ---- */

static void add_mark(struct recording *recording, struct mark mark)
{
    buffer_append(&recording->marks, &mark, sizeof mark);
}

static void note(struct recording *recording, const struct shading *shading)
{
    if (shading && shading != recording->take.noted)
        add_mark(recording, (struct mark){.type = MARK_SHADING, .shading = shading});
    recording->take.noted = shading;
}

static uint32_t mark_end(struct recording *recording)
{
    uint32_t query = recording->device->times_passes ? write_timestamp(recording, 1) : NO_QUERY;
    add_mark(recording, (struct mark){.type = MARK_END, .query = query});
    return query;
}

static uint32_t end_transfer(struct recording *recording)
{
    if (!recording->take.is_transferring)
        return NO_QUERY;
    recording->take.is_transferring = false;
    return mark_end(recording);
}

static void enter_render_pass(struct recording *recording)
{
    struct take *take = &recording->take;
    take->is_rendering = take->has_work = true;
    take->is_suspended = false;
    take->noted = NULL;
    if (take->is_graphics_unused)
        note(recording, take->graphics);
    take->is_graphics_unused = false;
}

/* Draws are not watched, so a pass that binds nothing is taken to use what was bound before. */
static void leave_render_pass(struct recording *recording)
{
    if (!recording->take.noted)
        note(recording, recording->take.graphics);
    recording->take.is_rendering = false;
}

void recording_begin(struct recording *recording, enum pass_type pass)
{
    struct take *take = &recording->take;
    if (take->is_rendering || (pass == PASS_TRANSFER && take->is_transferring))
        return;
    const struct shading *shading = pass == PASS_DISPATCH ? take->compute : NULL;
    end_transfer(recording);
    bool is_timed = recording->device->times_passes || !take->has_work;
    add_mark(recording, (struct mark){
                            .type = MARK_BEGIN,
                            .pass = pass,
                            .query = is_timed ? write_timestamp(recording, PASS_QUERIES) : NO_QUERY,
                            .name = shading ? shading->name : NULL,
                        });
    take->has_work = true;
    take->is_transferring = pass == PASS_TRANSFER;
    take->noted = NULL;
    note(recording, shading);
    if (pass == PASS_RENDER)
        enter_render_pass(recording);
}

void recording_end(struct recording *recording)
{
    if (!recording->take.is_rendering)
        mark_end(recording);
}

/* An extension that is newer than the layer may end a pass with a command of its own. */
static void end_unseen_rendering(struct recording *recording)
{
    struct take *take = &recording->take;
    if (!take->is_rendering || !take->has_work)
        return;
    layer_warn("A render pass ended in a way that the layer does not know, so its time is lost.");
    take->is_rendering = false;
    if (!(take->is_suspended = take->is_suspending))
        add_mark(recording, (struct mark){.type = MARK_END, .query = NO_QUERY});
}

void recording_begin_rendering(struct recording *recording, VkRenderingFlags flags)
{
    end_unseen_rendering(recording);
    if (flags & VK_RENDERING_RESUMING_BIT)
        enter_render_pass(recording);
    else
        recording_begin(recording, PASS_RENDER);
    recording->take.is_suspending = flags & VK_RENDERING_SUSPENDING_BIT;
}

void recording_end_rendering(struct recording *recording)
{
    leave_render_pass(recording);
    recording->take.is_suspended = recording->take.is_suspending;
    if (!recording->take.is_suspended)
        mark_end(recording);
}

void recording_bind(struct recording *recording, VkPipelineBindPoint point,
                    const struct shading *shading)
{
    struct take *take = &recording->take;
    if (point == VK_PIPELINE_BIND_POINT_COMPUTE)
        take->compute = shading;
    if (point != VK_PIPELINE_BIND_POINT_GRAPHICS)
        return;
    take->graphics = shading;
    take->is_graphics_unused = !take->is_rendering;
    if (take->is_rendering)
        note(recording, shading);
}

static void mark_time(struct recording *recording)
{
    const struct take *take = &recording->take;
    if (!recording->device->times_passes || take->is_rendering || take->is_suspended)
        return;
    uint32_t query = write_timestamp(recording, 1);
    if (query != NO_QUERY)
        add_mark(recording, (struct mark){.type = MARK_TIME, .query = query});
}

/* A buffer may yet prove to resume a render pass, before which no timestamp may stand. So a label
 * at its head starts with the first barrier or pass. */
void recording_push(struct recording *recording, const char *label)
{
    end_transfer(recording);
    add_mark(recording, (struct mark){.type = MARK_PUSH, .name = label});
    recording->take.is_start_due = true;
    if (recording->take.has_work)
        mark_time(recording);
}

void recording_barrier(struct recording *recording)
{
    if (recording->take.is_start_due)
        mark_time(recording);
    recording->take.is_end_due = true;
}

void recording_pop(struct recording *recording)
{
    end_transfer(recording);
    if (recording->take.is_end_due)
        mark_time(recording);
    add_mark(recording, (struct mark){.type = MARK_POP});
}

/* ---- Whole buffers ---- */

static bool adopt_leases(struct recording *recording, const struct recording *secondary)
{
    if (!lease_count(secondary))
        return true;
    buffer_append(&recording->leases, secondary->leases.bytes, secondary->leases.size);
    if (recording->leases.failed)
        return false;
    pthread_mutex_lock(&recording->device->lock);
    for (size_t i = 0; i < lease_count(secondary); i++)
        leases_of(secondary)[i].block->holders++;
    pthread_mutex_unlock(&recording->device->lock);
    return true;
}

void recording_execute(struct recording *recording, struct recording *secondary)
{
    struct take *take = &recording->take;
    end_transfer(recording);
    uint32_t first_query = (uint32_t)lease_count(recording) * BLOCK_QUERIES;
    bool has_queries = adopt_leases(recording, secondary);
    const struct mark *marks = (const struct mark *)secondary->marks.bytes;
    for (size_t i = 0; i < secondary->marks.size / sizeof *marks; i++) {
        struct mark mark = marks[i];
        mark.query = has_queries && mark.query != NO_QUERY ? first_query + mark.query : NO_QUERY;
        add_mark(recording, mark);
    }
    buffer_append(&recording->secondaries, &secondary, sizeof(struct recording *));
    recording->marks.failed |= secondary->marks.failed;
    take->graphics = take->compute = NULL;
    if (secondary->take.has_work) {
        take->has_work = true;
        take->is_suspended = secondary->take.is_suspended;
    }
}

void recording_start(struct recording *recording, const VkCommandBufferBeginInfo *info)
{
    release_leases(recording);
    buffer_clear(&recording->marks);
    buffer_clear(&recording->leases);
    buffer_clear(&recording->secondaries);
    recording->take = (struct take){
        .last_query = NO_QUERY,
        .is_rendering = !recording->is_primary &&
                        info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT,
        .begun_in_frame = layer.frames.number,
    };
}

void recording_finish(struct recording *recording)
{
    struct take *take = &recording->take;
    end_unseen_rendering(recording);
    take->last_query = end_transfer(recording);
    if (recording->is_primary && take->has_work && !take->is_suspended &&
        take->last_query == NO_QUERY)
        take->last_query = write_timestamp(recording, 1);
}

void recording_free(struct recording *recording)
{
    if (!recording)
        return;
    release_leases(recording);
    buffer_free(&recording->marks);
    buffer_free(&recording->leases);
    buffer_free(&recording->secondaries);
    free(recording);
}

/* ---- Frames and arms ---- */

struct stamp recording_forecast(struct recording *recording)
{
    struct take *take = &recording->take;
    if (take->has_forecast)
        return take->forecast;
    int64_t lead = recording->lead_frames, now = layer.frames.number;
    int64_t frame = take->begun_in_frame + (lead < 0 ? recording->device->lead_frames : lead);
    take->has_forecast = true;
    return take->forecast = session_stamp(layer_session(), frame > now ? frame : now);
}

void recording_steer(struct recording *recording, bool is_spoiled)
{
    recording_forecast(recording);
    recording->take.is_steered = true;
    recording->take.is_spoiled |= is_spoiled;
}

/* The buffers of one frame may have different leads, and an engine may hand them out in any order.
 * Only those with the edited shader need a forecast, so in an experiment only they count. */
static void learn_lead(struct recording *recording, struct stamp frame)
{
    const struct take *take = &recording->take;
    int64_t lead = frame.frame - take->begun_in_frame;
    if (lead > MAX_LEAD_FRAMES)
        return;
    if (take->is_steered)
        recording->lead_frames = lead;
    if (take->is_steered || (take->has_work && !frame.experiment))
        recording->device->lead_frames = lead;
}

/* NOLINTNEXTLINE(misc-no-recursion): only as deep as the app nests its secondary buffers */
enum fit recording_submit(struct recording *recording, struct stamp frame)
{
    struct take *take = &recording->take;
    bool is_reused = take->submit_count++ > 0;
    if (!is_reused)
        learn_lead(recording, frame);

    bool is_whole = !recording->marks.failed && !recording->secondaries.failed;
    enum fit worst = take->is_spoiled || !is_whole ? FIT_SPOILED : FIT_GOOD;
    if (take->is_steered &&
        (take->forecast.experiment != frame.experiment || take->forecast.arm != frame.arm))
        worst = is_reused ? FIT_REUSED : FIT_SPOILED;
    struct recording **secondaries = (struct recording **)recording->secondaries.bytes;
    for (size_t i = 0; i < recording->secondaries.size / sizeof(struct recording *); i++) {
        enum fit fit = recording_submit(secondaries[i], frame);
        worst = fit > worst ? fit : worst;
    }
    return worst;
}
