#include "daemon/report/columns.h"

#include <math.h>

#include "daemon/report/values.h"

json_t *column_of_numbers(const double *values, size_t count, double parts)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        value_append(&array, value_number(round(values[i] * parts) / parts));
    return array;
}

json_t *column_of_integers(const int64_t *values, size_t count, int64_t unknown)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        value_append(&array, values[i] == unknown ? json_null() : json_integer(values[i]));
    return array;
}
