#include "clients/importer/chrome/browser.h"
#include "clients/importer/perfetto/reader.h"

enum {
    EVENT_ARGUMENTS = 4,
    ARGUMENT_NAME_IID = 1,
    ARGUMENT_UNSIGNED = 3,
    ARGUMENT_SIGNED = 4,
    ARGUMENT_TEXT = 6,
    ARGUMENT_NAME = 10,
    ARGUMENT_MEMBERS = 11,
    ARGUMENT_ITEMS = 12,
    ARGUMENT_TEXT_IID = 17,
};

static struct view find(struct perfetto *reader, struct view owner, uint32_t field,
                        const char *wanted)
{
    for (struct view argument; proto_take_repeated(&owner, field, &argument);) {
        uint64_t iid = proto_number_in(argument, ARGUMENT_NAME_IID);
        struct view name = iid ? perfetto_interned(reader, PERFETTO_ARGUMENT_NAMES, iid)
                               : proto_bytes_in(argument, ARGUMENT_NAME);
        if (view_is(name, wanted))
            return argument;
    }
    return view_of("");
}

struct view perfetto_argument(struct perfetto *reader, const struct proto *event, const char *name)
{
    return find(reader, event->whole, EVENT_ARGUMENTS, name);
}

struct view perfetto_argument_text(struct perfetto *reader, struct view argument)
{
    uint64_t iid = proto_number_in(argument, ARGUMENT_TEXT_IID);
    return iid ? perfetto_interned(reader, PERFETTO_ARGUMENT_TEXTS, iid)
               : proto_bytes_in(argument, ARGUMENT_TEXT);
}

int64_t perfetto_argument_number(struct view argument)
{
    return (int64_t)(proto_number_in(argument, ARGUMENT_SIGNED) |
                     proto_number_in(argument, ARGUMENT_UNSIGNED));
}

bool perfetto_names_page(struct view name)
{
    return view_is(name, "FunctionCall") || view_is(name, "CommitLoad") ||
           view_is(name, "FrameCommittedInBrowser") || view_is(name, "TracingStartedInBrowser");
}

static bool add_page(struct perfetto *reader, struct view data, uint32_t process, struct error *err)
{
    struct view url = find(reader, data, ARGUMENT_MEMBERS, "url");
    return browser_add_page(&reader->trace, process, perfetto_argument_text(reader, url), err);
}

static bool note_frame(struct perfetto *reader, struct view frame, bool inspected,
                       struct error *err)
{
    int64_t pid = perfetto_argument_number(find(reader, frame, ARGUMENT_MEMBERS, "processId"));
    uint32_t process;
    if (!pid)
        return true;
    if (!trace_process_numbered(&reader->trace, pid, &process, err))
        return false;
    reader->trace.processes[process].inspected |= inspected;
    return add_page(reader, frame, process, err);
}

static bool note_inspected(struct perfetto *reader, struct view data, struct error *err)
{
    struct view frames = find(reader, data, ARGUMENT_MEMBERS, "frames");
    for (struct view frame; proto_take_repeated(&frames, ARGUMENT_ITEMS, &frame);) {
        if (!note_frame(reader, frame, true, err))
            return false;
    }
    return true;
}

bool perfetto_note_page(struct perfetto *reader, const struct proto *event, struct view name,
                        int64_t pid, struct error *err)
{
    struct view data = perfetto_argument(reader, event, "data");
    uint32_t process;
    if (view_is(name, "TracingStartedInBrowser"))
        return note_inspected(reader, data, err);
    if (view_is(name, "FrameCommittedInBrowser"))
        return note_frame(reader, data, false, err);
    if (!trace_process_numbered(&reader->trace, pid, &process, err))
        return false;
    bool named = view_is(name, "FunctionCall") && reader->trace.processes[process].page_count > 0;
    return named || add_page(reader, data, process, err);
}
