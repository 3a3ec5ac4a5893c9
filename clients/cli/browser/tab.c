#include "clients/cli/browser/tab.h"

#include "clients/cli/browser/base64.h"
#include "clients/cli/browser/driver.h"
#include "clients/cli/reply.h"

#define BINDING "samegearBinding"

static struct devtools_id id_of(const char *text)
{
    struct devtools_id id;
    snprintf(id.text, sizeof id.text, "%s", text);
    return id;
}

static json_int_t context_of(const struct devtools_event *event)
{
    return json_integer_value(json_object_get(event->params, "executionContextId"));
}

/* New targets then wait until they are told to run. */
static json_t *attaching(void)
{
    return json_pack("{s:b, s:b, s:b}", "autoAttach", true, "waitForDebuggerOnStart", true,
                     "flatten", true);
}

static void prepare(struct tab *tab, const char *session, bool has_document)
{
    struct devtools *devtools = &tab->devtools;
    devtools_send(devtools, session, "Runtime.enable", NULL);
    devtools_send(devtools, session, "Runtime.addBinding", json_pack("{s:s}", "name", BINDING));
    devtools_send(devtools, session, "Target.setAutoAttach", attaching());
    if (!has_document) {
        /* A worker that waits has no WebGPU yet, so it is stopped again at its first script. */
        devtools_send(devtools, session, "Debugger.enable", NULL);
        devtools_send(devtools, session, "Debugger.setInstrumentationBreakpoint",
                      json_pack("{s:s}", "instrumentation", "beforeScriptExecution"));
        return;
    }
    devtools_send(devtools, session, "Page.enable", NULL);
    /* A policy that forbids WebAssembly would stop the overlay's core. */
    devtools_send(devtools, session, "Page.setBypassCSP", json_pack("{s:b}", "enabled", true));
    devtools_send(devtools, session, "Page.addScriptToEvaluateOnNewDocument",
                  json_pack("{s:s}", "source", tab->script.bytes));
}

static bool on_attached(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    const char *session = reply_text(event->params, "sessionId");
    const json_t *target = json_object_get(event->params, "targetInfo");
    bool is_page = reply_says(target, "type", "page");
    bool has_document = is_page || reply_says(target, "type", "iframe");
    if (has_document || reply_says(target, "type", "worker") ||
        reply_says(target, "type", "shared_worker"))
        prepare(tab, session, has_document);
    devtools_send(&tab->devtools, session, "Runtime.runIfWaitingForDebugger", NULL);
    if (is_page && !*tab->session.text) {
        tab->session = id_of(session);
        tab->target = id_of(reply_text(target, "targetId"));
    }
    return true;
}

static bool on_worker_paused(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    devtools_send(&tab->devtools, event->session, "Runtime.evaluate",
                  json_pack("{s:s}", "expression", tab->script.bytes));
    devtools_send(&tab->devtools, event->session, "Debugger.disable", NULL); /* which resumes it */
    return true;
}

/* `context` 0 stands for all of the session's. */
static void lose_painters(struct tab *tab, const char *session, json_int_t context)
{
    for (struct painter *at = tab->painters; at < tab->painters + tab->painter_count; at++) {
        if (strcmp(at->session.text, session) == 0 && (!context || at->context == context))
            at->gone = true;
    }
}

static bool on_detached(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    const char *session = reply_text(event->params, "sessionId");
    lose_painters(tab, session, 0);
    if (strcmp(session, tab->session.text) != 0)
        return true;
    tab->closed = true;
    for (size_t i = 0; i < tab->painter_count; i++)
        tab->painters[i].gone = true;
    return true;
}

static bool on_contexts_gone(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    lose_painters(tab, event->session, context_of(event));
    return true;
}

static bool on_crash(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    bool matters = strcmp(event->session, tab->session.text) == 0;
    for (size_t i = 0; i < tab->painter_count; i++)
        matters = matters || strcmp(event->session, tab->painters[i].session.text) == 0;
    return !matters || error_set(err, "the page crashed; it may have run out of memory");
}

static const char *describe_exception(const json_t *holder)
{
    const json_t *details = json_object_get(holder, "exceptionDetails");
    const char *text = reply_text(json_object_get(details, "exception"), "description");
    return *text ? text : reply_text(details, "text");
}

static int first_line(const char *text)
{
    return (int)strcspn(text, "\n");
}

static bool on_exception(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    const char *text = describe_exception(event->params);
    if (!*tab->exception)
        snprintf(tab->exception, sizeof tab->exception, "%.*s", first_line(text), text);
    return true;
}

static bool on_response(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    const json_t *response = json_object_get(event->params, "response");
    if (reply_says(event->params, "type", "Document") && !tab->http_status &&
        reply_says(event->params, "frameId", tab->target.text))
        tab->http_status = (int)json_integer_value(json_object_get(response, "status"));
    return true;
}

/* Nobody may be there to answer an alert, and the page stands still until somebody does. */
static bool on_dialog(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    (void)err;
    devtools_send(&tab->devtools, event->session, "Page.handleJavaScriptDialog",
                  json_pack("{s:b}", "accept", true));
    return true;
}

static bool on_trace_end(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    json_decref(tab->trace_end);
    tab->trace_end = json_deep_copy(event->params);
    return tab->trace_end || error_memory(err);
}

static bool take_batch(struct tab *tab, const char *text, struct error *err)
{
    struct buffer batch = {0};
    bool ok = base64_decode(text, &batch, err) &&
              tab->on_batch(tab->context, batch.bytes, batch.size, err);
    buffer_free(&batch);
    return ok;
}

