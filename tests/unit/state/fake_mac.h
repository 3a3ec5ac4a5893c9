/* fake_mac: the functions of Core Foundation, IOKit and IOReport that the sampler calls.
 * Whatever they create is on the heap, so the sanitizers see a missing or a second release. */
#ifndef GEAR_TEST_FAKE_MAC_H
#define GEAR_TEST_FAKE_MAC_H
#include "clients/state/ioreport.h"

enum {
    FAKE_STATES = 16
}; /* OFF, and P1 to P15 */

struct fake_counters {
    int64_t residency[FAKE_STATES], energy;
};

struct fake_mac {
    bool has_no_channels, fails_to_sample;
    uint32_t table[FAKE_STATES][2]; /* frequency and voltage */
    long table_count;               /* 0: there is none */
    const char *energy_unit;
    struct fake_counters counters; /* since boot */
    int64_t now_ns;
    int objects; /* created and not yet released */
    unsigned last_device;
};

/* The functions take no context. */
extern struct fake_mac fake_mac;
extern const struct ioreport_system FAKE_MAC_SYSTEM;

#endif
