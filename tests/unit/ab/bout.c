#include "tests/unit/ab/bout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clients/cli/ab/schedule.h"

#define RUNS_OF(...) .script = {.frames = 32, .noise = 0.01, __VA_ARGS__}

static const struct machine MACHINES[] = {
    {"quiet: runs differ by 0.3%", RUNS_OF(.offset = 0.003)},
    {"runs differ by 1.5%", RUNS_OF(.offset = 0.015)},
    {"runs differ by 5%", RUNS_OF(.offset = 0.05)},
    {"heats up by 20%", RUNS_OF(.offset = 0.005), .heating = 0.2},
    {"wanders by 2% a run", RUNS_OF(.offset = 0.005), .wander = 0.02},
    {"a 20% cap comes and goes", .script = {.frames = 128, .noise = 0.003, .offset = 0.003},
     .throttling = 0.15},
    {"a cap, clocks, runs differ by 1%", RUNS_OF(.offset = 0.01, .clock_readings = true),
     .throttling = 0.15},
    {"a cap, probes, runs differ by 3%",
     RUNS_OF(.offset = 0.03, .probe_share = 0.5, .probe_noise = 0.002), .throttling = 0.15},
    {"heavy tails", RUNS_OF(.offset = 0.003), .heavy_tail = 0.005},
    {"one run in ten takes 50% more", RUNS_OF(.offset = 0.005), .mishaps = 0.1},
    {"going second costs 5%", RUNS_OF(.offset = 0.005), .second_turn = 0.05},
    {"a 5% rhythm of 2 to 10 runs", RUNS_OF(.offset = 0.005), .rhythm = 0.05},
    {"one figure a run", .script = {.frames = 1, .offset = 0.02}},
    {"8 passes, each 2% apart", RUNS_OF(.offset = 0.02, .passes = 8)},
};

const struct machine *machine_at(size_t index)
{
    return index < COUNT_OF(MACHINES) ? &MACHINES[index] : NULL;
}

struct world {
    const struct bout *bout;
    struct dice *dice;
    struct run runs[SIDES][SCHEDULE_MAX_ROUNDS];
    double walk, period, phase;
    bool capped;
};

static bool happens(struct world *world, double chance)
{
    return dice_uniform(world->dice, 0, 1) < chance;
}

/* The part that a probe or a clock can see. */
static struct course next_course(struct world *world, size_t index)
{
    const struct machine *machine = world->bout->machine;
    const double cap = 0.2, heating_runs = 5;
    struct course course = {machine->heating * -expm1(-(double)index / heating_runs),
                            machine->heating * -expm1(-(double)(index + 1) / heating_runs), 0};
    course.start += world->capped ? cap : 0;
    if (happens(world, machine->throttling)) {
        world->capped = !world->capped;
        course.step_at = dice_uniform(world->dice, 0, 1);
    }
    course.end += world->capped ? cap : 0;
    return course;
}

/* The part that nothing can. */
static double next_factor(struct world *world, size_t index)
{
    const struct machine *machine = world->bout->machine;
    world->walk += machine->wander * dice_normal(world->dice);
    double tail = machine->heavy_tail * tan(dice_uniform(world->dice, -M_PI / 2, M_PI / 2));
    double wave = machine->rhythm * sin(2 * M_PI * (double)index / world->period + world->phase);
    return exp(world->walk + fmax(-1, fmin(tail, 1)) + wave) *
           (happens(world, machine->mishaps) ? 1.5 : 1) *
           (index % 2 ? 1 + machine->second_turn : 1);
}

static void take_turn(struct world *world, size_t side, size_t index)
{
    struct script script = world->bout->machine->script;
    script.pass_ns = 1e6 * next_factor(world, index);
    script.core = next_course(world, index);
    script.change = side == CANDIDATE ? world->bout->change : 0;
    script.started_at_s = 1 + (int64_t)index;
    struct run *run = &world->runs[side][index / SIDES];
    *run = simulate(&script, world->dice);
    run->head.received_at_ns = run->head.started_at_ns;
    char **tag = ARRAY_PUSH(run->head.tags, run->head.tag_count);
    if (!tag || !(*tag = strdup(FIELD_ROUNDS_TAG_PREFIX "1")))
        abort();
}

/* Returns whether to stop. */
static bool look(const struct world *world, struct bout_result *result)
{
    const struct bout *bout = world->bout;
    const struct compare_request request = {.baseline = world->runs[BASELINE],
                                            .candidate = world->runs[CANDIDATE],
                                            .baseline_count = result->rounds,
                                            .candidate_count = result->rounds,
                                            .threshold = bout->threshold,
                                            .sequential = !bout->naive,
                                            .from_ns = TIME_UNKNOWN,
                                            .to_ns = TIME_UNKNOWN};
    struct comparison *comparison;
    struct error err;
    if (!compare_runs(&request, &comparison, &err))
        abort();
    result->verdict = comparison->verdict;
    result->ever_changed |= result->verdict == VERDICT_FASTER || result->verdict == VERDICT_SLOWER;
    result->ever_missed |=
        comparison->rows->low > bout->change || comparison->rows->high < bout->change;
    bool stops = bout->naive ? result->verdict != VERDICT_INCONCLUSIVE : comparison->settled;
    comparison_free(comparison);
    return stops;
}

struct bout_result bout_play(const struct bout *bout, struct dice *dice)
{
    struct world world = {.bout = bout, .dice = dice, .period = dice_uniform(dice, 2, 10)};
    world.phase = dice_uniform(dice, 0, 2 * M_PI);
    const struct schedule schedule = {(uint32_t)dice_uniform(dice, 0, UINT32_MAX),
                                      bout->most_rounds, INT64_MAX};
    struct standing standing = {0};
    struct bout_result result = {0};
    while (schedule_ending(&schedule, &standing) == ENDING_NONE) {
        for (size_t turn = 0; turn < SIDES; turn++)
            take_turn(&world, schedule_side(&schedule, standing.rounds, turn),
                      SIDES * standing.rounds + turn);
        result.rounds = ++standing.rounds;
        if (schedule_looks(standing.rounds) || standing.rounds == bout->most_rounds)
            standing.settled = look(&world, &result);
    }
    for (size_t i = 0; i < SIDES * result.rounds; i++)
        run_free(&world.runs[i % SIDES][i / SIDES]);
    return result;
}
