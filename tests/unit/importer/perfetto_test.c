#include "tests/unit/importer/packets.h"

#define THREAD(name) "{10:1 13:1 59:{11:{11:7}} 60:{1:7 4:{1:500 2:501 5:'" name "'}}}"
#define BEGIN(ts, name) "{10:1 8:" #ts " 11:{9:1 23:'" name "'}}"
#define END(ts) "{10:1 8:" #ts " 11:{9:2}}"
#define BYTES(literal) ((struct view){literal, sizeof(literal) - 1})

static void an_incremental_clock_sums_and_scales_its_steps(void **state)
{
    (void)state;
    static const char TRACE[] =
        "\x0a\x20\x32\x14\x0a\x06\x08\x06\x10\xc0\x84\x3d\x0a\x0a\x08\x40\x10\xe8\x07\x18\x01\x20"
        "\xe8\x07\x50\x01\x68\x01\xda\x03\x03\xd0\x03\x40\x0a\x0c\x40\x05\x50\x01\x5a\x06\x48\x01"
        "\xba\x01\x01\x61\x0a\x08\x40\x07\x50\x01\x5a\x02\x48\x02";
    struct buffer trace = {0};
    buffer_append(&trace, TRACE, sizeof TRACE - 1);
    assert_has(imported_bytes(view_of_buffer(&trace), NULL), "|a: 7000@0\n");
    packets_write("{10:2 8:0 11:{9:1 23:'zero'}} {10:2 8:1 11:{9:2}}"
                  "{10:1 8:3 11:{9:3}} {10:1 8:9 58:6 11:{9:3}}" BEGIN(1, "b") END(2),
                  &trace);
    const char *run = imported_bytes(view_of_buffer(&trace), NULL);
    assert_has(run, "|a: 7000@1005000\n");
    assert_has(run, "|b: 2000@1016000\n");
    buffer_free(&trace);
}

static void clocks_meet_through_snapshots_and_give_the_wall_clock(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{6:{1:{1:6 2:1000} 1:{1:3 2:100} 1:{1:1 2:1700000000000000000}}}"
        "{6:{1:{1:6 2:9000} 1:{1:3 2:200}}}" BEGIN(1010, "boot")
            END(1020) "{10:1 8:150 58:3 11:{9:1 23:'mono'}} {10:1 8:155 58:3 11:{9:2}}"
                      "{10:1 8:210 58:3 11:{9:1 23:'mono'}} {10:1 8:215 58:3 11:{9:2}}"
                      "{10:1 8:5 58:70 11:{9:1 23:'no snapshot'}}",
        NULL);
    assert_has(run, "|mono: 5@40 5@8000\n");
    assert_has(run, "clock=1700000000000000010\n");
    assert_has(run, "without a valid time: 1.");
}

static void a_change_of_clock_never_puts_an_end_before_its_begin(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{10:1 13:1 59:{58:64} 6:{1:{1:3 2:1900} 1:{1:64 2:1 3:1 4:1000}}}" BEGIN(0, "outer")
            BEGIN(1, "inner") "{10:1 8:2000 58:3 11:{9:2}}" END(5),
        NULL);
    assert_has(run, "|outer: 6000@0\n");
    assert_has(run, "|outer>inner: 0@1000\n");
}

static void interned_names_belong_to_their_sequence_until_it_is_cleared(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{10:1 13:1 12:{2:{1:1 2:'one'}}} {10:2 13:1 12:{2:{1:1 2:'two'}}}"
        "{10:1 13:2 8:0 11:{9:1 10:1 11:5}} {10:2 13:2 8:1 11:{9:1 10:1 11:5}}"
        "{10:1 8:9 11:{9:2 11:5}} {10:2 8:3 11:{9:2 11:5}}"
        "{10:1 13:1 8:20 11:{9:1 10:1 11:5}} {10:1 8:24 11:{9:2 11:5}}"
        "{60:{1:5 5:6 2:'Loader'}} {60:{1:6 3:{1:500 2:'/home/me/game --key=secret' 2:'secret'}}}",
        NULL);
    assert_has(run, "cpu game/Loader|one: 9@0\n");
    assert_has(run, "cpu game/Loader|one>two: 2@1\n");
    assert_lacks(run, "secret");
    assert_lacks(run, "home");
}

