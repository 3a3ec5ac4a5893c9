#include "clients/importer/core/dictionary.h"

#include <stdlib.h>

struct dictionary_entry {
    char *bytes;
    uint32_t size, hash;
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static uint32_t hash_of(struct view key)
{
    uint64_t hash = key.size, word = 0;
    if (key.size < sizeof word) {
        for (size_t i = 0; i < key.size; i++)
            word = word << 8 | (unsigned char)key.bytes[i];
        return (uint32_t)mix(mix(hash, word), 0);
    }
    for (size_t i = 0; i + sizeof word < key.size; i += sizeof word) {
        memcpy(&word, key.bytes + i, sizeof word);
        hash = mix(hash, word);
    }
    memcpy(&word, key.bytes + key.size - sizeof word, sizeof word);
    return (uint32_t)mix(mix(hash, word), 0);
}

/* The slot that holds the key's number plus 1, or the empty one where that belongs. */
static uint32_t *slot_of(const struct dictionary *dictionary, struct view key, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        uint32_t *slot = &dictionary->slots[i & (dictionary->slot_count - 1)];
        if (*slot == 0)
            return slot;
        const struct dictionary_entry *entry = &dictionary->entries[*slot - 1];
        if (entry->hash == hash && entry->size == key.size &&
            memcmp(entry->bytes, key.bytes, key.size) == 0)
            return slot;
    }
}

static bool grow(struct dictionary *dictionary)
{
    size_t slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : 16;
    uint32_t *slots = calloc(slot_count, sizeof *slots);
    if (!slots)
        return false;
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    for (uint32_t i = 0; i < dictionary->count; i++)
        *slot_of(dictionary, dictionary_key(dictionary, i), dictionary->entries[i].hash) = i + 1;
    return true;
}

static bool push(struct dictionary *dictionary, struct view key, uint32_t hash)
{
    char *copy = malloc(key.size + 1);
    struct dictionary_entry *entry =
        copy ? ARRAY_PUSH(dictionary->entries, dictionary->count) : NULL;
    if (!entry) {
        free(copy);
        return false;
    }
    memcpy(copy, key.bytes, key.size);
    copy[key.size] = '\0';
    *entry = (struct dictionary_entry){copy, (uint32_t)key.size, hash};
    dictionary->key_bytes += key.size;
    return true;
}

bool dictionary_add(struct dictionary *dictionary, struct view key, uint32_t *number,
                    struct error *err)
{
    *number = dictionary->latest;
    if (dictionary->count && view_equals(dictionary_key(dictionary, *number), key))
        return true;
    if (2 * dictionary->count >= dictionary->slot_count && !grow(dictionary))
        return error_memory(err);
    uint32_t hash = hash_of(key);
    uint32_t *slot = slot_of(dictionary, key, hash);
    if (*slot == 0) {
        if (!push(dictionary, key, hash))
            return error_memory(err);
        *slot = (uint32_t)dictionary->count;
    }
    *number = dictionary->latest = *slot - 1;
    return true;
}

bool dictionary_find(const struct dictionary *dictionary, struct view key, uint32_t *number)
{
    uint32_t found = dictionary->count ? *slot_of(dictionary, key, hash_of(key)) : 0;
    if (found)
        *number = found - 1;
    return found != 0;
}

struct view dictionary_key(const struct dictionary *dictionary, uint32_t number)
{
    return (struct view){dictionary->entries[number].bytes, dictionary->entries[number].size};
}

void dictionary_free(struct dictionary *dictionary)
{
    for (size_t i = 0; i < dictionary->count; i++)
        free(dictionary->entries[i].bytes);
    free(dictionary->entries);
    free(dictionary->slots);
    *dictionary = (struct dictionary){0};
}
