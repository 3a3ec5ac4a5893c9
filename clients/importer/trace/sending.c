#include "clients/importer/trace/sending.h"

#include <stdlib.h>

#include "clients/importer/trace/clean_name.h"

static void append_name(struct view name, int64_t id, const char *otherwise, struct buffer *out)
{
    struct buffer bare = {0};
    clean_name_without_id(name, id, &bare);
    clean_name(bare.size ? view_of_buffer(&bare) : view_of(otherwise), out);
    out->failed = out->failed || bare.failed;
    buffer_free(&bare);
}

void trace_track_name(const struct trace *trace, const struct trace_track *track, bool user_timing,
                      struct buffer *out)
{
    if (track->process) {
        int64_t pid = strtoll(dictionary_key(&trace->process_keys, track->process).bytes, NULL, 10);
        append_name(trace_text_at(trace, trace->processes[track->process].name), pid, "Process",
                    out);
        buffer_append(out, "/", 1);
    }
    if (track->async)
        buffer_print(out, "%s", user_timing ? "user timing" : "async");
    else
        append_name(trace_text_at(trace, track->name), track->id, "Thread", out);
}

bool trace_series(struct trace *trace, struct series_spec spec, struct view name, uint32_t *out,
                  struct error *err)
{
    struct buffer clean = {0};
    clean_name(name, &clean);
    spec.name = buffer_text(&clean);
    spec.columns = COLUMN_STARTS | (trace->frame_count ? COLUMN_FRAMES : 0U);
    bool ok =
        clean.failed ? error_memory(err) : builder_series(trace->import->builder, &spec, out, err);
    buffer_free(&clean);
    return ok;
}

/* Samples come in order of time, so most lie in the same frame as the one before. */
static int64_t frame_at(struct trace *trace, int64_t time_ns)
{
    size_t latest = trace->latest_frame;
    if (latest < trace->frame_count && trace->frames[latest].start_ns <= time_ns &&
        time_ns < trace->frames[latest].end_ns)
        return (int64_t)latest;
    size_t low = 0, high = trace->frame_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (trace->frames[middle].start_ns <= time_ns)
            low = middle + 1;
        else
            high = middle;
    }
    trace->latest_frame = low - 1;
    return low > 0 && time_ns < trace->frames[low - 1].end_ns ? (int64_t)low - 1 : FRAME_NONE;
}

static bool from_origin(const struct trace *trace, int64_t time_ns, int64_t *out)
{
    if (!__builtin_sub_overflow(time_ns, trace->origin_ns, out) && *out >= -MODEL_MAX_VALUE &&
        *out <= MODEL_MAX_VALUE)
        return true;
    builder_tally(trace->import->builder, TRACE_OUT_OF_RANGE, 1);
    return false;
}

bool trace_sample(struct trace *trace, uint32_t series, int64_t start_ns, int64_t duration_ns,
                  struct error *err)
{
    struct sample sample = {duration_ns, TIME_UNKNOWN, frame_at(trace, start_ns), 0};
    const struct import_host *host = trace->import->request->host;
    if (host && sample.frame == FRAME_NONE)
        return true;
    if (host)
        sample.frame = host->frames[sample.frame].number;
    if (duration_ns > MODEL_MAX_VALUE) {
        builder_tally(trace->import->builder, TRACE_OUT_OF_RANGE, 1);
        return true;
    }
    return (start_ns != TIME_UNKNOWN && !from_origin(trace, start_ns, &sample.start_ns)) ||
           builder_sample(trace->import->builder, series, sample, err);
}

static int64_t earliest(struct marks marks, int64_t floor_ns, int64_t so_far_ns)
{
    for (size_t i = 0; i < marks.count; i++) {
        int64_t start_ns = marks.items[i].start_ns;
        so_far_ns = start_ns < so_far_ns && start_ns >= floor_ns ? start_ns : so_far_ns;
    }
    return so_far_ns;
}

/* A stray time, such as a 0 among Unix times, must not drag the origin away from all the rest. */
static int64_t find_origin(const struct trace *trace)
{
    struct marks most = trace->async.count > trace->readings.count ? trace->async : trace->readings;
    for (size_t i = 0; i < trace->track_count; i++)
        most = trace->tracks[i].marks.count >= most.count ? trace->tracks[i].marks : most;
    int64_t floor_ns =
        most.count ? most.items[most.count / 2].start_ns - MODEL_MAX_VALUE / 2 : INT64_MIN;

    int64_t origin_ns = stacks_earliest(trace);
    origin_ns = origin_ns >= floor_ns ? origin_ns : INT64_MAX;
    origin_ns = earliest(trace->async, floor_ns, earliest(trace->readings, floor_ns, origin_ns));
    for (size_t i = 0; i < trace->track_count; i++) {
        if (!trace->processes[trace->tracks[i].process].left_out)
            origin_ns = earliest(trace->tracks[i].marks, floor_ns, origin_ns);
    }
    return origin_ns == INT64_MAX ? 0 : origin_ns;
}

