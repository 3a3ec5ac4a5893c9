#include "daemon/service/summarizer.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "common/system.h"
#include "common/units.h"
#include "daemon/analysis/bulk.h"
#include "daemon/analysis/digest.h"
#include "daemon/log.h"
#include "daemon/report/document.h"
#include "daemon/report/overview.h"
#include "daemon/report/values.h"
#include "daemon/service/timelines.h"
#include "daemon/service/watchlist.h"
#include "daemon/store/load_shared.h"
#include "daemon/store/summaries.h"

#define QUIET_NS (2 * NS_PER_S)
#define CATCH_UP_NS (200 * NS_PER_MS)

enum {
    /* However late it is, so that the runs just stored count on a slow machine too. */
    LEAST_SWEPT_RUNS = 8,
};

/* A run that some thread is summarising. It lives on that thread's stack. */
struct claim {
    int64_t run;
    struct claim *next;
};

struct summarizer {
    struct store *store;
    struct turnstile *turnstile;
    pthread_t thread;
    atomic_bool stopping;
    atomic_int_fast64_t ingested_at_ns;

    pthread_mutex_t mutex;
    pthread_cond_t woken, released;
    bool wanted;
    struct claim *claims;
    struct watchlist watchlist;
};

static bool is_claimed(const struct summarizer *summarizer, int64_t run)
{
    const struct claim *claim = summarizer->claims;
    while (claim && claim->run != run)
        claim = claim->next;
    return claim != NULL;
}

static void claim_run(struct summarizer *summarizer, struct claim *claim)
{
    pthread_mutex_lock(&summarizer->mutex);
    while (is_claimed(summarizer, claim->run))
        pthread_cond_wait(&summarizer->released, &summarizer->mutex);
    claim->next = summarizer->claims;
    summarizer->claims = claim;
    pthread_mutex_unlock(&summarizer->mutex);
}

static void release_run(struct summarizer *summarizer, const struct claim *claim)
{
    pthread_mutex_lock(&summarizer->mutex);
    struct claim **link = &summarizer->claims;
    while (*link != claim)
        link = &(*link)->next;
    *link = claim->next;
    pthread_cond_broadcast(&summarizer->released);
    pthread_mutex_unlock(&summarizer->mutex);
}

/* What lets the timeline of a large run open without unpacking it. */
struct drawing {
    struct view view;
    struct pool pool;
    struct layout layout;
    const struct layout *kept; /* NULL where the series are too many for a part to be cheaper */
    struct buffer timeline;
};

static bool draw_if_large(const struct run *run, struct drawing *out, struct error *err)
{
    bool wide = run->series_count >= OVERVIEW_LEAST_SERIES;
    if (run->head.status == RUN_RECORDING ||
        (!wide && run->head.sample_count < LOAD_SPARING_SAMPLES))
        return true;
    json_t *value;
    if (!view_open(run, &out->view) || !layout_make(&out->view, &out->pool, &out->layout))
        return error_memory(err);
    if (!timelines_draw(&out->layout, &TIMELINES_WHOLE_RUN, &out->pool, &value, err))
        return false;
    out->kept = wide ? NULL : &out->layout;
    value_print(value, &out->timeline);
    json_decref(value);
    return !out->timeline.failed || error_memory(err);
}

static void free_drawing(struct drawing *drawing)
{
    buffer_free(&drawing->timeline);
    pool_free(&drawing->pool);
    view_close(&drawing->view);
}

static bool save(struct store *store, const struct run *run, const struct summary *summary,
                 const struct buffer *document, struct error *err)
{
    struct buffer digest = {0}, overview = {0};
    struct drawing drawing = {0};
    bool ok = digest_make(run, &digest, err) &&
              (overview_print(run, summary, &overview) || error_memory(err)) &&
              draw_if_large(run, &drawing, err);
    if (ok) {
        summaries_save(
            store_write(store), run, summary,
            (struct summary_extras){document, &digest, &overview, &drawing.timeline, drawing.kept});
        ok = store_commit(store, err);
    }
    buffer_free(&digest);
    buffer_free(&overview);
    free_drawing(&drawing);
    return ok;
}

