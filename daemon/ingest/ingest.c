#include "daemon/ingest/ingest.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

#include "common/system.h"
#include "daemon/ingest/doorman.h"
#include "daemon/ingest/endpoint.h"
#include "daemon/listener.h"
#include "daemon/log.h"
#include "daemon/origins.h"
#include "daemon/pulse.h"
#include "daemon/service/intake.h"
#include "daemon/worker.h"

#define ZAP_DOMAIN "samegear"

enum {
    /* What has queued up during one commit shares the next, up to this much. */
    GROUP_MESSAGES = 128,
    GROUP_BYTES = 4 << 20,
    QUEUED_PER_CLIENT = 2, /* of up to 1 MiB each, so this decides what a crowd can take */
    /* Above the protocol's limit, so that a batch that is too large can be told so. */
    MAX_FRAME_BYTES = 4 << 20,
    SILENCE_CHECK_MS = 500,
    UPLOAD_PATIENCE_MS = 120000,
};

struct arrival {
    zmq_msg_t sender, frame;
    struct message message;            /* in the frame */
    char origin[ORIGIN_MAX_BYTES + 1]; /* empty unless a page sent it */
    int stray_frames;
    bool turned_away;
};

struct group {
    size_t count, bytes;
    struct arrival arrivals[GROUP_MESSAGES];
    struct receipt receipts[GROUP_MESSAGES];
};

struct ingest {
    void *context, *socket;
    char endpoint[256];
    struct doorman *doorman; /* NULL unless the daemon is shared */
    struct intake *intake;
    struct pulse *pulse;
    int passed_fd;
    pthread_t thread;
    bool started, failing;
    atomic_uint_fast64_t replies[INGEST_STATUS_COUNT], bytes, commits, busy_ns;

    /* While the worker stores one group, the other is received and prepacked. */
    struct worker *worker;
    struct group groups[2], *filling, *storing; /* `storing` is NULL while the worker rests */
};

/* ZeroMQ gives a peer outside the process some of these in its handshake. A stranger can leave out
 * the first, but not the doorman's user id. */
static bool is_from_inside(zmq_msg_t *frame)
{
    return !zmq_msg_gets(frame, "Socket-Type") && !zmq_msg_gets(frame, "Peer-Address") &&
           !zmq_msg_gets(frame, "User-Id");
}

/* Fills in the receipt of a message that must not reach the store. */
static bool turns_away(struct ingest *ingest, zmq_msg_t *frame, struct receipt *receipt)
{
    if (!ingest->doorman || is_from_inside(frame))
        return false;
    enum wire_status status = doorman_check(ingest->doorman, frame, &receipt->refusal);
    if (status == WIRE_STORED)
        return false;
    struct wire_header sent = {0};
    wire_header_read(zmq_msg_data(frame), zmq_msg_size(frame), &sent);
    receipt->of_import = false;
    receipt->header = (struct wire_header){
        .type = WIRE_REPLY, .flags = (uint8_t)status, .run = sent.run, .writer = sent.writer};
    return true;
}

/* Receives a message's last frame, and returns how many came before it besides an origin. */
static int take_frames(void *socket, zmq_msg_t *frame, char origin[ORIGIN_MAX_BYTES + 1])
{
    int strays = 0;
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) >= 0 && zmq_msg_more(frame)) {
        if (is_from_inside(frame))
            snprintf(origin, ORIGIN_MAX_BYTES + 1, "%.*s", (int)zmq_msg_size(frame),
                     (const char *)zmq_msg_data(frame));
        else
            strays++;
    }
    return strays;
}

/* Adds one message to the group that is filling. NULL if none is waiting. */
static const struct arrival *take_message(struct ingest *ingest)
{
    struct group *group = ingest->filling;
    struct arrival *arrival = &group->arrivals[group->count];
    zmq_msg_init(&arrival->sender);
    if (zmq_msg_recv(&arrival->sender, ingest->socket, ZMQ_DONTWAIT) < 0) {
        zmq_msg_close(&arrival->sender);
        return NULL;
    }
    zmq_msg_t *frame = &arrival->frame;
    zmq_msg_init(frame);
    arrival->origin[0] = '\0';
    arrival->stray_frames = take_frames(ingest->socket, frame, arrival->origin);
    arrival->turned_away = turns_away(ingest, frame, &group->receipts[group->count]);

    size_t size = arrival->stray_frames == 0 ? zmq_msg_size(frame) : 0;
    arrival->message = (struct message){.bytes = zmq_msg_data(frame), .size = size};
    if (!arrival->turned_away)
        arrival->message.prepack = prepack_batch(zmq_msg_data(frame), size);
    group->count++;
    group->bytes += zmq_msg_size(frame);
    ingest->bytes += size;
    return arrival;
}

static bool has_room(const struct group *group)
{
    return group->count < GROUP_MESSAGES && group->bytes < GROUP_BYTES;
}

