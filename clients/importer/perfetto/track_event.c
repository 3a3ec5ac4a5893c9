#include "clients/importer/chrome/browser.h"
#include "clients/importer/perfetto/reader.h"

enum {
    EVENT_DELTA_US = 1,
    EVENT_CATEGORY_IIDS = 3,
    EVENT_ARGUMENTS = 4,
    EVENT_LEGACY = 6,
    EVENT_TYPE = 9,
    EVENT_NAME_IID = 10,
    EVENT_TRACK = 11,
    EVENT_ABSOLUTE_US = 16,
    EVENT_CATEGORIES = 22,
    EVENT_NAME = 23,
    EVENT_COUNT = 30,
    EVENT_REAL_COUNT = 44,

    LEGACY_NAME_IID = 1,
    LEGACY_PHASE = 2,
    LEGACY_DURATION_US = 3,
    LEGACY_UNSCOPED_ID = 6,
    LEGACY_SCOPE = 7,
    LEGACY_LOCAL_ID = 10,
    LEGACY_GLOBAL_ID = 11,
    LEGACY_PID = 18,
    LEGACY_TID = 19,
};

struct track_event {
    struct proto fields, legacy;
    char phase; /* as in JSON */
    int64_t time_ns;
    struct perfetto_row_facts *row;
};

static char phase_of(const struct track_event *event)
{
    static const char TYPES[] = "?BEiC";
    uint64_t type = proto_number(&event->fields, EVENT_TYPE);
    if (type > 0 && type < sizeof TYPES - 1)
        return TYPES[type];
    return (char)(proto_number(&event->legacy, LEGACY_PHASE) & 0x7F);
}

/* Old writers put the time in the event, mostly as a step from the one before. */
static bool find_time(struct perfetto *reader, struct track_event *event)
{
    uint64_t time_us = proto_number(&event->fields, EVENT_ABSOLUTE_US);
    if (proto_has_number(&event->fields, EVENT_DELTA_US)) {
        if (!reader->sequence->whole)
            return !perfetto_skip(reader, PERFETTO_NO_TIME);
        reader->sequence->latest_us += proto_number(&event->fields, EVENT_DELTA_US);
        time_us = reader->sequence->latest_us;
    } else if (!time_us) {
        return perfetto_packet_time(reader, &event->time_ns);
    }
    return perfetto_clocks_convert(&reader->clocks,
                                   (struct perfetto_clock_id){.id = PERFETTO_MONOTONIC},
                                   time_us * 1000, &event->time_ns);
}

/* Chrome gives its legacy events the track 0, though they belong to the thread that wrote them. */
static bool find_row(struct perfetto *reader, struct track_event *event, struct error *err)
{
    const struct perfetto_sequence *sequence = reader->sequence;
    const struct proto *legacy = &event->legacy;
    uint64_t uuid = proto_number(&event->fields, EVENT_TRACK);
    bool global = proto_has_number(&event->fields, EVENT_TRACK) && legacy->whole.size == 0;
    uuid = uuid || global ? uuid : sequence->default_track;
    if (!uuid && !global && sequence->tid
            ? !perfetto_writer_row(&reader->tracks, sequence->pid, sequence->tid, &event->row, err)
            : !perfetto_row(&reader->tracks, PERFETTO_ROW_TRACK, uuid, &event->row, err))
        return false;
    int64_t pid = (int64_t)proto_number(legacy, LEGACY_PID);
    int64_t tid = (int64_t)proto_number(legacy, LEGACY_TID);
    return (!pid && !tid) ||
           perfetto_writer_row(&reader->tracks,
                               pid ? pid : perfetto_row_pid(&reader->tracks, event->row), tid,
                               &event->row, err);
}

static uint64_t name_iid(const struct track_event *event)
{
    uint64_t iid = proto_number(&event->fields, EVENT_NAME_IID);
    return iid ? iid : proto_number(&event->legacy, LEGACY_NAME_IID);
}

