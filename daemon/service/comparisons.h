/* comparisons: loads the runs of a comparison and their history, and has them judged. */
#ifndef GEAR_SERVICE_COMPARISONS_H
#define GEAR_SERVICE_COMPARISONS_H
#include "daemon/report/top.h"
#include "daemon/service/loans.h"

struct comparison_query {
    struct id_list baseline;
    struct id_list candidate; /* empty compares the arms of the one baseline run */
    double threshold;         /* NAN takes the default of the candidate's config, or else ours */
    bool force, sequential;
    int64_t from_ns, to_ns;
    struct top top;

    /* The origin of the web page that asks, or NULL. A page finds only the runs that it created, by
     * their whole ids. Its verdict uses no history, and the heads hold only what it sent. */
    const char *page;
};

/* The report, with the heads of the runs as `baseline` and `candidate`. The caller may add
 * members to it, but must not change those that it has. */
bool comparisons_make(struct service *service, const struct comparison_query *query, json_t **out,
                      struct error *err);

/* The same for a query whose baseline is empty, as the sentence `why` says. There are no series,
 * and the gate is an error unless that is `allowed`; then it rests on the budgets. */
bool comparisons_make_alone(struct service *service, const struct comparison_query *query,
                            bool allowed, const char *why, json_t **out, struct error *err);

#endif
