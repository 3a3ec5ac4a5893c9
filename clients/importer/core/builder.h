/* builder: the run that a format fills in. It checks the model's limits, repairs text, and sends
 * batches as it goes, in bounded memory. Its errors name no place: add that with error_at. */
#ifndef GEAR_BUILDER_H
#define GEAR_BUILDER_H
#include "clients/importer/core/view.h"
#include "common/batcher.h"
#include "common/fields.h"
#include "common/samples.h"

struct builder;
struct builder_options {
    uint64_t run;
    uint64_t into; /* if not 0, only readings and warnings are sent, to be added to this run */
    batch_sink *sink;
    void *context;
};

bool builder_open(const struct builder_options *options, struct builder **out, struct error *err);

/* For a file that people write by hand, where state readings without timings are likely a slip.
 * Any other such file makes a run of its readings, with a warning. */
void builder_require_timings(struct builder *builder);

/* Sends the rest and ends the run. It fails if there is nothing to store. */
bool builder_finish(struct builder *builder, struct error *err);

/* Tells the receiver to discard a run that was begun and not finished. Accepts NULL. */
void builder_close(struct builder *builder);

struct series_spec {
    uint32_t parent; /* a series' number, or 0 */
    enum kind kind;
    const char *track; /* NULL is "" */
    const char *name;
    unsigned flags;   /* enum series_flag */
    unsigned columns; /* enum column: what its samples have. Arms are added once one is 1. */
};

/* Finds the series with that parent, kind, track and name, or adds it. Numbers count up from 1.
 * It hashes the texts, so keep the number rather than asking for each sample. */
bool builder_series(struct builder *builder, const struct series_spec *spec, uint32_t *number,
                    struct error *err);
uint32_t builder_series_count(const struct builder *builder);

struct sample {
    int64_t duration_ns; /* or DURATION_LOST */
    int64_t start_ns;    /* from the run's start, or TIME_UNKNOWN */
    int64_t frame;       /* or FRAME_NONE */
    uint8_t arm;
};

bool builder_sample(struct builder *builder, uint32_t series, struct sample sample,
                    struct error *err);

/* Sends columns that are already checked, as they are. */
bool builder_samples(struct builder *builder, uint32_t series, const struct samples *samples,
                     struct error *err);

bool builder_reading(struct builder *builder, struct reading reading, struct error *err);

/* An open-ended reading from a sensor that is polled, left out if it repeats the one before.
 * Give each field's readings in order of time. */
bool builder_poll(struct builder *builder, enum state_field field, int64_t start_ns, double value,
                  struct error *err);

/* Any key of fields.h. The latest value holds, and the user's settings come last. */
bool builder_field(struct builder *builder, const char *key, const char *value, struct error *err);

/* The latest value that a field was given, or NULL. */
const char *builder_field_value(const struct builder *builder, enum field field);

bool builder_shader(struct builder *builder, const struct shader_record *shader, struct error *err);
bool builder_uses(struct builder *builder, const struct uses_record *uses, struct error *err);

void builder_clock(struct builder *builder, int64_t origin_unix_ns); /* when times read 0 */
void builder_lost(struct builder *builder, uint64_t count);
void builder_interrupt(struct builder *builder); /* the recording did not reach its end */

/* Equal warnings are kept once, and those past the limit are counted. */
void builder_warn(struct builder *builder, const char *format, ...) PRINTF_LIKE(2);

/* Counts towards one warning, such as "Skipped slices that never ended: 6." `what` is the part
 * before the colon, and must be a literal. The second form also names the first line. */
void builder_tally(struct builder *builder, const char *what, int64_t count);
void builder_tally_line(struct builder *builder, const char *what, int64_t line);

#endif