static bool summarize(struct store *store, const struct run *run, struct buffer *out,
                      struct error *err)
{
    struct summary summary;
    if (!summary_make(run, &summary, err))
        return false;
    struct buffer unwanted = {0}, *document = out ? out : &unwanted;
    bool printed = document_print(run, &summary, document) || error_memory(err);
    bool saved = printed && save(store, run, &summary, document, err);
    summary_free(&summary);
    buffer_free(&unwanted);
    return out ? printed : saved;
}

static bool remake(struct summarizer *summarizer, int64_t row, struct buffer *document,
                   struct error *err)
{
    struct run run;
    turnstile_enter(summarizer->turnstile);
    int64_t began_ns = system_monotonic_ns();
    bool ok = load_shared(summarizer->store, row, LOAD_EVERYTHING, &run, err) &&
              summarize(summarizer->store, &run, document, err);
    if (ok && run.head.status == RUN_RECORDING &&
        run.head.sample_count > SUMMARIZER_SMALL_RUN_SAMPLES) {
        pthread_mutex_lock(&summarizer->mutex);
        watchlist_made(&summarizer->watchlist, row, began_ns, system_monotonic_ns());
        pthread_mutex_unlock(&summarizer->mutex);
    }
    run_free(&run);
    turnstile_leave(summarizer->turnstile);
    return ok;
}

static bool find_stored(struct store *store, int64_t run, bool may_lag, struct buffer *document,
                        bool *found, struct error *err)
{
    struct db *db;
    if (!store_read(store, &db, err))
        return false;
    *found = document ? summaries_load_document(db, run, may_lag, document)
                      : summaries_is_current(db, run);
    bool ok = store_end_read(store, db, err);
    if (document && !(ok && *found))
        buffer_free(document);
    return ok;
}

/* Brings the stored summary up to date. `document` may be NULL. */
static bool refresh(struct summarizer *summarizer, int64_t run, struct buffer *document,
                    struct error *err)
{
    struct claim claim = {.run = run};
    claim_run(summarizer, &claim);
    bool found;
    bool ok = find_stored(summarizer->store, run, false, document, &found, err) &&
              (found || remake(summarizer, run, document, err));
    release_run(summarizer, &claim);
    return ok;
}

void summarizer_refresh(struct summarizer *summarizer, int64_t run)
{
    struct error err;
    if (!refresh(summarizer, run, NULL, &err) && err.kind != ERROR_NOT_FOUND)
        log_error("summarising a run", &err);
}

void summarizer_mend(struct summarizer *summarizer, int64_t run)
{
    struct error err;
    struct buffer document = {0};
    if (!refresh(summarizer, run, &document, &err) && err.kind != ERROR_NOT_FOUND)
        log_error("summarising a run", &err);
    buffer_free(&document);
}

static int64_t next_stale(struct store *store, int64_t before, int64_t most_samples)
{
    struct db *db;
    struct error err;
    if (!store_read(store, &db, &err))
        return 0;
    int64_t run = summaries_next_stale(db, before, most_samples);
    return store_end_read(store, db, &err) ? run : 0;
}

/* Goes from newest to oldest, so a run that fails is passed over until the next sweep. */
static void sweep(struct summarizer *summarizer, int64_t most_samples, int64_t deadline_ns)
{
    int64_t run = INT64_MAX;
    for (size_t done = 0; done < LEAST_SWEPT_RUNS || system_monotonic_ns() < deadline_ns; done++) {
        if (summarizer->stopping || !(run = next_stale(summarizer->store, run, most_samples)))
            return;
        summarizer_refresh(summarizer, run);
    }
}

void summarizer_catch_up(struct summarizer *summarizer)
{
    sweep(summarizer, SUMMARIZER_SMALL_RUN_SAMPLES, system_monotonic_ns() + CATCH_UP_NS);
}

