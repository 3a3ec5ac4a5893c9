/* record_program: records one program as a run, from its launch to its end. It reads no flags and
 * prints no result, so any command can use it. Main thread only. */
#ifndef GEAR_RECORD_PROGRAM_H
#define GEAR_RECORD_PROGRAM_H
#include "clients/cli/launch/destination.h"
#include "clients/cli/launch/injection.h"
#include "clients/cli/launch/process.h"
#include "clients/cli/launch/sampling.h"
#include "common/fields.h"

struct program_recording {
    const char *const *argv; /* ends with NULL */
    const struct destination *destination;
    const struct run_settings *settings;
    struct printer *notes;

    /* Each of the rest may be zero. */
    struct sampling_choice sampling;
    const struct hook *hook;
    const char *swap; /* an absolute path */
    bool no_probes;
    bool no_git; /* for any samegear that it runs */
    int64_t length_ns;
    struct descriptors inherited;
    int output_fd;                   /* as in struct process_options */
    bool apart;                      /* likewise */
    const struct setting *variables; /* more for its environment; ends with a NULL key */

    /* The run's id. A run that is named here is kept even without samples, and is the caller's to
     * discard, whatever happens. */
    uint64_t run;
};

struct program_result {
    bool ran; /* the program was started; `end` is valid */
    struct process_end end;
    uint64_t run; /* after a success */
};

/* True if a run with samples is stored, however the program ended. A run without is discarded, and
 * the error says why it may have none. *out is filled after a failure too. */
bool record_program(const struct program_recording *recording, struct program_result *out,
                    struct error *err);

#endif
