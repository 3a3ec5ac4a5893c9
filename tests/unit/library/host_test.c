/* The library as a guest: threads, signals, forks and files. */
#include <netinet/in.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clients/lib/queue.h"
#include "tests/unit/library/saved.h"

struct worker {
    pthread_t thread;
    struct gear_run *run;
    int64_t first, count;
};

/* Each duration is a number that is recorded once. */
static void *record(void *context)
{
    const struct worker *worker = context;
    gear_series blur = name_pass(worker->run, "blur");
    for (int64_t i = worker->first; i < worker->first + worker->count; i++)
        gear_span(worker->run, blur, i, SAVED_START_NS + 2 * i, i);
    return NULL;
}

static void run_workers(struct worker *workers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, record, &workers[i]), 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(workers[i].thread, NULL);
}

static void assert_whole_and_unrepeated(const struct saved *saved, size_t recorded)
{
    bool *seen = calloc(recorded, sizeof *seen);
    for (size_t i = 0; i < saved->sample_count; i++) {
        const struct saved_sample *sample = &saved->samples[i];
        assert_in_range(sample->duration_ns, 0, recorded - 1);
        assert_int_equal(sample->frame, sample->duration_ns);
        assert_int_equal(sample->start_ns, 2 * sample->duration_ns);
        assert_false(seen[sample->duration_ns]);
        seen[sample->duration_ns] = true;
    }
    free(seen);
}

static void threads_that_come_and_go_lose_nothing(void **state)
{
    enum {
        WAVES = 25,
        THREADS = 16,
        SPANS = 500
    };
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    struct worker workers[THREADS];
    for (int wave = 0; wave < WAVES; wave++) {
        for (int i = 0; i < THREADS; i++)
            workers[i] =
                (struct worker){.run = run, .first = (wave * THREADS + i) * SPANS, .count = SPANS};
        run_workers(workers, THREADS);
    }
    assert_int_equal(saved_close(saved, run).stored, WAVES * THREADS * SPANS);
    assert_whole_and_unrepeated(saved, WAVES * THREADS * SPANS);
}

static void a_crowd_that_overruns_the_buffer_has_every_drop_counted(void **state)
{
    enum {
        THREADS = 2 * QUEUE_LANES,
        SPANS = 10000
    };
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){.buffer_bytes = 1});
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++)
        workers[i] = (struct worker){.run = run, .first = i * SPANS, .count = SPANS};
    run_workers(workers, THREADS);
    assert_int_equal(saved_close(saved, run).recorded, THREADS * SPANS);
    assert_whole_and_unrepeated(saved, THREADS * SPANS);
}

/* A handler takes no context. */
static struct gear_run *interrupted_run;
static _Atomic int64_t next_number;
static atomic_int interruptions;

static void record_next(void)
{
    int64_t number = next_number++;
    gear_span(interrupted_run, 1, number, SAVED_START_NS + 2 * number, number);
}

static void interrupt(int signal_number)
{
    (void)signal_number;
    record_next();
    interruptions++;
}

static void a_signal_handler_may_record_in_the_middle_of_a_span(void **state)
{
    struct saved *saved = *state;
    interrupted_run = saved_open(saved, (struct gear_options){0});
    name_pass(interrupted_run, "blur");
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    while (interruptions < 100)
        record_next();
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL);
    signal(SIGALRM, SIG_IGN);

    assert_int_equal(saved_close(saved, interrupted_run).recorded, next_number);
    assert_whole_and_unrepeated(saved, (size_t)next_number);
}

static char *hidden_name;
static sigjmp_buf way_out;

/* Runs when the library reads the name, which it does with a lock held. */
static void reveal_and_interrupt(int signal_number)
{
    (void)signal_number;
    mprotect(hidden_name, 1, PROT_READ);
    raise(SIGTERM);
}

/* Like exit(), it never goes back. A close in the handler itself would upset ThreadSanitizer. */
static void leave_for_good(int signal_number)
{
    siglongjmp(way_out, signal_number);
}

static void be_interrupted_in_a_name(struct saved *saved)
{
    signal(SIGALRM, SIG_DFL);
    alarm(60); /* ends a hang */
    interrupted_run = saved_open(saved, (struct gear_options){0});
    record(&(struct worker){.run = interrupted_run, .count = 10});
    hidden_name = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANON, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = reveal_and_interrupt}, NULL);
    sigaction(SIGBUS, &(struct sigaction){.sa_handler = reveal_and_interrupt}, NULL);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = leave_for_good}, NULL);
    if (sigsetjmp(way_out, 1))
        _exit(!gear_close(interrupted_run, NULL));
    name_pass(interrupted_run, hidden_name);
    _exit(2);
}

