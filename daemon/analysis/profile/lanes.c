#include "daemon/analysis/profile/lanes.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/profile/tracks.h"

/* A browser has many threads that no frame waits for. */
#define BYSTANDER_WEIGHT 0.5

struct thread {
    struct lane slices, stacks;
    bool bystander;
};

struct place {
    struct thread *thread; /* NULL unless the series is a thread's work */
    bool in_compile, in_background;
    double children_ns; /* on the present page */
};

struct sorter {
    const struct profile *profile;
    struct place *places; /* one for each series */
    struct thread *threads;
};

static const struct lane IDLE = {0, NO_SERIES, 0};

static bool is_thread_work(const struct profile *profile, size_t series)
{
    return series_is_thread_work(&profile->run->series[series]);
}

static void assign_threads(struct sorter *sorter, struct selection work)
{
    const struct run *run = sorter->profile->run;
    struct thread *thread = sorter->threads;
    struct selection track;
    bool browser = false;
    for (size_t first = 0; first < work.count; first += track.count, thread++) {
        track = selection_track_from(run, work, first);
        thread->bystander = track_role(run->series[track.series[0]].track) == TRACK_THREAD;
        browser |= !thread->bystander;
        for (size_t i = 0; i < track.count; i++)
            sorter->places[track.series[i]].thread = thread;
    }
    while (!browser && thread > sorter->threads)
        (--thread)->bystander = false;
}

static void mark_compiles(struct sorter *sorter)
{
    const struct series *all = sorter->profile->run->series;
    for (size_t i = 0; i < sorter->profile->run->series_count; i++) {
        size_t parent = sorter->profile->nodes[i].parent;
        sorter->places[i].in_compile =
            parent != SERIES_NO_PARENT &&
            (all[parent].kind == KIND_COMPILE || sorter->places[parent].in_compile);
        /* Dawn compiles asynchronous pipelines on workers, and no frame waits for those. */
        sorter->places[i].in_background =
            (parent != SERIES_NO_PARENT && sorter->places[parent].in_background) ||
            (all[i].kind == KIND_COMPILE && strstr(all[i].name, "CreatePipelineAsyncEvent"));
    }
}

bool sorter_new(const struct profile *profile, struct sorter **out, struct error *err)
{
    struct selection work = {0};
    struct sorter *sorter = calloc(1, sizeof *sorter);
    if (!sorter)
        return error_memory(err);
    sorter->profile = profile;
    sorter->places = calloc(profile->run->series_count + 1, sizeof *sorter->places);
    sorter->threads = calloc(profile->run->series_count + 1, sizeof *sorter->threads);
    bool ok = ((sorter->places && sorter->threads) || error_memory(err)) &&
              profile_select(profile, is_thread_work, &work, err) &&
              selection_sort_by_track(profile->run, work, err);
    if (ok) {
        assign_threads(sorter, work);
        mark_compiles(sorter);
        *out = sorter;
    } else {
        sorter_free(sorter);
    }
    free(work.series);
    return ok;
}

void sorter_free(struct sorter *sorter)
{
    if (!sorter)
        return;
    free(sorter->places);
    free(sorter->threads);
    free(sorter);
}

static void lane_add(struct lane *lane, size_t series, double ns)
{
    lane->busy_ns += ns;
    if (ns > lane->culprit_ns) {
        lane->culprit = series;
        lane->culprit_ns = ns;
    }
}

/* V8 files the time outside JavaScript under these names. */
static bool is_placeholder(const struct series *series)
{
    return strcmp(series->name, "(idle)") == 0 || strcmp(series->name, "(program)") == 0 ||
           strcmp(series->name, "(root)") == 0;
}

static void sort_entry(struct sorter *sorter, const struct entry *entry, struct lanes *lanes)
{
    const struct series *series = &sorter->profile->run->series[entry->series];
    struct place *place = &sorter->places[entry->series];
    double own_ns = fmax(entry->ns - place->children_ns, 0);
    if (kind_is_gpu(series->kind))
        lane_add(&lanes->gpu, entry->series, own_ns);
    if (!place->thread || place->in_background)
        return;
    if (series->kind == KIND_COMPILE && !place->in_compile)
        lane_add(&lanes->compile, entry->series, entry->ns);
    if (series->kind == KIND_JS && !is_placeholder(series))
        lane_add(&place->thread->stacks, entry->series, own_ns);
    else if (series->kind != KIND_JS)
        lane_add(&place->thread->slices, entry->series, own_ns);
}

static double weight_of(const struct thread *thread)
{
    double busy_ns = fmax(thread->slices.busy_ns, thread->stacks.busy_ns);
    return thread->bystander ? BYSTANDER_WEIGHT * busy_ns : busy_ns;
}

/* Children follow their parents in the run, so a parent is cleared before they add to it. */
static void open_page(struct sorter *sorter, const struct page *page)
{
    for (size_t i = 0; i < page->count; i++) {
        const struct entry *entry = &page->entries[i];
        struct place *place = &sorter->places[entry->series];
        size_t parent = sorter->profile->nodes[entry->series].parent;
        place->children_ns = 0;
        if (place->thread)
            place->thread->slices = place->thread->stacks = IDLE;
        if (parent != SERIES_NO_PARENT && sorter->places[parent].thread == place->thread)
            sorter->places[parent].children_ns += entry->ns;
    }
}

struct lanes sorter_sort(struct sorter *sorter, const struct page *page)
{
    struct lanes lanes = {IDLE, IDLE, IDLE, IDLE};
    const struct thread *busiest = NULL;
    double outermost_ns = 0;
    open_page(sorter, page);
    for (size_t i = 0; i < page->count; i++) {
        const struct entry *entry = &page->entries[i];
        const struct thread *thread = sorter->places[entry->series].thread;
        sort_entry(sorter, entry, &lanes);
        if (thread && (!busiest || weight_of(thread) > weight_of(busiest)))
            busiest = thread;
        if (profile_is_outermost_gpu_work(sorter->profile, entry->series))
            outermost_ns += entry->ns;
    }
    lanes.gpu.busy_ns = outermost_ns; /* inner work may overlap, and so exceed its parent */
    if (busiest) {
        lanes.thread = busiest->slices;
        lanes.stacks = busiest->stacks;
    }
    return lanes;
}
