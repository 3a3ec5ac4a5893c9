#include "daemon/analysis/verdict/rows.h"

#include <string.h>

#include "daemon/analysis/verdict/key.h"

/* Open addressing from a key to its row. */
struct index {
    uint32_t *rows;
    size_t size; /* a power of two */
};

static uint32_t *index_place(const struct index *index, const struct row *rows, uint64_t key)
{
    size_t at = key & (index->size - 1);
    while (index->rows[at] != SERIES_ABSENT && rows[index->rows[at]].key != key)
        at = (at + 1) & (index->size - 1);
    return &index->rows[at];
}

static bool index_open(const struct comparison *comparison, struct pool *scratch, struct index *out)
{
    size_t series = 0;
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++)
            series += comparison->runs[side][i].series_count;
    }
    for (out->size = 2; out->size < 2 * series;)
        out->size *= 2;
    if (!POOL_TAKE(scratch, out->rows, out->size))
        return false;
    memset(out->rows, 0xff, out->size * sizeof *out->rows);
    return true;
}

static bool add_row(struct comparison *comparison, const struct run *run, size_t series,
                    uint64_t key, size_t parent)
{
    struct row *row = ARRAY_PUSH(comparison->rows, comparison->row_count);
    if (!row)
        return false;
    *row = (struct row){.run = run,
                        .series = series,
                        .kind = run->series[series].kind,
                        .key = key,
                        .parent = parent};
    if (parent != NO_ROW)
        comparison->rows[parent].has_gpu_children |= kind_is_gpu(row->kind);
    return true;
}

/* A log's time column says when frames began, and nothing of their cost. */
static bool only_marks_time(const struct series *series)
{
    return series->kind == KIND_FRAME && (series->flags & SERIES_NOT_MEASURABLE);
}

/* The row of each of the run's series, or NULL when out of memory. */
static uint32_t *find_rows(struct comparison *comparison, const struct run *run,
                           const struct index *index, struct pool *scratch)
{
    uint32_t *rows;
    if (!POOL_TAKE(scratch, rows, run->series_count))
        return NULL;
    const uint64_t *keys = keys_of_series(run, scratch);
    for (size_t i = 0; keys && i < run->series_count; i++) {
        uint32_t *place = index_place(index, comparison->rows, keys[i]);
        size_t parent = run->series[i].parent;
        if (*place == SERIES_ABSENT && !only_marks_time(&run->series[i])) {
            *place = (uint32_t)comparison->row_count;
            if (!add_row(comparison, run, i, keys[i],
                         parent == SERIES_NO_PARENT || rows[parent] == SERIES_ABSENT
                             ? NO_ROW
                             : rows[parent]))
                return NULL;
        }
        rows[i] = *place;
    }
    pool_rewind(scratch, scratch->used - (keys != NULL));
    return keys ? rows : NULL;
}

static uint32_t *invert(struct comparison *comparison, const uint32_t *rows, size_t series_count)
{
    uint32_t *series;
    if (!POOL_TAKE(&comparison->pool, series, comparison->row_count))
        return NULL;
    memset(series, 0xff, comparison->row_count * sizeof *series);
    for (size_t i = series_count; i-- > 0;) {
        if (rows[i] != SERIES_ABSENT)
            series[rows[i]] = (uint32_t)i;
    }
    return series;
}

bool rows_line_up(struct comparison *comparison, struct pool *scratch)
{
    struct index index;
    if (!index_open(comparison, scratch, &index))
        return false;
    for (int side = 0; side < SIDES; side++) {
        if (!POOL_TAKE(&comparison->pool, comparison->series_of[side],
                       comparison->run_counts[side]))
            return false;
        for (size_t i = 0; i < comparison->run_counts[side]; i++) {
            if (!(comparison->series_of[side][i] =
                      find_rows(comparison, &comparison->runs[side][i], &index, scratch)))
                return false;
        }
    }
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < comparison->run_counts[side]; i++) {
            uint32_t **table = &comparison->series_of[side][i];
            if (!(*table = invert(comparison, *table, comparison->runs[side][i].series_count)))
                return false;
        }
    }
    return true;
}
