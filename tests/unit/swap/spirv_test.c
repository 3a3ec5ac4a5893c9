#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/vulkan/spirv_fit.h"

#include <cmocka.h>

enum {
    FRAGMENT = 4,
    COMPUTE = 5,
    FLOAT_64 = 10,
};

static const char KERNEL[] =
    "#version 450\n"
    "layout(local_size_x = 64) in;\n"
    "layout(constant_id = 3) const uint TURNS = 8;\n"
    "layout(push_constant) uniform Frame { float gain, bias; };\n"
    "layout(binding = 0) buffer Cells { float cells[]; };\n"
    "layout(binding = 1) uniform sampler2D ramp;\n"
    "layout(binding = 2) buffer Spare { float spare[]; };\n"
    "void main() {\n"
    "    float x = cells[gl_GlobalInvocationID.x];\n"
    "    for (uint i = 0; i < TURNS; i++) x = x * gain + texelFetch(ramp, ivec2(i), 0).r;\n"
    "    cells[gl_GlobalInvocationID.x] = x + bias;\n"
    "}\n";

static const char PAINT[] = "#version 450\n"
                            "layout(location = 0) in vec4 tint;\n"
                            "layout(location = 0) out vec4 colour;\n"
                            "layout(location = 1) out vec4 glow;\n"
                            "void main() { colour = tint.xyxy; glow = vec4(1); }\n";

/* Compiles the source with its first `old` changed to `new`. */
static struct spirv *compile(const char *flags, const char *source, const char *old,
                             const char *new)
{
    char path[] = "/tmp/samegear-spirv-XXXXXX", command[256], bytes[1 << 14];
    int file = mkstemp(path);
    snprintf(command, sizeof command, "glslangValidator --quiet -V --stdin -S %s %s -o %s",
             source == PAINT ? "frag" : "comp", flags, path);
    const char *place = strstr(source, old);
    assert_non_null(place);
    FILE *compiler = popen(command, "w"); /* NOLINT(cert-env33-c) */
    fprintf(compiler, "%.*s%s%s", (int)(place - source), source, new, place + strlen(old));
    assert_int_equal(pclose(compiler), 0);
    ssize_t size = read(file, bytes, sizeof bytes);
    close(file);
    unlink(path);

    struct spirv *module = NULL;
    assert_true(size > 0 && spirv_open(bytes, (size_t)size, &module, &(struct error){0}));
    return module;
}

static const struct spirv *kernel_of(void **state)
{
    if (!*state)
        skip(); /* for want of glslang */
    return *state;
}

/* Closes the edit. `reason` is NULL if it must fit. */
static void assert_fit(struct spirv *edit, const struct spirv *own, struct spirv_use use,
                       const char *reason)
{
    struct error err = {0};
    use.entry = "main";
    bool fits = spirv_fits(edit, own, &use, &err);
    spirv_close(edit);
    if (reason ? fits || !strstr(err.message, reason) : !fits)
        fail_msg("wanted \"%s\", not \"%s\"", reason ? reason : "", err.message);
}

static void an_edit_may_use_less_than_the_app_supplies_but_no_more(void **state)
{
    static const char *const EDITS[][3] = {
        {"x + bias", "sqrt(x) + bias", NULL},
        {"texelFetch(ramp, ivec2(i), 0).r", "1", NULL},
        {"x + bias", "x + spare[0]", "set 0, binding 2"},
        {"binding = 0", "set = 1, binding = 0", "set 1, binding 0"},
        {"sampler2D", "isampler2D", "set 0, binding 1"},
        {"gain, bias", "gain, more, bias", "its push constants"},
        {"= 64", "= 32", "workgroup size"},
        {"uint TURNS = 8", "float TURNS = 8", "constant 3 has another type"},
    };
    const struct spirv *own = kernel_of(state);
    for (size_t i = 0; i < COUNT_OF(EDITS); i++)
        assert_fit(compile("", KERNEL, EDITS[i][0], EDITS[i][1]), own,
                   (struct spirv_use){.model = COMPUTE}, EDITS[i][2]);
}

