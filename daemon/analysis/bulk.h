/* bulk: memory for arrays that may be large. Any thread. */
#ifndef GEAR_BULK_H
#define GEAR_BULK_H
#include <stddef.h>

/* As malloc, but a large array gets huge pages where the system has them. Faulting in small ones
 * would take a third of the time of a large comparison. */
void *bulk_allocate(size_t size);

#endif
