#include "cli/batch.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "cli/folder.h"
#include "reports/summary.h"
#include "reports/text.h"
#include "worker/case.h"

#include <inttypes.h>

struct batch *batch_new(void)
{
    struct batch *batch = g_new0(struct batch, 1);
    batch->plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    return batch;
}

void batch_free(struct batch *batch)
{
    g_ptr_array_unref(batch->plans);
    cJSON_Delete(batch->suite);
    g_free(batch);
}

void batch_name(struct batch *batch, const char *name, uint64_t seed)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, seed);
    batch->suite = cJSON_CreateObject();
    json_set_int(batch->suite, "format", SUITE_FORMAT);
    json_set_text(batch->suite, "name", name);
    json_set_text(batch->suite, "seed", text);
    cJSON_AddArrayToObject(batch->suite, "cases");
}

void batch_add(struct batch *batch, struct plan *plan, const cJSON *expect)
{
    g_ptr_array_add(batch->plans, plan);
    if (!batch->suite)
        return;
    g_autofree char *folder = g_strdup_printf("cases/%04u", batch->plans->len);
    cJSON *listed = json_push_object(json_get(batch->suite, "cases"));
    json_set_text(listed, "case", folder);
    json_set_text(listed, "name", plan->name);
    json_set_text(listed, "stack", plan->stack_name);
    json_set_copy(listed, "expect", expect);
}

static cJSON *run_case(struct plan *plan, struct worker *worker, const char *folder,
                       struct error *error)
{
    g_autofree char *line = g_strdup_printf("%s on %s, seed %" PRIu64 ", into %s", plan->name,
                                            plan->stack_name, plan->seed, folder);
    g_autofree char *printable = text_printable(line);
    progress_restart_clock();
    progress_note("%s", printable);
    if (!case_run(plan, worker, folder, error))
        return NULL;
    g_autoptr(cJSON) result = result_of_case(folder, error);
    if (result && folder_write_reports(folder, result, error))
        return g_steal_pointer(&result);
    error->kind = ERROR_HARNESS;
    return NULL;
}

static cJSON *run_suite(const struct batch *batch, struct worker *worker, const char *folder,
                        bool stop_on_first, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "suite.json", NULL);
    if (!json_write(path, batch->suite, error))
        return NULL;
    g_autoptr(cJSON) summary =
        summary_new(json_text(batch->suite, "name"), json_text(batch->suite, "seed"));
    guint index = 0;
    JSON_EACH (listed, json_get(batch->suite, "cases")) {
        struct plan *plan = batch->plans->pdata[index++];
        if (interrupt_signal() || (stop_on_first && result_verdict(summary) == VERDICT_VIOLATION)) {
            summary_add(summary, listed, NULL, NULL);
            continue;
        }
        g_autofree char *case_folder = g_build_filename(folder, json_text(listed, "case"), NULL);
        g_autoptr(cJSON) result = run_case(plan, worker, case_folder, error);
        g_autofree char *line =
            text_entry(summary_add(summary, listed, result, error->message), result);
        fputs(line, stdout);
    }
    return folder_write_reports(folder, summary, error) ? g_steal_pointer(&summary) : NULL;
}

bool batch_run(struct batch *batch, const struct arguments *arguments, enum status *status,
               struct error *error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    POINTERS_EACH (struct plan, plan, batch->plans)
        g_ptr_array_add(stacks, plan->stack);
    if (!command_apply_pins(arguments, stacks, error))
        return false;
    struct plan *first = batch->plans->pdata[0];
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT),
                     batch->suite ? json_text(batch->suite, "name") : first->name,
                     batch->suite ? "cases" : "logs", error);
    if (!folder)
        return false;
    struct machine machine;
    interrupt_catch();
    machine_examine(&machine);
    if (!interrupt_check(error))
        return false;
    if (machine.sandbox.kind != ERROR_NONE)
        progress_note("running on loopback, with no sandbox: %s", machine.sandbox.message);
    struct worker worker = {&machine};
    bool stop_on_first = command_value(arguments, OPTION_STOP_ON_FIRST) != NULL;
    g_autoptr(cJSON) result = batch->suite ? run_suite(batch, &worker, folder, stop_on_first, error)
                                           : run_case(first, &worker, folder, error);
    worker_stop(&worker);
    if (!result)
        return false;
    g_autofree char *text = batch->suite ? text_summary(result, folder) : text_case(result, folder);
    fputs(text, stdout);
    *status = command_status_of(result_verdict(result));
    return true;
}
