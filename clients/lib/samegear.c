#include "clients/lib/samegear.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/lib/mark.h"
#include "clients/lib/run.h"
#include "clients/lib/sender.h"
#include "clients/lib/transport.h"
#include "common/fields.h"
#include "common/system.h"
#include "common/utf8.h"

enum {
    DEFAULT_BUFFER_BYTES = 16 << 20,
    LEAST_BUFFER_BYTES = 64 << 10,
    MOST_BUFFER_BYTES = 1 << 30,
    DEFAULT_CLOSE_TIMEOUT_MS = 2000,
};

#ifdef __ELF__
static const struct mark MARK __attribute__((section(".note.samegear"), aligned(4), used)) =
    MARK_VALUE;
#endif

struct gear_run {
    struct queue *queue;
    struct catalog *catalog;
    struct sender *sender;
    struct run_id id;
    pid_t process;
};

/* A forked child has no sender, and its copies of the locks may be held for ever. */
static bool is_usable(const struct gear_run *run)
{
    return run && run->process == getpid();
}

static const char *setting(const char *given, const char *variable)
{
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : NULL;
}

static void set_first_fields(struct catalog *catalog, const struct gear_options *options)
{
    const char *given[FIELD_COUNT] = {
        [FIELD_PROJECT] = options->project,
        [FIELD_BENCHMARK] = options->benchmark,
        [FIELD_VARIANT] = options->variant,
        [FIELD_GPU] = options->gpu,
    };
    for (enum field field = 0; field < FIELD_COUNT; field++)
        catalog_set(catalog, field_name(field), setting(given[field], field_variable(field)));
}

static uint64_t choose_id(struct catalog *catalog, const char *text)
{
    uint64_t id;
    if (text && wire_id_parse(text, &id))
        return id;
    if (text) {
        struct error err;
        error_format(&err, ERROR_INPUT,
                     "\"%.80s\" is not a run's id of 16 hex digits, so a new run was made", text);
        catalog_complain(catalog, err.message);
    }
    return system_random_id();
}

static int choose_close_timeout_ms(struct catalog *catalog, int given_ms)
{
    const char *text = setting(NULL, "SAMEGEAR_CLOSE_TIMEOUT_MS");
    if (given_ms || !text)
        return given_ms ? given_ms : DEFAULT_CLOSE_TIMEOUT_MS;
    char *end;
    long long ms = strtoll(text, &end, 10);
    if (!*end && ms > 0 && ms <= INT_MAX)
        return (int)ms;
    struct error err;
    error_format(&err, ERROR_INPUT,
                 "SAMEGEAR_CLOSE_TIMEOUT_MS is \"%.80s\"; use a whole number from 1 to %d", text,
                 INT_MAX);
    catalog_complain(catalog, err.message);
    return DEFAULT_CLOSE_TIMEOUT_MS;
}

/* Half holds entries as they were recorded, and half holds batches. */
static size_t half_of_buffer(const struct gear_options *options)
{
    size_t bytes = options->buffer_bytes ? options->buffer_bytes : DEFAULT_BUFFER_BYTES;
    if (bytes < LEAST_BUFFER_BYTES)
        bytes = LEAST_BUFFER_BYTES;
    return (bytes < MOST_BUFFER_BYTES ? bytes : MOST_BUFFER_BYTES) / 2;
}

static bool start(struct gear_run *run, const struct gear_options *options)
{
    struct pump_options pump = {.queue_capacity = half_of_buffer(options) / sizeof(struct entry)};
    pump.origin_ns = options->clock ? options->clock() : gear_now();
    pump.origin_unix_ns = system_unix_ns();
    pump.queue = run->queue = queue_new(pump.queue_capacity);
    pump.catalog = run->catalog = catalog_new();
    if (!run->queue || !run->catalog)
        return false;
    pump.run = choose_id(run->catalog, setting(options->run_id, "SAMEGEAR_RUN"));
    run->id = wire_id_text(pump.run);
    set_first_fields(run->catalog, options);

    char usual[TRANSPORT_ENDPOINT_BYTES];
    transport_default_endpoint(run->id.text, usual);
    const char *endpoint = setting(options->endpoint, "SAMEGEAR_ENDPOINT");
    run->sender = sender_start(&(struct sender_options){
        .endpoint = endpoint ? endpoint : usual,
        .key = options->key,
        .window_bytes = half_of_buffer(options),
        .close_timeout_ms = choose_close_timeout_ms(run->catalog, options->close_timeout_ms),
        .pump = pump,
    });
    return run->sender != NULL;
}

