/* frame_log: what the formats with a row for each frame share. Frames wait here, by process and
 * swap chain, until the end of the file shows which to keep. Errors name no place. */
#ifndef GEAR_FRAME_LOG_H
#define GEAR_FRAME_LOG_H
#include "clients/importer/core/processes.h"
#include "clients/importer/core/wall_time.h"

#define SENSOR_UNKNOWN INT32_MIN

enum {
    FRAME_LOG_MAX_FRAMES = 10000000,
    FRAME_LOG_MAX_CHAINS = 10000,
};

enum measure {
    MEASURE_INTERVAL,
    MEASURE_GPU,
    MEASURE_CPU,
    MEASURE_COUNT,
};

enum sensor {
    SENSOR_CLOCK,
    SENSOR_MEMORY,
    SENSOR_TEMPERATURE,
    SENSOR_POWER,
    SENSOR_THROTTLE,
    SENSOR_COUNT,
};

enum detail {
    DETAIL_GPU,
    DETAIL_OS,
    DETAIL_DRIVER,
    DETAIL_API,
    DETAIL_RESOLUTION,
    DETAIL_COUNT,
};

struct logged_frame {
    double time;                         /* in the log's own unit, or NAN */
    int64_t durations_ns[MEASURE_COUNT]; /* or DURATION_LOST */
    int32_t sensors[SENSOR_COUNT];       /* in thousandths, or SENSOR_UNKNOWN */
};

struct swap_chain {
    uint32_t process;
    const char *address;
    char *details[DETAIL_COUNT];
    struct logged_frame *frames;
    size_t count;
};

/* Fill in the first group by the time of frame_log_send, and leave the rest zero. */
struct frame_log {
    struct import *import;
    const char *gpu_name;  /* of the series */
    double unit_ns;        /* of the frames' times; 0 works it out from their intervals */
    bool times_are_ends;   /* and not starts */
    struct wall_time zero; /* when the times read 0; zero if unknown */

    struct processes processes;
    struct dictionary chain_keys;
    struct swap_chain *chains;
    size_t chain_count, frame_count;
};

/* Finds the swap chain or adds it. The pointer holds until the next call. Any text may be empty. */
bool frame_log_chain(struct frame_log *log, struct view name, struct view id, struct view address,
                     struct swap_chain **out, struct error *err);

/* Adds a frame of which nothing is known yet, for the reader to fill in. */
bool frame_log_frame(struct frame_log *log, struct swap_chain *chain, struct logged_frame **out,
                     struct error *err);

/* Tools write 0 for a sensor that they cannot read, so that stays unknown. */
void frame_log_sense(struct frame_log *log, struct logged_frame *frame, enum sensor sensor,
                     double value);

/* The first value that is not empty holds. */
bool frame_log_describe(struct swap_chain *chain, enum detail detail, struct view value,
                        struct error *err);

void swap_chain_free(struct swap_chain *chain);
enum state_field sensor_field(enum sensor sensor);

/* Chooses what to keep, and fills the builder. After it, the log can only be freed. */
bool frame_log_send(struct frame_log *log, struct error *err);
void frame_log_free(struct frame_log *log);

#endif
