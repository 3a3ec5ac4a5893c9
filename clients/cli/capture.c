#include "clients/cli/capture.h"

#include <poll.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/interrupt.h"
#include "common/child.h"
#include "common/system.h"
#include "common/units.h"

enum {
    PATIENCE_S = 600,
    POLL_MS = 100,
    CHUNK_BYTES = 16384,
};

static void take(struct pollfd *stream, struct buffer *into)
{
    if (!stream->revents)
        return;
    char bytes[CHUNK_BYTES];
    ssize_t got = read(stream->fd, bytes, sizeof bytes);
    if (got > 0)
        buffer_append(into, bytes, (size_t)got);
    else
        stream->fd = -1;
}

/* A helper that the tool leaves behind, such as ssh's master for git, may hold stderr open for
 * good. */
static bool listen_to(const char *name, const struct child *child, struct buffer *out,
                      struct buffer *complaint, struct error *err)
{
    struct pollfd streams[] = {{.fd = child->pipes[STDOUT_FILENO], .events = POLLIN},
                               {.fd = child->pipes[STDERR_FILENO], .events = POLLIN}};
    int64_t deadline_ns = system_monotonic_ns() + PATIENCE_S * NS_PER_S;
    while (interrupt_check(err)) {
        if (system_monotonic_ns() > deadline_ns)
            return error_set(err, "%s did not finish in %d s", name, PATIENCE_S);
        bool has_ended = streams[0].fd < 0;
        if (poll(streams, COUNT_OF(streams), has_ended ? 0 : POLL_MS) > 0) {
            take(&streams[0], out);
            take(&streams[1], complaint);
        } else if (has_ended) {
            return !out->failed || error_memory(err);
        }
    }
    return false;
}

bool capture_run(const char *name, const char *const *argv, const char *const *environment,
                 struct buffer *out, struct error *err)
{
    const struct child_options options = {
        .argv = argv, .environment = environment, .streams = {CHILD_PIPE, CHILD_PIPE, CHILD_PIPE}};
    struct child child;
    if (!child_start(&options, &child, err))
        return false;
    struct buffer complaint = {0};
    bool ok = listen_to(name, &child, out, &complaint, err);
    const char *said = buffer_text(&complaint);
    if (child_finish(&child, ok ? 0 : SIGTERM) != 0 && ok)
        ok = error_set(err, "%s: %.*s", name, (int)strcspn(said, "\n"), said);
    buffer_free(&complaint);
    return ok;
}
