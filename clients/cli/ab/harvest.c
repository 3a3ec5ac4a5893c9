#include "clients/cli/ab/harvest.h"

#include <errno.h>
#include <unistd.h>

#include "clients/cli/launch/injection.h"
#include "clients/cli/reply.h"
#include "clients/cli/scratch.h"
#include "clients/cli/upload.h"
#include "common/system.h"
#include "common/units.h"

#define CLOCK_SLACK_NS NS_PER_S /* a file may give its start in whole seconds */

static struct api *api_of(const struct harvest *harvest)
{
    return harvest->turn->setup->destination->api;
}

static bool discard(const struct harvest *harvest, uint64_t run, struct error *err)
{
    return destination_discard(harvest->turn->setup->destination, run, err);
}

/* The other run is the turn's from here on, even after a failure. */
static bool replace(const struct harvest *harvest, uint64_t *run, uint64_t other, struct error *err)
{
    uint64_t replaced = *run;
    *run = other;
    return discard(harvest, replaced, err);
}

static bool import_output(const struct harvest *harvest, uint64_t *run, json_t **head,
                          struct error *err)
{
    struct source source;
    if (!source_open(harvest->output_path, &source, err))
        return false;
    source.name = "$SAMEGEAR_OUTPUT";
    struct upload upload = {api_of(harvest), &source, harvest->settings, system_random_id(),
                            harvest->turn->setup->notes};
    bool ok = upload_run(&upload, err) && replace(harvest, run, upload.run, err) &&
              api_get_head(api_of(harvest), wire_id_text(*run).text, head, err);
    source_close(&source);
    return ok;
}

static bool began_in_turn(const json_t *head, const json_t *live)
{
    int64_t own_ns, launch_ns;
    struct error ignored;
    return timestamp_parse(reply_text(head, "started_at"), &own_ns, &ignored) &&
           timestamp_parse(reply_text(live, "started_at"), &launch_ns, &ignored) &&
           own_ns >= launch_ns - CLOCK_SLACK_NS && own_ns <= system_unix_ns();
}

/* Readings are joined by wall clock. A file that has none, or a stale one, starts at the launch. */
static bool import_dated(const struct harvest *harvest, const json_t *live, uint64_t *run,
                         json_t **head, struct error *err)
{
    struct contestant *contestant = harvest->turn->contestant;
    if (!contestant->lacks_clock) {
        if (!import_output(harvest, run, head, err))
            return false;
        if (began_in_turn(*head, live))
            return true;
        contestant->lacks_clock = true;
        json_decref(*head);
        *head = NULL;
    }
    return run_settings_add(harvest->settings, "started_at", reply_text(live, "started_at"), err) &&
           import_output(harvest, run, head, err);
}

/* A file may come from a phone, of which this machine's clocks say nothing. */
static bool is_sampled_gpu(const struct harvest *harvest, const json_t *head, const json_t *live)
{
    const struct sampling_choice *choice = &harvest->turn->setup->sampling;
    const char *named = reply_text(json_object_get(head, "device"), "gpu"),
               *sampled = reply_text(json_object_get(live, "device"), "gpu");
    return choice->sampler || choice->locked || !*named ||
           (*sampled && (strstr(named, sampled) || strstr(sampled, named)));
}

static bool add_readings(const struct harvest *harvest, const json_t *live, uint64_t run,
                         struct error *err)
{
    const struct run_id into = wire_id_text(run);
    struct run_settings settings = {0};
    struct source source = {.name = "the state readings"};
    if (!scratch_file(&source.fd, err))
        return false;
    struct upload upload = {api_of(harvest), &source, &settings, system_random_id(),
                            harvest->turn->setup->notes};
    bool ok = ((json_dumpfd(live, source.fd, 0) == 0 && lseek(source.fd, 0, SEEK_SET) == 0) ||
               error_set(err, "cannot write a temporary file: %s", strerror(errno))) &&
              run_settings_add(&settings, "into", into.text, err) && upload_run(&upload, err);
    run_settings_free(&settings);
    source_close(&source);
    return ok;
}

