#include "clients/cli/browser/record_page.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/browser/take.h"
#include "clients/cli/browser/tracing.h"
#include "clients/cli/interrupt.h"
#include "clients/cli/scratch.h"
#include "common/fields.h"
#include "common/system.h"
#include "common/units.h"

/* Starting the JavaScript profiler stalls the page. */
#define TRACE_SETTLING_NS (300 * NS_PER_MS)

/* A page that is refused an adapter may ask again with fewer demands. */
#define SECOND_ASKING_NS NS_PER_S

struct session {
    const struct page_recording *wanted;
    struct chrome chrome;
    struct tab tab;
    struct take *take;
    struct painter *painter; /* the one that is recorded */
    size_t rival_count;      /* others that drew */
    double mark_unix_ms;
    int trace_fd;
    bool has_trace, trace_overflowed, cut_short;
};

static bool on_batch(void *context, const char *batch, size_t size, struct error *err)
{
    struct session *session = context;
    return !session->painter || take_add(session->take, batch, size, err);
}

static bool follow(struct session *session, struct error *err)
{
    return interrupt_check(err) && tab_poll(&session->tab, err) &&
           (!session->tab.closed || error_set(err, "the window was closed before recording began"));
}

static bool follow_for(struct session *session, int64_t length_ns, struct error *err)
{
    for (int64_t end_ns = system_monotonic_ns() + length_ns; system_monotonic_ns() < end_ns;) {
        if (!follow(session, err))
            return false;
    }
    return true;
}

static bool is_drawing(const struct tab *tab)
{
    for (size_t i = 0; i < tab->painter_count; i++) {
        if (!tab->painters[i].gone)
            return true;
    }
    return false;
}

static bool check_adapter(struct session *session, struct error *err)
{
    const struct tab *tab = &session->tab;
    bool software = session->wanted->chrome.software;
    if (tab->insecure)
        return error_input(err,
                           "browsers offer WebGPU only to https and loopback pages, and %.300s is "
                           "neither; serve it from 127.0.0.1",
                           session->wanted->title);
    if (tab->adapter == ADAPTER_NONE && !follow_for(session, SECOND_ASKING_NS, err))
        return false;
    if (tab->adapter == ADAPTER_NONE && software)
        return error_set(err, "the browser has no WebGPU adapter, not even SwiftShader; choose "
                              "another with --chrome");
    if (tab->adapter == ADAPTER_NONE || (tab->adapter == ADAPTER_SOFTWARE && !software))
        return error_set(err, "the browser found no GPU for WebGPU; see chrome://gpu for the "
                              "cause, or add --software to draw on the CPU");
    return true;
}

static const char *advice_for_idle(const char *url)
{
    return strncmp(url, "file:", strlen("file:")) == 0
               ? "if it loads modules, serve it over HTTP, and if it needs longer, raise --timeout"
               : "if it needs longer, raise --timeout";
}

static bool fail_as_idle(const struct session *session, struct error *err)
{
    const struct tab *tab = &session->tab;
    return error_input(err, "%.300s %s within %s; %s%s", session->wanted->title,
                       tab->adapter ? "submitted no work to WebGPU" : "did not use WebGPU",
                       duration_text((double)session->wanted->patience_ns).text,
                       *tab->exception ? "it threw " : advice_for_idle(session->wanted->url),
                       tab->exception);
}

static bool await_drawing(struct session *session, int64_t deadline_ns, struct error *err)
{
    while (check_adapter(session, err)) {
        if (is_drawing(&session->tab))
            return true;
        if (system_monotonic_ns() > deadline_ns)
            return fail_as_idle(session, err);
        if (!follow(session, err))
            return false;
    }
    return false;
}

/* Each frame and worker counts frames in its own way, so a run can hold only one of them. */
static bool choose_painter(struct session *session, struct error *err)
{
    struct tab *tab = &session->tab;
    double most = 0, submits;
    size_t count = 0;
    for (struct painter *at = tab->painters; at < tab->painters + tab->painter_count; at++) {
        if (!tab_drive(tab, at, "submits()", &submits, err))
            return false;
        count += !at->gone;
        session->painter = submits > most ? at : session->painter;
        most = fmax(most, submits);
    }
    session->rival_count = count > 0 ? count - 1 : 0;
    return true;
}

/* A page may draw a little and then move on to another, which starts the wait again. */
static bool warm_up(struct session *session, struct error *err)
{
    const struct page_recording *wanted = session->wanted;
    int64_t deadline_ns = system_monotonic_ns() + wanted->patience_ns;
    while (!session->painter) {
        if (!await_drawing(session, deadline_ns, err) ||
            !follow_for(session, wanted->warmup_ns, err) || !choose_painter(session, err))
            return false;
    }
    return !wanted->trace ||
           (tracing_start(&session->tab, err) && follow_for(session, TRACE_SETTLING_NS, err));
}

