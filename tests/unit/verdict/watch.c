#include "tests/unit/verdict/watch.h"

#include <math.h>
#include <stdlib.h>

#include "common/samples.h"
#include "daemon/analysis/verdict/result.h"

enum {
    PASSES = 2,
    MOST_LATE_FRAMES = 20,
    LEAST_STEP_FRAMES = 11, /* not whole blocks */
    COLD_FRAMES = 3,
};

const struct scene SCENES[SCENE_COUNT] = {
    [SCENE_QUIET] = {.name = "quiet", .pass_ns = 1e6, .noise = 0.01},
    [SCENE_DRIFTING] =
        {.name = "drifting", .pass_ns = 1e6, .noise = 0.1, .correlation = 0.95, .stalls = 0.001},
    [SCENE_COARSE] = {.name = "coarse", .pass_ns = 1e5, .noise = 0.02, .tick_ns = 65536},
    [SCENE_SOFTWARE] = {.name = "software",
                        .pass_ns = 5e6,
                        .noise = 0.4,
                        .correlation = 0.5,
                        .stalls = 0.03,
                        .lost = 0.05},
};

static bool happens(double chance, struct dice *dice)
{
    return dice_uniform(dice, 0, 1) < chance;
}

static int64_t take_reading(const struct scene *scene, double ns, struct dice *dice)
{
    if (happens(scene->stalls, dice))
        ns *= fmin(2 * pow(dice_uniform(dice, 0, 1), -1 / 1.5), 100);
    if (happens(scene->lost, dice))
        return DURATION_LOST;
    int64_t tick = scene->tick_ns;
    return tick ? (int64_t)(ns + dice_uniform(dice, 0, (double)tick)) / tick * tick : (int64_t)ns;
}

static void add_series(struct run *run, const char *name, enum kind kind, const struct watch *watch,
                       double change, const uint8_t *arms, struct dice *dice)
{
    const struct scene *scene = watch->scene;
    struct samples *samples =
        &run_add_series(run, name, kind, watch->frames, COLUMN_FRAMES | COLUMN_ARMS)->samples;
    double level = dice_normal(dice), rho = scene->correlation;
    for (size_t frame = 0; frame < watch->frames; frame++) {
        level = rho * level + sqrt(1 - rho * rho) * dice_normal(dice);
        double cold = frame < COLD_FRAMES ? 1 + 0.5 / (double)(frame + 1) : 1;
        double ns = scene->pass_ns * cold * exp(scene->noise * level) * (1 + arms[frame] * change);
        samples->durations_ns[frame] = take_reading(scene, ns, dice);
        samples->frames[frame] = (int64_t)frame;
        samples->arms[frame] = arms[frame];
    }
}

/* Every series is empty until `arrive`. */
static struct run make_run(const struct watch *watch, struct dice *dice)
{
    uint8_t *arms = malloc(watch->frames);
    if (!arms)
        abort();
    for (size_t frame = 0, first = 0; frame < watch->frames; frame++) {
        first = frame % 4 == 0 ? happens(0.5, dice) : first;
        arms[frame] = (uint8_t)(first ^ (frame % 4 == 1 || frame % 4 == 2));
    }
    struct run run = run_empty();
    run.head.status = RUN_RECORDING;
    add_series(&run, "edited", KIND_PASS, watch, watch->change, arms, dice);
    add_series(&run, "other", KIND_PASS, watch, 0, arms, dice);
    add_series(&run, "frame", KIND_FRAME, watch, 0, arms, dice);
    free(arms);
    return run;
}

static void arrive(struct run *run, size_t frames, struct dice *dice)
{
    for (size_t i = 0; i < run->series_count; i++) {
        size_t late = i < PASSES ? (size_t)dice_uniform(dice, 0, MOST_LATE_FRAMES) : 0;
        if (frames > run->series[i].samples.count + late)
            run->series[i].samples.count = frames - late;
    }
}

static void note(const struct comparison *comparison, double truth, size_t frames,
                 struct seen *seen)
{
    seen->alarm |= comparison->verdict == VERDICT_FASTER || comparison->verdict == VERDICT_SLOWER;
    const struct row *edited = comparison->rows;
    if (comparison->row_count > 0 && edited->series == 0) {
        seen->row_alarm |= row_changed(edited);
        seen->missed |= truth < edited->low || truth > edited->high;
    }
    if (comparison->settled && seen->settled_at == 0) {
        seen->settled_at = frames;
        seen->settled_as = (int)comparison->verdict;
    }
}

static struct comparison *look(const struct compare_request *request)
{
    struct comparison *comparison;
    struct error err;
    if (!compare_runs(request, &comparison, &err))
        abort();
    return comparison;
}

static int stop_at(struct run *run, size_t frames, const struct compare_request *request)
{
    for (size_t i = 0; i < run->series_count; i++)
        run->series[i].samples.count = frames;
    struct comparison *comparison = look(request);
    int verdict = (int)comparison->verdict;
    comparison_free(comparison);
    return verdict;
}

struct seen watch_run(const struct watch *watch, struct dice *dice)
{
    struct run run = make_run(watch, dice);
    const struct compare_request request = {.baseline = &run,
                                            .baseline_count = 1,
                                            .threshold = watch->threshold,
                                            .sequential = !watch->plain,
                                            .from_ns = TIME_UNKNOWN,
                                            .to_ns = TIME_UNKNOWN};
    struct seen seen = {0};
    for (size_t frames = 1; frames <= watch->frames && !(watch->until_settled && seen.settled_at);
         frames += frames / 20 > LEAST_STEP_FRAMES ? frames / 20 : LEAST_STEP_FRAMES) {
        arrive(&run, frames, dice);
        struct comparison *comparison = look(&request);
        note(comparison, watch->change, frames, &seen);
        comparison_free(comparison);
    }
    if (watch->until_settled && seen.settled_at)
        seen.stopped_as = stop_at(&run, seen.settled_at, &request);
    run_free(&run);
    return seen;
}
