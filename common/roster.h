/* roster: the access file, which says who may use a shared daemon. Each line is
 *
 *     KIND NAME CREATED HEX
 *
 * where the 32 bytes in HEX are a token's hash or a client's CURVE public key. So it holds no
 * secret. Any thread or process: an edit replaces the whole file, under a lock. Nothing is cached,
 * so load it for each decision, and let nobody in if that fails. */
#ifndef GEAR_ROSTER_H
#define GEAR_ROSTER_H
#include <stddef.h>
#include <stdint.h>

#include "common/error.h"

enum {
    ROSTER_ID_BYTES = 32,
    ROSTER_MAX_NAME_BYTES = 64,
    ROSTER_MAX_ENTRIES = 1000,
};

enum roster_kind {
    ROSTER_READ,  /* a token that may read */
    ROSTER_WRITE, /* a token that may also change things */
    ROSTER_KEY,   /* a client's public key, for ZeroMQ */
};

struct roster_entry {
    enum roster_kind kind;
    char name[ROSTER_MAX_NAME_BYTES + 1]; /* unique among tokens, or among keys */
    int64_t created_ns;
    uint8_t id[ROSTER_ID_BYTES]; /* the hash or the key */
};

/* Zero is empty. */
struct roster {
    struct roster_entry *entries;
    size_t count;
};

/* One bad line fails the whole file. A missing file is ERROR_NOT_FOUND. On failure *out is empty.
 */
bool roster_load(const char *path, struct roster *out, struct error *err);
void roster_free(struct roster *roster);

/* These compare in constant time, and give NULL for a stranger. */
const struct roster_entry *roster_find_token(const struct roster *roster,
                                             const uint8_t hash[ROSTER_ID_BYTES]);
const struct roster_entry *roster_find_key(const struct roster *roster,
                                           const uint8_t key[ROSTER_ID_BYTES]);

/* Makes the file, with mode 0600, if there is none. An existing one keeps its owner and mode. */
bool roster_add(const char *path, enum roster_kind kind, const char *name,
                const uint8_t id[ROSTER_ID_BYTES], struct error *err);
bool roster_remove_token(const char *path, const char *name, struct error *err);
bool roster_remove_key(const char *path, const char *name, struct error *err);

const char *roster_kind_name(enum roster_kind kind); /* "read", "write" or "key" */

#endif
