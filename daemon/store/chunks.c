#include "daemon/store/chunks.h"

#include "common/samples.h"
#include "daemon/analysis/bulk.h"

enum {
    /* Merging in two stages packs each live sample only a few times. */
    SMALL_CHUNK_SAMPLES = 2048,
    LARGE_CHUNK_SAMPLES = 12288, /* from here on, a chunk's fixed cost is about one percent */
    MAX_LOOSE_CHUNKS = 64,
};

static struct extent span_frames(const struct samples *samples, const struct buffer *packed)
{
    int64_t first = chunk_counts_from(packed->bytes, packed->size, samples->count);
    if (first != FRAME_NONE)
        return (struct extent){first, first + (int64_t)samples->count - 1};
    int64_t last = FRAME_NONE;
    first = INT64_MAX;
    for (size_t i = 0; samples->frames && i < samples->count; i++) {
        int64_t frame = samples->frames[i];
        first = frame != FRAME_NONE && frame < first ? frame : first;
        last = frame > last ? frame : last;
    }
    return last == FRAME_NONE ? (struct extent){TIME_UNKNOWN, TIME_UNKNOWN}
                              : (struct extent){first, last};
}

static struct extent span_times(const struct samples *samples)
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
    return (struct extent){end_ns == TIME_UNKNOWN ? TIME_UNKNOWN : start_ns, end_ns};
}

bool chunks_pack(struct chunk_codec *codec, const struct samples *samples, struct packed_chunk *out)
{
    const struct buffer *packed = chunk_pack(codec, samples);
    if (!packed)
        return false;
    *out = (struct packed_chunk){
        .count = samples->count,
        .columns = samples_columns(samples),
        .times_ns = span_times(samples),
        .frames = span_frames(samples, packed),
        .bytes = packed->bytes,
        .size = packed->size,
    };
    return true;
}

static void insert_packed(struct db *db, int64_t series, int64_t first,
                          const struct packed_chunk *chunk)
{
    db_run(db,
           "INSERT INTO chunks (series, first_sample, sample_count, start_ns, end_ns, first_frame, "
           "last_frame, packed) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
           ARGS(sql_int(series), sql_int(first), sql_int((int64_t)chunk->count),
                sql_time(chunk->times_ns.first), sql_time(chunk->times_ns.last),
                sql_time(chunk->frames.first), sql_time(chunk->frames.last),
                sql_blob(chunk->bytes, chunk->size)));
}

static void insert(struct db *db, struct chunk_codec *codec, int64_t series, int64_t first,
                   const struct samples *samples)
{
    struct packed_chunk chunk;
    if (chunks_pack(codec, samples, &chunk))
        insert_packed(db, series, first, &chunk);
    else
        db_checked(db, NULL);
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
    if (out->count == 0 || !out->frames)
        *first = from;
    if (*first != FRAME_NONE && from == *first + (int64_t)out->count) {
        to.frames = NULL;
    } else if (*first != FRAME_NONE && out->frames) {
        chunks_count_frames(*first, out->count, out->frames);
        *first = FRAME_NONE;
    }
    bool ok = chunk_unpack(codec, packed, size, count, &to);
    out->count = to.count;
    return ok;
}

static void tell_of_damage(struct db *db, int64_t series)
{
    struct rows *row =
        db_query(db, "SELECT uid, name FROM series JOIN runs ON runs.id = run WHERE series.id = ?",
                 ARGS(sql_int(series)));
    if (!db_next(db, row)) {
        db_damaged(db, "some samples belong to no run");
        return;
    }
    struct error err;
    error_set(&err,
              "the stored samples of \"%.80s\" in run %.32s are damaged; delete that run, and "
              "import it again or export it from a backup",
              row_text(row, 1), row_text(row, 0));
    db_fail(db, &err);
}

void chunks_check_all(struct db *db)
{
    struct rows *rows = db_query(db, "SELECT series, sample_count, packed FROM chunks", NULL);
    while (db_next(db, rows)) {
        size_t size;
        const void *packed = row_blob(rows, 2, &size);
        if (!chunk_is_whole(packed, size, (size_t)row_int(rows, 1)))
            tell_of_damage(db, row_int(rows, 0));
    }
}

