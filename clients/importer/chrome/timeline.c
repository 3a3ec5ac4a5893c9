#include "clients/importer/chrome/timeline.h"

#include <stdlib.h>

#include "clients/importer/chrome/browser.h"
#include "clients/importer/trace/stacks.h"

enum {
    MAX_PROFILES = 10000
};

static bool skip(struct chrome_timeline *timeline, const char *what)
{
    builder_tally(timeline->trace.import->builder, what, 1);
    return true;
}

static bool skip_untimed(struct chrome_timeline *timeline)
{
    return skip(timeline, "Skipped events without a length, such as instants, counters and flows");
}

static bool is_named(const struct event *event, const char *name)
{
    return view_is(view_of_buffer(&event->name), name);
}

static bool keep(struct trace *trace, const struct buffer *text, uint32_t *out, struct error *err)
{
    *out = 0;
    return text->size == 0 || trace_text(trace, view_of_buffer(text), out, err);
}

/* Ids are opaque: PyTorch mixes numbers with words, and 0 is a real device and stream. */
static bool make_key(struct chrome_timeline *timeline, const struct buffer *id, enum chrome_row row,
                     struct error *err)
{
    const struct buffer *pid = &timeline->event.pid;
    struct buffer *key = &timeline->key;
    size_t size = pid->size + id->size + 3;
    if (size >= key->capacity && !buffer_reserve(key, size))
        return error_memory(err);
    memcpy(key->bytes, view_of_buffer(pid).bytes, pid->size + 1);
    memcpy(key->bytes + pid->size + 1, view_of_buffer(id).bytes, id->size + 1);
    key->bytes[size - 1] = (char)row;
    key->size = size;
    return true;
}

static bool find_process(struct chrome_timeline *timeline, uint32_t *out, struct error *err)
{
    return trace_process(&timeline->trace, view_of_buffer(&timeline->event.pid), out, err);
}

bool chrome_find_track(struct chrome_timeline *timeline, enum chrome_row row, uint32_t *out,
                       struct error *err)
{
    struct trace *trace = &timeline->trace;
    size_t known = trace->track_count;
    if (!make_key(timeline, &timeline->event.tid, row, err) ||
        !trace_track(trace, view_of_buffer(&timeline->key), out, err))
        return false;
    if (*out < known)
        return true;
    trace->tracks[*out].id = strtoll(buffer_text(&timeline->event.tid), NULL, 10);
    return find_process(timeline, &trace->tracks[*out].process, err);
}

/* Neighbouring events mostly share their category, which is long and slow to hash. */
static bool keep_category(struct chrome_timeline *timeline, uint32_t *out, struct error *err)
{
    struct trace *trace = &timeline->trace;
    const struct buffer *category = &timeline->event.category;
    bool ok =
        view_equals(view_of_buffer(category), trace_text_at(trace, timeline->last_category)) ||
        keep(trace, category, &timeline->last_category, err);
    *out = timeline->last_category;
    return ok;
}

static bool make_style(struct chrome_timeline *timeline, struct slice_style *out, struct error *err)
{
    const struct event *event = &timeline->event;
    bool labelled = event->label.size > 0 &&
                    (event->name.size == 0 || browser_is_compilation(view_of_buffer(&event->name)));
    *out = (struct slice_style){.kind = KIND_CPU};
    return keep(&timeline->trace, &event->name, &out->name, err) &&
           keep_category(timeline, &out->category, err) &&
           (!labelled || keep(&timeline->trace, &event->label, &out->label, err));
}

static bool add_mark(struct chrome_timeline *timeline, struct mark mark, struct error *err)
{
    struct slice_style style;
    uint32_t track;
    if (!make_style(timeline, &style, err))
        return false;
    bool placed = pytorch_is_on_gpu(view_of_buffer(&timeline->event.category))
                      ? pytorch_place(timeline, &style.kind, &track, err)
                      : chrome_find_track(timeline, ROW_THREAD, &track, err);
    return placed && trace_style(&timeline->trace, style, &mark.style, err) &&
           trace_add(&timeline->trace, track, mark, err);
}

/* The key holds the id and, where that is local, the process. Categories differ by their number. */
static int64_t group_of(struct view key, uint32_t category)
{
    uint64_t hash = UINT64_C(0xCBF29CE484222325) ^ category;
    for (size_t i = 0; i < key.size; i++)
        hash = (hash * UINT64_C(0x100000001B3)) ^ (unsigned char)key.bytes[i];
    return (int64_t)hash;
}

static bool add_async(struct chrome_timeline *timeline, struct mark mark, struct error *err)
{
    const struct event *event = &timeline->event;
    struct slice_style style;
    uint32_t track;
    if (!make_style(timeline, &style, err) ||
        !chrome_find_track(timeline, ROW_ASYNC, &track, err) ||
        !make_key(timeline, &event->id, ROW_THREAD, err))
        return false;
    timeline->trace.tracks[track].async = true;
    mark.value =
        group_of(view_of_buffer(event->id_is_local ? &timeline->key : &event->id), style.category);
    return trace_async(&timeline->trace, track, style, mark, err);
}

static bool add_metadata(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    struct trace *trace = &timeline->trace;
    uint32_t index;
    if (is_named(event, "thread_name"))
        return chrome_find_track(timeline, ROW_THREAD, &index, err) &&
               keep(trace, &event->given_name, &trace->tracks[index].name, err);
    if (is_named(event, "process_name"))
        return find_process(timeline, &index, err) &&
               keep(trace, &event->given_name, &trace->processes[index].name, err);
    return !is_named(event, "process_labels") ||
           (find_process(timeline, &index, err) &&
            browser_add_page(trace, index, view_of_buffer(&event->given_name), err));
}

