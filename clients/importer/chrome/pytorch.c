#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "clients/importer/chrome/timeline.h"

enum {
    MAX_DEVICES = 1024
};

struct pytorch_device {
    int64_t id;
    uint32_t name, process; /* 0 until known */
    double work_ns;
};

bool pytorch_is_on_gpu(struct view category)
{
    return view_is(category, "kernel") || view_is(category, "gpu_memcpy") ||
           view_is(category, "gpu_memset") || view_is(category, "gpu_user_annotation") ||
           view_is(category, "cuda_sync") || view_is(category, "Kernel") ||
           view_is(category, "Memcpy") || view_is(category, "Memset");
}

static bool find_device(struct chrome_timeline *timeline, int64_t id, struct pytorch_device **out,
                        struct error *err)
{
    for (size_t i = 0; i < timeline->device_count; i++) {
        *out = &timeline->devices[i];
        if ((*out)->id == id)
            return true;
    }
    if (timeline->device_count == MAX_DEVICES)
        return error_limit(err, "too many GPUs; the limit is %d", MAX_DEVICES);
    *out = ARRAY_PUSH(timeline->devices, timeline->device_count);
    if (!*out)
        return error_memory(err);
    (*out)->id = id;
    return true;
}

static bool name_stream(struct chrome_timeline *timeline, struct trace_track *track, bool waiting,
                        struct error *err)
{
    char name[128];
    struct view tid = view_of_buffer(&timeline->event.tid);
    snprintf(name, sizeof name, "%s%.*s%s", view_starts(tid, "stream") ? "" : "stream ",
             VIEW_QUOTED(tid), waiting ? " waits" : "");
    track->id = 0;
    return trace_text(&timeline->trace, view_of(name), &track->name, err);
}

/* A wait is drawn on a GPU's row, but it is not work, and must not become the kernels' parent. */
bool pytorch_place(struct chrome_timeline *timeline, uint32_t *kind, uint32_t *track,
                   struct error *err)
{
    const struct event *event = &timeline->event;
    struct view category = view_of_buffer(&event->category);
    bool waiting = view_is(category, "cuda_sync");
    *kind = waiting ? KIND_CPU : view_is(category, "gpu_user_annotation") ? KIND_GROUP : KIND_DRAW;
    if (!chrome_find_track(timeline, waiting ? ROW_WAITS : ROW_STREAM, track, err))
        return false;
    struct trace_track *stream = &timeline->trace.tracks[*track];
    if (!stream->name && !name_stream(timeline, stream, waiting, err))
        return false;
    if (*kind != KIND_DRAW)
        return true;
    struct pytorch_device *device;
    int64_t pid = strtoll(buffer_text(&event->pid), NULL, 10);
    if (!find_device(timeline, event->device == EVENT_NO_NUMBER ? pid : event->device, &device,
                     err))
        return false;
    timeline->has_unix_times = event->start_ns > YEAR_2001_UNIX_NS;
    device->process = stream->process;
    device->work_ns += event->duration_ns > 0 ? (double)event->duration_ns : 0;
    return true;
}

static bool read_device(struct chrome_timeline *timeline, int64_t id)
{
    struct scanner *in = &timeline->in;
    struct buffer name = {0};
    for (struct view key; scan_key(in, &key);) {
        if (view_is(key, "name"))
            event_take_text(in, &name);
        else if (view_is(key, "id"))
            id = event_take_number(in, 0);
        else
            scan_skip(in);
    }
    struct pytorch_device *device;
    bool ok = !in->failed && find_device(timeline, id, &device, in->err) &&
              trace_text(&timeline->trace, view_of_buffer(&name), &device->name, in->err);
    buffer_free(&name);
    return ok;
}

bool pytorch_read_devices(struct chrome_timeline *timeline)
{
    struct scanner *in = &timeline->in;
    bool listed = scan_enter_or_skip(in, SCAN_ARRAY);
    for (int64_t i = 0; listed && scan_item(in); i++) {
        if (scan_enter_or_skip(in, SCAN_OBJECT) && !read_device(timeline, i))
            return false;
    }
    return !in->failed;
}

