#include "daemon/analysis/profile/odd_device.h"

#include <math.h>

#define LEAST_GAP 0.15 /* of the parent's time */

static bool stands_apart(const double *shares, size_t count, size_t index, struct odd_device *out)
{
    struct odd_device odd = {index, NAN, NAN};
    size_t others = 0;
    for (size_t i = 0; i < count; i++) {
        if (i != index && !isnan(shares[i])) {
            odd.others_low = fmin(odd.others_low, shares[i]);
            odd.others_high = fmax(odd.others_high, shares[i]);
            others++;
        }
    }
    double gap = fmax(shares[index] - odd.others_high, odd.others_low - shares[index]);
    if (others < 2 || !(gap >= LEAST_GAP && gap >= 2 * (odd.others_high - odd.others_low)))
        return false;
    *out = odd;
    return true;
}

bool odd_device_find(const double *shares, size_t count, struct odd_device *out)
{
    size_t lowest = 0, highest = 0;
    for (size_t i = 1; i < count; i++) {
        lowest = shares[i] < shares[lowest] || isnan(shares[lowest]) ? i : lowest;
        highest = shares[i] > shares[highest] || isnan(shares[highest]) ? i : highest;
    }
    return count > 0 &&
           (stands_apart(shares, count, highest, out) || stands_apart(shares, count, lowest, out));
}
