/* A host of the library that end-to-end tests drive. It takes the endpoint, the run and its fields
 * from the environment, prints the run's id, and answers each line of stdin with a line of JSON.
 *
 *     recorder SERIES BUFFER_BYTES [boot|unix]      the last names the clock of its timestamps
 *
 *     record N    N more frames: frame F lasts 1000 + F ns, and starts now
 *     flush MS    gear_flush
 *     abuse       one of each mistake that a host can make
 *     stats, close
 *
 * RECORDER_KEY is passed as the option `key`.
 * At the end of stdin it exits without closing the run. */
#include <inttypes.h>
#include <math.h>
#include <samegear.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

struct host {
    struct gear_run *run;
    gear_series series;
    int64_t (*clock)(void);
    int64_t frame;
};

static int64_t unix_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static void record(struct host *host, long count)
{
    for (long i = 0; i < count; i++, host->frame++)
        gear_span(host->run, host->series, host->frame, host->clock(), 1000 + host->frame);
}

static void abuse_names(struct gear_run *run, gear_series series)
{
    gear_set(run, "dirty", "perhaps");
    gear_set(run, "title", "caf\xE9");
    gear_name(run, &(struct gear_series_options){.name = ""});
    for (int i = 0; i < 300; i++) {
        char key[32];
        snprintf(key, sizeof key, "condition.%d", i);
        gear_set(run, key, "on");
        gear_set(run, "tag", key);
        series = gear_name(run, &(struct gear_series_options){.name = "deep", .parent = series});
    }
}

/* Drops three entries, and keeps two samples. */
static void abuse_values(struct host *host)
{
    gear_span(host->run, host->series, host->frame++, host->clock(), -5);
    gear_span(host->run, host->series, -7, INT64_MAX, 1000);
    gear_span(host->run, 999999, 0, 0, 1);
    gear_record(host->run, host->series, 0, 0, 1, (enum gear_arm)9);
    gear_state(host->run, (enum gear_state_field)99, host->clock(), 1);
    gear_state(host->run, GEAR_CLOCK_MHZ, host->clock(), INFINITY);
}

static void answer(bool ok, const struct gear_stats *stats)
{
    printf("{\"ok\":%s,\"recorded\":%" PRIu64 ",\"stored\":%" PRIu64 ",\"lost\":%" PRIu64
           ",\"connected\":%s,\"error\":\"",
           ok ? "true" : "false", stats->recorded, stats->stored, stats->lost,
           stats->connected ? "true" : "false");
    for (const char *at = stats->error; *at; at++)
        printf(*at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    puts("\"}");
}

static void obey(struct host *host, const char *command, long number)
{
    struct gear_stats stats;
    bool ok = true;
    if (strcmp(command, "record") == 0) {
        record(host, number);
    } else if (strcmp(command, "flush") == 0) {
        ok = gear_flush(host->run, (int)number);
    } else if (strcmp(command, "abuse") == 0) {
        abuse_names(host->run, host->series);
        abuse_values(host);
    }
    if (strcmp(command, "close") == 0) {
        ok = gear_close(host->run, &stats);
        host->run = NULL;
    } else {
        gear_read_stats(host->run, &stats);
    }
    answer(ok, &stats);
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    static struct host host; /* so that a run left open is not reported as a leak */
    host.clock = argc > 3 && strcmp(argv[3], "unix") == 0 ? unix_clock : gear_now;
    host.run = gear_open(&(struct gear_options){
        .key = getenv("RECORDER_KEY"),
        .clock = host.clock,
        .buffer_bytes = strtoul(argv[2], NULL, 10),
        .close_timeout_ms = 600000, /* a test that waits for this has failed long before */
    });
    host.series = gear_name(host.run, &(struct gear_series_options){.name = argv[1]});
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("\"%s\"\n", gear_id(host.run));

    for (char line[64]; fgets(line, sizeof line, stdin);) {
        size_t word = strcspn(line, " \n");
        long number = strtol(line + word, NULL, 10);
        line[word] = '\0';
        obey(&host, line, number);
    }
    return 0;
}