static struct view name_of(struct perfetto *reader, const struct track_event *event)
{
    return proto_has_bytes(&event->fields, EVENT_NAME)
               ? proto_bytes(&event->fields, EVENT_NAME)
               : perfetto_interned(reader, PERFETTO_EVENT_NAMES, name_iid(event));
}

static bool keep_category(struct perfetto *reader, const struct proto *event, uint32_t *out,
                          struct error *err)
{
    struct proto_list iids = {.rest = event->whole, .number = EVENT_CATEGORY_IIDS};
    uint64_t iid;
    if (proto_take_listed(&iids, &iid))
        return perfetto_interned_text(reader, PERFETTO_CATEGORIES, iid, out, err);
    return trace_text(&reader->trace, proto_bytes(event, EVENT_CATEGORIES), out, err);
}

static bool make_style(struct perfetto *reader, const struct track_event *event,
                       struct slice_style *out, struct error *err)
{
    struct trace *trace = &reader->trace;
    const struct proto *fields = &event->fields;
    *out = (struct slice_style){.kind = KIND_CPU};
    if (event->phase == 'E' && proto_has_number(fields, EVENT_TYPE))
        return true; /* it closes the innermost slice, whatever else it says */
    if (proto_has_bytes(fields, EVENT_NAME)
            ? !trace_text(trace, proto_bytes(fields, EVENT_NAME), &out->name, err)
            : !perfetto_interned_text(reader, PERFETTO_EVENT_NAMES, name_iid(event), &out->name,
                                      err))
        return false;
    struct view label = proto_has_bytes(fields, EVENT_ARGUMENTS)
                            ? perfetto_argument(reader, fields, "label")
                            : view_of("");
    if (label.size > 0 && browser_is_compilation(trace_text_at(trace, out->name)) &&
        !trace_text(trace, perfetto_argument_text(reader, label), &out->label, err))
        return false;
    return keep_category(reader, fields, &out->category, err);
}

static bool add_mark(struct perfetto *reader, const struct track_event *event,
                     enum mark_phase phase, int64_t value, struct error *err)
{
    struct mark mark = {event->time_ns, value, .phase = phase & 3};
    struct slice_style style;
    uint32_t track;
    return make_style(reader, event, &style, err) &&
           trace_style(&reader->trace, style, &mark.style, err) &&
           perfetto_row_track(&reader->tracks, event->row, &reader->trace, &track, err) &&
           trace_add(&reader->trace, track, mark, err);
}

/* Chrome counts whole microseconds from snapshots that fall between them. So where it changes its
 * clock or its snapshot, an end may seem to precede its begin, and would close the wrong slice. */
static void keep_order(const struct perfetto *reader, struct track_event *event)
{
    struct perfetto_stamp last = event->row->latest;
    struct perfetto_stamp now = {event->time_ns, reader->sequence->id, reader->sequence->generation,
                                 reader->clock};
    bool rebased = last.clock && last.sequence == now.sequence &&
                   (last.clock != now.clock || last.generation != now.generation);
    if (rebased && perfetto_clock_is_own(reader->sequence->default_clock) &&
        (uint64_t)last.time_ns - (uint64_t)now.time_ns < 1000)
        event->time_ns = last.time_ns;
    else
        event->row->latest = now;
}

static bool add_complete(struct perfetto *reader, const struct track_event *event,
                         struct error *err)
{
    int64_t duration_us = (int64_t)proto_number(&event->legacy, LEGACY_DURATION_US), duration_ns;
    if (!proto_has_number(&event->legacy, LEGACY_DURATION_US) || duration_us == -1)
        return perfetto_skip(reader, TRACE_UNFINISHED);
    if (__builtin_mul_overflow(duration_us, 1000, &duration_ns))
        duration_ns = INT64_MAX;
    return add_mark(reader, event, MARK_COMPLETE, duration_ns, err);
}

