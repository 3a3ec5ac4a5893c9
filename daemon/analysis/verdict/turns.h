/* turns: what the order of the runs shows. If the sides took turns, the state cannot have favoured
 * one of them, unless the change itself moves the state. */
#ifndef GEAR_TURNS_H
#define GEAR_TURNS_H
#include "daemon/analysis/verdict/take.h"

/* False if any run's start is unknown, or a side has too few runs. */
bool turns_were_taken(struct take *const takes[SIDES], const size_t counts[SIDES]);

/* How much slower the candidate's mean state is, along the axis on which the sides differ most.
 * It is `regular` if, among runs taken in turns, chance could not have made it. */
double turns_state_gap(struct take *const takes[SIDES], const size_t counts[SIDES], bool *regular);

#endif
