#include "search/hunt.h"
#include "cli/searching.h"
#include "run/worker/folder.h"

enum { DEFAULT_BUDGET_MS = 300000 };

static bool hunt(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_auto(searching_t) searching;
    if (!searching_read(&searching, arguments, DEFAULT_BUDGET_MS, error))
        return false;
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT), "hunt", "cases", error);
    return folder && searching_run(&searching, folder, "hunt", hunt_course, status, error);
}

const struct command hunt_command = {
    .name = "hunt",
    .operands = "",
    .summary = "Run random cases, each with its own operations and faults (default: for 5m)",
    .examples = "  lakequake hunt --stack delta-rs --budget 90s\n"
                "  lakequake hunt --stack flink-iceberg --budget 1h --stop-on-first\n",
    .options = {SEARCHING_OPTIONS, OPTION_OPERATIONS, OPTION_CASES, OPTION_UNFAIR,
                OPTION_STOP_ON_FIRST, OPTION_SHARD, OPTION_ACCEPT},
    .run = hunt,
};
