/* samples: owns and grows the columns of a struct samples. */
#ifndef GEAR_SAMPLES_H
#define GEAR_SAMPLES_H
#include "common/error.h"
#include "common/model.h"

/* The optional columns. These bits are on the wire and in stored chunks. */
enum column {
    COLUMN_STARTS = 1,
    COLUMN_FRAMES = 2,
    COLUMN_ARMS = 4,
    COLUMN_ALL = 7,
};

static inline unsigned samples_columns(const struct samples *samples)
{
    return (samples->starts_ns ? COLUMN_STARTS : 0U) | (samples->frames ? COLUMN_FRAMES : 0U) |
           (samples->arms ? COLUMN_ARMS : 0U);
}

/* A view of `count` samples from `first`, which borrows the columns. */
static inline struct samples samples_slice(const struct samples *samples, size_t first,
                                           size_t count)
{
    return (struct samples){
        .count = count,
        .durations_ns = samples->durations_ns + first,
        .starts_ns = samples->starts_ns ? samples->starts_ns + first : NULL,
        .frames = samples->frames ? samples->frames + first : NULL,
        .arms = samples->arms ? samples->arms + first : NULL,
    };
}

/* Allocates room for `capacity` samples with these columns. The count starts at 0. */
bool samples_new(size_t capacity, unsigned columns, struct samples *out, struct error *err);
void samples_free(struct samples *samples); /* leaves it empty */

/* Fills those of these columns that it has with their "unknown" value. */
void samples_blank(struct samples *samples, unsigned columns);

/* Appends `more`, for which there must be room. A column that `more` lacks is blanked, and
 * one that `samples` lacks is dropped. */
void samples_append(struct samples *samples, const struct samples *more);

#endif
