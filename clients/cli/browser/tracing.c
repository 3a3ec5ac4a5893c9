#include "clients/cli/browser/tracing.h"

#include <errno.h>

#include "clients/cli/browser/base64.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/reply.h"
#include "common/system.h"
#include "common/units.h"

enum {
    FINISH_PATIENCE_S = 300,
    CLOSED_PATIENCE_S = 15, /* once its window has closed, the browser may never answer */
    READ_BYTES = 4 << 20,
};

/* Dawn's category lost its prefix in 2026, and part of it stayed behind. */
static json_t *categories(void)
{
    return json_pack("[s, s, s, s, s, s]", "devtools.timeline", "blink.user_timing",
                     "disabled-by-default-v8.cpu_profiler", "gpu", "gpu.dawn",
                     "disabled-by-default-gpu.dawn");
}

bool tracing_start(struct tab *tab, struct error *err)
{
    json_t *config = json_pack("{s:s, s:i, s:o, s:[s]}", "recordMode", "recordUntilFull",
                               "traceBufferSizeInKb", TRACING_BUFFER_MIB << 10,
                               "includedCategories", categories(), "excludedCategories", "*");
    json_t *params =
        json_pack("{s:o, s:s, s:s, s:s}", "traceConfig", config, "transferMode", "ReturnAsStream",
                  "streamFormat", "json", "streamCompression", "gzip");
    return devtools_call(&tab->devtools, "", "Tracing.start", params, NULL, err);
}

static bool await_end(struct tab *tab, struct error *err)
{
    int64_t since_ns = system_monotonic_ns();
    while (!tab->trace_end) {
        if (!interrupt_check(err) || !tab_poll(tab, err))
            return false;
        int64_t waited_s = (system_monotonic_ns() - since_ns) / NS_PER_S;
        if (tab->closed && waited_s >= CLOSED_PATIENCE_S)
            return true;
        if (waited_s >= FINISH_PATIENCE_S)
            return error_set(err, "the browser wrote no trace in %d s; record for a shorter time",
                             FINISH_PATIENCE_S);
    }
    return true;
}

static bool copy_piece(struct tab *tab, int fd, bool *ended, struct error *err)
{
    json_t *piece = NULL;
    struct buffer bytes = {0};
    json_t *params =
        json_pack("{s:s, s:i}", "handle", reply_text(tab->trace_end, "stream"), "size", READ_BYTES);
    bool ok = devtools_call(&tab->devtools, "", "IO.read", params, &piece, err) &&
              base64_decode(reply_text(piece, "data"), &bytes, err) &&
              (system_write_all(fd, bytes.bytes, bytes.size) ||
               error_set(err, "cannot write the trace: %s; make room in TMPDIR", strerror(errno)));
    *ended = reply_is_true(piece, "eof");
    buffer_free(&bytes);
    json_decref(piece);
    return ok;
}

bool tracing_finish(struct tab *tab, int fd, bool *overflowed, struct error *err)
{
    bool ok =
        devtools_call(&tab->devtools, "", "Tracing.end", NULL, NULL, err) && await_end(tab, err);
    for (bool ended = !tab->trace_end; ok && !ended;)
        ok = copy_piece(tab, fd, &ended, err);
    *overflowed = reply_is_true(tab->trace_end, "dataLossOccurred");
    return ok;
}
