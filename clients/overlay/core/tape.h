/* tape: one run, from samples to the batches that wait for the daemon. It never grows. When the
 * spool is full it drops new samples and counts them, keeping room to describe and end the run. */
#ifndef GEAR_OVERLAY_TAPE_H
#define GEAR_OVERLAY_TAPE_H
#include "clients/overlay/core/core.h"

enum {
    TAPE_TEXT_BYTES = MODEL_MAX_SOURCE_BYTES + 3 * MODEL_MAX_NAME_BYTES,
    TAPE_RESERVE_BYTES = 2 << 20, /* of the spool, which samples may not use */
};

struct tape;
CORE_EXPORT size_t tape_bytes(size_t spool_bytes);
CORE_EXPORT void tape_open(struct tape *tape, size_t spool_bytes, uint64_t run, uint64_t writer,
                           int64_t origin_unix_ns);

/* TAPE_TEXT_BYTES in which JavaScript can put the texts for a call. */
CORE_EXPORT char *tape_texts(struct tape *tape);

/* Each adds the record of that name in schema/wire.md. False if there is no room, if the tape has
 * ended, or if a series that it refers to has not been added. */
CORE_EXPORT bool tape_field(struct tape *tape, const char *key, const char *value);
CORE_EXPORT bool tape_warning(struct tape *tape, const char *text);
CORE_EXPORT bool tape_series(struct tape *tape, uint32_t series, uint32_t parent, enum kind kind,
                             unsigned flags, const char *track, const char *name);
CORE_EXPORT bool tape_shader(struct tape *tape, const char *name, const char *language,
                             const char *source);
CORE_EXPORT bool tape_uses(struct tape *tape, uint32_t series, bool modified, const char *shader);
CORE_EXPORT bool tape_reading(struct tape *tape, enum state_field field, double start_ns,
                              double value);

/* A value that the wire cannot hold goes as unknown. A sample of no known series counts as lost. */
CORE_EXPORT void tape_sample(struct tape *tape, uint32_t series, double frame, double start_ns,
                             double duration_ns, int arm);
CORE_EXPORT void tape_lose(struct tape *tape, double count);
CORE_EXPORT double tape_lost(const struct tape *tape); /* in all */

/* Turns what has been added into a batch. */
CORE_EXPORT void tape_flush(struct tape *tape);
CORE_EXPORT void tape_end(struct tape *tape, bool interrupted);

/* Borrowed until the next call on the tape. Two words in wasm32. */
struct tape_view {
    const uint8_t *bytes;
    size_t size;
};

/* The first batches that wait for the daemon, up to `most_bytes`. */
CORE_EXPORT const struct tape_view *tape_waiting(struct tape *tape, size_t most_bytes);
CORE_EXPORT size_t tape_waiting_bytes(const struct tape *tape);
CORE_EXPORT const struct tape_view *tape_ping(struct tape *tape);

/* Takes a reply's sequence. False if the daemon has lost batches that it once had. */
CORE_EXPORT bool tape_acknowledge(struct tape *tape, uint32_t sequence);

/* Every batch so far, or none if the first have made room for later ones. */
CORE_EXPORT const struct tape_view *tape_all(struct tape *tape);

/* The batch that would end a copy of tape_all; none once it has ended. The tape goes on. */
CORE_EXPORT const struct tape_view *tape_ending(struct tape *tape);

#endif
