/* charts: what the dashboard draws of runs. A series is named by its id in the API. */
#ifndef GEAR_SERVICE_CHARTS_H
#define GEAR_SERVICE_CHARTS_H
#include "daemon/analysis/chart/lines.h"
#include "daemon/analysis/chart/search.h"
#include "daemon/service/loans.h"
#include "daemon/service/timelines.h"

#define CHARTS_TOTAL 0 /* in the place of a series' id: the frame's GPU time */

struct lines_query {
    int64_t series[LINES_MAX_SERIES];
    size_t series_count;
    struct view_part part;
    size_t points;
};

bool charts_lines(struct service *service, const char *id, const struct lines_query *query,
                  json_t **out, struct error *err);

struct spread_query {
    int64_t series; /* of any of the runs */
    struct view_part part;
    size_t bins;
};

/* The distribution of a series' cost, and that cost against state: in one run, or on the sides of
 * a comparison. There an empty `candidate` takes the two arms of the baseline run. */
bool charts_spread(struct service *service, const char *id, const struct spread_query *query,
                   json_t **out, struct error *err);
bool charts_compare(struct service *service, const struct id_list *baseline,
                    const struct id_list *candidate, const struct spread_query *query, json_t **out,
                    struct error *err);

bool charts_timeline(struct service *service, const char *id, const struct timeline_query *query,
                     json_t **out, struct error *err);
bool charts_search(struct service *service, const char *id, const char *text,
                   struct search_place place, json_t **out, struct error *err);

#endif
