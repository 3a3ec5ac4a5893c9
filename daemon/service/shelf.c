#include "daemon/service/shelf.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "common/system.h"
#include "common/units.h"
#include "daemon/analysis/chart/layout.h"
#include "daemon/service/summarizer.h"

enum {
    SAMPLES_FOR_SERIES = 8, /* what a series weighs by itself, in samples */
    RECENT_LOADS = 10,      /* a growing run is reloaded for at most a tenth of the time */
};

struct shelved {
    /* Under the shelf's mutex. */
    struct shelved *next; /* used less recently */
    int64_t row, revision, weight;
    int64_t used_at_ns, recent_until_ns;
    size_t users;
    enum load_depth depth; /* never changes */
    bool superseded;

    pthread_mutex_t making; /* held while what follows is made */
    bool loaded, viewed, laid_out;
    struct run run;
    struct view view;
    struct layout layout;
    struct pool pool; /* the layout's */
};

struct shelf {
    struct store *store;
    pthread_t sweeper;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct shelved *items;
    bool closing;
};

static void free_items(struct shelved *item)
{
    for (struct shelved *next; item; item = next) {
        next = item->next;
        pool_free(&item->pool);
        view_close(&item->view);
        run_free(&item->run);
        pthread_mutex_destroy(&item->making);
        free(item);
    }
}

/* Gives the items that should go, so that they can be freed outside the mutex. */
static struct shelved *take_unwanted(struct shelf *shelf)
{
    struct shelved *unwanted = NULL;
    int64_t oldest_ns = system_monotonic_ns() - SHELF_IDLE_S * NS_PER_S, weight = 0, kept = 0;
    for (struct shelved **link = &shelf->items, *item; (item = *link);) {
        bool fits =
            kept == 0 || (kept < SHELF_MAX_RUNS && weight + item->weight <= SHELF_MAX_SAMPLES);
        if (item->users > 0 || (fits && !item->superseded && item->used_at_ns > oldest_ns)) {
            weight += item->weight;
            kept++;
            link = &item->next;
        } else {
            *link = item->next;
            item->next = unwanted;
            unwanted = item;
        }
    }
    return unwanted;
}

static void *sweep(void *context)
{
    struct shelf *shelf = context;
    pthread_mutex_lock(&shelf->mutex);
    while (!shelf->closing) {
        struct shelved *unwanted = take_unwanted(shelf);
        struct timespec later = {.tv_sec = time(NULL) + SHELF_IDLE_S / 4};
        if (unwanted) {
            pthread_mutex_unlock(&shelf->mutex);
            free_items(unwanted);
            store_tidy_later(shelf->store);
            pthread_mutex_lock(&shelf->mutex);
        } else if (shelf->items) {
            pthread_cond_timedwait(&shelf->changed, &shelf->mutex, &later);
        } else {
            pthread_cond_wait(&shelf->changed, &shelf->mutex);
        }
    }
    pthread_mutex_unlock(&shelf->mutex);
    return NULL;
}

static void free_shelf(struct shelf *shelf)
{
    free_items(shelf->items);
    pthread_cond_destroy(&shelf->changed);
    pthread_mutex_destroy(&shelf->mutex);
    free(shelf);
}

bool shelf_open(struct store *store, struct shelf **out, struct error *err)
{
    struct shelf *shelf = calloc(1, sizeof *shelf);
    if (!shelf)
        return error_memory(err);
    shelf->store = store;
    pthread_mutex_init(&shelf->mutex, NULL);
    pthread_cond_init(&shelf->changed, NULL);
    if (pthread_create(&shelf->sweeper, NULL, sweep, shelf) != 0) {
        free_shelf(shelf);
        return error_set(err, "cannot start a thread");
    }
    *out = shelf;
    return true;
}

void shelf_close(struct shelf *shelf)
{
    if (!shelf)
        return;
    pthread_mutex_lock(&shelf->mutex);
    shelf->closing = true;
    pthread_cond_signal(&shelf->changed);
    pthread_mutex_unlock(&shelf->mutex);
    pthread_join(shelf->sweeper, NULL);
    free_shelf(shelf);
}

