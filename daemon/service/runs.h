/* runs: lists, shows, edits, exports and deletes runs. */
#ifndef GEAR_SERVICE_RUNS_H
#define GEAR_SERVICE_RUNS_H
#include <stdio.h>

#include "daemon/service/service.h"
#include "daemon/store/list.h"

bool runs_list(struct service *service, const struct run_query *query, json_t **out,
               struct error *err);
bool runs_list_devices(struct service *service, json_t **out, struct error *err);

/* The run as in a list, with its warnings. runs_show adds the summary, and appends its
 * series to `members` as document_read does. */
bool runs_describe(struct service *service, const char *id, json_t **out, struct error *err);
bool runs_show(struct service *service, const char *id, json_t **out, struct buffer *members,
               struct error *err);
bool runs_shaders(struct service *service, const char *id, json_t **out, struct error *err);

/* Writes the whole run with `write`, to a scratch file. The caller closes *fd. */
typedef bool run_writer(const struct run *run, FILE *out, struct error *err);
bool runs_export(struct service *service, const char *id, run_writer *write, int *fd,
                 struct error *err);

struct run_changes {
    const struct setting *fields; /* as edit_field takes them; checked here */
    size_t field_count;
    bool replace_tags; /* with those among the fields */
    const bool *pinned;
};

bool runs_edit(struct service *service, const char *id, const struct run_changes *changes,
               struct error *err);
bool runs_delete(struct service *service, const char *id, struct error *err);

/* Removes what a failed import has left, hidden or not. */
void runs_discard(struct service *service, uint64_t run);

#endif
