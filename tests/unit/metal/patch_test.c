#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>

#include "clients/metal/hook.h"
#include "clients/metal/patch.h"

#ifndef __APPLE__
Class objc_allocateClassPair(Class parent, const char *name, size_t extra_bytes);
void objc_registerClassPair(Class type);
#endif

/* Each method adds its own digit, so the result spells the order in which they ran. */
enum {
    BASE = 1,
    DERIVED = 2,
    APP_CALL = 8,
    NESTED_CALL = 9
};

static long base_work(id self, SEL selector, long trail)
{
    (void)self, (void)selector;
    return trail * 10 + BASE;
}

static long derived_work(id self, SEL selector, long trail)
{
    Method super = class_getInstanceMethod(class_getSuperclass(object_getClass(self)), selector);
    any_function inherited = (any_function)method_getImplementation(super);
    return ((long (*)(id, SEL, long))inherited)(self, selector, trail * 10 + DERIVED);
}

static long replacement(id self, SEL selector, long trail)
{
    ENTER(self, replacement);
    long digit = call.from_app ? APP_CALL : NESTED_CALL;
    return ORIGINAL(replacement)(self, selector, trail * 10 + digit);
}

static const struct patch PATCHES[] = {PATCH("work:", replacement), {0}};

static Class new_class(Class parent, long (*work)(id, SEL, long))
{
    static int count;
    char name[32];
    snprintf(name, sizeof name, "Patched%d", count++);
    Class root = parent ? parent : objc_getClass("NSObject");
    Class type = objc_allocateClassPair(root, name, 0);
    if (work)
        class_addMethod(type, SELECTOR("work:"), (IMP)(any_function)work, "q@:q");
    objc_registerClassPair(type);
    return type;
}

static long work(Class type)
{
    Class storage = type; /* an object is its class, then members that these do not have */
    id object = (id)&storage;
    return SEND(long, object, "work:", 0L);
}

static void patching_an_inherited_method_leaves_the_base_class_alone(void **state)
{
    (void)state;
    Class base = new_class(NULL, base_work), derived = new_class(base, NULL);
    assert_true(patch_class(derived, PATCHES));
    assert_int_equal(work(derived), 81);
    assert_int_equal(work(base), 1);
}

static void a_class_is_patched_once_however_it_comes_by_the_method(void **state)
{
    (void)state;
    Class base = new_class(NULL, base_work), derived = new_class(base, NULL);
    assert_true(patch_class(base, PATCHES));
    assert_true(patch_class(base, PATCHES));
    assert_true(patch_class(derived, PATCHES));
    assert_int_equal(work(base), 81);
    assert_int_equal(work(derived), 81);
}

static void a_call_to_a_patched_super_reaches_its_original_and_is_not_the_apps(void **state)
{
    (void)state;
    Class base = new_class(NULL, base_work), derived = new_class(base, derived_work);
    assert_true(patch_class(derived, PATCHES));
    assert_true(patch_class(base, PATCHES));
    assert_int_equal(work(derived), 8291);
    assert_int_equal(work(base), 81);
}

static void a_replacement_that_another_tool_renamed_still_finds_its_original(void **state)
{
    (void)state;
    Class type = new_class(NULL, base_work);
    assert_true(patch_class(type, PATCHES));
    assert_int_equal(replacement((id)&type, SELECTOR("other_work:"), 0), 81);
}

static void our_own_calls_are_not_the_apps(void **state)
{
    (void)state;
    Class type = new_class(NULL, base_work);
    assert_true(patch_class(type, PATCHES));
    metal_own_begin();
    assert_int_equal(work(type), 91);
    struct call outer = patch_suspend();
    assert_int_equal(work(type), 81);
    patch_leave(&outer);
    metal_own_end();
    assert_int_equal(work(type), 81);
}

static void a_method_that_the_class_lacks_is_not_added(void **state)
{
    (void)state;
    Class type = new_class(NULL, NULL);
    assert_true(patch_class(type, PATCHES));
    assert_null(class_getInstanceMethod(type, SELECTOR("work:")));
}

int main(void)
{
    pthread_mutex_init(&metal.patch_lock, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patching_an_inherited_method_leaves_the_base_class_alone),
        cmocka_unit_test(a_class_is_patched_once_however_it_comes_by_the_method),
        cmocka_unit_test(a_call_to_a_patched_super_reaches_its_original_and_is_not_the_apps),
        cmocka_unit_test(a_replacement_that_another_tool_renamed_still_finds_its_original),
        cmocka_unit_test(our_own_calls_are_not_the_apps),
        cmocka_unit_test(a_method_that_the_class_lacks_is_not_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