static bool serves(const struct shelved *item, const struct run_head *head, struct shelf_need need)
{
    if (item->depth < need.depth)
        return false;
    return item->revision >= head->revision ||
           (need.age == SHELF_RECENT && head->status == RUN_RECORDING &&
            head->sample_count > SUMMARIZER_SMALL_RUN_SAMPLES &&
            system_monotonic_ns() < item->recent_until_ns);
}

bool shelf_has(struct shelf *shelf, const struct run_head *head, struct shelf_need need)
{
    bool found = false;
    pthread_mutex_lock(&shelf->mutex);
    for (const struct shelved *item = shelf->items; item && !found; item = item->next)
        found = item->row == head->row && !item->superseded && serves(item, head, need);
    pthread_mutex_unlock(&shelf->mutex);
    return found;
}

/* Unlinks the item that serves, or else makes an empty one. */
static struct shelved *find_or_add(struct shelf *shelf, const struct run_head *head,
                                   struct shelf_need need)
{
    struct shelved *item;
    for (struct shelved **link = &shelf->items; (item = *link); link = &item->next) {
        if (item->row != head->row || item->superseded)
            continue;
        if (serves(item, head, need)) {
            *link = item->next;
            return item;
        }
        item->superseded = true;
    }
    if (!(item = malloc(sizeof *item)))
        return NULL;
    bool small = head->sample_count < LOAD_SPARING_SAMPLES;
    *item = (struct shelved){.row = head->row,
                             .depth = small ? LOAD_EVERYTHING : need.depth,
                             .revision = head->revision,
                             .recent_until_ns = INT64_MAX};
    pthread_mutex_init(&item->making, NULL);
    return item;
}

static bool load(struct shelf *shelf, struct shelved *item, struct error *err)
{
    int64_t began_ns = system_monotonic_ns();
    if (!load_shared(shelf->store, item->row, item->depth, &item->run, err)) {
        run_free(&item->run);
        return false;
    }
    int64_t now_ns = system_monotonic_ns();
    pthread_mutex_lock(&shelf->mutex);
    item->revision = item->run.head.revision;
    item->weight = item->run.head.sample_count + (int64_t)item->run.reading_count +
                   SAMPLES_FOR_SERIES * (int64_t)item->run.series_count;
    item->recent_until_ns = now_ns + RECENT_LOADS * (now_ns - began_ns);
    pthread_mutex_unlock(&shelf->mutex);
    return true;
}

bool shelf_borrow(struct shelf *shelf, const struct run_head *head, struct shelf_need need,
                  struct shelved **out, struct error *err)
{
    pthread_mutex_lock(&shelf->mutex);
    struct shelved *item = find_or_add(shelf, head, need);
    if (item) {
        item->users++;
        item->next = shelf->items;
        shelf->items = item;
    }
    pthread_mutex_unlock(&shelf->mutex);
    if (!item)
        return error_memory(err);

    pthread_mutex_lock(&item->making);
    bool ok = item->loaded || (item->loaded = load(shelf, item, err));
    pthread_mutex_unlock(&item->making);
    if (ok)
        *out = item;
    else
        shelf_return(shelf, item);
    return ok;
}

void shelf_return(struct shelf *shelf, struct shelved *item)
{
    if (!item)
        return;
    pthread_mutex_lock(&shelf->mutex);
    item->users--;
    item->used_at_ns = system_monotonic_ns();
    pthread_cond_signal(&shelf->changed);
    pthread_mutex_unlock(&shelf->mutex);
}

const struct run *shelved_run(const struct shelved *item)
{
    return &item->run;
}

const struct view *shelved_view(struct shelved *item)
{
    pthread_mutex_lock(&item->making);
    bool ok = item->viewed || (item->viewed = view_open(&item->run, &item->view));
    if (!ok)
        view_close(&item->view);
    pthread_mutex_unlock(&item->making);
    return ok ? &item->view : NULL;
}

const struct layout *shelved_layout(struct shelved *item)
{
    const struct view *view = shelved_view(item);
    pthread_mutex_lock(&item->making);
    if (view && !item->laid_out) {
        pool_rewind(&item->pool, 0);
        item->laid_out = layout_make(view, &item->pool, &item->layout);
    }
    bool ok = item->laid_out;
    pthread_mutex_unlock(&item->making);
    return ok ? &item->layout : NULL;
}
