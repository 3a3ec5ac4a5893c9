#include "daemon/analysis/verdict/memo.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* A digest is these structs as they lie in memory, and must mean the same on every machine and in
 * every version. Where one of these fails, see DIGEST_FORMAT. */
#define LIES_AT(type, member, offset)                                                              \
    _Static_assert(offsetof(struct type, member) == (offset), "digests store " #type "." #member)
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digests are little-endian");
_Static_assert(sizeof(float) == 4 && FLT_MANT_DIG == 24, "digests hold IEEE 754 floats");
LIES_AT(stays, by_probe, 8);
LIES_AT(stays, count, 12);
LIES_AT(stays, items[0].share, 28);
LIES_AT(stays, items[1], 32);
LIES_AT(memo, instruments, 8);
LIES_AT(memo, level, 16);
LIES_AT(memo, slowness, 20);
LIES_AT(memo, swing, 24);
LIES_AT(memo, error, 28);
LIES_AT(memo, curve.count, 32);
LIES_AT(memo, curve.knots[0].level, 52);
LIES_AT(memo, curve.knots[0].error, 56);
LIES_AT(memo, curve.knots[1], 60);

static bool take_bytes(const struct buffer *digest, size_t *at, void *out, size_t size)
{
    if (digest->size - *at < size)
        return false;
    memcpy(out, digest->bytes + *at, size);
    *at += size;
    return true;
}

void memo_write(const struct memo *memo, struct buffer *digest)
{
    buffer_append(digest, memo, MEMO_LEAST_BYTES + memo->curve.count * sizeof(struct knot));
}

bool memo_read(const struct buffer *digest, size_t *at, struct memo *memo)
{
    struct stays skipped;
    return (*at > 0 || (*at = stays_read(digest, &skipped)) > 0) &&
           take_bytes(digest, at, memo, MEMO_LEAST_BYTES) && memo->curve.count <= RESPONSE_KNOTS &&
           take_bytes(digest, at, memo->curve.knots, memo->curve.count * sizeof(struct knot)) &&
           isfinite(memo->level) && isfinite(memo->swing);
}

bool memo_find(const struct buffer *digest, uint64_t key, struct memo *memo)
{
    for (size_t at = 0; memo_read(digest, &at, memo);) {
        if (memo->key == key)
            return true;
    }
    return false;
}
