#include "base/each.h"
#include "base/files.h"
#include "cli/batch.h"
#include "release/definition.h"
#include "spec/plan/scenario.h"
#include "spec/plan/suite.h"
#include "spec/stack/stack.h"

#include "cli/pins.h"

struct order {
    const char *stack; /* from --stack, or NULL */
    const struct arguments *arguments;
    struct batch *batch;
};

/* A stack that a file names is found from that file's folder. */
static char *find_stack(const char *reference, const char *naming_path, struct error *error)
{
    g_autofree char *folder = naming_path ? g_path_get_dirname(naming_path) : NULL;
    char *path = document_find(&stack_kind, reference, folder, error);
    if (!path && naming_path)
        error_prefix(error, "%s: stack", naming_path);
    return path;
}

static bool is_bundled(const char *path)
{
    g_autofree char *folder = files_bundled("");
    return g_str_has_prefix(path, folder);
}

/* The user cannot mend a bundled file, so the error names what they gave. */
static void blame_plan(const struct order *order, const char *path, const char *name,
                       const char *stack_path, struct error *error)
{
    g_autoptr(GString) place = g_string_new(is_bundled(path) ? name : path);
    if (is_bundled(path) && !is_bundled(stack_path))
        g_string_append_printf(place, " on %s", stack_path);
    POINTERS_EACH (char, setting, order->arguments->values[OPTION_SET])
        g_string_append_printf(place, "%s --set %s", setting_at ? "" : " with", setting);
    error_prefix(error, "%s", place->str);
}

/* A suite's own choice of stack comes first, then --stack, then the scenario's. */
static struct plan *make_plan(const struct order *order, const struct suite_case *listed,
                              struct error *error)
{
    const char *path = listed->path;
    g_autoptr(cJSON) scenario = document_load(&scenario_kind, path, order->batch->patch, error);
    if (!scenario)
        return NULL;
    const char *chosen = listed->stack ? listed->stack : order->stack;
    const char *own = json_text(scenario, "stack");
    g_autofree char *stack_path = chosen ? find_stack(chosen, NULL, error)
                                         : find_stack(own ? own : STACK_DEFAULT, path, error);
    g_autofree char *stack_name = NULL;
    g_autoptr(cJSON) stack =
        stack_path ? command_stack(order->arguments, stack_path, &stack_name, error) : NULL;
    if (!stack || !pins_apply_before_planning(order->arguments, stack, error))
        return NULL;
    g_autofree char *name = document_name(&scenario_kind, path);
    struct plan *plan =
        plan_make(&(struct plan_request){name, scenario, stack_name, stack,
                                         order->batch->seed + listed->seed_offset, listed->adapts},
                  error);
    if (!plan)
        blame_plan(order, path, name, stack_path, error);
    return plan;
}

static bool add_listed_case(const struct order *order, const struct suite_case *listed,
                            struct error *error)
{
    JSON_EACH (kind, listed->expect) {
        if (!anomaly_check_name(kind->valuestring, error))
            return error_prefix(error, "expect");
    }
    struct plan *plan = make_plan(order, listed, error);
    if (plan)
        batch_add(order->batch, plan, listed->expect);
    return plan != NULL;
}

static bool add_suite(const struct order *order, const char *path, struct error *error)
{
    struct batch *batch = order->batch;
    g_autofree char *stack_name = NULL;
    g_autoptr(cJSON) stack = command_stack(order->arguments, order->stack, &stack_name, error);
    if (!stack)
        return false;
    batch->writer = stack_file_writer(stack);
    g_auto(suite_t) suite;
    if (!suite_open(&suite, path, batch->writer, error) ||
        !command_seed(order->arguments, suite.document, &batch->seed, error))
        return false;
    batch->name = g_strdup(suite.name);
    batch->retries = (int)json_int(suite.document, "retries");
    ARRAY_EACH (struct suite_case, listed, suite.cases) {
        if (!add_listed_case(order, listed, error))
            return !is_bundled(listed->place) && error_prefix(error, "%s", listed->place);
    }
    if (suite.cases->len == 0)
        return error_input(error, "%s: no case is \"on\" %s, which is what writes in %s", path,
                           batch->writer, stack_name);
    batch->definition = definition_of_suite(&suite, error);
    return batch->definition != NULL;
}

static bool add_cases(const struct order *order, const char *reference, struct error *error)
{
    g_autofree char *path = document_find(&scenario_kind, reference, NULL, error);
    g_autofree char *stack = path && order->stack ? find_stack(order->stack, NULL, error) : NULL;
    if (!path || (order->stack && !stack))
        return false;
    if (suite_is_one(path))
        return add_suite(order, path, error);
    struct plan *plan = command_seed(order->arguments, NULL, &order->batch->seed, error)
                            ? make_plan(order, &(struct suite_case){.path = path}, error)
                            : NULL;
    if (plan)
        batch_add(order->batch, plan, NULL);
    return plan != NULL;
}

static bool run(const struct arguments *arguments, enum status *status, struct error *error)
{
    g_autoptr(cJSON) patch = cJSON_CreateObject();
    g_autoptr(batch_t) batch = batch_new();
    struct order order = {command_value(arguments, OPTION_STACK), arguments, batch};
    batch->patch = patch;
    return command_settings(arguments, patch, error) &&
           add_cases(&order, arguments->words->len ? arguments->words->pdata[0] : "smoke", error) &&
           batch_run(batch, arguments, status, error);
}

const struct command run_command = {
    .name = "run",
    .operands = "[SCENARIO|SUITE]",
    .summary = "Run a scenario or a suite, bundled or from a file (default: smoke)",
    .examples = "  lakequake run smoke --stack pyiceberg --seed 1\n"
                "  lakequake run lost-reply --stack delta-rs --pin deltalake=1.5.0\n"
                "  lakequake run ingest/worker-kill --stack flink-iceberg --with hive-metastore\n"
                "  lakequake run ci --stack delta-rs --shard 1/4 --accept lakequake-accepted.json\n"
                "  lakequake run upgrade --stack delta-rs --upgrade deltalake=1.5.0..1.7.0\n"
                "  lakequake run my-scenario.json --set workload.operations=500\n",
    .most_words = 1,
    .options = {OPTION_STACK, OPTION_WITH, OPTION_RIVAL, OPTION_SEED, OPTION_OUT, OPTION_PIN,
                OPTION_UPGRADE, OPTION_SET, OPTION_JOBS, OPTION_STOP_ON_FIRST, OPTION_SHARD,
                OPTION_ACCEPT, OPTION_REVISION, OPTION_LABEL, OPTION_KEEP},
    .run = run,
};