static void clearing_outweighs_a_flag_of_dropped_packets(void **state)
{
    (void)state;
    char trace[] = "\x0a\x1c\x50\x01\x62\x13\xc2\x01\x05\x08\x01\x12\x01\x71\xc2\x01\x08\x08\x02"
                   "\x12\x04\x64\x72\x61\x77\x68\x01\xd0\x02\x01\x0a\x11\x40\x64\x50\x01\x68\x02"
                   "\xaa\x03\x08\x08\x01\x10\x28\x68\x01\x70\x02";
    const char *run = imported_bytes(BYTES(trace), NULL);
    assert_has(run, "pass GPU/q|draw: 40@0\n");
    assert_lacks(run, "warning");
    trace[26] = 0; /* the flag that clears */
    run = imported_bytes(BYTES(trace), NULL);
    assert_has(run, "error: ");
    assert_has(run, "depend on earlier ones, which were lost (record with a larger buffer): 1");
}

static void packets_after_a_loss_are_skipped_until_the_next_clearing(void **state)
{
    (void)state;
    const char *run =
        imported_packets(THREAD("t") BEGIN(0, "a") END(5) "{10:1 42:1 13:2 8:6 11:{9:1 23:'lost'}}"
                                                          "{10:1 13:2 8:7 11:{9:2}}" THREAD("t")
                                                              BEGIN(8, "a") END(9),
                         NULL);
    assert_has(run, "|a: 5@0 1@8\n");
    assert_has(run, "larger buffer): 2.");
    assert_has(run, "may be wrong: 1.");
}

static void legacy_events_keep_their_phases_and_chained_times(void **state)
{
    (void)state;
    const char *run = imported_packets(
        "{10:1 41:1 44:{1:500 2:501 5:'t' 6:100} 12:{2:{1:1 2:'x'} 2:{1:2 2:'span'}}}"
        "{43:{1:500 6:'app'}} {10:1 11:{1:1 6:{1:1 2:88 3:4}}}"
        "{10:1 11:{1:1 6:{1:2 2:98 6:9}}} {10:1 11:{1:1 6:{1:2 2:98 6:8}}}"
        "{10:1 11:{1:5 6:{1:2 2:101 6:9}}} {10:1 11:{16:110 23:'b' 6:{2:66}}}"
        "{10:1 11:{1:4 6:{2:69}}}",
        NULL);
    assert_has(run, "cpu app/t|x: 4000@0\n");
    assert_has(run, "cpu app/async|span: 6000@1000\n");
    assert_has(run, "cpu app/t|b: 2000@9000\n");
    assert_has(run, "never ended: 1.");
}

static void a_browser_keeps_its_page_and_labels_its_compilation(void **state)
{
    (void)state;
    static const char TABS[] =
        "{60:{1:1 4:{1:100 2:1 5:'CrRendererMain'}}} {60:{1:2 4:{1:200 2:1 5:'CrRendererMain'}}}"
        "{60:{1:3 4:{1:300 2:1 5:'CrGpuMain'}}} {60:{1:4 3:{1:100 8:'Game'}}}"
        "{8:0 11:{11:1 23:'FireAnimationFrame' 6:{2:88 3:1}}}"
        "{8:16000000 11:{11:1 23:'FireAnimationFrame' 6:{2:88 3:1}}}"
        "{8:0 11:{11:2 23:'CommitLoad' 6:{2:88 3:1}"
        "         4:{10:'data' 11:{10:'url' 6:'https://mail.test/?secret'}}}}"
        "{12:{3:{1:1 2:'label'} 29:{1:1 2:'sky'}} 8:5"
        " 11:{9:1 11:3 23:'DeviceBase::APICreateRenderPipeline' 4:{1:1 17:1}}} {8:9 11:{9:2 11:3}}"
        "{5:{2:{1:'gpu-gl-renderer' 2:'Mali-G78'} 2:{1:'command_line' 2:'secret'}}}";
    const char *run = imported_packets(TABS, NULL);
    assert_has(run, "frame Renderer/frames|Frame interval: 16000000@0#0\n");
    assert_has(run, "compile GPU Process/CrGpuMain|DeviceBase::APICreateRenderPipeline: sky: 4@5");
    assert_has(run, "gpu=Mali-G78\n");
    assert_lacks(run, "CommitLoad");
    assert_lacks(run, "secret");
    assert_has(imported_packets(TABS, "page=mail"), "Renderer/CrRendererMain|CommitLoad");
    assert_has(imported_packets(TABS, "page=news"), "has Game, https://mail.test/");
}

