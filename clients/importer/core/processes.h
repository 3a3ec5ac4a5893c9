/* processes: the programs that a system-wide recording saw, and the choice of the one to keep. */
#ifndef GEAR_PROCESSES_H
#define GEAR_PROCESSES_H
#include "clients/importer/core/dictionary.h"
#include "clients/importer/format.h"

enum {
    PROCESSES_MAX = 10000,
};

struct process {
    const char *name, *id; /* either may be empty */
    int64_t count;         /* of its frames or intervals; the reader keeps it */
    bool kept;
};

/* Zero is empty. */
struct processes {
    struct process *items;
    size_t count;
    struct dictionary keys;
};

/* Finds the process or adds it. Folders are dropped from its name. */
bool processes_add(struct processes *processes, struct view name, struct view id, uint32_t *index,
                   struct error *err);
void processes_free(struct processes *processes);

struct process_choice {
    const char *counted; /* "frames" */
    const char *target;  /* the id of the process that was recorded on purpose, or NULL */
    bool busiest_wins;   /* if it has four times the count of its rivals together */
};

/* Sets `kept` from the settings "process" and "all". Without them it keeps the target, or else the
 * one program that is not part of the system. It warns of what it leaves out, and fails with a
 * list where the choice is open. */
bool processes_choose(struct processes *processes, struct import *import,
                      struct process_choice choice, struct error *err);

#endif
