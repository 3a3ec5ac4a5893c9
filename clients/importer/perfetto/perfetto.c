#include "clients/importer/perfetto/perfetto.h"

#include <inttypes.h>
#include <stdlib.h>

#include "clients/importer/chrome/browser.h"
#include "clients/importer/perfetto/reader.h"
#include "clients/importer/perfetto/unpack.h"

enum {
    PACKET_TAG = 0x0A, /* a trace is one repeated field, number 1 */
    TRACE_PACKET = 1,
    PACKET_SNAPSHOT = 6,
    PACKET_TIMESTAMP = 8,
    PACKET_ZLIB = 50,
    PACKET_CLOCK = 58,
    PACKET_MACHINE = 98,
    PACKET_ZSTD = 133,

    MAX_NESTING = 4, /* of compressed packets */
};

/* By the packet's field. Those without a handler are the recorder's own bookkeeping. */
static const struct {
    uint32_t field;
    perfetto_handler *handle;
} PAYLOADS[] = {
    {11, perfetto_track_event},
    {60, perfetto_track_descriptor},
    {1, perfetto_ftrace_events},
    {53, perfetto_render_stage},
    {52, perfetto_gpu_counters},
    {129, perfetto_gpu_frequency},
    {7, perfetto_sys_stats},
    {2, perfetto_process_tree},
    {43, perfetto_process_descriptor},
    {44, perfetto_thread_descriptor},
    {5, perfetto_chrome_events},
    {45, perfetto_system_info},
    {128, perfetto_gpu_info},
    {PACKET_SNAPSHOT, NULL},
    {12, NULL},  /* interned data */
    {59, NULL},  /* defaults */
    {33, NULL},  /* the configuration */
    {34, NULL},  /* ftrace's statistics */
    {35, NULL},  /* the trace's statistics */
    {36, NULL},  /* a marker to synchronise on */
    {51, NULL},  /* Chrome's version and categories */
    {69, NULL},  /* the service's events */
    {72, NULL},  /* descriptions of extensions */
    {89, NULL},  /* the trace's id */
    {124, NULL}, /* the trace's provenance */
    {126, NULL}, /* its attributes */
};

static bool has_control_byte(struct view head)
{
    for (size_t i = 0; i < head.size; i++) {
        unsigned char byte = (unsigned char)head.bytes[i];
        if (byte < '\t' || (byte > '\r' && byte < ' '))
            return true;
    }
    return false;
}

/* The first byte is a newline, and the second may well be [ or {, so this must come before the
 * text formats, and must not take theirs. */
bool perfetto_recognises(struct view head)
{
    uint64_t size;
    if (head.size == 0 || head.bytes[0] != PACKET_TAG || !has_control_byte(head))
        return false;
    head = view_after(head, 1);
    if (!proto_take_varint(&head, &size))
        return false;
    if (size > head.size) /* a long or cut-off packet; JSON's second byte would make a short one */
        return size > INT8_MAX;
    struct proto packet;
    return proto_open(&packet, (struct view){head.bytes, (size_t)size}) &&
           (size == head.size || head.bytes[size] == PACKET_TAG);
}

static struct perfetto_clock_id clock_of(const struct perfetto *reader)
{
    return (struct perfetto_clock_id){reader->sequence->id, reader->clock};
}

bool perfetto_packet_time(struct perfetto *reader, int64_t *out)
{
    if (reader->has_timestamp &&
        perfetto_clocks_convert(&reader->clocks, clock_of(reader), reader->timestamp, out))
        return true;
    perfetto_skip(reader, PERFETTO_NO_TIME);
    return false;
}

