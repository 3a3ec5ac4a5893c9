#include "daemon/analysis/verdict/plan.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/verdict/align.h"
#include "daemon/analysis/verdict/rounds.h"
#include "daemon/analysis/verdict/turns.h"

#define LEAST_KNOWN 0.5     /* of each run must have a state for a gauge to count */
#define GOOD_PROBE 0.01     /* a probe with a larger error is no better than clock readings */
#define USEFUL_PROBE 0.06   /* and beyond this, no better than knowing nothing */
#define LOCK_TOLERANCE 0.01 /* locked runs that differ more in speed were not really locked */

/* The takes of both sides in one list. */
struct everyone {
    struct take *takes[SIDES * COMPARE_MAX_RUNS];
    const struct run *runs[SIDES * COMPARE_MAX_RUNS];
    size_t count;
};

/* One step for each take, which the crew shares. */
struct round {
    const struct plan *plan;
    const struct everyone *all;
    struct excerpt excerpt;
};

static bool open_take(void *context, size_t worker, size_t index)
{
    const struct round *round = context;
    int arm = round->plan->comparison->of_arms ? (int)index : 0;
    return take_open(round->all->runs[index], arm, round->excerpt, &round->plan->desks[worker].pool,
                     round->all->takes[index]);
}

static bool gauge_take(void *context, size_t worker, size_t index)
{
    const struct round *round = context;
    struct desk *desk = &round->plan->desks[worker];
    return take_gauge(round->all->takes[index], &round->plan->comparison->instruments, &desk->pool,
                      &desk->scratch);
}

static bool list_takes(struct plan *plan, struct everyone *all)
{
    const struct comparison *comparison = plan->comparison;
    for (int side = 0; side < SIDES; side++) {
        if (!POOL_TAKE(&plan->desks->pool, plan->takes[side], comparison->run_counts[side]))
            return false;
        for (size_t i = 0; i < comparison->run_counts[side]; i++) {
            plan->samples += run_samples(&comparison->runs[side][i]);
            all->runs[all->count] = &comparison->runs[side][i];
            all->takes[all->count++] = &plan->takes[side][i];
        }
    }
    return true;
}

static bool open_takes(const struct compare_request *request, struct plan *plan,
                       struct everyone *all)
{
    struct comparison *comparison = plan->comparison;
    struct round round = {plan,
                          all,
                          {.from_ns = request->from_ns,
                           .to_ns = request->to_ns,
                           .arrived = request->sequential,
                           .uncut = true}};
    if (!list_takes(plan, all) ||
        !crew_do((struct crew_work){open_take, &round, all->count, plan->samples}))
        return false;
    bool partial = request->from_ns != TIME_UNKNOWN || request->to_ns != TIME_UNKNOWN;
    for (size_t i = 0; i < all->count; i++) {
        const struct reel *reel = &all->takes[i]->reel;
        comparison->excerpt_ignored |= partial && !reel->starts_ns;
        comparison->excerpt_empty |= reel->count == 0 && reel->whole_count > 0;
        comparison->arms_ignored |= !comparison->of_arms && reel->arm_frames[1] > 0;
    }
    return true;
}

/* Gauges every take. *error is that of the worst gauge, or INFINITY if one is of no use. */
static bool gauge_with(struct plan *plan, const struct everyone *all,
                       const struct instruments *instruments, double *error)
{
    struct round round = {.plan = plan, .all = all};
    size_t samples = instruments->count > 0 ? plan->samples : 0;
    plan->comparison->instruments = *instruments;
    if (!crew_do((struct crew_work){gauge_take, &round, all->count, samples}))
        return false;
    *error = 0;
    for (size_t i = 0; i < all->count; i++) {
        const struct gauge *gauge = &all->takes[i]->gauge;
        *error = fmax(*error, gauge->known >= LEAST_KNOWN ? gauge->mean_error : INFINITY);
    }
    return true;
}

static bool drop_gauges(struct plan *plan, const struct everyone *all)
{
    double error;
    return gauge_with(plan, all, &(struct instruments){0}, &error);
}

/* A good probe, or else readings, or else a poor probe, or else nothing. */
static bool choose_gauges(struct plan *plan, const struct everyone *all)
{
    struct comparison *comparison = plan->comparison;
    struct instruments probes = instruments_probes(all->runs, all->count);
    struct instruments readings = instruments_readings(all->runs, all->count);
    double probe_error, reading_error;
    comparison->evidence = EVIDENCE_PROBE;
    if (!gauge_with(plan, all, &probes, &probe_error))
        return false;
    if (probe_error <= GOOD_PROBE)
        return true;

    for (size_t i = 0; i < all->count; i++)
        comparison->probes_unusable |= instruments_probes(&all->runs[i], 1).count > 0;
    if (!gauge_with(plan, all, &readings, &reading_error))
        return false;
    if (isfinite(reading_error)) {
        comparison->evidence = EVIDENCE_CLOCK;
        return true;
    }
    if (probe_error <= USEFUL_PROBE)
        return gauge_with(plan, all, &probes, &probe_error);
    comparison->evidence = EVIDENCE_NONE;
    return drop_gauges(plan, all);
}

