#include "daemon/store/chunks.h"

#include <inttypes.h>

#include "common/samples.h"

enum {
    SMALL_CHUNK_SAMPLES = 2048, /* from here on, a chunk's fixed cost is a few percent */
    MAX_LOOSE_CHUNKS = 64,
};

static void insert(struct db *db, struct chunk_codec *codec, int64_t series, int64_t first,
                   const struct samples *samples)
{
    int64_t start_ns = INT64_MAX, end_ns = TIME_UNKNOWN;
    for (size_t i = 0; samples->starts_ns && i < samples->count; i++) {
        int64_t at_ns = samples->starts_ns[i], duration_ns = samples->durations_ns[i];
        if (at_ns == TIME_UNKNOWN)
            continue;
        int64_t until_ns = at_ns + (duration_ns > 0 ? duration_ns : 0);
        start_ns = at_ns < start_ns ? at_ns : start_ns;
        end_ns = until_ns > end_ns ? until_ns : end_ns;
    }
    const struct buffer *packed = db_checked(db, (void *)chunk_pack(codec, samples));
    if (!packed)
        return;
    db_run(db,
           "INSERT INTO chunks (series, first_sample, sample_count, start_ns, end_ns, packed) "
           "VALUES (?, ?, ?, ?, ?, ?)",
           ARGS(sql_int(series), sql_int(first), sql_int((int64_t)samples->count),
                sql_time(end_ns == TIME_UNKNOWN ? TIME_UNKNOWN : start_ns), sql_time(end_ns),
                sql_blob(packed->bytes, packed->size)));
}

/* `rows` gives (sample_count, packed) for chunks that hold `count` samples in all. */
static void unpack_rows(struct db *db, struct chunk_codec *codec, int64_t series, struct rows *rows,
                        int64_t count, struct samples *out)
{
    struct error err;
    int64_t mask = db_int(db, "SELECT column_mask FROM series WHERE id = ?", ARGS(sql_int(series)));
    bool ok = samples_new((size_t)count, (unsigned)mask & COLUMN_ALL, out, &err);
    while (ok && db_next(db, rows)) {
        size_t more = (size_t)row_int(rows, 0), size;
        const void *packed = row_blob(rows, 1, &size);
        ok = (more <= (size_t)count - out->count && chunk_unpack(codec, packed, size, more, out)) ||
             error_set(&err, "the stored samples of series %" PRId64 " are damaged", series);
    }
    if (!ok)
        db_fail(db, &err);
}

void chunks_load(struct db *db, struct chunk_codec *codec, int64_t series, int64_t from_ns,
                 int64_t to_ns, struct samples *out)
{
#define IN_RANGE                                                                                   \
    "FROM chunks WHERE series = ? AND coalesce(end_ns >= ?, 1) AND coalesce(start_ns <= ?, 1)"
    const struct sql_value *args = ARGS(sql_int(series), sql_time(from_ns), sql_time(to_ns));
    int64_t count = db_int(db, "SELECT sum(sample_count) " IN_RANGE, args);
    struct rows *rows =
        db_query(db, "SELECT sample_count, packed " IN_RANGE " ORDER BY first_sample", args);
    unpack_rows(db, codec, series, rows, count, out);
#undef IN_RANGE
}

/* Rewrites the series' last `loose` chunks as full ones. Returns how many small ones are left. */
static int64_t merge(struct db *db, struct chunk_codec *codec, int64_t series, int64_t loose)
{
    int64_t first = db_int(
        db, "SELECT first_sample FROM chunks WHERE series = ? ORDER BY 1 DESC LIMIT 1 OFFSET ?",
        ARGS(sql_int(series), sql_int(loose - 1)));
#define TAIL "FROM chunks WHERE series = ? AND first_sample >= ?"
    const struct sql_value *args = ARGS(sql_int(series), sql_int(first));
    int64_t count = db_int(db, "SELECT sum(sample_count) " TAIL, args);
    struct samples all = {0};
    unpack_rows(db, codec, series,
                db_query(db, "SELECT sample_count, packed " TAIL " ORDER BY first_sample", args),
                count, &all);
    db_run(db, "DELETE " TAIL, args);
#undef TAIL

    size_t size = 0;
    for (size_t done = 0; done < all.count; done += size) {
        size = all.count - done < CHUNK_MAX_SAMPLES ? all.count - done : CHUNK_MAX_SAMPLES;
        struct samples part = samples_slice(&all, done, size);
        insert(db, codec, series, first + (int64_t)done, &part);
    }
    samples_free(&all);
    return size < SMALL_CHUNK_SAMPLES;
}

void chunks_append(struct db *db, struct chunk_codec *codec, int64_t series,
                   const struct samples *samples)
{
    struct rows *row = db_query(db, "SELECT sample_count, loose_chunks FROM series WHERE id = ?",
                                ARGS(sql_int(series)));
    if (!db_next(db, row))
        return;
    int64_t first = row_int(row, 0), loose = row_int(row, 1);
    bool small = samples->count < SMALL_CHUNK_SAMPLES;
    if (loose >= (small ? MAX_LOOSE_CHUNKS : 2))
        loose = merge(db, codec, series, loose);

    insert(db, codec, series, first, samples);
    db_run(db,
           "UPDATE series SET sample_count = ?, loose_chunks = ?, column_mask = column_mask | ? "
           "WHERE id = ?",
           ARGS(sql_int(first + (int64_t)samples->count), sql_int(small ? loose + 1 : 0),
                sql_int(samples_columns(samples)), sql_int(series)));
}

void chunks_merge_run(struct db *db, struct chunk_codec *codec, int64_t run)
{
    struct rows *rows =
        db_query(db, "SELECT id, loose_chunks FROM series WHERE run = ? AND loose_chunks > 1",
                 ARGS(sql_int(run)));
    while (db_next(db, rows)) {
        int64_t series = row_int(rows, 0), loose = merge(db, codec, series, row_int(rows, 1));
        db_run(db, "UPDATE series SET loose_chunks = ? WHERE id = ?",
               ARGS(sql_int(loose), sql_int(series)));
    }
}
