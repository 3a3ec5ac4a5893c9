/* finding: puts what a summary shows into words. */
#ifndef GEAR_FINDING_H
#define GEAR_FINDING_H
#include <jansson.h>

#include "daemon/analysis/summary.h"

/* Each appends its findings, if there are any, in the manner of value_append. */
void finding_drift(const struct run *run, const struct summary *summary, json_t **list);

/* {"type", "text"}, then "series" unless that is NO_SERIES, then the members of `data`.
 * It frees `text` and takes the reference to `data`. */
void finding_add(json_t **list, const char *type, struct buffer *text, const struct run *run,
                 size_t series, json_t *data);

/* A series' name, cut short if a sentence could not carry it, as with a templated kernel. */
struct short_name {
    char text[128];
};
struct short_name finding_name(const struct run *run, size_t series);

json_t *finding_frame(int64_t frame);                         /* null for FRAME_NONE */
json_t *finding_series(const struct run *run, size_t series); /* its id, or null for NO_SERIES */

#endif
