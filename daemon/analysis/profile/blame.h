/* blame: decides what each missed frame was waiting on, and names the culprit. */
#ifndef GEAR_PROFILE_BLAME_H
#define GEAR_PROFILE_BLAME_H
#include "daemon/analysis/profile/budget.h"

/* Fills each listed miss from `wait` on. */
bool blame_misses(const struct profile *profile, const struct pace *pace, struct budget *budget,
                  struct error *err);

#endif
