#include "daemon/ingest/doorman.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/buffer.h"
#include "common/roster.h"
#include "common/system.h"
#include "daemon/log.h"

/* ZeroMQ's authentication protocol, ZAP, is RFC 27. */
#define ZAP_ENDPOINT "inproc://zeromq.zap.01"
#define ZAP_ADMIT "200"
#define ZAP_LATER "300"
#define ZAP_REFUSE "400"

enum {
    ZAP_REQUEST_ID = 1,
    ZAP_MECHANISM = 5,
    ZAP_CREDENTIAL = 6,
    ZAP_FRAMES = 7,
    HANDSHAKE_MS = 10000,
};

struct doorman {
    const char *access;
    struct curve_text public_key;

    void *zap;
    pthread_t thread;
    bool started, failing;
    atomic_uint_fast64_t strangers;

    struct roster roster;
    bool looked, readable;
};

struct zap_request {
    struct {
        char bytes[64];
        int size;
    } frames[ZAP_FRAMES];
};

/* Renamed into place, so that a crash cannot leave half a key. */
static bool save_pair(const char *path, const struct curve_pair *pair, struct error *err)
{
    char draft[PATH_MAX], line[sizeof(struct curve_text) + 1];
    snprintf(draft, sizeof draft, "%s.XXXXXX", path);
    snprintf(line, sizeof line, "%s\n", curve_secret_text(pair).text);
    int fd = mkstemp(draft);
    bool ok = (fd >= 0 && system_write_all(fd, line, strlen(line)) && fsync(fd) == 0 &&
               rename(draft, path) == 0) ||
              error_set(err, "cannot save the daemon's key as %s: %s", path, strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && !ok)
        unlink(draft);
    return ok;
}

static bool keep_pair(const char *path, struct curve_pair *out, struct error *err)
{
    if (access(path, F_OK) != 0 && errno == ENOENT)
        return curve_pair_new(out, err) && save_pair(path, out, err);
    return curve_pair_read(path, out, err) ||
           error_at(err, "restore the daemon's key, or delete it for a new one");
}

static bool receive_request(void *zap, struct zap_request *out)
{
    *out = (struct zap_request){0};
    int more = 1;
    for (size_t i = 0, size = sizeof more; more; i++) {
        bool kept = i < ZAP_FRAMES;
        int got = zmq_recv(zap, kept ? out->frames[i].bytes : NULL,
                           kept ? sizeof out->frames[i].bytes - 1 : 0, 0);
        if (got < 0 || zmq_getsockopt(zap, ZMQ_RCVMORE, &more, &size) != 0)
            return false;
        if (kept)
            out->frames[i].size = got;
    }
    return true;
}

static const char *judge(struct doorman *doorman, const struct curve_key *key)
{
    struct roster roster;
    struct error err;
    bool readable = roster_load(doorman->access, &roster, &err);
    if (!readable && !doorman->failing)
        log_error("checking a client's key", &err);
    doorman->failing = !readable;
    bool listed = roster_find_key(&roster, key->bytes) != NULL;
    roster_free(&roster);
    return listed ? ZAP_ADMIT : readable ? ZAP_REFUSE : ZAP_LATER;
}

/* The key becomes the connection's user id, which ZeroMQ attaches to each of its messages. */
static void answer(struct doorman *doorman, const struct zap_request *request)
{
    struct curve_key key;
    memcpy(key.bytes, request->frames[ZAP_CREDENTIAL].bytes, sizeof key.bytes);
    bool is_curve = strcmp(request->frames[ZAP_MECHANISM].bytes, "CURVE") == 0 &&
                    request->frames[ZAP_CREDENTIAL].size == CURVE_KEY_BYTES;
    const char *status = is_curve ? judge(doorman, &key) : ZAP_REFUSE;
    doorman->strangers += strcmp(status, ZAP_ADMIT) != 0;

    const struct curve_text user = curve_public_text(&key);
    const char *frames[] = {"1.0", request->frames[ZAP_REQUEST_ID].bytes, status, "", user.text,
                            ""};
    for (size_t i = 0; i < COUNT_OF(frames); i++)
        zmq_send(doorman->zap, frames[i], strlen(frames[i]),
                 i + 1 < COUNT_OF(frames) ? ZMQ_SNDMORE : 0);
}

static void *answer_handshakes(void *context)
{
    struct doorman *doorman = context;
    for (struct zap_request request;;) {
        if (receive_request(doorman->zap, &request))
            answer(doorman, &request);
        else if (errno == ETERM)
            return NULL;
    }
}

static bool guard_socket(struct doorman *doorman, const struct doorman_options *options,
                         const struct curve_key *secret, struct error *err)
{
    const int on = 1, linger_ms = 0, handshake_ms = HANDSHAKE_MS;
    void *socket = options->socket, *zap = doorman->zap = zmq_socket(options->context, ZMQ_REP);
    if (!zap || zmq_setsockopt(zap, ZMQ_LINGER, &linger_ms, sizeof linger_ms) ||
        zmq_bind(zap, ZAP_ENDPOINT) || zmq_setsockopt(socket, ZMQ_CURVE_SERVER, &on, sizeof on) ||
        zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, secret->bytes, sizeof secret->bytes) ||
        zmq_setsockopt(socket, ZMQ_HANDSHAKE_IVL, &handshake_ms, sizeof handshake_ms))
        return error_set(err, "cannot turn on CURVE: %s", zmq_strerror(errno));
    doorman->started = pthread_create(&doorman->thread, NULL, answer_handshakes, doorman) == 0;
    return doorman->started || error_set(err, "cannot start a thread");
}

bool doorman_open(const struct doorman_options *options, struct doorman **out, struct error *err)
{
    struct doorman *doorman = calloc(1, sizeof *doorman);
    if (!doorman)
        return error_memory(err);
    doorman->access = options->access;
    struct curve_pair pair;
    if (!keep_pair(options->key_path, &pair, err) ||
        !guard_socket(doorman, options, &pair.secret, err)) {
        doorman_close(doorman);
        return false;
    }
    doorman->public_key = curve_public_text(&pair.public_key);
    *out = doorman;
    return true;
}

void doorman_close(struct doorman *doorman)
{
    if (!doorman)
        return;
    if (doorman->started)
        pthread_join(doorman->thread, NULL);
    if (doorman->zap)
        zmq_close(doorman->zap);
    roster_free(&doorman->roster);
    free(doorman);
}

const char *doorman_public_key(const struct doorman *doorman)
{
    return doorman->public_key.text;
}

enum wire_status doorman_check(struct doorman *doorman, zmq_msg_t *frame, struct error *refusal)
{
    if (!doorman->looked)
        doorman->readable = roster_load(doorman->access, &doorman->roster, refusal);
    doorman->looked = true;
    if (!doorman->readable) {
        error_set(refusal, "the daemon cannot read its access file, and takes nothing meanwhile");
        return WIRE_LATER;
    }
    struct curve_key key;
    const char *user = zmq_msg_gets(frame, "User-Id");
    if (user && curve_public_parse(user, &key, refusal) &&
        roster_find_key(&doorman->roster, key.bytes))
        return WIRE_STORED;
    error_input(refusal, "this key was revoked; ask for a new one from `samegear key create`");
    return WIRE_REFUSED;
}

void doorman_forget(struct doorman *doorman)
{
    roster_free(&doorman->roster);
    doorman->looked = false;
}

uint64_t doorman_strangers(const struct doorman *doorman)
{
    return doorman->strangers;
}