static void announce(const struct page_recording *wanted)
{
    if (wanted->length_ns)
        print_paragraph(wanted->notes, STYLE_DIM, "", "Recording for %s. Ctrl-C ends it sooner.",
                        duration_text((double)wanted->length_ns).text);
    else
        print_paragraph(wanted->notes, STYLE_DIM, "", "Recording. To end it, press Ctrl-C%s.",
                        wanted->chrome.headless || wanted->trace ? "" : " or close the window");
}

static bool record(struct session *session, struct error *err)
{
    struct tab *tab = &session->tab;
    int64_t length_ns = session->wanted->length_ns;
    if (!tab_drive(tab, session->painter, "start('" IMPORT_HOST_MARK "')", &session->mark_unix_ms,
                   err))
        return false;
    /* With the empty page still behind it, a page could not close its own window. */
    devtools_send(&tab->devtools, tab->session.text, "Page.resetNavigationHistory", NULL);
    announce(session->wanted);
    int64_t end_ns = length_ns ? system_monotonic_ns() + length_ns : INT64_MAX;
    while (!interrupt_came() && !session->painter->gone && system_monotonic_ns() < end_ns) {
        if (!tab_poll(tab, err))
            return false;
    }
    interrupt_take_ctrl_c();
    double nothing;
    bool ok = interrupt_check(err) && tab_drive(tab, session->painter, "stop()", &nothing, err);
    session->cut_short = session->painter->gone && (length_ns || !tab->closed);
    return ok;
}

static bool fetch_trace(struct session *session, struct error *err)
{
    print_paragraph(session->wanted->notes, STYLE_DIM, "", "Reading the browser's trace.");
    return scratch_file(&session->trace_fd, err) &&
           tracing_finish(&session->tab, session->trace_fd, &session->trace_overflowed, err);
}

static bool use_browser(struct session *session, struct error *err)
{
    const struct page_recording *wanted = session->wanted;
    session->tab = (struct tab){.chrome = &session->chrome,
                                .overlay = wanted->overlay,
                                .on_batch = on_batch,
                                .context = session};
    bool ok = chrome_open(&wanted->chrome, &session->chrome, err) && tab_open(&session->tab, err) &&
              tab_navigate(&session->tab, wanted->url, wanted->title, err) &&
              warm_up(session, err) && record(session, err) &&
              (!wanted->trace || fetch_trace(session, err));
    session->has_trace = session->tab.trace_end != NULL;
    chrome_close(&session->chrome);
    tab_free(&session->tab);
    return ok;
}

static bool write_warnings(const struct session *session, struct error *err)
{
    const struct {
        bool applies;
        const char *text;
    } warnings[] = {
        {session->cut_short, "The recording ended early: the page was closed or reloaded."},
        {session->rival_count > 0, "Several frames or workers of the page use WebGPU. Only the one "
                                   "that submitted most often was recorded."},
        {session->wanted->trace && !session->has_trace,
         "The browser gave no trace after its window closed. End a traced recording with Ctrl-C or "
         "--seconds."},
        {session->trace_overflowed, "The browser's trace filled its buffer, so later frames lack "
                                    "it. Record for a shorter time."},
    };
    for (size_t i = 0; i < COUNT_OF(warnings); i++) {
        if (warnings[i].applies && !take_write_warning(session->take, warnings[i].text, err))
            return false;
    }
    return true;
}

/* Tracing slows the page, and a headless browser presents nothing, so neither compares fairly with
 * a run that was recorded the other way. */
static bool write_conditions(const struct session *session, struct error *err)
{
    const struct page_recording *wanted = session->wanted;
    struct take *take = session->take;
    return take_write_field(take, FIELD_CONDITION_PREFIX "trace", wanted->trace ? "on" : "off",
                            err) &&
           take_write_field(take, FIELD_CONDITION_PREFIX "window",
                            wanted->chrome.headless ? "headless" : "shown", err);
}

static bool write_run(struct session *session, int fd, struct error *err)
{
    struct take *take = session->take;
    return take_write(take, fd, err) &&
           take_write_field(take, field_name(FIELD_TITLE), session->wanted->title, err) &&
           write_conditions(session, err) && write_warnings(session, err) &&
           (!session->has_trace ||
            take_write_trace(take, session->trace_fd, llround(session->mark_unix_ms * NS_PER_MS),
                             err) ||
            error_at(err, "the browser's trace")) &&
           take_finish(take, err);
}

bool record_page(const struct page_recording *recording, int fd, struct error *err)
{
    struct session session = {.wanted = recording, .trace_fd = -1};
    bool ok =
        take_open(&session.take, err) && use_browser(&session, err) && write_run(&session, fd, err);
    if (session.trace_fd >= 0)
        close(session.trace_fd);
    take_close(session.take);
    return ok;
}
