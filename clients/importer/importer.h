/* importer: turns a file that people already have into the batches of one new run. It recognises
 * the format by content, opens no socket, and keeps no global state. */
#ifndef GEAR_IMPORTER_H
#define GEAR_IMPORTER_H
#include "common/batcher.h"
#include "common/error.h"

/* One flag or query parameter: a run field as in fields.h, which overrides the file's own;
 * "started_at"; "into", the id of a run that gets the file's state readings instead; or one of
 * importer_option_at. A later setting of a key wins. */
struct import_setting {
    const char *key, *value;
};

/* "default.commit" and the like describe the checkout. Each sets a field that neither the file nor
 * a setting names, and all are dropped if those name another commit, or the file another branch. */
#define IMPORT_DEFAULT_PREFIX "default."

/* The field's name in such a key, or NULL. */
const char *importer_default_field(const char *key);

struct import_option {
    const char *key;
    const char *value_name; /* "UNIT"; NULL for a switch, whose value is "true" or "false" */
    const char *help;
};

/* The settings that steer reading, such as "unit", for --help. NULL past the last. */
const struct import_option *importer_option_at(size_t index);

/* The name of the performance.mark that ties a browser's trace to its host. */
#define IMPORT_HOST_MARK "samegear: recording"

struct import_frame {
    int64_t number, start_ns, end_ns;
};

/* A run that was recorded together with a browser's trace. The trace takes its clock and its
 * frames, leaves out what lies outside them, and keeps the page that made the mark. */
struct import_host {
    int64_t mark_ns;                   /* when IMPORT_HOST_MARK was made, on the run's clock */
    const struct import_frame *frames; /* at least one, in order of time */
    size_t frame_count;
};

struct import_request {
    int fd;           /* read to its end; may be a pipe */
    const char *name; /* the file's name, for the default title; may be NULL */
    const struct import_setting *settings;
    size_t setting_count;
    const struct import_host *host; /* usually NULL */

    uint64_t run; /* the new run's id */
    batch_sink *sink;
    void (*progress)(void *context, int64_t bytes_read); /* may be NULL */
    void *context;
};

/* Every batch carries WIRE_IMPORT. The last one ends the run: as discarded on failure, if any
 * were sent before. When the sink fails, the caller knows the cause better than *err does. */
bool importer_run(const struct import_request *request, struct error *err);

#endif
