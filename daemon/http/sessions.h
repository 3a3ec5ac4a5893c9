/* sessions: the browsers that have logged in. A session's secret stands for a token, so that a
 * browser never keeps the token itself, and logging out really ends it. They live in memory. Any
 * thread. */
#ifndef GEAR_SESSIONS_H
#define GEAR_SESSIONS_H
#include "common/token.h"

enum {
    SESSIONS_MAX = 1024,
    SESSION_LIFE_S = 30 * 24 * 60 * 60,
};

struct sessions;

struct sessions *sessions_new(void);           /* NULL when out of memory */
void sessions_free(struct sessions *sessions); /* accepts NULL */

/* When full it ends the oldest session of the same token, or else the oldest of all. */
bool sessions_begin(struct sessions *sessions, const uint8_t token[ROSTER_ID_BYTES], int64_t now_ns,
                    struct token *out_secret, struct error *err);

/* Gives the hash of the token that began it. False if it is unknown, ended or too old. */
bool sessions_find(struct sessions *sessions, const char *secret, int64_t now_ns,
                   uint8_t out_token[ROSTER_ID_BYTES]);

void sessions_end(struct sessions *sessions, const char *secret);

#endif
