/* samegear: reads the command line, runs one command, and reports its failure. */
#include <fcntl.h>
#include <unistd.h>

#include "clients/cli/api.h"
#include "clients/cli/arguments.h"
#include "clients/cli/help.h"
#include "clients/cli/interrupt.h"
#include "common/version.h"

/* A socket would otherwise take the number of a closed stream, and be sent our output. Opened the
 * wrong way round, these fail just as the closed stream would. */
static void hold_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    }
}

static bool dispatch(struct invocation *call, struct error *err)
{
    const struct arguments *arguments = call->arguments;
    if (arguments->version) {
        print_paragraph(call->out, STYLE_PLAIN, "", "samegear " SAMEGEAR_VERSION);
    } else if (arguments->help && arguments->command) {
        help_command(call->out, arguments->command);
    } else if (!arguments->command) {
        help_overview(arguments->help ? call->out : call->notes);
        call->status = arguments->help ? STATUS_FINE : STATUS_ERROR;
    } else {
        return arguments->command->run(call, err);
    }
    return true;
}

int main(int argc, char **argv)
{
    hold_closed_streams();
    interrupt_catch();
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ); /* whole lines, in a log that others write to as well */

    struct printer out = printer_open(stdout), notes = printer_open(stderr);
    struct arguments arguments;
    struct invocation call = {.arguments = &arguments, .out = &out, .notes = &notes};
    struct error err;
    bool ok = arguments_parse((const char *const *)argv + (argc > 0), &arguments, &err);
    call.json = arguments_switch(&arguments, "json");
    if (!ok || !dispatch(&call, &err) || !printer_flush(&out, &err)) {
        invocation_report(&call, &err);
        call.status = STATUS_ERROR;
    }
    api_close(call.api);
    arguments_free(&arguments);
    printer_close(&out);
    printer_close(&notes);
    interrupt_pass_on();
    return (int)call.status;
}
