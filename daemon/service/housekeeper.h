/* housekeeper: a thread that holds the store to its limits of age and size. It drops samples before
 * it deletes a run, in transactions so small that ingest goes on between them. */
#ifndef GEAR_HOUSEKEEPER_H
#define GEAR_HOUSEKEEPER_H
#include <stdint.h>

#include "common/error.h"

/* Zero is no limit. Age counts from when a run was received. */
struct housekeeping {
    int64_t keep_samples_ns, keep_runs_ns;
    int64_t max_size_bytes;
};

struct service;
struct housekeeper;

/* It borrows the service. Without limits it only finishes what an earlier daemon began. */
bool housekeeper_open(struct service *service, struct housekeeping limits, struct housekeeper **out,
                      struct error *err);
void housekeeper_close(struct housekeeper *keeper); /* accepts NULL */

#endif