static void note_timestamp(struct perfetto *reader, const struct proto *packet)
{
    reader->clock = (uint32_t)proto_number(packet, PACKET_CLOCK);
    reader->clock = reader->clock ? reader->clock : reader->sequence->default_clock;
    if (!reader->clock)
        reader->clock = perfetto_clocks_default(&reader->clocks);
    reader->has_timestamp = proto_has_number(packet, PACKET_TIMESTAMP);
    reader->timestamp = perfetto_clocks_advance(&reader->clocks, clock_of(reader),
                                                proto_number(packet, PACKET_TIMESTAMP));
}

static bool read_payload(struct perfetto *reader, const struct proto *packet, struct error *err)
{
    for (size_t i = 0; i < COUNT_OF(PAYLOADS); i++) {
        if (!proto_has_bytes(packet, PAYLOADS[i].field))
            continue;
        return !PAYLOADS[i].handle ||
               PAYLOADS[i].handle(reader, proto_bytes(packet, PAYLOADS[i].field), err);
    }
    bool has_payload = packet->strings[0] || packet->strings[1] || packet->strings[2];
    return !has_payload ||
           perfetto_skip(reader, "Skipped packets of other kinds, such as logs and memory figures");
}

static bool read_plain(struct perfetto *reader, const struct proto *packet, struct error *err)
{
    if (reader->packet_count++ == 0)
        reader->machine = proto_number(packet, PACKET_MACHINE);
    if (proto_number(packet, PACKET_MACHINE) != reader->machine)
        return perfetto_skip(reader, "Skipped packets from other machines");
    if (!perfetto_enter_sequence(reader, packet, err))
        return false;
    if (proto_has_bytes(packet, PACKET_SNAPSHOT) &&
        !perfetto_clocks_snapshot(&reader->clocks, reader->sequence->id,
                                  proto_bytes(packet, PACKET_SNAPSHOT), err))
        return false;
    if (perfetto_is_stranded(reader, packet))
        return perfetto_skip(reader, "Skipped packets that depend on earlier ones, which were "
                                     "lost (record with a larger buffer)");
    note_timestamp(reader, packet);
    return read_payload(reader, packet, err);
}

static bool spend_unpacked(struct perfetto *reader, size_t size, struct error *err)
{
    if (size > reader->unpacking_left_bytes)
        return error_limit(err,
                           "it unpacks to more than the limit of %d MiB; record without "
                           "compression, and gzip the file instead",
                           INPUT_MAX_WINDOW_BYTES >> 20);
    reader->unpacking_left_bytes -= size;
    return input_count_unpacked(reader->trace.import->input, size, err);
}

static bool read_packet(struct perfetto *reader, struct view bytes, int depth, struct error *err);

static bool read_compressed(struct perfetto *reader, struct view packed, perfetto_unpacker *unpack,
                            int depth, struct error *err)
{
    if (depth == MAX_NESTING)
        return error_limit(err,
                           "compressed packets are nested more than the limit of %d deep; "
                           "compress the trace only once",
                           MAX_NESTING);
    struct buffer content = {0};
    bool sound = unpack(packed, reader->unpacking_left_bytes, &content);
    bool ok = content.failed ? error_memory(err) : spend_unpacked(reader, content.size, err);
    struct view rest = view_of_buffer(&content);
    for (struct view packet; ok && sound && proto_take_repeated(&rest, TRACE_PACKET, &packet);)
        ok = read_packet(reader, packet, depth + 1, err);
    if (!sound || rest.size > 0)
        perfetto_skip(reader, PERFETTO_DAMAGED);
    buffer_free(&content);
    return ok;
}

static bool read_packet(struct perfetto *reader, struct view bytes, int depth, struct error *err)
{
    struct proto packet;
    if (!proto_open(&packet, bytes))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    if (proto_has_bytes(&packet, PACKET_ZLIB))
        return read_compressed(reader, proto_bytes(&packet, PACKET_ZLIB), perfetto_unpack_zlib,
                               depth, err);
    if (proto_has_bytes(&packet, PACKET_ZSTD))
        return read_compressed(reader, proto_bytes(&packet, PACKET_ZSTD), perfetto_unpack_zstd,
                               depth, err);
    return read_plain(reader, &packet, err);
}

