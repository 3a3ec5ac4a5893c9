#include "clients/cli/doctor/trial.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "common/units.h"

#define LENGTH_NS (60 * NS_PER_S)

static void read_output(int fd, struct trial *trial)
{
    off_t size = lseek(fd, 0, SEEK_END), most = sizeof trial->output - 1;
    ssize_t got = pread(fd, trial->output, (size_t)most, size > most ? size - most : 0);
    while (got > 0 && trial->output[got - 1] == '\n')
        got--;
    trial->output[got > 0 ? got : 0] = '\0';
}

static bool record(struct trial *trial, const char *const *argv, struct error *err)
{
    struct destination destination = {0};
    struct program_recording recording = {.argv = argv,
                                          .destination = &destination,
                                          .settings = &(struct run_settings){0},
                                          .notes = trial->notes,
                                          .sampling = {.sampler = "none"},
                                          .hook = trial->hook,
                                          .no_probes = trial->no_probes,
                                          .length_ns = LENGTH_NS};
    if (!scratch_file(&recording.output_fd, err))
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

bool trial_record(struct trial *trial, const char **argv, struct error *err)
{
    char path[PATH_MAX];
    const char *name = argv[0];
    json_decref(trial->run);
    trial->run = NULL;
    trial->result = (struct program_result){0};
    snprintf(trial->program, sizeof trial->program, "%s", name);
    if (!child_find_sibling(name, path, sizeof path, err) ||
        !(trial->daemon.api || scratch_daemon_open(&trial->daemon, err)))
        return false;
    argv[0] = path;
    bool ok = record(trial, argv, err);
    argv[0] = name;
    return ok;
}

void trial_close(struct trial *trial)
{
    json_decref(trial->run);
    scratch_daemon_close(&trial->daemon);
}

json_t *trial_account(const struct trial *trial, const char *opening)
{
    const char *account = strstr(trial->output, opening);
    return account ? json_loads(account, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
}

bool trial_ended_well(const struct trial *trial)
{
    const struct process_end *end = &trial->result.end;
    return !end->timed_out && !end->signal_number && !end->exit_status;
}

void trial_report_ending(const struct trial *trial, struct checkup *checkup, const char *name)
{
    const struct process_end *end = &trial->result.end;
    if (end->timed_out)
        checkup_add(checkup, name, CHECK_FAILED, "%s did not end within %s", trial->program,
                    duration_text(LENGTH_NS).text);
    else
        checkup_add(checkup, name, CHECK_FAILED,
                    "%s ended with %s %d. If it works alone, the hook is at fault: please report "
                    "this. It printed: %.1000s",
                    trial->program, end->signal_number ? "signal" : "status",
                    end->signal_number ? end->signal_number : end->exit_status, trial->output);
}