/* False if a chunk is damaged or missing. Other faults stay in `db`. */
static bool unpack_order(struct db *db, struct chunk_codec *codec, struct chunk_order order,
                         struct samples *out, int64_t *first_frame)
{
    struct error err;
    *out = (struct samples){0};
    *first_frame = FRAME_NONE;
    if (order.count > MODEL_MAX_SAMPLES)
        db_damaged(db, "a series has an impossible number of samples");
    else if (!make_room(order.count, order.columns, out, &err))
        db_fail(db, &err);
    struct rows *rows = db_query(db,
                                 "SELECT sample_count, packed FROM chunks WHERE series = ? "
                                 "AND first_sample >= ? ORDER BY first_sample",
                                 ARGS(sql_int(order.series), sql_int(order.first_sample)));
    while (out->count < order.count && db_next(db, rows)) {
        size_t size, more = (size_t)row_int(rows, 0);
        const void *packed = row_blob(rows, 1, &size);
        if (more > order.count - out->count ||
            !unpack_counting(codec, packed, size, more, out, first_frame))
            return false;
    }
    return out->count == order.count;
}

int64_t chunks_load_sparing(struct db *db, struct chunk_codec *codec, struct chunk_order order,
                            struct samples *out)
{
    int64_t first;
    if (!unpack_order(db, codec, order, out, &first))
        tell_of_damage(db, order.series);
    return first;
}

void chunks_load(struct db *db, struct chunk_codec *codec, struct chunk_order order,
                 struct samples *out)
{
    int64_t first = chunks_load_sparing(db, codec, order, out);
    if (first != FRAME_NONE)
        chunks_count_frames(first, out->count, out->frames);
}

/* `row` gives the first sample, the one after the last, and the columns. */
static struct chunk_order read_order(struct db *db, int64_t series, struct rows *row)
{
    if (!db_next(db, row))
        return (struct chunk_order){.series = series};
    int64_t first = row_int(row, 0), end = row_int(row, 1);
    return (struct chunk_order){series, first, (size_t)end - (size_t)first,
                                (unsigned)row_int(row, 2)};
}

#define ORDER_OF_CHUNKS                                                                            \
    "SELECT min(first_sample), max(first_sample + sample_count), "                                 \
    "(SELECT column_mask FROM series WHERE id = ?1) FROM chunks WHERE series = ?1 AND "

struct chunk_order chunks_in_time(struct db *db, int64_t series, int64_t from_ns, int64_t to_ns)
{
    return read_order(db, series,
                      db_query(db, ORDER_OF_CHUNKS "end_ns >= ?2 AND start_ns <= ?3",
                               ARGS(sql_int(series), sql_int(from_ns), sql_int(to_ns))));
}

struct chunk_order chunks_in_frames(struct db *db, int64_t series, int64_t first, int64_t last)
{
    return read_order(db, series,
                      db_query(db, ORDER_OF_CHUNKS "last_frame >= ?2 AND first_frame <= ?3",
                               ARGS(sql_int(series), sql_int(first), sql_int(last))));
}

struct chunk_order chunks_of_series(struct db *db, int64_t series)
{
    return read_order(db, series,
                      db_query(db, "SELECT 0, sample_count, column_mask FROM series WHERE id = ?",
                               ARGS(sql_int(series))));
}

struct chunk_order chunks_at_sample(struct db *db, int64_t run, int64_t series, int64_t sample)
{
    struct rows *row =
        db_query(db,
                 "SELECT c.first_sample, c.first_sample + c.sample_count, s.column_mask "
                 "FROM chunks c JOIN series s ON s.id = c.series WHERE c.series = ? AND s.run = ? "
                 "AND c.first_sample <= ? ORDER BY c.first_sample DESC LIMIT 1",
                 ARGS(sql_int(series), sql_int(run), sql_int(sample)));
    struct chunk_order order = read_order(db, series, row);
    bool holds = sample < order.first_sample + (int64_t)order.count;
    return holds ? order : (struct chunk_order){.series = series};
}

/* Where a merge starts: at the last `loose` chunks, or at the middling ones before them if the
 * series is finished or they all add up to a large one. */
