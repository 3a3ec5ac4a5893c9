/* feed: a thread that records one sampler's readings in a run, each only when it has changed.
 * It takes no signals. For a second run, or another sampler, stop the feed and start a new one. */
#ifndef GEAR_FEED_H
#define GEAR_FEED_H
#include "clients/lib/samegear.h"
#include "clients/state/rivals.h"
#include "common/error.h"

struct feed;

/* The sampler is the feed's alone until feed_stop, and the run must stay open that long. The run
 * must be on the default clock. `rivals` is kept up to date until then too, and may be NULL. */
bool feed_start(const struct sampler *sampler, struct gear_run *run, struct rivals *rivals,
                struct feed **out, struct error *err);

/* Takes a last reading, and frees the feed. Accepts NULL. */
void feed_stop(struct feed *feed);

#endif
