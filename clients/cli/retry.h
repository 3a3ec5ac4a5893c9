/* retry: how long to wait before a request that failed is made again. Main thread only. */
#ifndef GEAR_RETRY_H
#define GEAR_RETRY_H
#include <stdint.h>

#include "common/error.h"

struct retry_policy {
    int most;       /* retries of one request */
    bool is_chosen; /* by the user, so it holds also where we would give up sooner */
};

/* Reads SAMEGEAR_RETRIES. */
bool retry_policy_read(struct retry_policy *out, struct error *err);

/* The retries of one request. Zero is none yet. */
struct retry {
    int made;
    int64_t first_failure_ns;
};

struct passing_failure {
    const char *text;
    int64_t retry_after_s; /* as the server asked, or 0 */
    bool is_absence;       /* nothing listens on this machine, which seldom passes */
};

/* Tells stderr of the failure, and waits. False if it is time to give up, or after an interrupt. */
bool retry_wait(struct retry *retry, const struct retry_policy *policy,
                const struct passing_failure *failure);

#endif
