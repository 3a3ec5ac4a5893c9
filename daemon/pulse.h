/* pulse: lets one thread ask whether another still goes round its poll loop. */
#ifndef GEAR_PULSE_H
#define GEAR_PULSE_H
#include "common/error.h"

struct pulse;

bool pulse_open(struct pulse **out, struct error *err);
void pulse_close(struct pulse *pulse); /* accepts NULL */

/* For the thread that is watched: when this descriptor is readable, it must answer. */
int pulse_fd(const struct pulse *pulse);
void pulse_answer(struct pulse *pulse);

/* For the one thread that watches. It waits a second; a later answer counts for the next call. */
bool pulse_is_felt(struct pulse *pulse);

#endif
