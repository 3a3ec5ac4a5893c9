#include "daemon/analysis/verdict/estimate.h"

#include <math.h>

#include "daemon/analysis/stats.h"

double range_distance(struct range a, struct range b)
{
    return fmax(0, fmax(a.low - b.high, b.low - a.high));
}

struct spread spread_allowance(double sd)
{
    return (struct spread){square(sd), INFINITY};
}

struct spread spread_scaled(struct spread spread, double variance_factor)
{
    return (struct spread){spread.variance * variance_factor, spread.freedom};
}

static double doubt(struct spread spread)
{
    return spread.variance > 0 ? square(spread.variance) / fmax(spread.freedom, 1) : 0;
}

/* Welch and Satterthwaite's degrees of freedom. */
struct spread spread_sum(struct spread a, struct spread b)
{
    double variance = a.variance + b.variance, doubts = doubt(a) + doubt(b);
    return (struct spread){variance, doubts > 0 ? square(variance) / doubts : INFINITY};
}

struct spread spread_at_least(struct spread measured, struct spread least)
{
    double excess = fmax(0, measured.variance - least.variance);
    return spread_sum(least, (struct spread){excess, measured.freedom});
}

static struct range widened(struct estimate estimate, double quantile)
{
    double margin = quantile * sqrt(estimate.spread.variance);
    return (struct range){estimate.range.low - margin, estimate.range.high + margin};
}

struct range estimate_interval(struct estimate estimate, double risk)
{
    return widened(estimate, stats_t_quantile(1 - risk / 2, fmax(estimate.spread.freedom, 1)));
}

bool estimate_excludes_zero(struct estimate estimate, double risk)
{
    struct range interval = estimate_interval(estimate, risk);
    return interval.low > 0 || interval.high < 0;
}

/* The first terms of the t quantile's expansion in 1 / freedom. */
static struct range rough_interval(struct estimate estimate)
{
    double freedom = fmax(estimate.spread.freedom, 1);
    return widened(estimate, ESTIMATE_Z + 2.4 / freedom + 4 / square(freedom));
}

double estimate_width(struct estimate estimate)
{
    return range_width(rough_interval(estimate));
}

bool estimate_improves(struct estimate part, struct estimate whole)
{
    return estimate_width(part) < estimate_width(whole) &&
           range_distance(rough_interval(part), rough_interval(whole)) == 0;
}

struct estimate estimate_plus(struct estimate a, struct estimate b)
{
    struct range sum = {a.range.low + b.range.low, a.range.high + b.range.high};
    return (struct estimate){sum, spread_sum(a.spread, b.spread)};
}
