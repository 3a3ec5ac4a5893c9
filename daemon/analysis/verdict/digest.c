#include "daemon/analysis/digest.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/verdict/key.h"
#include "daemon/analysis/verdict/memo.h"

enum {
    DIGEST_MAX_SERIES = 48, /* with the total, at most 10 KB of memos a run */
};

struct ranked {
    size_t series;
    int tier; /* GPU work and frames come before the rest */
    double total_ns;
};

static int heaviest_first(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->tier != b->tier)
        return a->tier - b->tier;
    if (a->total_ns != b->total_ns)
        return a->total_ns > b->total_ns ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static size_t rank_series(const struct run *run, struct ranked *ranks)
{
    size_t count = 0;
    for (size_t i = 0; i < run->series_count; i++) {
        const struct series *series = &run->series[i];
        if (series->kind == KIND_PROBE)
            continue;
        ranks[count] = (struct ranked){.series = i, .tier = !kind_follows_state(series->kind)};
        for (size_t k = 0; k < series->samples.count; k++)
            ranks[count].total_ns += (double)series->samples.durations_ns[k];
        count++;
    }
    qsort(ranks, count, sizeof *ranks, heaviest_first);
    return count < DIGEST_MAX_SERIES ? count : DIGEST_MAX_SERIES;
}

struct digester {
    struct pool pool, scratch;
    struct take take;
    uint64_t instruments;
    struct buffer *out;
};

static bool add_memo(struct digester *digester, uint64_t key, const struct costs *costs,
                     bool gauged)
{
    struct sketch sketch;
    if (costs->count == 0)
        return true;
    if (!sketch_make(&digester->take, costs, gauged, &digester->scratch, &sketch))
        return false;
    if (sketch.body_ns > 0) {
        struct memo memo;
        memset(&memo, 0, sizeof memo); /* the padding is stored too */
        memo.key = key;
        memo.instruments = digester->instruments;
        memo.level = (float)sketch_level(&sketch);
        memo.slowness = sketch.gauged ? (float)state_rank(&digester->take.state) : NAN;
        memo.swing = (float)sketch.noise.swing;
        memo.error = (float)sqrt(noise_of_jitter(&sketch.noise).variance);
        memo.curve = response_learn(&sketch);
        memo_write(&memo, digester->out);
    }
    return true;
}

static bool open_take(struct digester *digester, const struct run *run)
{
    struct instruments instruments = instruments_probes(&run, 1);
    if (instruments.count == 0)
        instruments = instruments_readings(&run, 1);
    digester->instruments = instruments_key(&instruments);
    if (!take_open(run, 0, EXCERPT_ALL, &digester->pool, &digester->take) ||
        !take_gauge(&digester->take, &instruments, &digester->pool, &digester->scratch))
        return false;
    stays_write(&digester->take.gauge, &instruments, digester->out);
    return true;
}

static bool add_memos(struct digester *digester, const struct run *run)
{
    const struct take *take = &digester->take;
    const uint64_t *keys = keys_of_series(run, &digester->pool);
    struct ranked *ranks;
    if (!keys || !POOL_TAKE(&digester->pool, ranks, run->series_count) ||
        !open_take(digester, run) || !add_memo(digester, KEY_OF_TOTAL, &take->total, true))
        return false;

    for (size_t i = 0, count = rank_series(run, ranks); i < count; i++) {
        const struct series *series = &run->series[ranks[i].series];
        struct costs costs;
        pool_rewind(&digester->scratch, 0);
        if (!costs_of_series(&take->reel, series, take->arm, &digester->scratch, &costs) ||
            !add_memo(digester, keys[ranks[i].series], &costs, kind_follows_state(series->kind)))
            return false;
    }
    return true;
}

bool digest_make(const struct run *run, struct buffer *out, struct error *err)
{
    struct digester digester = {.out = out};
    bool ok = add_memos(&digester, run) && !out->failed;
    pool_free(&digester.pool);
    pool_free(&digester.scratch);
    return ok || error_memory(err);
}
