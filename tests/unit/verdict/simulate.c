#include "tests/unit/verdict/simulate.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/samples.h"

#define PROBE_NS 85000.0
#define INTRUSION_NS 1e6

double dice_uniform(struct dice *dice, double low, double high)
{
    uint64_t bits = dice->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return low + (high - low) * ((double)((bits ^ bits >> 31) >> 11) + 0.5) / 0x1p53;
}

double dice_normal(struct dice *dice)
{
    double radius = sqrt(-2 * log(dice_uniform(dice, 0, 1)));
    return radius * cos(dice_uniform(dice, 0, 2 * M_PI));
}

static void *must(void *pointer)
{
    if (!pointer)
        abort();
    return pointer;
}

void run_set(struct run *run, enum field field, const char *value)
{
    free(run->head.fields[field]);
    run->head.fields[field] = must(strdup(value));
}

struct run run_empty(void)
{
    struct run run = {.head = {.status = RUN_COMPLETE, .device = 1, .started_at_ns = TIME_UNKNOWN}};
    run_set(&run, FIELD_PROJECT, "default");
    run_set(&run, FIELD_BENCHMARK, "default");
    run_set(&run, FIELD_TIMING, "live");
    return run;
}

struct series *run_add_series(struct run *run, const char *name, enum kind kind, size_t capacity,
                              unsigned columns)
{
    struct error err;
    struct series *series = must(ARRAY_PUSH(run->series, run->series_count));
    *series = (struct series){.row = (int64_t)run->series_count,
                              .name = must(strdup(name)),
                              .track = must(strdup("")),
                              .kind = kind,
                              .parent = SERIES_NO_PARENT};
    if (!samples_new(capacity, columns, &series->samples, &err))
        abort();
    return series;
}

void series_add_use(struct series *series, const char *shader, uint8_t arm)
{
    struct shader_use *use = must(ARRAY_PUSH(series->uses, series->use_count));
    *use = (struct shader_use){must(strdup(shader)), arm};
}

void run_add_reading(struct run *run, int64_t start_ns, enum state_field field, double value)
{
    struct reading *reading = must(ARRAY_PUSH(run->readings, run->reading_count));
    *reading = (struct reading){start_ns, TIME_UNKNOWN, value, field};
}

struct stage {
    struct script script; /* with the defaults filled in */
    struct dice *dice;
    double *offsets, *noises; /* for each pass */
    int64_t frame;
    double now_ns, core, memory;
    uint8_t arm, first_arm;
};

static double factor_at(struct course course, double progress)
{
    double way = course.step_at > 0 ? progress >= course.step_at : progress;
    return 1 + course.start + (course.end - course.start) * way;
}

static void record(struct stage *stage, struct series *series, double ns)
{
    if (stage->script.intrusions > 0 &&
        dice_uniform(stage->dice, 0, 1) < stage->script.intrusions * ns / 1e6)
        ns += INTRUSION_NS;
    int64_t tick = stage->script.tick_ns, start = (int64_t)stage->now_ns / tick * tick;
    int64_t duration = (int64_t)(stage->now_ns += fmax(ns, 0)) / tick * tick - start;
    samples_append(&series->samples,
                   &(struct samples){1, &duration, &start, &stage->frame, &stage->arm});
}

static double pass_cost(struct stage *stage, size_t pass)
{
    const struct script *script = &stage->script;
    double view = (double)stage->frame + script->camera_at, keep = script->correlation;
    stage->noises[pass] =
        keep * stage->noises[pass] + sqrt(1 - keep * keep) * dice_normal(stage->dice);

    double ns = script->pass_ns * (1 + stage->offsets[pass] + script->noise * stage->noises[pass]);
    ns *= (1 - script->memory_bound) * stage->core + script->memory_bound * stage->memory;
    ns *= script->camera > 0 ? 1 + script->camera * (0.7 * sin(view / 53) + 0.3 * sin(view / 11.3))
                             : 1;
    ns *= dice_uniform(stage->dice, 0, 1) < script->second_mode ? 1.5 : 1;
    return pass == 0 && (stage->arm || !script->interleaved) ? ns * (1 + script->change) : ns;
}

