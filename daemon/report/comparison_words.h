/* comparison_words: a comparison in plain words. Each function appends to `text`, whose `failed`
 * tells of a lack of memory. Names in the text are the user's own, and are not escaped. */
#ifndef GEAR_COMPARISON_WORDS_H
#define GEAR_COMPARISON_WORDS_H
#include "common/units.h"
#include "daemon/analysis/verdict/result.h"

void words_summary(const struct comparison *comparison, struct buffer *text);
void words_row_reason(const struct comparison *comparison, const struct row *row,
                      struct buffer *text);

/* Why the runs cannot be compared. The fairness must have a mismatch. */
void words_mismatch(const struct comparison *comparison, struct buffer *text);

/* These write lists: each item is followed by a NUL. */
void words_warnings(const struct comparison *comparison, struct buffer *list);
void words_config_warnings(const struct comparison *comparison, struct buffer *list); /* a part */
void words_advice(const struct comparison *comparison, struct buffer *list);
#define WORDS_ITEM(list, ...) (buffer_print(list, __VA_ARGS__), buffer_append(list, "", 1))

/* Phrases. */
const char *words_verdict(enum verdict verdict);
const char *words_evidence(enum evidence evidence);
const char *words_side(enum side side);
struct short_text words_percent(double fraction);        /* "5.0%", without a sign */
struct short_text words_change(double change);           /* "5.0% faster" */
struct short_text words_interval(const struct row *row); /* "4.6 to 5.4%", or "-1.0 to +2.5%" */
struct short_text words_lock(const struct lock *lock);   /* "medium", "1410 MHz" */
struct short_text words_state(const struct comparison *comparison, const struct state *state);

/* " The plain means say 12% slower, because ...", if they would have misled. */
void words_plain_means(const struct comparison *comparison, const struct row *row,
                       struct buffer *text);

#endif
