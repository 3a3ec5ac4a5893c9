#include <limits.h>
#include <unistd.h>

#include "clients/cli/doctor/checks.h"
#include "clients/cli/launch/injection.h"
#include "clients/cli/launch/record_program.h"
#include "clients/cli/reply.h"
#include "clients/cli/scratch.h"
#include "clients/metal/selftest/selftest.h"
#include "common/units.h"

#define LENGTH_NS (60 * NS_PER_S)
#define BUFFER_TOLERANCE 0.01   /* the hook and the program read the same two stamps */
#define LEAST_ENCODER_SHARE 0.1 /* of their buffers; a wrong time base is out by a factor of 41 */
#define MOST_ENCODER_SHARE 1.1

struct trial {
    struct scratch_daemon daemon;
    struct program_result result;
    char output[4096]; /* the end of what the self-test printed */
    json_t *account;   /* its own figures */
    json_t *run;       /* what the hook delivered */
};

struct tally {
    double count, total_ns;
};

static void read_output(int fd, struct trial *trial)
{
    off_t size = lseek(fd, 0, SEEK_END), most = sizeof trial->output - 1;
    ssize_t got = pread(fd, trial->output, (size_t)most, size > most ? size - most : 0);
    while (got > 0 && trial->output[got - 1] == '\n')
        got--;
    trial->output[got > 0 ? got : 0] = '\0';
    const char *account = strstr(trial->output, SELFTEST_ACCOUNT_OPENING);
    trial->account = account ? json_loads(account, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
}

static bool record_selftest(const struct hook *hook, struct printer *notes, struct trial *trial,
                            struct error *err)
{
    char program[PATH_MAX];
    struct destination destination = {0};
    struct program_recording recording = {.argv = (const char *const[]){program, NULL},
                                          .destination = &destination,
                                          .settings = &(struct run_settings){0},
                                          .notes = notes,
                                          .sampling = {.sampler = "none"},
                                          .hook = hook,
                                          .length_ns = LENGTH_NS};
    if (!child_find_sibling(SELFTEST_PROGRAM, program, sizeof program, err) ||
        !scratch_daemon_open(&trial->daemon, err) || !scratch_file(&recording.output_fd, err))
        return false;
    struct api *api = trial->daemon.api;
    bool ok = destination_open_daemon(api, &destination, err) &&
              record_program(&recording, &trial->result, err) &&
              api_get_run(api, wire_id_text(trial->result.run).text, &trial->run, err);
    read_output(recording.output_fd, trial);
    close(recording.output_fd);
    destination_close(&destination);
    return ok;
}

static struct tally tally_of(const json_t *run, const char *name)
{
    const json_t *list = json_object_get(run, "series");
    struct tally tally = {0};
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *series = json_array_get(list, i);
        if (reply_says(series, "name", name) && reply_number(series, "total_ns") > 0) {
            tally.count += reply_number(series, "count");
            tally.total_ns += reply_number(series, "total_ns");
        }
    }
    return tally;
}

static void judge_buffers(struct checkup *checkup, const struct trial *trial)
{
    struct tally seen = tally_of(trial->run, SELFTEST_BUFFER_LABEL);
    double own_ns = reply_number(trial->account, "total_ns");
    const char *gpu = reply_text(json_object_get(trial->run, "device"), "gpu");
    if (seen.count == SELFTEST_BUFFERS && fabs(seen.total_ns - own_ns) <= BUFFER_TOLERANCE * own_ns)
        checkup_add(checkup, "metal buffers", CHECK_OK,
                    "%s: %d command buffers of %s each, as the program itself measured", gpu,
                    SELFTEST_BUFFERS, duration_text(seen.total_ns / seen.count).text);
    else
        checkup_add(checkup, "metal buffers", CHECK_FAILED,
                    "%s: the program ran %d command buffers in %s, but the hook gave %.0f in %s. "
                    "Do not trust `record` here: record with xctrace, and please report this",
                    gpu, SELFTEST_BUFFERS, duration_text(own_ns).text, seen.count,
                    duration_text(seen.total_ns).text);
}

static void judge_encoders(struct checkup *checkup, const struct trial *trial)
{
    struct tally seen = tally_of(trial->run, SELFTEST_ENCODER_LABEL);
    double buffer_ns = reply_number(trial->account, "total_ns") / SELFTEST_BUFFERS;
    double encoder_ns = seen.count > 0 ? seen.total_ns / seen.count : 0;
    if (seen.count == 0 && !reply_is_true(trial->account, "has_counters"))
        checkup_add(checkup, "metal encoders", CHECK_ABSENT,
                    "this GPU has no counters at stage boundaries, so only whole command buffers "
                    "are timed; give a pass a buffer of its own to time it");
    else if (seen.count == SELFTEST_BUFFERS && encoder_ns >= LEAST_ENCODER_SHARE * buffer_ns &&
             encoder_ns <= MOST_ENCODER_SHARE * buffer_ns)
        checkup_add(checkup, "metal encoders", CHECK_OK,
                    "%d encoders of %s each, within their buffers", SELFTEST_BUFFERS,
                    duration_text(encoder_ns).text);
    else
        checkup_add(checkup, "metal encoders", CHECK_FAILED,
                    "%.0f of %d encoders were timed, at %s each in buffers of %s. Rely on the "
                    "times of command buffers, or record with xctrace",
                    seen.count, SELFTEST_BUFFERS, duration_text(encoder_ns).text,
                    duration_text(buffer_ns).text);
}

/* True if the self-test did not run to its end, which it then reports. */
static bool judge_ending(struct checkup *checkup, const struct trial *trial)
{
    const struct process_end *end = &trial->result.end;
    if (end->exit_status == SELFTEST_NO_DEVICE)
        checkup_add(checkup, "metal", CHECK_ABSENT, "this machine has no Metal device");
    else if (end->timed_out)
        checkup_add(checkup, "metal", CHECK_FAILED, "the self-test did not end within %s",
                    duration_text(LENGTH_NS).text);
    else if (end->signal_number || end->exit_status || !trial->account)
        checkup_add(checkup, "metal", CHECK_FAILED,
                    "the self-test ended with %s %d. If " SELFTEST_PROGRAM " works alone, the hook "
                    "is at fault: please report this. It printed: %.1000s",
                    end->signal_number ? "signal" : "status",
                    end->signal_number ? end->signal_number : end->exit_status, trial->output);
    else
        return false;
    return true;
}

static void try_hook(struct checkup *checkup, const struct hook *hook, struct printer *notes)
{
    struct trial trial = {0};
    struct error err;
    bool recorded = record_selftest(hook, notes, &trial, &err);
    bool broke_off = trial.result.ran && judge_ending(checkup, &trial);
    if (!broke_off && recorded) {
        judge_buffers(checkup, &trial);
        judge_encoders(checkup, &trial);
    } else if (!broke_off) {
        checkup_add(checkup, "metal", CHECK_FAILED, "%s", err.message);
    }
    json_decref(trial.account);
    json_decref(trial.run);
    scratch_daemon_close(&trial.daemon);
}

void check_metal(struct checkup *checkup, const struct hook *hook, struct printer *notes)
{
    checkup_add(checkup, "hook", CHECK_OK, "%s, through %s", hook->library.bytes,
                injection_method()->variable);
    try_hook(checkup, hook, notes);
}
