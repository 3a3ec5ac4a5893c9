#include "daemon/analysis/profile/curve.h"

#include <math.h>
#include <stdlib.h>

#include "daemon/analysis/bulk.h"
#include "daemon/analysis/profile/walk.h"
#include "daemon/analysis/stats.h"

enum {
    ENOUGH_FRAMES = 64 * CURVE_MAX_POINTS, /* to read of a long series */
    COARSE_TICKS = 50,   /* durations of fewer ticks than this are averaged, never trimmed */
    TICKS_IN_POINT = 16, /* so that a point of mostly zeros still has a logarithm */
};

struct costs {
    int64_t *places;
    double *ns;
    size_t count;
};

/* Takes the walk's next frame, or its next sample where frames mean nothing. NAN if unusable. */
static double take_cost(struct walk *walk, const struct series *series)
{
    int64_t frame = walk_peek(walk)->sample.frame;
    bool whole_frame = frame >= 0 && series->kind != KIND_PROBE;
    const uint8_t *arms = series->kind == KIND_PROBE ? NULL : series->samples.arms;
    double ns = 0;
    const struct step *step = walk_peek(walk);
    do {
        bool usable = !sample_is_lost(step->sample) && !(arms && arms[step->index]);
        ns += usable ? (double)step->sample.duration_ns : NAN;
        walk_advance(walk);
    } while (whole_frame && (step = walk_peek(walk)) && step->sample.frame == frame);
    return ns;
}

static void gather(struct walk *walk, const struct timeline *timeline, const struct series *series,
                   size_t stride, struct costs *costs)
{
    int64_t last = timeline->from;
    for (; walk_peek(walk); walk_thin(walk, stride)) {
        int64_t place = timeline_place(timeline, series, walk_peek(walk)->sample);
        double ns = take_cost(walk, series);
        if (place != TIME_UNKNOWN && !isnan(ns)) {
            costs->places[costs->count] = last = most_of(place, last);
            costs->ns[costs->count++] = ns;
        }
    }
}

/* Unlike the median, this does not leap when a pass has two costs in about equal shares. */
static double middle_half_mean(double *values, size_t count)
{
    size_t trim = (count + 1) / 4;
    stats_select(values, count, trim);
    stats_select(values + trim, count - trim, count - 2 * trim - 1);
    return stats_mean(values + trim, count - 2 * trim);
}

static void boil_down(struct costs *costs, double tick_ns, struct curve *out)
{
    size_t count = costs->count;
    double mean_ns = stats_mean(costs->ns, count);
    if (count == 0 || mean_ns <= 0)
        return;
    bool coarse = mean_ns < COARSE_TICKS * tick_ns;
    /* Several values to a point outvote an outlier, if the series can spare them. */
    double size = fmax(count < 24 ? 1 : count < 120 ? 3 : 5, TICKS_IN_POINT * tick_ns / mean_ns);
    out->count = (size_t)fmax(1, fmin((double)count / size, CURVE_MAX_POINTS));
    out->least_noise = tick_ns / 2 / mean_ns / sqrt((double)count / (double)out->count);

    for (size_t i = 0; i < out->count; i++) {
        size_t first = i * count / out->count, taken = (i + 1) * count / out->count - first;
        double ns = (coarse ? stats_mean(costs->ns + first, taken)
                            : middle_half_mean(costs->ns + first, taken));
        out->places[i] = costs->places[first];
        out->values[i] = log(fmax(ns, tick_ns / (double)taken));
    }
    out->places[out->count] = costs->places[count - 1] + 1;
}

/* Every reading of a probe is used, since a coarse one needs them all. */
static size_t stride_for(const struct timeline *timeline, const struct series *series)
{
    size_t frames =
        series->samples.count < timeline->count ? series->samples.count : timeline->count;
    return series->kind == KIND_PROBE ? 1 : frames / ENOUGH_FRAMES;
}

