#include "clients/cli/doctor/checkup.h"

#include "clients/cli/reply.h"
#include "common/buffer.h"
#include "common/utf8.h"

static const struct {
    const char *word;
    enum style style;
} LOOKS[] = {
    [CHECK_OK] = {"ok", STYLE_GOOD},
    [CHECK_ABSENT] = {"absent", STYLE_DIM},
    [CHECK_FAILED] = {"failed", STYLE_BAD},
};

void checkup_add(struct checkup *checkup, const char *name, enum check_status status,
                 const char *format, ...)
{
    char raw[2048], text[3 * sizeof raw];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    size_t size = utf8_repair(raw, strlen(raw), text, sizeof text);
    json_t *check = json_pack("{s:s, s:s, s:s%}", "name", name, "status", LOOKS[status].word,
                              "text", text, size);
    bool is_lost = json_array_append_new(checkup->checks, check) != 0;
    checkup->failure_count += status == CHECK_FAILED || is_lost;
}

static void print_check(const json_t *check, struct printer *printer)
{
    size_t look = 0;
    while (look + 1 < COUNT_OF(LOOKS) && !reply_says(check, "status", LOOKS[look].word))
        look++;
    char label[64];
    snprintf(label, sizeof label, "%-7s %-14s ", LOOKS[look].word, reply_text(check, "name"));
    print_paragraph(printer, LOOKS[look].style, label, "%s", reply_text(check, "text"));
}

void checkup_print(const struct checkup *checkup, struct printer *printer)
{
    for (size_t i = 0; i < json_array_size(checkup->checks); i++)
        print_check(json_array_get(checkup->checks, i), printer);
    print_newline(printer);
    if (checkup->failure_count == 0)
        print_paragraph(printer, STYLE_GOOD, "", "Nothing is broken.");
    else
        print_paragraph(printer, STYLE_BAD, "", "%zu check%s failed.", checkup->failure_count,
                        checkup->failure_count == 1 ? "" : "s");
}
