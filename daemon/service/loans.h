/* loans: the runs that one request names, borrowed from the shelf together. */
#ifndef GEAR_LOANS_H
#define GEAR_LOANS_H
#include "daemon/analysis/compare.h"
#include "daemon/service/service.h"

struct id_list {
    char ids[COMPARE_MAX_RUNS][17];
    size_t count;
};

/* Both sides in one array, the baseline first. Zero is empty. */
struct loans {
    struct run runs[2 * COMPARE_MAX_RUNS]; /* each head is current, and is the loan's own */
    struct shelved *items[2 * COMPARE_MAX_RUNS];
    size_t count;
};

/* Add the heads of runs, inside a read. */
bool loans_add(struct db *db, const char *id, struct loans *loans, struct error *err);
bool loans_add_side(struct db *db, const struct id_list *side, struct loans *loans,
                    struct error *err);

/* Fills in the rest of each run, as shelf_borrow does. */
bool loans_borrow(struct service *service, struct shelf_need need, struct loans *loans,
                  struct error *err);
void loans_return(struct service *service, struct loans *loans); /* even after a failure */

/* Adds the versions of the runs to a question for recall. */
void loans_name(const struct loans *loans, struct buffer *question);

int64_t loans_samples(const struct loans *loans);
bool loans_hold(const struct loans *loans, size_t first, int64_t row); /* from index `first` on */

#endif
