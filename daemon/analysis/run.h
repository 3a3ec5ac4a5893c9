/* run: one recording in memory, as the store loads it and the analysis reads it.
 * A run owns everything that it points to, all from malloc or bulk. */
#ifndef GEAR_RUN_H
#define GEAR_RUN_H
#include "common/buffer.h"
#include "common/fields.h"
#include "common/model.h"

#define SERIES_NO_PARENT SIZE_MAX

struct shader {
    char *name;
    char *language, *source, *hash; /* each may be NULL */
};

struct shader_use {
    char *shader; /* a name; the run need not hold its source */
    uint8_t arm;
};

struct series {
    int64_t row; /* its id in the store; the API's `id` */
    char *name;
    char *track; /* "" for the default track */
    enum kind kind;
    unsigned flags; /* enum series_flag */
    size_t parent;  /* the index of an earlier series, or SERIES_NO_PARENT */
    struct samples samples;
    bool shares_frames;      /* that column points into the run's `counted_frames` */
    bool is_packed;          /* its other columns point into the run's `packed_columns` */
    struct shader_use *uses; /* sorted by arm, and then by name */
    size_t use_count;
};

struct condition {
    char *name, *value;
};

enum run_status {
    RUN_RECORDING,
    RUN_COMPLETE,
    RUN_INTERRUPTED,
};

/* What is known of a run without reading its series. */
struct run_head {
    int64_t row;
    char id[17];
    enum run_status status;
    int64_t revision;          /* grows with every change */
    char *fields[FIELD_COUNT]; /* NULL if not given; project, benchmark and timing never are */
    int64_t device;            /* equal for one device however it is spelt; 0 if none is named */
    int64_t started_at_ns;     /* Unix time, or TIME_UNKNOWN */
    int64_t received_at_ns;
    int64_t sample_count;
    int64_t lost; /* samples that a client had to drop */
    bool pinned;
    struct condition *conditions; /* sorted by name */
    size_t condition_count;
    char **tags;
    size_t tag_count;
};

struct run {
    struct run_head head;
    struct series *series;
    size_t series_count;
    struct reading *readings; /* sorted by start; on a tie the later one holds */
    size_t reading_count;
    struct shader *shaders; /* sorted by name */
    size_t shader_count;
    char **warnings; /* from its writers */
    size_t warning_count;
    int64_t *counted_frames; /* consecutive numbers, for the series that run once in each frame */
    void *packed_columns;    /* of the short series, where those are many */
};

const char *run_status_name(enum run_status status);

/* Fills `names` from the outermost parent to the series itself, and returns how many. */
size_t run_path(const struct run *run, size_t series, const char *names[MODEL_MAX_DEPTH]);

/* The index of the series with this row, or SERIES_NO_PARENT. Series are in the order of rows. */
size_t run_find_series(const struct run *run, int64_t row);

size_t run_samples(const struct run *run); /* how many it holds in memory */

/* These free the contents and leave the struct zeroed. */
void series_free_samples(struct series *series); /* only those */
void run_head_free(struct run_head *head);
void run_free(struct run *run);

#endif
