/* What must hold of any timeline, checked on seeded runs whose work overlaps at random. */
#include "daemon/analysis/chart/flame.h"
#include "daemon/analysis/chart/nesting.h"
#include "tests/unit/summary/made_run.h"

enum {
    SERIES = 12,
    SAMPLES = 400,
    RUN_NS = 10000000,
    SEEDS = 20,
};

struct scene {
    struct run run;
    struct view view;
    struct layout layout;
    struct pool pool;
};

static void lay_out(struct scene *scene)
{
    assert_true(view_open(&scene->run, &scene->view));
    assert_true(layout_make(&scene->view, &scene->pool, &scene->layout));
}

/* Even series are recorded in the order of time, and odd ones in none. */
static void make_scene(uint64_t seed, struct scene *scene)
{
    *scene = (struct scene){0};
    for (size_t i = 0; i < SERIES; i++) {
        size_t series = add_series(&scene->run, "work", KIND_PASS, i < 3 ? ROOT : i / 3, TIMED);
        for (int64_t k = 0; k < SAMPLES; k++) {
            double place = i % 2 ? uniform(&seed) : ((double)k + uniform(&seed)) / SAMPLES;
            double length = uniform(&seed) * uniform(&seed) * uniform(&seed);
            add_sample(&scene->run, series, k, (int64_t)(place * RUN_NS),
                       (int64_t)(length * 100000));
        }
    }
    lay_out(scene);
}

static void free_scene(struct scene *scene)
{
    pool_free(&scene->pool);
    view_close(&scene->view);
    run_free(&scene->run);
}

static size_t count_in_window(const struct run *run, int64_t from_ns, int64_t to_ns)
{
    size_t count = 0;
    for (size_t i = 0; i < run->series_count; i++) {
        for (size_t k = 0; k < run->series[i].samples.count; k++) {
            struct sample sample = sample_at(&run->series[i], k);
            count += sample.start_ns < to_ns &&
                     (sample_end(sample) > from_ns || sample.start_ns == from_ns);
        }
    }
    return count;
}

static size_t check_flame(struct scene *scene, struct flame_request request)
{
    struct flame flame;
    assert_true(flame_make(&scene->layout, &request, &scene->pool, &flame));
    assert_true(flame.count <= request.most_slices);
    size_t drawn = 0;
    for (const struct flame_slice *slice = flame.slices; slice < flame.slices + flame.count;
         slice++) {
        drawn += slice->count;
        if (slice > flame.slices && slice[-1].depth == slice->depth &&
            slice[-1].lane == slice->lane)
            assert_true(slice[-1].end_ns - slice->start_ns <= flame.merged_below_ns / 2);
    }
    assert_int_equal(drawn + flame.omitted,
                     count_in_window(&scene->run, request.from_ns, request.to_ns));
    return flame.omitted;
}

TEST(every_slice_in_a_window_is_counted_once_and_none_hides_another)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct scene scene;
        uint64_t dice = seed;
        make_scene(seed, &scene);
        int64_t from_ns = (int64_t)(uniform(&dice) * RUN_NS / 2);
        int64_t to_ns = from_ns + 1 + (int64_t)(uniform(&dice) * RUN_NS);
        static const size_t WIDTHS[] = {1, 7, 300, FLAME_MAX_WIDTH};
        for (size_t i = 0; i < COUNT_OF(WIDTHS); i++) {
            struct flame_request request = {from_ns, to_ns, WIDTHS[i], FLAME_MAX_SLICES};
            assert_int_equal(check_flame(&scene, request), 0);
        }
        free_scene(&scene);
    }
}

TEST(a_crowded_window_is_merged_further_before_anything_is_left_out)
{
    struct scene scene;
    make_scene(1, &scene);
    assert_int_equal(check_flame(&scene, (struct flame_request){0, RUN_NS, 4000, 50}), 0);
    assert_true(check_flame(&scene, (struct flame_request){0, RUN_NS, 4000, 1}) > 0);
    free_scene(&scene);
}

static void check_nesting(const struct nesting *nesting)
{
    for (const struct nested_slice *a = nesting->slices; a < nesting->slices + nesting->count;
         a++) {
        for (const struct nested_slice *b = a + 1;
             b < nesting->slices + nesting->count && b->start_ns < a->end_ns; b++) {
            if (a->lane == b->lane && a->lane != NESTING_NO_LANE)
                assert_true(b->end_ns <= a->end_ns && b->depth > a->depth);
        }
    }
}

TEST(slices_that_share_a_lane_nest_strictly)
{
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        struct scene scene;
        struct nesting nesting;
        make_scene(seed, &scene);
        assert_true(nesting_make(&scene.layout, scene.layout.tracks, &scene.pool, &nesting));
        assert_int_equal(nesting.count, SERIES * SAMPLES);
        check_nesting(&nesting);
        free_scene(&scene);
    }
}

TEST(work_that_overlaps_past_the_last_lane_is_still_counted)
{
    struct scene scene = {0};
    struct nesting nesting;
    size_t series = add_series(&scene.run, "fetch", KIND_CPU, ROOT, TIMED);
    for (int64_t i = 0; i < NESTING_MAX_LANES + 2; i++)
        add_sample(&scene.run, series, 0, i, MS);
    lay_out(&scene);
    assert_true(nesting_make(&scene.layout, scene.layout.tracks, &scene.pool, &nesting));
    assert_int_equal(nesting.lanes, NESTING_MAX_LANES);
    assert_int_equal(nesting.slices[NESTING_MAX_LANES + 1].lane, NESTING_NO_LANE);
    assert_int_equal(check_flame(&scene, (struct flame_request){0, MS, 1000, FLAME_MAX_SLICES}),
                     NESTING_MAX_LANES + 2 - FLAME_MAX_LANES);
    free_scene(&scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_slice_in_a_window_is_counted_once_and_none_hides_another),
        cmocka_unit_test(a_crowded_window_is_merged_further_before_anything_is_left_out),
        cmocka_unit_test(slices_that_share_a_lane_nest_strictly),
        cmocka_unit_test(work_that_overlaps_past_the_last_lane_is_still_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
