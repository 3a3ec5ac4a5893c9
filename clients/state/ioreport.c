#include "clients/state/ioreport.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "clients/state/finders.h"
#include "common/buffer.h"
#include "common/units.h"

enum {
    UTF8 = 0x08000100, /* kCFStringEncodingUTF8 */
    MOST_STATES = 64,
    RECORD_BYTES = 8, /* of the table: a frequency and a voltage */
};

/* A subscription to a group of counters, of which one channel is wanted. */
struct counter {
    const char *channel;
    cf_ref channels, subscription, subscribed, sample;
    int64_t sample_ns;
};

struct meter {
    struct ioreport_system os;
    cf_ref channels_key;
    struct counter residency, energy;
    double mhz[MOST_STATES]; /* of state Pn at n, in no order; NAN where the table does not say */
};

static cf_ref new_string(const struct meter *meter, const char *text)
{
    return text ? meter->os.CFStringCreateWithCString(NULL, text, UTF8) : NULL;
}

static void release(const struct meter *meter, cf_ref object)
{
    if (object)
        meter->os.CFRelease(object);
}

struct label {
    char text[64];
};

static struct label label_of(const struct meter *meter, cf_ref string)
{
    struct label label = {0};
    if (string && !meter->os.CFStringGetCString(string, label.text, sizeof label.text, UTF8))
        label.text[0] = '\0';
    return label;
}

/* ---- The table of frequencies ---- */

static cf_ref copy_table(const struct meter *meter)
{
    const struct ioreport_system *os = &meter->os;
    unsigned devices = 0;
    if (os->IOServiceGetMatchingServices(0, os->IOServiceMatching("AppleARMIODevice"), &devices))
        return NULL;
    cf_ref table = NULL, key = new_string(meter, "voltage-states9");
    for (unsigned device; !table && (device = os->IOIteratorNext(devices));) {
        char name[128];
        if (os->IORegistryEntryGetName(device, name) == 0 && strcmp(name, "pmgr") == 0)
            table = os->IORegistryEntryCreateCFProperty(device, key, NULL, 0);
        os->IOObjectRelease(device);
    }
    os->IOObjectRelease(devices);
    release(meter, key);
    return table;
}

/* Apple has changed other tables from Hz to kHz. Only one of them gives a likely clock. */
static double mhz_of_record(const uint8_t *record)
{
    double frequency = 0;
    for (int i = 3; i >= 0; i--) /* little-endian */
        frequency = frequency * 256 + record[i];
    double mhz = frequency / (frequency >= 1e7 ? 1e6 : 1e3);
    return mhz >= 100 && mhz <= 5000 ? mhz : NAN;
}

static bool load_table(struct meter *meter)
{
    cf_ref table = copy_table(meter);
    long count = table ? meter->os.CFDataGetLength(table) / RECORD_BYTES : 0;
    const uint8_t *records = table ? meter->os.CFDataGetBytePtr(table) : NULL;
    /* Without OFF as record 0, the layout is another, and every state would be misread. */
    bool usual = count > 1 && memcmp(records, "\0\0\0\0", 4) == 0;
    for (long n = 0; n < MOST_STATES; n++)
        meter->mhz[n] = usual && n < count ? mhz_of_record(records + n * RECORD_BYTES) : NAN;
    release(meter, table);
    return !isnan(meter->mhz[1]);
}

/* ---- Counters ---- */

static cf_ref find_channel(const struct meter *meter, cf_ref sample, const char *name)
{
    const struct ioreport_system *os = &meter->os;
    cf_ref list = sample ? os->CFDictionaryGetValue(sample, meter->channels_key) : NULL;
    for (long i = 0; list && i < os->CFArrayGetCount(list); i++) {
        cf_ref channel = os->CFArrayGetValueAtIndex(list, i);
        if (strcmp(label_of(meter, os->IOReportChannelGetChannelName(channel)).text, name) == 0)
            return channel;
    }
    return NULL;
}

/* What was counted since the last call, for the caller to release; NULL if that is unknown. */
static cf_ref advance(const struct meter *meter, struct counter *counter)
{
    const struct ioreport_system *os = &meter->os;
    if (!counter->subscription)
        return NULL;
    cf_ref earlier = counter->sample, change = NULL;
    counter->sample = os->IOReportCreateSamples(counter->subscription, counter->channels, NULL);
    counter->sample_ns = os->now_ns();
    if (earlier && counter->sample)
        change = os->IOReportCreateSamplesDelta(earlier, counter->sample, NULL);
    release(meter, earlier);
    return change;
}

static bool subscribe(const struct meter *meter, struct counter *counter, const char *group,
                      const char *subgroup, const char *channel)
{
    cf_ref group_name = new_string(meter, group), subgroup_name = new_string(meter, subgroup);
    counter->channel = channel;
    counter->channels = meter->os.IOReportCopyChannelsInGroup(group_name, subgroup_name, 0, 0, 0);
    release(meter, group_name);
    release(meter, subgroup_name);
    if (counter->channels)
        counter->subscription = meter->os.IOReportCreateSubscription(NULL, counter->channels,
                                                                     &counter->subscribed, 0, NULL);
    release(meter, advance(meter, counter));
    return find_channel(meter, counter->sample, channel) != NULL;
}

