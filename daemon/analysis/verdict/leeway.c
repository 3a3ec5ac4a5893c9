#include "daemon/analysis/verdict/leeway.h"

#include <math.h>

static double cost_ns(const struct row *row, enum side side)
{
    return row->sides[side].frames > 0 ? row->sides[side].mean_ns : 0;
}

/* As much of the row's own change as the rules let pass. */
static struct range tolerated_ns(const struct comparison *comparison, const struct row *row)
{
    double before_ns = cost_ns(row, BASELINE);
    if (row->estimated && isfinite(row->high)) {
        double most = row->ignored ? INFINITY : row->threshold;
        return (struct range){fmax(row->low, -most) * before_ns, fmin(row->high, most) * before_ns};
    }
    if (!row->ignored)
        return (struct range){0};
    /* A new pass has only its cost as run, which may be more in the baseline's state. */
    const struct row *total = &comparison->total;
    double to_equal_state = fmax((1 + total->high) / (1 + total->raw_change), 1);
    return (struct range){-before_ns, cost_ns(row, CANDIDATE) * to_equal_state};
}

static void pass_up(const struct comparison *comparison, const struct row *part, struct row *whole)
{
    struct range leeway = part->leeway_ns;
    if (part->ignored || part->threshold > whole->threshold) {
        struct range own = tolerated_ns(comparison, part);
        leeway = (struct range){fmin(leeway.low, own.low), fmax(leeway.high, own.high)};
    }
    whole->leeway_ns.low += leeway.low;
    whole->leeway_ns.high += leeway.high;
    whole->ignored_ns +=
        part->ignored ? fmax(cost_ns(part, CANDIDATE), part->ignored_ns) : part->ignored_ns;
}

static bool is_excused(const struct row *row)
{
    if (!row_has_leeway(row) || !row->estimated || row->verdict == VERDICT_SAME)
        return false;
    double before_ns = row->sides[BASELINE].mean_ns;
    return row->high - row->leeway_ns.high / before_ns <= row->tolerance &&
           row->low - row->leeway_ns.low / before_ns >= -row->tolerance;
}

/* A frame may wait for any work, whether or not that is recorded as a part of it. */
static void pass_to_frames(struct comparison *comparison, const struct row *cpu)
{
    struct row gpu = comparison->total;
    gpu.ignored = false; /* to ignore the sum is not to ignore what it sums */
    for (size_t i = 0; i < comparison->row_count; i++) {
        if (comparison->rows[i].kind != KIND_FRAME)
            continue;
        pass_up(comparison, &gpu, &comparison->rows[i]);
        pass_up(comparison, cpu, &comparison->rows[i]);
    }
}

static struct row *timed_holder(const struct comparison *comparison, const struct row *row)
{
    struct row *whole = row_holder(comparison, row);
    while (whole && whole->sides[BASELINE].frames + whole->sides[CANDIDATE].frames == 0)
        whole = row_holder(comparison, whole);
    return whole;
}

void leeway_find(struct comparison *comparison)
{
    if (comparison->config.rule_count == 0)
        return;
    struct row cpu = {.threshold = comparison->threshold};
    for (size_t i = comparison->row_count; i-- > 0;) {
        const struct row *row = &comparison->rows[i];
        struct row *whole = timed_holder(comparison, row);
        if (row->kind != KIND_FRAME && row->kind != KIND_PROBE)
            pass_up(comparison, row,
                    whole                    ? whole
                    : kind_is_gpu(row->kind) ? &comparison->total
                                             : &cpu);
    }
    pass_to_frames(comparison, &cpu);
    for (size_t i = 0; i <= comparison->row_count; i++)
        row_at(comparison, i)->excused = is_excused(row_at(comparison, i));
}

bool leeway_is_exceeded(const struct row *row, struct range interval)
{
    double before_ns = row->sides[BASELINE].mean_ns;
    double up = row->leeway_ns.high / before_ns, down = row->leeway_ns.low / before_ns;
    return row->verdict == VERDICT_SLOWER
               ? expm1(interval.low) > up && row->change - up >= row->tolerance
               : expm1(interval.high) < down && row->change - down <= -row->tolerance;
}
