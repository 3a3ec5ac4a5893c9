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
    char *name; /* a path, an id or the start of one, or a selector */
    size_t side;
    bool is_file, is_selector; /* a selector is the whole of its side */
    json_t *selected;          /* what it stands for, once that is copied */
    struct run_id id;          /* on the daemon that compares */
};

const char *member_selected_id(const struct member *member, size_t index); /* NULL past the last */

/* A slip in a file's name is taken for a selector, and must not read as trouble with a daemon.
 * This adds that to `err`, if the member could be one. It returns false. */
bool member_fail_to_select(const struct member *member, struct error *err);

/* Zero is empty. */
struct sides {
    struct member *members;
    size_t member_count, side_count;
    bool has_files;
    struct scratch_daemon private_daemon;
};

/* Adds a side: a selector, a file, a run, or several files and runs with commas between them. */
bool sides_add(struct sides *sides, const char *operand, struct error *err);

/* Adds the files and runs of all these operands as one side. */
bool sides_add_repeats(struct sides *sides, const char *const *operands, size_t count,
                       struct error *err);

/* Stores the files for good, on call->api, and completes the ids of the other members. */
bool sides_store(struct sides *sides, struct invocation *call, struct error *err);

/* Makes every member a run on one daemon, which *out borrows. */
bool sides_load(struct sides *sides, struct invocation *call, struct api **out, struct error *err);

/* Adds baseline and candidate, or `run` for a single side, to a request's path. */
void sides_add_parameters(const struct sides *sides, struct buffer *path);

/* Says in a private daemon's comparison what the selectors stood for, as the user's would have. */
void sides_add_selected(const struct sides *sides, json_t *comparison);

/* The ids of files mean nothing to the user. These put the files' paths in their place: in the
 * runs that a comparison lists, and in a message from the daemon. */
void sides_name_files(const struct sides *sides, json_t *comparison);
void sides_reword(const struct sides *sides, struct error *err);

void sides_free(struct sides *sides);

#endif
