#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/browser/locate.h"
#include "clients/cli/doctor/checks.h"
#include "common/batcher.h"
#include "common/child.h"
#include "common/link.h"
#include "common/system.h"
#include "common/units.h"
#include "common/version.h"

enum {
    PATIENCE_MS = 5000,
};

struct errand {
    struct link *link;
    struct error *err;
};

static bool deliver(void *context, const uint8_t *batch, size_t size)
{
    struct errand *errand = context;
    return link_push(errand->link, batch, size, errand->err) &&
           link_drain(errand->link, errand->err);
}

/* An import that discards itself goes all the way to the disk, and leaves nothing there. */
static bool send_round_trip(const char *endpoint, struct error *err)
{
    struct errand errand = {.err = err};
    struct batcher batcher = {.memory = malloc(WIRE_MAX_MESSAGE_BYTES),
                              .run = system_random_id(),
                              .writer = system_random_id(),
                              .flags = WIRE_IMPORT,
                              .sink = deliver,
                              .context = &errand};
    const struct link_options options = {.endpoint = endpoint, .patience_ms = PATIENCE_MS};
    bool ok = (batcher.memory || error_memory(err)) && link_open(&options, &errand.link, err);
    if (ok)
        link_seek_daemon(errand.link);
    ok = ok && batcher_add(&batcher, &(struct record){RECORD_END, .outcome = OUTCOME_DISCARD}) &&
         batcher_flush(&batcher);
    link_close(errand.link);
    free(batcher.memory);
    return ok;
}

static void check_zeromq(struct checkup *checkup, const char *endpoint)
{
    struct error err;
    int64_t began_ns = system_monotonic_ns();
    if (send_round_trip(endpoint, &err))
        checkup_add(checkup, "zeromq", CHECK_OK, "%s acknowledged a batch in %s", endpoint,
                    duration_text((double)(system_monotonic_ns() - began_ns)).text);
    else if (err.kind == ERROR_NOT_FOUND)
        checkup_add(checkup, "zeromq", CHECK_ABSENT, "%s. Only live recording needs it",
                    err.message);
    else if (err.kind == ERROR_INPUT)
        checkup_add(checkup, "zeromq", CHECK_FAILED, "%s", err.message);
    else
        checkup_add(checkup, "zeromq", CHECK_FAILED,
                    "%s. Programs must be able to reach %s; samegeard --zmq chooses it",
                    err.message, endpoint);
}

void check_daemon(struct checkup *checkup, struct invocation *call)
{
    struct error err;
    setenv("SAMEGEAR_RETRIES", "0", false); /* an absent daemon is a finding, not a delay */
    if (!invocation_connect(call, &err)) {
        checkup_add(checkup, "daemon", CHECK_FAILED, "%s", err.message);
        return;
    }
    const char *url = api_url(call->api), *version = api_version(call->api);
    if (strcmp(version, SAMEGEAR_VERSION) == 0)
        checkup_add(checkup, "daemon", CHECK_OK, "version %s, at %s", version, url);
    else
        checkup_add(checkup, "daemon", CHECK_FAILED,
                    "the one at %s is version %s, and this command is " SAMEGEAR_VERSION
                    "; restart it from this installation",
                    url, version);
    check_zeromq(checkup, api_zmq_endpoint(call->api));
}

static bool import_example(const char *program, struct error *err)
{
    static const char EXAMPLE[] =
        "{\"unit\":\"ms\",\"series\":[{\"name\":\"a\",\"durations\":[1]}]}";
    const struct child_options options = {.argv = (const char *const[]){program, NULL},
                                          .streams = {CHILD_PIPE, CHILD_PIPE, CHILD_INHERIT}};
    struct child child;
    if (!child_start(&options, &child, err))
        return false;
    system_write_all(child.pipes[STDIN_FILENO], EXAMPLE, sizeof EXAMPLE - 1);
    close(child.pipes[STDIN_FILENO]);
    child.pipes[STDIN_FILENO] = -1;
    uint8_t batches[4096];
    size_t size = 0;
    system_read_all(child.pipes[STDOUT_FILENO], batches, sizeof batches, &size);
    struct wire_header header;
    return (child_finish(&child, 0) == 0 && wire_header_read(batches, size, &header)) ||
           error_set(err, "%.600s cannot read a run file; run make, or install samegear again",
                     program);
}

void check_importer(struct checkup *checkup)
{
    char program[PATH_MAX];
    struct error err;
    if (child_find_sibling("samegear-importer", program, sizeof program, &err) &&
        import_example(program, &err))
        checkup_add(checkup, "importer", CHECK_OK, "%s read a run file", program);
    else
        checkup_add(checkup, "importer", CHECK_FAILED, "%s", err.message);
}

void check_browser(struct checkup *checkup)
{
    const char *wanted = getenv("SAMEGEAR_CHROME");
    struct buffer program = {0};
    struct error err;
    if (locate_browser(wanted, &program, &err))
        checkup_add(checkup, "browser", CHECK_OK, "`record --page` will start %s", program.bytes);
    else
        checkup_add(checkup, "browser", wanted && *wanted ? CHECK_FAILED : CHECK_ABSENT,
                    "%s. Only `record --page` needs it", err.message);
    buffer_free(&program);
}
