/* typed: numbers that the user types. A slip of a unit would be a wrong verdict, so none is ever
 * guessed. */
#ifndef GEAR_TYPED_H
#define GEAR_TYPED_H
#include <jansson.h>

#include "common/error.h"

/* "2%" or "0.02". */
bool typed_threshold(const char *text, double *fraction, struct error *err);

/* Reads "lighting=2.7,2.5,3.0ms" as one series of a run file, in nanoseconds; the caller owns it.
 * A unit stands after the last figure or after each. `unit` serves if there is none; may be NULL.
 */
bool typed_series(const char *text, const char *unit, json_t **out, struct error *err);

#endif
