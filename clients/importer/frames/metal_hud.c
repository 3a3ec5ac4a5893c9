#include "clients/importer/frames/metal_hud.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <zlib.h>

#include "clients/importer/frames/frame_log.h"
#include "clients/importer/frames/hud_line.h"
#include "common/units.h"

#define REMEDY "keep the program's own stderr, with MTL_HUD_ENABLED=1 MTL_HUD_LOG_ENABLED=1"
#define GAP_NS                                                                                     \
    (0.25 * NS_PER_S) /* a line that is this late follows frames that were not logged              \
                       */

enum {
    STRADDLE_PAIRS = 2, /* a frame's two pairs may lie on either side of each end of a line */
};

/* One line's worth of pairs, which wait as frames in their process's swap chain. */
struct batch {
    int64_t counter;
    double time_ns; /* from the log's zero, or NAN */
    size_t pairs;
    uLong checksum;
};

struct batches {
    struct batch *items;
    size_t count;
};

struct hud {
    struct frame_log log;
    struct batches *batches; /* for each swap chain */
    size_t chain_count;
    int64_t line, redacted;
};

static bool find_batches(struct hud *hud, const struct hud_line *line, struct swap_chain **chain,
                         struct batches **out, struct error *err)
{
    if (!frame_log_chain(&hud->log, line->name, line->id, view_of(""), chain, err))
        return false;
    size_t index = (size_t)(*chain - hud->log.chains);
    if (index == hud->chain_count && !ARRAY_PUSH(hud->batches, hud->chain_count))
        return error_memory(err);
    *out = &hud->batches[index];
    return true;
}

static bool add_batch(struct hud *hud, struct hud_line line, size_t pairs, struct error *err)
{
    struct frame_log *log = &hud->log;
    struct swap_chain *chain;
    struct batches *batches;
    if (!find_batches(hud, &line, &chain, &batches, err))
        return false;
    log->zero = log->zero.unix_ns ? log->zero : line.time;
    struct batch batch = {
        .counter = line.counter,
        .time_ns = line.time.unix_ns ? (double)(line.time.unix_ns - log->zero.unix_ns) : NAN,
        .pairs = pairs,
        .checksum = crc32(0, (const Bytef *)line.pairs.bytes, (uInt)line.pairs.size),
    };
    const struct batch *last = batches->count ? &batches->items[batches->count - 1] : NULL;
    if (last && last->counter == batch.counter && last->checksum == batch.checksum) {
        builder_tally_line(log->import->builder, "Skipped lines that were logged twice", hud->line);
        return true;
    }
    if (!ARRAY_PUSH(batches->items, batches->count))
        return error_memory(err);
    batches->items[batches->count - 1] = batch;
    for (struct logged_frame *frame; pairs > 0; pairs--) {
        if (!frame_log_frame(log, chain, &frame, err))
            return false;
        hud_line_pair(&line.pairs, &frame->durations_ns[MEASURE_INTERVAL],
                      &frame->durations_ns[MEASURE_GPU]);
    }
    return true;
}

/* The HUD always writes two decimals, so a line that ends otherwise was cut inside a number. */
static bool ends_whole(struct view pairs)
{
    return pairs.size > 3 && pairs.bytes[pairs.size - 3] == '.';
}

static bool take_line(struct hud *hud, struct view text, bool terminated, struct error *err)
{
    struct import *import = hud->log.import;
    const char *mark = hud_line_find(text);
    struct hud_line line;
    if (!mark)
        return true;
    bool readable = hud_line_read(text, mark, &line);
    struct view rest = line.pairs;
    size_t pairs = 0;
    for (int64_t interval_ns, gpu_ns; readable && hud_line_pair(&rest, &interval_ns, &gpu_ns);)
        pairs++;

    if (view_contains(rest, "<private>")) {
        hud->redacted++;
        return true;
    }
    bool whole = readable && view_among(rest, "|,");
    if (!terminated && !(whole && ends_whole(line.pairs))) {
        import_cut_off(import);
        pairs -= pairs > 0 && rest.size == 0;
    } else if (!whole) {
        builder_tally_line(import->builder, "Lines that broke off, and were kept up to there",
                           hud->line);
        pairs -= pairs > 0 && !view_starts(rest, ",");
    }
    return pairs == 0 || add_batch(hud, line, pairs, err);
}

