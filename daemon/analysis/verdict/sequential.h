/* sequential: verdicts that may be asked for again and again while the runs grow. A plain interval
 * misses the truth at one look in twenty, and so sooner or later in every run. Here the risk is
 * that of ever missing it. Outside a sequential comparison, these give the plain answers. */
#ifndef GEAR_SEQUENTIAL_H
#define GEAR_SEQUENTIAL_H
#include "daemon/analysis/verdict/result.h"

/* The part of `risk` that this one look at the row may take. */
double sequential_risk(const struct comparison *comparison, const struct row *row, double risk);

/* Whether runs come in rounds, and are still too few to show how much they differ by chance. */
bool sequential_is_early(const struct comparison *comparison);

/* Whether the wager on an interleaved row has ever shown, at this risk, that the side costs more.
 */
bool sequential_is_dearer(const struct comparison *comparison, const struct row *row,
                          enum side side, double risk);

/* The row's interval. For interleaved arms it holds 0 until the wager on the blocks has shown that
 * their random order cannot explain the change. */
struct range sequential_interval(const struct comparison *comparison, const struct row *row,
                                 double risk);

/* Call when the whole is judged. Whether there is no need to record any more. */
bool sequential_is_settled(const struct comparison *comparison);

#endif
