#include "clients/cli/launch/sampling.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/state/feed.h"
#include "clients/state/survey.h"
#include "common/fields.h"
#include "common/names.h"
#include "common/wire.h"

enum {
    GREETING_MS = 10000,
};

/* One sampler at work. */
struct station {
    const struct sampler *source; /* NULL when idle */
    struct feed *feed;
    struct rivals rivals;
};

struct sampling {
    struct sampling_choice choice;
    struct survey *survey; /* NULL with --sampler none */
    const char *endpoint;
    struct gear_run *run;
    int64_t began_ns;
    struct station machine, gpu;
    bool wants_gpu;
    char address[32];   /* of the program's GPU, or "" */
    struct error doubt; /* why the GPU is not read; its message is "" if there is nothing to say */
};

bool sampling_choose(const struct arguments *arguments, const struct run_settings *settings,
                     struct sampling_choice *out, struct error *err)
{
    const char *level = arguments_value(arguments, "locked");
    *out = (struct sampling_choice){.sampler = arguments_value(arguments, "sampler"),
                                    .locked = level != NULL,
                                    .sharing_declared =
                                        run_settings_value(settings, FIELD_SHARED_GPU_KEY) != NULL};
    for (const struct import_setting *at = settings->items; at < settings->items + settings->count;
         at++) {
        if (strcmp(at->key, field_name(FIELD_GPU)) == 0)
            out->gpu = *at->value ? at->value : NULL;
    }
    return !level || state_parse_word(STATE_LEVEL, level, &out->level, err) ||
           error_at(err, "--locked");
}

static void staff(struct sampling *sampling, struct station *station, const struct sampler *source)
{
    struct error err;
    struct rivals *rivals = sampling->choice.sharing_declared ? NULL : &station->rivals;
    station->source = source;
    if (source && !feed_start(source, sampling->run, rivals, &station->feed, &err))
        gear_warn(sampling->run, err.message);
}

/* A reading holds until the next, so those that we no longer follow have to be taken back. */
static void dismiss(struct sampling *sampling, struct station *station)
{
    feed_stop(station->feed);
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        if (station->source && station->source->fields & SAMPLER_FIELD(field))
            gear_state(sampling->run, (enum gear_state_field)field, gear_now(), NAN);
    }
    rivals_free(&station->rivals);
    *station = (struct station){0};
}

/* Only at a run's end, since until then another GPU may turn out to be the program's. */
static void report_rivals(struct sampling *sampling)
{
    char warning[256];
    feed_stop(sampling->gpu.feed);
    sampling->gpu.feed = NULL;
    if (rivals_found(&sampling->gpu.rivals, warning, sizeof warning)) {
        gear_set(sampling->run, FIELD_SHARED_GPU_KEY, FIELD_SHARED_GPU_YES);
        gear_warn(sampling->run, warning);
    }
    rivals_free(&sampling->gpu.rivals);
}

static const struct sampler *pick(struct sampling *sampling, const char *gpu)
{
    const struct sampling_choice *choice = &sampling->choice;
    const struct sampler *picked = NULL;
    struct error err;
    sampling->doubt.message[0] = '\0';
    if (!sampling->survey || (choice->machine_only && !choice->sampler))
        return NULL;
    const struct gpu_clues clues = {choice->sampler, gpu, sampling->address};
    bool found = survey_pick(sampling->survey, clues, &picked, &err);
    bool has_choices = found || err.kind != ERROR_NOT_FOUND;
    sampling->wants_gpu = has_choices && !choice->sampler && !gpu;
    if (!found && has_choices)
        sampling->doubt = err;
    return found ? picked : NULL;
}

/* Dated to our start, since we hear of a later run only after its first frames. */
static void declare_lock(const struct sampling *sampling)
{
    if (!sampling->choice.locked)
        return;
    gear_state(sampling->run, GEAR_LEVEL, sampling->began_ns, sampling->choice.level);
    gear_state(sampling->run, GEAR_LOCKED, sampling->began_ns, 1);
}

static struct gear_run *open_writer(const struct sampling *sampling, uint64_t run)
{
    const struct run_id id = wire_id_text(run);
    return gear_open(&(struct gear_options){.endpoint = sampling->endpoint, .run_id = id.text});
}