bool curve_of_series(const struct run *run, const struct timeline *timeline, size_t series,
                     struct curve *out, struct error *err)
{
    const struct series *one = &run->series[series];
    bool by_start = !one->samples.frames && series_on_run_clock(one);
    struct costs costs = {.places = bulk_zeros(one->samples.count + 1, sizeof *costs.places),
                          .ns = bulk_allocate((one->samples.count + 1) * sizeof *costs.ns)};
    struct walk *walk = NULL;
    bool ok = ((costs.places && costs.ns) || error_memory(err)) &&
              walk_open(run, &series, 1, by_start ? WALK_BY_START : WALK_BY_FRAME, &walk, err);
    out->count = 0;
    if (ok) {
        gather(walk, timeline, one, by_start ? 1 : stride_for(timeline, one), &costs);
        boil_down(&costs, (double)stats_timestamp_step(&one->samples), out);
    }
    walk_close(walk);
    bulk_free(costs.places);
    bulk_free(costs.ns);
    return ok;
}

/* Each point is the reading that holds in the middle of an equal share of the window. Where the
 * value changes, the point begins with its reading, so that cuts fall exactly on changes. */
void curve_of_readings(const struct run *run, enum state_field field, struct window window,
                       struct curve *out)
{
    struct reading held = {window.from, TIME_UNKNOWN, NAN, field};
    double width = (double)(window.to - window.from) / CURVE_MAX_POINTS;
    int64_t changed = window.from, looked = window.from;
    bool any = false;
    for (size_t i = 0, next = 0; i < CURVE_MAX_POINTS; i++) {
        int64_t place = window.from + (int64_t)(((double)i + 0.5) * width);
        for (; next < run->reading_count && run->readings[next].start_ns <= place; next++) {
            const struct reading *reading = &run->readings[next];
            if (reading->field == field) {
                changed = reading->value == held.value ? changed : reading->start_ns;
                held = *reading;
            }
        }
        if (held.end_ns != TIME_UNKNOWN && held.end_ns <= place) {
            changed = held.end_ns;
            held = (struct reading){changed, TIME_UNKNOWN, NAN, field};
        }
        int64_t regular = window.from + (int64_t)((double)i * width);
        out->places[i] = i > 0 && changed > looked ? changed : regular;
        out->values[i] = held.value;
        any |= !isnan(held.value);
        looked = place;
    }
    out->places[CURVE_MAX_POINTS] = window.to;
    out->count = any ? CURVE_MAX_POINTS : 0;
    out->least_noise = 0;
}

int64_t curve_middle(const struct curve *curve, size_t point)
{
    return curve->places[point] + (curve->places[point + 1] - curve->places[point]) / 2;
}

double curve_at(const struct curve *curve, int64_t place)
{
    return curve->values[count_below(curve->places + 1, curve->count - 1, place + 1)];
}

double curve_noise(const struct curve *curve)
{
    double steps[CURVE_MAX_POINTS];
    for (size_t i = 1; i < curve->count; i++)
        steps[i - 1] = curve->values[i] - curve->values[i - 1];
    return fmax(stats_robust_sd(steps, curve->count - 1, 0) / M_SQRT2, curve->least_noise);
}

static size_t collect(const struct curve *curve, struct window window, double *out, size_t *unknown)
{
    size_t count = 0;
    *unknown = 0;
    for (size_t i = 0; i < curve->count; i++) {
        int64_t middle = curve_middle(curve, i);
        if (middle < window.from || middle >= window.to)
            continue;
        if (isnan(curve->values[i]))
            ++*unknown;
        else
            out[count++] = curve->values[i];
    }
    if (count + *unknown > 0 || curve->count == 0)
        return count;
    out[0] = curve_at(curve, window.from + (window.to - window.from) / 2);
    return isnan(out[0]) ? 0U : 1U;
}

size_t curve_values(const struct curve *curve, struct window window, double out[CURVE_MAX_POINTS])
{
    size_t unknown;
    return collect(curve, window, out, &unknown);
}

double curve_quantile(const struct curve *curve, struct window window, double fraction)
{
    double values[CURVE_MAX_POINTS];
    size_t unknown, count = collect(curve, window, values, &unknown);
    if (count == 0 || count < unknown)
        return NAN;
    return stats_select(values, count, (size_t)lround(fraction * (double)(count - 1)));
}