static int64_t find_tail(struct db *db, int64_t series, int64_t loose, bool finished)
{
    struct rows *rows = db_query(
        db, "SELECT first_sample, sample_count FROM chunks WHERE series = ? ORDER BY 1 DESC",
        ARGS(sql_int(series)));
    int64_t first = 0, total = 0;
    for (; loose > 0 && db_next(db, rows); loose--) {
        first = row_int(rows, 0);
        total += row_int(rows, 1);
    }
    int64_t earlier = first;
    while (db_next(db, rows) && row_int(rows, 1) < LARGE_CHUNK_SAMPLES &&
           total + row_int(rows, 1) <= CHUNK_MAX_SAMPLES) {
        earlier = row_int(rows, 0);
        total += row_int(rows, 1);
    }
    return finished || total >= LARGE_CHUNK_SAMPLES ? earlier : first;
}

/* Rewrites the chunks from that sample on as full ones. Returns how many small ones are left.
 * Damaged ones stay as they are, since a fault here would fail every client's commit. */
static int64_t merge(struct db *db, struct chunk_codec *codec, int64_t series, int64_t first)
{
    const struct sql_value *args = ARGS(sql_int(series), sql_int(first));
    struct rows *tail = db_query(db, ORDER_OF_CHUNKS "first_sample >= ?2", args);
    struct samples all = {0};
    int64_t first_frame;
    if (!unpack_order(db, codec, read_order(db, series, tail), &all, &first_frame)) {
        bulk_free_samples(&all);
        return 0;
    }
    if (first_frame != FRAME_NONE)
        chunks_count_frames(first_frame, all.count, all.frames);
    db_run(db, "DELETE FROM chunks WHERE series = ? AND first_sample >= ?", args);

    size_t size = 0;
    for (size_t done = 0; done < all.count; done += size) {
        size = all.count - done < CHUNK_MAX_SAMPLES ? all.count - done : CHUNK_MAX_SAMPLES;
        struct samples part = samples_slice(&all, done, size);
        insert(db, codec, series, first + (int64_t)done, &part);
    }
    bulk_free_samples(&all);
    return size < SMALL_CHUNK_SAMPLES;
}

/* Counts one more chunk in the series, and gives the number of its first sample. */
static int64_t extend(struct db *db, struct chunk_codec *codec, int64_t series, size_t count,
                      unsigned columns)
{
    struct rows *row = db_query(db, "SELECT sample_count, loose_chunks FROM series WHERE id = ?",
                                ARGS(sql_int(series)));
    if (!db_next(db, row))
        return 0;
    int64_t first = row_int(row, 0), loose = row_int(row, 1);
    bool small = count < SMALL_CHUNK_SAMPLES;
    if (loose >= (small ? MAX_LOOSE_CHUNKS : 2))
        loose = merge(db, codec, series, find_tail(db, series, loose, false));
    db_run(db,
           "UPDATE series SET sample_count = ?, loose_chunks = ?, column_mask = column_mask | ? "
           "WHERE id = ?",
           ARGS(sql_int(first + (int64_t)count), sql_int(small ? loose + 1 : 0), sql_int(columns),
                sql_int(series)));
    return first;
}

void chunks_append(struct db *db, struct chunk_codec *codec, int64_t series,
                   const struct samples *samples)
{
    int64_t first = extend(db, codec, series, samples->count, samples_columns(samples));
    insert(db, codec, series, first, samples);
}

void chunks_append_packed(struct db *db, struct chunk_codec *codec, int64_t series,
                          const struct packed_chunk *chunk)
{
    insert_packed(db, series, extend(db, codec, series, chunk->count, chunk->columns), chunk);
}

void chunks_merge_run(struct db *db, struct chunk_codec *codec, int64_t run)
{
    struct rows *rows =
        db_query(db, "SELECT id, loose_chunks FROM series WHERE run = ? AND loose_chunks > 1",
                 ARGS(sql_int(run)));
    while (db_next(db, rows)) {
        int64_t series = row_int(rows, 0), first = find_tail(db, series, row_int(rows, 1), true);
        int64_t loose = merge(db, codec, series, first);
        db_run(db, "UPDATE series SET loose_chunks = ? WHERE id = ?",
               ARGS(sql_int(loose), sql_int(series)));
    }
}
