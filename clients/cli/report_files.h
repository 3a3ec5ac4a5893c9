/* report_files: --markdown, --junit and --html. The daemon renders them, in the reply that holds
 * the verdict. Each file is written whole or not at all. */
#ifndef GEAR_REPORT_FILES_H
#define GEAR_REPORT_FILES_H
#include <jansson.h>

#include "clients/cli/command.h"
#include "clients/cli/output_file.h"

/* clang-format off */
#define REPORT_FLAGS                                                                               \
    {"markdown", "FILE", "also write a report for a pull request; - is stdout", 0},                \
    {"junit", "FILE", "also write a report as JUnit XML", 0},                                      \
    {"html", "FILE", "also write a report as one self-contained page", 0}
/* clang-format on */

enum report_kind {
    REPORT_MARKDOWN,
    REPORT_JUNIT,
    REPORT_HTML,
    REPORT_KINDS,
};

struct report_files {
    struct output_file files[REPORT_KINDS];
    bool due[REPORT_KINDS]; /* open, and not yet written */
    bool strict;
};

/* Call this first, so that a bad path costs no work. If a report goes to stdout, call->out becomes
 * stderr. Close it even after a failure. */
bool report_files_open(struct invocation *call, struct report_files *out, struct error *err);

/* Adds to the path of /compare or /check. A private daemon's reports get no links. */
void report_files_ask(const struct report_files *reports, struct buffer *path, bool is_private);

/* Has the reports call a run by this name, such as the path of its file. */
void report_files_label(const struct report_files *reports, struct buffer *path, const char *id,
                        const char *name);

/* Writes the reports in the reply, and takes them out of it. */
bool report_files_write(struct report_files *reports, json_t *reply, struct error *err);

/* Returns `ok`. If that is false, each report still due tells of *err, so that a CI job does not
 * publish an earlier run's report, or none. */
bool report_files_close(struct report_files *reports, bool ok, const struct error *err);

#endif
