#include "daemon/service/housekeeper.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "common/system.h"
#include "common/units.h"
#include "daemon/log.h"
#include "daemon/service/service.h"
#include "daemon/store/retention.h"

/* Whoever has just sent a run is about to ask for its verdict. */
#define FRESH_NS (60 * NS_PER_S)

enum {
    REST_S = 10,
    REST_AFTER_FAULT_S = 300,
    COMPACTION_SHARE = 32, /* the search index is compacted when one run in so many has gone */
};

struct housekeeper {
    struct store *store;
    struct summarizer *summarizer;
    struct housekeeping limits;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t closed;
    atomic_bool closing;
    bool told_of_size;
    int64_t deletions_to_compaction;
};

/* One round of the work. After a fault, the rest of it does nothing. */
struct round {
    struct housekeeper *keeper;
    int64_t now_ns;
    int64_t dropped, deleted, passed_over; /* runs */
    bool failed;
    struct error cause;
};

static bool goes_on(const struct round *round)
{
    return !round->failed && !round->keeper->closing;
}

static bool begin_read(struct round *round, struct db **db)
{
    if (!goes_on(round))
        return false;
    round->failed = !store_read(round->keeper->store, db, &round->cause);
    return !round->failed;
}

static bool end_read(struct round *round, struct db *db)
{
    round->failed = !store_end_read(round->keeper->store, db, &round->cause);
    return !round->failed;
}

static struct db *begin_write(const struct round *round)
{
    struct store *store = round->keeper->store;
    return store_check_room(store, &(struct error){0}) ? store_write(store)
                                                       : store_write_to_free(store);
}

static bool commit(struct round *round)
{
    round->failed = !store_commit(round->keeper->store, &round->cause);
    return !round->failed;
}

/* Steps to the next run, but only while the database is larger than `floor_bytes`. */
static bool advance(struct round *round, struct retention_walk *walk, int64_t floor_bytes)
{
    struct db *db;
    if (!begin_read(round, &db))
        return false;
    bool found = retention_used_bytes(db) > floor_bytes && retention_next(db, walk);
    return end_read(round, db) && found;
}

static void finish_removals(struct round *round)
{
    for (bool more = true; more && goes_on(round); commit(round))
        more = retention_remove_some(begin_write(round));
}

static void drop_samples(struct round *round, int64_t age_ns, int64_t floor_bytes)
{
    struct retention_walk walk = {.with_samples = true, .before_ns = round->now_ns - age_ns};
    while (advance(round, &walk, floor_bytes)) {
        summarizer_mend(round->keeper->summarizer, walk.run);
        struct db *db = begin_write(round);
        bool dropped = retention_drop(db, walk.run);
        bool more = retention_remove_some(db);
        if (commit(round))
            ++*(dropped ? &round->dropped : &round->passed_over);
        if (more)
            finish_removals(round);
    }
}

static void delete_run(struct round *round, int64_t run)
{
    bool deleted = retention_delete(begin_write(round), run);
    if (!commit(round) || !deleted)
        return;
    round->deleted++;
    if (--round->keeper->deletions_to_compaction > 0)
        return;
    int64_t runs = retention_compact_search(begin_write(round));
    round->keeper->deletions_to_compaction = runs / COMPACTION_SHARE;
    commit(round);
}

static void delete_runs_with_samples(struct round *round, int64_t age_ns)
{
    struct retention_walk walk = {.with_samples = true, .before_ns = round->now_ns - age_ns};
    while (advance(round, &walk, 0)) {
        struct db *db = begin_write(round);
        bool hidden = retention_hide(db, walk.run);
        bool more = retention_remove_some(db);
        if (commit(round) && more)
            finish_removals(round);
        if (hidden && goes_on(round))
            delete_run(round, walk.run);
    }
}

static void delete_runs_without_samples(struct round *round, int64_t age_ns, int64_t floor_bytes)
{
    struct retention_walk walk = {.before_ns = round->now_ns - age_ns};
    while (advance(round, &walk, floor_bytes))
        delete_run(round, walk.run);
}

static void tell_of_size(struct housekeeper *keeper, bool stuck)
{
    if (stuck && !keeper->told_of_size)
        log_notice("the database is past --max-size with what is pinned, recording or new; unpin "
                   "runs, or raise the limit");
    keeper->told_of_size = stuck;
}

