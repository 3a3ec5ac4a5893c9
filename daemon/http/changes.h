/* changes: reads the JSON body that edits a run. */
#ifndef GEAR_CHANGES_H
#define GEAR_CHANGES_H
#include "daemon/http/exchange.h"
#include "daemon/service/runs.h"

struct parsed_changes {
    struct run_changes changes;

    json_t *texts; /* what `changes` points into */
    struct setting *fields;
    bool pinned;
};

/* The members are those of a run in a reply. Null clears one. Free *out even after a failure. */
bool changes_parse(const struct request *request, struct parsed_changes *out, struct error *err);
void changes_free(struct parsed_changes *parsed);

#endif
