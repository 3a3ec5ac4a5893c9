#include "clients/importer/format.h"

#include "clients/importer/chrome/chrome_json.h"
#include "clients/importer/core/scanner.h"
#include "clients/importer/frames/mangohud.h"
#include "clients/importer/frames/metal_hud.h"
#include "clients/importer/frames/presentmon.h"
#include "clients/importer/gear/gear_file.h"
#include "clients/importer/perfetto/perfetto.h"
#include "clients/importer/powermetrics/powermetrics.h"
#include "clients/importer/run_file/run_file.h"
#include "clients/importer/table/table.h"
#include "clients/importer/xctrace/xctrace.h"

/* The first match wins, so the less a format's test demands, the later it stands. */
static const struct format FORMATS[] = {
    {"gear", "saved batches (.gear)", gear_file_recognises, gear_file_read},
    {"perfetto", "Perfetto traces", perfetto_recognises, perfetto_read},
    {"chrome-json", "trace JSON from Chrome, DevTools, PyTorch or wgpu-profiler",
     chrome_json_recognises, chrome_json_read},
    {"run-file", "samegear run files", run_file_recognises, run_file_read},
    {"xctrace", "XML from xctrace export", xctrace_recognises, xctrace_read},
    {"powermetrics", "powermetrics output", powermetrics_recognises, powermetrics_read},
    {"presentmon", "CSV from PresentMon, OCAT, CapFrameX or FrameView", presentmon_recognises,
     presentmon_read},
    {"mangohud", "MangoHud logs", mangohud_recognises, mangohud_read},
    {"metal-hud", "Metal HUD logs", metal_hud_recognises, metal_hud_read},
    {"table", "CSV or TSV with a header row and a column for each pass", table_recognises,
     table_read},
};

#define MAGIC(bytes) bytes, sizeof(bytes) - 1

#define GPU_CAPTURE_ADVICE                                                                         \
    "Xcode's .gputrace captures cannot be read: type in their figures with `samegear add "         \
    "--capture`, or record a Metal System Trace in Instruments and import that"

/* Files that people try, and what to do instead. */
static const struct {
    size_t offset;
    const char *magic;
    size_t size;
    const char *advice;
} UNREADABLE[] = {
    {0, MAGIC("MTSP"), "this is part of a GPU capture. " GPU_CAPTURE_ADVICE},
    {0, MAGIC("bplist"),
     "this is a binary property list, as inside a .gputrace or .trace bundle. " GPU_CAPTURE_ADVICE},
    {0, MAGIC("PK\3\4"),
     "this is a zip archive or a workbook; unpack it, or save the sheet as "
     "CSV. " GPU_CAPTURE_ADVICE},
    {0, MAGIC("\xD0\xCF\x11\xE0"), "this is an Excel workbook; save the sheet as CSV"},
    {257, MAGIC("ustar"), "this is a tar archive; unpack it and import the files inside"},
    {0, MAGIC("\x28\xB5\x2F\xFD"), "this is compressed with zstd; unpack it with `zstd -d`"},
    {0,
     MAGIC("\xFD"
           "7zXZ"),
     "this is compressed with xz; unpack it with `xz -d`"},
    {0, MAGIC("BZh9"), "this is compressed with bzip2; unpack it with `bzip2 -d`"},
    {0, MAGIC("RDOC"),
     "this is a RenderDoc capture, which holds no timings; save the event durations as CSV with "
     "a column for each pass, and import that with --timing capture"},
    {0, MAGIC("SQLite format 3"),
     "this is an SQLite database; for a run of another samegear, import what `samegear export` "
     "writes"},
    {0, MAGIC("run,series,name,path,kind,track,sample,"),
     "this is a table of samples, for a database; to move a run, export it with --format run"},
};

const struct format *format_at(size_t index)
{
    return index < COUNT_OF(FORMATS) ? &FORMATS[index] : NULL;
}

static bool is_web_page(struct view head)
{
    head = view_trim(head);
    struct view tag = view_take_part(&head, '>');
    struct view first = view_take_part(&tag, ' '), second = view_take_part(&tag, ' ');
    return view_among(first, "<html") ||
           (view_among(first, "<!doctype") && view_among(second, "html"));
}

static const char *advice_for(struct view head)
{
    for (size_t i = 0; i < COUNT_OF(UNREADABLE); i++) {
        struct view magic = {UNREADABLE[i].magic, UNREADABLE[i].size};
        if (head.size >= UNREADABLE[i].offset + magic.size &&
            memcmp(head.bytes + UNREADABLE[i].offset, magic.bytes, magic.size) == 0)
            return UNREADABLE[i].advice;
    }
    if (is_web_page(head))
        return "this is a web page; import the trace that it was made from";
    if (scan_head_has_key(head, "Runs") && view_contains(head, "\"CaptureData\""))
        return "this is CapFrameX's JSON; set its capture file mode to CSV, and record again";
    return view_trim(head).size ? NULL : "the file is empty";
}

bool format_recognise(struct view head, const struct format **out, struct error *err)
{
    const char *advice = advice_for(head);
    if (advice)
        return error_input(err, "%s", advice);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        *out = &FORMATS[i];
        if (FORMATS[i].recognises(head))
            return true;
    }
    struct buffer known = {0};
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        buffer_print(&known, "%s%s", i ? "; " : "", FORMATS[i].description);
    error_input(err, "the file's format is unknown. Export one of these instead: %s",
                buffer_text(&known));
    buffer_free(&known);
    return false;
}
