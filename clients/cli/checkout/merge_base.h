/* merge_base: where a commit left a branch, in a clone that may be shallow, lack the branch, or
 * have an old copy of it. */
#ifndef GEAR_MERGE_BASE_H
#define GEAR_MERGE_BASE_H
#include "clients/cli/checkout/ci_job.h"
#include "clients/cli/checkout/fetch.h"

/* Whether the clone has fetcher->branch, of its own or from a remote. */
bool merge_base_has_branch(struct fetcher *fetcher, const struct ci_job *job);

/* The merge base of fetcher->commit and fetcher->branch, after fetching what that takes. It fails
 * rather than give one that history which the clone lacks could prove wrong. */
bool merge_base_find(struct fetcher *fetcher, const struct ci_job *job, struct sha *out,
                     struct error *err);

#endif
