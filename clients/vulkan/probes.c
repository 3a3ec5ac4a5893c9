#include "clients/vulkan/probes.h"

#include <stdlib.h>

#include "clients/hook/probe_rounds.h"
#include "clients/vulkan/layer.h"
#include "clients/vulkan/probe_kernels.h"
#include "clients/vulkan/readback.h"

enum {
    MOST_UNFIT_FRAMES = 256 /* in a row, before a warning */
};

/* One errand. */
struct outing {
    struct probes *probes;
    struct probe_round *round; /* NULL for the warm-up */
    uint64_t turn;
};

struct probes {
    struct device *device;
    struct probe_kernels kernels; /* fixed once they are ready */
    bool was_tried;

    /* The device's lock guards the rest. */
    bool is_ready, is_warm;
    struct probe_rounds rounds;
    struct outing outings[PROBE_MOST_ROUNDS];
    uint64_t turns;
    const struct queue *queue; /* of those in flight; its barriers keep them apart */
    unsigned in_flight, unfit_frames;
};

struct probes *probes_new(struct device *device)
{
    struct probes *probes = calloc(1, sizeof *probes);
    if (!probes)
        return NULL;
    probes->device = device;
    probes->rounds.session = layer_session();
    probes->rounds.plan.seed = session_seed(layer_session());
    return probes;
}

void probes_free(struct probes *probes)
{
    if (probes)
        probe_kernels_free(&probes->kernels);
    free(probes);
}

void probes_step(struct probes *probes)
{
    if (!probes || probes->was_tried)
        return;
    struct device *device = probes->device;
    pthread_mutex_lock(&device->lock);
    probes->was_tried = probes->rounds.plan.frames > 0;
    bool own_clock = !device->clock.is_calibrated;
    pthread_mutex_unlock(&device->lock);
    if (!probes->was_tried)
        return;
    struct error err;
    if (!probe_kernels_build(&probes->kernels, device, &err)) {
        error_prepend(&err, "The probes cannot run, so the GPU's state is unknown");
        layer_warn(err.message);
        return;
    }
    pthread_mutex_lock(&device->lock);
    probe_rounds_name(&probes->rounds, device->properties.deviceName, own_clock);
    probes->is_ready = true;
    pthread_mutex_unlock(&device->lock);
}

static void prepare(void *context, VkCommandBuffer commands, unsigned kind)
{
    const struct outing *outing = context;
    if (!outing->round && kind == 0)
        probe_kernels_clear(&outing->probes->kernels, commands);
    probe_kernels_bind(&outing->probes->kernels, commands, kind, outing->turn);
}

static void record(void *context, VkCommandBuffer commands, unsigned kind)
{
    const struct outing *outing = context;
    probe_kernels_run(&outing->probes->kernels, commands, kind);
}

static void done(void *context, const struct probe_interval *took)
{
    const struct outing *outing = context;
    struct probes *probes = outing->probes;
    probes->in_flight--;
    probes->is_warm |= took[0].duration_ns != GEAR_LOST;
    for (enum probe_kind kind = 0; outing->round && kind < PROBE_KINDS; kind++)
        probe_rounds_took(&probes->rounds, outing->round, kind, took[kind]);
}

/* A driver may compile a shader when it first runs, which would be no guide to the probes' cost.
 * So the first errand, which also clears their memory, is no round of the plan. */
static struct outing *draw(struct probes *probes, const struct queue *queue, struct stamp frame)
{
    bool is_fit = (queue->flags & VK_QUEUE_COMPUTE_BIT) && queue->timestamp_bits > 0;
    probes->unfit_frames = is_fit ? 0 : probes->unfit_frames + 1;
    if (probes->unfit_frames == MOST_UNFIT_FRAMES)
        layer_warn("The probes cannot run: frames end on a queue that cannot time a dispatch.");
    bool can = probes->is_ready && is_fit && probes->in_flight < PROBE_MOST_ROUNDS &&
               (probes->in_flight == 0 || (probes->is_warm && queue == probes->queue));
    struct probe_round *round = probe_rounds_draw(&probes->rounds, frame, can && probes->is_warm);
    if (!round && (probes->is_warm || !can))
        return NULL;
    probes->queue = queue;
    probes->in_flight++;
    struct outing *outing = &probes->outings[round ? round - probes->rounds.ring : 0];
    *outing = (struct outing){probes, round, probes->turns++};
    return outing;
}

void probes_frame_end(struct probes *probes, struct queue *queue, struct stamp frame)
{
    if (!probes)
        return;
    pthread_mutex_lock(&probes->device->lock);
    struct outing *outing = draw(probes, queue, frame);
    pthread_mutex_unlock(&probes->device->lock);
    if (outing)
        readback_run(queue, &(struct errand){PROBE_KINDS, outing, prepare, record, done});
}

void probes_gpu_time(struct probes *probes, struct probe_interval work)
{
    if (probes)
        probe_rounds_earn(&probes->rounds, work);
}
