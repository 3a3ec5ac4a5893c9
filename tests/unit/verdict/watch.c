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
    SPELL_FRAMES = 100, /* on average */
};

#define SLICE_NS 3e6

/* What all the series of a frame share. */
struct moment {
    uint8_t arm;
    bool starved;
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
    [SCENE_STARVED] =
        {.name = "starved", .pass_ns = 3e5, .noise = 0.2, .correlation = 0.8, .starved = 0.5},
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

/* The longer the work, the likelier it is to wait, so that a change keeps its size. A wait lasts
 * from 1 to 300 slices, and the longest few make up much of the total. */
static double wait_ns(double work_ns, struct dice *dice)
{
    if (!happens(work_ns / SLICE_NS, dice))
        return 0;
    return SLICE_NS * fmin(pow(dice_uniform(dice, 0, 1), -1 / 1.2), 300);
}

/* The effects are those of the modified arm, on its own frame and on the next. */
struct part {
    const char *name;
    enum kind kind;
    double change, side_effect;
};

static void add_series(struct run *run, struct part part, const struct watch *watch,
                       const struct moment *moments, struct dice *dice)
{
    const struct scene *scene = watch->scene;
    struct samples *samples =
        &run_add_series(run, part.name, part.kind, watch->frames, COLUMN_FRAMES | COLUMN_ARMS)
             ->samples;
    double level = dice_normal(dice), rho = scene->correlation;
    for (size_t frame = 0; frame < watch->frames; frame++) {
        level = rho * level + sqrt(1 - rho * rho) * dice_normal(dice);
        double cold = frame < COLD_FRAMES ? 1 + 0.5 / (double)(frame + 1) : 1;
        double ns = scene->pass_ns * cold * exp(scene->noise * level) *
                    (1 + moments[frame].arm * part.change);
        ns *= frame > 0 && moments[frame - 1].arm ? 1 + part.side_effect : 1;
        ns += moments[frame].starved ? wait_ns(ns, dice) : 0;
        samples->durations_ns[frame] = take_reading(scene, ns, dice);
        samples->frames[frame] = (int64_t)frame;
        samples->arms[frame] = moments[frame].arm;
    }
}

/* Every series is empty until `arrive`. */
static struct run make_run(const struct watch *watch, struct dice *dice)
{
    struct moment *moments = malloc(watch->frames * sizeof *moments);
    if (!moments)
        abort();
    bool starved = false;
    for (size_t frame = 0, first = 0; frame < watch->frames; frame++) {
        first = frame % 4 == 0 ? happens(0.5, dice) : first;
        if (watch->scene->starved > 0 && (frame == 0 || happens(1.0 / SPELL_FRAMES, dice)))
            starved = happens(watch->scene->starved, dice);
        moments[frame] =
            (struct moment){(uint8_t)(first ^ (frame % 4 == 1 || frame % 4 == 2)), starved};
    }
    struct run run = run_empty();
    run.head.status = RUN_RECORDING;
    add_series(&run, (struct part){"edited", KIND_PASS, watch->change, 0}, watch, moments, dice);
    add_series(&run, (struct part){"other", KIND_PASS, 0, watch->side_effect}, watch, moments,
               dice);
    add_series(&run, (struct part){"frame", KIND_FRAME, 0, 0}, watch, moments, dice);
    if (watch->names_shader)
        series_add_use(&run.series[0], "edit", 1);
    free(moments);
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
    seen->wrong_way |= comparison->verdict == (truth > 0 ? VERDICT_FASTER : VERDICT_SLOWER);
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
