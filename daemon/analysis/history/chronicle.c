#include "daemon/analysis/history/chronicle.h"

#include <math.h>

#include "common/config/config.h"
#include "daemon/analysis/compare.h"
#include "daemon/analysis/history/correction.h"
#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/change.h"
#include "daemon/analysis/verdict/fairness.h"
#include "daemon/analysis/verdict/key.h"
#include "daemon/analysis/verdict/result.h"

enum {
    VOTERS = 5, /* so that one odd run does not push all others out */
};

#define REFERENCE_QUANTILE 0.1 /* a fast state, but one that the device really sustains */
#define CORRECTION_ERROR 0.02  /* of the way from a run's state to the reference */

static bool same_setup(const struct entry *a, const struct entry *b)
{
    return a->stays.instruments == b->stays.instruments &&
           (a->stays.count > 0) == (b->stays.count > 0) &&
           fairness_is_alike(&a->run.head, &b->run.head);
}

static const struct entry *choose_setup(const struct entry *entries, size_t count, int64_t like)
{
    for (size_t i = 0; i < count; i++) {
        if (entries[i].run.head.row == like)
            return &entries[i];
    }
    size_t voters = count < VOTERS ? count : VOTERS, best = 0, most = 0;
    for (size_t i = 0; i < voters; i++) {
        size_t votes = 0;
        for (size_t k = 0; k < voters; k++)
            votes += same_setup(&entries[i], &entries[k]);
        best = votes > most ? i : best;
        most = votes > most ? votes : most;
    }
    return &entries[best];
}

static const struct entry *choose_reference(const struct entry **entries, size_t count,
                                            struct pool *pool)
{
    double *ranks;
    if (!POOL_TAKE(pool, ranks, count))
        return NULL;
    for (size_t i = 0; i < count; i++)
        ranks[i] = stays_rank(&entries[i]->stays);
    double wanted = stats_select(ranks, count, (size_t)(REFERENCE_QUANTILE * (double)count));
    size_t i = 0;
    while (i + 1 < count && stays_rank(&entries[i]->stays) != wanted)
        i++;
    return entries[i];
}

bool chronicle_open(const struct entry *entries, size_t count, int64_t like,
                    struct chronicle *chronicle)
{
    const struct entry **kept, *model = choose_setup(entries, count, like);
    size_t kept_count = 0;
    if (!(kept = pool_take(&chronicle->pool, count, sizeof(struct entry *))))
        return false;
    for (size_t i = 0; i < count; i++) {
        if (same_setup(&entries[i], model))
            kept[kept_count++] = &entries[i];
        else if (chronicle->unlike_count++ == 0)
            chronicle->unlike = &entries[i];
    }
    chronicle->reference = choose_reference(kept, kept_count, &chronicle->pool);
    return chronicle->reference &&
           lineage_order(kept, kept_count, &chronicle->pool, &chronicle->commits) &&
           forks_prune(&chronicle->commits, &chronicle->pool, &chronicle->replaced);
}

const struct entry *chronicle_newest(const struct chronicle *chronicle)
{
    const struct commit *last = &chronicle->commits.items[chronicle->commits.count - 1];
    return last->entries[last->entry_count - 1];
}

/* What following one series after another needs. The arrays have room for every run. */
struct follower {
    struct chronicle *chronicle;
    struct pool scratch;
    struct observation *runs;
    size_t *commit_of;
    double *spare;
};

static size_t observe(const struct follower *follower, uint64_t key)
{
    const struct commits *commits = &follower->chronicle->commits;
    size_t count = 0;
    for (size_t i = 0; i < commits->count; i++) {
        for (size_t k = 0; k < commits->items[i].entry_count; k++) {
            const struct entry *entry = commits->items[i].entries[k];
            struct observation *run = &follower->runs[count];
            run->stays = &entry->stays;
            run->excess = 0;
            follower->commit_of[count] = i;
            count += memo_find(&entry->run.digest, key, &run->memo);
        }
    }
    return count;
}

static double corrected(const struct observation *run)
{
    return run->memo.level - run->excess;
}

/* Repeats give their median. They are no reason to trust it more, since they often share a job, and
 * with it whatever was odd about the machine. */
static struct point make_point(const struct follower *follower, size_t first, size_t end)
{
    struct point point = {.commit = follower->commit_of[first]};
    double count = (double)(end - first), variance = 0;
    for (size_t i = first; i < end; i++) {
        const struct observation *run = &follower->runs[i];
        follower->spare[i - first] = corrected(run);
        point.raw += run->memo.level / count;
        point.rank += isnan(run->memo.slowness) ? 0 : run->memo.slowness / count;
        variance += (square(run->memo.error) + square(CORRECTION_ERROR * run->excess)) / count;
    }
    point.value = stats_median(follower->spare, end - first);
    double offset = RUN_OFFSET + RUN_OFFSET_NS / exp(point.value);
    point.sd = sqrt(variance + square(offset / ESTIMATE_Z));
    return point;
}

static bool follow(struct follower *follower, struct strand *strand, bool follows_state)
{
    struct chronicle *chronicle = follower->chronicle;
    size_t count = observe(follower, strand->key);
    pool_rewind(&follower->scratch, 0);
    if (!POOL_TAKE(&chronicle->pool, strand->points, chronicle->commits.count) ||
        (follows_state && !correction_apply(follower->runs, count, &chronicle->reference->stays,
                                            &follower->scratch)))
        return false;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && follower->commit_of[end] == follower->commit_of[first])
            end++;
        strand->points[strand->point_count++] = make_point(follower, first, end);
    }
    struct tolerance tolerance = {strand->threshold, LEAST_TOLERANCE_NS};
    return steps_find(strand->points, strand->point_count, tolerance, &chronicle->pool,
                      &strand->steps);
}

