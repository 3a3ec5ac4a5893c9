/* suggest: finds the word that the user probably meant. */
#ifndef GEAR_SUGGEST_H
#define GEAR_SUGGEST_H
#include <stddef.h>

/* Fill in the first group and leave the rest zero. */
struct suggestion {
    const char *typed;
    size_t typed_size;

    const char *best; /* NULL while nothing offered is close */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *word);

#endif
