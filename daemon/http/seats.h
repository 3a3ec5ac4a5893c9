/* seats: keeps slow clients from holding every connection. Any thread.
 *
 * Each connection has a seat, which notes what it waits for. While there is room, a client may be
 * as slow as it likes. When there is none, the one that is furthest behind is cut off for the
 * newcomer. A request that waits for the daemon is never cut off. */
#ifndef GEAR_SEATS_H
#define GEAR_SEATS_H
#include <pthread.h>
#include <stddef.h>

#include "common/error.h"

enum {
    SEATS_MAX_REQUESTS = 256,
    SEATS_MAX_CONNECTIONS = SEATS_MAX_REQUESTS + 64,
};

struct seat;
struct seats {
    pthread_mutex_t mutex;
    struct seat *first;
};

void seats_init(struct seats *seats);
void seats_destroy(struct seats *seats); /* after the last seat_free */

/* NULL when out of memory. The socket is borrowed, and must stay open until seat_free. */
struct seat *seat_new(struct seats *seats, int fd);
void seat_free(struct seat *seat); /* accepts NULL */

/* The steps of one request, in order. After a refused claim the others do nothing. */
bool seat_claim(struct seat *seat, struct error *err); /* its headers have arrived */
void seat_received(struct seat *seat, size_t body_bytes);
void seat_is_served(struct seat *seat);
void seat_sends(struct seat *seat);
void seat_leave(struct seat *seat);

#endif
