/* selectors: turns a name such as "main", "commit:9fceb02" or "latest" into runs. The runs of one
 * selection are repeats: one benchmark, device, commit and variant. Call inside a read. */
#ifndef GEAR_SELECTORS_H
#define GEAR_SELECTORS_H
#include "daemon/service/shortlist.h"

/* Zero is empty. Free `text` and `commit`. */
struct selection {
    struct id_list runs; /* none if nothing was found */
    struct buffer text;  /* which runs, or why there are none */
    struct buffer commit;
    size_t dropped; /* runs passed over in earlier lists, for want of their samples */
};

void selection_free(struct selection *selection);

/* *out borrows from `text`. Needs no read. */
bool selector_parse(const char *text, struct selector *out, struct error *err);

/* Settles what a bare word names. It stays SELECT_WORD if nothing, and fails if several things. */
bool selector_identify(struct db *db, struct search *search, struct error *err);

/* For an identified selector. Finding nothing is a result, not a failure. */
bool selector_resolve(struct db *db, const struct search *search, struct selection *out,
                      struct error *err);

/* Takes `lead`, which is in the list, with its repeats, and starts the text with them. */
void selection_take(const struct shortlist *list, const struct entry *lead, bool with_repeats,
                    struct selection *out);

/* For a list that gave no lead, so that selection_note_skipped can tell of it. */
void selection_count_dropped(const struct shortlist *list, struct selection *out);

/* Adds sentences on the runs that are newer than `lead`, or of its commit, and are dirty,
 * unfinished or without their samples. */
void selection_note_skipped(const struct shortlist *list, const struct entry *lead,
                            struct selection *out);

/* Adds a sentence on why the search finds nothing. `near` is its list within REACH_DEVICE. */
void selection_explain(struct db *db, const struct search *search, const struct shortlist *near,
                       struct buffer *text);

#endif
