/* interrupt: turns Ctrl-C, SIGTERM and SIGHUP into an ordinary failure, so that a command cleans
 * up on its usual way out. Every wait must look at interrupt_check. Main thread only. */
#ifndef GEAR_INTERRUPT_H
#define GEAR_INTERRUPT_H
#include "common/error.h"

void interrupt_catch(void);

bool interrupt_came(void);
bool interrupt_check(struct error *err); /* fails once one came */

/* For a wait that Ctrl-C is meant to end. True if it came, and then it counts no longer. */
bool interrupt_take_ctrl_c(void);

/* Likewise for any of the three, which it returns; 0 if none came. */
int interrupt_take(void);

/* An interrupt makes `fd` unreadable, which frees code that waits on it and retries after
 * signals. Pass -1 before closing it. */
void interrupt_breaks(int fd);

/* Acts as if this signal had come, for a command whose program died of it. */
void interrupt_adopt(int signal_number);

/* If one came, dies of it, so that a shell's loop stops too. */
void interrupt_pass_on(void);

#endif
