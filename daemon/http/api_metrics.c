#include <stdio.h>
#include <sys/resource.h>

#include "common/units.h"
#include "common/version.h"
#include "daemon/http/routes.h"
#include "daemon/os.h"
#include "daemon/report/metrics.h"
#include "daemon/service/monitoring.h"

static double seconds_of(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static void print_process(const struct traffic *traffic, struct buffer *out)
{
    static const char BUILD[] = "samegear_build_info";
    metrics_family(out, BUILD, "The daemon's version.");
    metrics_sample(out, BUILD, "version=\"" SAMEGEAR_VERSION "\"", 1);
    metrics_single(out, "process_start_time_seconds", "When the daemon started.",
                   (double)traffic->opened_at_ns / (double)NS_PER_S);
    metrics_single(out, "process_resident_memory_bytes", "Resident memory.", os_resident_bytes());
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0)
        metrics_single(out, "process_cpu_seconds_total", "CPU time, without the importers'.",
                       seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime));
}

static void print_http(const struct request *request, struct buffer *out)
{
    static const char REPLIES[] = "samegear_http_responses_total";
    metrics_family(out, REPLIES, "HTTP requests that have ended, by status.");
    for (unsigned status = 0; status < TRAFFIC_STATUS_COUNT; status++) {
        uint64_t count = request->traffic->replies[status];
        /* An alert on a rate misses the first event, unless it has seen the zero before it. */
        if (count == 0 && status != 200 && status != 401 && status != 500 && status != 503)
            continue;
        char label[16];
        snprintf(label, sizeof label, "code=\"%u\"", status);
        metrics_sample(out, REPLIES, label, (double)count);
    }
    metrics_single(out, "samegear_http_requests_in_flight", "Requests under way, this one too.",
                   request->traffic->in_flight);
    metrics_single(out, "samegear_imports_waiting", "Posted files that wait for an importer.",
                   uploads_waiting(request->uploads));
}

static void print_ingest(const struct ingest *ingest, struct buffer *out)
{
    static const char MESSAGES[] = "samegear_ingest_messages_total";
    static const char *const LABELS[INGEST_STATUS_COUNT] = {
        [WIRE_STORED] = "reply=\"stored\"",     [WIRE_RESEND] = "reply=\"resend\"",
        [WIRE_LATER] = "reply=\"later\"",       [WIRE_REFUSED] = "reply=\"refused\"",
        [WIRE_TOO_MUCH] = "reply=\"too_much\"",
    };
    const struct ingest_counts counts = ingest_counts(ingest);
    metrics_family(out, MESSAGES, "Batches and pings, by the reply that they got.");
    for (size_t status = 0; status < INGEST_STATUS_COUNT; status++)
        metrics_sample(out, MESSAGES, LABELS[status], (double)counts.replies[status]);
    metrics_single(out, "samegear_ingest_bytes_total", "Bytes of those messages.",
                   (double)counts.bytes);
    metrics_single(out, "samegear_ingest_commits_total", "Commits that they were grouped into.",
                   (double)counts.commits);
    metrics_single(out, "samegear_ingest_busy_seconds_total",
                   "Time that the one ingest thread spent storing.",
                   (double)counts.busy_ns / (double)NS_PER_S);
    metrics_single(out, "samegear_ingest_refused_keys_total",
                   "ZeroMQ handshakes with a key that the access file does not list.",
                   (double)counts.strangers);
}

bool api_metrics(const struct request *request, struct reply *reply, struct error *err)
{
    struct buffer *out = &reply->made;
    print_process(request->traffic, out);
    print_http(request, out);
    print_ingest(request->ingest, out);
    if (!monitoring_print(request->service, request_parameter(request, "project"),
                          request_parameter(request, "branch"), out, err))
        return false;
    reply->bytes = out->bytes;
    reply->size = out->size;
    reply->content_type = METRICS_CONTENT_TYPE;
    return !out->failed || error_memory(err);
}
