#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "daemon/analysis/device.h"

static void assert_key(const char *gpu, const char *expected)
{
    struct buffer key = {0};
    device_gpu_key(gpu, &key);
    assert_string_equal(buffer_text(&key), expected);
    buffer_free(&key);
}

static void spellings_of_one_gpu_share_a_key(void **state)
{
    (void)state;
    assert_key("Apple M3 Max", "m3 max");
    assert_key("  m3   MAX ", "m3 max");
    assert_key("ANGLE (Apple, ANGLE Metal Renderer: Apple M3 Max, Unspecified Version)", "m3 max");
    assert_key("Apple A11 GPU", "a11");
    assert_key("NVIDIA GeForce RTX 4090/PCIe/SSE2", "rtx 4090");
    assert_key(
        "ANGLE (NVIDIA, NVIDIA GeForce RTX 4090 (0x00002684) Direct3D11 vs_5_0 ps_5_0, D3D11)",
        "rtx 4090");
    assert_key("ANGLE (NVIDIA, Vulkan 1.3.277 (NVIDIA GeForce RTX 4090 (0x00002684)), NVIDIA)",
               "rtx 4090");
    assert_key("AMD Radeon RX 6800 XT (RADV NAVI21)", "radeon rx 6800 xt");
    assert_key("Intel(R) Iris(R) Xe Graphics", "iris xe graphics");
    assert_key("Intel® Iris™ Xe Graphics", "iris xe graphics");
    assert_key("Adreno (TM) 740", "adreno 740");
}

static void different_gpus_stay_apart(void **state)
{
    (void)state;
    assert_key("NVIDIA GeForce RTX 4090 Laptop GPU", "rtx 4090 laptop");
    assert_key("NVIDIA H100 PCIe", "h100 pcie");
    assert_key("Snapdragon 8+ Gen 1", "snapdragon 8+ gen 1");
    assert_key("Apple GPU", "apple gpu");
    assert_key("Intel(R) Graphics", "intel r graphics");
    assert_key("AMD Radeon Graphics (RADV RENOIR)", "radeon graphics radv renoir");
    assert_key("摩尔线程 S80", "摩尔线程 s80");
    assert_key("???", "???");
    assert_key(NULL, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spellings_of_one_gpu_share_a_key),
        cmocka_unit_test(different_gpus_stay_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
