#include <stdlib.h>

#include "clients/importer/core/builder_state.h"

/* Formats give samples row by row, and long columns are stored best. So samples wait in their
 * series until a record is full, or until this many wait in all. */
enum {
    MAX_PENDING_SAMPLES = 1 << 20
};

struct pending_series {
    unsigned columns, depth;
    struct sample *samples;
    size_t count;
};

static bool add_series(struct builder *builder, const struct series_spec *spec, const char *track,
                       struct error *err)
{
    const char *name = track + strlen(track) + 1;
    unsigned depth = spec->parent ? builder->series[spec->parent - 1].depth + 1 : 1;
    if (!*name)
        return error_input(err, "a series' name is empty");
    if (depth > MODEL_MAX_DEPTH)
        return error_limit(err, "\"%.80s\" is nested deeper than the limit of %d", name,
                           MODEL_MAX_DEPTH);
    if (builder->series_count == MODEL_MAX_SERIES)
        return error_limit(err,
                           "too many distinct series at \"%.80s\"; the limit is %d, so keep "
                           "counters and ids out of names",
                           name, MODEL_MAX_SERIES);
    struct pending_series *series = ARRAY_PUSH(builder->series, builder->series_count);
    if (!series)
        return error_memory(err);
    *series = (struct pending_series){.columns = spec->columns, .depth = depth};
    struct series_record record = {
        (uint32_t)builder->series_count, spec->parent, spec->kind, spec->flags, track, name,
    };
    return builder_send(builder, &(struct record){.type = RECORD_SERIES, .series = record}, err);
}

bool builder_series(struct builder *builder, const struct series_spec *spec, uint32_t *number,
                    struct error *err)
{
    struct buffer *identity = &builder->scratch;
    uint32_t numbers[] = {spec->parent, spec->kind}, index;
    buffer_clear(identity);
    buffer_append(identity, numbers, sizeof numbers);
    if (!builder_keep_text(builder, "a track", spec->track, MODEL_MAX_NAME_BYTES, err) ||
        !builder_keep_text(builder, "a name", spec->name, MODEL_MAX_NAME_BYTES, err) ||
        !dictionary_add(&builder->identities, view_of_buffer(identity), &index, err))
        return false;
    *number = index + 1;
    return index < builder->series_count ||
           add_series(builder, spec, identity->bytes + sizeof numbers, err);
}

uint32_t builder_series_count(const struct builder *builder)
{
    return (uint32_t)builder->series_count;
}

static bool send_samples(struct builder *builder, uint32_t series, const struct samples *samples,
                         struct error *err)
{
    struct record record = {.type = RECORD_SAMPLES, .samples = {series, *samples}};
    return builder_send(builder, &record, err);
}

static bool flush_one(struct builder *builder, uint32_t number, struct error *err)
{
    struct pending_series *series = &builder->series[number - 1];
    struct samples out = builder->columns;
    for (out.count = 0; out.count < series->count; out.count++) {
        const struct sample *sample = &series->samples[out.count];
        out.durations_ns[out.count] = sample->duration_ns;
        out.starts_ns[out.count] = sample->start_ns;
        out.frames[out.count] = sample->frame;
        out.arms[out.count] = sample->arm;
        series->columns |= sample->arm ? COLUMN_ARMS : 0U;
    }
    out.starts_ns = series->columns & COLUMN_STARTS ? out.starts_ns : NULL;
    out.frames = series->columns & COLUMN_FRAMES ? out.frames : NULL;
    out.arms = series->columns & COLUMN_ARMS ? out.arms : NULL;
    builder->pending_count -= series->count;
    free(series->samples);
    series->samples = NULL;
    series->count = 0;
    return send_samples(builder, number, &out, err);
}

bool builder_flush_series(struct builder *builder, struct error *err)
{
    for (uint32_t number = 1; number <= builder->series_count; number++) {
        if (!flush_one(builder, number, err))
            return false;
    }
    return true;
}

static bool count_samples(struct builder *builder, size_t count, struct error *err)
{
    builder->sample_count += (int64_t)count;
    return builder->sample_count <= MODEL_MAX_SAMPLES ||
           error_limit(err, "too many samples; the limit is %d, so record for a shorter time",
                       MODEL_MAX_SAMPLES);
}

static bool check_sample(const struct sample *sample, unsigned columns, struct error *err)
{
    if (sample->duration_ns < DURATION_LOST)
        return error_input(err, "a duration is negative");
    if (sample->duration_ns > MODEL_MAX_VALUE)
        return error_input(err, "a duration is longer than 104 days; check the unit");
    if (columns & COLUMN_STARTS && sample->start_ns != TIME_UNKNOWN &&
        (sample->start_ns < -MODEL_MAX_VALUE || sample->start_ns > MODEL_MAX_VALUE))
        return error_input(err, "a time lies more than 104 days from the run's start");
    if (columns & COLUMN_FRAMES && (sample->frame < FRAME_NONE || sample->frame > MODEL_MAX_VALUE))
        return error_input(err, "a frame number is negative, or past 2^53");
    return true;
}

bool builder_sample(struct builder *builder, uint32_t series, struct sample sample,
                    struct error *err)
{
    struct pending_series *pending = &builder->series[series - 1];
    if (!check_sample(&sample, pending->columns, err) || !count_samples(builder, 1, err))
        return false;
    struct sample *added = ARRAY_PUSH(pending->samples, pending->count);
    if (!added)
        return error_memory(err);
    *added = sample;
    if (++builder->pending_count == MAX_PENDING_SAMPLES)
        return builder_flush_series(builder, err);
    return pending->count < WIRE_MAX_RECORD_SAMPLES || flush_one(builder, series, err);
}

bool builder_samples(struct builder *builder, uint32_t series, const struct samples *samples,
                     struct error *err)
{
    return count_samples(builder, samples->count, err) && flush_one(builder, series, err) &&
           send_samples(builder, series, samples, err);
}

void builder_free_series(struct builder *builder)
{
    for (size_t i = 0; i < builder->series_count; i++)
        free(builder->series[i].samples);
    free(builder->series);
    dictionary_free(&builder->identities);
}
