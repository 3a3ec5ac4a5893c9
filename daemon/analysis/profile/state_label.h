/* state_label: names the state of a part of a run. A label rests only on absolute figures, rounded
 * coarsely, so that the same gear on one device has the same label in every run. */
#ifndef GEAR_PROFILE_STATE_LABEL_H
#define GEAR_PROFILE_STATE_LABEL_H
#include "daemon/analysis/profile/signals.h"

/* `readings` is the part in time. `samples` is the same part on the timeline's axis. */
void state_label(const struct signals *signals, struct window readings, struct window samples,
                 char *out, size_t size);

bool state_is_locked(const struct signals *signals, struct window readings);

#endif
