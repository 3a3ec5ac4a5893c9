/* coverage: how much of a parent's time its children explain. Overlap is never counted twice. */
#ifndef GEAR_PROFILE_COVERAGE_H
#define GEAR_PROFILE_COVERAGE_H
#include "daemon/analysis/profile/profile.h"

/* What the time outside a parent's children is. */
enum remainder {
    REMAINDER_NONE,    /* the series has no children */
    REMAINDER_UNKNOWN, /* no instance has readings of itself and of all its children */
    REMAINDER_UNACCOUNTED,
    REMAINDER_SELF,           /* CPU code's own work */
    REMAINDER_NOT_MEASURABLE, /* it holds work that the API cannot time */
};

/* Totals over the instances of which no reading was lost. */
struct coverage {
    enum remainder remainder;
    int64_t instances;
    double total_ns, children_ns;

    /* The remainder in parts. The first three are NAN without starts on one clock. */
    double before_ns, between_ns, after_ns;
    double childless_ns; /* the instances in which no child ran */
    int64_t childless;
};

/* `holds_gpu_work` may be NULL. Otherwise it has a false for each sample of the parent, which
 * becomes true if a child of that instance is GPU work. */
bool coverage_measure(const struct profile *profile, size_t parent, struct coverage *out,
                      bool *holds_gpu_work, struct error *err);

/* The remainder's share of the instances that had children. NAN unless it is unaccounted time. */
double coverage_unaccounted_share(const struct coverage *coverage);

#endif
