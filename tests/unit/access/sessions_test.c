#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/units.h"
#include "daemon/http/sessions.h"

static const uint8_t PERSON[ROSTER_ID_BYTES] = {1}, SCRIPT[ROSTER_ID_BYTES] = {2};

static struct token begin(struct sessions *sessions, const uint8_t *token, int64_t now_ns)
{
    struct token secret;
    assert_true(sessions_begin(sessions, token, now_ns, &secret, &(struct error){0}));
    return secret;
}

static void a_session_ends_after_thirty_days(void **state)
{
    (void)state;
    const int64_t month_ns = NS_PER_S * 86400 * 30;
    struct sessions *sessions = sessions_new();
    struct token secret = begin(sessions, PERSON, 5);
    uint8_t found[ROSTER_ID_BYTES];

    assert_true(sessions_find(sessions, secret.text, month_ns + 4, found));
    assert_memory_equal(found, PERSON, sizeof found);
    assert_false(sessions_find(sessions, secret.text, month_ns + 5, found));
    assert_false(sessions_find(sessions, "", 5, found));
    sessions_free(sessions);
}

static void a_flood_of_logins_pushes_out_only_its_own(void **state)
{
    (void)state;
    struct sessions *sessions = sessions_new();
    struct token person = begin(sessions, PERSON, 1), first = begin(sessions, SCRIPT, 2), last;
    for (int64_t i = 0; i < SESSIONS_MAX; i++)
        last = begin(sessions, SCRIPT, 3 + i);
    uint8_t found[ROSTER_ID_BYTES];

    assert_true(sessions_find(sessions, person.text, NS_PER_S, found));
    assert_false(sessions_find(sessions, first.text, NS_PER_S, found));
    assert_true(sessions_find(sessions, last.text, NS_PER_S, found));
    sessions_free(sessions);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_session_ends_after_thirty_days),
        cmocka_unit_test(a_flood_of_logins_pushes_out_only_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
