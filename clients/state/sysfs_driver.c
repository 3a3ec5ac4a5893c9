#include "clients/state/sysfs_driver.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/state/attribute.h"
#include "common/buffer.h"

enum place {
    IN_GPU,
    IN_DEVICE,
    IN_HWMON,
    PLACE_COUNT,
};

struct gauge {
    enum state_field field;
    enum place place;
    const char *path;
    double per_unit; /* the file's units in one of the field's */
};

struct sysfs_driver {
    const char *name;
    int period_ms;
    double least_mhz;       /* of a GPU at work */
    struct gauge gauges[6]; /* for each field, the first that exists is read */
    const char *throttle_status, *throttle_reasons; /* a path, and the start of several */
};

/* Intel's GPUs show a clock only while they work, so they are read more often, and out of step
 * with any display. Where there are several GTs, gt0 renders. AMD's show a few MHz in deep sleep.
 */
static const struct sysfs_driver DRIVERS[] = {
    {
        .name = "amdgpu",
        .period_ms = 50,
        .least_mhz = 100,
        .gauges = {{STATE_CLOCK_MHZ, IN_HWMON, "freq1_input", 1e6},
                   {STATE_MEMORY_MHZ, IN_HWMON, "freq2_input", 1e6},
                   {STATE_TEMPERATURE_C, IN_HWMON, "temp1_input", 1e3},
                   {STATE_POWER_W, IN_HWMON, "power1_average", 1e6},
                   {STATE_POWER_W, IN_HWMON, "power1_input", 1e6}},
    },
    {
        .name = "i915",
        .period_ms = 23,
        .gauges = {{STATE_CLOCK_MHZ, IN_GPU, "gt/gt0/rps_act_freq_mhz", 1},
                   {STATE_CLOCK_MHZ, IN_GPU, "gt_act_freq_mhz", 1},
                   {STATE_TEMPERATURE_C, IN_HWMON, "temp1_input", 1e3}},
        .throttle_status = "gt/gt0/throttle_reason_status",
        .throttle_reasons = "gt/gt0/throttle_reason_",
    },
    {
        .name = "xe",
        .period_ms = 23,
        .gauges = {{STATE_CLOCK_MHZ, IN_DEVICE, "tile0/gt0/freq0/act_freq", 1},
                   {STATE_TEMPERATURE_C, IN_HWMON, "temp2_input", 1e3}},
        .throttle_status = "device/tile0/gt0/freq0/throttle/status",
        .throttle_reasons = "device/tile0/gt0/freq0/throttle/reason_",
    },
    {
        .name = "devfreq",
        .period_ms = 50,
        .gauges = {{STATE_CLOCK_MHZ, IN_GPU, "cur_freq", 1e6}},
    },
};

static const struct {
    const char *name;
    enum throttle throttle;
} REASONS[] = {
    {"thermal", THROTTLE_THERMAL}, {"prochot", THROTTLE_THERMAL},
    {"ratl", THROTTLE_THERMAL},    {"vr_thermalert", THROTTLE_THERMAL},
    {"pl1", THROTTLE_POWER},       {"pl2", THROTTLE_POWER},
    {"pl4", THROTTLE_POWER},       {"vr_tdc", THROTTLE_POWER},
};

struct gpu {
    const struct sysfs_driver *driver;
    int folders[PLACE_COUNT];
    const struct gauge *gauges[STATE_FIELD_COUNT];
    bool tells_throttle;
};

const struct sysfs_driver *sysfs_driver_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(DRIVERS); i++) {
        if (strcmp(DRIVERS[i].name, name) == 0)
            return &DRIVERS[i];
    }
    return NULL;
}

static double read_throttle(const struct gpu *gpu)
{
    double status = attribute_number(gpu->folders[IN_GPU], gpu->driver->throttle_status);
    if (status != 1)
        return status == 0 ? (double)THROTTLE_NONE : NAN;
    for (size_t i = 0; i < COUNT_OF(REASONS); i++) {
        char path[128];
        snprintf(path, sizeof path, "%s%s", gpu->driver->throttle_reasons, REASONS[i].name);
        if (attribute_number(gpu->folders[IN_GPU], path) == 1)
            return REASONS[i].throttle;
    }
    return THROTTLE_OTHER;
}

static void read_gpu(void *context, struct sampler_reading *reading)
{
    const struct gpu *gpu = context;
    if ((reading->clock_gated = attribute_device_sleeps(gpu->folders[IN_DEVICE])))
        return;
    for (enum state_field field = 0; field < STATE_FIELD_COUNT; field++) {
        const struct gauge *gauge = gpu->gauges[field];
        if (gauge)
            reading->values[field] =
                attribute_number(gpu->folders[gauge->place], gauge->path) / gauge->per_unit;
    }
    reading->clock_gated = reading->values[STATE_CLOCK_MHZ] <= gpu->driver->least_mhz;
    if (gpu->tells_throttle && !reading->clock_gated)
        reading->values[STATE_THROTTLE] = read_throttle(gpu);
}

static void close_gpu(void *context)
{
    struct gpu *gpu = context;
    for (enum place place = 0; place < PLACE_COUNT; place++)
        attribute_folder_close(gpu->folders[place]);
    free(gpu);
}

/* Gives the fields that can be read. */
static unsigned find_gauges(struct gpu *gpu)
{
    const struct sysfs_driver *driver = gpu->driver;
    unsigned fields = 0;
    for (const struct gauge *gauge = driver->gauges; gauge->path; gauge++) {
        if (!gpu->gauges[gauge->field] &&
            attribute_readable(gpu->folders[gauge->place], gauge->path)) {
            gpu->gauges[gauge->field] = gauge;
            fields |= SAMPLER_FIELD(gauge->field);
        }
    }
    gpu->tells_throttle = driver->throttle_status &&
                          attribute_readable(gpu->folders[IN_GPU], driver->throttle_status);
    return fields | (gpu->tells_throttle ? SAMPLER_FIELD(STATE_THROTTLE) : 0);
}

bool sysfs_driver_open(const struct sysfs_driver *driver, int folder, struct sampler *out)
{
    struct gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return false;
    gpu->driver = driver;
    gpu->folders[IN_GPU] = attribute_folder(folder, ".");
    gpu->folders[IN_DEVICE] = attribute_folder(folder, "device");
    gpu->folders[IN_HWMON] = attribute_folder_like(folder, "device/hwmon", "hwmon");
    out->name = driver->name;
    out->fields = find_gauges(gpu);
    if (!gpu->gauges[STATE_CLOCK_MHZ]) {
        close_gpu(gpu);
        return false;
    }
    out->period_ms = driver->period_ms;
    out->read = read_gpu;
    out->close = close_gpu;
    out->context = gpu;
    return true;
}
