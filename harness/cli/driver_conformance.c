#include "base/interrupt.h"
#include "base/progress.h"
#include "cli/command.h"
#include "cli/pins.h"
#include "reports/text/text.h"
#include "run/conformance/conformance.h"
#include "run/worker/folder.h"
#include "run/worker/pool.h"
#include "spec/stack/stack.h"

static struct plan *make_plan(const struct arguments *arguments, struct error *error)
{
    const char *reference =
        arguments->words->len ? arguments->words->pdata[0] : command_value(arguments, OPTION_STACK);
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = command_stack(arguments, reference, &name, error);
    g_autoptr(cJSON) scenario = json_literal("{'actors': {'writers': 1, 'readers': 0}}");
    g_autoptr(cJSON) patch = cJSON_CreateObject();
    if (!stack || !pins_apply_to_one(arguments, stack, error) ||
        !command_settings(arguments, patch, error))
        return NULL;
    json_set_copy(scenario, "settings", json_get(patch, "settings"));
    json_set_copy(scenario, "limits", json_get(patch, "limits"));
    return plan_make(&(struct plan_request){"driver-test", scenario, name, stack, 1}, error);
}

static void print_checks(const cJSON *result, const char *folder)
{
    JSON_EACH (check, json_get(result, "checks")) {
        const char *reason = json_text(check, "reason");
        g_autofree char *printable = text_printable(reason ? reason : "");
        printf("%-8s %s%s%s\n", json_text(check, "outcome"), json_text(check, "name"),
               reason ? ": " : "", printable);
    }
    if (json_is(result, "verdict", "pass"))
        puts("\nThe driver keeps to the protocol. Next: lakequake run smoke");
    else
        printf("\n%sWhat the programs logged is in %s/logs\n",
               json_bool(result, "complete") ? "" : "The later checks need that one. ", folder);
}

static bool examine(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_autoptr(plan_t) plan = make_plan(arguments, error);
    g_autofree char *folder =
        plan ? folder_claim(command_value(arguments, OPTION_OUT), plan->name, "logs", error) : NULL;
    if (!folder)
        return false;
    interrupt_catch();
    progress_restart_clock();
    g_autoptr(cJSON) result = pool_conduct(plan, folder, conformance_run, error)
                                  ? folder_read_json(folder, "result.json", error)
                                  : NULL;
    if (!result)
        return false;
    print_checks(result, folder);
    *status = json_is(result, "verdict", "pass") ? STATUS_PASS : STATUS_VIOLATION;
    return true;
}

const struct command driver_test_command = {
    .name = "driver-test",
    .operands = "[STACK]",
    .summary = "Check a stack's table driver and inspector against the protocol",
    .examples = "  lakequake driver-test my-stack.json\n"
                "  lakequake driver-test --stack delta-rs --pin deltalake=1.5.0\n",
    .most_words = 1,
    .options = {OPTION_STACK, OPTION_WITH, OPTION_OUT, OPTION_PIN, OPTION_SET},
    .run = examine,
};
