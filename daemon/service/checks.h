/* checks: holds runs against the baseline that CI means, and says which that was. */
#ifndef GEAR_CHECKS_H
#define GEAR_CHECKS_H
#include "daemon/service/baselines.h"
#include "daemon/service/comparisons.h"

struct check_query {
    struct comparison_query comparison; /* its candidate is given, and its baseline is found */
    struct baseline_query baseline;
    bool allow_missing_baseline;
};

/* A comparison with the member `against`. A missing baseline is a result, not a failure. */
bool checks_make(struct service *service, struct check_query *query, json_t **out,
                 struct error *err);

#endif
