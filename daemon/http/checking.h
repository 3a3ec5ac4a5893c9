/* checking: what POST /check and POST /runs?against share. */
#ifndef GEAR_CHECKING_H
#define GEAR_CHECKING_H
#include "daemon/http/reports.h"
#include "daemon/service/checks.h"

#define CHECKING_PARAMETERS "threshold, force, top, keep, fail_on"

enum fail_on {
    FAIL_ON_NOTHING,
    FAIL_ON_SLOWER,
    FAIL_ON_INCONCLUSIVE,
};

struct checking {
    struct check_query query; /* the caller fills in the candidate and what it is held against */
    enum fail_on fail_on;
    struct report_order order;
};

/* Reads CHECKING_PARAMETERS and REPORT_PARAMETERS into a zeroed *out. */
bool checking_read(const struct request *request, struct checking *out, struct error *err);

/* Makes the check document the reply, or its `comparison` if the reply has JSON already. Then it
 * sets the status as fail_on asks, and adds the reports. */
bool checking_answer(const struct request *request, struct checking *checking, struct reply *reply,
                     struct error *err);

#endif
