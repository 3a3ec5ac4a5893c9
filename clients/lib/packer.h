/* packer: takes entries from the queue and notes from the catalog, and adds them to a batcher as
 * records, with the samples sorted into columns by series. Use from one thread. */
#ifndef GEAR_PACKER_H
#define GEAR_PACKER_H
#include "clients/lib/catalog.h"
#include "clients/lib/queue.h"
#include "common/batcher.h"
#include "common/error.h"

enum {
    PACKER_SLICE_ENTRIES = 65536,
};

struct packer_options {
    struct queue *queue; /* these three must outlive the packer */
    struct catalog *catalog;
    struct batcher *batcher;
    int64_t origin_ns; /* the host's clock at the run's start */
};

/* Entries so far. Inside the batcher's sink, `packed` ends with the batch that is handed over. */
struct packer_counts {
    uint64_t taken, packed, rejected;
};

struct packer;

struct packer *packer_new(const struct packer_options *options); /* NULL when out of memory */
void packer_free(struct packer *packer);                         /* accepts NULL */

/* Packs all notes, one slice of the entries before the queue's mark, and the count of what was
 * newly lost. *done says that the mark was reached. If the sink failed, it has filled *err. */
bool packer_pack(struct packer *packer, bool *done, struct error *err);

struct packer_counts packer_counts(const struct packer *packer);

#endif
