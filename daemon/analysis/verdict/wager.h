/* wager: a test that may be looked at after every value. Gamblers bet on the sign of each next one.
 * If a fair coin sets those signs, every bet is fair, whatever the values' sizes and however those
 * are correlated. The chance that their fortune ever grows k-fold is then at most 1 / k (Ville's
 * inequality). */
#ifndef GEAR_WAGER_H
#define GEAR_WAGER_H

enum {
    WAGER_GAMBLERS = 11,
};

struct wager {
    double fortunes[WAGER_GAMBLERS];
    double peak; /* of their mean, which starts at 1 */
};

struct wager wager_open(void);

/* Bets that the value is positive. It is a relative difference, between -2 and 2. */
void wager_bet(struct wager *wager, double value);

#endif
