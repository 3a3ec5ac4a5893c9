/* judge: turns measured rows into verdicts, and those into the verdict on the whole. */
#ifndef GEAR_JUDGE_H
#define GEAR_JUDGE_H
#include "daemon/analysis/verdict/result.h"

void judge_row(const struct comparison *comparison, struct row *row);

/* The logarithm of the factor that another program's spikes may have added to a side of the row. */
double judge_doubted_spikes(const struct comparison *comparison, const struct row *row,
                            enum side side);

/* The two steps that look at all rows: one before they are judged, and one after. */
void judge_disturbance(struct comparison *comparison);
void judge_whole(struct comparison *comparison);

#endif
