/* routes: which handler answers which request. schema/openapi.yaml describes them for users. */
#ifndef GEAR_ROUTES_H
#define GEAR_ROUTES_H
#include "daemon/http/access.h"

enum body {
    BODY_NONE,
    BODY_SMALL,   /* kept in memory */
    BODY_BATCHES, /* likewise, and larger */
    BODY_FILE,    /* spooled to disk */
};

struct route {
    const char *method;
    const char *pattern; /* a `*` stands for one part of the path */
    handler *handle;
    const char *parameters; /* those it takes, as "a, b"; NULL if the handler checks them */
    enum body body;
    enum right right;
};

/* Finds the route, fills in the request's id, and refuses unknown parameters, since a misspelt
 * one would change an answer unseen. NULL, with the reply filled, if the request is refused. */
const struct route *routes_find(const char *method, struct request *request, struct reply *reply);

/* Whether the route, or its preflight, is one that holds a page to the runs that it created. */
bool routes_open_to_pages(const char *method, struct request *request);

bool routes_lists(const char *names, const char *key); /* whether "a, b" holds the key */

/* api_batches.c */
handler api_post_batches;

/* api_session.c */
handler api_show_session, api_log_in, api_log_out;

/* api_runs.c */
handler api_list_runs, api_show_run, api_run_head, api_edit_run, api_delete_run, api_post_states,
    api_run_shaders, api_list_devices;

/* Replies with the id, url and warnings of a run. */
bool reply_stored(const struct request *request, const char *id, struct reply *reply,
                  struct error *err);

/* api_export.c, api_backup.c */
handler api_export_run, api_backup;

/* api_post_run.c, api_check.c, sides.c */
handler api_post_run, api_check, api_select;

/* api_compare.c */
handler api_compare;

/* Reads all of a comparison's query but its runs. */
struct comparison_query;
bool request_comparison(const struct request *request, struct comparison_query *out,
                        struct error *err);

/* The address of the dashboard's page for the same comparison. */
json_t *comparison_url(const struct request *request, const struct comparison_query *query,
                       const json_t *comparison);

/* api_charts.c */
handler api_run_chart, api_run_distribution, api_compare_chart, api_run_timeline, api_run_search,
    api_benchmark;

/* api_metrics.c */
handler api_metrics;

/* api_history.c */
#define HISTORY_PARAMETERS                                                                         \
    "project, benchmark, device, branch, variant, state, like, series, threshold"
handler api_list_histories, api_history, api_accept_step, api_reopen_step;

/* pages.c: the dashboard, for every path outside the API */
handler pages_serve;
bool pages_is_public(const char *path); /* the overlay's files, which any site may load */

#endif
