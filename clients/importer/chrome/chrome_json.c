#include "clients/importer/chrome/chrome_json.h"

#include <inttypes.h>
#include <stdlib.h>

#include "clients/importer/chrome/browser.h"
#include "clients/importer/chrome/timeline.h"

#define EVENT_KEYS "args|cat|dur|name|ph|pid|tid|ts"

enum {
    LOOKAHEAD_BYTES = 64
};

static bool opens_event(struct view text)
{
    text.size = text.size < LOOKAHEAD_BYTES ? text.size : LOOKAHEAD_BYTES;
    for (const char *expected = "{\""; *expected; expected++) {
        text = view_trim(text);
        if (text.size == 0 || text.bytes[0] != *expected)
            return false;
        text = view_after(text, 1);
    }
    const char *quote = memchr(text.bytes, '"', text.size);
    return quote && view_among((struct view){text.bytes, (size_t)(quote - text.bytes)}, EVENT_KEYS);
}

/* Some writers do not escape names. One such event must not cost the whole file, so this looks
 * for the next, after a comma or on a new line: a name that ends in a backslash swallows its
 * comma. If there is none, the scanner stays failed, at the end of the input. */
static bool skip_damage(struct chrome_timeline *timeline, struct error *err)
{
    struct scanner *in = &timeline->in;
    struct input *input = in->input;
    if (timeline->damaged_count++ == 0)
        timeline->first_damage = *err;
    in->token = NULL;
    for (; input_need(input, LOOKAHEAD_BYTES, err); input->at++) {
        if (input_size(input) == 0)
            return true;
        bool parts = *input->at == ',' || *input->at == '\n';
        if (parts && opens_event(view_after(input_view(input), 1))) {
            input->at++;
            scan_resume(in);
            return true;
        }
    }
    return false;
}

static bool take_event(struct chrome_timeline *timeline, struct error *err)
{
    struct scanner *in = &timeline->in;
    return event_read(in, &timeline->event) && (chrome_add_event(timeline, err) || scan_blame(in));
}

/* An array may lack its closing bracket, and that is no cut. */
static bool read_events(struct chrome_timeline *timeline, bool may_stay_open, struct error *err)
{
    struct scanner *in = &timeline->in;
    for (;;) {
        if (may_stay_open && scan_peek(in) == SCAN_END)
            return true;
        bool more = scan_item(in);
        if (more ? may_stay_open && scan_peek(in) == SCAN_END : !in->failed)
            return true;
        if (more && take_event(timeline, err))
            continue;
        if (!in->malformed || in->cut_off)
            return false;
        if (!skip_damage(timeline, err))
            return in->malformed = false;
        timeline->ends_in_damage = in->failed;
        if (in->failed)
            return true;
    }
}

/* One event after another, with no brackets around them. */
static bool read_loose_events(struct chrome_timeline *timeline, struct error *err)
{
    while (scan_peek(&timeline->in) != SCAN_END) {
        if (!take_event(timeline, err))
            return false;
        if (scan_peek(&timeline->in) == SCAN_OTHER && *timeline->in.input->at == ',')
            timeline->in.input->at++;
    }
    return true;
}

static bool read_metadata(struct chrome_timeline *timeline, struct error *err)
{
    struct scanner *in = &timeline->in;
    struct buffer key = {0}, value = {0};
    bool ok = true, is_object = scan_enter_or_skip(in, SCAN_OBJECT);
    for (struct view text; ok && is_object && scan_key(in, &text); buffer_clear(&key)) {
        buffer_append(&key, text.bytes, text.size);
        event_take_text(in, &value);
        ok = in->failed ||
             browser_metadata(&timeline->trace, view_of_buffer(&key), view_of_buffer(&value), err);
    }
    buffer_free(&key);
    buffer_free(&value);
    return ok && !in->failed;
}

static void skip_system_trace(struct chrome_timeline *timeline)
{
    int64_t start = input_offset(timeline->in.input);
    if (scan_skip(&timeline->in) && input_offset(timeline->in.input) - start > LOOKAHEAD_BYTES)
        builder_warn(timeline->trace.import->builder, "Skipped the system trace inside the file.");
}

