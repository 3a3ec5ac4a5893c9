/* Takes the place of transport_zmq.c in a library without libzmq, which saves every run. */
#include "clients/lib/transport.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __APPLE__
#include <TargetConditionals.h>
#endif

/* An iOS app's HOME is its own container, whose Documents the user can reach. */
static void find_usual_folder(char *folder, size_t capacity)
{
#if defined(TARGET_OS_IPHONE) && TARGET_OS_IPHONE
    const char *home = getenv("HOME");
    snprintf(folder, capacity, "%s/Documents", home ? home : "");
#else
    snprintf(folder, capacity, ".");
#endif
}

void transport_default_endpoint(const char *run_id, char out[TRANSPORT_ENDPOINT_BYTES])
{
    char usual[TRANSPORT_ENDPOINT_BYTES / 2];
    find_usual_folder(usual, sizeof usual);
    const char *folder = access(usual, W_OK) == 0 ? usual : getenv("TMPDIR");
    snprintf(out, TRANSPORT_ENDPOINT_BYTES, "file:%s/samegear-%s.gear",
             folder && *folder ? folder : "/tmp", run_id);
}

bool transport_open_zmq(const char *endpoint, const char *key, size_t window_bytes,
                        struct transport *out, struct error *err)
{
    (void)key, (void)window_bytes;
    (void)out;
    return error_input(err,
                       "this build has no libzmq, so it cannot reach %s; give no endpoint, or "
                       "one such as file:run.gear",
                       endpoint);
}
