/* selection_words: says which runs a search found, or exactly why it found none. */
#ifndef GEAR_SELECTION_WORDS_H
#define GEAR_SELECTION_WORDS_H
#include "daemon/service/shortlist.h"

void say_selector(const struct selector *selector, struct buffer *text); /* "branch main" */
void say_setup(const struct run_head *head, struct buffer *text);        /* "sponza on H100" */

/* "3 runs of sponza on H100 at 9fceb02", with the variant if there is one. */
void say_runs(const struct run_head *lead, size_t count, struct buffer *text);

/* Ends a sentence that began with the place searched: " has runs of sponza only on ...".
 * No entry of `list` is flawless. */
void say_miss(const struct search *search, const struct shortlist *list, struct buffer *text);

#endif
