#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/terminal/grid.h"
#include "clients/cli/terminal/meter.h"
#include "clients/cli/views/prose.h"

/* A printer that writes to memory, as if to a terminal of some width, or to a pipe for 0. */
struct screen {
    struct printer printer;
    char *text;
    size_t size;
};

static void screen_open(struct screen *screen, size_t columns)
{
    screen->printer = printer_open(open_memstream(&screen->text, &screen->size));
    screen->printer.terminal = columns > 0;
    screen->printer.columns = columns;
}

static void screen_expect(struct screen *screen, const char *expected)
{
    fclose(screen->printer.file);
    printer_close(&screen->printer);
    assert_string_equal(screen->text, expected);
    free(screen->text);
}

static void controls_and_bad_bytes_become_visible(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 0);
    const char reversed[] = {'\xE2', '\x80', '\xAE', '\xE2', '\x81', '\xA6', '\0'};
    print_text(&screen.printer, STYLE_BAD, "%s%s", "\033[2J\r\n\t\x7F\xC2\x9B\x9B é照", reversed);
    screen_expect(&screen, "\\x1b[2J\\x0d\\n\\t\\x7f\\u009b\\x9b é照\\u202e\\u2066");
}

static void escaped_json_keeps_its_meaning(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 0);
    json_t *value = json_pack("[s, f]", "\xC2\x9B\x7F\xE2\x80\x8Fé", 0.1);
    print_json(&screen.printer, value);
    json_decref(value);
    screen_expect(&screen, "[\"\\u009b\\u007f\\u200fé\",0.1]\n");
}

static void print_names(struct screen *screen, const char *const *names)
{
    static const struct grid_column COLUMNS[] = {{"name", GRID_NAME, 0},
                                                 {"empty", GRID_WORD, 0},
                                                 {"time", GRID_FIGURE, 0},
                                                 {"extra", GRID_WORD, 1}};
    struct grid grid = {.columns = COLUMNS, .column_count = COUNT_OF(COLUMNS)};
    for (size_t i = 0; names[i]; i++) {
        grid_text(&grid, names[i]);
        grid_skip_to(&grid, 2);
        grid_text(&grid, i == 0 ? "1.00 µs" : "5 ns");
        grid_text(&grid, i == 0 ? "x" : "");
    }
    grid_finish(&grid, &screen->printer);
}

static void columns_align_with_wide_and_combining_characters(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 0);
    print_names(&screen, (const char *[]){"照明光", "e\xCC\x81t", NULL});
    screen_expect(&screen, "name       time  extra\n"
                           "照明光  1.00 µs  x\n"
                           "e\xCC\x81t         5 ns\n");
}

static void a_narrow_terminal_loses_columns_and_the_middle_of_names(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 21);
    print_names(&screen, (const char *[]){"shadow cascade number 3", "照明照明照明照明照明", NULL});
    screen_expect(&screen, "name             time\n"
                           "shadow …er 3  1.00 µs\n"
                           "照明照…照明      5 ns\n");
}

static void paragraphs_wrap_only_on_a_terminal(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 12);
    print_paragraph(&screen.printer, STYLE_PLAIN, "- ", "one two three http://a/long/link");
    screen_expect(&screen, "- one two\n  three\n  http://a/long/link\n");
    screen_open(&screen, 0);
    print_paragraph(&screen.printer, STYLE_PLAIN, "- ", "one two three http://a/long/link");
    screen_expect(&screen, "- one two three http://a/long/link\n");
}

static bool has_colour(FILE *file, const char *term, const char *no_colour)
{
    setenv("TERM", term, 1);
    setenv("NO_COLOR", no_colour, 1);
    struct printer printer = printer_open(file);
    printer_close(&printer);
    return printer.colour;
}

static void colour_needs_a_terminal_that_wants_it(void **state)
{
    (void)state;
    int master = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0);
    FILE *terminal = fdopen(open(ptsname(master), O_WRONLY | O_NOCTTY), "w"), *file = tmpfile();
    assert_true(has_colour(terminal, "xterm", ""));
    assert_false(has_colour(terminal, "xterm", "1"));
    assert_false(has_colour(terminal, "dumb", ""));
    assert_false(has_colour(file, "xterm", ""));
    fclose(terminal);
    fclose(file);
    close(master);
}

static void show_half(struct screen *screen)
{
    struct meter meter = meter_start(&screen->printer, "a.csv", 4000000);
    meter.due_ns = 0;
    meter_update(&meter, 2000000);
    meter_stop(&meter);
}

static void the_meter_draws_and_erases_only_on_a_terminal(void **state)
{
    (void)state;
    struct screen screen;
    screen_open(&screen, 80);
    show_half(&screen);
    screen_expect(&screen, "\r\033[K██████████░░░░░░░░░░  50%  2.0 MB  a.csv\r\033[K");
    screen_open(&screen, 0);
    show_half(&screen);
    screen_expect(&screen, "");
}

static void the_end_of_a_boundless_interval_fits_its_column(void **state)
{
    (void)state;
    assert_string_equal(prose_change(4.6e30).text, "+1000000000%");
    assert_string_equal(prose_change(-0.999).text, "-99.9%");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_and_bad_bytes_become_visible),
        cmocka_unit_test(escaped_json_keeps_its_meaning),
        cmocka_unit_test(columns_align_with_wide_and_combining_characters),
        cmocka_unit_test(a_narrow_terminal_loses_columns_and_the_middle_of_names),
        cmocka_unit_test(paragraphs_wrap_only_on_a_terminal),
        cmocka_unit_test(colour_needs_a_terminal_that_wants_it),
        cmocka_unit_test(the_meter_draws_and_erases_only_on_a_terminal),
        cmocka_unit_test(the_end_of_a_boundless_interval_fits_its_column),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
