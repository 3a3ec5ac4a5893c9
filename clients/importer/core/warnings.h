/* warnings: collects an import's warnings and counted skips until its end. Zero is empty. Adding
 * cannot fail: what does not fit, or finds no memory, is counted as left out. */
#ifndef GEAR_WARNINGS_H
#define GEAR_WARNINGS_H
#include "clients/importer/core/dictionary.h"

struct warnings {
    struct dictionary texts;
    struct tally *tallies;
    size_t tally_count;
    int64_t left_out;
};

void warnings_add(struct warnings *warnings, const char *text);

/* `what` must outlive the warnings. `line` is 0 if unknown. */
void warnings_tally(struct warnings *warnings, const char *what, int64_t count, int64_t line);

/* Adds the tallies to `texts`, which then holds at most MODEL_MAX_WARNINGS. */
void warnings_finish(struct warnings *warnings);
void warnings_free(struct warnings *warnings);

#endif
