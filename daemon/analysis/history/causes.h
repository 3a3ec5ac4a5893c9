/* causes: what else is known of a step, which says whether anyone need look into its commits. */
#ifndef GEAR_CAUSES_H
#define GEAR_CAUSES_H
#include "daemon/analysis/history/chronicle.h"

/* Whether ignored parts of the series, or those with a looser threshold, account for the step. */
bool causes_excuse(const struct chronicle *chronicle, const struct strand *strand,
                   const struct step *step);

/* The first later step that took a regression back to where it began, or NULL. */
const struct step *causes_undoing(const struct strand *strand, const struct step *step);

struct field_change {
    const char *before, *after;
};

/* Whether a field, such as the driver, changed for good within the step's range. */
bool causes_find_change(const struct chronicle *chronicle, const struct strand *strand,
                        const struct step *step, enum field field, struct field_change *out);

#endif
