/* credential: the token for a shared daemon. It comes only from the environment, since every user
 * of a machine can read a command line. Main thread only. */
#ifndef GEAR_CREDENTIAL_H
#define GEAR_CREDENTIAL_H
#include "common/token.h"

/* The text is empty if there is none. No message quotes it. */
bool credential_read(struct token *out, struct error *err);

/* Keeps it from the programs that are started from now on. Connect first, and call this before any
 * thread of ours may read the environment. */
void credential_withhold(void);

#endif
