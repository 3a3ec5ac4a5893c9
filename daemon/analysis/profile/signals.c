#include "daemon/analysis/profile/signals.h"

#include <math.h>
#include <stdlib.h>

#define LEAST_SHARE 0.05 /* of the costliest series; what is lighter cannot matter much */

/* Without start times the readings alone say how long the run was. The last is taken to hold as
 * long as the others did. */
static struct window window_of_readings(const struct run *run)
{
    if (run->reading_count == 0)
        return (struct window){0, 1};
    int64_t from = run->readings[0].start_ns, last = from, to = from + 1, changes = 0;
    for (size_t i = 0; i < run->reading_count; i++) {
        changes += run->readings[i].start_ns > last;
        last = run->readings[i].start_ns;
        to = most_of(to, run->readings[i].end_ns);
    }
    bool open = to <= last && changes > 0;
    return (struct window){from, open ? last + (last - from) / changes : to};
}

static void add_readings(struct signals *signals)
{
    static const enum state_field USED[] = {STATE_LEVEL,      STATE_LOCKED,  STATE_CLOCK_MHZ,
                                            STATE_MEMORY_MHZ, STATE_THERMAL, STATE_LOW_POWER};
    const struct timeline *timeline = signals->timeline;
    signals->reading_window =
        timeline_is_timed(timeline)
            ? (struct window){timeline->from, most_of(timeline->to, timeline->from + 1)}
            : window_of_readings(signals->run);
    for (size_t i = 0; i < COUNT_OF(USED); i++)
        curve_of_readings(signals->run, USED[i], signals->reading_window,
                          &signals->readings[USED[i]]);
}

static bool add_curve(const struct signals *signals, size_t series, struct series_curve *curves,
                      size_t *count, struct error *err)
{
    struct series_curve *one = &curves[*count];
    one->series = series;
    if (!curve_of_series(signals->run, signals->timeline, series, &one->curve, err))
        return false;
    *count += one->curve.count > 0;
    return true;
}

static const struct series *probe_after(const struct run *run, const struct series *last)
{
    const struct series *next = NULL;
    for (const struct series *one = run->series; one && one < run->series + run->series_count;
         one++)
        if (one->kind == KIND_PROBE && (!last || strcmp(one->name, last->name) > 0) &&
            (!next || strcmp(one->name, next->name) < 0))
            next = one;
    return next;
}

bool signals_new(const struct run *run, const struct timeline *timeline, struct signals **out,
                 struct error *err)
{
    struct signals *signals = calloc(1, sizeof *signals);
    if (!signals)
        return error_memory(err);
    signals->run = run;
    signals->timeline = timeline;
    add_readings(signals);

    const struct series *probe = NULL;
    for (int i = 0; i < SIGNALS_MAX_PROBES && (probe = probe_after(run, probe)); i++) {
        size_t series = (size_t)(probe - run->series);
        if (!add_curve(signals, series, signals->probes, &signals->probe_count, err)) {
            free(signals);
            return false;
        }
    }
    *out = signals;
    return true;
}

static double total_of(const struct series *series)
{
    double total_ns = 0;
    for (size_t i = 0; i < series->samples.count; i++)
        total_ns += (double)most_of(sample_at(series, i).duration_ns, 0);
    return total_ns;
}

/* A parent weighs only what its children leave, so that a pass is named before its buffer. */
static void weigh(const struct run *run, double *weights)
{
    bool any = false;
    for (size_t i = 0; i < run->series_count; i++) {
        const struct series *series = &run->series[i];
        weights[i] = kind_is_gpu(series->kind) ? total_of(series) : 0;
        any |= weights[i] > 0;
        if (series->parent != SERIES_NO_PARENT)
            weights[series->parent] -= weights[i];
    }
    for (size_t i = 0; !any && i < run->series_count; i++)
        weights[i] = run->series[i].kind == KIND_FRAME ? total_of(&run->series[i]) : 0;
}

bool signals_add_work(struct signals *signals, struct error *err)
{
    size_t count = signals->run->series_count;
    double *weights = calloc(count + 1, sizeof *weights), least = 0;
    if (!weights)
        return error_memory(err);
    weigh(signals->run, weights);

    bool ok = true;
    for (int taken = 0; ok && taken < SIGNALS_MAX_WORK; taken++) {
        size_t heaviest = 0;
        for (size_t i = 1; i < count; i++)
            heaviest = weights[i] > weights[heaviest] ? i : heaviest;
        if (weights[heaviest] <= least)
            break;
        least = fmax(least, LEAST_SHARE * weights[heaviest]);
        weights[heaviest] = 0;
        ok = add_curve(signals, heaviest, signals->work, &signals->work_count, err);
    }
    free(weights);
    return ok;
}

const struct series_curve *signals_moving_work(const struct signals *signals, struct pattern *out)
{
    for (size_t i = 0; i < signals->work_count; i++) {
        pattern_find(&signals->work[i].curve, signals->timeline, out);
        if (out->shape != SHAPE_STEADY)
            return &signals->work[i];
    }
    return NULL;
}
