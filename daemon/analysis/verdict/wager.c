#include "daemon/analysis/verdict/wager.h"

#include <math.h>

/* The best stake is the effect over the noise's variance. Neither is known, so each gambler stakes
 * three times as much as the last: from what suits a software renderer to what suits a quiet GPU.
 */
#define LEAST_STAKE 0.05
#define STAKE_STEP 3
#define MOST_AT_RISK 0.7 /* of a fortune, so that no outlier is anyone's ruin */
#define ENOUGH 1e30      /* more than any test asks for, and far from overflow */

struct wager wager_open(void)
{
    struct wager wager = {.peak = 1};
    for (int i = 0; i < WAGER_GAMBLERS; i++)
        wager.fortunes[i] = 1;
    return wager;
}

void wager_bet(struct wager *wager, double value)
{
    if (wager->peak >= ENOUGH)
        return;
    double gain = LEAST_STAKE * fabs(value), sign = value < 0 ? -1 : 1, sum = 0;
    for (int i = 0; i < WAGER_GAMBLERS; i++) {
        double fortune =
            wager->fortunes[i] * (1 + sign * (gain < MOST_AT_RISK ? gain : MOST_AT_RISK));
        sum += wager->fortunes[i] = fortune > 1 / ENOUGH ? fortune : 0;
        gain *= STAKE_STEP;
    }
    wager->peak = fmax(wager->peak, sum / WAGER_GAMBLERS);
}
