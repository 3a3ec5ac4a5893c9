#include "clients/importer/chrome/browser.h"
#include "clients/importer/perfetto/reader.h"

enum {
    TRACK_UUID = 1,
    TRACK_NAME = 2,
    TRACK_PROCESS = 3,
    TRACK_THREAD = 4,
    TRACK_PARENT = 5,
    TRACK_CHROME_PROCESS = 6,
    TRACK_COUNTER = 8,
    TRACK_STATIC_NAME = 10,
    TRACK_ATRACE_NAME = 13,
    CHROME_PROCESS_TYPE = 1,
    COUNTER_INCREMENTAL = 5,

    PROCESS_PID = 1,
    PROCESS_COMMAND = 2,
    PROCESS_CHROME_TYPE = 4,
    PROCESS_NAME = 6,
    PROCESS_LABELS = 8,
    THREAD_PID = 1,
    THREAD_TID = 2,
    THREAD_NAME = 5,
    THREAD_REFERENCE_US = 6,

    TREE_PROCESSES = 1,
    TREE_THREADS = 2,
    TREE_ID = 1,
    TREE_THREAD_NAME = 2,
    TREE_THREAD_PID = 3,
    TREE_COMMAND = 3,
};

/* Only the program's own name may be kept of a command line, which may all be in one string. */
static struct view program_of(struct view process, uint32_t command_field)
{
    struct view command = view_of("");
    proto_take_repeated(&process, command_field, &command);
    size_t start = 0, end = 0;
    for (; end < command.size && (unsigned char)command.bytes[end] > ' '; end++)
        start = command.bytes[end] == '/' || command.bytes[end] == '\\' ? end + 1 : start;
    struct view program = {command.bytes + start, end - start};
    return memchr(command.bytes, '=', end) ? view_of("") : program;
}

static bool rename_as(struct trace *trace, struct view name, uint32_t *text, struct error *err)
{
    return name.size == 0 || trace_text(trace, name, text, err);
}

static struct view chrome_process_name(uint64_t type)
{
    return view_of(type == 1 ? "Browser" : type == 2 ? "Renderer" : type == 6 ? "GPU Process" : "");
}

static bool describe_process(struct perfetto *reader, struct view process, uint64_t chrome_type,
                             struct error *err)
{
    struct trace *trace = &reader->trace;
    uint32_t index;
    if (!trace_process_numbered(trace, (int64_t)proto_number_in(process, PROCESS_PID), &index, err))
        return false;
    chrome_type = chrome_type ? chrome_type : proto_number_in(process, PROCESS_CHROME_TYPE);
    reader->tracks.of_browser = reader->tracks.of_browser || chrome_type;
    struct view name = chrome_process_name(chrome_type);
    name = name.size ? name : proto_bytes_in(process, PROCESS_NAME);
    name = name.size || trace->processes[index].name ? name : program_of(process, PROCESS_COMMAND);
    if (!rename_as(trace, name, &trace->processes[index].name, err))
        return false;
    for (struct view label; proto_take_repeated(&process, PROCESS_LABELS, &label);) {
        if (!browser_add_page(trace, index, label, err))
            return false;
    }
    return true;
}

bool perfetto_process_descriptor(struct perfetto *reader, struct view payload, struct error *err)
{
    return describe_process(reader, payload, 0, err);
}

static bool describe_thread(struct perfetto *reader, struct view thread,
                            struct perfetto_row_facts *row, struct error *err)
{
    struct view name = proto_bytes_in(thread, THREAD_NAME);
    row->is_thread = true;
    row->pid = (int64_t)proto_number_in(thread, THREAD_PID);
    row->tid = (int64_t)proto_number_in(thread, THREAD_TID);
    reader->tracks.of_browser = reader->tracks.of_browser || view_is(name, "CrRendererMain");
    return rename_as(&reader->trace, name, &row->name, err);
}

bool perfetto_thread_descriptor(struct perfetto *reader, struct view payload, struct error *err)
{
    struct perfetto_sequence *sequence = reader->sequence;
    struct perfetto_row_facts *row;
    sequence->pid = (int64_t)proto_number_in(payload, THREAD_PID);
    sequence->tid = (int64_t)proto_number_in(payload, THREAD_TID);
    sequence->latest_us = proto_number_in(payload, THREAD_REFERENCE_US);
    return perfetto_writer_row(&reader->tracks, sequence->pid, sequence->tid, &row, err) &&
           describe_thread(reader, payload, row, err);
}

static struct view track_name(const struct proto *track)
{
    return proto_bytes(track, proto_has_bytes(track, TRACK_NAME)          ? TRACK_NAME
                              : proto_has_bytes(track, TRACK_STATIC_NAME) ? TRACK_STATIC_NAME
                                                                          : TRACK_ATRACE_NAME);
}

bool perfetto_track_descriptor(struct perfetto *reader, struct view payload, struct error *err)
{
    struct proto track;
    struct perfetto_row_facts *row;
    if (!proto_open(&track, payload))
        return perfetto_skip(reader, PERFETTO_DAMAGED);
    if (!perfetto_row(&reader->tracks, PERFETTO_ROW_TRACK, proto_number(&track, TRACK_UUID), &row,
                      err))
        return false;
    if (proto_has_number(&track, TRACK_PARENT))
        row->parent = proto_number(&track, TRACK_PARENT);
    if (proto_has_bytes(&track, TRACK_COUNTER))
        return proto_number_in(proto_bytes(&track, TRACK_COUNTER), COUNTER_INCREMENTAL) ||
               perfetto_counter_sensor(&reader->sensors, track_name(&track), &row->sensor, err);
    if (!rename_as(&reader->trace, track_name(&track), &row->name, err))
        return false;
    if (proto_has_bytes(&track, TRACK_THREAD))
        return describe_thread(reader, proto_bytes(&track, TRACK_THREAD), row, err);
    if (!proto_has_bytes(&track, TRACK_PROCESS))
        return true;
    struct view process = proto_bytes(&track, TRACK_PROCESS);
    struct view chrome = proto_bytes(&track, TRACK_CHROME_PROCESS);
    row->pid = (int64_t)proto_number_in(process, PROCESS_PID);
    return describe_process(reader, process, proto_number_in(chrome, CHROME_PROCESS_TYPE), err);
}

static bool list_process(struct trace *trace, struct view process, struct error *err)
{
    uint32_t index;
    if (!trace_process_numbered(trace, (int64_t)proto_number_in(process, TREE_ID), &index, err))
        return false;
    return rename_as(trace, program_of(process, TREE_COMMAND), &trace->processes[index].name, err);
}

static bool list_thread(struct perfetto *reader, struct view thread, struct error *err)
{
    struct perfetto_row_facts *row;
    if (!perfetto_row(&reader->tracks, PERFETTO_ROW_THREAD, proto_number_in(thread, TREE_ID), &row,
                      err))
        return false;
    row->pid = row->pid ? row->pid : (int64_t)proto_number_in(thread, TREE_THREAD_PID);
    return rename_as(&reader->trace, proto_bytes_in(thread, TREE_THREAD_NAME), &row->name, err);
}

bool perfetto_process_tree(struct perfetto *reader, struct view payload, struct error *err)
{
    for (struct proto_field field; proto_take(&payload, &field);) {
        if (field.number == TREE_PROCESSES &&
            !list_process(&reader->trace, proto_content(field), err))
            return false;
        if (field.number == TREE_THREADS && !list_thread(reader, proto_content(field), err))
            return false;
    }
    return true;
}
