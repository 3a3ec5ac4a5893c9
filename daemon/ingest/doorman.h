/* doorman: lets onto a ZeroMQ socket only the clients whose CURVE keys the access file lists. A
 * thread of its own answers each handshake. All else is for the thread that reads the socket. */
#ifndef GEAR_DOORMAN_H
#define GEAR_DOORMAN_H
#include <zmq.h>

#include "common/curve.h"
#include "common/wire.h"

struct doorman;
struct doorman_options {
    void *context, *socket; /* the socket must not be bound yet */
    const char *access;     /* the access file; borrowed until doorman_close */
    const char *key_path;   /* the daemon's own secret, which is made if there is none */
};

bool doorman_open(const struct doorman_options *options, struct doorman **out, struct error *err);

/* Accepts NULL. Shut the context down and close the socket first: without a doorman, ZeroMQ lets
 * any key in. */
void doorman_close(struct doorman *doorman);

const char *doorman_public_key(const struct doorman *doorman); /* any thread */

/* A connection outlives its handshake, so each message is checked too. Gives WIRE_STORED if its
 * sender is still listed, and otherwise the status and the reason to reply with. The file is read
 * once, and again after each doorman_forget. */
enum wire_status doorman_check(struct doorman *doorman, zmq_msg_t *frame, struct error *refusal);
void doorman_forget(struct doorman *doorman);

uint64_t doorman_strangers(const struct doorman *doorman); /* handshakes refused; any thread */

#endif