/* Without its frames, nothing shows where the next packet begins. */
static void stop_at_damage(struct import *import)
{
    builder_warn(import->builder,
                 "The file is damaged at byte %" PRId64 ". What came before was kept.",
                 input_offset(import->input));
    builder_interrupt(import->builder);
}

/* The packet's bytes are NULL after the last whole one. */
static bool take_packet(struct import *import, struct view *packet, struct error *err)
{
    struct input *input = import->input;
    *packet = (struct view){0};
    if (!input_need(input, 1 + PROTO_MAX_VARINT_BYTES, err))
        return false;
    if (input_size(input) == 0)
        return true;
    struct view rest = view_after(input_view(input), 1);
    uint64_t size = 0;
    bool sized = proto_take_varint(&rest, &size);
    if (*input->at != PACKET_TAG || size > UINT32_MAX ||
        (!sized && rest.size >= PROTO_MAX_VARINT_BYTES)) {
        stop_at_damage(import);
        return true;
    }
    size_t header = (size_t)(rest.bytes - input->at);
    if (!input_need(input, header + (size_t)size, err))
        return false;
    if (!sized || input_size(input) < header + size) {
        import_cut_off(import);
        return true;
    }
    *packet = (struct view){input->at + header, (size_t)size};
    input->at += header + size;
    return true;
}

static bool read_packets(struct perfetto *reader, struct error *err)
{
    struct import *import = reader->trace.import;
    for (;;) {
        int64_t offset = input_offset(import->input);
        struct view packet;
        if (!take_packet(import, &packet, err))
            return false;
        if (!packet.bytes)
            return true;
        reader->unpacking_left_bytes = INPUT_MAX_WINDOW_BYTES;
        if (!read_packet(reader, packet, 0, err))
            return error_at(err, "the packet at byte %" PRId64, offset);
    }
}

/* A browser that merely runs on a phone must not push the game out of the phone's trace. */
static bool interpret(struct perfetto *reader, struct error *err)
{
    struct trace *trace = &reader->trace;
    bool browser = reader->tracks.of_browser || import_setting(trace->import, "page");
    int64_t gpu = PERFETTO_ANY_GPU;
    trace->unix_offset_ns = perfetto_clocks_unix_offset(&reader->clocks);
    builder_tally(trace->import->builder,
                  "Events that may be misplaced, as no snapshot ties their clock to the trace's",
                  reader->clocks.untied_count);
    if (!trace->os_name) {
        trace->os_name = reader->os_name;
        trace->os_version = trace->os_version ? trace->os_version : reader->os_version;
    }
    return perfetto_tracks_settle(&reader->tracks, trace, err) &&
           (browser ? browser_interpret(trace, err)
                    : browser_interpret_native(trace, err) && perfetto_find_frames(trace, err)) &&
           perfetto_choose_gpu(reader, &gpu, err) &&
           perfetto_sensors_send(&reader->sensors, trace, &gpu, err) &&
           perfetto_name_device(reader, gpu, err);
}

bool perfetto_read(struct import *import, struct error *err)
{
    struct perfetto reader = {0};
    bool ok = trace_open(&reader.trace, import, err) && read_packets(&reader, err) &&
              interpret(&reader, err);
    perfetto_clocks_free(&reader.clocks);
    perfetto_sequences_free(&reader.sequences);
    perfetto_tracks_free(&reader.tracks);
    perfetto_sensors_free(&reader.sensors);
    buffer_free(&reader.scratch);
    buffer_free(&reader.gpu_info);
    free(reader.queues);
    ok = ok && trace_send(&reader.trace, err);
    if (ok && builder_series_count(import->builder) == 0 && reader.trace.readings.count == 0)
        builder_warn(import->builder, "Record with gpu.renderstages, track_event or atrace.");
    trace_close(&reader.trace);
    return ok;
}
