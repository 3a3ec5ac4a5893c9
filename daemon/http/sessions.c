#include "daemon/http/sessions.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "common/units.h"

/* Only hashes are compared, so the time that it takes tells nothing of a secret. */
struct session {
    uint8_t secret[ROSTER_ID_BYTES], token[ROSTER_ID_BYTES];
    int64_t ends_ns; /* 0 in a free slot */
};

struct sessions {
    pthread_mutex_t lock;
    struct session slots[SESSIONS_MAX];
};

struct sessions *sessions_new(void)
{
    struct sessions *sessions = calloc(1, sizeof *sessions);
    if (sessions)
        pthread_mutex_init(&sessions->lock, NULL);
    return sessions;
}

void sessions_free(struct sessions *sessions)
{
    if (sessions)
        pthread_mutex_destroy(&sessions->lock);
    free(sessions);
}

/* A script that logs in again and again so pushes out only its own sessions. */
static struct session *make_room(struct sessions *sessions, const uint8_t *token, int64_t now_ns)
{
    struct session *oldest = sessions->slots, *own = NULL;
    for (struct session *at = sessions->slots; at < sessions->slots + SESSIONS_MAX; at++) {
        if (at->ends_ns < oldest->ends_ns)
            oldest = at;
        if (memcmp(at->token, token, sizeof at->token) == 0 && (!own || at->ends_ns < own->ends_ns))
            own = at;
    }
    return own && oldest->ends_ns > now_ns ? own : oldest;
}

bool sessions_begin(struct sessions *sessions, const uint8_t token[ROSTER_ID_BYTES], int64_t now_ns,
                    struct token *out_secret, struct error *err)
{
    if (!token_make(out_secret, err))
        return false;
    struct session session = {.ends_ns = now_ns + SESSION_LIFE_S * NS_PER_S};
    token_hash(out_secret->text, session.secret);
    memcpy(session.token, token, sizeof session.token);
    pthread_mutex_lock(&sessions->lock);
    *make_room(sessions, token, now_ns) = session;
    pthread_mutex_unlock(&sessions->lock);
    return true;
}

static struct session *find(struct sessions *sessions, const char *secret)
{
    uint8_t hash[ROSTER_ID_BYTES];
    token_hash(secret, hash);
    for (struct session *at = sessions->slots; at < sessions->slots + SESSIONS_MAX; at++) {
        if (memcmp(at->secret, hash, sizeof hash) == 0)
            return at;
    }
    return NULL;
}

bool sessions_find(struct sessions *sessions, const char *secret, int64_t now_ns,
                   uint8_t out_token[ROSTER_ID_BYTES])
{
    pthread_mutex_lock(&sessions->lock);
    const struct session *session = find(sessions, secret);
    bool live = session && session->ends_ns > now_ns;
    if (live)
        memcpy(out_token, session->token, sizeof session->token);
    pthread_mutex_unlock(&sessions->lock);
    return live;
}

void sessions_end(struct sessions *sessions, const char *secret)
{
    pthread_mutex_lock(&sessions->lock);
    struct session *session = find(sessions, secret);
    if (session)
        *session = (struct session){0};
    pthread_mutex_unlock(&sessions->lock);
}
