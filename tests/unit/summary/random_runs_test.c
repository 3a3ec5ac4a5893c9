/* Runs of every odd shape, checked against brute force and under the sanitizers. */
#include "tests/unit/summary/made_run.h"

#include <math.h>

enum {
    RUNS = 400,
    SMALL = 200,
};

static int64_t below(uint64_t *seed, int64_t limit)
{
    return (int64_t)(uniform(seed) * (double)limit);
}

static int64_t odd_value(uint64_t *seed, int64_t scale)
{
    int64_t dice = below(seed, 40);
    return dice == 0 ? MODEL_MAX_VALUE : dice < 4 ? 0 : below(seed, scale);
}

static void add_odd_series(struct run *run, uint64_t *seed, int64_t scale)
{
    static const char *const TRACKS[] = {"", "Renderer/CrRendererMain", "GPU Process/a", "a/async"};
    int64_t parent = below(seed, (int64_t)run->series_count + 2) - 2;
    size_t series = add_series(run, below(seed, 2) ? "a" : "b", (enum kind)below(seed, KIND_COUNT),
                               parent < 0 ? ROOT : (size_t)parent, (unsigned)below(seed, 8));
    set_track(run, series, TRACKS[below(seed, COUNT_OF(TRACKS))]);
    run->series[series].flags = below(seed, 4) ? 0 : (unsigned)below(seed, 4);
    for (int64_t left = below(seed, below(seed, 2) ? 3 : 200); left > 0; left--) {
        int64_t start_ns = odd_value(seed, scale) * (below(seed, 20) ? 1 : -1);
        add_sample(run, series, odd_value(seed, 100) - 1,
                   below(seed, 300) ? start_ns : TIME_UNKNOWN, odd_value(seed, scale) - 1);
    }
}

static struct run odd_run(uint64_t seed)
{
    struct run run = {0};
    int64_t scale = INT64_C(1) << below(&seed, 50);
    for (int64_t left = below(&seed, 9); left > 0; left--)
        add_odd_series(&run, &seed, scale);
    for (int64_t left = below(&seed, 3) * 9, start_ns = -5; left > 0; left--) {
        add_reading(&run, start_ns += below(&seed, scale / 9 + 2),
                    (enum state_field)below(&seed, STATE_FIELD_COUNT),
                    below(&seed, 5) ? (double)below(&seed, 2) : NAN);
        if (below(&seed, 4) == 0)
            run.readings[run.reading_count - 1].end_ns = start_ns + below(&seed, scale);
    }
    if (below(&seed, 2))
        run.head.fields[FIELD_BUDGET_NS] = strdup("1000");
    return run;
}

static void assert_reads_well(json_t *items, const char *member)
{
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *text = text_at(json_array_get(items, i), member);
        if (!*text || strstr(text, "nan") || strstr(text, "inf") || strstr(text, "(null)"))
            fail_msg("%s", text);
    }
}

TEST(any_run_has_states_that_cover_it_and_findings_in_words)
{
    for (uint64_t seed = 0; seed < RUNS; seed++) {
        struct run run = odd_run(seed);
        json_t *reply = summarise(&run), *states = at(reply, "states");
        double share = 0;
        for (size_t i = 0; i < json_array_size(states); i++)
            share += number_at(json_array_get(states, i), "share");
        assert_true(fabs(share - 1) < 1e-9);
        assert_reads_well(states, "label");
        assert_reads_well(at(reply, "findings"), "text");
    }
}

TEST(unions_agree_with_counting_each_nanosecond)
{
    for (uint64_t round = 0, seed = 1; round < RUNS; round++) {
        struct run run = {0};
        bool covered[2 * SMALL] = {0};
        add_sample(&run, add_series(&run, "main", KIND_GROUP, ROOT, TIMED), 0, 0, 2 * SMALL);
        for (int64_t left = 1 + below(&seed, 9); left > 0; left--) {
            size_t series = add_series(&run, "pass", KIND_PASS, 0, TIMED);
            for (int64_t more = 1 + below(&seed, 5); more > 0; more--) {
                int64_t start_ns = below(&seed, SMALL), duration_ns = below(&seed, 20);
                add_sample(&run, series, 0, start_ns, duration_ns);
                memset(covered + start_ns, true, (size_t)duration_ns);
            }
        }
        int busy_ns = 0;
        for (size_t i = 0; i < COUNT_OF(covered); i++)
            busy_ns += covered[i];
        json_t *reply = summarise(&run);
        assert_number(reply, "gpu.busy_ns", busy_ns);
        assert_number(reply, "series.0.unaccounted_ns", 2 * SMALL - busy_ns);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_run_has_states_that_cover_it_and_findings_in_words),
        cmocka_unit_test(unions_agree_with_counting_each_nanosecond),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
