#include "daemon/service/intake.h"

#include <stdlib.h>

#include "common/system.h"
#include "common/units.h"
#include "daemon/log.h"
#include "daemon/store/purge.h"

/* An importer may read for a long time between two batches. */
#define IMPORT_TIMEOUT_NS (600 * NS_PER_S)

struct intake {
    struct service *service;
    int64_t client_timeout_ns;
    struct batch_reader *reader;
    struct chunk_codec *codec;
    bool awaits_writers;

    struct db *db; /* this and the rest describe the open group */
    int64_t began_ns;
    bool stored, run_may_have_stopped, disk_is_full;
};

bool intake_open(struct service *service, int64_t client_timeout_ns, struct intake **out,
                 struct error *err)
{
    /* The last daemon may have died between writing a commit and syncing it. A batch of that
     * commit that is sent again would be acknowledged with no write, and so with no sync. */
    store_checkpoint(service->store);
    if (!purge_hidden(service->store, NULL, err))
        return error_at(err, "deleting an unfinished import");
    writers_recover(store_write(service->store), system_monotonic_ns() + client_timeout_ns);
    if (!store_commit(service->store, err))
        return false;

    struct intake *intake = malloc(sizeof *intake);
    if (!intake)
        return error_memory(err);
    *intake = (struct intake){.service = service,
                              .client_timeout_ns = client_timeout_ns,
                              .reader = batch_reader_new(),
                              .codec = chunk_codec_new(),
                              .awaits_writers = true};
    if (!intake->reader || !intake->codec) {
        intake_close(intake);
        return error_memory(err);
    }
    *out = intake;
    return true;
}

void intake_close(struct intake *intake)
{
    if (!intake)
        return;
    batch_reader_free(intake->reader);
    chunk_codec_free(intake->codec);
    free(intake);
}

void intake_begin(struct intake *intake)
{
    intake->began_ns = system_monotonic_ns();
    intake->db = store_write(intake->service->store);
    intake->stored = intake->run_may_have_stopped = false;
    struct error full;
    intake->disk_is_full = !store_check_room(intake->service->store, &full);
    if (intake->disk_is_full)
        db_fail(intake->db, &full);
}

static enum wire_status refusal_status(const struct error *refusal)
{
    return refusal->kind == ERROR_LIMIT ? WIRE_TOO_MUCH : WIRE_REFUSED;
}

static enum wire_status take_batch(struct intake *intake, uint32_t sequence,
                                   const struct message *message, struct writer *writer,
                                   struct error *refusal)
{
    if (sequence == 0 || sequence - 1 > writer->sequence)
        return WIRE_RESEND;
    if (sequence <= writer->sequence)
        return WIRE_STORED;
    if (!apply_batch(intake->db, intake->reader, intake->codec, message, writer, refusal))
        return refusal_status(refusal);
    intake->stored = true;
    intake->run_may_have_stopped |= writer->ended;
    return WIRE_STORED;
}

static bool admits_page(struct db *db, const char *origin, const struct wire_header *header,
                        int64_t run, struct error *refusal)
{
    if (header->flags & WIRE_IMPORT)
        return error_input(refusal, "a page cannot import; send live batches, with flags 0");
    return run == 0 || writers_made_by(db, run, origin) ||
           error_input(refusal, "run %s was not created by a page from %s; start a new run",
                       wire_id_text(header->run).text, origin);
}

void intake_take(struct intake *intake, const char *origin, const struct message *message,
                 struct receipt *receipt)
{
    struct wire_header header;
    receipt->refusal.message[0] = '\0';
    bool readable = batch_header(message->bytes, message->size, &header, &receipt->refusal);
    struct writer writer = writers_find(intake->db, &header);
    if (origin &&
        !(readable && admits_page(intake->db, origin, &header, writer.run, &receipt->refusal))) {
        readable = false;
        writer = (struct writer){0}; /* it learns nothing of the writer, nor keeps it alive */
    }
    bool is_new = writer.run == 0;
    enum wire_status status =
        readable ? take_batch(intake, header.sequence, message, &writer, &receipt->refusal)
                 : refusal_status(&receipt->refusal);
    if (origin && is_new && writer.run != 0)
        writers_note_origin(intake->db, writer.run, origin);

    int64_t timeout_ns = writer.importing ? IMPORT_TIMEOUT_NS : intake->client_timeout_ns;
    writers_heard(intake->db, &writer, system_monotonic_ns() + timeout_ns);
    receipt->of_import = readable && header.flags & WIRE_IMPORT;
    receipt->header = (struct wire_header){.type = WIRE_REPLY,
                                           .flags = (uint8_t)status,
                                           .sequence = writer.sequence,
                                           .run = header.run,
                                           .writer = header.writer};
}

/* Its client gives up, and nobody else can see the run to delete it. It may be what fills the disk,
 * and so it would never expire either. */
static void abandon_import(struct intake *intake, uint64_t run)
{
    struct error err;
    if (!purge_hidden(intake->service->store, wire_id_text(run).text, &err))
        log_error("removing an import that met a full disk", &err);
}

bool intake_commit(struct intake *intake, struct receipt *receipts, size_t count, struct error *err)
{
    /* What has arrived since the group began is in the next one, however long this one took. */
    bool expired = writers_expire(intake->db, intake->codec, intake->began_ns) > 0;
    intake->awaits_writers = writers_any_awaited(intake->db);
    if (store_commit(intake->service->store, err)) {
        if (intake->stored || expired)
            summarizer_notify(intake->service->summarizer, intake->run_may_have_stopped || expired);
        return true;
    }
    intake->awaits_writers = true;
    for (size_t i = 0; i < count; i++) {
        receipts[i].header.flags = WIRE_LATER;
        receipts[i].header.sequence = 0;
        receipts[i].refusal = *err;
        if (intake->disk_is_full && receipts[i].of_import)
            abandon_import(intake, receipts[i].header.run);
    }
    return false;
}

bool intake_awaits_writers(const struct intake *intake)
{
    return intake->awaits_writers;
}
