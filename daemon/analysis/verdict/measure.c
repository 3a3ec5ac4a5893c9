#include "daemon/analysis/verdict/measure.h"

#include <math.h>

#include "daemon/analysis/verdict/change.h"
#include "daemon/analysis/verdict/key.h"
#include "daemon/analysis/verdict/regroup.h"
#include "daemon/analysis/verdict/tail.h"

enum {
    SAMPLES_FOR_ROW = 500, /* what a row costs by itself, in samples */
};

static const struct series *series_at(const struct plan *plan, size_t row, int side, size_t run)
{
    uint32_t series = plan->comparison->series_of[side][run][row];
    return series == SERIES_ABSENT ? NULL : &plan->takes[side][run].run->series[series];
}

/* The costs of the row in one take, which are empty if it has no such series. */
static bool find_costs(struct plan *plan, size_t row, int side, size_t run, struct costs *out)
{
    const struct take *take = &plan->takes[side][run];
    const struct series *series = row == NO_ROW ? NULL : series_at(plan, row, side, run);
    if (series && series != take->sole_part)
        return costs_of_series(&take->reel, series, take->arm, plan->scratch, out);
    *out = series || row == NO_ROW ? take->total : (struct costs){0};
    return true;
}

static bool make_sketches(struct plan *plan, size_t index, bool gauged, struct row *row,
                          struct sketches sides[SIDES])
{
    for (int side = 0; side < SIDES; side++) {
        size_t runs = plan->comparison->run_counts[side];
        row->sides[side] = (struct row_side){0};
        sides[side].count = 0;
        if (!POOL_TAKE(plan->scratch, sides[side].items, runs))
            return false;
        for (size_t run = 0; run < runs; run++) {
            struct costs costs;
            if (!find_costs(plan, index, side, run, &costs))
                return false;
            row->sides[side].runs += costs.count + costs.lost > 0;
            row->sides[side].runs_unread +=
                costs.lost > costs.count && costs.count < ROW_FEW_FRAMES;
            row->sides[side].lost += (double)costs.lost;
            if (costs.count > 0 &&
                !sketch_make(&plan->takes[side][run], &costs, gauged, plan->scratch,
                             &sides[side].items[sides[side].count++]))
                return false;
        }
    }
    return true;
}

static bool describe_side(const struct sketches *sketches, struct pool *scratch, struct row *row,
                          struct row_side *side)
{
    double n = (double)sketches->count;
    side->runs_used = sketches->count;
    side->mean_ns = side->p99_ns = side->hitches = sketches->count ? 0 : NAN;
    for (const struct sketch *one = sketches->items; one < sketches->items + sketches->count;
         one++) {
        double p99_ns;
        if (!tail_p99(one->raw_ns, one->body.count, scratch, &p99_ns))
            return false;
        side->frames += (double)one->body.count;
        side->mean_ns += one->mean_ns / n;
        side->p99_ns += p99_ns / n;
        side->hitches += (double)one->spikes.hitches;
        side->rate += one->rate / n;
        side->recurring += one->recurring / n;
        side->irregular += one->spikes.periodic ? 0 : one->recurring / n;
        side->stray += one->stray / n;
        side->step_ns = fmax(side->step_ns, one->body.step_ns);
        row->scene_changes |=
            noise_wanders(one->settled_noise.count ? &one->settled_noise : &one->noise);
        if (row->kind == KIND_FRAME)
            row->refresh_hz = fmax(row->refresh_hz, tail_refresh_hz(one->raw_ns, one->body.count));
    }
    if (sketches->count > 0)
        side->mean_error = change_error_of_mean(sketches, side);
    return true;
}

struct census {
    size_t count, with_cost, gauged;
};

static struct census count_sketches(const struct sketches sides[SIDES])
{
    struct census census = {0};
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < sides[side].count; i++) {
            census.count++;
            census.with_cost += sides[side].items[i].body_ns > 0;
            census.gauged += sides[side].items[i].gauged;
        }
    }
    return census;
}

