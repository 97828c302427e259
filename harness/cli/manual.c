#include "cli/manual.h"

#include <string.h>

static const char opening[] =
    ".TH LAKEQUAKE 1 \"\" \"lakequake " LAKEQUAKE_VERSION "\" \"User Commands\"\n"
    ".nh\n.SH NAME\nlakequake \\- fault-injection consistency harness for data lakes\n"
    ".SH SYNOPSIS\n.B lakequake\n.IR COMMAND \" [\" ARGUMENT \"]... [\" OPTION ]...\n"
    ".SH DESCRIPTION\n"
    "lakequake starts real lake software, writes generated data into it while readers read,\n"
    "injects faults, and checks the record for exactly-once writes and snapshot isolation.\n"
    "It needs no root.\n.SH COMMANDS\n";

static const char closing[] =
    ".SH EXIT STATUS\n.TP\n0\nPass.\n.TP\n1\nViolation.\n.TP\n2\nBad usage or input.\n"
    ".TP\n3\nInconclusive, or a required case is missing.\n"
    ".TP\n4\nThe harness or its environment failed, or a run folder is damaged.\n"
    ".SH ENVIRONMENT\n.TP\n.B LAKEQUAKE_CACHE\nThe package cache; by default\n"
    ".IR \\(ti/.cache/lakequake .\n.TP\n.B LAKEQUAKE_HOME\n"
    "The folder with the bundled scenarios and stacks.\n"
    ".TP\n.B LAKEQUAKE_SLOWNESS\nA whole number that multiplies every limit on a start.\n"
    ".TP\n.B XDG_STATE_HOME\nThe digests of the programs that you have run are in\n"
    ".I lakequake/trusted\nthere; by default under\n.IR \\(ti/.local/state .\n"
    ".SH SEE ALSO\nThe manual is in\n.I share/doc/lakequake\nunder the prefix, and JSON Schemas "
    "are in\n"
    ".IR share/lakequake/schemas .\n";

static void put(const char *text)
{
    for (; *text; text++) {
        if (strchr("-\\", *text))
            putchar('\\');
        fputs(*text == '\'' ? "\\(aq" : (const char[]){*text, '\0'}, stdout);
    }
}

static void print_command(const struct command *command)
{
    printf(".SS \"%s %s\"\n", command->name, command->operands);
    put(command->summary);
    puts(".");
    for (const enum option *id = command->options; *id; id++) {
        const struct poptOption *option = command_option(*id);
        fputs(".TP\n\\fB\\-\\-", stdout);
        put(option->longName);
        printf("\\fR \\fI%s\\fR\n", option->argDescrip ? option->argDescrip : "");
        put(option->descrip);
        putchar('\n');
    }
    puts(".PP\n.na");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    for (char **example = examples; **example; example++) {
        fputs(".br\n$ ", stdout);
        put(g_strchug(*example));
        putchar('\n');
    }
    puts(".ad");
}

void manual_print(const struct command *const *commands, size_t count)
{
    fputs(opening, stdout);
    for (size_t i = 0; i < count; i++)
        print_command(commands[i]);
    fputs(closing, stdout);
}
