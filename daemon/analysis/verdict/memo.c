#include "daemon/analysis/verdict/memo.h"

#include <math.h>
#include <string.h>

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
