/* wording: what every kind of report says alike. Nothing here is escaped. */
#ifndef GEAR_SHEET_WORDING_H
#define GEAR_SHEET_WORDING_H
#include "common/units.h"
#include "daemon/report/sheet/sheet.h"

#define WORDING_LEGEND                                                                             \
    "Times are means per frame, as run. Change allows for the GPU's state, given evidence of it."

/* A member that is missing or null reads as "", NAN or false. */
const char *member_text(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);
bool member_is(const json_t *object, const char *key, const char *text);
bool member_is_true(const json_t *object, const char *key);

/* What is unknown is a dash. */
struct short_text wording_change(double fraction); /* "+3.1%" */
struct short_text wording_duration(double ns);

struct row_figures {
    struct short_text verdict, change, interval, baseline, candidate, as_run;
};

struct row_figures wording_figures(const struct sheet *sheet, const json_t *series);

const json_t *wording_gate(const struct sheet *sheet);
const char *wording_verdict(const struct sheet *sheet); /* the document's, or "no baseline" */
const char *wording_outcome(const struct sheet *sheet); /* "The gate fails." */
const char *wording_url(const struct sheet *sheet);     /* "" if there is no page to link to */

/* The sentences under the verdict, and the gate's reasons that they do not already give. Each is a
 * new array of strings, or NULL when out of memory. */
json_t *wording_lead(const struct sheet *sheet);
json_t *wording_reasons(const struct sheet *sheet);

/* These replace the text in `scratch`, and return it. */
const char *wording_name(const json_t *series, struct buffer *scratch); /* "main › lighting" */
const char *wording_setting(const struct sheet *sheet, struct buffer *scratch); /* "X on GPU" */
const char *wording_runs(const struct sheet *sheet, struct buffer *scratch); /* "Baseline: ..." */
const char *wording_terms(const struct sheet *sheet,
                          struct buffer *scratch); /* "; threshold 2%." */

/* "Left out: ...", for a report that lists the first `shown` rows; "" if that is all. */
const char *wording_left_out(const struct sheet *sheet, size_t shown, struct buffer *scratch);

#endif