static bool measure(struct plan *plan, size_t index, struct row *row)
{
    const struct comparison *comparison = plan->comparison;
    bool gauged = comparison->instruments.count > 0 && kind_follows_state(row->kind);
    struct sketches sides[SIDES];
    pool_rewind(plan->scratch, 0);
    if (!make_sketches(plan, index, gauged, row, sides))
        return false;
    /* In some run it ran only while the state was unknown. */
    struct census census = count_sketches(sides);
    if (census.gauged > 0 && census.gauged < census.count &&
        !make_sketches(plan, index, false, row, sides))
        return false;
    if (!describe_side(&sides[BASELINE], plan->scratch, row, &row->sides[BASELINE]) ||
        !describe_side(&sides[CANDIDATE], plan->scratch, row, &row->sides[CANDIDATE]))
        return false;

    row->evidence =
        gauged ? comparison->evidence : change_evidence_without_gauge(comparison, row->kind);
    bool refused = comparison->alone || (comparison->fairness.mismatch && !comparison->forced);
    bool measurable =
        sides[BASELINE].count && sides[CANDIDATE].count && census.with_cost == census.count;
    return refused || !measurable || row->kind == KIND_PROBE || change_estimate(plan, sides, row);
}

/* The job after the last row is the total. */
static bool measure_job(void *context, size_t worker, size_t index)
{
    struct plan plan = plan_for_worker(context, worker);
    struct comparison *comparison = plan.comparison;
    return index < comparison->row_count ? measure(&plan, index, &comparison->rows[index])
                                         : measure(&plan, NO_ROW, &comparison->total);
}

static bool is_whole_total(const struct plan *plan, size_t row)
{
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < plan->comparison->run_counts[side]; i++) {
            const struct series *part = plan->takes[side][i].sole_part;
            if (!part || part != series_at(plan, row, side, i))
                return false;
        }
    }
    return true;
}

static bool has_readings(const struct row *row)
{
    return row->sides[BASELINE].frames + row->sides[CANDIDATE].frames > 0;
}

/* Whether the row's lost readings leave a hole in the total, which would pass for a saving. Work
 * that no run timed leaves none if its children stand in for it, or if it never can be timed. */
static bool leaves_hole(const struct comparison *comparison, const struct row *row)
{
    if (!kind_is_gpu(row->kind) ||
        row->sides[BASELINE].runs_unread + row->sides[CANDIDATE].runs_unread == 0)
        return false;
    for (size_t i = row->parent; i != NO_ROW; i = comparison->rows[i].parent) {
        if (kind_is_gpu(comparison->rows[i].kind) && has_readings(&comparison->rows[i]))
            return false;
    }
    return has_readings(row) || !(row->has_gpu_children || row_is_not_measurable(row));
}

static const struct row *find_hole(const struct comparison *comparison, const struct row *whole)
{
    for (const struct row *row = comparison->rows; row < comparison->rows + comparison->row_count;
         row++) {
        if (row != whole && leaves_hole(comparison, row))
            return row;
    }
    return NULL;
}

/* `part` is the row that is all of the total, or NULL if the total has been measured. */
static bool finish_total(struct comparison *comparison, const struct row *part)
{
    struct row *total = &comparison->total;
    if (part)
        *total = *part;
    total->run = NULL;
    total->parent = NO_ROW;
    comparison->total_is_one_row = part != NULL;
    comparison->has_total = total->sides[BASELINE].frames > 0 && total->sides[CANDIDATE].frames > 0;
    comparison->unread = find_hole(comparison, part);
    if (!regroup_find(comparison, &comparison->regrouped))
        return false;
    if (comparison->unread || comparison->regrouped) {
        total->estimated = false;
        total->state_count = 0;
    }
    return true;
}

bool measure_rows(struct plan *plan)
{
    struct comparison *comparison = plan->comparison;
    const struct row *part = NULL;
    for (size_t i = 0; i < comparison->row_count && !part; i++)
        part = is_whole_total(plan, i) ? &comparison->rows[i] : NULL;
    comparison->total = (struct row){.kind = KIND_GROUP, .key = KEY_OF_TOTAL, .parent = NO_ROW};
    size_t jobs = comparison->row_count + !part;
    size_t samples = plan->samples + SAMPLES_FOR_ROW * jobs;
    return crew_do((struct crew_work){measure_job, plan, jobs, samples}) &&
           finish_total(comparison, part);
}