static bool add_async(struct perfetto *reader, const struct track_event *event,
                      enum mark_phase phase, struct error *err)
{
    const struct proto *legacy = &event->legacy;
    int64_t pid = perfetto_row_pid(&reader->tracks, event->row);
    struct slice_style style;
    uint32_t track;
    if (!make_style(reader, event, &style, err) ||
        !perfetto_async_track(&reader->tracks, pid, &reader->trace, &track, err))
        return false;
    uint64_t key[] = {
        proto_number(legacy, LEGACY_UNSCOPED_ID) | proto_number(legacy, LEGACY_GLOBAL_ID) |
            proto_number(legacy, LEGACY_LOCAL_ID),
        proto_has_number(legacy, LEGACY_LOCAL_ID) ? (uint64_t)pid : 0,
        style.category,
    };
    int64_t scope = perfetto_group(0, proto_bytes(legacy, LEGACY_SCOPE));
    struct mark mark = {event->time_ns, perfetto_group(scope, DICTIONARY_KEY(key)),
                        .phase = phase & 3};
    return trace_async(&reader->trace, track, style, mark, err);
}

static bool add_instant(struct perfetto *reader, const struct track_event *event, struct error *err)
{
    struct view name = name_of(reader, event);
    if (view_is(name, "TracingStartedInBrowser"))
        reader->trace.origin_ns = event->time_ns;
    if (!browser_wants_instant(name))
        return perfetto_skip(reader, PERFETTO_UNTIMED);
    struct view tree = perfetto_argument(reader, &event->fields, "layerTreeId");
    return add_mark(reader, event, MARK_INSTANT, perfetto_argument_number(tree), err);
}

static bool add_count(struct perfetto *reader, const struct track_event *event, struct error *err)
{
    const struct proto *fields = &event->fields;
    if (!event->row->sensor)
        return perfetto_skip(reader, PERFETTO_UNTIMED);
    double value = proto_has_number(fields, EVENT_REAL_COUNT)
                       ? proto_double(fields, EVENT_REAL_COUNT)
                       : (double)(int64_t)proto_number(fields, EVENT_COUNT);
    return perfetto_sense(&reader->sensors, &reader->trace, event->row->sensor, event->time_ns,
                          value, err);
}

static bool add_by_phase(struct perfetto *reader, const struct track_event *event,
                         struct error *err)
{
    switch (event->phase) {
    case 'B':
    case 'E':
        return add_mark(reader, event, event->phase == 'B' ? MARK_BEGIN : MARK_END, 0, err);
    case 'X':
        return add_complete(reader, event, err);
    case 'b':
    case 'S':
        return add_async(reader, event, MARK_BEGIN, err);
    case 'e':
    case 'F':
        return add_async(reader, event, MARK_END, err);
    case 'i':
    case 'I':
        return add_instant(reader, event, err);
    case 'C':
        return add_count(reader, event, err);
    default:
        return perfetto_skip(reader, PERFETTO_UNTIMED);
    }
}

bool perfetto_track_event(struct perfetto *reader, struct view payload, struct error *err)
{
    struct track_event event;
    if (!proto_open(&event.fields, payload) ||
        !proto_open(&event.legacy, proto_bytes(&event.fields, EVENT_LEGACY)))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    event.phase = phase_of(&event);
    if (!find_time(reader, &event))
        return true;
    if (!find_row(reader, &event, err))
        return false;
    if (proto_has_bytes(&event.fields, EVENT_ARGUMENTS) &&
        perfetto_names_page(name_of(reader, &event)) &&
        !perfetto_note_page(reader, &event.fields, name_of(reader, &event),
                            perfetto_row_pid(&reader->tracks, event.row), err))
        return false;
    if (event.phase == 'B' || event.phase == 'E')
        keep_order(reader, &event);
    return add_by_phase(reader, &event, err);
}
