/* sensors: a trace may report the GPU's clock from several sources, for several GPUs, and the
 * temperature of dozens of zones. Mixed, they would look like a state that never settles. So
 * readings are kept by sensor, and at the end the best sensor for each field is sent.
 *
 * Sensors are numbered from 1. The number 0 is one of no interest, whose readings are ignored. */
#ifndef GEAR_PERFETTO_SENSORS_H
#define GEAR_PERFETTO_SENSORS_H
#include "clients/importer/trace/slices.h"

#define PERFETTO_ANY_GPU INT64_MIN

/* From the least trusted to the most. */
enum perfetto_source {
    PERFETTO_OTHER_ZONE,
    PERFETTO_CHIP_ZONE,
    PERFETTO_NAMED_COUNTER,
    PERFETTO_DEVFREQ,
    PERFETTO_POLLED,
    PERFETTO_GPU_COUNTER,
    PERFETTO_DRIVER, /* it reports each change */
};

struct perfetto_sensor_spec {
    enum state_field field;
    enum perfetto_source source;
    int64_t gpu; /* or PERFETTO_ANY_GPU */
    struct view name;
    double scale;    /* to the field's unit; 0 infers that from each value's size */
    bool looks_back; /* a value describes the time since the one before */
};

/* Zero is empty. */
struct perfetto_sensors {
    struct dictionary keys;
    struct perfetto_sensor *items;
    size_t count;
    struct buffer key;
};

/* Each of these finds the sensor, or adds it. */
bool perfetto_sensor(struct perfetto_sensors *sensors, struct perfetto_sensor_spec spec,
                     uint32_t *out, struct error *err);
bool perfetto_zone_sensor(struct perfetto_sensors *sensors, struct view zone, uint32_t *out,
                          struct error *err);
bool perfetto_driver_sensor(struct perfetto_sensors *sensors, int64_t gpu, uint32_t *out,
                            struct error *err);

/* For a counter of which only the name is known, such as "GPU frequency". Others give 0. */
bool perfetto_counter_sensor(struct perfetto_sensors *sensors, struct view name, uint32_t *out,
                             struct error *err);

/* Whether the name has any of the lower-case words in a list such as "gpu|mali", in any case. */
bool perfetto_mentions(struct view name, const char *words);
bool perfetto_names_gpu(struct view name);

bool perfetto_sense(struct perfetto_sensors *sensors, struct trace *trace, uint32_t sensor,
                    int64_t time_ns, double value, struct error *err);

/* Sends the readings for *gpu. If that is PERFETTO_ANY_GPU, the clock's best sensor settles it. */
bool perfetto_sensors_send(struct perfetto_sensors *sensors, struct trace *trace, int64_t *gpu,
                           struct error *err);

void perfetto_sensors_free(struct perfetto_sensors *sensors);

#endif
