#include "daemon/analysis/verdict/key.h"

uint64_t key_add_number(uint64_t key, uint64_t number)
{
    key = (key ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    return key ^ key >> 32;
}

uint64_t key_add_text(uint64_t key, const char *text)
{
    for (; *text; text++)
        key = key_add_number(key, (unsigned char)*text);
    return key_add_number(key, 0);
}

uint64_t *keys_of_series(const struct run *run, struct pool *pool)
{
    uint64_t *keys;
    if (!POOL_TAKE(pool, keys, run->series_count))
        return NULL;
    for (size_t i = 0; i < run->series_count; i++) {
        size_t parent = run->series[i].parent;
        keys[i] = key_add_text(parent == SERIES_NO_PARENT ? KEY_START : keys[parent],
                               run->series[i].name);
    }
    for (size_t i = 0; i < run->series_count; i++)
        keys[i] = key_add_number(key_add_text(keys[i], run->series[i].track), run->series[i].kind);
    return keys;
}
