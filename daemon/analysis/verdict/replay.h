/* replay: compares two runs of the same changing scene by pairing the frames that show the same
 * view, which cancels the scene. Of those pairs it prefers the ones that ran in like states. */
#ifndef GEAR_REPLAY_H
#define GEAR_REPLAY_H
#include "daemon/analysis/verdict/overlap.h"

/* Both takes must be `replayed`. Leaves *outcome alone if too few frames pair up. */
bool replay_compare(const struct sketch *pair[SIDES], struct bands *bands, struct pool *pool,
                    struct outcome *outcome);

#endif
