/* experiment: the interleaved run of one edit. It takes the handles of the hook's first run, and
 * names a series from the journal when its first reading comes. It has no lock. */
#ifndef GEAR_EXPERIMENT_H
#define GEAR_EXPERIMENT_H
#include "clients/hook/journal.h"
#include "clients/hook/session.h"

struct experiment {
    struct gear_run *run;
    uint32_t number;
    uint64_t seed;
    int64_t from_frame, until_frame; /* the hook's frames that it owns; INT64_MAX until known */

    char *name, *language, *source, *hash; /* of the edit */
    char **replaced;                       /* names of shaders */
    struct experiment_series *series;
    size_t replaced_count, series_count;
};

/* The run is new, whatever `options` and the environment say. NULL on failure. */
struct experiment *experiment_open(struct gear_options options, const struct edit *edit,
                                   uint32_t number);
void experiment_close(struct experiment *experiment); /* waits as gear_close does; accepts NULL */

void experiment_replaces(struct experiment *experiment, const char *shader);
void experiment_span(struct experiment *experiment, const struct journal *journal,
                     gear_series series, struct stamp stamp, int64_t start_ns, int64_t duration_ns);

#endif