static bool send_frames(struct trace *trace, struct error *err)
{
    struct buffer track = {0};
    struct trace_track frames = {.process = trace->frame_process};
    bool ok = trace_text(trace, view_of("frames"), &frames.name, err);
    if (ok)
        trace_track_name(trace, &frames, false, &track);
    struct series_spec spec = {.kind = KIND_FRAME, .track = buffer_text(&track)};
    uint32_t series = 0;
    for (size_t i = 0; ok && i < trace->frame_count; i++) {
        const struct trace_frame *frame = &trace->frames[i];
        if (frame->timed)
            ok = (series || trace_series(trace, spec, view_of("Frame interval"), &series, err)) &&
                 trace_sample(trace, series, frame->start_ns, frame->end_ns - frame->start_ns, err);
    }
    buffer_free(&track);
    return ok;
}

static bool send_tracks(struct trace *trace, struct nester *nester, struct error *err)
{
    for (uint32_t i = 0; i < trace->track_count; i++) {
        struct marks *marks = &trace->tracks[i].marks;
        if (!nester_place(nester, *marks, &i, err) || !nester_send(nester, *marks, err))
            return false;
        free(marks->items);
        *marks = (struct marks){0};
    }
    return true;
}

static bool send_async(struct trace *trace, struct nester *nester, struct error *err)
{
    struct marks all = trace->async, placed = {all.items, 0};
    marks_sort(all, BY_GROUP);
    for (size_t first = 0, next = 0; first < all.count; first = next) {
        while (next < all.count && all.items[next].value == all.items[first].value)
            next++;
        struct marks group = {all.items + first, next - first};
        if (!marks_pair(trace, &group, err) || !nester_place(nester, group, NULL, err))
            return false;
        memmove(placed.items + placed.count, group.items, group.count * sizeof *group.items);
        placed.count += group.count;
    }
    marks_sort(placed, BY_TIME);
    return nester_send(nester, placed, err);
}

static bool send_readings(struct trace *trace, struct error *err)
{
    marks_sort(trace->readings, BY_TIME);
    for (size_t i = 0; i < trace->readings.count; i++) {
        const struct mark *mark = &trace->readings.items[i];
        double value;
        int64_t start_ns;
        memcpy(&value, &mark->value, sizeof value);
        if (from_origin(trace, mark->start_ns, &start_ns) &&
            !builder_poll(trace->import->builder, (enum state_field)mark->style, start_ns, value,
                          err))
            return false;
    }
    return true;
}

bool trace_send(struct trace *trace, struct error *err)
{
    if (!trace_pair(trace, err))
        return false;
    if (trace->origin_ns == TIME_UNKNOWN)
        trace->origin_ns = find_origin(trace);
    int64_t unix_ns;
    if (trace->unix_offset_ns != TIME_UNKNOWN &&
        !__builtin_add_overflow(trace->origin_ns, trace->unix_offset_ns, &unix_ns))
        builder_clock(trace->import->builder, unix_ns);

    struct nester nester = {.trace = trace};
    bool ok = send_frames(trace, err) && send_tracks(trace, &nester, err) &&
              send_async(trace, &nester, err) && stacks_send(trace, err) &&
              send_readings(trace, err);
    nester_free(&nester);
    return ok;
}

static bool is_named(const struct trace *trace, uint32_t process, const char *wanted)
{
    if (strspn(wanted, "0123456789") == strlen(wanted))
        return view_is(dictionary_key(&trace->process_keys, process), wanted);
    return strcasestr(trace_text_at(trace, trace->processes[process].name).bytes, wanted) != NULL;
}

static bool no_such_process(const struct trace *trace, const char *wanted, struct error *err)
{
    struct buffer choices = {0};
    for (uint32_t i = 1; i < trace->process_count && choices.size < 700; i++) {
        struct view name = trace_text_at(trace, trace->processes[i].name);
        buffer_print(&choices, "%s%.*s (%.40s)", i > 1 ? ", " : "", VIEW_QUOTED(name),
                     dictionary_key(&trace->process_keys, i).bytes);
    }
    error_input(err, "no process matches \"%.80s\"; the trace has %s", wanted,
                choices.size ? buffer_text(&choices) : "none");
    buffer_free(&choices);
    return false;
}

bool trace_choose_process(struct trace *trace, struct error *err)
{
    const char *wanted = import_setting(trace->import, "process");
    bool found = false;
    for (uint32_t i = 1; wanted && i < trace->process_count; i++) {
        bool named = is_named(trace, i, wanted);
        trace->processes[i].left_out = !named && !trace->processes[i].shared;
        found = found || named;
    }
    return !wanted || found || no_such_process(trace, wanted, err);
}