static const char *sharing_of(const json_t *head)
{
    return reply_string(json_object_get(json_object_get(head, "conditions"), FIELD_SHARED_GPU));
}

/* A rival is noticed only beside a process of the command, so the file is of that GPU. */
static bool inherit_sharing(const struct harvest *harvest, const json_t *live, struct error *err)
{
    return !*sharing_of(live) ||
           run_settings_add(harvest->settings, FIELD_SHARED_GPU_KEY, sharing_of(live), err);
}

static bool gather_file(const struct harvest *harvest, uint64_t *run, struct error *err)
{
    struct buffer path = {0};
    json_t *live = NULL, *head = NULL;
    api_path_run(&path, wire_id_text(*run).text);
    buffer_print(&path, "/export");
    bool ok = api_call(api_of(harvest), "GET", &path, &live, err) &&
              inherit_sharing(harvest, live, err) && import_dated(harvest, live, run, &head, err);
    if (ok && json_array_size(json_object_get(live, "states")) > 0 &&
        is_sampled_gpu(harvest, head, live))
        ok = add_readings(harvest, live, *run, err);
    json_decref(head);
    json_decref(live);
    buffer_free(&path);
    return ok;
}

static bool fail_as_silent(const struct harvest *harvest, struct error *err)
{
    const char *obstacles = injection_obstacles(harvest->turn->setup->hook);
    return error_input(err,
                       "it reported no timings. Have it write a file to \"$SAMEGEAR_OUTPUT\" (with "
                       "single quotes around the command), use libsamegear, or run `samegear "
                       "record`%s%s",
                       *obstacles ? ". Or the hook was kept out. " : "", obstacles);
}

/* `samegear record` and `import` take the title from their environment, but no tag. */
static bool adopt(const struct harvest *harvest, const json_t *runs, uint64_t *run,
                  struct error *err)
{
    size_t found = 0;
    uint64_t other = 0;
    const char *own_sharing = "", *seen_sharing = "";
    for (size_t i = 0; i < json_array_size(runs); i++) {
        uint64_t id;
        const json_t *head = json_array_get(runs, i);
        if (!wire_id_parse(reply_text(head, "id"), &id))
            continue;
        if (id == *run) {
            seen_sharing = sharing_of(head);
        } else {
            other = id;
            own_sharing = sharing_of(head);
            found++;
        }
    }
    if (found == 0)
        return fail_as_silent(harvest, err);
    if (found > 1)
        return error_input(err, "it stored several runs; have it store one each time");
    const char *config = run_settings_value(harvest->settings, field_name(FIELD_CONFIG));
    struct import_setting marks[] = {
        {FIELD_TAG_KEY, harvest->turn->setup->tag},
        {field_name(FIELD_VARIANT), harvest->turn->contestant->variant},
        {FIELD_SHARED_GPU_KEY, *own_sharing ? own_sharing : seen_sharing},
        {field_name(FIELD_CONFIG), config}, /* a variable cannot say "none" */
    };
    const struct run_settings settings = {marks, COUNT_OF(marks) - (config == NULL)};
    return replace(harvest, run, other, err) &&
           destination_seal(harvest->turn->setup->destination, other, &settings,
                            OUTCOME_PROGRAM_STOPPED, err);
}

static bool gather_stored(const struct harvest *harvest, uint64_t *run, struct error *err)
{
    struct buffer path = {0};
    json_t *list = NULL;
    buffer_print(&path, "/runs");
    api_path_parameter(&path, field_name(FIELD_TITLE), harvest->turn->title);
    bool ok = api_call(api_of(harvest), "GET", &path, &list, err) &&
              adopt(harvest, json_object_get(list, "runs"), run, err);
    json_decref(list);
    buffer_free(&path);
    return ok;
}

bool harvest_gather(const struct harvest *harvest, uint64_t *run, struct error *err)
{
    if (source_exists(harvest->output_path))
        return gather_file(harvest, run, err);
    bool has_samples;
    return destination_has_samples(harvest->turn->setup->destination, *run, &has_samples, err) &&
           (has_samples || gather_stored(harvest, run, err));
}
