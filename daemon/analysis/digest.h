/* digest: the little that a comparison or a trend needs from a past run, such as how each series
 * responded to state. It is stored with the run, so history never reads samples. */
#ifndef GEAR_DIGEST_H
#define GEAR_DIGEST_H
#include "daemon/analysis/run.h"

struct past_run {
    struct run_head head;
    struct buffer digest;
};

/* A run whose samples were dropped keeps its digest for good, so the store notes this number in
 * each. Raise it when the layout in verdict/memo.c, a key or the meaning of a figure changes, and
 * have summaries_load_digest convert the earlier forms. */
#define DIGEST_FORMAT 1

/* Appends bytes that only the analysis reads. */
bool digest_make(const struct run *run, struct buffer *out, struct error *err);

#endif
