#include "cli/entry.h"

#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "base/slowness.h"
#include "cli/command.h"
#include "cli/manual.h"
#include "reports/text/text.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const struct command *const commands[] = {
    &run_command,         &sweep_command,    &hunt_command,   &replay_command,  &shrink_command,
    &bisect_command,      &check_command,    &report_command, &accept_command,  &export_command,
    &bench_command,       &list_command,     &doctor_command, &install_command, &schema_command,
    &driver_test_command, &generate_command, &sql_command,    &init_command,
};

static void print_overview(FILE *out)
{
    fputs("lakequake tests a real data-lake stack for consistency while it breaks things.\n\n"
          "Usage: lakequake COMMAND [ARGUMENT] [OPTION]...\n\nCommands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-13s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  lakequake run smoke\n"
          "  lakequake run lost-reply --stack delta-rs --pin deltalake=1.5.0 --out lost\n"
          "  lakequake replay lost\n"
          "  lakequake sweep --stack delta-rs --budget 60s\n"
          "  lakequake report shard-* --require ci --out report\n"
          "  lakequake run --help\n\n"
          "Exit status: 0 pass, 1 violation, 2 bad usage or input, 3 inconclusive,\n"
          "4 the harness or its environment failed.\n",
          out);
}

static bool dispatch(int argc, const char **argv, enum status *status, struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(argv[0], commands[i]->name) == 0)
            return command_main(commands[i], argc, argv, status, error);
        names_add(names, commands[i]->name);
    }
    if (strcmp(argv[0], "help") == 0 && argc > 1)
        return dispatch(2, (const char *[]){argv[1], "--help", NULL}, status, error);
    if (names_find(NAMES("--help", "-h", "help"), argv[0]) >= 0)
        print_overview(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        puts("lakequake " LAKEQUAKE_VERSION);
    else if (strcmp(argv[0], "--man") == 0)
        manual_print(commands, G_N_ELEMENTS(commands));
    else
        return names_refuse(names_of(names), "command", argv[0], error);
    return true;
}

/* GLib would abort, as it does for a size that overflows. */
static void on_fatal(const char *domain, GLogLevelFlags level, const char *message, void *context)
{
    fprintf(stderr, "lakequake: %s\n", message);
    _exit(STATUS_ERROR);
}

static volatile sig_atomic_t has_broken_pipe;

static void on_broken_pipe(int number)
{
    has_broken_pipe = true;
}

/* A file that we open must not take the place of a closed stream. Writing to this one fails. */
static void fill_closed_streams(void)
{
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) {
        if (fcntl(fd, F_GETFD) < 0 && open("/dev/null", O_RDONLY) < 0)
            _exit(STATUS_ERROR);
    }
}

static bool check_output(struct error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           error_harness(error, "cannot write to standard output; is it closed, or its disk full?");
}

void entry_prepare(void)
{
    fill_closed_streams();
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = on_broken_pipe, .sa_flags = SA_RESTART},
              NULL);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal, NULL);
    setvbuf(stdout, NULL, _IOLBF, 0);
}

int entry_run(int argc, const char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    curl_global_init(CURL_GLOBAL_NOTHING);
    enum status status = STATUS_PASS;
    struct error error = {0};
    if (!slowness_read(&error) || !dispatch(argc - 1, argv + 1, &status, &error) ||
        !check_output(&error)) {
        g_autofree char *message = text_printable(error.message);
        progress_clear();
        if (!has_broken_pipe || !ferror(stdout)) /* `head` has seen enough, and needs no message */
            fprintf(stderr, "lakequake: %s\n", message);
        status = error.kind == ERROR_INPUT ? STATUS_USAGE : STATUS_ERROR;
    }
    curl_global_cleanup();
    if (interrupt_signal()) { /* end by it, so that a calling shell stops too */
        signal(interrupt_signal(), SIG_DFL);
        raise(interrupt_signal());
    }
    return (int)status;
}
