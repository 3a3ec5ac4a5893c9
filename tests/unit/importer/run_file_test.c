#include "tests/unit/importer/imported.h"

#include <stdio.h>

#define RUN(series) "{`unit`:`ns`,`series`:[" series "]}"
#define WITH(members) "{`unit`:`ns`,`series`:[{`name`:`x`,`durations`:[1]}]," members "}"

static void keys_come_in_any_order(void **state)
{
    (void)state;
    assert_string_equal(
        imported("{`series`:[{`arms`:[0,1,1],`durations`:[0.047,null,1e-3],`frames`:[0,1.0,null],"
                 "`name`:`lighting`,`parent`:[`main`],`starts`:[-0.5,16.7,null]},"
                 "{`durations`:[],`kind`:`command_buffer`,`name`:`main`,`track`:`q`,"
                 "`own_clock`:true,`measurable`:false}], `unit` : `ms`}\n",
                 NULL),
        "command_buffer q|main (own clock) (not measurable):\n"
        "pass q|main>lighting: 47000@-500000#0/0 lost@16700000#1/1 1000/1\n");
}

/* Only numbers after an array's first can take the scanner's quick way. */
static void later_numbers_are_read_and_checked_like_the_first(void **state)
{
    (void)state;
    assert_has(imported(RUN("{`name`:`x`,`durations`:[1, 2.5,\n 0.00,9007199254740991,"
                            "3.0000000000000000000001,4e1 ,5],`frames`:[0,1,2.0,3,4,5,6]}"),
                        NULL),
               "x: 1#0 3#1 0#2 9007199254740991#3 3#4 40#5 5#6\n");
    static const char *const FAULTS[][2] = {
        {"`durations`:[1,2,9007199254740992]", "durations[2]: it is more than 104 days"},
        {"`durations`:[1,2,18446744073709551617]", "durations[2]: it is more than 104 days"},
        {"`durations`:[1,2],`starts`:[1,-9007199254740992]", "starts[1]: it is more than 104"},
        {"`frames`:[1,2,2.5]", "frames[2]: line 1, column 50: a frame is a whole number"},
        {"`frames`:[1,9007199254740992]", "frames[1]"},
        {"`arms`:[0,1,2]", "arms[2]"},
        {"`arms`:[0,1,0.1]", "arms[2]"},
        {"`durations`:[1,2,]", "remove a comma"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        char file[200];
        snprintf(file, sizeof file, RUN("{`name`:`x`,%s}"), FAULTS[i][0]);
        assert_has(imported(file, NULL), FAULTS[i][1]);
    }
}

static void every_field_comes_through(void **state)
{
    (void)state;
    assert_has(imported(WITH("`device`:{`gpu`:`M3`,`machine`:null},`dirty`:true,`commit`:1234567,"
                             "`budget_ns`:16666667,`tags`:[`a`,`\\u00e9\\ud83d\\ude00`],"
                             "`conditions`:{`msaa`:4,`hdr`:false},`lost`:3,`warnings`:[`w`],"
                             "`status`:`interrupted`"),
                        NULL),
               "gpu=M3\ndirty=true\ncommit=1234567\nbudget_ns=16666667\ntag=a\ntag=é😀\n"
               "condition.msaa=4\ncondition.hdr=false\nlost=3\nwarning: w\ninterrupted\n");
}

static void shaders_are_tied_to_arms(void **state)
{
    (void)state;
    assert_has(
        imported("{`unit`:`ns`,`shaders`:{`v1`:{`source`:`a\\nb`,`language`:`msl`,`hash`:`h`}},"
                 "`series`:[{`name`:`x`,`durations`:[1],`shaders`:[`v1`],"
                 "`modified_shaders`:[`v2`]}]}",
                 NULL),
        "shader v1: msl,h,a\nb\nseries 1/0 uses v1\nseries 1/1 uses v2\n");
}

static void states_keep_their_ends_and_unknowns(void **state)
{
    (void)state;
    assert_has(imported(WITH("`states`:[{`level`:`medium`,`start`:5,`end`:9,`power_w`:0.1},"
                             "{`start`:2,`level`:null,`throttle`:true}]"),
                        NULL),
               "level 5..9=1\npower_w 5..9=0.1\nlevel 2=nan\nthrottle 2=3\n");
}

static void a_parent_is_a_name_a_path_or_an_index(void **state)
{
    (void)state;
    assert_string_equal(imported(RUN("{`name`:`d`,`parent`:[`a`,`b`,`b`],`durations`:[]},"
                                     "{`name`:`b`,`parent`:`b`,`durations`:[]},"
                                     "{`name`:`b`,`parent`:3,`durations`:[],`track`:``},"
                                     "{`name`:`a`,`parent`:[],`durations`:[],`track`:`q`}"),
                                 NULL),
                        "pass q|a:\npass |a>b:\npass |a>b>b:\npass |a>b>b>d:\n");
}

static void doubts_get_warnings(void **state)
{
    (void)state;
    assert_has(imported(RUN("{`name`:`x`,`durations`:[1],`frmaes`:[{}]}"), NULL),
               "unknown key \"frmaes\" in a series. Did you mean \"frames\"?");
    assert_has(imported(WITH("`states`:[{`start`:0,`clock`:5}]"), NULL), "mean \"clock_mhz\"?");
    assert_has(imported(RUN("{`name`:`x`,`durations`:[1]},{`name`:`y`,`durations`:[1,2]}"), NULL),
               "unequal lengths (\"x\" 1, \"y\" 2)");
    assert_has(imported(WITH("`os`:`x`"), "unit=ms"), "gives its own unit");
    assert_string_equal(imported("{`series`:[{`name`:`x`,`durations`:[1]}]}", "unit=us"),
                        "pass |x: 1000\n");
}

static void faults_name_their_cause_and_place(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"{`unit`:`ns`,\n `series`:[{`name`:`x`,`durations`:[1,\n  -2]}]}",
         "series[0] \"x\": durations[1]: line 3, column 3: a duration is negative"},
        {"{`unit`:`ns`\n`series`:[]}", "line 2, column 1: broken JSON: expected ',' or '}'"},
        {"{`unit`:`ns`,`series`:[{`name`:`x`,`durations`:[1,2", "the file is cut off"},
        {RUN("{`name`:`x`,`durations`:[1,]}"), "remove a comma that comes last"},
        {RUN("{`name`:`x`,`durations`:[NaN]}"), "NaN is not a finite number"},
        {RUN("{`name`:`x`,`durations`:[-Infinity]}"), "not a finite number"},
        {RUN("{`name`:`x`,`durations`:[1e999]}"), "durations[0]: it is more than 104 days"},
        {RUN("{`name`:`x`,`durations`:[`1`]}"), "expected a number, but found a string"},
        {RUN("{`name`:`x`,`durations`:[1],`starts`:[1.7e18]}"), "give it as \"started_at\""},
        {RUN("{`name`:`x`,`durations`:[1],`starts`:[1,2]}"), "\"starts\" has length 2"},
        {RUN("{`name`:`x`,`durations`:[1],`frames`:[0.5]}"), "a frame is a whole number"},
        {RUN("{`name`:`x`,`durations`:[1],`durations`:[2]}"), "\"durations\" is given twice"},
        {"{`states`:[{`start`:0,`level`:null,`level`:`medium`}]}", "\"level\" is given twice"},
        {"{`states`:[{`start`:0,`start`:5}]}", "\"start\" is given twice in a state"},
        {"{`conditions`:{`size`:1,`size`:2}}", "\"size\" is given twice in \"conditions\""},
        {"{`shaders`:{`fog`:{},`fog`:{}}}", "\"fog\" is given twice in \"shaders\""},
        {RUN("{`name`:`x`,`parent`:`y`,`durations`:[]}"), "its parent \"y\" does not exist"},
        {RUN("{`name`:`x`,`parent`:1,`durations`:[]}"), "series[1], does not exist"},
        {RUN("{`name`:`x`,`parent`:0,`durations`:[]}"), "form a loop"},
        {RUN("{`name`:`x`,`durations`:[]},{`name`:`x`,`durations`:[]}"), "listed twice"},
        {RUN("{`name`:`x`,`durations`:[]},{`name`:`x`,`track`:`t`,`durations`:[]},"
             "{`name`:`y`,`parent`:[`x`],`durations`:[]}"),
         "ambiguous; give the parent's index"},
        {"{`series`:[{`name`:`x`,`durations`:[1]}]}", "has no \"unit\""},
        {WITH("`states`:[{`start`:5,`end`:1,`locked`:true}]"), "states[0]: a locked reading ends"},
        {WITH("`os`:`C:\\dir`"), "write a backslash as"},
        {WITH("`os`:`x`") "{}", "a file holds one run"},
        {"// mine\n" WITH("`os`:`x`"), "line 1, column 1: broken JSON"},
        {"{`hello`:1}", "neither \"series\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *result = imported(CASES[i][0], NULL);
        assert_has(result, "error: ");
        assert_has(result, CASES[i][1]);
    }
}

