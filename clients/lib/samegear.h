/* samegear.h: record GPU timings from any program, and send them to the samegear daemon.
 *
 *     struct gear_run *run = gear_open(&(struct gear_options){.benchmark = "sponza"});
 *     gear_series lighting = gear_name(run, &(struct gear_series_options){.name = "lighting"});
 *     gear_span(run, lighting, frame, start_ns, duration_ns);     (each frame, from any thread)
 *     gear_close(run, NULL);
 *
 * Link with -lsamegear. The library never prints, exits or raises a signal in its host.
 *
 * Threads.  Any thread may make any call. gear_span, gear_record, gear_frame and gear_state never
 *           wait, allocate or make a system call, so they are safe even in a signal handler. When
 *           the buffer is full they drop the sample, and the run shows that count as `lost`.
 *           The other calls put off signals while they hold a lock.
 * Daemon.   It need not be running. A background thread keeps what it can, within a bound, until
 *           the daemon has it on disk, and resends after a restart without making duplicates.
 * Failure.  Every call accepts a NULL run and then does nothing, as it does in a forked child.
 *           A bad value costs only itself, and leaves a warning on the run and in gear_stats.
 * Text.     UTF-8, copied during the call, and cut at 4,096 bytes. NULL means not given.
 * Options.  Zero always selects the default. Leave the `reserved` members zero: later releases
 *           put new options there, so programs keep working without being rebuilt.
 */
#ifndef SAMEGEAR_H
#define SAMEGEAR_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define GEAR_API __attribute__((visibility("default")))
#else
#define GEAR_API
#endif

/* ---- Runs ---- */

struct gear_run;

/* A field that is NULL here is read from the environment, as are the other named fields that
 * gear_set takes: SAMEGEAR_PROJECT, SAMEGEAR_COMMIT and so on. */
struct gear_options {
    const char *project;   /* "default" */
    const char *benchmark; /* "default"; only runs of one benchmark compare */
    const char *variant;   /* such as "baseline" or "modified" */
    const char *gpu;       /* only runs of one device compare; it may be set later */

    /* A ZeroMQ endpoint, or "file:run.gear" to add the run to a file for `samegear import`.
     * SAMEGEAR_ENDPOINT, else tcp://127.0.0.1:4328. A build without libzmq takes only files, and
     * its default is samegear-ID.gear in the working folder, or on iOS in the app's Documents.
     * A shared daemon's is tcp://KEY@HOST:PORT, as `samegear key endpoint` prints it. */
    const char *endpoint;

    /* Your own secret for a shared daemon, "gearkey_..."; borrowed during gear_open only.
     * SAMEGEAR_KEY, else what is in the file that SAMEGEAR_KEY_FILE names. */
    const char *key;

    /* Adds to the run with this id, as a clock sampler does beside a renderer.
     * SAMEGEAR_RUN, else a new run. */
    const char *run_id;

    /* The clock that your timestamps are on, in nanoseconds. It is read once, in gear_open, to
     * mark the run's start. The default is gear_now. */
    int64_t (*clock)(void);

    size_t buffer_bytes; /* kept for the daemon while it is slow or away: 16 MiB */

    /* The longest that gear_close waits for a daemon. SAMEGEAR_CLOSE_TIMEOUT_MS, else 2,000. */
    int close_timeout_ms;

    uint64_t reserved[8];
};

struct gear_stats {
    uint64_t recorded; /* samples and readings given to the library */
    uint64_t stored;   /* of those, on the daemon's disk or written to the file */
    uint64_t lost;     /* dropped; after gear_close, all that is not known to be stored */
    bool connected;
    char error[256]; /* the worst thing that went wrong, or "" */
    uint64_t reserved[8];
};

/* `options` may be NULL. Returns NULL only when out of memory, threads or descriptors. */
GEAR_API struct gear_run *gear_open(const struct gear_options *options);

/* Sends the rest, ends the run and frees it. If no daemon listens it returns at once. No other
 * thread may still use the run. True if everything was stored. `stats` may be NULL.
 * A program may exit without it, and leaves an `interrupted` run that lacks its last moment. */
GEAR_API bool gear_close(struct gear_run *run, struct gear_stats *stats);

/* Waits, even for an absent daemon, until all that was recorded before the call is stored or
 * counted as lost. False if time ran out first, or if nothing more can be stored. */
GEAR_API bool gear_flush(struct gear_run *run, int timeout_ms);

GEAR_API const char *gear_id(const struct gear_run *run); /* 16 hex digits, until gear_close */
GEAR_API void gear_read_stats(struct gear_run *run, struct gear_stats *stats);
GEAR_API int64_t gear_now(void); /* CLOCK_MONOTONIC, in nanoseconds */

