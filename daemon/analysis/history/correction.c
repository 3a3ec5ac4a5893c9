#include "daemon/analysis/history/correction.h"

#include <math.h>

#include "daemon/analysis/stats.h"

enum {
    PIECES = 6, /* of each axis */
    MOST_SLOPES = PIECES * STATE_AXES,
    NEIGHBOURS = 2,
    CURVE_ROUNDS = 2, /* first the curves alone, so that a change cannot pass for state */
    ROUNDS = 10,
    SWEEPS = 100,
    MOST_CURVES = 10, /* more share the weight of this many, since they share their bias */
};

#define LEAST_SPAN 0.002 /* an axis that moved less explains nothing */
#define SLOPE_SD 1.0     /* before any data */
#define BEND_SD 0.4      /* between the slopes of neighbouring pieces */
#define LEAST_SD 0.002   /* of any difference */
#define CURVE_ERROR 0.03 /* the share of the distance by which one run's curve may mislead */
#define OUTLIER_SDS 2.4  /* Cauchy's weight, at 95% efficiency */

/* How far a state reaches into each piece. The response is this, times the slopes. */
struct reach {
    double of[MOST_SLOPES];
};

struct model {
    size_t axis_count, slope_count;
    struct model_axis {
        int index;
        double low, width; /* of a piece */
    } axes[STATE_AXES];
    double slopes[MOST_SLOPES];
};

struct equations {
    double left[MOST_SLOPES][MOST_SLOPES], right[MOST_SLOPES];
};

struct fit {
    struct model model;
    struct observation *runs;
    size_t count;
    struct reach *reaches; /* the mean of each run's */
    double *misses;        /* room for a number for each run */
};

static struct range span_of(const struct observation *runs, size_t count, int axis)
{
    struct range span = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < runs[i].stays->count; k++) {
            span.low = fmin(span.low, runs[i].stays->items[k].state[axis]);
            span.high = fmax(span.high, runs[i].stays->items[k].state[axis]);
        }
    }
    return span;
}

static double first_guess(const struct model *model)
{
    return STATE_MOST_RESPONSE / 2 / (double)model->axis_count;
}

static struct model model_over(const struct observation *runs, size_t count)
{
    struct model model = {0};
    for (int axis = 0; axis < STATE_AXES; axis++) {
        struct range span = span_of(runs, count, axis);
        if (range_width(span) >= LEAST_SPAN)
            model.axes[model.axis_count++] =
                (struct model_axis){axis, span.low, range_width(span) / PIECES};
    }
    model.slope_count = model.axis_count * PIECES;
    for (size_t i = 0; i < model.slope_count; i++)
        model.slopes[i] = first_guess(&model);
    return model;
}

/* The outermost pieces go on for ever. */
static void reach_add(const struct model *model, const float *state, double weight,
                      struct reach *reach)
{
    for (size_t i = 0; i < model->slope_count; i++) {
        const struct model_axis *axis = &model->axes[i / PIECES];
        size_t piece = i % PIECES;
        double way = state[axis->index] - axis->low - (double)piece * axis->width;
        way = piece > 0 && way < 0 ? 0 : way;
        reach->of[i] += weight * (piece < PIECES - 1 && way > axis->width ? axis->width : way);
    }
}

static double response_at(const struct model *model, const struct reach *reach)
{
    double sum = 0;
    for (size_t i = 0; i < model->slope_count; i++)
        sum += model->slopes[i] * reach->of[i];
    return sum;
}

/* A level is the logarithm of a mean, which the slower frames raise by half the variance. */
static double response_of_run(const struct model *model, const struct stays *stays)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < stays->count; i++) {
        struct reach reach = {0};
        reach_add(model, stays->items[i].state, 1, &reach);
        double response = response_at(model, &reach);
        mean += stays->items[i].share * response;
        squares += stays->items[i].share * square(response);
    }
    return mean + (squares - square(mean)) / 2;
}

/* The slopes now miss a difference across `step` by `miss`. */
static void add_difference(const struct model *model, const struct reach *step, double miss,
                           double sd, double share, struct equations *equations)
{
    double weight = share / (square(sd) + square(miss / OUTLIER_SDS));
    double wanted = response_at(model, step) + miss;
    for (size_t i = 0; i < model->slope_count; i++) {
        equations->right[i] += weight * step->of[i] * wanted;
        for (size_t k = 0; step->of[i] != 0 && k < model->slope_count; k++)
            equations->left[i][k] += weight * step->of[i] * step->of[k];
    }
}

