/* recording: what the layer knows of one command buffer. While the app records it, this writes
 * timestamps around its passes and keeps a list of marks, which each submit turns into spans.
 * The app lets one thread at a time record a buffer, and that guards its recording too.
 *
 * Timestamps are written only outside render passes. So a block of queries can always be reset
 * where it is first needed, and multiview never makes one timestamp fill several queries. */
#ifndef GEAR_VULKAN_RECORDING_H
#define GEAR_VULKAN_RECORDING_H
#include "clients/hook/session.h"
#include "clients/vulkan/device.h"
#include "common/buffer.h"

#define NO_QUERY UINT32_MAX

/* What a pipeline runs. It must keep its address and contents for as long as the process lasts. */
struct shading {
    const char *name; /* for a dispatch: the pipeline's, from the lexicon; or NULL */
    const struct gear_shader_options *shaders;
    size_t shader_count;
};

enum pass_type {
    PASS_RENDER,
    PASS_DISPATCH,
    PASS_RAYS,
    PASS_BUILD,
    PASS_GENERATED, /* commands that the GPU wrote, and that may bind any shaders */
    PASS_TRANSFER,  /* copies, blits and clears that follow one another */
    PASS_TYPES,
};

enum mark_type {
    MARK_PUSH, /* a label */
    MARK_POP,
    MARK_TIME,  /* between passes, where a label starts or ends */
    MARK_BEGIN, /* a pass */
    MARK_SHADING,
    MARK_END,
};

struct mark {
    enum mark_type type;
    enum pass_type pass;
    uint32_t query; /* the index of its lease times BLOCK_QUERIES, plus its place there */
    const char *name;
    const struct shading *shading;
};

struct lease {
    struct block *block;
    uint32_t used;
};

/* All that is forgotten when the buffer is begun again. */
struct take {
    uint32_t last_query;
    size_t next_lease; /* 1 + the index of the lease that has room, or 0 */
    bool is_rendering, is_suspending, is_suspended, is_transferring, has_work;
    bool is_start_due; /* of a label that could not be timed where it began */
    bool is_end_due;   /* a barrier has come since the last timestamp */
    const struct shading *graphics, *compute;
    const struct shading *noted; /* the last in this pass */
    bool is_graphics_unused;     /* it was bound after the last render pass */

    int64_t begun_in_frame;
    bool has_forecast;
    struct stamp forecast;
    bool is_steered, is_spoiled;
    _Atomic uint32_t submit_count;
};

struct recording {
    VkCommandBuffer handle;
    struct device *device;
    bool is_primary, is_timed;
    _Atomic(const char *) name;
    _Atomic int64_t lead_frames; /* from its last steered recording to that one's submit, or -1 */

    struct buffer marks, leases, secondaries;
    struct take take;
};

/* Never NULL for a buffer of a timed device. */
struct recording *recording_of(VkCommandBuffer handle);

/* ---- For whoever binds pipelines ---- */

/* Call it at every bind. `shading` is NULL if it is not known. */
void recording_bind(struct recording *recording, VkPipelineBindPoint point,
                    const struct shading *shading);

/* The frame in which the buffer is likely to be submitted, judging by the last time. It stays the
 * same until the buffer is begun again. */
struct stamp recording_forecast(struct recording *recording);

/* Says that a pipeline was chosen by the forecast's experiment and arm, even if that is none. The
 * buffer's readings then count as lost in a frame of any other. With `is_spoiled` they always do.
 */
void recording_steer(struct recording *recording, bool is_spoiled);

/* ---- For the other commands ---- */

void recording_start(struct recording *recording, const VkCommandBufferBeginInfo *info);
void recording_free(struct recording *recording);
void recording_finish(struct recording *recording);
void recording_push(struct recording *recording, const char *label);
void recording_pop(struct recording *recording);
void recording_barrier(struct recording *recording); /* before the command */

/* Call the first before the command, and the second after it. A transfer ends by itself. */
void recording_begin(struct recording *recording, enum pass_type pass);
void recording_end(struct recording *recording);

/* Likewise for a render pass. One that is not dynamic has no flags. */
void recording_begin_rendering(struct recording *recording, VkRenderingFlags flags);
void recording_end_rendering(struct recording *recording);

/* Call it before the command. */
void recording_execute(struct recording *recording, struct recording *secondary);

/* Whether a buffer's work is what its frame's stamp says. */
enum fit {
    FIT_GOOD,
    FIT_SPOILED,
    FIT_REUSED, /* it was recorded for another arm, and has been submitted before */
};

/* Call it once for each submit. */
enum fit recording_submit(struct recording *recording, struct stamp frame);

#endif
