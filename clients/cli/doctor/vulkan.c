#include <limits.h>
#include <stdlib.h>

#include "clients/cli/doctor/checks.h"
#include "clients/cli/doctor/trial.h"
#include "clients/cli/launch/layer.h"
#include "clients/cli/reply.h"
#include "clients/cli/upload.h"
#include "clients/vulkan/devices/devices.h"
#include "common/system.h"

#define EXAMPLE "samegear-vulkan-example"
#define PASS "lighting"
#define FRAMES 30
#define TOLERANCE 0.1
#define LEAST_AGREEING 5 /* a busy machine spoils some frames, and a wrong time base all */
#define TEXT_OF(number) #number
#define QUOTED(number) TEXT_OF(number)

static bool check_device(struct checkup *checkup, const json_t *device)
{
    const char *name = reply_text(device, "name"), *api = reply_text(device, "api");
    double bits = reply_number(device, "timestamp_bits");
    if (bits > 0)
        checkup_add(
            checkup, "vulkan device", CHECK_OK,
            "%s, Vulkan %s: timestamps of %.0f bits, in steps of %.4g ns%s", name, api, bits,
            reply_number(device, "tick_ns"),
            reply_is_true(device, "calibrated")
                ? ", tied to the CPU's clock"
                : "; without VK_EXT_calibrated_timestamps they are on a clock of their own");
    else
        checkup_add(checkup, "vulkan device", CHECK_ABSENT,
                    "%s, Vulkan %s, has no timestamps, so its work cannot be timed", name, api);
    return bits > 0;
}

/* True if some device can be timed. */
static bool check_devices(struct checkup *checkup, const json_t *account)
{
    const json_t *devices = json_object_get(account, "devices");
    const char *loader = reply_text(account, "loader");
    if (json_array_size(devices) == 0)
        checkup_add(checkup, "vulkan loader", CHECK_ABSENT,
                    "version %s finds no device; install your GPU's Vulkan driver, or "
                    "mesa-vulkan-drivers",
                    loader);
    else
        checkup_add(checkup, "vulkan loader", CHECK_OK, "version %s", loader);
    bool can_time = false;
    for (size_t i = 0; i < json_array_size(devices); i++)
        can_time |= check_device(checkup, json_array_get(devices, i));
    return can_time;
}

static bool check_layer(struct checkup *checkup, const struct hook *hook, const char *loaded)
{
    char ours[PATH_MAX];
    bool is_ours = realpath(hook->library.bytes, ours) && strcmp(ours, loaded) == 0;
    if (is_ours)
        checkup_add(checkup, "vulkan layer", CHECK_OK, "%s loads", loaded);
    else if (*loaded)
        checkup_add(
            checkup, "vulkan layer", CHECK_FAILED,
            "the loader takes %s in place of %s; uninstall that samegear, or use its command",
            loaded, hook->library.bytes);
    else
        checkup_add(checkup, "vulkan layer", CHECK_FAILED,
                    "the loader does not load %s; `VK_LOADER_DEBUG=error,layer samegear record -- "
                    "PROGRAM` shows why",
                    hook->library.bytes);
    return is_ours;
}

/* True if there is something to record the example on, and with. */
static bool survey(struct checkup *checkup, struct trial *trial)
{
    struct error err; /* it draws nothing, so that no run comes of it is no fault */
    trial_record(trial, (const char *[]){DEVICES_PROGRAM, NULL}, &err);
    if (!trial->result.ran) {
        checkup_add(checkup, "vulkan loader", CHECK_FAILED, "%s", err.message);
        return false;
    }
    json_t *account = trial_ended_well(trial) ? trial_account(trial, DEVICES_OPENING) : NULL;
    if (!account)
        trial_report_ending(trial, checkup, "vulkan loader");
    bool is_ready = account && check_devices(checkup, account) &&
                    check_layer(checkup, trial->hook, reply_text(account, "layer"));
    json_decref(account);
    return is_ready;
}

/* The caller owns *out, which is NULL if the run lacks the pass. */
static bool fetch_durations(struct api *api, uint64_t run, json_t **out, struct error *err)
{
    struct buffer path = {0};
    json_t *file = NULL;
    api_path_run(&path, wire_id_text(run).text);
    buffer_print(&path, "/export");
    bool ok = api_call(api, "GET", &path, &file, err);
    const json_t *list = json_object_get(file, "series");
    *out = NULL;
    for (size_t i = 0; !*out && i < json_array_size(list); i++) {
        if (reply_says(json_array_get(list, i), "name", PASS))
            *out = json_incref(json_object_get(json_array_get(list, i), "durations"));
    }
    json_decref(file);
    buffer_free(&path);
    return ok;
}

static void judge_times(struct checkup *checkup, const json_t *run, const json_t *seen,
                        const json_t *own)
{
    const char *gpu = reply_text(json_object_get(run, "device"), "gpu");
    size_t count = json_array_size(seen), agreeing = 0;
    for (size_t i = 0; i < count; i++) {
        double seen_ns = json_number_value(json_array_get(seen, i));
        double own_ns = json_number_value(json_array_get(own, i));
        agreeing += fabs(seen_ns - own_ns) < TOLERANCE * own_ns;
    }
    bool is_sound = count == FRAMES && agreeing >= LEAST_AGREEING;
    checkup_add(checkup, "vulkan times", is_sound ? CHECK_OK : CHECK_FAILED,
                "%s: %zu of %d passes arrived, %zu within %.0f%% of the program's own queries%s",
                gpu, count, FRAMES, agreeing, 100 * TOLERANCE,
                is_sound ? "" : ". Do not trust `record` here, and please report this");
}

static bool import_own_times(const struct trial *trial, const char *path, json_t **out,
                             struct error *err)
{
    struct source source = {0};
    struct upload upload = {trial->daemon.api, &source, &(struct run_settings){0},
                            system_random_id(), trial->notes};
    if (!source_open(path, &source, err))
        return false;
    bool ok = upload_run(&upload, err) && fetch_durations(trial->daemon.api, upload.run, out, err);
    source_close(&source);
    return ok;
}

static void check_times(struct checkup *checkup, struct trial *trial)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/own.csv", trial->daemon.folder.bytes);
    const char *argv[] = {EXAMPLE, "--frames", QUOTED(FRAMES), "--timestamps", path, NULL};
    json_t *seen = NULL, *own = NULL;
    struct error err;
    bool recorded = trial_record(trial, argv, &err);
    if (trial->result.ran && !trial_ended_well(trial))
        trial_report_ending(trial, checkup, "vulkan times");
    else if (recorded && fetch_durations(trial->daemon.api, trial->result.run, &seen, &err) &&
             import_own_times(trial, path, &own, &err))
        judge_times(checkup, trial->run, seen, own);
    else
        checkup_add(checkup, "vulkan times", CHECK_FAILED, "%s", err.message);
    json_decref(seen);
    json_decref(own);
}

void check_vulkan(struct checkup *checkup, const struct hook *hook, struct printer *notes)
{
    if (hook->kind == HOOK_MISSING_LAYER || layer_is_disabled()) {
        checkup_add(checkup, "vulkan layer", CHECK_ABSENT, "%s", layer_obstacles(hook));
        return;
    }
    struct trial trial = {.hook = hook, .notes = notes, .no_probes = true};
    if (survey(checkup, &trial))
        check_times(checkup, &trial);
    trial_close(&trial);
}
