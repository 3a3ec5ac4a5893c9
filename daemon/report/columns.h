/* columns: arrays of numbers for charts. Each returns a new reference, or NULL when out of memory.
 */
#ifndef GEAR_COLUMNS_H
#define GEAR_COLUMNS_H
#include <jansson.h>
#include <stdint.h>

/* Numbers are rounded to one part in these, which keeps replies short. */
#define COLUMN_WHOLE 1.0
#define COLUMN_HUNDREDTHS 100.0
#define COLUMN_MILLIONTHS 1e6

json_t *column_of_numbers(const double *values, size_t count, double parts); /* null for NAN */
json_t *column_of_integers(const int64_t *values, size_t count, int64_t unknown);

#endif
