#include <stdlib.h>

#include "clients/importer/perfetto/reader.h"
#include "common/units.h"

/* Android's interface draws only when something changes. A game draws all the time. */
#define INTERFACE_FRAMES "DrawFrames|DrawFrame"
#define PRESENTS                                                                                   \
    "eglSwapBuffers|eglSwapBuffersWithDamageKHR|QueuePresentKHR|vkQueuePresentKHR|glXSwapBuffers"

#define IDLE_NS (100 * NS_PER_MS)

enum sign {
    SIGN_NONE,
    SIGN_PRESENT,
    SIGN_INTERFACE,
    SIGN_COUNT,
};

struct beat {
    const struct trace_track *track;
    enum sign sign;
    size_t count;
};

static struct beat beat_of(const struct trace_track *track, const unsigned char *signs)
{
    size_t counts[SIGN_COUNT] = {0};
    for (size_t i = 0; i < track->marks.count; i++)
        counts[signs[track->marks.items[i].style]] += track->marks.items[i].phase == MARK_COMPLETE;
    enum sign sign = counts[SIGN_INTERFACE] ? SIGN_INTERFACE : SIGN_PRESENT;
    return (struct beat){track, sign, counts[sign]};
}

/* The compositor presents too, for everyone. */
static struct beat find_beat(const struct trace *trace, const unsigned char *signs)
{
    struct beat best = {0};
    for (size_t i = 0; i < trace->track_count; i++) {
        const struct trace_process *process = &trace->processes[trace->tracks[i].process];
        if (process->left_out || view_is(trace_text_at(trace, process->name), "surfaceflinger"))
            continue;
        struct beat beat = beat_of(&trace->tracks[i], signs);
        best = beat.count > best.count ? beat : best;
    }
    return best;
}

static bool add_frames(struct trace *trace, struct beat beat, const unsigned char *signs,
                       struct error *err)
{
    const struct mark *last = NULL;
    for (size_t i = 0; i < beat.track->marks.count; i++) {
        const struct mark *mark = &beat.track->marks.items[i];
        if (mark->phase != MARK_COMPLETE || signs[mark->style] != beat.sign ||
            (last && mark->start_ns - last->start_ns < last->value))
            continue;
        if (last) {
            bool idle = beat.sign == SIGN_INTERFACE &&
                        mark->start_ns - last->start_ns - last->value > IDLE_NS;
            builder_tally(trace->import->builder,
                          "Pauses in which the app was idle, left out of the frame intervals",
                          idle);
            if (!trace_frame(trace, (struct trace_frame){last->start_ns, mark->start_ns, !idle},
                             err))
                return false;
        }
        last = mark;
    }
    trace->frame_process = beat.track->process;
    return true;
}

bool perfetto_find_frames(struct trace *trace, struct error *err)
{
    unsigned char *signs = calloc(trace->style_count + 1, 1);
    if (!signs)
        return error_memory(err);
    for (size_t i = 0; i < trace->style_count; i++) {
        struct view name = trace_text_at(trace, trace->styles[i].name);
        signs[i] = view_among(name, PRESENTS)           ? SIGN_PRESENT
                   : view_among(name, INTERFACE_FRAMES) ? SIGN_INTERFACE
                                                        : SIGN_NONE;
    }
    struct beat beat = find_beat(trace, signs);
    bool ok = beat.count < 2 || add_frames(trace, beat, signs, err);
    free(signs);
    return ok;
}
