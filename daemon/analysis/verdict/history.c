#include "daemon/analysis/verdict/history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/compare.h"
#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/fairness.h"

enum {
    LEAST_DIFFERENCES = 7, /* eight runs */
    AROUND = 3,            /* runs on either side of a commit that show whether its change lasted */
};

#define EQUAL_STATE 0.003
#define STEP_IN_MEDIANS 4 /* a difference this many times the usual one may be a real change */

struct remembered {
    struct memo memo;
    const char *commit; /* NULL if the code is not known */
    size_t age;
};

static int by_key_and_age(const void *left, const void *right)
{
    const struct remembered *a = left, *b = right;
    if (a->memo.key != b->memo.key)
        return a->memo.key < b->memo.key ? -1 : 1;
    return (a->age > b->age) - (a->age < b->age);
}

static const char *clean_commit(const struct run_head *head)
{
    const char *dirty = head->fields[FIELD_DIRTY];
    return dirty && strcmp(dirty, "true") == 0 ? NULL : head->fields[FIELD_COMMIT];
}

bool history_open(const struct past_run *runs, size_t count, const struct run_head *like,
                  uint64_t instruments, struct pool *pool, struct history *out)
{
    size_t most = 0;
    count = count < COMPARE_MAX_HISTORY ? count : COMPARE_MAX_HISTORY;
    for (size_t i = 0; i < count; i++)
        most += runs[i].digest.size / MEMO_LEAST_BYTES;
    *out = (struct history){.instruments = instruments};
    if (!POOL_TAKE(pool, out->items, most))
        return false;

    for (size_t age = 0; age < count; age++) {
        struct remembered item = {.commit = clean_commit(&runs[age].head), .age = age};
        if (!fairness_is_alike(&runs[age].head, like))
            continue;
        for (size_t at = 0; memo_read(&runs[age].digest, &at, &item.memo);)
            out->items[out->count++] = item;
    }
    qsort(out->items, out->count, sizeof *out->items, by_key_and_age);
    return true;
}

/* The part of the history that is about one series. */
static struct history about(const struct history *history, uint64_t key)
{
    size_t low = 0, high = history->count, count = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (history->items[middle].memo.key < key)
            low = middle + 1;
        else
            high = middle;
    }
    while (low + count < history->count && count < COMPARE_MAX_HISTORY &&
           history->items[low + count].memo.key == key)
        count++;
    return (struct history){history->items + low, count, history->instruments};
}

void history_add_curves(const struct history *history, uint64_t key,
                        const struct sketch *like[SIDES], struct responses *curves)
{
    struct history series = about(history, key);
    for (size_t i = 0; i < series.count; i++) {
        if (series.items[i].memo.instruments == series.instruments)
            responses_add(curves, &series.items[i].memo.curve, like);
    }
}

double history_swing(const struct history *history, uint64_t key)
{
    struct history series = about(history, key);
    double swings[COMPARE_MAX_HISTORY];
    for (size_t i = 0; i < series.count; i++)
        swings[i] = series.items[i].memo.swing;
    return series.count ? stats_quantile(swings, series.count, 0.8) : 0;
}

/* Runs whose code is known, newest first. */
struct lineage {
    const struct remembered *runs[COMPARE_MAX_HISTORY];
    size_t count;
};

static double median_level(const struct lineage *lineage, size_t first, size_t end)
{
    double levels[AROUND];
    for (size_t i = first; i < end; i++)
        levels[i - first] = lineage->runs[i]->memo.level;
    return stats_median(levels, end - first);
}

/* The difference between run i and the one before it in the list, less any change that lasted. */
static double difference_at(const struct lineage *lineage, size_t i, double suspect)
{
    const struct remembered *newer = lineage->runs[i - 1], *older = lineage->runs[i];
    double difference = newer->memo.level - older->memo.level;
    if (fabs(difference) <= suspect || strcmp(newer->commit, older->commit) == 0 || i < 2 ||
        i + 2 > lineage->count)
        return fabs(difference);
    double lasting =
        median_level(lineage, i < AROUND ? 0 : i - AROUND, i) -
        median_level(lineage, i, i + AROUND < lineage->count ? i + AROUND : lineage->count);
    return fmin(fabs(difference), fabs(difference - lasting));
}

static size_t list_differences(const struct lineage *lineage, bool equal_state, double suspect,
                               double *differences)
{
    size_t count = 0;
    for (size_t i = 1; i < lineage->count; i++) {
        float gap = lineage->runs[i]->memo.slowness - lineage->runs[i - 1]->memo.slowness;
        if (!equal_state || fabsf(gap) <= EQUAL_STATE)
            differences[count++] = difference_at(lineage, i, suspect);
    }
    return count;
}

double history_spread(const struct history *history, uint64_t key, bool equal_state)
{
    struct history series = about(history, key);
    struct lineage lineage;
    lineage.count = 0;
    for (const struct remembered *item = series.items; item < series.items + series.count; item++) {
        if (item->commit && (!equal_state || item->memo.instruments == series.instruments))
            lineage.runs[lineage.count++] = item;
    }
    double differences[COMPARE_MAX_HISTORY], squares = 0;
    size_t count = list_differences(&lineage, equal_state, INFINITY, differences);
    if (count < LEAST_DIFFERENCES)
        return NAN;

    list_differences(&lineage, equal_state, STEP_IN_MEDIANS * stats_median(differences, count),
                     differences);
    for (size_t i = 0; i < count; i++)
        squares += square(differences[i]);
    /* Neighbouring differences share a run, so each is worth two thirds of a free one. The
     * quantile is for a device with two states, whose differences are far from normal. */
    double n = (double)count,
           normal = stats_t_quantile(1 - ESTIMATE_RISK / 2, n * 2 / 3) * sqrt(squares / n);
    return fmax(normal, stats_quantile(differences, count, 1 - ESTIMATE_RISK / 2));
}
