/* shelf: keeps the runs that were just looked at in memory. A page asks several things of one run
 * at once, and then more as the user zooms, and all of them share one load. Any thread; hold a
 * place in the turnstile, and no transaction. */
#ifndef GEAR_SHELF_H
#define GEAR_SHELF_H
#include "daemon/analysis/run.h"
#include "daemon/store/load_shared.h"

/* Of the runs that nobody is using. The one used last stays whatever its size. */
enum {
    SHELF_MAX_RUNS = 256,
    SHELF_MAX_SAMPLES = 24000000, /* about 800 MB */
    SHELF_IDLE_S = 60,
};

struct shelf;
struct shelved;
struct view;
struct layout;

bool shelf_open(struct store *store, struct shelf **out, struct error *err);
void shelf_close(struct shelf *shelf); /* accepts NULL; every run must have been returned */

enum shelf_age {
    SHELF_CURRENT,
    SHELF_RECENT, /* a large run that is still recording may be a few seconds behind */
};

struct shelf_need {
    enum shelf_age age;
    enum load_depth depth; /* a layout takes LOAD_EVERYTHING */
};

/* Lends the run that `head` has just been read from. The run's own head may lack later edits. */
bool shelf_borrow(struct shelf *shelf, const struct run_head *head, struct shelf_need need,
                  struct shelved **out, struct error *err);
void shelf_return(struct shelf *shelf, struct shelved *item); /* accepts NULL */

/* Whether borrowing the run would unpack nothing more. */
bool shelf_has(struct shelf *shelf, const struct run_head *head, struct shelf_need need);

/* These last until the item is returned. The last two are made on first use, and are NULL when out
 * of memory. */
const struct run *shelved_run(const struct shelved *item);
const struct view *shelved_view(struct shelved *item);
const struct layout *shelved_layout(struct shelved *item);

#endif
