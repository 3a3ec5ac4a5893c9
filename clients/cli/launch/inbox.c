#include "clients/cli/launch/inbox.h"

#include <errno.h>
#include <string.h>

#include "clients/cli/scratch.h"
#include "clients/hook/report.h"

enum {
    MOST_LINE_BYTES = 4 * REPORT_MOST_TEXT_BYTES, /* more than a hook writes; the rest is cut */
};

bool inbox_open(struct inbox *inbox, struct error *err)
{
    if (!scratch_folder(&inbox->folder, err))
        return false;
    buffer_print(&inbox->path, "%s/report", inbox->folder.bytes);
    if (inbox->path.failed)
        return error_memory(err);
    inbox->file = fopen(inbox->path.bytes, "w+");
    return inbox->file || error_set(err, "cannot make %s: %s", inbox->path.bytes, strerror(errno));
}

void inbox_close(struct inbox *inbox)
{
    if (inbox->file)
        fclose(inbox->file);
    scratch_folder_remove(&inbox->folder);
    buffer_free(&inbox->path);
    buffer_free(&inbox->line);
}

/* A line that is still being written stays in `line` until its end comes. */
bool inbox_next(struct inbox *inbox, struct inbox_message *out)
{
    clearerr(inbox->file);
    for (int byte; (byte = getc(inbox->file)) != EOF;) {
        if (byte == '\n' && inbox->line.size > 0) {
            out->word = inbox->line.bytes;
            out->text = report_parse(inbox->line.bytes);
            inbox->line.size = 0;
            return true;
        }
        if (byte != '\n' && inbox->line.size < MOST_LINE_BYTES)
            buffer_append(&inbox->line, &(char){(char)byte}, 1);
    }
    return false;
}
