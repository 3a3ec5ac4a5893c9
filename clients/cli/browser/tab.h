/* tab: the page that is recorded, with its frames, workers and pop-ups. Each of those gets the
 * overlay before its first script. Main thread only. */
#ifndef GEAR_TAB_H
#define GEAR_TAB_H
#include "clients/cli/browser/devtools.h"

enum {
    TAB_MAX_PAINTERS = 64,
};

struct devtools_id {
    char text[64];
};

/* A frame or a worker that has submitted work to WebGPU. */
struct painter {
    struct devtools_id session;
    json_int_t context;
    bool gone; /* it was closed, or has navigated */
};

enum adapter {
    ADAPTER_UNASKED,
    ADAPTER_NONE,
    ADAPTER_SOFTWARE,
    ADAPTER_GPU,
};

/* Fill in the first group and leave the rest zero. The second says what has happened so far. */
struct tab {
    struct chrome *chrome;
    const char *overlay; /* the script's text */
    bool (*on_batch)(void *context, const char *batch, size_t size, struct error *err);
    void *context;

    struct painter painters[TAB_MAX_PAINTERS];
    size_t painter_count;
    enum adapter adapter; /* the best that was handed out */
    bool closed, insecure;
    char exception[300]; /* the first that nothing caught */
    json_t *trace_end;   /* the parameters of Tracing.tracingComplete */

    struct devtools devtools;
    struct devtools_id target, session;
    struct buffer script;
    int http_status;
};

/* Opens an empty window. Free the tab even after a failure. */
bool tab_open(struct tab *tab, struct error *err);
void tab_free(struct tab *tab);

/* Returns once the server has answered. `shown` names the page in errors. */
bool tab_navigate(struct tab *tab, const char *url, const char *shown, struct error *err);

/* Follows the page for a moment. It fails if the page or the browser has crashed. */
bool tab_poll(struct tab *tab, struct error *err);

/* Calls a method of driver.js, such as "stop()", and waits for its result: NAN unless that is a
 * number. If the painter goes away first, it is marked so, which is no failure. */
bool tab_drive(struct tab *tab, struct painter *painter, const char *call, double *out,
               struct error *err);

#endif
