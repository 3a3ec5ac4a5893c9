/* intake: decides what each message on the wire gets for an answer, and stores it. Messages are
 * taken in groups that share one commit. Use from one thread at a time. */
#ifndef GEAR_INTAKE_H
#define GEAR_INTAKE_H
#include "common/wire.h"
#include "daemon/service/service.h"
#include "daemon/store/apply.h"

struct intake;

/* Also sweeps away the imports that the last daemon left unfinished. */
bool intake_open(struct service *service, int64_t client_timeout_ns, struct intake **out,
                 struct error *err);
void intake_close(struct intake *intake); /* accepts NULL */

struct receipt {
    struct wire_header header; /* of the reply, without its size */
    struct error refusal;      /* its text, which is empty if all is well */
    bool of_import;
};

void intake_begin(struct intake *intake);

/* `origin` names the web page that sent it, or is NULL. A page can add only to a run that its
 * origin created, and cannot import, since an import can attach to any run. */
void intake_take(struct intake *intake, const char *origin, const struct message *message,
                 struct receipt *receipt);

/* Notices writers that have gone silent, then commits. No receipt of the group may be sent before
 * this. If it fails, nothing of the group was stored, and the receipts are rewritten to say so.
 * An import that is told of a full disk is deleted. */
bool intake_commit(struct intake *intake, struct receipt *receipts, size_t count,
                   struct error *err);

/* True while some writer could go silent, which only another group, even an empty one, notices. */
bool intake_awaits_writers(const struct intake *intake);

#endif
