/* odd_device: whether unaccounted time is peculiar to one device. */
#ifndef GEAR_PROFILE_ODD_DEVICE_H
#define GEAR_PROFILE_ODD_DEVICE_H
#include <stdbool.h>
#include <stddef.h>

struct odd_device {
    size_t index;
    double others_low, others_high; /* the range of the other devices' shares */
};

/* `shares` holds one series' unaccounted share on each device, or NAN. True if at least two
 * devices agree and one stands well apart from all of them. */
bool odd_device_find(const double *shares, size_t count, struct odd_device *out);

#endif
