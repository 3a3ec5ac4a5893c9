/* builder_state: what builder.c, which describes the run, shares with builder_series.c. */
#ifndef GEAR_BUILDER_STATE_H
#define GEAR_BUILDER_STATE_H
#include "clients/importer/core/builder.h"
#include "clients/importer/core/warnings.h"

struct builder {
    struct batcher batcher;
    uint64_t into;
    bool finished, interrupted, needs_timings;
    int64_t origin_unix_ns; /* or TIME_UNKNOWN */
    uint64_t lost;
    struct warnings warnings;
    struct dictionary tags, conditions, shaders;
    struct buffer scratch;
    char *fields[FIELD_COUNT];

    struct reading polled[STATE_FIELD_COUNT];
    int64_t reading_count;

    struct dictionary identities;
    struct pending_series *series; /* indexed by number - 1 */
    size_t series_count;
    int64_t sample_count;
    size_t pending_count;
    struct samples columns; /* room for one record */
};

bool builder_send(struct builder *builder, const struct record *record, struct error *err);

/* Appends `text` to the scratch buffer as valid UTF-8, with its NUL. `what` names it in the error
 * for more than `limit` bytes. */
bool builder_keep_text(struct builder *builder, const char *what, const char *text, size_t limit,
                       struct error *err);

bool builder_flush_series(struct builder *builder, struct error *err);
void builder_free_series(struct builder *builder);

#endif
