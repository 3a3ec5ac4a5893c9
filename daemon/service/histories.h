/* histories: a benchmark's trend over commits, its steps, and accepting them. */
#ifndef GEAR_SERVICE_HISTORIES_H
#define GEAR_SERVICE_HISTORIES_H
#include "daemon/service/service.h"
#include "daemon/store/histories.h"

enum {
    HISTORIES_MAX_NOTE_BYTES = 1000,
};

/* Of the lines that match, the likeliest is taken, and the reply says which that is. */
struct history_query {
    struct line_filter filter;
    const char *like;   /* the id of a run whose line and set-up are wanted, or NULL */
    const char *state;  /* a label, or NULL for runs in any state */
    const char *series; /* an id, a name or a path; or NULL */
    double threshold;   /* or NAN */
    const char *site;   /* what links start with */
};

bool histories_index(struct service *service, json_t **out, struct error *err);
bool histories_show(struct service *service, const struct history_query *query, json_t **out,
                    struct error *err);

struct step_decision {
    const char *commit; /* or its start */
    bool accept;        /* false withdraws */
    const char *note;   /* may be NULL */
};

/* Applies to each step whose range holds the commit: of the query's series, or else of all. Fails
 * if there is none. */
bool histories_decide(struct service *service, const struct history_query *query,
                      const struct step_decision *decision, struct error *err);

#endif
