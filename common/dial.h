/* dial: a DEALER socket that connects to the daemon, with CURVE if the endpoint names a key, and
 * finds out why when it cannot. Nothing here waits. Use from one thread at a time. */
#ifndef GEAR_DIAL_H
#define GEAR_DIAL_H
#include "common/curve.h"

/* Zero is closed. Others may read the first group. */
struct dial {
    void *socket;
    char *endpoint; /* without its key */
    bool absent;    /* an attempt to connect has failed since dial_now */

    void *events;
    bool keyed, hurried, just_hung_up;
    struct curve_key own_key;
    int hang_ups; /* handshakes in a row that the other end broke off */
};

/* Succeeds whether or not a daemon is there. Close it even after a failure. `key` is as for
 * curve_pair_of_client. */
bool dial_open(struct dial *dial, void *context, const char *endpoint, const char *key,
               struct error *err);
void dial_close(struct dial *dial);

bool dial_is_connected(const struct dial *dial);

/* For a caller that will not wait for a daemon to be started. True if it made a new attempt. */
bool dial_now(struct dial *dial);

/* Takes in what has happened. Fails if the daemon will not have this client. */
bool dial_check(struct dial *dial, struct error *err);

#endif
