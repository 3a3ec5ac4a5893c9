/* rig: the daemon without its sockets, on a scratch database. Any fault of its own aborts. */
#ifndef GEAR_FUZZ_RIG_H
#define GEAR_FUZZ_RIG_H
#include "daemon/service/intake.h"

struct rig {
    struct service *service;
    struct intake *intake;
};

void rig_require(bool condition, const char *message);

void rig_open(const char *db_path, struct rig *out);

/* Takes wire messages that stand back to back, as in a .gear file. */
void rig_send(const struct rig *rig, const uint8_t *bytes, size_t size);

/* Answers "METHOD PATH?QUERY", with any body after a newline, and gives the status. It is 0 for the
 * routes that need a socket or an importer. */
unsigned rig_ask(const struct rig *rig, const char *text, size_t size);

/* Deletes every run, and checks that nothing of them is left. */
void rig_empty(const struct rig *rig);

#endif