static void note_adapter(struct tab *tab, const char *message)
{
    static const char *const MESSAGES[] = {
        [ADAPTER_NONE] = "adapter none",
        [ADAPTER_SOFTWARE] = "adapter software",
        [ADAPTER_GPU] = "adapter gpu",
    };
    for (enum adapter better = tab->adapter + 1; better <= ADAPTER_GPU; better++) {
        if (strcmp(message, MESSAGES[better]) == 0)
            tab->adapter = better;
    }
}

/* A place is never given away, as callers keep pointers to painters. */
static void add_painter(struct tab *tab, const struct devtools_event *event)
{
    if (tab->painter_count < TAB_MAX_PAINTERS)
        tab->painters[tab->painter_count++] =
            (struct painter){id_of(event->session), context_of(event), false};
}

static bool on_driver(struct tab *tab, const struct devtools_event *event, struct error *err)
{
    static const char BATCH[] = "batch ";
    const char *message = reply_text(event->params, "payload");
    if (strncmp(message, BATCH, strlen(BATCH)) == 0)
        return take_batch(tab, message + strlen(BATCH), err);
    if (strcmp(message, "drawing") == 0)
        add_painter(tab, event);
    tab->insecure = tab->insecure || strcmp(message, "insecure") == 0;
    note_adapter(tab, message);
    return true;
}

static bool on_event(void *tab, const struct devtools_event *event, struct error *err)
{
    static const struct {
        const char *method;
        bool (*handle)(struct tab *, const struct devtools_event *, struct error *);
    } HANDLERS[] = {
        {"Runtime.bindingCalled", on_driver},
        {"Runtime.exceptionThrown", on_exception},
        {"Runtime.executionContextDestroyed", on_contexts_gone},
        {"Runtime.executionContextsCleared", on_contexts_gone},
        {"Target.attachedToTarget", on_attached},
        {"Target.detachedFromTarget", on_detached},
        {"Debugger.paused", on_worker_paused},
        {"Inspector.targetCrashed", on_crash},
        {"Network.responseReceived", on_response},
        {"Page.javascriptDialogOpening", on_dialog},
        {"Tracing.tracingComplete", on_trace_end},
    };
    for (size_t i = 0; i < COUNT_OF(HANDLERS); i++) {
        if (strcmp(event->method, HANDLERS[i].method) == 0)
            return HANDLERS[i].handle(tab, event, err);
    }
    return true;
}

/* The size is fixed, as a canvas that fills the window would otherwise differ between runs. */
static json_t *empty_window(void)
{
    return json_pack("{s:s, s:b, s:i, s:i}", "url", "about:blank", "newWindow", true, "width", 1280,
                     "height", 800);
}

bool tab_open(struct tab *tab, struct error *err)
{
    struct devtools *devtools = &tab->devtools;
    *devtools = (struct devtools){.chrome = tab->chrome, .listener = on_event, .context = tab};
    buffer_print(&tab->script, "%s\n%s\n//# sourceURL=samegear-overlay.js",
                 (const char *)BROWSER_DRIVER, tab->overlay);
    if (tab->script.failed)
        return error_memory(err);
    return devtools_call(devtools, "", "Target.setAutoAttach", attaching(), NULL, err) &&
           devtools_call(devtools, "", "Target.createTarget", empty_window(), NULL, err) &&
           (*tab->session.text || error_set(err, "the browser opened no window; update it"));
}

void tab_free(struct tab *tab)
{
    devtools_free(&tab->devtools);
    buffer_free(&tab->script);
    json_decref(tab->trace_end);
}

static bool check_loaded(const struct tab *tab, const json_t *result, const char *shown,
                         struct error *err)
{
    const char *problem = reply_text(result, "errorText");
    if (tab->http_status >= 400)
        return error_input(err, "cannot load %.300s: the server answers %d; check the address",
                           shown, tab->http_status);
    return !*problem || error_input(err,
                                    "cannot load %.300s: %.100s; check the address, and that its "
                                    "server runs",
                                    shown, problem);
}

bool tab_navigate(struct tab *tab, const char *url, const char *shown, struct error *err)
{
    struct devtools *devtools = &tab->devtools;
    const char *session = tab->session.text;
    json_t *result = NULL;
    devtools_send(devtools, session, "Inspector.enable", NULL);
    /* Only to learn the status. Left on, it would slow every request of the page. */
    bool ok = devtools_call(devtools, session, "Network.enable", NULL, NULL, err) &&
              (devtools_call(devtools, session, "Page.navigate", json_pack("{s:s}", "url", url),
                             &result, err) ||
               error_at(err, "cannot load %.300s", shown)) &&
              devtools_call(devtools, session, "Network.disable", NULL, NULL, err) &&
              check_loaded(tab, result, shown, err);
    json_decref(result);
    return ok;
}

bool tab_poll(struct tab *tab, struct error *err)
{
    return devtools_poll(&tab->devtools, err);
}

bool tab_drive(struct tab *tab, struct painter *painter, const char *call, double *out,
               struct error *err)
{
    *out = NAN;
    if (painter->gone)
        return true;
    json_t *params = json_pack("{s:s+, s:I, s:b}", "expression", "samegearDriver.", call,
                               "contextId", painter->context, "awaitPromise", true);
    json_t *result;
    if (!devtools_call(&tab->devtools, painter->session.text, "Runtime.evaluate", params, &result,
                       err)) {
        painter->gone = err->kind == ERROR_NOT_FOUND;
        return painter->gone;
    }
    *out = reply_number(json_object_get(result, "result"), "value");
    const char *thrown = describe_exception(result);
    bool ok = !*thrown || error_set(err, "the overlay failed: %.*s", first_line(thrown), thrown);
    json_decref(result);
    return ok;
}
