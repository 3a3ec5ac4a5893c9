#include "clients/lib/transport.h"

#include <stdio.h>

#include "common/link.h"
#include "common/wire.h"

static bool send_batch(void *link, const uint8_t *batch, size_t size, struct error *err)
{
    return link_queue(link, batch, size, err);
}

static bool poll_link(void *link, struct transport_state *out, struct error *err)
{
    bool ok = link_poll(link, 0, err);
    *out = (struct transport_state){
        .stored = link_acknowledged(link),
        .connected = link_is_connected(link),
        .full = link_is_full(link),
        .absent = link_is_absent(link),
        .delay = link_delay(link),
    };
    return ok;
}

static void hurry(void *link)
{
    link_seek_daemon(link);
}

static void close_link(void *link)
{
    link_close(link);
}

void transport_default_endpoint(const char *run_id, char out[TRANSPORT_ENDPOINT_BYTES])
{
    (void)run_id;
    snprintf(out, TRANSPORT_ENDPOINT_BYTES, "%s", WIRE_DEFAULT_ENDPOINT);
}

bool transport_open_zmq(const char *endpoint, const char *key, size_t window_bytes,
                        struct transport *out, struct error *err)
{
    struct link *link;
    struct link_options options = {.endpoint = endpoint, .key = key, .window_bytes = window_bytes};
    if (!link_open(&options, &link, err))
        return false;
    *out = (struct transport){link, send_batch, poll_link, hurry, close_link};
    return true;
}
