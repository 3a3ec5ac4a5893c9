/* sender: a run's background thread, which drives the pump and blocks every signal.
 * Any thread may call sender_flush and sender_report, until sender_finish. */
#ifndef GEAR_SENDER_H
#define GEAR_SENDER_H
#include "clients/lib/pump.h"

struct sender_options {
    const char *endpoint, *key; /* borrowed during sender_start only; `key` may be NULL */
    size_t window_bytes;
    int close_timeout_ms;
    struct pump_options pump; /* but for the transport */
};

struct sender_report {
    struct pump_progress progress;
    bool stopped;         /* nothing more will be stored */
    struct error failure; /* why it stopped before the end; else an empty message */
};

struct sender;

/* NULL when out of memory, threads or descriptors. An endpoint that cannot be used gives a sender
 * that has stopped. */
struct sender *sender_start(const struct sender_options *options);

/* Ends the run, waits for that as gear_close promises, and frees the sender. */
void sender_finish(struct sender *sender, struct sender_report *out);

int sender_close_timeout_ms(const struct sender *sender);
bool sender_flush(struct sender *sender, int timeout_ms);
void sender_report(struct sender *sender, struct sender_report *out);

#endif
