#include "clients/importer/trace/slices.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "clients/importer/trace/sending.h"
#include "common/names.h"

/* Within this bound, sums and differences of times cannot overflow. It is 146 years. */
#define MAX_TIME_NS (INT64_MAX / 2)

bool trace_open(struct trace *trace, struct import *import, struct error *err)
{
    *trace = (struct trace){
        .import = import,
        .origin_ns = TIME_UNKNOWN,
        .unix_offset_ns = TIME_UNKNOWN,
    };
    uint32_t zero;
    if (!trace_text(trace, view_of(""), &zero, err) ||
        !trace_process(trace, (struct view){"", 1}, &zero, err))
        return false;
    trace->processes[0].shared = true;
    return true;
}

void trace_close(struct trace *trace)
{
    for (size_t i = 0; i < trace->process_count; i++)
        free(trace->processes[i].pages);
    for (size_t i = 0; i < trace->track_count; i++)
        free(trace->tracks[i].marks.items);
    stacks_free(trace);
    free(trace->processes);
    free(trace->tracks);
    free(trace->styles);
    free(trace->async.items);
    free(trace->frames);
    free(trace->readings.items);
    dictionary_free(&trace->texts);
    dictionary_free(&trace->process_keys);
    dictionary_free(&trace->track_keys);
    dictionary_free(&trace->style_keys);
}

static bool add_within(struct dictionary *dictionary, struct view key, const char *what,
                       uint32_t limit, uint32_t *out, struct error *err)
{
    if (!dictionary_add(dictionary, key, out, err))
        return false;
    if (*out < limit && dictionary->key_bytes <= TRACE_MAX_TEXT_BYTES)
        return true;
    return error_limit(err,
                       "too many distinct %s; the limit is %" PRIu32 ", and %d MiB of text. "
                       "Keep counters and ids out of names, or record for a shorter time",
                       what, limit, TRACE_MAX_TEXT_BYTES >> 20);
}

bool trace_text(struct trace *trace, struct view text, uint32_t *out, struct error *err)
{
    return add_within(&trace->texts, text, "names", TRACE_MAX_TEXTS, out, err);
}

bool trace_style(struct trace *trace, struct slice_style style, uint32_t *out, struct error *err)
{
    if (!add_within(&trace->style_keys, DICTIONARY_KEY(style), "names", TRACE_MAX_TEXTS, out, err))
        return false;
    if (*out < trace->style_count)
        return true;
    if (!ARRAY_PUSH(trace->styles, trace->style_count))
        return error_memory(err);
    trace->styles[*out] = style;
    return true;
}

bool trace_process(struct trace *trace, struct view pid, uint32_t *out, struct error *err)
{
    return add_within(&trace->process_keys, pid, "processes", TRACE_MAX_TRACKS, out, err) &&
           (*out < trace->process_count || ARRAY_PUSH(trace->processes, trace->process_count) ||
            error_memory(err));
}

bool trace_process_numbered(struct trace *trace, int64_t pid, uint32_t *out, struct error *err)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, pid);
    return trace_process(trace, view_of(digits), out, err);
}

bool trace_track(struct trace *trace, struct view any_key, uint32_t *out, struct error *err)
{
    return add_within(&trace->track_keys, any_key, "tracks", TRACE_MAX_TRACKS, out, err) &&
           (*out < trace->track_count || ARRAY_PUSH(trace->tracks, trace->track_count) ||
            error_memory(err));
}

bool trace_count_mark(struct trace *trace, struct error *err)
{
    return ++trace->mark_count <= TRACE_MAX_MARKS ||
           error_limit(err,
                       "too many events; the limit is %d, so record for a shorter time or "
                       "with fewer categories",
                       TRACE_MAX_MARKS);
}

static bool push(struct trace *trace, struct marks *marks, struct mark mark, struct error *err)
{
    int64_t duration_ns = mark.phase == MARK_COMPLETE ? mark.value : 0;
    if (duration_ns < 0) {
        builder_tally(trace->import->builder, "Skipped slices that end before they start", 1);
        return true;
    }
    if (mark.start_ns < -MAX_TIME_NS || mark.start_ns > MAX_TIME_NS ||
        duration_ns > MODEL_MAX_VALUE) {
        builder_tally(trace->import->builder, TRACE_OUT_OF_RANGE, 1);
        return true;
    }
    if (!trace_count_mark(trace, err))
        return false;
    struct mark *added = ARRAY_PUSH(marks->items, marks->count);
    if (!added)
        return error_memory(err);
    *added = mark;
    added->order = trace->mark_count & 0x3FFFFFFF;
    return true;
}

bool trace_add(struct trace *trace, uint32_t track, struct mark mark, struct error *err)
{
    return push(trace, &trace->tracks[track].marks, mark, err);
}

bool trace_async(struct trace *trace, uint32_t track, struct slice_style style, struct mark mark,
                 struct error *err)
{
    style.track = track;
    return trace_style(trace, style, &mark.style, err) && push(trace, &trace->async, mark, err);
}

bool trace_frame(struct trace *trace, struct trace_frame frame, struct error *err)
{
    struct trace_frame *added = ARRAY_PUSH(trace->frames, trace->frame_count);
    if (!added)
        return error_memory(err);
    *added = frame;
    return true;
}

/* A reading is kept as an instant whose style is the field, so that it sorts like the rest. */
bool trace_reading(struct trace *trace, enum state_field field, int64_t start_ns, double value,
                   struct error *err)
{
    struct error ignored;
    if (!reading_check(&(struct reading){0, TIME_UNKNOWN, value, field}, &ignored)) {
        builder_tally(trace->import->builder, "Skipped state readings with impossible values", 1);
        return true;
    }
    struct mark mark = {.start_ns = start_ns, .style = field, .phase = MARK_INSTANT};
    memcpy(&mark.value, &value, sizeof value);
    return push(trace, &trace->readings, mark, err);
}
