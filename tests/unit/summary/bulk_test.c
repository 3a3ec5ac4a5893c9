#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

#include "daemon/analysis/bulk.h"

#define LARGE ((size_t)BULK_LARGE_BYTES)

struct disk {
    bool full;
    size_t mapped_bytes;
};

static void *map(void *context, size_t size)
{
    struct disk *disk = context;
    if (disk->full)
        return NULL;
    disk->mapped_bytes += size;
    return mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
}

static void limit(struct disk *disk)
{
    bulk_set_limits((struct bulk_limits){3 * LARGE, LARGE, map, disk});
}

static int lift_limits(void **state)
{
    (void)state;
    bulk_set_frugal(false);
    bulk_set_limits((struct bulk_limits){0});
    return 0;
}

static void what_exceeds_the_allowance_overflows_until_some_is_freed(void **state)
{
    (void)state;
    struct disk disk = {0};
    limit(&disk);
    void *first = bulk_allocate(3 * LARGE), *small = bulk_allocate(LARGE - 1);
    assert_int_equal(disk.mapped_bytes, 0);
    char *second = bulk_zeros(LARGE, 2);
    assert_int_equal(disk.mapped_bytes, 2 * LARGE);
    assert_int_equal(second[2 * LARGE - 1], 0);

    bulk_free(first);
    void *third = bulk_allocate(3 * LARGE);
    assert_int_equal(disk.mapped_bytes, 2 * LARGE);
    bulk_free(small);
    bulk_free(second);
    bulk_free(third);
}

static void a_frugal_thread_overflows_sooner(void **state)
{
    (void)state;
    struct disk disk = {0};
    limit(&disk);
    bulk_set_frugal(true);
    bulk_free(bulk_allocate(LARGE));
    bulk_free(bulk_allocate(2 * LARGE));
    assert_int_equal(disk.mapped_bytes, 2 * LARGE);
}

static void on_a_full_disk_the_whole_allowance_serves_and_no_more(void **state)
{
    (void)state;
    limit(&(struct disk){.full = true});
    bulk_set_frugal(true);
    void *all = bulk_allocate(3 * LARGE);
    assert_non_null(all);
    assert_null(bulk_allocate(LARGE));
    assert_null(bulk_zeros(SIZE_MAX / 2, 4));
    bulk_free(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(what_exceeds_the_allowance_overflows_until_some_is_freed,
                                  lift_limits),
        cmocka_unit_test_teardown(a_frugal_thread_overflows_sooner, lift_limits),
        cmocka_unit_test_teardown(on_a_full_disk_the_whole_allowance_serves_and_no_more,
                                  lift_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
