/* worker: does a job on a thread of its own, for a thread that goes round a poll loop meanwhile.
 * Use from that one thread. What the job touches is the job's from worker_start to worker_finish.
 */
#ifndef GEAR_WORKER_H
#define GEAR_WORKER_H
#include "common/error.h"

struct worker;

bool worker_open(void (*job)(void *context), void *context, struct worker **out, struct error *err);
void worker_close(struct worker *worker); /* waits for a job that has begun; accepts NULL */

void worker_start(struct worker *worker); /* the last job must have been finished */

/* When this descriptor is readable the job has ended, and worker_finish does not wait. */
int worker_fd(const struct worker *worker);
void worker_finish(struct worker *worker);

#endif
