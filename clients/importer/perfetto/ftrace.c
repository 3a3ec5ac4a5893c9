#include "clients/importer/perfetto/reader.h"

#define OTHER_EVENTS "Skipped kernel events of other kinds, such as scheduling"

enum {
    BUNDLE_EVENTS = 2,
    BUNDLE_LOST = 3,
    BUNDLE_COMPACT = 4,
    BUNDLE_CLOCK = 5,
    CLOCK_MONO_RAW = 4,
    COMPACT_TIDS = 3,
    COMPACT_NAMES = 5,
    COMPACT_NAME_INDEXES = 6,
    COMPACT_WOKEN_TIDS = 8,

    EVENT_TIMESTAMP = 1,
    EVENT_TID = 2,
    EVENT_PRINT = 3,
    EVENT_SWITCH = 4,
    EVENT_GPU_FREQUENCY = 332,
    EVENT_TEMPERATURE = 341,
    EVENT_COOLING = 342,
    EVENT_KGSL_FREQUENCY = 509,

    PRINT_TEXT = 2,
    SWITCH_NEXT_NAME = 5,
    SWITCH_NEXT_TID = 6,
    FREQUENCY_GPU = 1,
    FREQUENCY_VALUE = 2,
    KGSL_VALUE = 1,
    KGSL_GPU = 2,
    TEMPERATURE_VALUE = 2,
    TEMPERATURE_ZONE = 4,
    COOLING_LEVEL = 1,
    COOLING_DEVICE = 2,

    MAX_COMPACT_NAMES = 1024, /* a bundle has a few dozen */
};

/* Most system traces name their threads only in the scheduler's events. A new thread has its
 * parent's name at first, so the latest holds. */
static bool name_thread(struct perfetto *reader, uint64_t tid, struct view name, struct error *err)
{
    struct perfetto_row_facts *row;
    if (name.size == 0)
        return true;
    return perfetto_row(&reader->tracks, PERFETTO_ROW_THREAD, tid, &row, err) &&
           (view_equals(name, trace_text_at(&reader->trace, row->name)) ||
            trace_text(&reader->trace, name, &row->name, err));
}

static bool read_compact(struct perfetto *reader, struct view compact, struct error *err)
{
    struct view names[MAX_COMPACT_NAMES], rest = compact;
    size_t count = 0;
    while (count < MAX_COMPACT_NAMES && proto_take_repeated(&rest, COMPACT_NAMES, &names[count]))
        count++;
    struct proto_list tids = {.rest = compact, .number = COMPACT_TIDS};
    struct proto_list indexes = {.rest = compact, .number = COMPACT_NAME_INDEXES};
    struct proto_list woken = {.rest = compact, .number = COMPACT_WOKEN_TIDS};
    int64_t events = 0;
    for (uint64_t tid, i; proto_take_listed(&tids, &tid); events++) {
        if (proto_take_listed(&indexes, &i) && i < count &&
            !name_thread(reader, tid, names[i], err))
            return false;
    }
    for (uint64_t tid; proto_take_listed(&woken, &tid);)
        events++;
    builder_tally(reader->trace.import->builder, OTHER_EVENTS, events);
    return true;
}

/* Gives the sensor 0 for an event that is no reading. */
static bool find_reading(struct perfetto_sensors *sensors, struct proto_field event,
                         uint32_t *sensor, double *value, struct error *err)
{
    struct view body = proto_content(event);
    bool kgsl = event.number == EVENT_KGSL_FREQUENCY;
    *sensor = 0;
    if (kgsl || event.number == EVENT_GPU_FREQUENCY) {
        *value = (double)proto_number_in(body, kgsl ? KGSL_VALUE : FREQUENCY_VALUE);
        return perfetto_driver_sensor(
            sensors, (int64_t)proto_number_in(body, kgsl ? KGSL_GPU : FREQUENCY_GPU), sensor, err);
    }
    if (event.number == EVENT_TEMPERATURE) {
        *value = (double)(int64_t)proto_number_in(body, TEMPERATURE_VALUE);
        return perfetto_zone_sensor(sensors, proto_bytes_in(body, TEMPERATURE_ZONE), sensor, err);
    }
    if (event.number != EVENT_COOLING || !perfetto_names_gpu(proto_bytes_in(body, COOLING_DEVICE)))
        return true;
    *value = proto_number_in(body, COOLING_LEVEL) ? THROTTLE_THERMAL : THROTTLE_NONE;
    struct perfetto_sensor_spec spec = {STATE_THROTTLE, PERFETTO_DRIVER, PERFETTO_ANY_GPU,
                                        proto_bytes_in(body, COOLING_DEVICE), .scale = 1};
    return perfetto_sensor(sensors, spec, sensor, err);
}

static bool read_event(struct perfetto *reader, struct view bytes, uint32_t clock,
                       struct error *err)
{
    struct proto_field event = {0};
    uint64_t timestamp = 0, tid = 0;
    for (struct proto_field field; proto_take(&bytes, &field);) {
        event = field.bytes ? field : event;
        timestamp = field.number == EVENT_TIMESTAMP ? field.value : timestamp;
        tid = field.number == EVENT_TID ? field.value : tid;
    }
    struct view body = proto_content(event);
    int64_t time_ns = 0;
    perfetto_clocks_convert(&reader->clocks, (struct perfetto_clock_id){.id = clock}, timestamp,
                            &time_ns);
    if (event.number == EVENT_PRINT)
        return perfetto_atrace(reader, (int64_t)tid, time_ns, proto_bytes_in(body, PRINT_TEXT),
                               err);
    if (event.number == EVENT_SWITCH && !name_thread(reader, proto_number_in(body, SWITCH_NEXT_TID),
                                                     proto_bytes_in(body, SWITCH_NEXT_NAME), err))
        return false;
    uint32_t sensor;
    double value = 0;
    if (!find_reading(&reader->sensors, event, &sensor, &value, err))
        return false;
    return sensor ? perfetto_sense(&reader->sensors, &reader->trace, sensor, time_ns, value, err)
                  : perfetto_skip(reader, OTHER_EVENTS);
}

/* The kernel's "global" and "local" clocks are in no snapshot. The monotonic one is nearest. */
static uint32_t clock_of(uint64_t ftrace_clock)
{
    if (ftrace_clock == 0)
        return PERFETTO_BOOTTIME;
    return ftrace_clock == CLOCK_MONO_RAW ? PERFETTO_MONOTONIC_RAW : PERFETTO_MONOTONIC;
}

bool perfetto_ftrace_events(struct perfetto *reader, struct view payload, struct error *err)
{
    struct proto bundle;
    if (!proto_open(&bundle, payload))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    if (proto_number(&bundle, BUNDLE_LOST))
        perfetto_skip(reader, PERFETTO_LOSSES);
    uint32_t clock = clock_of(proto_number(&bundle, BUNDLE_CLOCK));
    for (struct view event; proto_take_repeated(&payload, BUNDLE_EVENTS, &event);) {
        if (!read_event(reader, event, clock, err))
            return false;
    }
    return read_compact(reader, proto_bytes(&bundle, BUNDLE_COMPACT), err);
}
