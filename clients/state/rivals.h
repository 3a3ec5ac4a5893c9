/* rivals: notices other programs that compute on the GPU. Their time slices land inside our
 * program's passes, where no probe or clock shows them. One thread at a time. */
#ifndef GEAR_RIVALS_H
#define GEAR_RIVALS_H
#include "clients/state/sampler.h"

/* Zero has seen nothing. Times are wall clock, as the driver's are. */
struct rivals {
    struct acquaintance *known;
    size_t known_count;
    int64_t began_ns, looked_ns, counted_ns; /* the GPU's time is shared out up to counted_ns */
};

/* Whether it is time for another look. */
bool rivals_are_due(const struct rivals *rivals, int64_t now_ns);

/* The first look starts the count. Does nothing if the sampler cannot list its GPU's users. */
void rivals_look(struct rivals *rivals, const struct sampler *sampler, int64_t now_ns);

/* True if rivals had enough of the GPU's time to spoil a verdict. Then `warning` says who. */
bool rivals_found(const struct rivals *rivals, char *warning, size_t size);

void rivals_free(struct rivals *rivals); /* leaves it zero */

#endif
