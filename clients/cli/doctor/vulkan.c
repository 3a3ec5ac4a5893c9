#include <limits.h>
#include <stdlib.h>

#include "clients/cli/doctor/checks.h"
#include "clients/cli/doctor/trial.h"
#include "clients/cli/launch/layer.h"
#include "clients/cli/reply.h"
#include "clients/cli/upload.h"
#include "clients/vulkan/devices/devices.h"
#include "common/system.h"
#include "common/units.h"

#define EXAMPLE "samegear-vulkan-example"
#define PASS "lighting"
#define FRAMES 30
#define TOLERANCE 0.1 /* wide enough for a busy machine; a wrong time base is out by more */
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

static const json_t *pass_of(const json_t *run)
{
    const json_t *list = json_object_get(run, "series");
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (reply_says(json_array_get(list, i), "name", PASS))
            return json_array_get(list, i);
    }
    return NULL;
}

static void judge_times(struct checkup *checkup, const json_t *run, const json_t *own_run)
{
    const char *gpu = reply_text(json_object_get(run, "device"), "gpu");
    const json_t *pass = pass_of(run);
    double count = pass ? reply_number(pass, "count") : 0,
           seen_ns = reply_number(pass, "median_ns");
    double own_ns = reply_number(pass_of(own_run), "median_ns");
    if (count == FRAMES && fabs(seen_ns - own_ns) <= TOLERANCE * own_ns)
        checkup_add(checkup, "vulkan times", CHECK_OK,
                    "%s: %d passes of %s each, and %s by the program's own queries", gpu, FRAMES,
                    duration_text(seen_ns).text, duration_text(own_ns).text);
    else
        checkup_add(checkup, "vulkan times", CHECK_FAILED,
                    "%s: the program ran %d passes of %s each, but the layer gave %.0f of %s. Do "
                    "not trust `record` here, and please report this",
                    gpu, FRAMES, duration_text(own_ns).text, count, duration_text(seen_ns).text);
}

static bool import_own_times(const struct trial *trial, const char *path, json_t **out,
                             struct error *err)
{
    struct source source = {0};
    struct upload upload = {trial->daemon.api, &source, &(struct run_settings){0},
                            system_random_id(), trial->notes};
    if (!source_open(path, &source, err))
        return false;
    bool ok = upload_run(&upload, err) &&
              api_get_run(trial->daemon.api, wire_id_text(upload.run).text, out, err);
    source_close(&source);
    return ok;
}

static void check_times(struct checkup *checkup, struct trial *trial)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/own.csv", trial->daemon.folder.bytes);
    const char *argv[] = {EXAMPLE, "--frames", QUOTED(FRAMES), "--timestamps", path, NULL};
    json_t *own_run = NULL;
    struct error err;
    bool recorded = trial_record(trial, argv, &err);
    if (trial->result.ran && !trial_ended_well(trial))
        trial_report_ending(trial, checkup, "vulkan times");
    else if (recorded && import_own_times(trial, path, &own_run, &err))
        judge_times(checkup, trial->run, own_run);
    else
        checkup_add(checkup, "vulkan times", CHECK_FAILED, "%s", err.message);
    json_decref(own_run);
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
