/* numbers: a column of decimals and nulls, packed into a few bytes each. A run file's keys come in
 * any order, so its times must wait, unrounded, until its unit is known. Zero is empty. */
#ifndef GEAR_NUMBERS_H
#define GEAR_NUMBERS_H
#include "clients/importer/core/decimal.h"

struct numbers {
    struct buffer packed; /* check `failed` after adding */
    size_t count;
    size_t read_bytes;
    bool given; /* the file has this column, even if it is empty */
};

void numbers_add(struct numbers *numbers, const struct decimal *value); /* NULL adds a null */

/* Takes them in order, at most `count` times. False for a null. */
bool numbers_next(struct numbers *numbers, struct decimal *out);

#endif
