#include "daemon/analysis/chart/survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/analysis/stats.h"
#include "daemon/analysis/verdict/key.h"

enum {
    LEAST_NOISE_RUNS = 3,
};

static size_t find_or_add(struct survey *survey, const struct surveyed_run *one, size_t series,
                          uint64_t key)
{
    for (size_t pass = 0; pass < survey->pass_count; pass++) {
        if (survey->passes[pass].key == key)
            return pass;
    }
    if (survey->pass_count == SURVEY_MAX_PASSES) {
        survey->cut = true;
        return SURVEY_NO_PASS;
    }
    size_t parent = one->run.series[series].parent;
    survey->passes[survey->pass_count] = (struct survey_pass){
        &one->run, series, key,
        parent == SERIES_NO_PARENT ? SURVEY_NO_PASS : one->figures[parent].pass};
    return survey->pass_count++;
}

static bool match_run(struct survey *survey, struct surveyed_run *one, struct pool *pool)
{
    pool_rewind(pool, 0);
    const uint64_t *keys = keys_of_series(&one->run, pool);
    for (size_t i = 0; keys && i < one->run.series_count; i++)
        one->figures[i].pass = find_or_add(survey, one, i, keys[i]);
    return keys != NULL;
}

static bool match_states(struct survey *survey, struct survey_device *device, struct pool *pool)
{
    bool ok = true;
    for (size_t state = 0; state < device->state_count; state++) {
        for (size_t i = 0; ok && i < device->states[state].count; i++)
            ok = match_run(survey, &device->states[state].runs[i], pool);
    }
    return ok;
}

bool survey_match(struct survey *survey)
{
    struct pool pool = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < survey->device_count; i++)
        ok = match_run(survey, &survey->devices[i].newest, &pool);
    for (size_t i = 0; ok && i < survey->device_count; i++)
        ok = match_states(survey, &survey->devices[i], &pool);
    pool_free(&pool);
    return ok;
}

static void free_run(struct surveyed_run *one)
{
    run_free(&one->run);
    free(one->figures);
}

static void free_device(struct survey_device *device)
{
    for (size_t state = 0; state < device->state_count; state++) {
        for (size_t i = 0; i < device->states[state].count; i++)
            free_run(&device->states[state].runs[i]);
        free(device->states[state].label);
    }
    free(device->states);
    free_run(&device->newest);
    free(device->gpu);
    free(device->machine);
}

void survey_free(struct survey *survey)
{
    for (size_t i = 0; i < survey->device_count; i++)
        free_device(&survey->devices[i]);
    free(survey->devices);
    *survey = (struct survey){0};
}

struct pass_figures survey_of_run(const struct surveyed_run *run, size_t pass)
{
    for (size_t i = 0; pass != SURVEY_NO_PASS && i < run->run.series_count; i++) {
        if (run->figures[i].pass == pass)
            return run->figures[i];
    }
    return (struct pass_figures){NAN, NAN, NAN, pass};
}

/* One figure in each of a state's runs that has it. */
struct repeats {
    double values[SURVEY_MAX_REPEATS];
    size_t count;
};

static void add_repeat(struct repeats *repeats, double value)
{
    if (!isnan(value))
        repeats->values[repeats->count++] = value;
}

struct pass_figures survey_of_state(const struct survey_state *state, size_t pass)
{
    struct repeats costs = {0}, shares = {0}, jitters = {0};
    for (size_t i = 0; i < state->count; i++) {
        struct pass_figures one = survey_of_run(&state->runs[i], pass);
        add_repeat(&costs, one.per_frame_ns);
        add_repeat(&shares, one.unaccounted_share);
        add_repeat(&jitters, one.jitter);
    }
    return (struct pass_figures){stats_median(costs.values, costs.count),
                                 stats_median(shares.values, shares.count),
                                 stats_median(jitters.values, jitters.count), pass};
}

double survey_noise(const struct survey_state *state, size_t pass)
{
    struct repeats costs = {0};
    for (size_t i = 0; i < state->count; i++)
        add_repeat(&costs, survey_of_run(&state->runs[i], pass).per_frame_ns);
    if (costs.count < LEAST_NOISE_RUNS)
        return NAN;
    return sqrt(stats_variance(costs.values, costs.count)) / stats_mean(costs.values, costs.count);
}

size_t survey_costliest(const struct surveyed_run *run, bool with_unaccounted)
{
    struct pass_figures best = {.per_frame_ns = -1, .pass = SURVEY_NO_PASS};
    bool best_is_gpu = false;
    for (size_t i = 0; i < run->run.series_count; i++) {
        struct pass_figures one = run->figures[i];
        bool gpu = kind_is_gpu(run->run.series[i].kind);
        if (one.pass == SURVEY_NO_PASS || isnan(one.per_frame_ns) ||
            (with_unaccounted && isnan(one.unaccounted_share)))
            continue;
        if (gpu != best_is_gpu ? gpu : one.per_frame_ns > best.per_frame_ns) {
            best = one;
            best_is_gpu = gpu;
        }
    }
    return best.pass;
}

void survey_shares(const struct survey *survey, size_t pass, double out[SURVEY_MAX_DEVICES])
{
    for (size_t i = 0; i < survey->device_count; i++) {
        const struct surveyed_run *newest = &survey->devices[i].newest;
        bool alike = survey->devices[i].row != 0 &&
                     strcmp(newest->run.head.fields[FIELD_TIMING],
                            survey->devices[0].newest.run.head.fields[FIELD_TIMING]) == 0;
        out[i] = alike ? survey_of_run(newest, pass).unaccounted_share : NAN;
    }
}
