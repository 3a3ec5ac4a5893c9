#include "daemon/analysis/verdict/rounds.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/repeats.h"
#include "daemon/analysis/verdict/sequential.h"

enum {
    BLOCK_ROUNDS = 2,
    /* A rhythm of the machine gives units differences of one size, whose signs the coin sets. Fewer
     * would too often all have the same sign, and pass for a change without noise. */
    LEAST_UNITS = 6,
};

struct run_level {
    int64_t received_at_ns; /* a file may bring any started_at */
    double value;
};

/* With `wanted` NULL, the tag of any experiment. */
static const char *find_tag(const struct run_head *head, const char *wanted)
{
    for (size_t i = 0; i < head->tag_count; i++) {
        const char *tag = head->tags[i];
        if (wanted ? strcmp(tag, wanted) == 0
                   : strncmp(tag, FIELD_ROUNDS_TAG_PREFIX, strlen(FIELD_ROUNDS_TAG_PREFIX)) == 0)
            return tag;
    }
    return NULL;
}

size_t rounds_count(const struct comparison *comparison)
{
    size_t count = comparison->run_counts[BASELINE];
    if (!comparison->sequential || comparison->of_arms ||
        count != comparison->run_counts[CANDIDATE])
        return 0;
    const char *tag = find_tag(&comparison->runs[BASELINE]->head, NULL);
    for (int side = 0; side < SIDES; side++) {
        for (size_t i = 0; tag && i < count; i++)
            tag = find_tag(&comparison->runs[side][i].head, tag);
    }
    return tag ? count : 0;
}

static int earliest_first(const void *left, const void *right)
{
    const struct run_level *a = left, *b = right;
    return (a->received_at_ns > b->received_at_ns) - (a->received_at_ns < b->received_at_ns);
}

static void list_levels(const struct sketches *side, struct run_level *out)
{
    for (size_t i = 0; i < side->count; i++) {
        const struct sketch *sketch = &side->items[i];
        out[i] = (struct run_level){sketch->take->run->head.received_at_ns, sketch_level(sketch)};
    }
    qsort(out, side->count, sizeof *out, earliest_first);
}

/* The unit is `span` rounds. A round cancels slow drift; a block also cancels steady drift, and
 * whatever going first does to a run. */
static struct estimate by_units(const struct sketches sides[SIDES], size_t span)
{
    struct run_level levels[SIDES][COMPARE_MAX_RUNS];
    list_levels(&sides[BASELINE], levels[BASELINE]);
    list_levels(&sides[CANDIDATE], levels[CANDIDATE]);
    double changes[COMPARE_MAX_RUNS] = {0};
    size_t count = sides[BASELINE].count / span;
    for (size_t i = 0; i < count * span; i++)
        changes[i / span] +=
            (levels[CANDIDATE][i].value - levels[BASELINE][i].value) / (double)span;
    const struct estimate estimate = {range_around(stats_mean(changes, count), 0),
                                      repeats_error_of_mean(changes, count)};
    return repeats_with_least_error(estimate, sides);
}

struct estimate rounds_allow_for_rhythm(const struct comparison *comparison,
                                        struct estimate estimate)
{
    if (comparison->rounds > 0)
        estimate.spread = spread_scaled(estimate.spread, BLOCK_ROUNDS);
    return estimate;
}

bool rounds_sharpen(const struct comparison *comparison, const struct sketches sides[SIDES],
                    struct row *row)
{
    size_t rounds = comparison->rounds;
    if (sides[BASELINE].count != rounds || sides[CANDIDATE].count != rounds)
        return false;
    /* At so small a risk, degrees of freedom count for much more than estimate_width allows. */
    double risk = sequential_risk(comparison, row, ESTIMATE_RISK);
    bool sharpened = false;
    for (size_t span = 1; span <= BLOCK_ROUNDS && rounds / span >= LEAST_UNITS; span++) {
        struct estimate paired = by_units(sides, span);
        if (span < BLOCK_ROUNDS)
            paired = rounds_allow_for_rhythm(comparison, paired);
        if (range_width(estimate_interval(paired, risk)) <
            range_width(estimate_interval(row->estimate, risk))) {
            row->estimate = paired;
            sharpened = true;
        }
    }
    return sharpened;
}