static void begin_frame(struct stage *stage, struct run *run)
{
    const struct script *script = &stage->script;
    double progress = (double)stage->frame / (double)script->frames;
    stage->core = factor_at(script->core, progress);
    stage->memory = factor_at(script->memory, progress);
    stage->now_ns = (double)(stage->frame * FRAME_NS) + dice_uniform(stage->dice, 0, 1e5);
    if (stage->frame % 4 == 0)
        stage->first_arm = !script->fixed_order && dice_uniform(stage->dice, 0, 1) < 0.5;
    stage->arm =
        script->interleaved && stage->first_arm != (stage->frame % 4 == 1 || stage->frame % 4 == 2);
    if (script->clock_readings && stage->frame % 6 == 0) {
        run_add_reading(run, stage->frame * FRAME_NS, STATE_CLOCK_MHZ,
                        15 * round(132 / stage->core));
        run_add_reading(run, stage->frame * FRAME_NS, STATE_MEMORY_MHZ,
                        round(2600 / stage->memory));
    }
}

static void play_frame(struct stage *stage, struct run *run)
{
    const struct script *script = &stage->script;
    begin_frame(stage, run);
    for (size_t pass = 0; pass < script->passes; pass++) {
        int calls =
            script->most_calls ? (int)dice_uniform(stage->dice, 0, script->most_calls + 1) : 1;
        for (int call = 0; call < calls; call++)
            record(stage, &run->series[pass], pass_cost(stage, pass));
    }
    if (dice_uniform(stage->dice, 0, 1) >= script->probe_share)
        return;
    for (size_t probe = 0; probe < 2; probe++) {
        double ns = PROBE_NS * (probe ? stage->memory : stage->core);
        record(stage, &run->series[script->passes + probe],
               ns * (1 + script->probe_noise * dice_normal(stage->dice)));
    }
}

static void add_series(const struct script *script, struct run *run)
{
    unsigned columns = COLUMN_STARTS | COLUMN_FRAMES | (script->interleaved ? COLUMN_ARMS : 0U);
    for (size_t pass = 0; pass < script->passes; pass++) {
        char name[32];
        snprintf(name, sizeof name, "pass %zu", pass);
        run_add_series(run, name, KIND_PASS, script->frames * (script->most_calls + 1), columns);
    }
    if (script->probe_share > 0) {
        run_add_series(run, "arithmetic", KIND_PROBE, script->frames, columns);
        run_add_series(run, "bandwidth", KIND_PROBE, script->frames, columns);
    }
}

struct run simulate(const struct script *script, struct dice *dice)
{
    struct stage stage = {.script = *script, .dice = dice};
    stage.script.frames = script->frames ? script->frames : 600;
    stage.script.passes = script->passes ? script->passes : 1;
    stage.script.pass_ns = script->pass_ns > 0 ? script->pass_ns : 1e6;
    stage.script.tick_ns = script->tick_ns ? script->tick_ns : 1;
    stage.offsets = must(calloc(2 * stage.script.passes, sizeof *stage.offsets));
    stage.noises = stage.offsets + stage.script.passes;
    for (size_t pass = 0; pass < stage.script.passes; pass++) {
        stage.offsets[pass] = script->offset * dice_normal(dice);
        stage.noises[pass] = dice_normal(dice);
    }

    struct run run = run_empty();
    run.head.started_at_ns =
        script->started_at_s ? script->started_at_s * 1000000000 : TIME_UNKNOWN;
    add_series(&stage.script, &run);
    for (; stage.frame < (int64_t)stage.script.frames; stage.frame++)
        play_frame(&stage, &run);
    free(stage.offsets);
    return run;
}