static bool is_asked_for(const struct trace *trace, const struct pytorch_device *device)
{
    const char *wanted = import_setting(trace->import, "process");
    return wanted && view_is(dictionary_key(&trace->process_keys, device->process), wanted);
}

/* The one that --process names, or else the busiest. */
static const struct pytorch_device *choose_device(const struct chrome_timeline *timeline)
{
    const struct pytorch_device *best = NULL;
    for (size_t i = 0; i < timeline->device_count; i++) {
        const struct pytorch_device *device = &timeline->devices[i];
        if (device->process && is_asked_for(&timeline->trace, device))
            return device;
        if (device->process && (!best || device->work_ns > best->work_ns))
            best = device;
    }
    return best;
}

/* A run has one device, and its number differs from rank to rank. */
static bool settle_devices(struct chrome_timeline *timeline, const struct pytorch_device *chosen,
                           struct error *err)
{
    struct trace *trace = &timeline->trace;
    for (size_t i = 0; is_asked_for(trace, chosen) && i < trace->process_count; i++)
        trace->processes[i].shared = true; /* choosing a GPU keeps the CPU side */
    for (size_t i = 0; i < timeline->device_count; i++) {
        const struct pytorch_device *device = &timeline->devices[i];
        struct trace_process *process = &trace->processes[device->process];
        if (!device->process || device->process == chosen->process)
            continue;
        char name[32];
        snprintf(name, sizeof name, "GPU %" PRId64, device->id);
        if (!trace_text(trace, view_of(name), &process->name, err))
            return false;
        process->shared = false;
        process->left_out = !import_switch(trace->import, "all");
        if (process->left_out)
            builder_warn(trace->import->builder,
                         "Left out the work of %s. Choose it with --process %.40s, "
                         "or keep every GPU with --all.",
                         name, dictionary_key(&trace->process_keys, device->process).bytes);
    }
    trace->processes[chosen->process].shared = true;
    return trace_text(trace, view_of("GPU"), &trace->processes[chosen->process].name, err) &&
           (!chosen->name || builder_field(trace->import->builder, "gpu",
                                           trace_text_at(trace, chosen->name).bytes, err));
}

static bool frames_from_steps(struct trace *trace, const struct trace_track *track,
                              struct error *err)
{
    for (size_t i = 0; i < track->marks.count; i++) {
        const struct mark *mark = &track->marks.items[i];
        const struct slice_style *style = &trace->styles[mark->style];
        if (mark->phase != MARK_COMPLETE || style->kind != KIND_CPU ||
            !view_starts(trace_text_at(trace, style->name), "ProfilerStep#"))
            continue;
        if (trace->frame_count > 0)
            trace->frames[trace->frame_count - 1].end_ns = mark->start_ns;
        trace->frame_process = track->process;
        if (!trace_frame(trace,
                         (struct trace_frame){mark->start_ns, mark->start_ns + mark->value, true},
                         err))
            return false;
    }
    return true;
}

bool pytorch_interpret(struct chrome_timeline *timeline, struct error *err)
{
    struct trace *trace = &timeline->trace;
    const struct pytorch_device *chosen = choose_device(timeline);
    if (!chosen && timeline->base_unix_ns == EVENT_NO_NUMBER)
        return true;
    if (timeline->base_unix_ns != EVENT_NO_NUMBER || timeline->has_unix_times)
        trace->unix_offset_ns = timeline->has_unix_times ? 0 : timeline->base_unix_ns;
    if ((chosen && !settle_devices(timeline, chosen, err)) || !trace_pair(trace, err))
        return false;
    for (size_t i = 0; i < trace->track_count && trace->frame_count == 0; i++) {
        if (!frames_from_steps(trace, &trace->tracks[i], err))
            return false;
    }
    if (chosen && chosen->name && trace->frame_count == 0)
        builder_warn(trace->import->builder,
                     "The trace has no profiler steps, so each call counts as a frame, and a "
                     "comparison misses a change in how often a kernel runs. Record with a "
                     "schedule, and call the profiler's step() in each iteration.");
    return true;
}
