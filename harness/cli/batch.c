#include "cli/batch.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "reports/result.h"
#include "reports/text.h"
#include "worker/campaign.h"
#include "worker/folder.h"

#include <inttypes.h>

struct batch *batch_new(void)
{
    struct batch *batch = g_new0(struct batch, 1);
    batch->plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    batch->expects = cJSON_CreateArray();
    return batch;
}

void batch_free(struct batch *batch)
{
    g_ptr_array_unref(batch->plans);
    cJSON_Delete(batch->expects);
    g_free(batch->name);
    g_free(batch);
}

void batch_add(struct batch *batch, struct plan *plan, const cJSON *expect)
{
    g_ptr_array_add(batch->plans, plan);
    json_set_copy(json_push_object(batch->expects), "expect", expect);
}

static void announce(const struct plan *plan, const char *folder)
{
    g_autofree char *line = g_strdup_printf("%s on %s, seed %" PRIu64 ", into %s", plan->name,
                                            plan->stack_name, plan->seed, folder);
    g_autofree char *printable = text_printable(line);
    progress_restart_clock();
    progress_note("%s", printable);
}

static cJSON *run_case(struct plan *plan, struct pool *pool, const char *folder,
                       struct error *error)
{
    int ticket = 0;
    announce(plan, folder);
    pool_begin(pool, plan, folder, ticket);
    return pool_await(pool, &ticket, error);
}

static void print_entry(void *context, const cJSON *entry, const cJSON *result)
{
    g_autofree char *line = text_entry(entry, result);
    fputs(line, stdout);
}

static void list_cases(const struct batch *batch, struct campaign *campaign)
{
    const cJSON *expect = json_first(batch->expects);
    POINTERS_EACH (struct plan, plan, batch->plans) {
        int index =
            campaign_list(campaign, campaign->listed->len + 1, plan->name, plan->stack_name);
        json_merge(campaign->listed->pdata[index], expect);
        expect = expect->next;
    }
    if (batch->is_replay)
        json_set_text(cJSON_AddObjectToObject(campaign->suite, "search"), "command", "replay");
}

static cJSON *run_suite(const struct batch *batch, struct pool *pool, const char *folder,
                        bool stop_on_first, struct error *error)
{
    struct campaign campaign = {folder, pool, print_entry};
    campaign_open(&campaign, batch->name, ((struct plan *)batch->plans->pdata[0])->seed);
    list_cases(batch, &campaign);
    bool ok = true;
    for (int index = 0; ok && index < (int)batch->plans->len; index++) {
        campaign_make_room(&campaign);
        if (interrupt_signal() || (stop_on_first && campaign.violations > 0))
            break;
        g_autofree char *case_folder = campaign_folder(&campaign, index);
        announce(batch->plans->pdata[index], case_folder);
        ok = campaign_begin(&campaign, index, batch->plans->pdata[index], error);
    }
    campaign_drain(&campaign);
    cJSON *summary = ok ? campaign_finish(&campaign, error) : NULL;
    campaign_close(&campaign);
    return summary;
}

bool batch_run(struct batch *batch, const struct arguments *arguments, enum status *status,
               struct error *error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    const cJSON *largest = NULL;
    POINTERS_EACH (struct plan, plan, batch->plans) {
        g_ptr_array_add(stacks, plan->stack);
        if (json_int(plan->stack, "memory_mb") > json_int(largest, "memory_mb"))
            largest = plan->stack;
    }
    uint64_t jobs = 1;
    if (!command_apply_pins(arguments, stacks, error) ||
        !command_number(arguments, OPTION_JOBS, 1, POOL_JOB_LIMIT, &jobs, error))
        return false;
    struct plan *first = batch->plans->pdata[0];
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT), batch->name ? batch->name : first->name,
                     batch->name ? "cases" : "logs", error);
    struct pool *pool =
        folder ? pool_open((int)MIN(jobs, batch->plans->len), largest, false, error) : NULL;
    if (!pool)
        return false;
    bool stop_on_first = command_value(arguments, OPTION_STOP_ON_FIRST) != NULL;
    g_autoptr(cJSON) result = batch->name ? run_suite(batch, pool, folder, stop_on_first, error)
                                          : run_case(first, pool, folder, error);
    pool_close(pool);
    return result && command_report(result, folder, status);
}