static void unsubscribe(const struct meter *meter, const struct counter *counter)
{
    release(meter, counter->sample);
    release(meter, counter->subscribed);
    release(meter, counter->subscription);
    release(meter, counter->channels);
}

/* ---- Readings ---- */

static double mhz_of_state(const struct meter *meter, const char *name)
{
    char *end = NULL;
    long n = name[0] == 'P' ? strtol(name + 1, &end, 10) : 0;
    return n > 0 && n < MOST_STATES && !*end ? meter->mhz[n] : NAN;
}

/* The mean over the time at work. Any time in a state of unknown speed makes it unknown. */
static void read_clock(const struct meter *meter, cf_ref channel, struct sampler_reading *reading)
{
    const struct ioreport_system *os = &meter->os;
    double off = 0, active = 0, cycles = 0;
    for (int32_t i = 0; i < os->IOReportStateGetCount(channel); i++) {
        struct label state = label_of(meter, os->IOReportStateGetNameForIndex(channel, i));
        double residency = (double)os->IOReportStateGetResidency(channel, i);
        if (residency < 0)
            return; /* the counters were reset */
        if (strcmp(state.text, "OFF") == 0) {
            off += residency;
        } else if (residency > 0) {
            active += residency;
            cycles += residency * mhz_of_state(meter, state.text);
        }
    }
    reading->clock_gated = active == 0 && off > 0;
    if (active > 0)
        reading->values[STATE_CLOCK_MHZ] = cycles / active;
}

static double joules_of(const struct meter *meter, cf_ref channel)
{
    static const struct {
        const char *label;
        double per_joule;
    } UNITS[] = {{"mJ", 1e3}, {"uJ", 1e6}, {"nJ", 1e9}};
    struct label unit = label_of(meter, meter->os.IOReportChannelGetUnitLabel(channel));
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (strstr(unit.text, UNITS[i].label))
            return (double)meter->os.IOReportSimpleGetIntegerValue(channel, 0) / UNITS[i].per_joule;
    }
    return NAN;
}

static void read_meter(void *context, struct sampler_reading *reading)
{
    struct meter *meter = context;
    cf_ref change = advance(meter, &meter->residency);
    cf_ref channel = find_channel(meter, change, meter->residency.channel);
    if (channel)
        read_clock(meter, channel, reading);
    release(meter, change);

    int64_t since_ns = meter->energy.sample_ns;
    change = advance(meter, &meter->energy);
    channel = find_channel(meter, change, meter->energy.channel);
    double joules = channel ? joules_of(meter, channel) : NAN;
    if (joules > 0) /* a counter that stands still was not updated */
        reading->values[STATE_POWER_W] =
            joules * NS_PER_S / (double)(meter->energy.sample_ns - since_ns);
    release(meter, change);
}

static void close_meter(void *context)
{
    struct meter *meter = context;
    unsubscribe(meter, &meter->residency);
    unsubscribe(meter, &meter->energy);
    release(meter, meter->channels_key);
    free(meter);
}

/* A state's number cannot stand in for its clock: the steps are uneven and not always upwards. */
static void describe(struct meter *meter, struct sampler *sampler)
{
    if (subscribe(meter, &meter->energy, "Energy Model", NULL, "GPU Energy"))
        sampler->fields |= SAMPLER_FIELD(STATE_POWER_W);
    if (load_table(meter))
        sampler->fields |= SAMPLER_FIELD(STATE_CLOCK_MHZ);
    else
        snprintf(sampler->caveat, sizeof sampler->caveat,
                 "no clock, as this chip's table of frequencies was not found; keep probes on");
}

void ioreport_find(struct survey *survey, const struct ioreport_system *system, const char *gpu)
{
    struct meter *meter = calloc(1, sizeof *meter);
    if (!meter)
        return;
    meter->os = *system;
    meter->channels_key = new_string(meter, "IOReportChannels");
    if (!subscribe(meter, &meter->residency, "GPU Stats", "GPU Performance States", "GPUPH")) {
        survey_lacks(survey, "ioreport", "", "keep probes on; they show the state instead",
                     "IOReport has no GPU states, as on an Intel Mac or in a virtual machine");
        close_meter(meter);
        return;
    }
    struct sampler sampler = {.name = "ioreport",
                              .id = "ioreport",
                              .period_ms = 100,
                              .averages = true,
                              .read = read_meter,
                              .close = close_meter,
                              .context = meter};
    snprintf(sampler.gpu, sizeof sampler.gpu, "%s", gpu);
    describe(meter, &sampler);
    survey_add(survey, &sampler);
}
