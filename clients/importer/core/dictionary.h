/* dictionary: numbers distinct keys from 0, in the order of first sight. A key is any bytes, so a
 * struct without padding serves too. Keep what belongs to each key in an array beside it. */
#ifndef GEAR_DICTIONARY_H
#define GEAR_DICTIONARY_H
#include <stdint.h>

#include "clients/importer/core/view.h"

#define DICTIONARY_KEY(object) ((struct view){(const char *)&(object), sizeof(object)})

/* Zero is empty. */
struct dictionary {
    size_t count;
    size_t key_bytes; /* of all keys together */
    struct dictionary_entry *entries;
    uint32_t *slots;
    size_t slot_count;
    uint32_t latest; /* the number last given, which is often asked for again */
};

/* Gives the key's number, which for a new key is the count before the call. */
bool dictionary_add(struct dictionary *dictionary, struct view key, uint32_t *number,
                    struct error *err);
bool dictionary_find(const struct dictionary *dictionary, struct view key, uint32_t *number);

/* The dictionary's own copy. A NUL follows it, and it never moves. */
struct view dictionary_key(const struct dictionary *dictionary, uint32_t number);

void dictionary_free(struct dictionary *dictionary); /* leaves it empty */

#endif
