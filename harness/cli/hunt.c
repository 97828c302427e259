#include "search/hunt.h"
#include "cli/searching.h"
#include "run/worker/folder.h"

enum { DEFAULT_BUDGET_MS = 300000 };

static bool hunt(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_auto(searching_t) searching;
    if (!searching_read(&searching, arguments, DEFAULT_BUDGET_MS, error))
        return false;
    bool is_unguided = command_value(arguments, OPTION_UNGUIDED) != NULL;
    if (is_unguided && searching.search.corpus)
        return error_input(error,
                           "--corpus: a hunt that is --unguided keeps none; remove one of them");
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT), "hunt", "cases", error);
    return folder && searching_run(&searching, folder, "hunt",
                                   is_unguided ? hunt_course_unguided : hunt_course, status, error);
}

const struct command hunt_command = {
    .name = "hunt",
    .operands = "",
    .summary = "Run random cases, each unlike those before it (default: for 5m)",
    .examples = "  lakequake hunt --stack delta-rs --budget 90s\n"
                "  lakequake hunt --stack pyiceberg --budget 1h --corpus corpus   # each night\n"
                "  lakequake hunt --stack flink-iceberg --budget 1h --stop-on-first\n",
    .options = {SEARCHING_OPTIONS, OPTION_OPERATIONS, OPTION_CASES, OPTION_CORPUS, OPTION_UNGUIDED,
                OPTION_UNFAIR, OPTION_STOP_ON_FIRST, OPTION_SHARD, OPTION_ACCEPT, OPTION_REVISION,
                OPTION_LABEL},
    .run = hunt,
};