/* Prepacking takes long enough for the worker to have finished, so it stops after one. */
static void take_messages(struct ingest *ingest)
{
    if (ingest->doorman && ingest->filling->count == 0)
        doorman_forget(ingest->doorman);
    const struct arrival *arrival;
    while (has_room(ingest->filling) && (arrival = take_message(ingest)) &&
           arrival->message.prepack.count == 0)
        continue;
}

static void empty_group(struct group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        zmq_msg_close(&group->arrivals[i].sender);
        zmq_msg_close(&group->arrivals[i].frame);
        prepack_free(&group->arrivals[i].message.prepack);
    }
    group->count = group->bytes = 0;
}

static void store_arrival(struct intake *intake, const struct arrival *arrival,
                          struct receipt *receipt)
{
    if (arrival->turned_away)
        return;
    intake_take(intake, *arrival->origin ? arrival->origin : NULL, &arrival->message, receipt);
    if (arrival->stray_frames > 0)
        error_input(&receipt->refusal,
                    "the message has %d frames; send each batch as one frame from a DEALER socket",
                    arrival->stray_frames + 1);
}

static void store_group(struct ingest *ingest, struct group *group)
{
    size_t count = group->count;
    int64_t began_ns = system_monotonic_ns();
    intake_begin(ingest->intake);
    for (size_t i = 0; i < count; i++)
        store_arrival(ingest->intake, &group->arrivals[i], &group->receipts[i]);
    struct error err;
    bool ok = intake_commit(ingest->intake, group->receipts, count, &err);
    if (!ok && !ingest->failing)
        log_error("storing samples", &err);
    if (ok && ingest->failing && count > 0)
        log_notice("storing samples again");
    if (!ok || count > 0)
        ingest->failing = !ok;
    ingest->commits += ok && count > 0;
    ingest->busy_ns += (uint64_t)(system_monotonic_ns() - began_ns);
}

static void store_on_worker(void *context)
{
    struct ingest *ingest = context;
    store_group(ingest, ingest->storing);
}

static void start_storing(struct ingest *ingest)
{
    ingest->storing = ingest->filling;
    ingest->filling = &ingest->groups[ingest->filling == &ingest->groups[0]];
    worker_start(ingest->worker);
}

/* A reply that cannot be delivered is dropped. The client's next ping makes up for it. */
static void reply(void *socket, zmq_msg_t *sender, struct receipt *receipt)
{
    uint8_t bytes[WIRE_HEADER_BYTES + sizeof receipt->refusal.message];
    size_t text_size = strlen(receipt->refusal.message);
    receipt->header.size = (uint32_t)(WIRE_HEADER_BYTES + text_size);
    wire_header_write(&receipt->header, bytes);
    memcpy(bytes + WIRE_HEADER_BYTES, receipt->refusal.message, text_size);
    if (zmq_msg_send(sender, socket, ZMQ_SNDMORE | ZMQ_DONTWAIT) >= 0)
        zmq_send(socket, bytes, receipt->header.size, ZMQ_DONTWAIT);
}

static void answer_group(struct ingest *ingest, struct group *group)
{
    for (size_t i = 0; i < group->count; i++) {
        ingest->replies[group->receipts[i].header.flags]++;
        reply(ingest->socket, &group->arrivals[i].sender, &group->receipts[i]);
    }
    empty_group(group);
    pulse_answer(ingest->pulse); /* only here, so that it vouches for the store too */
}

/* Each of these two is one turn of the loop, and is false once the daemon is stopping. */
static bool serve_while_storing(struct ingest *ingest)
{
    zmq_pollitem_t items[] = {{.fd = worker_fd(ingest->worker), .events = ZMQ_POLLIN},
                              {.socket = ingest->socket, .events = ZMQ_POLLIN}};
    if (zmq_poll(items, has_room(ingest->filling) ? 2 : 1, -1) < 0 && errno == ETERM)
        return false;
    if (!items[0].revents) {
        take_messages(ingest);
        return true;
    }
    worker_finish(ingest->worker);
    answer_group(ingest, ingest->storing);
    ingest->storing = NULL;
    if (ingest->filling->count > 0)
        start_storing(ingest);
    return true;
}

/* Even an empty group is stored, since that notices silent writers and answers the pulse. */
static bool serve_at_rest(struct ingest *ingest)
{
    zmq_pollitem_t items[] = {{.socket = ingest->socket, .events = ZMQ_POLLIN},
                              {.fd = pulse_fd(ingest->pulse), .events = ZMQ_POLLIN}};
    long timeout_ms = intake_awaits_writers(ingest->intake) ? SILENCE_CHECK_MS : -1;
    if (zmq_poll(items, COUNT_OF(items), timeout_ms) < 0 && errno == ETERM)
        return false;
    take_messages(ingest);
    struct group *group = ingest->filling;
    if (group->count > 1 || group->arrivals[0].message.prepack.count > 0) {
        start_storing(ingest);
    } else { /* with nothing to overlap, waking the worker would only cost */
        store_group(ingest, group);
        answer_group(ingest, group);
    }
    return true;
}

static void *serve(void *context)
{
    struct ingest *ingest = context;
    while (ingest->storing ? serve_while_storing(ingest) : serve_at_rest(ingest))
        continue;
    return NULL;
}