static void add_priors(const struct model *model, struct equations *equations)
{
    for (size_t i = 0; i < model->slope_count; i++) {
        equations->left[i][i] += 1 / square(SLOPE_SD);
        equations->right[i] += first_guess(model) / square(SLOPE_SD);
        if (i % PIECES == 0)
            continue;
        equations->left[i][i] += 1 / square(BEND_SD);
        equations->left[i - 1][i - 1] += 1 / square(BEND_SD);
        equations->left[i][i - 1] -= 1 / square(BEND_SD);
        equations->left[i - 1][i] -= 1 / square(BEND_SD);
    }
}

static void add_curve(const struct model *model, const struct response *curve, double share,
                      struct equations *equations)
{
    for (size_t i = 1; i < curve->count; i++) {
        const struct knot *from = &curve->knots[0], *to = &curve->knots[i];
        struct reach step = {0};
        reach_add(model, to->state, 1, &step);
        reach_add(model, from->state, -1, &step);
        double rise = to->level - from->level;
        double sd = sqrt((square(from->error) + square(to->error)) / square(ESTIMATE_Z) +
                         square(LEAST_SD) + square(CURVE_ERROR * rise));
        add_difference(model, &step, rise - response_at(model, &step), sd, share, equations);
    }
}

static void add_curves(const struct fit *fit, struct equations *equations)
{
    size_t curves = 0, seen = 0;
    for (size_t i = 0; i < fit->count; i++)
        curves += fit->runs[i].memo.curve.count > 0;
    size_t stride = curves / (4 * MOST_CURVES) + 1;
    double share = curves > MOST_CURVES ? (double)(MOST_CURVES * stride) / (double)curves : 1;
    for (size_t i = 0; i < fit->count; i++) {
        if (fit->runs[i].memo.curve.count > 0 && seen++ % stride == 0)
            add_curve(&fit->model, &fit->runs[i].memo.curve, share, equations);
    }
}

static double miss_between(const struct observation *from, const struct observation *to)
{
    return (to->memo.level - to->excess) - (from->memo.level - from->excess);
}

static void add_neighbours(const struct fit *fit, struct equations *equations)
{
    for (size_t i = 1; i < fit->count; i++)
        fit->misses[i - 1] = miss_between(&fit->runs[i - 1], &fit->runs[i]);
    double sd = fmax(stats_robust_sd(fit->misses, fit->count - 1, 0), LEAST_SD);
    for (size_t to = 1; to < fit->count; to++) {
        for (size_t from = to > NEIGHBOURS ? to - NEIGHBOURS : 0; from < to; from++) {
            struct reach step = fit->reaches[to];
            for (size_t i = 0; i < fit->model.slope_count; i++)
                step.of[i] -= fit->reaches[from].of[i];
            add_difference(&fit->model, &step, miss_between(&fit->runs[from], &fit->runs[to]), sd,
                           1.0 / (2 * NEIGHBOURS), equations);
        }
    }
}

/* One slope at a time, which keeps each within its bounds. */
static void solve(const struct equations *equations, struct model *model)
{
    for (size_t turn = 0; turn < SWEEPS * model->slope_count; turn++) {
        size_t i = turn % model->slope_count;
        double rest = equations->right[i];
        for (size_t k = 0; k < model->slope_count; k++)
            rest -= k == i ? 0 : equations->left[i][k] * model->slopes[k];
        model->slopes[i] = fmin(fmax(rest / equations->left[i][i], 0), STATE_MOST_RESPONSE);
    }
}

static void improve(struct fit *fit, bool with_neighbours)
{
    struct equations equations = {0};
    add_priors(&fit->model, &equations);
    add_curves(fit, &equations);
    if (with_neighbours)
        add_neighbours(fit, &equations);
    solve(&equations, &fit->model);
}

static void measure_excess(struct fit *fit, const struct stays *reference)
{
    double base = response_of_run(&fit->model, reference);
    for (size_t i = 0; i < fit->count; i++)
        fit->runs[i].excess = response_of_run(&fit->model, fit->runs[i].stays) - base;
}

bool correction_apply(struct observation *runs, size_t count, const struct stays *reference,
                      struct pool *pool)
{
    struct fit fit = {.model = model_over(runs, count), .runs = runs, .count = count};
    if (fit.model.slope_count == 0)
        return true;
    if (!POOL_ZEROS(pool, fit.reaches, count) || !POOL_TAKE(pool, fit.misses, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct stays *stays = runs[i].stays;
        for (size_t k = 0; k < stays->count; k++)
            reach_add(&fit.model, stays->items[k].state, stays->items[k].share, &fit.reaches[i]);
    }
    for (int round = 0; round < ROUNDS; round++) {
        improve(&fit, round >= CURVE_ROUNDS && count > 1);
        if (round >= CURVE_ROUNDS - 1)
            measure_excess(&fit, reference);
    }
    return true;
}
