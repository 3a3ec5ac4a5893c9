/* summarizer: makes and stores each run's summary. Any thread; hold no transaction and no place in
 * the turnstile when calling.
 *
 * A background thread summarises runs as they stop recording. A summary needs the whole run
 * unpacked, so a large run waits until ingest has paused, or until someone asks for it. */
#ifndef GEAR_SUMMARIZER_H
#define GEAR_SUMMARIZER_H
#include "common/buffer.h"
#include "daemon/service/turnstile.h"
#include "daemon/store/store.h"

enum {
    SUMMARIZER_SMALL_RUN_SAMPLES = 500000,
};

struct summarizer;

/* It borrows the store, and the turnstile that bounds how many runs are in memory. */
bool summarizer_open(struct store *store, struct turnstile *turnstile, struct summarizer **out,
                     struct error *err);
void summarizer_close(struct summarizer *summarizer); /* accepts NULL */

/* Ingest calls this after each commit. */
void summarizer_notify(struct summarizer *summarizer, bool a_run_may_have_stopped);

/* Fills an empty buffer with the summary of the run with this row, as document_print spells it, and
 * makes it first if need be. That works even if a full disk keeps it from being stored. Of a large
 * run that is still recording, it may be some seconds old: see watchlist.h. */
bool summarizer_show(struct summarizer *summarizer, int64_t run, struct buffer *document,
                     struct error *err);

/* Brings the stored summary of the run with this row up to date. A failure is only logged. */
void summarizer_refresh(struct summarizer *summarizer, int64_t run);

/* The same, but it also reads a summary that is up to date, and makes it anew if it is damaged. */
void summarizer_mend(struct summarizer *summarizer, int64_t run);

/* Does at once the few small runs that have just arrived, so that a list shows their states. */
void summarizer_catch_up(struct summarizer *summarizer);

#endif
