/* sides: the runs that a comparison names, and the daemon that can compare them.
 *
 * Stored runs alone are compared by the user's daemon. Once there is a file, all goes to a private
 * daemon, and stored runs are copied there: the user's database is only ever read. */
#ifndef GEAR_SIDES_H
#define GEAR_SIDES_H
#include "clients/cli/command.h"
#include "clients/cli/scratch.h"
#include "common/wire.h"

struct member {
    char *name; /* a path, an id or the start of one */
    size_t side;
    bool is_file;
    struct run_id id; /* on the daemon that compares */
};

/* Zero is empty. */
struct sides {
    struct member *members;
    size_t member_count, side_count;
    bool has_files;
    struct scratch_daemon private_daemon;
};

/* Adds a side: a file, a run, or several of either with commas between them. */
bool sides_add(struct sides *sides, const char *operand, struct error *err);

/* Makes every member a run on one daemon, which *out borrows. */
bool sides_load(struct sides *sides, struct invocation *call, struct api **out, struct error *err);

/* Adds baseline and candidate, or `run` for a single side, to a request's path. */
void sides_add_parameters(const struct sides *sides, struct buffer *path);

/* The ids of files mean nothing to the user. These put the files' paths in their place: in the
 * runs that a comparison lists, and in a message from the daemon. */
void sides_name_files(const struct sides *sides, json_t *comparison);
void sides_reword(const struct sides *sides, struct error *err);

void sides_free(struct sides *sides);

#endif
