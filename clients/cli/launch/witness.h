/* witness: tells a signal that was sent to our whole process group, as Ctrl-C is, from one sent to
 * us alone. No system call says which it was, so an idle `cat` stands in the group, and dies of the
 * first kind. Use from one thread at a time. */
#ifndef GEAR_WITNESS_H
#define GEAR_WITNESS_H
#include "common/child.h"

/* Zero is stopped. One that is stopped, or could not start, sees nothing. */
struct witness {
    struct child child;
};

void witness_start(struct witness *witness);
void witness_stop(struct witness *witness);

/* Whether the group was sent this signal since the last question. */
bool witness_saw(struct witness *witness, int signal_number);

#endif
