#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "common/buffer.h"
#include "common/roster.h"

#define HEX "0700000000000000000000000000000000000000000000000000000000000000"
#define GOOD_LINE "write ci 2026-03-01T12:00:00Z " HEX

static const uint8_t ID[ROSTER_ID_BYTES] = {7};

struct place {
    char folder[32], path[48];
};

static int make_place(void **state)
{
    struct place *place = *state = calloc(1, sizeof *place);
    snprintf(place->folder, sizeof place->folder, "/tmp/samegear-roster-XXXXXX");
    assert_non_null(mkdtemp(place->folder));
    snprintf(place->path, sizeof place->path, "%s/access", place->folder);
    return 0;
}

/* This fails if an edit has left a draft behind. */
static int remove_place(void **state)
{
    struct place *place = *state;
    unlink(place->path);
    int result = rmdir(place->folder);
    free(place);
    return result;
}

static void save(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static size_t count_entries(const char *path)
{
    struct roster roster;
    assert_true(roster_load(path, &roster, &(struct error){0}));
    size_t count = roster.count;
    roster_free(&roster);
    return count;
}

static unsigned mode_of(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_mode & 0777;
}

static void a_new_file_is_private_and_an_old_one_keeps_its_mode(void **state)
{
    const char *path = ((struct place *)*state)->path;
    struct error err;
    assert_true(roster_add(path, ROSTER_READ, "a", ID, &err));
    assert_int_equal(mode_of(path), 0600);
    chmod(path, 0640);
    assert_true(roster_remove_token(path, "a", &err));
    assert_int_equal(mode_of(path), 0640);
    assert_int_equal(count_entries(path), 0);
}

static void a_key_is_never_taken_for_a_token(void **state)
{
    const char *path = ((struct place *)*state)->path;
    struct error err;
    struct roster roster;
    assert_true(roster_add(path, ROSTER_KEY, "phone", ID, &err));
    assert_false(roster_remove_token(path, "phone", &err));
    assert_true(roster_load(path, &roster, &err));
    assert_null(roster_find_token(&roster, ID));
    assert_non_null(roster_find_key(&roster, ID));
    roster_free(&roster);
}

static void a_file_from_an_editor_reads_like_a_clean_one(void **state)
{
    const char *path = ((struct place *)*state)->path;
    save(path, "\xEF\xBB\xBF# ours\r\n\r\n\t" GOOD_LINE " \r\n" GOOD_LINE);
    assert_int_equal(count_entries(path), 2);
    assert_true(roster_remove_token(path, "ci", &(struct error){0}));
    assert_int_equal(count_entries(path), 0);
}

static void a_bad_line_fails_the_file_and_is_not_edited_away(void **state)
{
    const char *path = ((struct place *)*state)->path;
    const char *const texts[] = {
        GOOD_LINE "\nadmin a 2026-03-01T12:00:00Z " HEX,
        GOOD_LINE "\nread a yesterday " HEX,
        GOOD_LINE "\nread a 2026-03-01T12:00:00Z 07",
        GOOD_LINE "\nread a/b 2026-03-01T12:00:00Z " HEX,
        GOOD_LINE "\n" GOOD_LINE "00",
        GOOD_LINE "\n" GOOD_LINE " more",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct error err;
        struct roster roster;
        save(path, texts[i]);
        assert_false(roster_add(path, ROSTER_KEY, "new", ID, &err));
        assert_false(roster_load(path, &roster, &err));
        assert_int_equal(roster.count, 0);
        assert_non_null(strstr(err.message, "line 2"));
    }
}

static void a_name_cannot_add_a_line(void **state)
{
    const char *path = ((struct place *)*state)->path;
    const char *const names[] = {"", "a b", "a\n" GOOD_LINE, HEX "a"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_false(roster_add(path, ROSTER_READ, names[i], ID, &(struct error){0}));
    assert_int_equal(access(path, F_OK), -1);
}

struct editor {
    pthread_t thread;
    const char *path;
    uint8_t id[ROSTER_ID_BYTES];
};

static void *add_own(void *context)
{
    const struct editor *editor = context;
    char name[8];
    snprintf(name, sizeof name, "n%d", editor->id[0]);
    roster_add(editor->path, ROSTER_READ, name, editor->id, &(struct error){0});
    return NULL;
}

static void edits_at_once_lose_nothing(void **state)
{
    struct editor editors[12];
    for (size_t i = 0; i < COUNT_OF(editors); i++) {
        editors[i] = (struct editor){.path = ((struct place *)*state)->path, .id = {(uint8_t)i}};
        assert_int_equal(pthread_create(&editors[i].thread, NULL, add_own, &editors[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(editors); i++)
        pthread_join(editors[i].thread, NULL);
    assert_int_equal(count_entries(editors[0].path), COUNT_OF(editors));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, make_place, remove_place)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_new_file_is_private_and_an_old_one_keeps_its_mode),
        TEST(a_key_is_never_taken_for_a_token),
        TEST(a_file_from_an_editor_reads_like_a_clean_one),
        TEST(a_bad_line_fails_the_file_and_is_not_edited_away),
        TEST(a_name_cannot_add_a_line),
        TEST(edits_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