static void a_run_closes_after_a_signal_in_the_middle_of_a_name(void **state)
{
    struct saved *saved = *state;
    pid_t child = fork();
    if (child == 0)
        be_interrupted_in_a_name(saved);
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    saved_read(saved);
    assert_int_equal(saved->sample_count, 10);
    assert_int_equal(saved->records[RECORD_END], 1);
}

static void a_small_buffer_is_used_again_and_keeps_the_order(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){.buffer_bytes = 1});
    for (int lap = 0; lap < 100; lap++) {
        record(&(struct worker){.run = run, .first = lap * 1000, .count = 1000});
        assert_true(gear_flush(run, 60000));
    }
    assert_int_equal(saved_close(saved, run).stored, 100000);
    for (size_t i = 0; i < saved->sample_count; i++)
        assert_int_equal(saved->samples[i].frame, i);
}

static void writers_that_share_a_file_append_whole_batches(void **state)
{
    struct saved *saved = *state;
    struct gear_run *first = saved_open(saved, (struct gear_options){0});
    struct gear_run *second = saved_open(saved, (struct gear_options){.run_id = gear_id(first)});
    assert_string_equal(gear_id(first), gear_id(second));
    struct worker workers[] = {{.run = first, .count = 200000},
                               {.run = second, .first = 200000, .count = 200000}};
    run_workers(workers, COUNT_OF(workers));
    assert_true(gear_close(first, NULL));
    assert_true(gear_close(second, NULL));

    saved_read(saved);
    assert_int_equal(saved->records[RECORD_END], 2);
    assert_int_equal(saved->sample_count, 400000);
    assert_whole_and_unrepeated(saved, 400000);
}

static off_t file_bytes(const char *path)
{
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

static bool record_a_run(struct saved *saved, int64_t count, struct gear_stats *stats)
{
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    record(&(struct worker){.run = run, .count = count});
    return gear_close(run, stats);
}

static void the_stump_of_a_killed_writer_does_not_hide_the_next_run(void **state)
{
    struct saved *saved = *state;
    assert_true(record_a_run(saved, 10, NULL));
    off_t whole_bytes = file_bytes(saved->path);
    for (off_t stump_bytes = 1; stump_bytes <= WIRE_HEADER_BYTES + 1; stump_bytes += 16) {
        assert_true(record_a_run(saved, 10, NULL));
        assert_int_equal(truncate(saved->path, whole_bytes + stump_bytes), 0);
    }
    assert_true(record_a_run(saved, 5, NULL));
    saved_read(saved);
    assert_int_equal(saved->sample_count, 15);
}

static void a_file_of_something_else_is_left_alone(void **state)
{
    struct saved *saved = *state;
    FILE *file = fopen(saved->path, "w");
    assert_non_null(file);
    fputs("GEAR ratios\n", file);
    fclose(file);
    struct gear_stats stats;
    assert_false(record_a_run(saved, 10, &stats));
    assert_has(stats.error, "something other than samegear batches");
    assert_int_equal(stats.lost, 10);
    assert_int_equal(file_bytes(saved->path), 12);
}

/* Past this limit a write fails, and raises a signal that would end the host. */
static void a_write_that_fails_leaves_whole_batches_and_the_host_alive(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    record(&(struct worker){.run = run, .count = 10});
    assert_true(gear_flush(run, 60000));

    struct rlimit usual;
    struct gear_stats stats;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, usual.rlim_max});
    record(&(struct worker){.run = run, .count = 10000});
    bool whole = gear_close(run, &stats);
    setrlimit(RLIMIT_FSIZE, &usual);

    assert_false(whole);
    assert_has(stats.error, saved->path);
    saved_read(saved);
    assert_in_range(saved->sample_count, 10, 10009);
    assert_int_equal(stats.stored, saved->sample_count);
}

