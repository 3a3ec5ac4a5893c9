/* amounts: ages and sizes, as options give them. Each is above zero, and needs its unit. */
#ifndef GEAR_AMOUNTS_H
#define GEAR_AMOUNTS_H
#include <stdint.h>

#include "common/error.h"

bool amount_parse_age(const char *text, int64_t *out_ns, struct error *err);     /* "90d" */
bool amount_parse_size(const char *text, int64_t *out_bytes, struct error *err); /* "20GB" */

#endif
