#include "daemon/store/load_shared.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/samples.h"
#include "daemon/store/chunks.h"
#include "daemon/store/load.h"

enum {
    MAX_HELPERS = 3,
    LEAST_SHARED_SAMPLES = 1000000,
    LEAST_SHARED_SERIES = 4000, /* the queries for that many take as long */
};

struct task {
    struct store *store;
    struct run *run;
    atomic_size_t next_series;
    atomic_bool failed; /* in a helper, which leaves the series for the caller to meet the fault */
};

static void load_next_series(struct db *db, struct task *task)
{
    struct chunk_codec *codec = db_checked(db, chunk_codec_new());
    for (size_t i; codec && (i = task->next_series++) < task->run->series_count;) {
        struct series *series = &task->run->series[i];
        chunks_load(db, codec, series->row, TIME_UNKNOWN, TIME_UNKNOWN, &series->samples);
    }
    chunk_codec_free(codec);
}

/* A helper has a snapshot of its own, which is of use only if the run has not changed. */
static void *help(void *context)
{
    struct task *task = context;
    struct db *db;
    struct error ignored;
    if (!store_read(task->store, &db, &ignored))
        return NULL;
    const struct run_head *head = &task->run->head;
    if (db_int(db, "SELECT revision FROM runs WHERE id = ?", ARGS(sql_int(head->row))) ==
        head->revision)
        load_next_series(db, task);
    if (!store_end_read(task->store, db, &ignored))
        task->failed = true;
    return NULL;
}

static void share_samples(struct store *store, struct db *db, struct run *run)
{
    struct task task = {.store = store, .run = run};
    pthread_t helpers[MAX_HELPERS];
    long count = 0, cores = sysconf(_SC_NPROCESSORS_ONLN);
    bool large =
        run->head.sample_count >= LEAST_SHARED_SAMPLES || run->series_count >= LEAST_SHARED_SERIES;
    while (large && count < MAX_HELPERS && count + 1 < cores &&
           pthread_create(&helpers[count], NULL, help, &task) == 0)
        count++;
    load_next_series(db, &task);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
    if (!task.failed)
        return;
    for (size_t i = 0; i < run->series_count; i++)
        samples_free(&run->series[i].samples);
    load_samples(db, run, NULL, TIME_UNKNOWN, TIME_UNKNOWN);
}

bool load_shared(struct store *store, int64_t run, struct run *out, struct error *err)
{
    struct db *db;
    *out = (struct run){0};
    if (!store_read(store, &db, err))
        return false;
    load_outline(db, run, out);
    load_readings(db, out);
    load_shaders(db, out);
    share_samples(store, db, out);
    return store_end_read(store, db, err);
}