static void assert_past_limit(const char *before, const char *each, int count, const char *after,
                              const char *message)
{
    struct buffer file = {0};
    buffer_print(&file, "{`unit`:`ns`,%s", before);
    for (int i = 0; i < count; i++)
        buffer_print(&file, each, i);
    buffer_print(&file, "%s", after);
    const char *result = imported(file.bytes, NULL);
    assert_has(result, "limit: ");
    assert_has(result, message);
    buffer_free(&file);
}

static void limits_are_named(void **state)
{
    (void)state;
    assert_past_limit("`x`:", "[", 1000, "", "nested deeper than the limit of 200");
    assert_past_limit("`tags`:[", "`%d`,", 101, "", "too many tags; the limit is 100");
    assert_past_limit("`notes`:`", "x", 4097, "`}", "notes has 4097 bytes; the limit is 4096");
    assert_past_limit("`series`:[{`name`:`r`,`durations`:[]}",
                      ",{`name`:`x`,`parent`:%d,`durations`:[]}", 256, "]}",
                      "nested deeper than the limit of 256");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_come_in_any_order),
        cmocka_unit_test(later_numbers_are_read_and_checked_like_the_first),
        cmocka_unit_test(every_field_comes_through),
        cmocka_unit_test(shaders_are_tied_to_arms),
        cmocka_unit_test(states_keep_their_ends_and_unknowns),
        cmocka_unit_test(a_parent_is_a_name_a_path_or_an_index),
        cmocka_unit_test(doubts_get_warnings),
        cmocka_unit_test(faults_name_their_cause_and_place),
        cmocka_unit_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
