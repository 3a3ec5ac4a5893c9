/* rulebook: gives each row what the candidate's samegear.json says of it. */
#ifndef GEAR_RULEBOOK_H
#define GEAR_RULEBOOK_H
#include "daemon/analysis/verdict/result.h"

/* Reads the config, and settles the default threshold. A config that cannot be read is noted in
 * the comparison, and says nothing. */
void rulebook_open(const struct compare_request *request, struct comparison *comparison);

/* For measured rows. False when out of memory. */
bool rulebook_apply(struct comparison *comparison);

#endif