static bool read_lines(struct hud *hud, struct error *err)
{
    struct input *input = hud->log.import->input;
    for (struct view text; input_line(input, &text, err);) {
        if (!text.bytes)
            return true;
        hud->line++;
        if (!take_line(hud, text, input->at != text.bytes + text.size, err))
            return error_at(err, "line %" PRId64, hud->line);
    }
    return false;
}

/* Whether the counter moved as it would with that many pairs a frame. Either step may be this
 * line's own, as it is unsure which of its frames the counter names. */
static bool fits(const struct batches *batches, size_t index, double copies)
{
    for (size_t i = index ? index : 1; i <= index + 1 && i < batches->count; i++) {
        double step = (double)batches->items[i].counter - (double)batches->items[i - 1].counter;
        double slack = fmin(STRADDLE_PAIRS, step / 3);
        if (step > 0 && fabs((double)batches->items[index].pairs - copies * step) <= slack)
            return true;
    }
    return false;
}

/* While the overlay is drawn, macOS 26 logs each frame twice. Equal neighbours prove nothing under
 * vsync, so only the counter can tell. A line that fits both counts, or neither, changes nothing.
 */
static size_t copies_at(const struct batches *batches, size_t index, size_t so_far)
{
    bool once = fits(batches, index, 1), twice = fits(batches, index, 2);
    return once == twice ? so_far : once ? 1 : 2;
}

static size_t first_copies(const struct batches *batches)
{
    size_t copies = 0;
    for (size_t i = 1; copies == 0 && i <= batches->count; i++)
        copies = copies_at(batches, i % batches->count, 0); /* the first line may be a short one */
    return copies;
}

/* A line is written as its last frame ends. */
static void place(struct logged_frame *frames, size_t count, double written_ns, double *next_ns)
{
    double length_ns = 0;
    for (size_t i = 0; i < count; i++)
        length_ns += fmax((double)frames[i].durations_ns[MEASURE_INTERVAL], 0);
    if (isnan(*next_ns) || written_ns - length_ns > *next_ns + GAP_NS)
        *next_ns = isnan(written_ns) ? 0 : written_ns - length_ns;
    for (size_t i = 0; i < count; i++) {
        frames[i].time = *next_ns;
        *next_ns += fmax((double)frames[i].durations_ns[MEASURE_INTERVAL], 0);
    }
}

static void settle_chain(struct hud *hud, struct swap_chain *chain, const struct batches *batches)
{
    struct builder *builder = hud->log.import->builder;
    size_t copies = first_copies(batches), from = 0, to = 0;
    bool is_copy = false;
    double next_ns = NAN;
    if (copies == 0 && hud->chain_count == 1)
        builder_warn(builder, "The log is too short to show whether it has each frame twice, as on "
                              "macOS 26. Every pair was kept.");
    for (size_t i = 0; i < batches->count; i++) {
        size_t first = to;
        copies = copies_at(batches, i, copies);
        for (size_t end = from + batches->items[i].pairs; from < end; from++) {
            if (!is_copy)
                chain->frames[to++] = chain->frames[from];
            is_copy = !is_copy && copies == 2;
        }
        place(chain->frames + first, to - first, batches->items[i].time_ns, &next_ns);
    }
    builder_tally(builder, "Skipped second copies of frames, as macOS 26 logs them",
                  (int64_t)(from - to));
    hud->log.processes.items[chain->process].count = (int64_t)(chain->count = to);
}

static bool send(struct hud *hud, struct error *err)
{
    if (hud->log.frame_count == 0)
        return error_input(err, "%s; " REMEDY,
                           hud->redacted ? "the system log hides the HUD's times as <private>"
                                         : "no line of the HUD's log holds frame times");
    builder_tally(hud->log.import->builder, "Skipped lines whose times are <private>",
                  hud->redacted);
    for (size_t i = 0; i < hud->chain_count; i++) {
        settle_chain(hud, &hud->log.chains[i], &hud->batches[i]);
        if (!frame_log_describe(&hud->log.chains[i], DETAIL_API, view_of("Metal"), err))
            return false;
    }
    return frame_log_send(&hud->log, err);
}

bool metal_hud_recognises(struct view head)
{
    return hud_line_find(head) != NULL;
}

bool metal_hud_read(struct import *import, struct error *err)
{
    struct hud hud = {.log = {.import = import, .gpu_name = "GPU time", .unit_ns = 1}};
    bool ok = read_lines(&hud, err) && send(&hud, err);
    for (size_t i = 0; i < hud.chain_count; i++)
        free(hud.batches[i].items);
    free(hud.batches);
    frame_log_free(&hud.log);
    return ok;
}