static void an_edit_may_need_only_what_the_device_has(void **state)
{
    const struct spirv *own = kernel_of(state);
    struct spirv_use bare = {.model = COMPUTE}, able = bare;
    able.support.version = 0x10300;
    spirv_support_add(&able.support, FLOAT_64);
    const char *newer = "--target-env vulkan1.1", *wider = "float(double(x) * x)";
    assert_fit(compile(newer, KERNEL, "", ""), own, bare, "SPIR-V 1.3, too new");
    assert_fit(compile("", KERNEL, "x + bias", wider), own, bare, "capability 10");
    assert_fit(compile(newer, KERNEL, "x + bias", wider), own, able, NULL);
}

static void an_edit_must_meet_the_stages_beside_it(void **state)
{
    const struct spirv *kernel = kernel_of(state);
    struct spirv *own = compile("", PAINT, "", "");
    struct spirv_use use = {.model = FRAGMENT};
    assert_false(spirv_shares_stage(own, kernel));
    assert_true(spirv_shares_stage(own, own));
    assert_fit(compile("", PAINT, "in vec4", "in vec2"), own, use, "input at location 0");
    assert_fit(compile("", PAINT, "location = 1", "location = 2"), own, use, "at location 2");
    assert_fit(own, kernel, (struct spirv_use){.model = COMPUTE}, "no entry point \"main\"");
}

static void an_edit_is_nearer_than_another_shader(void **state)
{
    const struct spirv *own = kernel_of(state);
    struct spirv *traced = compile("-g", KERNEL, "", ""), *other = compile("", PAINT, "", "");
    struct spirv *edit = compile("", KERNEL, "x + bias", "sqrt(x) + bias");
    assert_true(spirv_distance(own, traced) == 0);
    assert_in_range(100 * spirv_distance(own, edit), 1, 10);
    assert_in_range(100 * spirv_distance(own, other), 80, 100);

    struct buffer text = {0};
    assert_string_equal(spirv_source(own->words, own->count, &text), "spirv");
    assert_int_equal(text.size, 0);
    assert_string_equal(spirv_source(traced->words, traced->count, &text), "glsl");
    assert_non_null(strstr(buffer_text(&text), KERNEL));
    buffer_free(&text);
    spirv_close(traced);
    spirv_close(other);
    spirv_close(edit);
}

static void text_and_every_partial_file_are_refused(void **state)
{
    const struct spirv *own = kernel_of(state);
    struct spirv *module;
    struct error err;
    assert_false(spirv_open(KERNEL, sizeof KERNEL, &module, &err));
    assert_non_null(strstr(err.message, "not SPIR-V"));
    for (size_t size = 4; size < 4 * own->count; size++) {
        assert_false(spirv_open(own->words, size, &module, &err));
        assert_non_null(strstr(err.message, "cut short"));
    }
}

/* The sanitizers watch for stray reads. */
static void no_damaged_word_leads_astray(void **state)
{
    const struct spirv *own = kernel_of(state);
    const struct spirv_use use = {.entry = "main", .model = COMPUTE};
    size_t refused = 0, misfits = 0;
    struct error err;
    for (size_t i = 0; i < own->count; i++) {
        const uint32_t word = own->words[i];
        const uint32_t damages[] = {0, UINT32_MAX, word + 1, word - 1, word - 0x10000};
        for (size_t j = 0; j < COUNT_OF(damages); j++) {
            struct spirv *edit = NULL;
            own->words[i] = damages[j];
            refused += !spirv_open(own->words, 4 * own->count, &edit, &err);
            own->words[i] = word;
            misfits += edit && !spirv_fits(edit, own, &use, &err);
            assert_true(!edit || spirv_distance(edit, own) <= 1);
            spirv_close(edit);
        }
    }
    assert_true(refused > 0 && misfits > 0);
}

static int set_up(void **state)
{
    if (system("command -v glslangValidator >/dev/null") == 0) /* NOLINT(cert-env33-c) */
        *state = compile("", KERNEL, "", "");
    return 0;
}

static int tear_down(void **state)
{
    spirv_close(*state);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_may_use_less_than_the_app_supplies_but_no_more),
        cmocka_unit_test(an_edit_may_need_only_what_the_device_has),
        cmocka_unit_test(an_edit_must_meet_the_stages_beside_it),
        cmocka_unit_test(an_edit_is_nearer_than_another_shader),
        cmocka_unit_test(text_and_every_partial_file_are_refused),
        cmocka_unit_test(no_damaged_word_leads_astray),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
