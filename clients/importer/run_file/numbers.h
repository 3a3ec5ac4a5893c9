/* numbers: a column of decimals and nulls, packed into a few bytes each. A run file's keys come in
 * any order, so its times must wait, unrounded, until its unit is known. Zero is empty. */
#ifndef GEAR_NUMBERS_H
#define GEAR_NUMBERS_H
#include "clients/importer/core/decimal.h"
#include "common/model.h"

struct numbers {
    struct buffer packed; /* check `failed` after adding */
    size_t count;
    size_t read_bytes;
    bool given; /* the file has this column, even if it is empty */
};

void numbers_add(struct numbers *numbers, const struct decimal *values, size_t count);
void numbers_add_null(struct numbers *numbers);

/* Takes the next `count`, which it must have, each times 10^power and rounded. Gives how many it
 * took before one whose size is past MODEL_MAX_VALUE; after that, take no more. */
size_t numbers_take(struct numbers *numbers, int power, int64_t for_null, int64_t *out,
                    size_t count);

#endif
