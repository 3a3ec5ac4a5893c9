#include "clients/importer/core/decimal.h"
#include "clients/importer/perfetto/reader.h"

/* Android numbers these by frame or by fence, from 1. */
static const char *const NUMBERED[] = {
    "Choreographer#doFrame",      "DrawFrames",
    "waiting for GPU completion", "waiting for HWC release",
    "waiting for presentFence",   "Trace GPU completion fence",
    "Trace HWC release fence",
};

enum {
    ID_DIGITS = 5, /* sizes such as 4096 have fewer */
};

struct line {
    char phase;
    int64_t pid, tid, time_ns;
    struct view rest; /* after the process id */
};

static struct view last_part(struct view text)
{
    struct view part = text;
    while (text.size > 0)
        part = view_take_part(&text, '|');
    return part;
}

static size_t id_digits_for(struct view name)
{
    for (size_t i = 0; i < COUNT_OF(NUMBERED); i++) {
        if (view_starts(name, NUMBERED[i]))
            return 1;
    }
    return ID_DIGITS;
}

/* Without this, most slices of a system trace would each be a series of their own. */
static void append_without_ids(struct view name, struct buffer *out)
{
    size_t id_digits = id_digits_for(name), kept = 0;
    for (size_t at = 0, end; at < name.size; at = end + 1) {
        for (end = at; view_starts_with_digit(view_after(name, end));)
            end++;
        bool apart = at > 0 && strchr(" #=:(", name.bytes[at - 1]) &&
                     (end == name.size || strchr(" ,)", name.bytes[end]));
        if (end - at < id_digits || !apart)
            continue;
        buffer_append(out, name.bytes + kept, at - kept - (name.bytes[at - 1] == ' '));
        kept = end;
    }
    buffer_append(out, name.bytes + kept, name.size - kept);
}

static bool make_style(struct perfetto *reader, struct view name, struct slice_style *out,
                       struct error *err)
{
    *out = (struct slice_style){.kind = KIND_CPU};
    if (name.size == 0)
        return true;
    buffer_clear(&reader->scratch);
    append_without_ids(name, &reader->scratch);
    return reader->scratch.failed
               ? error_memory(err)
               : trace_text(&reader->trace, view_of_buffer(&reader->scratch), &out->name, err);
}

static bool add_on_thread(struct perfetto *reader, const struct line *line, struct error *err)
{
    bool begins = line->phase == 'B';
    struct mark mark = {line->time_ns, .phase = begins ? MARK_BEGIN : MARK_END};
    struct perfetto_row_facts *row;
    struct slice_style style;
    uint32_t track;
    if (!perfetto_row(&reader->tracks, PERFETTO_ROW_THREAD, (uint64_t)line->tid, &row, err))
        return false;
    row->pid = row->pid ? row->pid : line->pid;
    return make_style(reader, begins ? line->rest : view_of(""), &style, err) &&
           trace_style(&reader->trace, style, &mark.style, err) &&
           perfetto_row_track(&reader->tracks, row, &reader->trace, &track, err) &&
           trace_add(&reader->trace, track, mark, err);
}

/* S and F give a name and a cookie. G gives a track, a name and a cookie; H may omit the name. */
static bool add_async(struct perfetto *reader, struct line *line, struct error *err)
{
    bool begins = line->phase == 'S' || line->phase == 'G';
    struct view first = view_take_part(&line->rest, '|'), cookie = last_part(line->rest);
    struct view name = line->phase == 'G' ? view_take_part(&line->rest, '|') : first;
    struct mark mark = {line->time_ns,
                        perfetto_group(perfetto_group(line->pid << 8, first), cookie),
                        .phase = begins ? MARK_BEGIN : MARK_END};
    struct slice_style style;
    uint32_t track;
    return make_style(reader, begins ? name : view_of(""), &style, err) &&
           perfetto_async_track(&reader->tracks, line->pid, &reader->trace, &track, err) &&
           trace_async(&reader->trace, track, style, mark, err);
}

static bool add_count(struct perfetto *reader, struct line *line, struct error *err)
{
    struct decimal value;
    uint32_t sensor;
    if (!perfetto_counter_sensor(&reader->sensors, view_take_part(&line->rest, '|'), &sensor, err))
        return false;
    if (!sensor || !decimal_parse(view_take_part(&line->rest, '|'), &value))
        return perfetto_skip(reader, PERFETTO_UNTIMED);
    return perfetto_sense(&reader->sensors, &reader->trace, sensor, line->time_ns,
                          decimal_real(value), err);
}

/* "B|pid|name". An end needs no more than its letter. */
static bool parse(struct view text, struct line *line)
{
    while (text.size > 0 && (text.bytes[text.size - 1] == '\n' || !text.bytes[text.size - 1]))
        text.size--;
    struct view phase = view_take_part(&text, '|');
    struct decimal pid;
    if (phase.size != 1)
        return false;
    bool has_pid = decimal_parse(view_take_part(&text, '|'), &pid) &&
                   decimal_whole(pid, &line->pid) && line->pid >= 0 && line->pid <= UINT32_MAX;
    line->pid = has_pid ? line->pid : 0;
    line->phase = phase.bytes[0];
    line->rest = text;
    return has_pid || line->phase == 'E';
}

bool perfetto_atrace(struct perfetto *reader, int64_t tid, int64_t time_ns, struct view text,
                     struct error *err)
{
    struct line line = {.tid = tid, .time_ns = time_ns};
    switch (parse(text, &line) ? line.phase : '?') {
    case 'B':
    case 'E':
        return add_on_thread(reader, &line, err);
    case 'S':
    case 'F':
    case 'G':
    case 'H':
        return add_async(reader, &line, err);
    case 'C':
        return add_count(reader, &line, err);
    default:
        return perfetto_skip(reader, PERFETTO_UNTIMED);
    }
}
