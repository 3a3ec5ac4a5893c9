#include "clients/cli/ab/progress.h"

#include "clients/cli/reply.h"
#include "clients/cli/terminal/meter.h"
#include "common/units.h"

enum {
    BAR_COLUMNS = 10,
};

static struct short_text clock_text(int64_t ns)
{
    struct short_text out;
    long long seconds = (ns + NS_PER_S / 2) / NS_PER_S;
    snprintf(out.text, sizeof out.text, "%lld:%02lld", seconds / 60, seconds % 60);
    return out;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* The summary without its last clause, which would crowd the interval out of the line. */
static void describe_verdict(const json_t *comparison, struct buffer *line)
{
    const char *summary = reply_text(comparison, "summary"), *cause = strstr(summary, "): ");
    struct buffer brief = {0};
    buffer_append(&brief, summary, cause ? (size_t)(cause + 1 - summary) : strlen(summary));
    glyphs_escape(buffer_text(&brief), line);
    buffer_free(&brief);
}

void progress_turn(const struct progress *progress, const char *activity, const json_t *comparison)
{
    const struct schedule *schedule = progress->schedule;
    const struct standing *standing = progress->standing;
    if (!progress->notes->terminal)
        return;
    struct buffer line = {0};
    meter_bar(fmax((double)standing->elapsed_ns / (double)schedule->most_ns,
                   (double)standing->rounds / (double)schedule->most_rounds),
              BAR_COLUMNS, &line);
    buffer_print(&line, " %s  ", clock_text(standing->elapsed_ns).text);
    glyphs_escape(activity, &line);
    buffer_print(&line, "  ");
    describe_verdict(comparison, &line);
    meter_draw(progress->notes, buffer_text(&line));
    buffer_free(&line);
}

void progress_look(const struct progress *progress, const json_t *comparison)
{
    const struct standing *standing = progress->standing;
    if (progress->notes->terminal)
        return;
    print_paragraph(progress->notes, STYLE_DIM, "", "%s, %zu round%s: %s",
                    clock_text(standing->elapsed_ns).text, standing->rounds,
                    plural(standing->rounds), reply_text(comparison, "summary"));
    printer_show(progress->notes);
}

void progress_stop(const struct progress *progress)
{
    if (progress->notes->terminal)
        print_erase(progress->notes);
    printer_show(progress->notes);
}

void progress_end(const struct progress *progress, enum ending ending)
{
    static const char *const CAUSES[] = {
        [ENDING_SETTLED] = "the verdict is settled",
        [ENDING_TIME] = "the time is up (--seconds)",
        [ENDING_ROUNDS] = "that is the limit (--rounds)",
        [ENDING_INTERRUPTED] = "interrupted",
    };
    const struct standing *standing = progress->standing;
    print_paragraph(progress->notes, STYLE_DIM, "", "Stopped after %zu round%s, in %s: %s.",
                    standing->rounds, plural(standing->rounds),
                    clock_text(standing->elapsed_ns).text, CAUSES[ending]);
    printer_show(progress->notes);
}
