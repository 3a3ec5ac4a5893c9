#include "daemon/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "common/home.h"
#include "common/units.h"
#include "common/wire.h"
#include "daemon/amounts.h"

#define DEFAULT_HTTP "127.0.0.1:4327"

const char OPTIONS_HELP[] =
    "Usage: samegeard [OPTION]...\n"
    "Stores GPU timings, compares them, and serves the dashboard and the API.\n"
    "\n"
    "  --db FILE                 the database (samegear/samegear.db in your data folder)\n"
    "  --http HOST:PORT          dashboard and API (" DEFAULT_HTTP "); port 0 picks one\n"
    "  --zmq ENDPOINT            where clients send (" WIRE_DEFAULT_ENDPOINT "); port * picks\n"
    "                            one, and ipc://PATH uses a Unix socket\n"
    "  --access FILE             let in only the tokens and keys in FILE, which `samegear token`\n"
    "                            makes; needed for any address but loopback\n"
    "  --allow-host NAME         also answer to this name, as behind a reverse proxy; needs\n"
    "                            --access, and can be repeated\n"
    "  --allow-origin ORIGIN     let pages from there record, as those on localhost may;\n"
    "                            such as https://example.com, and can be repeated\n"
    "  --client-timeout SECONDS  silence after which a live run is interrupted (10)\n"
    "  --keep-samples AGE        drop the samples of unpinned runs older than this, such as\n"
    "                            90d, and keep their summaries (for ever)\n"
    "  --keep-runs AGE           delete unpinned runs older than this, such as 2y (for ever)\n"
    "  --max-size SIZE           past this, such as 20GB, drop the oldest samples, and only\n"
    "                            then delete the oldest runs (no limit)\n"
    "  --backup FILE             copy the database to FILE and exit, in place of serving\n"
    "  --until-stdin-closes      stop when standard input ends, as with the parent process\n"
    "  --help, --version\n"
    "\n"
    "When it is ready it prints one line with its URL. SIGTERM or Ctrl-C stops it cleanly.\n";

static bool parse_seconds(const char *text, int64_t *out_ns, struct error *err)
{
    char *end;
    double seconds = strtod(text, &end);
    if (*end || !(seconds >= 0.1 && seconds <= 86400))
        return error_input(err, "--client-timeout is \"%s\"; use 0.1 to 86400 seconds", text);
    *out_ns = (int64_t)(seconds * (double)NS_PER_S);
    return true;
}

static bool take_option(int letter, const char *argument, struct options *out, struct error *err)
{
    switch (letter) {
    case 'd':
        out->db = optarg;
        return true;
    case 'w':
        out->http = optarg;
        return out->names_http = true;
    case 'z':
        out->zmq = optarg;
        return out->names_zmq = true;
    case 'a':
        out->access = optarg;
        return true;
    case 'n':
        return hosts_add(&out->hosts, optarg, err) || error_at(err, "--allow-host");
    case 'o':
        return origins_add(&out->allowed, optarg, err) || error_at(err, "--allow-origin");
    case 't':
        return parse_seconds(optarg, &out->client_timeout_ns, err);
    case 'k':
        return amount_parse_age(optarg, &out->housekeeping.keep_samples_ns, err) ||
               error_at(err, "--keep-samples");
    case 'r':
        return amount_parse_age(optarg, &out->housekeeping.keep_runs_ns, err) ||
               error_at(err, "--keep-runs");
    case 'm':
        return amount_parse_size(optarg, &out->housekeeping.max_size_bytes, err) ||
               error_at(err, "--max-size");
    case 'b':
        out->backup = optarg;
        return true;
    case 's':
        return out->until_stdin_closes = true;
    case 'h':
        return out->help = true;
    case 'v':
        return out->version = true;
    case ':':
        return error_input(err, "%s needs a value; see --help", argument);
    default:
        return error_input(err, "unknown option %s; see --help", argument);
    }
}

bool options_parse(int argc, char **argv, struct options *out, struct error *err)
{
    static const struct option KNOWN[] = {
        {"db", required_argument, NULL, 'd'},
        {"http", required_argument, NULL, 'w'},
        {"zmq", required_argument, NULL, 'z'},
        {"access", required_argument, NULL, 'a'},
        {"allow-host", required_argument, NULL, 'n'},
        {"allow-origin", required_argument, NULL, 'o'},
        {"client-timeout", required_argument, NULL, 't'},
        {"keep-samples", required_argument, NULL, 'k'},
        {"keep-runs", required_argument, NULL, 'r'},
        {"max-size", required_argument, NULL, 'm'},
        {"backup", required_argument, NULL, 'b'},
        {"until-stdin-closes", no_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {0},
    };
    *out = (struct options){
        .http = DEFAULT_HTTP, .zmq = WIRE_DEFAULT_ENDPOINT, .client_timeout_ns = 10 * NS_PER_S};
    for (int at = optind, letter; (letter = getopt_long(argc, argv, "+:h", KNOWN, NULL)) != -1;
         at = optind) {
        if (!take_option(letter, argv[at], out, err))
            return false;
    }
    if (out->hosts.count > 0 && !out->access)
        return error_input(err, "with --allow-host others could read and delete runs; add --access "
                                "FILE, a file that `samegear token create` makes");
    struct housekeeping limits = out->housekeeping;
    if (limits.keep_runs_ns > 0 && limits.keep_runs_ns < limits.keep_samples_ns)
        return error_input(err, "--keep-runs would delete runs whose samples --keep-samples keeps; "
                                "make it the longer of the two");
    return optind == argc || error_input(err, "unexpected argument %s; see --help", argv[optind]);
}

bool options_prepare_db(const struct options *options, struct buffer *path, struct error *err)
{
    if (options->db)
        buffer_print(path, "%s", options->db);
    else if (!home_database(path, err))
        return false;
    if (path->failed)
        return error_memory(err);
    return options->backup || home_make_folders(buffer_text(path), err);
}
