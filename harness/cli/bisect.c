#include "search/bisect.h"
#include "base/names.h"
#include "cli/command.h"
#include "cli/pins.h"
#include "cli/stored_plan.h"
#include "run/worker/folder.h"
#include "spec/cache/versions.h"
#include "spec/stack/stack.h"

enum { DEFAULT_TRIES = 5, TRIES_LIMIT = 100 };

static bool check_versions(const cJSON *stack, const char *package, const char *const *versions,
                           struct error *error)
{
    g_autoptr(cJSON) pinned = cJSON_Duplicate(stack, true);
    if (!versions_know(stack, package, error))
        return error_prefix(error, "--package");
    for (int i = 0; versions[i]; i++) {
        if (!versions_pin(pinned, package, versions[i], error) || !versions_check(pinned, error))
            return error_prefix(error, "--versions");
        if (names_find(versions, versions[i]) != i)
            return error_input(error, "--versions: %s is there twice", versions[i]);
    }
    return true;
}

static bool run(const struct arguments *arguments, enum status *status, struct error *error)
{
    const char *package = command_value(arguments, OPTION_PACKAGE);
    if (!package || !command_value(arguments, OPTION_VERSIONS))
        return error_input(error, "bisect needs --package and --versions");
    g_auto(GStrv) listed = g_strsplit(command_value(arguments, OPTION_VERSIONS), ",", -1);
    const char *const *versions = (const char *const *)listed;
    g_auto(target_t) target;
    uint64_t tries = DEFAULT_TRIES;
    if (!target_open(&target, arguments->words->pdata[0], arguments->values[OPTION_KIND], error) ||
        !stored_plan_admit(arguments, target.plan, error) ||
        !pins_apply_to_one(arguments, target.plan->stack->json, error) ||
        !check_versions(target.plan->stack->json, package, versions, error) ||
        !command_number(arguments, OPTION_TIMES, 1, TRIES_LIMIT, &tries, error))
        return false;
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT), "bisect", "cases", error);
    g_autoptr(summary_t) summary =
        folder ? bisect(&(struct bisect_request){&target, package, versions, (int)tries, folder},
                        error)
               : NULL;
    return summary && command_print_summary(summary, folder, status);
}

const struct command bisect_command = {
    .name = "bisect",
    .operands = "DIR",
    .summary = "Name the releases of a package that brought and fixed a stored violation",
    .examples = "  lakequake bisect small --package iceberg --versions 1.8.1,1.9.0,1.9.1,1.9.2\n",
    .least_words = 1,
    .most_words = 1,
    .options = {OPTION_PACKAGE, OPTION_VERSIONS, OPTION_OUT, OPTION_PIN, OPTION_KIND, OPTION_TIMES,
                OPTION_TRUST},
    .run = run,
};
