/* finding: puts what a summary shows into words. */
#ifndef GEAR_FINDING_H
#define GEAR_FINDING_H
#include <jansson.h>

#include "daemon/analysis/summary.h"

/* Each appends its findings, if there are any, in the manner of value_append. */
void finding_drift(const struct run *run, const struct summary *summary, json_t **list);
void finding_budget(const struct run *run, const struct summary *summary, json_t **list);
void finding_compiles(const struct run *run, const struct summary *summary, json_t **list);
void finding_unaccounted(const struct run *run, const struct summary *summary, json_t **list);
void finding_bound(const struct run *run, const struct summary *summary, json_t **list);

/* The figures behind two of those, or null. */
json_t *finding_budget_data(const struct run *run, const struct budget *budget);
json_t *finding_bound_data(const struct bound *bound);

/* Across devices: `shares` holds the unaccounted share of the series called `name` on each of
 * `devices`, or NAN. Gives {"type", "text", "device"} with the odd one's index, or null. */
json_t *finding_odd_device(const char *name, const char *const *devices, const double *shares,
                           size_t count);

/* {"type", "text"}, then "series" unless that is NO_SERIES, then the members of `data`.
 * It frees `text` and takes the reference to `data`. */
void finding_add(json_t **list, const char *type, struct buffer *text, const struct run *run,
                 size_t series, json_t *data);

/* A series' name, cut short if a legend could not carry it, as with a templated kernel. Sentences
 * use labels.h. */
struct short_name {
    char text[128];
};
struct short_name finding_name(const struct run *run, size_t series);

/* Fills `out` with the series that score highest, above 0, and returns how many. */
size_t finding_top(const struct run *run, const struct summary *summary,
                   double (*score)(const struct run *, const struct summary *, size_t series),
                   size_t *out, size_t most);

json_t *finding_frame(int64_t frame);                         /* null for FRAME_NONE */
json_t *finding_series(const struct run *run, size_t series); /* its id, or null for NO_SERIES */

#endif