static bool read_member(struct chrome_timeline *timeline, struct view key, struct error *err)
{
    struct scanner *in = &timeline->in;
    if (view_is(key, "traceEvents"))
        return scan_enter(in, SCAN_ARRAY) && read_events(timeline, false, err);
    timeline->may_be_wgpu = false;
    if (view_is(key, "metadata"))
        return read_metadata(timeline, err);
    if (view_is(key, "deviceProperties"))
        return pytorch_read_devices(timeline);
    if (view_is(key, "systemTraceEvents"))
        skip_system_trace(timeline);
    else if (view_is(key, "baseTimeNanoseconds"))
        timeline->base_unix_ns = event_take_number(in, 0);
    else
        event_take_profile_part(in, key, &timeline->profile);
    return !in->failed;
}

static bool read_content(struct chrome_timeline *timeline, struct error *err)
{
    struct scanner *in = &timeline->in;
    struct view head;
    if (!import_head(timeline->trace.import, &head, err))
        return false;
    if (scan_head_has_key(head, "ph"))
        return read_loose_events(timeline, err);
    if (scan_peek(in) == SCAN_ARRAY)
        return scan_enter(in, SCAN_ARRAY) && read_events(timeline, true, err);
    timeline->may_be_wgpu = scan_enter(in, SCAN_OBJECT);
    for (struct view key; scan_key(in, &key);) {
        if (!read_member(timeline, key, err))
            return false;
    }
    return !in->failed || timeline->ends_in_damage;
}

/* Whole events are kept, whatever is wrong after them. */
static bool read_tolerantly(struct chrome_timeline *timeline, struct error *err)
{
    struct import *import = timeline->trace.import;
    struct scanner *in = &timeline->in;
    bool whole = read_content(timeline, err);
    if (timeline->event_count == 0 && timeline->damaged_count > 0)
        return error_of(err, ERROR_INPUT, "%s", timeline->first_damage.message);
    if (!whole && (!in->malformed || timeline->event_count == 0))
        return false;
    if (!whole && in->cut_off)
        import_cut_off(import);
    else if (!whole)
        builder_warn(import->builder, "Skipped the rest of the file, from %s", err->message);
    else if (!in->failed && scan_peek(in) != SCAN_END)
        builder_warn(import->builder, "Skipped what follows the trace, from byte %" PRId64 ".",
                     input_offset(in->input));
    if (in->control_count > 0)
        builder_warn(import->builder,
                     "Control bytes that their writer did not escape, kept as text: %" PRId64
                     ", the first at byte %" PRId64 ".",
                     in->control_count, in->first_control_offset);
    if (timeline->damaged_count > 0)
        builder_warn(import->builder, "Skipped damaged events: %" PRId64 ", the first at %.*s.",
                     timeline->damaged_count, (int)strcspn(timeline->first_damage.message, ":"),
                     timeline->first_damage.message);
    return true;
}

static bool add_top_level_profile(struct chrome_timeline *timeline, struct error *err)
{
    if (timeline->profile.samples.count == 0)
        return true;
    event_free(&timeline->event);
    timeline->event = (struct event){0};
    return chrome_add_profile(timeline, &timeline->profile, err);
}

static bool is_of_browser(const struct trace *trace)
{
    static const char *const SIGNS[] = {"CrRendererMain", "CrGpuMain", "GPUTask"};
    uint32_t text;
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        if (dictionary_find(&trace->texts, view_of(SIGNS[i]), &text))
            return true;
    }
    return false;
}

/* wgpu-profiler writes one frame at a time, where a pass that ran twice must cost twice. Some
 * programs gather many frames first; then most names repeat. */
static bool add_only_frame(struct trace *trace, struct error *err)
{
    uint32_t *counts = calloc(trace->style_count + 1, sizeof *counts);
    if (!counts)
        return error_memory(err);
    struct trace_frame frame = {INT64_MAX, INT64_MIN, false};
    size_t repeated = 0;
    for (size_t i = 0; i < trace->track_count; i++) {
        struct marks marks = trace->tracks[i].marks;
        for (const struct mark *mark = marks.items; marks.count-- > 0; mark++) {
            int64_t end_ns = mark->start_ns + mark->value + 1;
            repeated += ++counts[mark->style] == 2;
            frame.start_ns = mark->start_ns < frame.start_ns ? mark->start_ns : frame.start_ns;
            frame.end_ns = end_ns > frame.end_ns ? end_ns : frame.end_ns;
        }
    }
    free(counts);
    return repeated == 0 || 2 * repeated >= trace->style_count || trace_frame(trace, frame, err);
}

