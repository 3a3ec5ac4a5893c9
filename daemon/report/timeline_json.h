/* timeline_json: a window of the timeline, and a search of it, as columns of JSON. Each returns a
 * new reference, or NULL when out of memory. */
#ifndef GEAR_TIMELINE_JSON_H
#define GEAR_TIMELINE_JSON_H
#include <jansson.h>

#include "daemon/analysis/chart/flame.h"
#include "daemon/analysis/chart/focus.h"
#include "daemon/analysis/chart/search.h"

/* `focus` may be NULL. So may `flame`, if the request's window is unknown. */
json_t *report_timeline(const struct layout *layout, const struct flame_request *request,
                        const struct flame *flame, const struct focus *focus);

json_t *report_search(const struct run *run, const struct search *search);

json_t *report_track_name(const struct layout_track *track); /* for people; never empty */

#endif
