/* Times a comparison of two runs of a million samples each, and of ten million, beside a
 * Mann-Whitney test on the same samples. Fails if a target is missed. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "daemon/analysis/stats.h"
#include "daemon/report/comparison_json.h"
#include "tests/unit/verdict/simulate.h"

enum {
    SAMPLES = 1000000,
    ROUNDS = 5,
};

#define TARGET_MS 100.0
#define TARGET_GROWTH 12.0

struct shape {
    const char *name;
    struct script script;
};

static const struct shape SHAPES[] = {
    {"1 pass, no state", {.passes = 1}},
    {"1 pass, probes", {.passes = 1, .probe_share = 0.25}},
    {"8 passes, probes", {.passes = 8, .probe_share = 0.25}},
    {"8 passes, clock", {.passes = 8, .clock_readings = true}},
    {"8 passes, replay", {.passes = 8, .probe_share = 0.25, .camera = 0.4}},
    {"1,000 passes, probes", {.passes = 1000, .probe_share = 0.25}},
};

/* A comparison uses several cores, so the two differ. The targets are for the time that passes. */
struct cost {
    double ms, cpu_ms;
};

static double clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void make_runs(struct script script, size_t samples, struct run runs[2])
{
    struct dice dice = {1};
    script.frames = (size_t)((double)samples / ((double)script.passes + 2 * script.probe_share));
    script.noise = 0.01;
    script.probe_noise = 0.002;
    script.core = (struct course){.start = 0, .end = 0.1};
    runs[0] = simulate(&script, &dice);
    script.change = 0.05;
    script.core = (struct course){.start = 0.04, .end = 0.14};
    runs[1] = simulate(&script, &dice);
}

/* From runs in memory to the reply's JSON tree. */
static struct cost time_comparison(const struct run runs[2])
{
    struct compare_request request = {.baseline = &runs[0],
                                      .candidate = &runs[1],
                                      .baseline_count = 1,
                                      .candidate_count = 1,
                                      .threshold = COMPARE_DEFAULT_THRESHOLD,
                                      .from_ns = TIME_UNKNOWN,
                                      .to_ns = TIME_UNKNOWN};
    double times_ms[ROUNDS], cpu_ms[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        struct comparison *comparison;
        struct error err;
        struct cost start = {clock_ms(CLOCK_MONOTONIC), clock_ms(CLOCK_PROCESS_CPUTIME_ID)};
        if (!compare_runs(&request, &comparison, &err))
            abort();
        json_decref(report_comparison(comparison));
        comparison_free(comparison);
        times_ms[round] = clock_ms(CLOCK_MONOTONIC) - start.ms;
        cpu_ms[round] = clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start.cpu_ms;
    }
    return (struct cost){stats_median(times_ms, ROUNDS), stats_median(cpu_ms, ROUNDS)};
}

static double *sorted_durations(const struct samples *samples)
{
    double *values = malloc(samples->count * sizeof *values);
    if (!values)
        abort();
    for (size_t i = 0; i < samples->count; i++)
        values[i] = (double)samples->durations_ns[i];
    stats_sort(values, samples->count);
    return values;
}

/* The U statistic of every series, by sorting both sides as benchmark tools do. */
static double time_mann_whitney(const struct run runs[2])
{
    double start = clock_ms(CLOCK_MONOTONIC), u = 0;
    for (size_t series = 0; series < runs[0].series_count; series++) {
        const struct samples *a = &runs[0].series[series].samples,
                             *b = &runs[1].series[series].samples;
        double *x = sorted_durations(a), *y = sorted_durations(b);
        for (size_t k = 0, below = 0; k < b->count; k++) {
            while (below < a->count && x[below] < y[k])
                below++;
            u += (double)below;
        }
        free(x);
        free(y);
    }
    return u > 0 ? clock_ms(CLOCK_MONOTONIC) - start : NAN;
}

static struct cost measure(struct script script, size_t samples, double *peer_ms)
{
    struct run runs[2];
    make_runs(script, samples, runs);
    struct cost cost = time_comparison(runs);
    if (peer_ms)
        *peer_ms = time_mann_whitney(runs);
    run_free(&runs[0]);
    run_free(&runs[1]);
    return cost;
}

int main(void)
{
    bool met = true;
    printf("Comparing two runs: ms elapsed (and of CPU time), the median of %d rounds\n", ROUNDS);
    printf("%-22s %14s %14s %14s %17s\n", "", "1M samples", "10M samples", "growth",
           "Mann-Whitney, 1M");
    for (const struct shape *shape = SHAPES; shape < SHAPES + COUNT_OF(SHAPES); shape++) {
        double peer_ms;
        struct cost small = measure(shape->script, SAMPLES, &peer_ms);
        struct cost large = measure(shape->script, 10 * SAMPLES, NULL);
        printf("%-22s %7.0f (%4.0f) %7.0f (%4.0f) %7.1f (%4.1f) %17.0f\n", shape->name, small.ms,
               small.cpu_ms, large.ms, large.cpu_ms, large.ms / small.ms,
               large.cpu_ms / small.cpu_ms, peer_ms);
        fflush(stdout);
        met &= small.ms < TARGET_MS && large.ms <= TARGET_GROWTH * small.ms;
    }
    printf("targets (under %.0f ms, growth at most %.0fx): %s\n", TARGET_MS, TARGET_GROWTH,
           met ? "met" : "MISSED");
    return !met;
}
