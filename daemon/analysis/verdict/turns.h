/* turns: what the order of the runs shows. If the sides took turns, the state cannot have favoured
 * one of them, unless the change itself moves the state. */
#ifndef GEAR_TURNS_H
#define GEAR_TURNS_H
#include "daemon/analysis/verdict/take.h"

/* False if any run's start is unknown, or a side has too few runs. */
bool turns_were_taken(struct take *const takes[SIDES], const size_t counts[SIDES]);

/* The candidate's mean slowness less the baseline's. */
double turns_state_gap(struct take *const takes[SIDES], const size_t counts[SIDES]);

/* Whether that gap is too regular to be chance. The runs must have been taken in turns. */
bool turns_state_follows_side(struct take *const takes[SIDES], const size_t counts[SIDES]);

#endif
