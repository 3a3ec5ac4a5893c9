#include "clients/importer/perfetto/sensors.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>

enum {
    MAX_SENSORS = 10000,
    MAX_NAME_BYTES = 80,
};

struct sensed {
    int64_t time_ns;
    double value;
};

struct perfetto_sensor {
    struct perfetto_sensor_spec spec;
    int64_t latest_ns;
    struct sensed *readings;
    size_t count;
};

bool perfetto_mentions(struct view name, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == '|')) {
        size = strcspn(words, "|");
        for (size_t at = 0; at + size <= name.size; at++) {
            if ((name.bytes[at] | 0x20) == *words && strncasecmp(name.bytes + at, words, size) == 0)
                return true;
        }
    }
    return false;
}

bool perfetto_names_gpu(struct view name)
{
    return perfetto_mentions(name, "gpu|g3d|kgsl-3d|adreno") ||
           (perfetto_mentions(name, "mali") && !perfetto_mentions(name, "normali"));
}

bool perfetto_sensor(struct perfetto_sensors *sensors, struct perfetto_sensor_spec spec,
                     uint32_t *out, struct error *err)
{
    int64_t head[] = {spec.field, spec.source, spec.gpu};
    uint32_t index;
    buffer_clear(&sensors->key);
    buffer_append(&sensors->key, head, sizeof head);
    buffer_append(&sensors->key, spec.name.bytes,
                  spec.name.size < MAX_NAME_BYTES ? spec.name.size : MAX_NAME_BYTES);
    if (sensors->key.failed)
        return error_memory(err);
    if (!dictionary_add(&sensors->keys, view_of_buffer(&sensors->key), &index, err))
        return false;
    if (index >= MAX_SENSORS)
        return error_limit(err, "too many sensors; the limit is %d, so record fewer counters",
                           MAX_SENSORS);
    *out = index + 1;
    if (index < sensors->count)
        return true;
    if (!ARRAY_PUSH(sensors->items, sensors->count))
        return error_memory(err);
    spec.name = view_after(dictionary_key(&sensors->keys, index), sizeof head);
    sensors->items[index] = (struct perfetto_sensor){.spec = spec, .latest_ns = TIME_UNKNOWN};
    return true;
}

bool perfetto_zone_sensor(struct perfetto_sensors *sensors, struct view zone, uint32_t *out,
                          struct error *err)
{
    struct perfetto_sensor_spec spec = {
        .field = STATE_TEMPERATURE_C,
        .source = perfetto_names_gpu(zone)                      ? PERFETTO_POLLED
                  : perfetto_mentions(zone, "soc|skin|cpu|pkg") ? PERFETTO_CHIP_ZONE
                                                                : PERFETTO_OTHER_ZONE,
        .gpu = PERFETTO_ANY_GPU,
        .name = zone,
    };
    return perfetto_sensor(sensors, spec, out, err);
}

bool perfetto_driver_sensor(struct perfetto_sensors *sensors, int64_t gpu, uint32_t *out,
                            struct error *err)
{
    struct perfetto_sensor_spec spec = {STATE_CLOCK_MHZ, PERFETTO_DRIVER, gpu, .name = {"", 0}};
    return perfetto_sensor(sensors, spec, out, err);
}

bool perfetto_counter_sensor(struct perfetto_sensors *sensors, struct view name, uint32_t *out,
                             struct error *err)
{
    *out = 0;
    if (!perfetto_names_gpu(name) || !perfetto_mentions(name, "freq|mhz|temperature") ||
        perfetto_mentions(name, "mem|bus|max|min|limit|target"))
        return true;
    enum state_field field =
        perfetto_mentions(name, "temperature") ? STATE_TEMPERATURE_C : STATE_CLOCK_MHZ;
    struct perfetto_sensor_spec spec = {field, PERFETTO_NAMED_COUNTER, PERFETTO_ANY_GPU,
                                        .name = name};
    return perfetto_sensor(sensors, spec, out, err);
}

