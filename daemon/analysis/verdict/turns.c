#include "daemon/analysis/verdict/turns.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/compare.h"
#include "daemon/analysis/verdict/repeats.h"

enum {
    ENOUGH_SWITCHES = 4, /* one hot spell, however it falls, makes at most two */
    LONGEST_TURNS = 5,   /* runs in a row on one side, on average */
};

#define LEAST_GAP 0.01
#define GAP_RISK 0.01

struct turn {
    int64_t started_at_ns;
    int side;
};

static int earliest_first(const void *left, const void *right)
{
    const struct turn *a = left, *b = right;
    if (a->started_at_ns != b->started_at_ns)
        return a->started_at_ns < b->started_at_ns ? -1 : 1;
    return a->side - b->side;
}

bool turns_were_taken(struct take *const takes[SIDES], const size_t counts[SIDES])
{
    struct turn turns[SIDES * COMPARE_MAX_RUNS];
    size_t count = 0, switches = 0;
    for (int side = 0; side < SIDES; side++) {
        if (counts[side] < REPEATS_LEAST_RUNS)
            return false;
        for (size_t i = 0; i < counts[side]; i++)
            turns[count++] = (struct turn){takes[side][i].run->head.started_at_ns, side};
    }
    qsort(turns, count, sizeof *turns, earliest_first);
    for (size_t i = 1; i < count; i++)
        switches += turns[i].side != turns[i - 1].side;
    bool every_other = 2 * switches >= count; /* as in A B B A A B */
    return turns[0].started_at_ns != TIME_UNKNOWN &&
           (every_other ||
            (switches >= ENOUGH_SWITCHES && (switches + 1) * LONGEST_TURNS >= count));
}

static struct estimate gap_along(struct take *const takes[SIDES], const size_t counts[SIDES],
                                 int axis)
{
    double slowness[SIDES][COMPARE_MAX_RUNS];
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < counts[side]; i++)
            slowness[side][i] = takes[side][i].state.axes[axis];
    }
    return repeats_difference((const double *[]){slowness[BASELINE], slowness[CANDIDATE]}, counts);
}

double turns_state_gap(struct take *const takes[SIDES], const size_t counts[SIDES], bool *regular)
{
    struct estimate widest = {0};
    for (int axis = 0; axis < STATE_AXES; axis++) {
        struct estimate gap = gap_along(takes, counts, axis);
        widest = fabs(gap.range.low) > fabs(widest.range.low) ? gap : widest;
    }
    *regular = fabs(widest.range.low) >= LEAST_GAP && isfinite(widest.spread.variance) &&
               estimate_excludes_zero(widest, GAP_RISK);
    return widest.range.low;
}
