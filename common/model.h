/* model: the vocabulary that clients and the daemon share: series, samples and state readings.
 * The numbers of every enum here are on the wire and in databases. Add to them; never renumber.
 * The header is freestanding. */
#ifndef GEAR_MODEL_H
#define GEAR_MODEL_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Limits of one run. docs/limits.md lists them for users. */
enum {
    MODEL_MAX_NAME_BYTES = 4096,         /* a name, a track or a field's value */
    MODEL_MAX_CONFIG_BYTES = 8192,       /* the config field */
    MODEL_MAX_SOURCE_BYTES = 768 * 1024, /* a shader's source */
    MODEL_MAX_DEPTH = 256,               /* names in a path */
    MODEL_MAX_SERIES = 100000,
    MODEL_MAX_SAMPLES = 100000000,
    MODEL_MAX_READINGS = 10000000,
    MODEL_MAX_SHADERS = 10000,
    MODEL_MAX_LABELS = 100, /* tags, and conditions */
    MODEL_MAX_WARNINGS = 100,
};

/* Times are nanoseconds from the run's start, within 2^53 either way (104 days), which a
 * JavaScript number holds exactly. The same bound applies to durations and frame numbers. */
#define MODEL_MAX_VALUE ((INT64_C(1) << 53) - 1)
#define TIME_UNKNOWN INT64_MIN
#define DURATION_LOST INT64_C(-1) /* the work ran, but its reading is missing */
#define FRAME_NONE INT64_C(-1)    /* outside any frame, as during loading */

enum kind {
    KIND_FRAME,
    KIND_COMMAND_BUFFER,
    KIND_GROUP,
    KIND_PASS,
    KIND_DRAW,
    KIND_PROBE,
    KIND_CPU,
    KIND_COMPILE,
    KIND_JS,
    KIND_COUNT,
};

/* True for the program's own GPU work. Probes are left out of every total. */
static inline bool kind_is_gpu(enum kind kind)
{
    return kind >= KIND_COMMAND_BUFFER && kind <= KIND_DRAW;
}

enum series_flag {
    SERIES_OWN_CLOCK = 1,      /* starts are on a clock that cannot be tied to the run's */
    SERIES_NOT_MEASURABLE = 2, /* the work exists, but the API cannot time it */
};

/* Columns of equal length, in the order recorded, which need not be the order in time. */
struct samples {
    size_t count;
    int64_t *durations_ns; /* or DURATION_LOST */
    int64_t *starts_ns;    /* or TIME_UNKNOWN; NULL if no sample has a start */
    int64_t *frames;       /* or FRAME_NONE; NULL if each sample counts as a frame */
    uint8_t *arms;         /* 0 baseline, 1 modified; NULL unless the run is interleaved */
};

enum state_field {
    STATE_LEVEL,  /* enum level */
    STATE_LOCKED, /* 0 or 1 */
    STATE_CLOCK_MHZ,
    STATE_MEMORY_MHZ,
    STATE_THERMAL, /* enum thermal */
    STATE_TEMPERATURE_C,
    STATE_POWER_W,
    STATE_LOW_POWER, /* 0 or 1 */
    STATE_THROTTLE,  /* enum throttle */
    STATE_FIELD_COUNT,
};

enum level {
    LEVEL_MINIMUM,
    LEVEL_MEDIUM,
    LEVEL_MAXIMUM,
};

enum thermal {
    THERMAL_NOMINAL,
    THERMAL_FAIR,
    THERMAL_SERIOUS,
    THERMAL_CRITICAL,
};

enum throttle {
    THROTTLE_NONE,
    THROTTLE_POWER,
    THROTTLE_THERMAL,
    THROTTLE_OTHER,
};

/* One field's value from `start_ns` until `end_ns`, or until a later reading of that field. */
struct reading {
    int64_t start_ns;
    int64_t end_ns; /* TIME_UNKNOWN leaves it open */
    double value;   /* NAN says that the field is unknown from here on */
    enum state_field field;
};

#endif