static void wait_for_work(struct summarizer *summarizer, bool briefly)
{
    struct timespec soon = {.tv_sec = time(NULL) + 2};
    pthread_mutex_lock(&summarizer->mutex);
    if (!summarizer->wanted && briefly)
        pthread_cond_timedwait(&summarizer->woken, &summarizer->mutex, &soon);
    else if (!summarizer->wanted)
        pthread_cond_wait(&summarizer->woken, &summarizer->mutex);
    summarizer->wanted = false;
    pthread_mutex_unlock(&summarizer->mutex);
}

static void refresh_watched(struct summarizer *summarizer)
{
    for (int64_t run = 1; run != 0 && !summarizer->stopping;) {
        pthread_mutex_lock(&summarizer->mutex);
        run = watchlist_take_due(&summarizer->watchlist);
        pthread_mutex_unlock(&summarizer->mutex);
        if (run != 0)
            summarizer_refresh(summarizer, run);
    }
}

static void *work(void *context)
{
    struct summarizer *summarizer = context;
    while (!summarizer->stopping) {
        refresh_watched(summarizer);
        bool quiet = system_monotonic_ns() - summarizer->ingested_at_ns >= QUIET_NS;
        bulk_set_frugal(true);
        sweep(summarizer, quiet ? INT64_MAX : SUMMARIZER_SMALL_RUN_SAMPLES, INT64_MAX);
        bulk_set_frugal(false);
        wait_for_work(summarizer, !quiet && next_stale(summarizer->store, INT64_MAX, INT64_MAX));
    }
    return NULL;
}

static void wake(struct summarizer *summarizer)
{
    pthread_mutex_lock(&summarizer->mutex);
    summarizer->wanted = true;
    pthread_cond_signal(&summarizer->woken);
    pthread_mutex_unlock(&summarizer->mutex);
}

bool summarizer_show(struct summarizer *summarizer, int64_t run, struct buffer *document,
                     struct error *err)
{
    pthread_mutex_lock(&summarizer->mutex);
    bool watched = watchlist_serves(&summarizer->watchlist, run, system_monotonic_ns());
    pthread_mutex_unlock(&summarizer->mutex);
    bool found = false;
    if (watched) {
        wake(summarizer);
        if (!find_stored(summarizer->store, run, true, document, &found, err))
            return false;
    }
    return found || refresh(summarizer, run, document, err);
}

void summarizer_notify(struct summarizer *summarizer, bool a_run_may_have_stopped)
{
    summarizer->ingested_at_ns = system_monotonic_ns();
    if (a_run_may_have_stopped)
        wake(summarizer);
}

static void free_summarizer(struct summarizer *summarizer)
{
    pthread_cond_destroy(&summarizer->released);
    pthread_cond_destroy(&summarizer->woken);
    pthread_mutex_destroy(&summarizer->mutex);
    free(summarizer);
}

bool summarizer_open(struct store *store, struct turnstile *turnstile, struct summarizer **out,
                     struct error *err)
{
    summaries_check_version(store_write(store));
    if (!store_commit(store, err))
        return false;

    struct summarizer *summarizer = calloc(1, sizeof *summarizer);
    if (!summarizer)
        return error_memory(err);
    summarizer->store = store;
    summarizer->turnstile = turnstile;
    summarizer->ingested_at_ns = system_monotonic_ns(); /* clients may be about to reconnect */
    pthread_mutex_init(&summarizer->mutex, NULL);
    pthread_cond_init(&summarizer->woken, NULL);
    pthread_cond_init(&summarizer->released, NULL);
    if (pthread_create(&summarizer->thread, NULL, work, summarizer) != 0) {
        free_summarizer(summarizer);
        return error_set(err, "cannot start a thread");
    }
    *out = summarizer;
    return true;
}

void summarizer_close(struct summarizer *summarizer)
{
    if (!summarizer)
        return;
    summarizer->stopping = true;
    wake(summarizer);
    pthread_join(summarizer->thread, NULL);
    free_summarizer(summarizer);
}