static void compressed_packets_read_like_plain_ones(void **state)
{
    (void)state;
    const char *run =
        imported_packets("{50:z{" THREAD("t") BEGIN(1, "a") "}} {133:s{" END(5) "{50:z{" BEGIN(
                             6, "a") "}}}}"
                                     "{50:'not zlib'} {133:'not zstd'}" END(8),
                         NULL);
    assert_has(run, "/t|a: 4@0 2@5\n");
    assert_has(run, "damaged packets: 2.");
}

static void deep_or_huge_compressed_packets_are_refused(void **state)
{
    (void)state;
    assert_has(imported_packets("{50:z{{50:z{{133:s{{50:z{{50:z{{10:1}}}}}}}}}}}", NULL),
               "limit: the packet at byte 0: compressed packets are nested more than");
    struct buffer zeros = {0}, trace = {0};
    size_t size = INPUT_MAX_WINDOW_BYTES + 1;
    memset(buffer_reserve(&zeros, size), 0, size);
    packets_compress((struct view){zeros.bytes, size}, 's', &trace);
    assert_has(imported_bytes(view_of_buffer(&trace), NULL), "more than the limit of 64 MiB");
    buffer_free(&zeros);
    buffer_free(&trace);
}

static void a_cut_or_damaged_trace_keeps_its_whole_packets(void **state)
{
    (void)state;
    struct buffer trace = {0};
    packets_write(BEGIN(0, "a") END(5), &trace);
    size_t whole = trace.size;
    packets_write(BEGIN(6, "b"), &trace);
    for (size_t size = whole + 1; size < trace.size; size++) {
        const char *run = imported_bytes((struct view){trace.bytes, size}, NULL);
        assert_has(run, "|a: 5@0\n");
        assert_has(run, "is cut off");
        assert_has(run, "interrupted");
    }
    trace.bytes[whole] = 'x';
    assert_has(imported_bytes(view_of_buffer(&trace), NULL), "damaged at byte 24.");
    buffer_free(&trace);
}

static void a_first_packet_that_looks_like_json_is_still_a_packet(void **state)
{
    (void)state;
    for (const char *second = "[{"; *second; second++) {
        struct buffer text = {0}, trace = {0};
        buffer_print(&text, "{10:1 36:'%*s'}" BEGIN(0, "a") END(5), *second - 5, "");
        packets_write(buffer_text(&text), &trace);
        assert_int_equal(trace.bytes[1], *second);
        assert_has(imported_bytes(view_of_buffer(&trace), NULL), "|a: 5@0\n");
        buffer_free(&text);
        buffer_free(&trace);
    }
    assert_has(imported("\n[{`ph`:`X`,`name`:`a`,`ts`:0,`dur`:1}]", NULL), "|a: 1000@0\n");
    assert_has(imported("\n[{`ph`:`X`,`name`:`a`,`ts`:0,`dur`:1},{`name`:`\x01`}]", NULL), "|a: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_incremental_clock_sums_and_scales_its_steps),
        cmocka_unit_test(clocks_meet_through_snapshots_and_give_the_wall_clock),
        cmocka_unit_test(a_change_of_clock_never_puts_an_end_before_its_begin),
        cmocka_unit_test(interned_names_belong_to_their_sequence_until_it_is_cleared),
        cmocka_unit_test(clearing_outweighs_a_flag_of_dropped_packets),
        cmocka_unit_test(packets_after_a_loss_are_skipped_until_the_next_clearing),
        cmocka_unit_test(legacy_events_keep_their_phases_and_chained_times),
        cmocka_unit_test(a_browser_keeps_its_page_and_labels_its_compilation),
        cmocka_unit_test(compressed_packets_read_like_plain_ones),
        cmocka_unit_test(deep_or_huge_compressed_packets_are_refused),
        cmocka_unit_test(a_cut_or_damaged_trace_keeps_its_whole_packets),
        cmocka_unit_test(a_first_packet_that_looks_like_json_is_still_a_packet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
