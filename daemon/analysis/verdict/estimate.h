/* estimate: what is known of a change, as the logarithm of candidate over baseline. Logarithms
 * make independent effects add, and make swapping the sides a change of sign. */
#ifndef GEAR_ESTIMATE_H
#define GEAR_ESTIMATE_H
#include <stdbool.h>

enum side {
    BASELINE,
    CANDIDATE,
    SIDES,
};

struct range {
    double low, high;
};

/* A random error. Zero is none. */
struct spread {
    double variance;
    double freedom; /* how well the variance itself is known; INFINITY for an allowance */
};

struct estimate {
    struct range
        range; /* where the change would lie without noise; wide if state is only bounded */
    struct spread spread;
};

#define ESTIMATE_RISK 0.05 /* of the truth lying outside a reported interval */
#define ESTIMATE_Z 1.96    /* the normal quantile for that risk */

static inline double square(double value)
{
    return value * value;
}

static inline double range_middle(struct range range)
{
    return (range.low + range.high) / 2;
}

static inline double range_width(struct range range)
{
    return range.high - range.low;
}

static inline struct range range_around(double centre, double half_width)
{
    return (struct range){centre - half_width, centre + half_width};
}

/* Every difference that they allow. */
static inline struct range range_minus(struct range a, struct range b)
{
    return (struct range){a.low - b.high, a.high - b.low};
}

double range_distance(struct range a, struct range b); /* 0 if they overlap */

struct spread spread_allowance(double sd);
struct spread spread_scaled(struct spread spread, double variance_factor);
struct spread spread_sum(struct spread a, struct spread b); /* of independent errors */

/* `measured` where it exceeds `least`. Only the excess has the few degrees of freedom of a
 * measurement on a handful of runs. */
struct spread spread_at_least(struct spread measured, struct spread least);

struct estimate estimate_plus(struct estimate a, struct estimate b); /* of independent parts */
struct range estimate_interval(struct estimate estimate, double risk);

bool estimate_excludes_zero(struct estimate estimate, double risk);

/* About the width of the 95% interval, and quick: for choosing between estimates. */
double estimate_width(struct estimate estimate);

/* Whether an estimate from chosen frames may stand in for the one from all frames: it must be
 * sharper, and must not contradict it. */
bool estimate_improves(struct estimate part, struct estimate whole);

#endif
