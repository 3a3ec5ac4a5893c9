#include "daemon/store/load_shared.h"

#include <stdlib.h>

#include "common/samples.h"
#include "daemon/analysis/bulk.h"
#include "daemon/analysis/crew.h"
#include "daemon/analysis/verdict/reel.h"
#include "daemon/store/chunks.h"
#include "daemon/store/load.h"
#include "daemon/store/packing.h"
#include "daemon/store/retention.h"

enum {
    SAMPLES_FOR_SERIES = 125, /* what the queries for a series cost, in samples */
};

/* What a worker loads with. Worker 0 has the caller's snapshot, and each of the others its own. */
struct reader {
    struct db *db;
    struct chunk_codec *codec;
    bool usable;
};

struct order {
    struct chunk_order chunks;
    unsigned spared; /* columns that the series has, and that are left out */
    bool done;
    int64_t counts_from; /* as chunks_load_sparing gives it */
    void *room;          /* among the packed columns, or NULL */
};

struct task {
    struct store *store;
    struct run *run;
    struct order *orders; /* for each series */
    bool readings_done;
    struct reader readers[CREW_MAX_WORKERS];
};

/* Another snapshot is of use only if the run has not changed. */
static void open_reader(const struct task *task, struct reader *reader)
{
    struct error ignored;
    const struct run_head *head = &task->run->head;
    reader->usable = store_read(task->store, &reader->db, &ignored) &&
                     db_int(reader->db, "SELECT revision FROM runs WHERE id = ?",
                            ARGS(sql_int(head->row))) == head->revision &&
                     (reader->codec = chunk_codec_new());
}

static void load_series(struct task *task, const struct reader *reader, size_t index)
{
    struct series *series = &task->run->series[index];
    struct order *order = &task->orders[index];
    struct error ignored;
    if (order->done)
        return;
    series_free_samples(series);
    order->counts_from =
        chunks_load_sparing(reader->db, reader->codec, order->chunks, &series->samples);
    order->done = db_ok(reader->db, &ignored);
    if (order->done && order->room)
        packing_move(series, order->counts_from == FRAME_NONE, order->room);
}

static bool load_job(void *context, size_t worker, size_t index)
{
    struct task *task = context;
    struct reader *reader = &task->readers[worker];
    if (worker == 0 && !task->readings_done) {
        load_readings(reader->db, task->run);
        task->readings_done = true;
    }
    if (!reader->db)
        open_reader(task, reader);
    if (reader->usable)
        load_series(task, reader, index);
    return true;
}

/* What another worker could not load is left to the caller, who then meets the fault. */
static void fill_orders(struct task *task)
{
    size_t count = task->run->series_count;
    size_t samples = (size_t)task->run->head.sample_count + SAMPLES_FOR_SERIES * count;
    crew_do((struct crew_work){load_job, task, count, samples});
    for (size_t i = 0; i < count; i++)
        load_series(task, task->readers, i);
}

/* Gives one column to all the series whose frames count up by one, unless they lie far apart. */
static void share_frames(struct task *task)
{
    struct run *run = task->run;
    int64_t first = INT64_MAX, end = 0, apart = 0;
    for (size_t i = 0; i < run->series_count; i++) {
        int64_t from = task->orders[i].counts_from, count = (int64_t)run->series[i].samples.count;
        if (from == FRAME_NONE)
            continue;
        first = from < first ? from : first;
        end = from + count > end ? from + count : end;
        apart += count;
    }
    if (!run->counted_frames && apart > 0 && end - first < apart &&
        (run->counted_frames = bulk_allocate((size_t)(end - first) * sizeof(int64_t))))
        chunks_count_frames(first, (size_t)(end - first), run->counted_frames);

    for (size_t i = 0; i < run->series_count; i++) {
        struct samples *samples = &run->series[i].samples;
        int64_t from = task->orders[i].counts_from;
        if (from == FRAME_NONE || run->series[i].shares_frames)
            continue;
        if (run->counted_frames) {
            if (!run->series[i].is_packed)
                bulk_free(samples->frames);
            samples->frames = run->counted_frames + (from - first);
            run->series[i].shares_frames = true;
        } else {
            chunks_count_frames(from, samples->count, samples->frames);
        }
    }
}

