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

static void copy_column(int64_t *to, const int64_t *from, size_t count, int64_t unknown)
{
    if (to && from)
        memcpy(to, from, count * sizeof *to);
    for (size_t i = 0; to && !from && i < count; i++)
        to[i] = unknown;
}

void samples_append(struct samples *samples, const struct samples *more)
{
    struct samples end = samples_slice(samples, samples->count, more->count);
    copy_column(end.durations_ns, more->durations_ns, more->count, DURATION_LOST);
    copy_column(end.starts_ns, more->starts_ns, more->count, TIME_UNKNOWN);
    copy_column(end.frames, more->frames, more->count, FRAME_NONE);
    if (end.arms && more->arms)
        memcpy(end.arms, more->arms, more->count);
    else if (end.arms)
        memset(end.arms, 0, more->count);
    samples->count += more->count;
}