/* wgpu-profiler's files hold GPU times, and nothing says so but the shape of their events. */
static bool settle_side(struct chrome_timeline *timeline, struct error *err)
{
    struct trace *trace = &timeline->trace;
    const char *side = import_setting(trace->import, "slices");
    bool wgpu = timeline->may_be_wgpu && timeline->wgpu_count == timeline->event_count &&
                !is_of_browser(trace);
    if (!side && !wgpu)
        return true;
    if (!side)
        builder_warn(trace->import->builder,
                     "This looks like wgpu-profiler's trace, so its slices "
                     "count as GPU passes. If they are CPU time, import it with --slices cpu.");
    bool gpu = !side || view_among(view_of(side), "gpu");
    if (gpu && is_of_browser(trace))
        return error_input(err, "this trace is from a browser, whose slices are all CPU time, "
                                "GPUTask too; leave out --slices gpu");
    for (size_t i = 0; i < trace->style_count; i++) {
        if (!gpu || trace->styles[i].kind == KIND_CPU)
            trace->styles[i].kind = gpu ? KIND_PASS : KIND_CPU;
    }
    for (size_t i = 0; gpu && i < trace->track_count; i++) {
        struct trace_track *track = &trace->tracks[i];
        if (track->name || trace->processes[track->process].name)
            continue;
        track->process = 0;
        if (!trace_text(trace, view_of("GPU"), &track->name, err))
            return false;
    }
    return !wgpu || add_only_frame(trace, err);
}

static bool check_found(const struct chrome_timeline *timeline, struct error *err)
{
    if (builder_series_count(timeline->trace.import->builder) > 0)
        return true;
    if (timeline->event_count == 0)
        return error_input(err,
                           "the JSON holds no trace events, which are objects with \"ph\" and "
                           "\"ts\". If it is meant as a run file, give it \"unit\" and \"series\"");
    builder_warn(timeline->trace.import->builder,
                 "No finished slice is among its %" PRId64 " events, or in the process that was "
                 "chosen; record again with more categories, or try --all.",
                 timeline->event_count);
    return true; /* the builder refuses it, and adds what was skipped */
}

bool chrome_json_recognises(struct view head)
{
    struct view text = view_trim(head);
    if (view_starts(text, "[")) {
        text = view_trim(view_after(text, 1));
        return text.size == 0 || view_starts(text, "{") || view_starts(text, "]");
    }
    if (scan_head_has_key(head, "traceEvents"))
        return true;
    /* These may be long enough to push "traceEvents" out of the head. */
    return !scan_head_has_key(head, "unit|series|shaders|states") &&
           scan_head_has_key(head, "ph|nodes|metadata|deviceProperties|distributedInfo|otherData|"
                                   "stackFrames|systemTraceEvents|displayTimeUnit|schemaVersion");
}

bool chrome_json_read(struct import *import, struct error *err)
{
    struct chrome_timeline timeline = {
        .in = {.input = import->input, .err = err, .lenient = true},
        .profile.start_ns = EVENT_NO_NUMBER,
        .base_unix_ns = EVENT_NO_NUMBER,
    };
    struct trace *trace = &timeline.trace;
    bool ok = trace_open(trace, import, err) && read_tolerantly(&timeline, err) &&
              add_top_level_profile(&timeline, err) && pytorch_interpret(&timeline, err) &&
              settle_side(&timeline, err) && browser_interpret(trace, err) &&
              trace_send(trace, err) && check_found(&timeline, err);
    trace_close(trace);
    scan_free(&timeline.in);
    event_free(&timeline.event);
    event_profile_free(&timeline.profile);
    buffer_free(&timeline.key);
    dictionary_free(&timeline.profile_keys);
    free(timeline.devices);
    return ok;
}
