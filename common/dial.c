#include "common/dial.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "common/system.h"
#include "common/wire.h"

#define SEE_ENDPOINT "set SAMEGEAR_ENDPOINT to what `samegear key endpoint` prints"

enum {
    WATCHED = ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED |
              ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL |
              ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL,
    /* One may be a daemon that is just restarting. */
    MOST_HANG_UPS = 3,
};

static bool set_int(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool set_key(void *socket, int option, const struct curve_key *key)
{
    return zmq_setsockopt(socket, option, key->bytes, sizeof key->bytes) == 0;
}

static bool fail_to_make(struct error *err)
{
    return error_set(err, "cannot make a ZeroMQ socket: %s", zmq_strerror(errno));
}

static bool use_keys(struct dial *dial, const char *key, struct error *err)
{
    struct curve_key daemon_key;
    struct curve_pair own;
    dial->keyed = curve_take_from_endpoint(dial->endpoint, &daemon_key);
    if (!dial->keyed)
        return !strchr(dial->endpoint, '@') || strncmp(dial->endpoint, "tcp:", 4) != 0 ||
               error_input(err, "what is before the endpoint's @ is not a public key of 64 hex "
                                "digits; " SEE_ENDPOINT);
    if (!curve_pair_of_client(key, &own, err))
        return error_at(err, "the daemon at %s needs a key", dial->endpoint);
    dial->own_key = own.public_key;
    return (set_key(dial->socket, ZMQ_CURVE_SERVERKEY, &daemon_key) &&
            set_key(dial->socket, ZMQ_CURVE_PUBLICKEY, &own.public_key) &&
            set_key(dial->socket, ZMQ_CURVE_SECRETKEY, &own.secret)) ||
           fail_to_make(err);
}

static bool watch(struct dial *dial, void *context)
{
    char address[64];
    snprintf(address, sizeof address, "inproc://dial-%s", wire_id_text(system_random_id()).text);
    dial->events = zmq_socket(context, ZMQ_PAIR);
    /* A full queue of events would block ZeroMQ's own thread. */
    return dial->events && set_int(dial->events, ZMQ_RCVHWM, 0) &&
           set_int(dial->events, ZMQ_LINGER, 0) && zmq_connect(dial->events, address) == 0 &&
           zmq_socket_monitor(dial->socket, address, WATCHED) == 0;
}

bool dial_open(struct dial *dial, void *context, const char *endpoint, const char *key,
               struct error *err)
{
    dial->endpoint = strdup(endpoint);
    if (!dial->endpoint)
        return error_memory(err);
    bool is_inner = strncmp(endpoint, "inproc:", strlen("inproc:")) == 0;
    dial->socket = context ? zmq_socket(context, ZMQ_DEALER) : NULL;
    /* Without IMMEDIATE, batches would pile up in ZeroMQ's queue while the daemon is away. */
    if (!dial->socket || !set_int(dial->socket, ZMQ_LINGER, 0) ||
        !set_int(dial->socket, ZMQ_IMMEDIATE, 1) ||
        !set_int(dial->socket, ZMQ_IPV6, strchr(endpoint, '[') != NULL) ||
        !(is_inner || watch(dial, context)))
        return fail_to_make(err);
    return use_keys(dial, key, err) &&
           (zmq_connect(dial->socket, dial->endpoint) == 0 ||
            error_input(err, "cannot use the endpoint \"%s\" (%s); write it like %s",
                        dial->endpoint, zmq_strerror(errno), WIRE_DEFAULT_ENDPOINT));
}

void dial_close(struct dial *dial)
{
    if (dial->events) {
        zmq_socket_monitor(dial->socket, NULL, 0); /* first, or an event could block for ever */
        zmq_close(dial->events);
    }
    if (dial->socket)
        zmq_close(dial->socket);
    free(dial->endpoint);
    *dial = (struct dial){0};
}

bool dial_is_connected(const struct dial *dial)
{
    int events = 0;
    size_t size = sizeof events;
    return zmq_getsockopt(dial->socket, ZMQ_EVENTS, &events, &size) == 0 && events & ZMQ_POLLOUT;
}

/* An event is two frames: its number and a value, then the endpoint. 0 if none is waiting. */
static int next_event(const struct dial *dial)
{
    uint16_t event;
    if (!dial->events || zmq_recv(dial->events, &event, sizeof event, ZMQ_DONTWAIT) < 0)
        return 0;
    zmq_recv(dial->events, NULL, 0, ZMQ_DONTWAIT);
    return event;
}

bool dial_now(struct dial *dial)
{
    for (int event; (event = next_event(dial));) /* a refusal that still holds comes again */
        dial->just_hung_up = event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    dial->hurried = true;
    dial->hang_ups = 0;
    if (dial_is_connected(dial))
        return false;
    /* ZeroMQ's own next attempt could be 200 ms away. */
    zmq_disconnect(dial->socket, dial->endpoint);
    dial->absent = zmq_connect(dial->socket, dial->endpoint) != 0;
    return true;
}

static bool fail_in_handshake(const struct dial *dial, struct error *err)
{
    if (dial->keyed)
        return error_input(err,
                           "%s does not answer to the key in the endpoint, so it is another "
                           "daemon, or none; " SEE_ENDPOINT,
                           dial->endpoint);
    return error_input(err,
                       "%s refuses the connection: it is not a daemon's ZeroMQ port, or it needs a "
                       "key; then set SAMEGEAR_KEY, and " SEE_ENDPOINT,
                       dial->endpoint);
}

static bool take_event(struct dial *dial, int event, struct error *err)
{
    switch (event) {
    case ZMQ_EVENT_HANDSHAKE_FAILED_AUTH:
        return error_input(err,
                           "the daemon at %s does not list this key; on its machine, run: samegear "
                           "key add NAME %s",
                           dial->endpoint, curve_public_text(&dial->own_key).text);
    case ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL:
        return fail_in_handshake(dial, err);
    case ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL:
        /* A tunnel does this too while its daemon is away, so only the hurried give up. */
        return ++dial->hang_ups < MOST_HANG_UPS || !dial->hurried || fail_in_handshake(dial, err);
    case ZMQ_EVENT_HANDSHAKE_SUCCEEDED:
        dial->hang_ups = 0;
        return true;
    default:
        /* After a hang-up, a retry does not mean that nobody is there. */
        dial->absent |= dial->hurried && !dial->just_hung_up;
        return true;
    }
}

bool dial_check(struct dial *dial, struct error *err)
{
    for (int event; (event = next_event(dial));) {
        if (!take_event(dial, event, err))
            return false;
        dial->just_hung_up = event == ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL;
    }
    return true;
}