static bool post_doorman(struct ingest *ingest, const struct ingest_options *options,
                         struct error *err)
{
    struct buffer key_path = {0};
    buffer_print(&key_path, "%s.key", options->db);
    const struct doorman_options doorman = {ingest->context, ingest->socket, options->access,
                                            key_path.bytes};
    bool ok = key_path.failed ? error_memory(err) : doorman_open(&doorman, &ingest->doorman, err);
    buffer_free(&key_path);
    return ok;
}

static bool open_socket(struct ingest *ingest, const struct ingest_options *options,
                        struct error *err)
{
    const int linger_ms = 0, queued = QUEUED_PER_CLIENT;
    const int64_t max_frame = MAX_FRAME_BYTES;
    ingest->context = zmq_ctx_new();
    void *socket = ingest->socket =
        ingest->context ? zmq_socket(ingest->context, ZMQ_ROUTER) : NULL;
    /* Any ZAP domain turns off the oldest ZMTP, in which a web page's POST would pass for frames.
     */
    if (!socket || zmq_setsockopt(socket, ZMQ_ZAP_DOMAIN, ZAP_DOMAIN, strlen(ZAP_DOMAIN)) ||
        zmq_setsockopt(socket, ZMQ_LINGER, &linger_ms, sizeof linger_ms) ||
        zmq_setsockopt(socket, ZMQ_RCVHWM, &queued, sizeof queued) ||
        zmq_setsockopt(socket, ZMQ_MAXMSGSIZE, &max_frame, sizeof max_frame) ||
        zmq_bind(socket, INGEST_INNER_ENDPOINT))
        return error_set(err, "cannot make a ZeroMQ socket: %s", zmq_strerror(errno));
    const struct endpoint wanted = {options->endpoint, options->passed_fd, options->access != NULL};
    return (!options->access || post_doorman(ingest, options, err)) &&
           endpoint_bind(socket, &wanted, ingest->endpoint, sizeof ingest->endpoint, err);
}

bool ingest_open(const struct ingest_options *options, struct ingest **out, struct error *err)
{
    struct ingest *ingest = calloc(1, sizeof *ingest);
    if (!ingest)
        return error_memory(err);
    ingest->passed_fd = options->passed_fd;
    ingest->filling = &ingest->groups[0];
    ingest->started =
        pulse_open(&ingest->pulse, err) && open_socket(ingest, options, err) &&
        intake_open(options->service, options->client_timeout_ns, &ingest->intake, err) &&
        worker_open(store_on_worker, ingest, &ingest->worker, err) &&
        (pthread_create(&ingest->thread, NULL, serve, ingest) == 0 ||
         error_set(err, "cannot start a thread"));
    if (!ingest->started) {
        ingest_close(ingest);
        return false;
    }
    *out = ingest;
    return true;
}

void ingest_close(struct ingest *ingest)
{
    if (!ingest)
        return;
    if (ingest->context)
        zmq_ctx_shutdown(ingest->context);
    if (ingest->started)
        pthread_join(ingest->thread, NULL);
    worker_close(ingest->worker);
    for (size_t i = 0; i < COUNT_OF(ingest->groups); i++)
        empty_group(&ingest->groups[i]);
    if (ingest->socket)
        zmq_close(ingest->socket);
    doorman_close(ingest->doorman);
    if (ingest->context)
        zmq_ctx_term(ingest->context);
    intake_close(ingest->intake);
    pulse_close(ingest->pulse);
    free(ingest);
}

bool ingest_is_alive(struct ingest *ingest, struct error *err)
{
    if (!pulse_is_felt(ingest->pulse))
        return error_set(err, "samples are not being stored");
    return ingest->passed_fd < 0 || listener_is_served(ingest->passed_fd) ||
           error_set(err, "ZeroMQ connections are not being accepted");
}

void ingest_endpoint(const struct ingest *ingest, const char *host, struct buffer *out)
{
    endpoint_advertise(ingest->endpoint, host, out);
}

const char *ingest_public_key(const struct ingest *ingest)
{
    return ingest->doorman ? doorman_public_key(ingest->doorman) : NULL;
}

struct ingest_counts ingest_counts(const struct ingest *ingest)
{
    struct ingest_counts counts = {
        .bytes = ingest->bytes,
        .commits = ingest->commits,
        .busy_ns = ingest->busy_ns,
        .strangers = ingest->doorman ? doorman_strangers(ingest->doorman) : 0,
    };
    for (size_t status = 0; status < INGEST_STATUS_COUNT; status++)
        counts.replies[status] = ingest->replies[status];
    return counts;
}

void *ingest_context(const struct ingest *ingest)
{
    return ingest->context;
}

bool ingest_link(struct ingest *ingest, struct link **out, struct error *err)
{
    return link_open(&(struct link_options){.endpoint = INGEST_INNER_ENDPOINT,
                                            .context = ingest->context,
                                            .patience_ms = UPLOAD_PATIENCE_MS},
                     out, err);
}