static void close_writer(const struct sampling *sampling, struct gear_run *run)
{
    if (*sampling->doubt.message)
        gear_warn(run, sampling->doubt.message);
    gear_close(run, NULL);
}

static void describe(struct gear_run *run, const struct sampling_options *options)
{
    if (options->title)
        gear_set(run, field_name(FIELD_TITLE), options->title);
    for (size_t i = 0; options->settings && i < options->settings->count; i++) {
        const struct import_setting *setting = &options->settings->items[i];
        if (!importer_default_field(setting->key))
            gear_set(run, setting->key, setting->value);
    }
}

static bool join_run(struct sampling *sampling, const struct sampling_options *options,
                     struct error *err)
{
    sampling->run = open_writer(sampling, options->run);
    if (!sampling->run)
        return error_memory(err);
    sampling->began_ns = gear_now();
    describe(sampling->run, options);
    declare_lock(sampling);
    if (gear_flush(sampling->run, GREETING_MS))
        return true;
    struct gear_stats stats;
    gear_read_stats(sampling->run, &stats);
    if (*stats.error)
        return error_set(err, "%s", stats.error);
    return error_set(err,
                     "the daemon stored nothing through %s; see its log, and check that this "
                     "ZeroMQ address can be reached from here",
                     options->endpoint);
}

static bool start(struct sampling *sampling, const struct sampling_options *options,
                  struct error *err)
{
    const char *chosen = options->choice.sampler;
    if (!chosen || strcmp(chosen, "none") != 0) {
        sampling->survey = survey_open(NULL);
        if (!sampling->survey)
            return error_memory(err);
    }
    const struct sampler *picked = pick(sampling, options->choice.gpu);
    if (chosen && sampling->survey && !picked)
        return error_input(err, "%s", sampling->doubt.message);
    if (!join_run(sampling, options, err))
        return false;
    staff(sampling, &sampling->machine, sampling->survey ? survey_machine(sampling->survey) : NULL);
    staff(sampling, &sampling->gpu, picked);
    return true;
}

bool sampling_open(const struct sampling_options *options, struct sampling **out, struct error *err)
{
    struct sampling *sampling = calloc(1, sizeof *sampling);
    if (!sampling)
        return error_memory(err);
    sampling->choice = options->choice;
    sampling->endpoint = options->endpoint;
    if (!start(sampling, options, err)) {
        sampling_close(sampling);
        return false;
    }
    *out = sampling;
    return true;
}

void sampling_learn_address(struct sampling *sampling, const char *pci_address)
{
    if (!*sampling->address)
        snprintf(sampling->address, sizeof sampling->address, "%s", pci_address);
}

void sampling_learn_gpu(struct sampling *sampling, const char *name)
{
    if (!sampling->wants_gpu || !*name)
        return;
    const struct sampler *picked = pick(sampling, name);
    if (picked == sampling->gpu.source)
        return;
    dismiss(sampling, &sampling->gpu);
    staff(sampling, &sampling->gpu, picked);
}

bool sampling_wants_gpu(const struct sampling *sampling)
{
    return sampling->wants_gpu;
}

void sampling_name_gpu(struct sampling *sampling)
{
    if (!sampling->gpu.source || sampling->choice.gpu)
        return;
    gear_set(sampling->run, field_name(FIELD_GPU), sampling->gpu.source->gpu);
    gear_flush(sampling->run, GREETING_MS);
}

void sampling_move(struct sampling *sampling, uint64_t run)
{
    struct gear_run *last = sampling->run, *next = open_writer(sampling, run);
    if (!next)
        return;
    const struct sampler *machine = sampling->machine.source, *gpu = sampling->gpu.source;
    report_rivals(sampling);
    dismiss(sampling, &sampling->machine);
    dismiss(sampling, &sampling->gpu);
    sampling->run = next;
    declare_lock(sampling);
    staff(sampling, &sampling->machine, machine);
    staff(sampling, &sampling->gpu, gpu);
    close_writer(sampling, last);
}

void sampling_close(struct sampling *sampling)
{
    if (!sampling)
        return;
    feed_stop(sampling->machine.feed);
    report_rivals(sampling);
    close_writer(sampling, sampling->run);
    survey_close(sampling->survey);
    free(sampling);
}
