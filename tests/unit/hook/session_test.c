/* The parts of a hook that use files: its runs, its report and the watched source. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/hook/report.h"
#include "clients/hook/session.h"
#include "clients/hook/watcher.h"
#include "tests/unit/library/saved.h"

static void write_file(const char *path, const char *mode, const char *text)
{
    FILE *file = fopen(path, mode);
    fputs(text, file);
    fclose(file);
}

static void a_report_line_comes_back_as_it_was_written(void **state)
{
    const struct saved *saved = *state;
    const char *text = "line 1:\n  #define A \\\n\\n";
    report_append(saved->path, REPORT_ERROR, text);
    char line[80] = "";
    FILE *file = fopen(saved->path, "r");
    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    line[strlen(line) - 1] = '\0';
    assert_string_equal(report_parse(line), text);
    assert_string_equal(line, "error");
}

static enum watcher_news look_after(struct watcher *watcher, int64_t wait_ns, struct error *err)
{
    assert_int_equal(watcher_look(watcher, 0, err), WATCHER_NOTHING);
    return watcher_look(watcher, wait_ns, err);
}

static void a_save_is_told_once_however_it_is_made(void **state)
{
    const struct saved *saved = *state;
    struct watcher watcher = {.path = saved->path};
    struct error err;
    write_file(saved->path, "w", "first");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_FOUND);

    unlink(saved->path);
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_NOTHING);
    write_file(saved->path, "w", "sec");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS - 1, &err), WATCHER_NOTHING);
    write_file(saved->path, "a", "ond");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_SAVED);
    assert_string_equal(buffer_text(&watcher.saved), "second");

    write_file(saved->path, "w", "");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_NOTHING);
    write_file(saved->path, "w", "second");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_NOTHING);
    watcher_free(&watcher);
}

static void a_file_that_cannot_be_read_is_told_once_and_still_watched(void **state)
{
    const struct saved *saved = *state;
    struct watcher watcher = {.path = saved->path};
    struct error err;
    assert_int_equal(look_after(&watcher, WATCHER_PATIENCE_NS, &err), WATCHER_PROBLEM);
    assert_has(err.message, saved->path);
    assert_int_equal(look_after(&watcher, WATCHER_PATIENCE_NS, &err), WATCHER_NOTHING);

    write_file(saved->path, "w", "late");
    assert_int_equal(look_after(&watcher, WATCHER_QUIET_NS, &err), WATCHER_SAVED);
    assert_int_equal(truncate(saved->path, WATCHER_MOST_BYTES + 1), 0);
    assert_int_equal(look_after(&watcher, WATCHER_PATIENCE_NS, &err), WATCHER_PROBLEM);
    assert_has(err.message, "larger than 768 KiB");
    watcher_free(&watcher);
}

static struct session *open_session(const struct saved *saved)
{
    return session_open(&(struct gear_options){.endpoint = saved->endpoint});
}

static void begin(struct session *session)
{
    assert_true(session_prepare(session, &(struct edit){"edit", "msl", "new text", NULL}));
    session_replaces(session, "old");
    session_begin(session, NULL);
}

static void an_experiment_takes_whole_frames_and_records_them_once_warm(void **state)
{
    struct saved *saved = *state;
    struct session *session = open_session(saved);
    gear_series parent = session_name(session, &(struct gear_series_options){.name = "main"});
    gear_series pass =
        session_name(session, &(struct gear_series_options){.name = "blur", .parent = parent});
    session_shader(session, pass, &(struct gear_shader_options){.name = "old", .source = "text"});
    session_stamp(session, 2);
    begin(session);
    assert_int_equal(session_stamp(session, 2).experiment, 0);
    for (int64_t frame = 3; frame < 3 + SESSION_WARM_FRAMES + 4; frame++) {
        struct stamp stamp = session_stamp(session, frame);
        stamp.spoiled = frame == 3 + SESSION_WARM_FRAMES;
        session_span(session, pass, stamp, gear_now(), stamp.arm == GEAR_MODIFIED ? 101 : 100);
    }
    session_free(session);

    saved_read(saved);
    assert_int_equal(saved->records[RECORD_END], 2);
    assert_int_equal(saved->sample_count, 4);
    assert_true(saved->samples[0].duration_ns < 0);
    for (int i = 1; i < 4; i++) {
        assert_int_equal(saved->samples[i].frame, i);
        assert_int_equal(saved->samples[i].duration_ns, 100 + saved->samples[i].arm);
    }
    assert_has(buffer_text(&saved->text), "2 arm 0 uses old");
    assert_has(buffer_text(&saved->text), "2 arm 1 uses edit ");
}

static void frames_keep_their_experiment_when_it_is_replaced_or_stopped(void **state)
{
    struct session *session = open_session(*state);
    begin(session);
    assert_int_equal(session_stamp(session, 0).experiment, 1);
    begin(session);
    assert_int_equal(session_stamp(session, 0).experiment, 1);
    assert_int_equal(session_stamp(session, 1).experiment, 2);
    session_stop(session);
    assert_int_equal(session_stamp(session, 1).experiment, 2);
    assert_int_equal(session_stamp(session, 2).arm, GEAR_NO_ARM);
    session_free(session);
}

static void only_the_process_that_opened_a_session_ends_it(void **state)
{
    struct saved *saved = *state;
    struct session *session = open_session(saved);
    pid_t child = fork();
    if (child == 0)
        _exit(session_end(session, NULL));
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    session_frame(session, session_stamp(session, 0), gear_now(), 5);
    assert_true(session_end(session, NULL));
    session_frame(session, session_stamp(session, 1), gear_now(), 5);
    session_free(session);
    saved_read(saved);
    assert_int_equal(saved->sample_count, 1);
    assert_int_equal(saved->records[RECORD_END], 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAVED_TEST(a_report_line_comes_back_as_it_was_written),
        SAVED_TEST(a_save_is_told_once_however_it_is_made),
        SAVED_TEST(a_file_that_cannot_be_read_is_told_once_and_still_watched),
        SAVED_TEST(an_experiment_takes_whole_frames_and_records_them_once_warm),
        SAVED_TEST(frames_keep_their_experiment_when_it_is_replaced_or_stopped),
        SAVED_TEST(only_the_process_that_opened_a_session_ends_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
