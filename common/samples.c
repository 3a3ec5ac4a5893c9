#include "common/samples.h"

#include <stdlib.h>
#include <string.h>

bool samples_new(size_t capacity, unsigned columns, struct samples *out, struct error *err)
{
    size_t room = capacity ? capacity : 1;
    struct samples samples = {
        .durations_ns = malloc(room * sizeof(int64_t)),
        .starts_ns = columns & COLUMN_STARTS ? malloc(room * sizeof(int64_t)) : NULL,
        .frames = columns & COLUMN_FRAMES ? malloc(room * sizeof(int64_t)) : NULL,
        .arms = columns & COLUMN_ARMS ? malloc(room) : NULL,
    };
    if (!samples.durations_ns || samples_columns(&samples) != columns) {
        samples_free(&samples);
        return error_set(err, "out of memory for %zu samples", capacity);
    }
    *out = samples;
    return true;
}

void samples_free(struct samples *samples)
{
    free(samples->durations_ns);
    free(samples->starts_ns);
    free(samples->frames);
    free(samples->arms);
    *samples = (struct samples){0};
}

void samples_blank(struct samples *samples, unsigned columns)
{
    for (size_t i = 0; samples->starts_ns && columns & COLUMN_STARTS && i < samples->count; i++)
        samples->starts_ns[i] = TIME_UNKNOWN;
    for (size_t i = 0; samples->frames && columns & COLUMN_FRAMES && i < samples->count; i++)
        samples->frames[i] = FRAME_NONE;
    if (samples->arms && columns & COLUMN_ARMS)
        memset(samples->arms, 0, samples->count);
}

static void copy_column(void *to, const void *from, size_t size)
{
    if (to && from)
        memcpy(to, from, size);
}

void samples_append(struct samples *samples, const struct samples *more)
{
    struct samples end = samples_slice(samples, samples->count, more->count);
    copy_column(end.durations_ns, more->durations_ns, more->count * sizeof(int64_t));
    copy_column(end.starts_ns, more->starts_ns, more->count * sizeof(int64_t));
    copy_column(end.frames, more->frames, more->count * sizeof(int64_t));
    copy_column(end.arms, more->arms, more->count);
    samples_blank(&end, COLUMN_ALL & ~samples_columns(more));
    samples->count += more->count;
}