/* History is not given up for samples that can be dropped soon, such as those of one huge
 * recording, nor for a limit that the pinned runs alone are past. Gives the size to delete down to.
 */
static int64_t find_floor(struct round *round)
{
    struct db *db;
    int64_t most_bytes = round->keeper->limits.max_size_bytes, floor_bytes = INT64_MAX;
    if (!begin_read(round, &db))
        return floor_bytes;
    if (retention_used_bytes(db) > most_bytes && retention_lasting_bytes(db) < most_bytes)
        floor_bytes = most_bytes + retention_droppable_bytes(db);
    return end_read(round, db) ? floor_bytes : INT64_MAX;
}

static void hold_to_size(struct round *round)
{
    int64_t most_bytes = round->keeper->limits.max_size_bytes;
    drop_samples(round, FRESH_NS, most_bytes);
    delete_runs_without_samples(round, FRESH_NS, find_floor(round));
    struct db *db;
    if (!begin_read(round, &db))
        return;
    bool stuck = retention_used_bytes(db) > most_bytes;
    if (end_read(round, db))
        tell_of_size(round->keeper, stuck);
}

static void do_round(struct round *round)
{
    struct housekeeping limits = round->keeper->limits;
    if (limits.keep_runs_ns > 0) {
        delete_runs_with_samples(round, limits.keep_runs_ns);
        delete_runs_without_samples(round, limits.keep_runs_ns, 0);
    }
    if (limits.keep_samples_ns > 0)
        drop_samples(round, limits.keep_samples_ns, 0);
    if (limits.max_size_bytes > 0)
        hold_to_size(round);
}

static void end_round(const struct round *round)
{
    if (round->dropped > 0 || round->deleted > 0) {
        store_checkpoint(round->keeper->store);
        log_notice("retention dropped the samples of %" PRId64 " run%s, and deleted %" PRId64,
                   round->dropped, round->dropped == 1 ? "" : "s", round->deleted);
    }
    if (round->failed)
        log_error("retention", &round->cause);
}

static void rest(struct housekeeper *keeper, int seconds)
{
    struct timespec until = {.tv_sec = time(NULL) + seconds};
    pthread_mutex_lock(&keeper->mutex);
    if (!keeper->closing)
        pthread_cond_timedwait(&keeper->closed, &keeper->mutex, &until);
    pthread_mutex_unlock(&keeper->mutex);
}

static void *work(void *context)
{
    struct housekeeper *keeper = context;
    struct housekeeping limits = keeper->limits;
    bool limited = limits.keep_samples_ns || limits.keep_runs_ns || limits.max_size_bytes;
    for (bool unfinished = true; !keeper->closing;) {
        struct round round = {.keeper = keeper, .now_ns = system_unix_ns()};
        if (unfinished)
            finish_removals(&round);
        do_round(&round);
        end_round(&round);
        unfinished = round.failed;
        if (!limited && !unfinished)
            break;
        rest(keeper, round.failed || round.passed_over > 0 ? REST_AFTER_FAULT_S : REST_S);
    }
    return NULL;
}

static void free_keeper(struct housekeeper *keeper)
{
    pthread_cond_destroy(&keeper->closed);
    pthread_mutex_destroy(&keeper->mutex);
    free(keeper);
}

bool housekeeper_open(struct service *service, struct housekeeping limits, struct housekeeper **out,
                      struct error *err)
{
    struct housekeeper *keeper = calloc(1, sizeof *keeper);
    if (!keeper)
        return error_memory(err);
    keeper->store = service->store;
    keeper->summarizer = service->summarizer;
    keeper->limits = limits;
    pthread_mutex_init(&keeper->mutex, NULL);
    pthread_cond_init(&keeper->closed, NULL);
    if (pthread_create(&keeper->thread, NULL, work, keeper) != 0) {
        free_keeper(keeper);
        return error_set(err, "cannot start a thread");
    }
    *out = keeper;
    return true;
}

void housekeeper_close(struct housekeeper *keeper)
{
    if (!keeper)
        return;
    pthread_mutex_lock(&keeper->mutex);
    keeper->closing = true;
    pthread_cond_signal(&keeper->closed);
    pthread_mutex_unlock(&keeper->mutex);
    pthread_join(keeper->thread, NULL);
    free_keeper(keeper);
}
