#include "clients/cli/service/plan.h"

#include <arpa/inet.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "clients/cli/capture.h"
#include "clients/cli/output_file.h"
#include "clients/cli/search_path.h"
#include "common/child.h"
#include "common/home.h"
#include "common/utf8.h"

/* A package manager's link on PATH outlasts an upgrade, and the folder behind it does not. */
static bool find_program(struct buffer *out, struct error *err)
{
    char own[PATH_MAX];
    if (!child_find_sibling("samegeard", own, sizeof own, err))
        return false;
    if (search_path_find("samegeard", out) && *buffer_text(out) == '/' &&
        output_file_same(buffer_text(out), own))
        return true;
    buffer_clear(out);
    buffer_print(out, "%s", own);
    return true;
}

static bool take_path(const char *flag, const char *path, struct buffer *out, struct error *err)
{
    char folder[PATH_MAX] = "";
    if (!*path)
        return error_input(err, "%s names no file", flag);
    if (*path != '/' && !getcwd(folder, sizeof folder))
        return error_set(err, "%s: cannot find this folder: %s", flag, strerror(errno));
    buffer_print(out, "%s%s%s", folder, *folder ? "/" : "", path);
    return true;
}

static bool is_numeric_host(const char *host)
{
    char bare[INET6_ADDRSTRLEN], end;
    struct in6_addr ignored;
    if (*host != '[')
        return inet_pton(AF_INET, host, &ignored) == 1;
    return sscanf(host, "[%45[^]]%c", bare, &end) == 2 && strlen(host) == strlen(bare) + 2 &&
           inet_pton(AF_INET6, bare, &ignored) == 1;
}

static bool is_fixed_port(const char *text)
{
    long port = strtol(text, NULL, 10);
    return !text[strspn(text, "0123456789")] && port >= 1 && port <= UINT16_MAX;
}

/* systemd knows neither "localhost" nor "*", and would skip such a line with only a warning. */
static bool take_address(const char *flag, const char *text, struct buffer *out, struct error *err)
{
    const char *colon = strrchr(text, ':');
    char typed[64];
    snprintf(typed, sizeof typed, "%.*s", colon ? (int)(colon - text) : 0, text);
    const char *host = strcmp(typed, "localhost") == 0 ? "127.0.0.1" : typed;
    host = strcmp(typed, "*") == 0 ? "0.0.0.0" : host;
    if (!colon || !is_numeric_host(host) || !is_fixed_port(colon + 1))
        return error_input(err,
                           "%s names \"%.80s\"; a service needs a numeric address and a fixed "
                           "port, such as 127.0.0.1:4400",
                           flag, text);
    buffer_print(out, "%s%s", host, colon);
    return true;
}

static bool take_endpoint(const char *text, struct buffer *out, struct error *err)
{
    const size_t scheme = strlen("tcp://");
    if (strncmp(text, "tcp://", scheme) == 0)
        return take_address("--zmq", text + scheme, out, err);
    if (strncmp(text, "ipc://", scheme) == 0 && !strchr("@*", text[scheme]))
        return take_path("--zmq", text + scheme, out, err);
    return error_input(err, "--zmq is \"%.80s\"; write it like tcp://127.0.0.1:4401 or ipc:///path",
                       text);
}

static bool take_flags(const struct arguments *arguments, struct plan *plan, struct error *err)
{
    const char *db = arguments_value(arguments, "db"), *zmq = arguments_value(arguments, "zmq");
    const char *access = arguments_value(arguments, "access");
    const char *http = arguments_value(arguments, "http");
    return (db ? take_path("--db", db, &plan->db, err) : home_database(&plan->db, err)) &&
           (!access || take_path("--access", access, &plan->access, err)) &&
           (!http || take_address("--http", http, &plan->http, err)) &&
           (!zmq || take_endpoint(zmq, &plan->zmq, err));
}

/* The daemon takes the start of an option's name for the whole. */
static bool is_option(const char *word, const char *option)
{
    size_t size = strcspn(word, "=");
    return size > strlen("--") && strncmp(word, option, size) == 0;
}

static bool check_option(const char *word, struct error *err)
{
    static const char *const OURS[] = {"--db", "--access", "--http", "--zmq"};
    static const char *const ENDING[] = {"--until-stdin-closes", "--help", "--version"};
    for (size_t i = 0; i < COUNT_OF(OURS); i++) {
        if (is_option(word, OURS[i]))
            return error_input(err, "put %s before the `--`", OURS[i]);
    }
    for (size_t i = 0; i < COUNT_OF(ENDING); i++) {
        if (is_option(word, ENDING[i]))
            return error_input(err, "%s would end the service at once; leave it out", ENDING[i]);
    }
    return true;
}

static bool list_words(const struct arguments *arguments, struct plan *plan, struct error *err)
{
    if (arguments->operand_count > 1 + PLAN_MOST_OPTIONS)
        return error_limit(err, "at most %d words can follow the `--`", PLAN_MOST_OPTIONS);
    const char **next = plan->words;
    *next++ = buffer_text(&plan->program);
    *next++ = "--db";
    *next++ = buffer_text(&plan->db);
    if (plan->access.size > 0) {
        *next++ = "--access";
        *next++ = buffer_text(&plan->access);
    }
    for (size_t i = 1; i < arguments->operand_count; i++) {
        if (!check_option(arguments->operands[i], err))
            return false;
        *next++ = arguments->operands[i];
    }
    return true;
}

static bool check_is_text(const char *word, struct error *err)
{
    bool is_text = utf8_valid(word, strlen(word));
    for (const char *c = word; *c; c++)
        is_text &= (unsigned char)*c >= ' ' && *c != 0x7F;
    return is_text || error_input(err,
                                  "a service file cannot hold \"%.200s\"; use UTF-8 with no "
                                  "control characters",
                                  word);
}

/* With --version the daemon reads its options, and ends before it opens anything. */
static bool check_words(const struct plan *plan, struct error *err)
{
    const char *trial[COUNT_OF(plan->words)] = {plan->words[0], "--version"};
    for (size_t i = 0; plan->words[i]; i++) {
        if (!check_is_text(plan->words[i], err))
            return false;
        if (i > 0)
            trial[i + 1] = plan->words[i];
    }
    struct buffer version = {0};
    bool ok = check_is_text(buffer_text(&plan->zmq), err) &&
              capture_run("the daemon's options", trial, NULL, &version, err);
    buffer_free(&version);
    return ok;
}

bool plan_make(const struct arguments *arguments, struct plan *out, struct error *err)
{
    *out = (struct plan){0};
    if (!find_program(&out->program, err) || !take_flags(arguments, out, err))
        return false;
    if (out->program.failed || out->db.failed || out->access.failed || out->http.failed ||
        out->zmq.failed)
        return error_memory(err);
    return list_words(arguments, out, err) && check_words(out, err);
}

void plan_free(struct plan *plan)
{
    buffer_free(&plan->program);
    buffer_free(&plan->db);
    buffer_free(&plan->access);
    buffer_free(&plan->http);
    buffer_free(&plan->zmq);
}