static bool note_start(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    struct trace *trace = &timeline->trace;
    const char *url = event->frame_urls.bytes;
    trace->origin_ns = event->start_ns;
    for (size_t i = 0; i < event->frame_pids.count; i++, url += strlen(url) + 1) {
        uint32_t process;
        if (!trace_process_numbered(trace, event->frame_pids.items[i], &process, err) ||
            !browser_add_page(trace, process, view_of(url), err))
            return false;
        trace->processes[process].inspected = true;
    }
    return true;
}

/* Without the browser's own events, the first script that a process runs must name its page. */
static bool note_url(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    struct trace *trace = &timeline->trace;
    bool in_browser =
        is_named(event, "FrameCommittedInBrowser") && event->page_pid != EVENT_NO_NUMBER;
    bool script = is_named(event, "FunctionCall");
    uint32_t process;
    if (!in_browser && !script && !is_named(event, "CommitLoad"))
        return true;
    if (in_browser ? !trace_process_numbered(trace, event->page_pid, &process, err)
                   : !find_process(timeline, &process, err))
        return false;
    return (script && trace->processes[process].page_count > 0) ||
           browser_add_page(trace, process, view_of_buffer(&event->url), err);
}

static bool add_nodes(struct trace *trace, struct stack_profile *profile,
                      const struct event_profile *piece, struct error *err)
{
    const char *name = piece->names.bytes;
    for (size_t i = 0; i < piece->ids.count; i++, name += strlen(name) + 1) {
        uint32_t text;
        if (!trace_text(trace, view_of(name), &text, err) ||
            !stacks_name_node(profile, piece->ids.items[i], text, err))
            return false;
    }
    for (size_t i = 0; i + 1 < piece->links.count; i += 2) {
        if (!stacks_link_nodes(profile, piece->links.items[i], piece->links.items[i + 1], err))
            return false;
    }
    return true;
}

static bool add_stack_samples(struct trace *trace, struct stack_profile *profile,
                              const struct event_profile *piece, struct error *err)
{
    size_t count = piece->samples.count;
    count = count < piece->deltas_ns.count ? count : piece->deltas_ns.count;
    builder_tally(trace->import->builder, "Skipped sampled stacks without a time",
                  (int64_t)(piece->samples.count - count));
    for (size_t i = 0; i < count; i++) {
        if (!stacks_add_sample(trace, profile, piece->samples.items[i], piece->deltas_ns.items[i],
                               err))
            return false;
    }
    return true;
}

/* Chunks come from the profiler's thread. Only the event that starts a profile is on the thread
 * that was sampled. */
bool chrome_add_profile(struct chrome_timeline *timeline, const struct event_profile *piece,
                        struct error *err)
{
    const struct event *event = &timeline->event;
    struct trace *trace = &timeline->trace;
    uint32_t track, index;
    if (!chrome_find_track(timeline, ROW_THREAD, &track, err) ||
        !make_key(timeline, event->id.size ? &event->id : &event->tid, ROW_THREAD, err) ||
        !dictionary_add(&timeline->profile_keys, view_of_buffer(&timeline->key), &index, err))
        return false;
    if (index == MAX_PROFILES)
        return error_limit(err, "too many sampled profiles; the limit is %d", MAX_PROFILES);
    if (index == trace->profile_count && !stacks_new_profile(trace, track, &index, err))
        return false;
    struct stack_profile *profile = &trace->profiles[index];
    if (piece->start_ns != EVENT_NO_NUMBER) {
        profile->start_ns = piece->start_ns;
        profile->track = track;
    }
    return stacks_add_chunk(trace, profile, event->start_ns, err) &&
           add_nodes(trace, profile, piece, err) && add_stack_samples(trace, profile, piece, err);
}

static bool add_instant(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    struct mark mark = {event->start_ns, event->layer_tree, .phase = MARK_INSTANT};
    if (browser_wants_instant(view_of_buffer(&event->name)))
        return add_mark(timeline, mark, err);
    if (is_named(event, "TracingStartedInBrowser"))
        return note_start(timeline, err);
    if (event->has_profile && (event->phase == 'P' || is_named(event, "CpuProfile")))
        return chrome_add_profile(timeline, &event->profile, err);
    return skip_untimed(timeline);
}

static bool add_timed(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    struct mark mark = {.start_ns = event->start_ns};
    switch (event->phase) {
    case 'X':
        mark.value = event->duration_ns;
        return mark.value == EVENT_NO_NUMBER ? skip(timeline, TRACE_UNFINISHED)
                                             : add_mark(timeline, mark, err);
    case 'B':
    case 'E':
        mark.phase = event->phase == 'B' ? MARK_BEGIN : MARK_END;
        return add_mark(timeline, mark, err);
    case 'b':
    case 'S':
        mark.phase = MARK_BEGIN;
        return add_async(timeline, mark, err);
    case 'e':
    case 'F':
        mark.phase = MARK_END;
        return add_async(timeline, mark, err);
    case 'i':
    case 'I':
    case 'P':
        return add_instant(timeline, err);
    default:
        return skip_untimed(timeline);
    }
}

bool chrome_add_event(struct chrome_timeline *timeline, struct error *err)
{
    const struct event *event = &timeline->event;
    if (event->key_order == 0)
        return true; /* {} is how some writers avoid a trailing comma */
    if (!event->phase || (event->phase != 'M' && event->start_ns == EVENT_NO_NUMBER))
        return skip(timeline, "Skipped events without a phase or a valid time");
    timeline->event_count++;
    timeline->wgpu_count += event->key_order == EVENT_KEYS_OF_WGPU_PROFILER && event->phase == 'X';
    if (event->phase == 'M')
        return add_metadata(timeline, err);
    return (event->url.size == 0 || note_url(timeline, err)) && add_timed(timeline, err);
}
