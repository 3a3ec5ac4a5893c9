/* lexicon: what a hook has told its session, so that it says each thing once: labels, series, their
 * shaders, and warnings. It lasts as long as the process. Any thread; a repeat takes no lock. */
#ifndef GEAR_LEXICON_H
#define GEAR_LEXICON_H
#include "clients/hook/interned.h"
#include "clients/hook/session.h"

enum {
    NAMES_MAX = 10000,         /* later ones become "other" */
    NAMES_MAX_NUMBERED = 64,   /* that differ only in digits; later ones become "Frame #" */
    NAMES_MAX_BYTES = 256 - 1, /* the rest is cut */
};

/* Zero is empty. Warnings are dropped until `session` is set. */
struct lexicon {
    _Atomic(struct session *) session;
    struct interned names, families, series, warnings;
};

/* These give one lasting copy of each name, so that names compare as pointers. NULL for "". */
const char *lexicon_name(struct lexicon *lexicon, const char *text);
const char *lexicon_family(struct lexicon *lexicon, const char *text); /* with # for its numbers */

/* `stem` for 1, then "stem 2" and so on. */
const char *lexicon_numbered(struct lexicon *lexicon, const char *stem, size_t number);

/* `name` and `track` are compared as pointers, so they must be literals or come from here. */
gear_series lexicon_series(struct lexicon *lexicon, const struct gear_series_options *options);

/* True the first time that the series is said to run `shader`, which must keep its address. */
bool lexicon_is_new_use(struct lexicon *lexicon, gear_series series, const void *shader);

void lexicon_warn(struct lexicon *lexicon, const char *text);

#endif
