#include "clients/importer/perfetto/reader.h"

enum {
    STATS_DEVFREQ = 10,
    STATS_ZONE = 15,
    STATS_GPU_MHZ = 17,
    PAIR_NAME = 1,
    PAIR_VALUE = 2,
    ZONE_TYPE = 3,
    FREQUENCY_GPU = 1,
    FREQUENCY_KHZ = 2,

    COUNTERS_DESCRIPTOR = 1,
    COUNTERS_VALUES = 2,
    COUNTERS_GPU = 3,
    COUNTERS_SET = 4,
    SET_IID = 1,
    SET_DESCRIPTOR = 2,
    SET_GPU = 3,
    DESCRIPTOR_SPECS = 1,
    SPEC_ID = 1,
    SPEC_NAME = 2,
    SPEC_NUMERATORS = 7,
    SPEC_DENOMINATORS = 8,
    SPEC_DIRECTION = 11,
    DIRECTION_FORWARDS = 2,
    VALUE_ID = 1,
    VALUE_WHOLE = 2,
    VALUE_REAL = 3,
};

static const struct {
    uint64_t unit;
    enum state_field field;
    double scale;
} UNITS[] = {
    {13, STATE_CLOCK_MHZ, 1e-6},  {14, STATE_CLOCK_MHZ, 1e-3}, {15, STATE_CLOCK_MHZ, 1},
    {16, STATE_CLOCK_MHZ, 1e3},   {28, STATE_POWER_W, 1e-3},   {29, STATE_POWER_W, 1},
    {34, STATE_TEMPERATURE_C, 1},
};

bool perfetto_gpu_frequency(struct perfetto *reader, struct view payload, struct error *err)
{
    int64_t time_ns;
    uint32_t sensor;
    return !perfetto_packet_time(reader, &time_ns) ||
           (perfetto_driver_sensor(
                &reader->sensors, (int64_t)proto_number_in(payload, FREQUENCY_GPU), &sensor, err) &&
            perfetto_sense(&reader->sensors, &reader->trace, sensor, time_ns,
                           (double)proto_number_in(payload, FREQUENCY_KHZ), err));
}

/* Gives 0 for a statistic of something else. */
static bool find_stat_sensor(struct perfetto_sensors *sensors, struct proto_field stat,
                             uint32_t *out, struct error *err)
{
    struct view name = proto_bytes_in(proto_content(stat), PAIR_NAME);
    struct view type = proto_bytes_in(proto_content(stat), ZONE_TYPE);
    *out = 0;
    if (stat.number == STATS_ZONE)
        return perfetto_zone_sensor(sensors, type.size ? type : name, out, err);
    if (stat.number != STATS_DEVFREQ || !perfetto_names_gpu(name) ||
        perfetto_mentions(name, "bw|bus"))
        return true;
    struct perfetto_sensor_spec spec = {STATE_CLOCK_MHZ, PERFETTO_DEVFREQ, PERFETTO_ANY_GPU,
                                        .name = name};
    return perfetto_sensor(sensors, spec, out, err);
}

static bool read_gpu_clocks(struct perfetto *reader, struct view stats, int64_t time_ns,
                            struct error *err)
{
    struct proto_list clocks = {.rest = stats, .number = STATS_GPU_MHZ};
    struct perfetto_sensor_spec spec = {STATE_CLOCK_MHZ, PERFETTO_POLLED, .name = {"", 0}};
    for (uint64_t mhz; proto_take_listed(&clocks, &mhz); spec.gpu++) {
        uint32_t sensor;
        if (!perfetto_sensor(&reader->sensors, spec, &sensor, err) ||
            !perfetto_sense(&reader->sensors, &reader->trace, sensor, time_ns, (double)mhz, err))
            return false;
    }
    return true;
}

bool perfetto_sys_stats(struct perfetto *reader, struct view payload, struct error *err)
{
    int64_t time_ns;
    if (!perfetto_packet_time(reader, &time_ns))
        return true;
    if (!read_gpu_clocks(reader, payload, time_ns, err))
        return false;
    for (struct proto_field stat; proto_take(&payload, &stat);) {
        double value = (double)(int64_t)proto_number_in(proto_content(stat), PAIR_VALUE);
        uint32_t sensor;
        if (!find_stat_sensor(&reader->sensors, stat, &sensor, err) ||
            !perfetto_sense(&reader->sensors, &reader->trace, sensor, time_ns, value, err))
            return false;
        if (!sensor && stat.bytes && stat.number != STATS_GPU_MHZ)
            perfetto_skip(reader, "Skipped system statistics that are not about the GPU");
    }
    return true;
}

