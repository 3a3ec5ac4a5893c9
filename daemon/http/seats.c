#include "daemon/http/seats.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "common/system.h"
#include "common/units.h"

#define BODY_GRACE_NS (2 * NS_PER_S)
#define REPLY_GRACE_NS (5 * NS_PER_S)
enum {
    LEAST_BYTES_PER_S = 64 << 10,
};

enum phase {
    PHASE_HEADERS, /* or idle between requests */
    PHASE_BODY,
    PHASE_SERVED,
    PHASE_REPLY,
    PHASE_CUT_OFF,
    PHASE_COUNT,
};

struct seat {
    struct seats *seats;
    struct seat *next;
    int fd;
    enum phase phase;
    int64_t due_ns; /* after this the client is behind */
};

struct census {
    int requests, connections;
    struct seat *slowest[PHASE_COUNT]; /* of those that are behind */
};

static bool has_request(const struct seat *seat)
{
    return seat->phase != PHASE_HEADERS && seat->phase != PHASE_CUT_OFF;
}

static struct census take_census(const struct seats *seats, int64_t now_ns)
{
    struct census census = {0};
    for (struct seat *seat = seats->first; seat; seat = seat->next) {
        struct seat **slowest = &census.slowest[seat->phase];
        census.requests += has_request(seat);
        census.connections += seat->phase != PHASE_CUT_OFF;
        if (seat->due_ns <= now_ns && (!*slowest || seat->due_ns < (*slowest)->due_ns))
            *slowest = seat;
    }
    return census;
}

/* Its thread sees the end of the connection, and cleans up as if the client had left. */
static bool cut_off(struct seat *seat)
{
    if (!seat)
        return false;
    shutdown(seat->fd, SHUT_RDWR);
    seat->phase = PHASE_CUT_OFF;
    return true;
}

void seats_init(struct seats *seats)
{
    pthread_mutex_init(&seats->mutex, NULL);
    seats->first = NULL;
}

void seats_destroy(struct seats *seats)
{
    pthread_mutex_destroy(&seats->mutex);
}

struct seat *seat_new(struct seats *seats, int fd)
{
    struct seat *seat = malloc(sizeof *seat);
    if (!seat)
        return NULL;
    pthread_mutex_lock(&seats->mutex);
    int64_t now_ns = system_monotonic_ns();
    struct census census = take_census(seats, now_ns);
    if (census.connections >= SEATS_MAX_CONNECTIONS)
        cut_off(census.slowest[PHASE_HEADERS]);
    *seat = (struct seat){seats, seats->first, fd, PHASE_HEADERS, now_ns};
    seats->first = seat;
    pthread_mutex_unlock(&seats->mutex);
    return seat;
}

void seat_free(struct seat *seat)
{
    if (!seat)
        return;
    pthread_mutex_lock(&seat->seats->mutex);
    struct seat **link = &seat->seats->first;
    while (*link != seat)
        link = &(*link)->next;
    *link = seat->next;
    pthread_mutex_unlock(&seat->seats->mutex);
    free(seat);
}

/* A reply's progress cannot be seen, so a long download looks slow. It is the last to go. */
bool seat_claim(struct seat *seat, struct error *err)
{
    pthread_mutex_lock(&seat->seats->mutex);
    int64_t now_ns = system_monotonic_ns();
    struct census census = take_census(seat->seats, now_ns);
    bool ok = seat->phase != PHASE_CUT_OFF &&
              (census.requests < SEATS_MAX_REQUESTS || cut_off(census.slowest[PHASE_BODY]) ||
               cut_off(census.slowest[PHASE_REPLY]));
    if (ok) {
        seat->phase = PHASE_BODY;
        seat->due_ns = now_ns + BODY_GRACE_NS;
    }
    pthread_mutex_unlock(&seat->seats->mutex);
    return ok || error_of(err, ERROR_BUSY,
                          "the daemon is at its limit of %d requests at once; try again soon",
                          SEATS_MAX_REQUESTS);
}

/* A fast start buys no more than the grace, and a client that has caught up is forgiven. */
void seat_received(struct seat *seat, size_t body_bytes)
{
    pthread_mutex_lock(&seat->seats->mutex);
    int64_t latest_ns = system_monotonic_ns() + BODY_GRACE_NS;
    int64_t earned_ns = seat->due_ns + (int64_t)body_bytes * NS_PER_S / LEAST_BYTES_PER_S;
    seat->due_ns = earned_ns < latest_ns ? earned_ns : latest_ns;
    pthread_mutex_unlock(&seat->seats->mutex);
}

static void move_on(struct seat *seat, enum phase phase, int64_t grace_ns)
{
    pthread_mutex_lock(&seat->seats->mutex);
    if (has_request(seat)) {
        seat->phase = phase;
        seat->due_ns = system_monotonic_ns() + grace_ns;
    }
    pthread_mutex_unlock(&seat->seats->mutex);
}

void seat_is_served(struct seat *seat)
{
    move_on(seat, PHASE_SERVED, 0);
}

void seat_sends(struct seat *seat)
{
    move_on(seat, PHASE_REPLY, REPLY_GRACE_NS);
}

void seat_leave(struct seat *seat)
{
    move_on(seat, PHASE_HEADERS, 0);
}
