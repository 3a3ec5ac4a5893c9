/* digest: the little that a comparison or a trend needs from a past run, such as how each series
 * responded to state. It is stored with the run, so history never reads samples. */
#ifndef GEAR_DIGEST_H
#define GEAR_DIGEST_H
#include "daemon/analysis/run.h"

struct past_run {
    struct run_head head;
    struct buffer digest;
};

/* Appends bytes that only the analysis reads. A run whose samples were dropped keeps them for good,
 * so a new layout must still read the old one; runs.frozen_analysis says which it is. */
bool digest_make(const struct run *run, struct buffer *out, struct error *err);

#endif