/* False for a counter that is no state, such as cycles spent or triangles drawn. */
static bool find_meaning(struct view counter, struct perfetto_sensor_spec *spec)
{
    struct proto_list above = {.rest = counter, .number = SPEC_NUMERATORS};
    struct proto_list below = {.rest = counter, .number = SPEC_DENOMINATORS};
    uint64_t unit = 0, other;
    if (perfetto_mentions(spec->name, "max|min |limit|target|refresh|frame"))
        return false;
    bool plain = proto_take_listed(&above, &unit) && !proto_take_listed(&below, &other);
    spec->field = STATE_CLOCK_MHZ;
    for (size_t i = 0; plain && i < COUNT_OF(UNITS); i++) {
        if (UNITS[i].unit == unit) {
            spec->field = UNITS[i].field;
            spec->scale = UNITS[i].scale;
        }
    }
    if (perfetto_mentions(spec->name, "mem|dram|bus")) {
        if (spec->field != STATE_CLOCK_MHZ)
            return false;
        spec->field = STATE_MEMORY_MHZ;
    }
    return spec->scale > 0 ||
           (spec->field == STATE_CLOCK_MHZ && perfetto_mentions(spec->name, "freq"));
}

/* Counters outside an interned set are described once for the whole trace, and mostly for all GPUs.
 * What is kept of one is its description, if it is a state, and else nothing. */
static bool describe(struct perfetto *reader, struct view descriptor, enum perfetto_table table,
                     uint64_t set, struct error *err)
{
    for (struct view counter; proto_take_repeated(&descriptor, DESCRIPTOR_SPECS, &counter);) {
        struct perfetto_sensor_spec spec = {.name = proto_bytes_in(counter, SPEC_NAME)};
        uint64_t id = set << 32 ^ proto_number_in(counter, SPEC_ID);
        if (find_meaning(counter, &spec) && !perfetto_intern(reader, table, id, counter, err))
            return false;
    }
    return true;
}

bool perfetto_intern_counters(struct perfetto *reader, struct view entry, struct error *err)
{
    uint64_t set = proto_number_in(entry, SET_IID), gpu = proto_number_in(entry, SET_GPU);
    return perfetto_intern(reader, PERFETTO_COUNTER_SETS, set, DICTIONARY_KEY(gpu), err) &&
           describe(reader, proto_bytes_in(entry, SET_DESCRIPTOR), PERFETTO_SET_COUNTERS, set, err);
}

static bool read_counter(struct perfetto *reader, const struct proto *event, struct view bytes,
                         int64_t time_ns, struct error *err)
{
    struct proto value;
    proto_open(&value, bytes);
    uint64_t set = proto_number(event, COUNTERS_SET), gpu = proto_number(event, COUNTERS_GPU);
    bool in_set = proto_has_number(event, COUNTERS_SET);
    struct view counter =
        perfetto_interned(reader, in_set ? PERFETTO_SET_COUNTERS : PERFETTO_OLD_COUNTERS,
                          set << 32 ^ proto_number(&value, VALUE_ID));
    if (counter.size == 0)
        return perfetto_skip(reader,
                             "Skipped GPU counters other than clocks, temperature and power");
    struct view set_gpu = perfetto_interned(reader, PERFETTO_COUNTER_SETS, set);
    if (in_set && !gpu && set_gpu.size == sizeof gpu)
        memcpy(&gpu, set_gpu.bytes, sizeof gpu);
    struct perfetto_sensor_spec spec = {
        .source = PERFETTO_GPU_COUNTER,
        .gpu = (int64_t)gpu,
        .name = proto_bytes_in(counter, SPEC_NAME),
        .looks_back = proto_number_in(counter, SPEC_DIRECTION) != DIRECTION_FORWARDS,
    };
    find_meaning(counter, &spec);
    double number = proto_has_number(&value, VALUE_REAL)
                        ? proto_double(&value, VALUE_REAL)
                        : (double)(int64_t)proto_number(&value, VALUE_WHOLE);
    uint32_t sensor;
    return perfetto_sensor(&reader->sensors, spec, &sensor, err) &&
           perfetto_sense(&reader->sensors, &reader->trace, sensor, time_ns, number, err);
}

bool perfetto_gpu_counters(struct perfetto *reader, struct view payload, struct error *err)
{
    struct proto event;
    int64_t time_ns;
    if (!proto_open(&event, payload))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    if (!describe(reader, proto_bytes(&event, COUNTERS_DESCRIPTOR), PERFETTO_OLD_COUNTERS, 0, err))
        return false;
    if (!proto_has_bytes(&event, COUNTERS_VALUES) || !perfetto_packet_time(reader, &time_ns))
        return true;
    for (struct view value; proto_take_repeated(&payload, COUNTERS_VALUES, &value);) {
        if (!read_counter(reader, &event, value, time_ns, err))
            return false;
    }
    return true;
}