/* Drivers disagree about Hz, kHz and MHz, and about millidegrees. But no GPU runs at 10 GHz or at
 * 1000 degrees, so the size of a value shows its unit. */
static double scaled(const struct perfetto_sensor_spec *spec, double value)
{
    if (spec->scale > 0)
        return value * spec->scale;
    if (spec->field == STATE_TEMPERATURE_C)
        return fabs(value) >= 1e3 ? value / 1e3 : value;
    return value >= 1e7 ? value / 1e6 : value >= 1e4 ? value / 1e3 : value;
}

bool perfetto_sense(struct perfetto_sensors *sensors, struct trace *trace, uint32_t number,
                    int64_t time_ns, double value, struct error *err)
{
    if (!number)
        return true;
    struct perfetto_sensor *sensor = &sensors->items[number - 1];
    int64_t start_ns =
        sensor->spec.looks_back && sensor->latest_ns != TIME_UNKNOWN ? sensor->latest_ns : time_ns;
    sensor->latest_ns = time_ns;
    if (sensor->spec.field == STATE_CLOCK_MHZ && value == 0) { /* no work runs at that clock */
        builder_tally(trace->import->builder, "Skipped clock readings of a GPU that was off", 1);
        return true;
    }
    if (!trace_count_mark(trace, err))
        return false;
    struct sensed *added = ARRAY_PUSH(sensor->readings, sensor->count);
    if (added)
        *added = (struct sensed){start_ns, scaled(&sensor->spec, value)};
    return added || error_memory(err);
}

static bool is_better(const struct perfetto_sensor *one, const struct perfetto_sensor *other)
{
    if (one->spec.source != other->spec.source)
        return one->spec.source > other->spec.source;
    if (one->spec.gpu != other->spec.gpu)
        return one->spec.gpu < other->spec.gpu;
    return one->count > other->count;
}

static const struct perfetto_sensor *find_best(const struct perfetto_sensors *sensors,
                                               enum state_field field, int64_t gpu)
{
    const struct perfetto_sensor *best = NULL;
    for (size_t i = 0; i < sensors->count; i++) {
        const struct perfetto_sensor *sensor = &sensors->items[i];
        bool fits = gpu == PERFETTO_ANY_GPU || sensor->spec.gpu == PERFETTO_ANY_GPU ||
                    sensor->spec.gpu == gpu;
        if (sensor->spec.field == field && sensor->count > 0 && fits &&
            (!best || is_better(sensor, best)))
            best = sensor;
    }
    return best;
}

static bool send_sensor(const struct perfetto_sensor *sensor, struct trace *trace,
                        struct error *err)
{
    if (sensor->spec.source <= PERFETTO_CHIP_ZONE)
        builder_warn(
            trace->import->builder,
            "No thermal zone is named after the GPU, so the temperature is that of \"%.*s\".",
            VIEW_QUOTED(sensor->spec.name));
    for (size_t i = 0; i < sensor->count; i++) {
        if (!trace_reading(trace, sensor->spec.field, sensor->readings[i].time_ns,
                           sensor->readings[i].value, err))
            return false;
    }
    return true;
}

bool perfetto_sensors_send(struct perfetto_sensors *sensors, struct trace *trace, int64_t *gpu,
                           struct error *err)
{
    size_t unsent = 0;
    for (size_t i = 0; i < sensors->count; i++)
        unsent += sensors->items[i].count;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        const struct perfetto_sensor *best = find_best(sensors, field, *gpu);
        if (!best)
            continue;
        if (!send_sensor(best, trace, err))
            return false;
        *gpu = *gpu == PERFETTO_ANY_GPU ? best->spec.gpu : *gpu;
        unsent -= best->count;
    }
    builder_tally(trace->import->builder, "Skipped readings of other sensors and other GPUs",
                  (int64_t)unsent);
    return true;
}

void perfetto_sensors_free(struct perfetto_sensors *sensors)
{
    for (size_t i = 0; i < sensors->count; i++)
        free(sensors->items[i].readings);
    free(sensors->items);
    dictionary_free(&sensors->keys);
    buffer_free(&sensors->key);
}