/* A series inherits from those that hold it. */
static struct ruling series_ruling(const struct config *config, const struct run *outline,
                                   size_t series)
{
    const struct series *all = outline->series;
    const char *names[MODEL_MAX_DEPTH];
    struct ruling ruling = ruling_none();
    for (size_t i = series, depth = run_path(outline, series, names); depth > 0;
         i = all[i].parent, depth--) {
        if (i != series && !kind_holds(all[i].kind, all[series].kind))
            continue;
        struct ruling outer = config_ruling(config, outline->head.fields, names, depth);
        ruling_overlay(&outer, &ruling);
        ruling = outer;
    }
    return ruling;
}

static struct ruling total_ruling(const struct config *config, const struct run *outline)
{
    struct ruling ruling = ruling_none();
    for (size_t i = 0; i < config->rule_count; i++) {
        if (config->rules[i].total && rule_covers_run(&config->rules[i], outline->head.fields))
            ruling_overlay(&ruling, &config->rules[i].ruling);
    }
    return ruling;
}

static void apply_rules(const struct config *config, const struct run *outline,
                        struct strand *strand)
{
    struct ruling ruling = strand->series == CHRONICLE_TOTAL
                               ? total_ruling(config, outline)
                               : series_ruling(config, outline, strand->series);
    strand->threshold = isnan(ruling.threshold) ? strand->threshold : ruling.threshold;
    strand->ignored = ruling.ignore == IGNORE_YES;
}

/* One for each series of the outline that its digest holds. */
static bool list_strands(struct chronicle *chronicle, const struct config *config, double threshold)
{
    const struct run *outline = chronicle->outline;
    const struct buffer *digest = &chronicle_newest(chronicle)->run.digest;
    const uint64_t *keys = keys_of_series(outline, &chronicle->pool);
    if (!keys || !POOL_TAKE(&chronicle->pool, chronicle->strands, digest->size / MEMO_LEAST_BYTES))
        return false;
    for (size_t i = 0; i <= outline->series_count; i++) {
        struct strand strand = {.key = i == 0 ? KEY_OF_TOTAL : keys[i - 1],
                                .series = i == 0 ? CHRONICLE_TOTAL : i - 1,
                                .threshold = threshold};
        if (chronicle->strand_count == digest->size / MEMO_LEAST_BYTES ||
            !memo_find(digest, strand.key, &(struct memo){0}))
            continue;
        apply_rules(config, outline, &strand);
        chronicle->strands[chronicle->strand_count++] = strand;
    }
    return true;
}

static bool follow_all(struct chronicle *chronicle)
{
    struct follower follower = {.chronicle = chronicle};
    size_t runs = 0;
    for (size_t i = 0; i < chronicle->commits.count; i++)
        runs += chronicle->commits.items[i].entry_count;
    bool ok = POOL_TAKE(&chronicle->pool, follower.runs, runs) &&
              POOL_TAKE(&chronicle->pool, follower.commit_of, runs) &&
              POOL_TAKE(&chronicle->pool, follower.spare, runs);
    for (size_t i = 0; ok && i < chronicle->strand_count; i++) {
        struct strand *strand = &chronicle->strands[i];
        ok = follow(&follower, strand,
                    strand->series == CHRONICLE_TOTAL ||
                        kind_follows_state(chronicle->outline->series[strand->series].kind));
    }
    pool_free(&follower.scratch);
    return ok;
}

bool chronicle_follow(struct chronicle *chronicle, const struct run *outline, double threshold)
{
    struct config config; /* it was checked when it was stored */
    config_parse(outline->head.fields[FIELD_CONFIG], &config, &(struct error){0});
    threshold = isnan(threshold) ? config_threshold(&config, outline->head.fields) : threshold;
    chronicle->outline = outline;
    bool ok =
        list_strands(chronicle, &config, isnan(threshold) ? COMPARE_DEFAULT_THRESHOLD : threshold);
    config_free(&config);
    return ok && follow_all(chronicle);
}

void chronicle_free(struct chronicle *chronicle)
{
    pool_free(&chronicle->pool);
    *chronicle = (struct chronicle){0};
}

const struct commit *chronicle_commit(const struct chronicle *chronicle,
                                      const struct strand *strand, size_t point)
{
    return &chronicle->commits.items[strand->points[point].commit];
}

bool chronicle_accepts(const struct chronicle *chronicle, const struct acceptance *acceptance,
                       const struct strand *strand, const struct step *step)
{
    if (acceptance->series != strand->key || acceptance->slower != (step->after > step->before))
        return false;
    size_t count = chronicle->commits.count;
    size_t from = lineage_find(&chronicle->commits, acceptance->from),
           to = lineage_find(&chronicle->commits, acceptance->to);
    const char *parent = chronicle_commit(chronicle, strand, step->to)->parent;
    if (to == count && (from == count || field_same_commit(parent, acceptance->from)))
        return false; /* what was accepted is not on this line */
    /* The runs of one end may have been deleted. Ranges that merely touch count too. */
    return (from < count ? from : to) <= strand->points[step->to].commit &&
           (to < count ? to : from) >= strand->points[step->from].commit;
}