/* Describes the run, at any time. Keys: project, benchmark, title, variant, branch, commit, dirty,
 * parent_commit, committed_at, timing, gpu, machine, host, os, driver, api, browser, notes,
 * budget_ns, config; "tag", which adds one; and "condition.NAME", for what must be equal in a fair
 * comparison, such as the resolution. */
GEAR_API void gear_set(struct gear_run *run, const char *key, const char *value);

/* Shows a message with the run, such as "counters ran out, so only buffers were timed". */
GEAR_API void gear_warn(struct gear_run *run, const char *text);

/* ---- Series ---- */

typedef uint32_t gear_series;

/* What gear_name gives when it fails. It needs no check: its samples count as lost, and series
 * nested in it fail too. */
#define GEAR_UNNAMED UINT32_MAX

enum gear_kind {
    GEAR_PASS,
    GEAR_COMMAND_BUFFER,
    GEAR_GROUP, /* a debug group */
    GEAR_DRAW,  /* also a dispatch or a kernel */
    GEAR_PROBE, /* a fixed shader whose time shows the GPU's state; left out of totals */
    GEAR_FRAME,
    GEAR_CPU,
    GEAR_COMPILE,
    GEAR_JS,
};

struct gear_series_options {
    const char *name; /* required */
    enum gear_kind kind;
    gear_series parent;  /* what it is nested in, or 0 */
    const char *track;   /* a queue or a thread; the default is the parent's */
    bool own_clock;      /* its starts are on a GPU clock that cannot be tied to the run's */
    bool not_measurable; /* it runs, but the API cannot time it */
    uint64_t reserved[4];
};

/* Names a series. The same name, kind, parent and track give the same handle again. It takes a
 * short lock and may allocate, so keep the handle. */
GEAR_API gear_series gear_name(struct gear_run *run, const struct gear_series_options *options);

enum gear_arm {
    GEAR_NO_ARM,   /* the run is not interleaved */
    GEAR_BASELINE, /* in a run that alternates two shaders */
    GEAR_MODIFIED,
};

struct gear_shader_options {
    const char *name;     /* required; one name for one source */
    const char *language; /* "msl", "wgsl", "glsl", ... */
    const char *source;   /* up to 768 KiB; lets the dashboard show what changed */
    const char *hash;
    enum gear_arm arm;
    uint64_t reserved[4];
};

/* Says that the series runs this shader. */
GEAR_API void gear_shader(struct gear_run *run, gear_series series,
                          const struct gear_shader_options *options);

/* ---- Recording ---- */

#define GEAR_NO_FRAME INT64_C(-1) /* in a series that never has one, each sample is a frame */
#define GEAR_NO_START INT64_MIN
#define GEAR_LOST INT64_C(-1) /* a duration: the work ran, but its reading is missing */

/* One execution of a series. An impossible duration, such as a negative one from a counter that
 * was reset, is kept as GEAR_LOST. Samples may be recorded late and in any order. */
GEAR_API void gear_span(struct gear_run *run, gear_series series, int64_t frame, int64_t start_ns,
                        int64_t duration_ns);

/* The same, for a run that alternates a baseline and a modified shader. Choose A B B A or B A A B
 * at random for each four frames, and give every span of a frame that frame's arm. */
GEAR_API void gear_record(struct gear_run *run, gear_series series, int64_t frame, int64_t start_ns,
                          int64_t duration_ns, enum gear_arm arm);

/* One frame, from its start to the start of the next. */
GEAR_API void gear_frame(struct gear_run *run, int64_t frame, int64_t start_ns,
                         int64_t duration_ns);

enum gear_state_field {
    GEAR_LEVEL,  /* 0 minimum, 1 medium, 2 maximum */
    GEAR_LOCKED, /* 1 if the level or the clock is pinned */
    GEAR_CLOCK_MHZ,
    GEAR_MEMORY_MHZ,
    GEAR_THERMAL, /* 0 nominal, 1 fair, 2 serious, 3 critical */
    GEAR_TEMPERATURE_C,
    GEAR_POWER_W,
    GEAR_LOW_POWER, /* 0 or 1 */
    GEAR_THROTTLE,  /* 0 none, 1 power, 2 thermal, 3 other */
};

/* A reading of the GPU's state, which holds until the next of that field. NAN means unknown. */
GEAR_API void gear_state(struct gear_run *run, enum gear_state_field field, int64_t time_ns,
                         double value);

#ifdef __cplusplus
}
#endif
#endif