static void order_everything(struct task *task)
{
    struct db *db = task->readers->db;
    struct rows *rows =
        db_query(db, "SELECT id, sample_count, column_mask FROM series WHERE run = ?",
                 ARGS(sql_int(task->run->head.row)));
    while (db_next(db, rows)) {
        int64_t row = row_int(rows, 0);
        size_t index = run_find_series(task->run, row);
        if (index == SERIES_NO_PARENT) {
            db_damaged(db, "a run's series are out of order");
            return;
        }
        task->orders[index].chunks =
            (struct chunk_order){row, 0, (size_t)row_int(rows, 1), (unsigned)row_int(rows, 2)};
    }
}

static void plan_packing(struct task *task)
{
    struct order *end = task->orders + task->run->series_count;
    size_t size = 0;
    for (struct order *order = task->orders; order < end; order++)
        size += packing_size(order->chunks);
    if (size < PACKING_LEAST_BYTES)
        return;
    char *room = task->run->packed_columns = db_checked(task->readers->db, bulk_allocate(size));
    for (struct order *order = task->orders; room && order < end; order++) {
        order->room = packing_size(order->chunks) > 0 ? room : NULL;
        room += packing_size(order->chunks);
    }
}

/* Leaves out the starts of series with frame numbers, but for the first of the longest. */
static void spare_starts(struct task *task)
{
    const unsigned both = COLUMN_STARTS | COLUMN_FRAMES;
    struct order *longest = task->orders, *end = task->orders + task->run->series_count;
    for (struct order *order = task->orders; order < end; order++)
        longest = order->chunks.count > longest->chunks.count ? order : longest;
    for (struct order *order = task->orders; order < end; order++) {
        if (order != longest && (order->chunks.columns & both) == both)
            order->spared = COLUMN_STARTS;
        order->chunks.columns &= ~order->spared;
    }
}

/* Orders again each series whose starts turn out to be needed. False if there is none. */
static bool reorder_starts(struct task *task)
{
    bool enough = reel_has_enough_starts(task->run), any = false;
    for (size_t i = 0; i < task->run->series_count; i++) {
        struct order *order = &task->orders[i];
        if (!order->spared || (enough && series_is_numbered(&task->run->series[i])))
            continue;
        order->chunks.columns |= order->spared;
        *order = (struct order){.chunks = order->chunks, .room = order->room};
        any = true;
    }
    return any;
}

static void load_all(struct task *task, enum load_depth depth)
{
    struct db *db = task->readers->db;
    struct error ignored;
    bool sparing = depth == LOAD_COSTS && task->run->head.sample_count >= LOAD_SPARING_SAMPLES;
    order_everything(task);
    plan_packing(task);
    if (sparing)
        spare_starts(task);
    fill_orders(task);
    if (!task->readings_done)
        load_readings(db, task->run);
    task->readings_done = true;
    if (!db_ok(db, &ignored))
        return;
    share_frames(task);
    if (sparing && reorder_starts(task)) {
        fill_orders(task);
        if (db_ok(db, &ignored))
            share_frames(task);
    }
}

static void close_task(struct task *task)
{
    struct error ignored;
    for (size_t i = 0; i < CREW_MAX_WORKERS; i++) {
        chunk_codec_free(task->readers[i].codec);
        if (i > 0 && task->readers[i].db)
            store_end_read(task->store, task->readers[i].db, &ignored);
    }
    free(task->orders);
}

bool load_shared(struct store *store, int64_t run, enum load_depth depth, struct run *out,
                 struct error *err)
{
    struct db *db;
    *out = (struct run){0};
    if (!store_read(store, &db, err))
        return false;
    if (!retention_has_samples(db, run, err))
        db_fail(db, err);
    load_outline(db, run, out);
    load_shaders(db, out);
    struct task task = {.store = store,
                        .run = out,
                        .orders = calloc(out->series_count + 1, sizeof *task.orders),
                        .readers = {{db, chunk_codec_new(), true}}};
    if (db_checked(db, task.orders) && db_checked(db, task.readers->codec) && db_ok(db, err))
        load_all(&task, depth);
    close_task(&task);
    return store_end_read(store, db, err);
}