static void an_endpoint_that_cannot_be_used_is_named_at_once(void **state)
{
    (void)state;
    const char *const endpoints[][2] = {
        {"file:/no-such-folder/run.gear", "/no-such-folder/run.gear"},
        {"file:/dev/null", "not an ordinary file"},
        {"localhost", "write it like tcp://"},
    };
    for (size_t i = 0; i < COUNT_OF(endpoints); i++) {
        struct gear_run *run = gear_open(&(struct gear_options){.endpoint = endpoints[i][0]});
        struct gear_stats stats;
        record(&(struct worker){.run = run, .count = 3});
        gear_read_stats(run, &stats);
        assert_has(stats.error, endpoints[i][1]);
        assert_int_equal(stats.lost, 3);
        assert_false(gear_flush(run, 600000));
        assert_false(gear_close(run, NULL));
    }
}

static void closing_gives_up_on_a_daemon_that_never_answers(void **state)
{
    (void)state;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    int silent = socket(AF_INET, SOCK_STREAM, 0);
    assert_int_equal(bind(silent, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(silent, 8), 0);
    assert_int_equal(getsockname(silent, (struct sockaddr *)&address, &size), 0);
    char endpoint[32];
    snprintf(endpoint, sizeof endpoint, "tcp://127.0.0.1:%d", ntohs(address.sin_port));

    struct gear_stats stats;
    struct gear_options options = {.endpoint = endpoint, .close_timeout_ms = 50};
    setenv("SAMEGEAR_CLOSE_TIMEOUT_MS", "7", 1);
    assert_false(gear_close(gear_open(&options), &stats));
    assert_has(stats.error, "within 50 ms");
    options.close_timeout_ms = 0;
    assert_false(gear_close(gear_open(&options), &stats));
    assert_has(stats.error, "within 7 ms");
    unsetenv("SAMEGEAR_CLOSE_TIMEOUT_MS");
    close(silent);
}

static void a_timeout_that_is_no_number_is_named(void **state)
{
    const char *const texts[] = {"5s", "0", "-1", "2147483648"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct gear_stats stats;
        setenv("SAMEGEAR_CLOSE_TIMEOUT_MS", texts[i], 1);
        assert_true(record_a_run(*state, 1, &stats));
        assert_has(stats.error, "use a whole number from 1");
    }
    unsetenv("SAMEGEAR_CLOSE_TIMEOUT_MS");
}

static void a_forked_child_neither_hangs_nor_ends_its_parents_run(void **state)
{
    struct saved *saved = *state;
    struct gear_run *run = saved_open(saved, (struct gear_options){0});
    gear_series blur = name_pass(run, "blur");
    gear_span(run, blur, 0, 0, 1);
    pid_t child = fork();
    if (child == 0) {
        gear_span(run, blur, 1, 0, 2);
        _exit(gear_flush(run, 600000) || gear_close(run, NULL));
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    assert_int_equal(saved_close(saved, run).stored, 1);
}

/* The signal would end the process if any thread of the library had it unblocked. */
static void the_hosts_signals_never_reach_the_librarys_threads(void **state)
{
    struct saved *saved = *state;
    char endpoint[64];
    snprintf(endpoint, sizeof endpoint, "ipc://%s/absent", saved->folder);
    struct gear_run *run = gear_open(&(struct gear_options){.endpoint = endpoint});

    sigset_t only, before;
    sigemptyset(&only);
    sigaddset(&only, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &only, &before);
    assert_false(sigismember(&before, SIGUSR1));
    kill(getpid(), SIGUSR1);
    assert_false(gear_close(run, NULL));
    int received;
    assert_int_equal(sigwait(&only, &received), 0);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SAVED_TEST(threads_that_come_and_go_lose_nothing),
        SAVED_TEST(a_crowd_that_overruns_the_buffer_has_every_drop_counted),
        SAVED_TEST(a_signal_handler_may_record_in_the_middle_of_a_span),
        SAVED_TEST(a_run_closes_after_a_signal_in_the_middle_of_a_name),
        SAVED_TEST(a_small_buffer_is_used_again_and_keeps_the_order),
        SAVED_TEST(writers_that_share_a_file_append_whole_batches),
        SAVED_TEST(the_stump_of_a_killed_writer_does_not_hide_the_next_run),
        SAVED_TEST(a_file_of_something_else_is_left_alone),
        SAVED_TEST(a_write_that_fails_leaves_whole_batches_and_the_host_alive),
        cmocka_unit_test(an_endpoint_that_cannot_be_used_is_named_at_once),
        cmocka_unit_test(closing_gives_up_on_a_daemon_that_never_answers),
        SAVED_TEST(a_timeout_that_is_no_number_is_named),
        SAVED_TEST(a_forked_child_neither_hangs_nor_ends_its_parents_run),
        SAVED_TEST(the_hosts_signals_never_reach_the_librarys_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