/* A lock is believed unless a gauge shows otherwise, as when heat overrides it. */
static bool apply_locks(struct plan *plan, const struct everyone *all)
{
    struct comparison *comparison = plan->comparison;
    struct fairness *fairness = &comparison->fairness;
    if (fairness->locks_differ && !fairness->mismatch && comparison->evidence != EVIDENCE_PROBE)
        fairness->mismatch = MISMATCH_LOCK;
    if (!fairness->locked)
        return true;
    for (size_t i = 1; i < all->count; i++) {
        const struct take *a = all->takes[0], *b = all->takes[i];
        double error = ESTIMATE_Z * hypot(a->gauge.mean_error, b->gauge.mean_error);
        comparison->lock_slipped |=
            state_distance(&a->state, &b->state) > fmax(LOCK_TOLERANCE, error);
    }
    if (comparison->lock_slipped)
        return true;
    comparison->evidence = EVIDENCE_LOCKED;
    return drop_gauges(plan, all);
}

static void read_states(struct plan *plan, const struct everyone *all)
{
    struct comparison *comparison = plan->comparison;
    comparison->rounds = rounds_count(comparison);
    comparison->in_turns =
        comparison->rounds > 0 || turns_were_taken(plan->takes, comparison->run_counts);
    if (comparison->instruments.count == 0) {
        if (comparison->evidence == EVIDENCE_NONE && comparison->in_turns)
            comparison->evidence = EVIDENCE_REPEATS;
        return;
    }
    for (size_t i = 0; i < all->count; i++) {
        struct state fastest = take_fastest(all->takes[i]);
        if (i == 0 || state_rank(&fastest) < state_rank(&comparison->fastest))
            comparison->fastest = fastest;
    }
    bool regular;
    comparison->state_gap = turns_state_gap(plan->takes, comparison->run_counts, &regular);
    comparison->state_follows = comparison->in_turns && regular;
}

/* The costs that best show the scene: the GPU total, or else the frame time. */
static bool scene_costs(const struct take *take, struct pool *pool, struct costs *out)
{
    *out = take->total;
    for (size_t i = 0; out->count == 0 && i < take->run->series_count; i++) {
        const struct series *series = &take->run->series[i];
        if (series->kind == KIND_FRAME && reel_holds(&take->reel, series))
            return costs_of_series(&take->reel, series, take->arm, pool, out);
    }
    return true;
}

static bool align_replays(struct plan *plan, const struct everyone *all)
{
    size_t shortest = SIZE_MAX;
    for (size_t i = 0; i < all->count; i++)
        shortest = all->takes[i]->reel.count < shortest ? all->takes[i]->reel.count : shortest;

    struct take *first = all->takes[0];
    struct costs costs[SIDES];
    struct contour contours[SIDES];
    for (size_t i = 0; i < all->count; i++) {
        struct take *take = all->takes[i];
        size_t which = i > 0, used = plan->scratch->used;
        long lag = 0;
        if (!scene_costs(take, plan->scratch, &costs[which]) ||
            !contour_make(&costs[which], contour_span(shortest), plan->scratch, &contours[which]))
            return false;
        if (i == 0)
            continue;
        if (contour_align(&contours[0], &contours[1], &lag)) {
            first->replayed = take->replayed = true;
            take->replay_frame = take->reel.frames[costs[1].slots[lag > 0 ? lag : 0]] -
                                 first->reel.frames[costs[0].slots[lag < 0 ? -lag : 0]];
        }
        pool_rewind(plan->scratch, used);
    }
    return true;
}

static bool find_blocks(struct plan *plan)
{
    struct comparison *comparison = plan->comparison;
    if (!blocks_make(&plan->takes[BASELINE]->reel, &plan->desks->pool, &plan->blocks))
        return false;
    comparison->arms_in_stretches = !plan->blocks.alternating;
    comparison->fixed_order = plan->blocks.fixed_order;
    if (plan->blocks.alternating)
        comparison->evidence = EVIDENCE_INTERLEAVED;
    return true;
}

bool plan_open(const struct compare_request *request, struct comparison *comparison,
               struct plan *out)
{
    struct everyone all = {0};
    *out = (struct plan){.comparison = comparison};
    if (!(out->desks = calloc(CREW_MAX_WORKERS, sizeof *out->desks)))
        return false;
    out->scratch = &out->desks->scratch;
    if (!open_takes(request, out, &all) || all.count == 0)
        return false;
    comparison->fairness = fairness_examine((const struct take *const *)all.takes, all.count);
    if (comparison->of_arms && !find_blocks(out))
        return false;

    /* Between two devices there is no equal state: a probe would explain their difference away. */
    bool one_device = comparison->fairness.mismatch != MISMATCH_DEVICE;
    if (comparison->evidence != EVIDENCE_INTERLEAVED) {
        if ((one_device && !(choose_gauges(out, &all) && apply_locks(out, &all))) ||
            !align_replays(out, &all))
            return false;
        read_states(out, &all);
    }
    size_t history_count = comparison->fairness.mismatch ? 0 : request->history_count;
    return history_open(request->history, history_count, &request->baseline->head,
                        instruments_key(&comparison->instruments), &out->desks->pool,
                        &out->history);
}

void plan_close(struct plan *plan)
{
    for (size_t i = 0; plan->desks && i < CREW_MAX_WORKERS; i++) {
        pool_free(&plan->desks[i].pool);
        pool_free(&plan->desks[i].scratch);
    }
    free(plan->desks);
}

struct plan plan_for_worker(const struct plan *plan, size_t worker)
{
    struct plan copy = *plan;
    copy.worker = worker;
    copy.scratch = &plan->desks[worker].scratch;
    return copy;
}
