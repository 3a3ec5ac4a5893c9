#include "common/blocks.h"

#if __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define LOWEST_FIRST(word) (word)
#else
#define LOWEST_FIRST(word) __builtin_bswap64(word)
#endif

static size_t block_count(size_t left)
{
    return left < BLOCK_VALUES ? left : BLOCK_VALUES;
}

static uint8_t *write_block(const uint64_t *values, size_t count, uint64_t previous, uint8_t *out)
{
    uint64_t steps[BLOCK_VALUES];
    uint64_t bits = steps[0] = wire_zigzag(values[0] - previous);
    for (size_t i = 1; i < count; i++)
        bits |= steps[i] = wire_zigzag(values[i] - values[i - 1]);
    uint8_t width = (uint8_t)(bits ? BLOCK_WORD_BYTES - __builtin_clzll(bits) / 8 : 0);
    *out++ = width;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, out += width) {
        uint64_t word = LOWEST_FIRST(steps[i]);
        __builtin_memcpy(out, &word, sizeof word);
    }
    return out;
}

uint8_t *blocks_write(const int64_t *values, size_t count, uint8_t *out)
{
    const uint64_t *words = (const uint64_t *)values;
    for (size_t i = 0; i < count; i += BLOCK_VALUES)
        out = write_block(words + i, block_count(count - i), i ? words[i - 1] : 0, out);
    return out;
}

/* Loads whole words, so BLOCK_WORD_BYTES past the block must be readable. */
static uint64_t read_block(const uint8_t *at, size_t width, size_t count, uint64_t value,
                           int64_t *values)
{
    uint64_t mask = width ? UINT64_MAX >> 8 * (BLOCK_WORD_BYTES - width) : 0, bits = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, at += width) {
        uint64_t word;
        __builtin_memcpy(&word, at, sizeof word);
        bits |= value += wire_unzigzag(LOWEST_FIRST(word) & mask);
        values[i] = (int64_t)value;
    }
    return bits;
}

static uint64_t read_last_block(const uint8_t *at, size_t width, size_t count, uint64_t value,
                                int64_t *values)
{
    uint8_t padded[(BLOCK_VALUES + 1) * BLOCK_WORD_BYTES] = {0};
    for (size_t i = 0; i < width * count; i++)
        padded[i] = at[i];
    return read_block(padded, width, count, value, values);
}

const uint8_t *blocks_read(const uint8_t *at, const uint8_t *end, size_t count, int64_t *values,
                           uint64_t *bits)
{
    *bits = 0;
    for (size_t i = 0; i < count; i += BLOCK_VALUES) {
        if (at == end)
            return NULL;
        size_t width = *at++, more = block_count(count - i), left = (size_t)(end - at);
        if (width > BLOCK_WORD_BYTES || width * more > left)
            return NULL;
        uint64_t previous = i ? (uint64_t)values[i - 1] : 0;
        *bits |= left - width * more >= BLOCK_WORD_BYTES
                     ? read_block(at, width, more, previous, values + i)
                     : read_last_block(at, width, more, previous, values + i);
        at += width * more;
    }
    return at;
}
