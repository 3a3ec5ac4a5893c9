#include "daemon/store/chunks.h"

#include <inttypes.h>

#include "common/samples.h"
#include "daemon/analysis/bulk.h"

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

static bool make_room(size_t count, unsigned columns, struct samples *out, struct error *err)
{
    size_t room = count ? count : 1, size = room * sizeof(int64_t);
    *out = (struct samples){
        .durations_ns = bulk_allocate(size),
        .starts_ns = columns & COLUMN_STARTS ? bulk_allocate(size) : NULL,
        .frames = columns & COLUMN_FRAMES ? bulk_allocate(size) : NULL,
        .arms = columns & COLUMN_ARMS ? bulk_allocate(room) : NULL,
    };
    return (out->durations_ns && samples_columns(out) == columns) || error_memory(err);
}

void chunks_count_frames(int64_t first, size_t count, int64_t *frames)
{
    for (size_t i = 0; i < count; i++)
        frames[i] = first + (int64_t)i;
}

/* While the frames count up by one, they are not written, and *first is where they began. */
static bool unpack_counting(struct chunk_codec *codec, const void *packed, size_t size,
                            size_t count, struct samples *out, int64_t *first)
{
    struct samples to = *out;
    int64_t from = out->frames ? chunk_counts_from(packed, size, count) : FRAME_NONE;
    if (out->count == 0)
        *first = from;
    if (*first != FRAME_NONE && from == *first + (int64_t)out->count) {
        to.frames = NULL;
    } else if (*first != FRAME_NONE) {
        chunks_count_frames(*first, out->count, out->frames);
        *first = FRAME_NONE;
    }
    bool ok = chunk_unpack(codec, packed, size, count, &to);
    out->count = to.count;
    return ok;
}

/* `rows` gives (sample_count, packed) for chunks that hold `count` samples in all. Returns the
 * first frame, if that column has been left unwritten, and else FRAME_NONE. */
static int64_t unpack_rows(struct db *db, struct chunk_codec *codec, int64_t series,
                           struct rows *rows, int64_t count, unsigned columns, struct samples *out)
{
    struct error err;
    int64_t mask = db_int(db, "SELECT column_mask FROM series WHERE id = ?", ARGS(sql_int(series)));
    int64_t first = FRAME_NONE;
    bool ok = make_room((size_t)count, (unsigned)mask & columns, out, &err);
    while (ok && db_next(db, rows)) {
        size_t more = (size_t)row_int(rows, 0), size;
        const void *packed = row_blob(rows, 1, &size);
        ok = (more <= (size_t)count - out->count &&
              unpack_counting(codec, packed, size, more, out, &first)) ||
             error_set(&err, "the stored samples of series %" PRId64 " are damaged", series);
    }
    if (!ok)
        db_fail(db, &err);
    return first;
}

static void write_frames(int64_t first, struct samples *samples)
{
    if (first != FRAME_NONE)
        chunks_count_frames(first, samples->count, samples->frames);
}

static int64_t load(struct db *db, struct chunk_codec *codec, int64_t series, int64_t from_ns,
                    int64_t to_ns, unsigned columns, struct samples *out)
{
#define IN_RANGE                                                                                   \
    "FROM chunks WHERE series = ? AND coalesce(end_ns >= ?, 1) AND coalesce(start_ns <= ?, 1)"
    const struct sql_value *args = ARGS(sql_int(series), sql_time(from_ns), sql_time(to_ns));
    int64_t count = db_int(db, "SELECT sum(sample_count) " IN_RANGE, args);
    struct rows *rows =
        db_query(db, "SELECT sample_count, packed " IN_RANGE " ORDER BY first_sample", args);
    return unpack_rows(db, codec, series, rows, count, columns, out);
#undef IN_RANGE
}

void chunks_load(struct db *db, struct chunk_codec *codec, int64_t series, int64_t from_ns,
                 int64_t to_ns, struct samples *out)
{
    write_frames(load(db, codec, series, from_ns, to_ns, COLUMN_ALL, out), out);
}

int64_t chunks_load_sparing(struct db *db, struct chunk_codec *codec, int64_t series,
                            unsigned columns, struct samples *out)
{
    return load(db, codec, series, TIME_UNKNOWN, TIME_UNKNOWN, columns, out);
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
    struct rows *rows =
        db_query(db, "SELECT sample_count, packed " TAIL " ORDER BY first_sample", args);
    write_frames(unpack_rows(db, codec, series, rows, count, COLUMN_ALL, &all), &all);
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