static void free_run(struct gear_run *run)
{
    catalog_free(run->catalog);
    queue_free(run->queue);
    free(run);
}

struct gear_run *gear_open(const struct gear_options *options)
{
    struct gear_run *run = calloc(1, sizeof *run);
    if (!run)
        return NULL;
    run->process = getpid();
    if (start(run, options ? options : &(struct gear_options){0}))
        return run;
    free_run(run);
    return NULL;
}

static struct gear_stats make_stats(struct gear_run *run, const struct sender_report *report)
{
    struct queue_counts counts = queue_counts(run->queue);
    struct gear_stats stats = {
        .recorded = counts.pushed + counts.dropped,
        .stored = report->progress.stored,
        .lost = counts.dropped + report->progress.rejected,
        .connected = report->progress.connected && !report->stopped,
    };
    if (report->stopped)
        stats.lost = stats.recorded - stats.stored;

    const char *error = report->failure.message;
    if (!*error)
        error = report->progress.delay.text;
    if (!*error && counts.dropped)
        error = "samples were dropped while the buffer was full; raise buffer_bytes";
    if (*error)
        utf8_repair(error, strlen(error), stats.error, sizeof stats.error - 1);
    else
        catalog_first_complaint(run->catalog, stats.error, sizeof stats.error);
    return stats;
}

void gear_read_stats(struct gear_run *run, struct gear_stats *stats)
{
    if (!stats)
        return;
    if (!is_usable(run)) {
        *stats = (struct gear_stats){.error = "the run was not opened by this process"};
        return;
    }
    struct sender_report report;
    sender_report(run->sender, &report);
    *stats = make_stats(run, &report);
}

bool gear_close(struct gear_run *run, struct gear_stats *stats)
{
    if (!is_usable(run)) {
        gear_read_stats(run, stats);
        return false;
    }
    struct sender_report report;
    sender_finish(run->sender, &report);
    struct gear_stats last = make_stats(run, &report);
    if (stats)
        *stats = last;
    free_run(run);
    return report.progress.ended && last.lost == 0;
}

int run_close_timeout_ms(const struct gear_run *run)
{
    return sender_close_timeout_ms(run->sender);
}

bool gear_flush(struct gear_run *run, int timeout_ms)
{
    return is_usable(run) && sender_flush(run->sender, timeout_ms);
}

const char *gear_id(const struct gear_run *run)
{
    return run ? run->id.text : "";
}

int64_t gear_now(void)
{
    return system_monotonic_ns();
}

void gear_set(struct gear_run *run, const char *key, const char *value)
{
    if (is_usable(run))
        catalog_set(run->catalog, key, value);
}

void gear_warn(struct gear_run *run, const char *text)
{
    if (is_usable(run))
        catalog_warn(run->catalog, text);
}

gear_series gear_name(struct gear_run *run, const struct gear_series_options *options)
{
    return is_usable(run) ? catalog_name(run->catalog, options) : GEAR_UNNAMED;
}

void gear_shader(struct gear_run *run, gear_series series,
                 const struct gear_shader_options *options)
{
    if (is_usable(run))
        catalog_shader(run->catalog, series, options);
}

/* Nothing is checked on the host's threads. The sender does that. */
void gear_span(struct gear_run *run, gear_series series, int64_t frame, int64_t start_ns,
               int64_t duration_ns)
{
    struct entry_label label = {series, ENTRY_SPAN, GEAR_NO_ARM};
    if (run)
        queue_push(run->queue, label, frame, start_ns, duration_ns);
}

void gear_record(struct gear_run *run, gear_series series, int64_t frame, int64_t start_ns,
                 int64_t duration_ns, enum gear_arm arm)
{
    uint16_t narrow_arm = (unsigned)arm < UINT16_MAX ? (uint16_t)arm : UINT16_MAX;
    struct entry_label label = {series, ENTRY_SPAN, narrow_arm};
    if (run)
        queue_push(run->queue, label, frame, start_ns, duration_ns);
}

void gear_frame(struct gear_run *run, int64_t frame, int64_t start_ns, int64_t duration_ns)
{
    struct entry_label label = {.type = ENTRY_FRAME};
    if (run)
        queue_push(run->queue, label, frame, start_ns, duration_ns);
}

void gear_state(struct gear_run *run, enum gear_state_field field, int64_t time_ns, double value)
{
    struct entry entry = {.label = {(uint32_t)field, ENTRY_READING, GEAR_NO_ARM}, .value = value};
    if (run)
        queue_push(run->queue, entry.label, GEAR_NO_FRAME, time_ns, entry.duration_ns);
}
