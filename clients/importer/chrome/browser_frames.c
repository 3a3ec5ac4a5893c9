#include "clients/importer/chrome/browser_frames.h"

#include "clients/importer/chrome/browser.h"
#include "common/units.h"

#define CALLBACK "FireAnimationFrame"
#define REQUEST "RequestAnimationFrame"
#define DRAWN "DrawFrame"
#define DROPPED "DroppedFrame"

/* The callbacks of one frame run back to back. */
#define SAME_FRAME_NS NS_PER_MS

/* A page that has wanted no frame for this long is idle, and not slow. */
#define IDLE_NS (100 * NS_PER_MS)

bool browser_wants_instant(struct view name)
{
    return view_is(name, REQUEST) || view_is(name, DRAWN) || view_is(name, DROPPED) ||
           view_is(name, IMPORT_HOST_MARK);
}

/* A number that no style has, if the trace lacks the text. */
static uint32_t text_number(const struct trace *trace, const char *text)
{
    uint32_t number = UINT32_MAX;
    dictionary_find(&trace->texts, view_of(text), &number);
    return number;
}

static size_t count_named(const struct trace *trace, struct marks marks, uint32_t name)
{
    size_t count = 0;
    for (size_t i = 0; name != UINT32_MAX && i < marks.count; i++)
        count += trace->styles[marks.items[i].style].name == name;
    return count;
}

void browser_count_drawing(const struct trace *trace, size_t *counts)
{
    uint32_t callback = text_number(trace, CALLBACK), drawn = text_number(trace, DRAWN);
    for (size_t i = 0; i < trace->track_count; i++) {
        struct marks marks = trace->tracks[i].marks;
        counts[trace->tracks[i].process] +=
            count_named(trace, marks, callback) + count_named(trace, marks, drawn);
    }
}

/* The process's track with the most marks of that name, and how many it has. */
static size_t find_busiest(const struct trace *trace, uint32_t process, const char *name,
                           struct marks *out)
{
    size_t most = 0;
    for (size_t i = 0; i < trace->track_count; i++) {
        const struct trace_track *track = &trace->tracks[i];
        if (track->process != process)
            continue;
        size_t count = count_named(trace, track->marks, text_number(trace, name));
        if (count > most)
            *out = track->marks;
        most = count > most ? count : most;
    }
    return most;
}

/* Ends the frame before. Until the next begins, this one is taken to last as long. */
static bool begin_frame(struct trace *trace, int64_t start_ns, bool after_idling, struct error *err)
{
    int64_t length_ns = 0;
    if (trace->frame_count > 0) {
        struct trace_frame *last = &trace->frames[trace->frame_count - 1];
        last->end_ns = start_ns;
        last->timed = !after_idling;
        length_ns = after_idling ? 0 : start_ns - last->start_ns;
        builder_tally(trace->import->builder,
                      "Pauses in which the page was idle, left out of the frame intervals",
                      after_idling);
    }
    length_ns = length_ns > 0 && length_ns < IDLE_NS ? length_ns : IDLE_NS;
    return trace_frame(trace, (struct trace_frame){start_ns, start_ns + length_ns, false}, err);
}

static bool frames_from_callbacks(struct trace *trace, struct marks marks, struct error *err)
{
    uint32_t callback = text_number(trace, CALLBACK), request = text_number(trace, REQUEST);
    uint32_t prepaint = text_number(trace, "PrePaint");
    uint32_t layers = text_number(trace, "UpdateLayerTree"); /* PrePaint's older name */
    int64_t ended_ns = TIME_UNKNOWN, requested_ns = TIME_UNKNOWN;
    bool painted = true;
    for (size_t i = 0; i < marks.count; i++) {
        const struct mark *mark = &marks.items[i];
        uint32_t name = trace->styles[mark->style].name;
        painted = painted || name == prepaint || name == layers;
        if (name == request && requested_ns == TIME_UNKNOWN)
            requested_ns = mark->start_ns;
        if (name != callback || mark->phase != MARK_COMPLETE)
            continue;
        if (painted || mark->start_ns > ended_ns + SAME_FRAME_NS) {
            if (!begin_frame(trace, mark->start_ns, requested_ns > ended_ns + IDLE_NS, err))
                return false;
            requested_ns = TIME_UNKNOWN;
        }
        painted = false;
        ended_ns = mark->start_ns + mark->value;
    }
    return true;
}

/* By majority vote, which needs no table. */
static int64_t main_layer_tree(const struct trace *trace, struct marks marks, uint32_t drawn)
{
    int64_t tree = 0, lead = 0;
    for (size_t i = 0; i < marks.count; i++) {
        if (trace->styles[marks.items[i].style].name != drawn)
            continue;
        tree = lead == 0 ? marks.items[i].value : tree;
        lead += marks.items[i].value == tree ? 1 : -1;
    }
    return tree;
}

static bool frames_from_draws(struct trace *trace, struct marks marks, struct error *err)
{
    uint32_t drawn = text_number(trace, DRAWN), dropped = text_number(trace, DROPPED);
    int64_t tree = main_layer_tree(trace, marks, drawn), wanted_ns = TIME_UNKNOWN;
    bool idled = false;
    for (size_t i = 0; i < marks.count; i++) {
        const struct mark *mark = &marks.items[i];
        uint32_t name = trace->styles[mark->style].name;
        if ((name != drawn && name != dropped) || mark->value != tree)
            continue;
        idled = idled || mark->start_ns > wanted_ns + IDLE_NS;
        wanted_ns = mark->start_ns;
        if (name == drawn && !begin_frame(trace, mark->start_ns, idled, err))
            return false;
        idled = idled && name == dropped;
    }
    return true;
}

/* Callbacks come first, as a frame's work then starts inside it. A page that scrolls or animates
 * by CSS has few or none. */
bool browser_find_frames(struct trace *trace, uint32_t process, struct error *err)
{
    struct marks callbacks = {0}, draws = {0};
    size_t callback_count = find_busiest(trace, process, CALLBACK, &callbacks);
    size_t draw_count = find_busiest(trace, process, DRAWN, &draws);
    trace->frame_process = process;
    if (callback_count >= 2 && 2 * callback_count >= draw_count)
        return frames_from_callbacks(trace, callbacks, err);
    return draw_count < 2 || frames_from_draws(trace, draws, err);
}

static const struct mark *find_named(const struct trace *trace, struct marks marks, uint32_t name)
{
    for (size_t i = 0; name != UINT32_MAX && i < marks.count; i++) {
        if (trace->styles[marks.items[i].style].name == name)
            return &marks.items[i];
    }
    return NULL;
}

/* They are not timed, since the host has a series of them already. */
static bool frames_from_host(struct trace *trace, const struct import_host *host, struct error *err)
{
    for (size_t i = 0; i < host->frame_count; i++) {
        struct trace_frame frame = {trace->origin_ns + host->frames[i].start_ns,
                                    trace->origin_ns + host->frames[i].end_ns, false};
        if (!trace_frame(trace, frame, err))
            return false;
    }
    return true;
}

bool browser_join_host(struct trace *trace, uint32_t *process, struct error *err)
{
    const struct import_host *host = trace->import->request->host;
    uint32_t name = text_number(trace, IMPORT_HOST_MARK);
    for (size_t i = 0; i < trace->track_count; i++) {
        const struct mark *mark = find_named(trace, trace->tracks[i].marks, name);
        if (!mark)
            continue;
        *process = trace->tracks[i].process;
        trace->origin_ns = mark->start_ns - host->mark_ns;
        return frames_from_host(trace, host, err);
    }
    return error_input(err, "it holds nothing of the recorded page");
}
