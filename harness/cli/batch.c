#include "cli/batch.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/progress.h"
#include "cli/labels.h"
#include "cli/pins.h"
#include "history/identity.h"
#include "reports/text/text.h"
#include "run/keep/doors.h"
#include "run/worker/campaign.h"
#include "run/worker/folder.h"
#include "spec/stack/servers.h"

#include <inttypes.h>
#include <poll.h>
#include <unistd.h>

enum { ENTER_POLL_MS = 200 };

static void free_expect(void *kinds)
{
    if (kinds)
        g_ptr_array_unref(kinds);
}

struct batch *batch_new(void)
{
    struct batch *batch = g_new0(struct batch, 1);
    batch->plans = g_ptr_array_new_with_free_func((GDestroyNotify)plan_free);
    batch->expects = g_ptr_array_new_with_free_func(free_expect);
    return batch;
}

void batch_free(struct batch *batch)
{
    g_ptr_array_unref(batch->plans);
    g_ptr_array_unref(batch->expects);
    g_clear_pointer(&batch->definition, g_ptr_array_unref);
    g_free(batch->name);
    g_free(batch);
}

void batch_add(struct batch *batch, struct plan *plan, const cJSON *expect)
{
    g_ptr_array_add(batch->plans, plan);
    g_ptr_array_add(batch->expects, json_to_names(expect));
}

static void announce(const struct plan *plan, const char *folder)
{
    g_autofree char *line = g_strdup_printf("%s on %s, seed %" PRIu64 ", into %s", plan->name,
                                            plan->stack_name, plan->seed, folder);
    g_autofree char *printable = text_printable(line);
    progress_restart_clock();
    progress_note("%s", printable);
}

/* With no input, as in the background, only a signal ends the wait. */
static void await_enter(void)
{
    struct pollfd input = {STDIN_FILENO, POLLIN};
    for (char byte = 0; byte != '\n' && !interrupt_signal();) {
        if (poll(&input, 1, ENTER_POLL_MS) > 0 && read(input.fd, &byte, 1) <= 0)
            input.fd = -1;
    }
}

static bool run_case(struct plan *plan, const struct campaign *setting, bool keeps,
                     enum status *status, struct error *error)
{
    int ticket = 0;
    const char *folder = setting->folder;
    g_autoptr(doors_t) doors = keeps ? doors_open(plan->stack, folder, error) : NULL;
    if (keeps && !doors)
        return false;
    pool_open_doors(setting->pool, doors);
    announce(plan, folder);
    pool_begin(setting->pool, plan, folder, ticket);
    g_autoptr(result_t) result = pool_await(setting->pool, &ticket, error);
    if (result && setting->accepted)
        result_accept(result, setting->accepted);
    if (!result || (setting->accepted && !folder_write_result(folder, result, folder, error)))
        return false;
    command_print_result(result, folder, status);
    if (keeps && !interrupt_signal() && pool_keep(setting->pool))
        await_enter();
    else if (keeps)
        progress_note("no stack is running that could be kept");
    return true;
}

static void print_entry(void *context, const struct case_entry *entry)
{
    g_autofree char *line = text_entry(entry);
    fputs(line, stdout);
}

static void describe(const struct batch *batch, struct campaign *campaign)
{
    g_autoptr(cJSON) whole = cJSON_CreateArray();
    POINTERS_EACH (struct plan, plan, batch->plans) {
        g_autofree char *digest = identity_of(plan->json);
        json_push_text(whole, digest);
    }
    campaign_describe(campaign, whole, batch->writer, batch->patch);
    campaign->listing->definition = batch->definition ? g_ptr_array_ref(batch->definition) : NULL;
    if (batch->is_replay)
        campaign->listing->search = search_figures_new("replay");
}

/* Returns this shard's plans, by their indices in the campaign. */
static GPtrArray *list_cases(const struct batch *batch, struct campaign *campaign)
{
    GPtrArray *plans = g_ptr_array_new();
    POINTERS_EACH (struct plan, plan, batch->plans) {
        if (!shard_owns(campaign->shard, plan_at + 1))
            continue;
        int index = campaign_list(campaign, plan_at + 1, plan->name, plan->stack_name);
        struct listed_case *listed = campaign->listing->cases->pdata[index];
        GPtrArray *expect = batch->expects->pdata[plan_at];
        listed->expect = expect ? g_ptr_array_ref(expect) : NULL;
        g_ptr_array_add(plans, plan);
    }
    return plans;
}

static struct summary *run_suite(const struct batch *batch, struct campaign *campaign,
                                 bool stop_on_first, struct error *error)
{
    campaign_open(campaign, batch->name, batch->seed);
    describe(batch, campaign);
    g_autoptr(GPtrArray) plans = list_cases(batch, campaign);
    pool_expect(campaign->pool, plans);
    bool ok = true;
    for (int index = 0; ok && index < (int)plans->len; index++) {
        campaign_make_room(campaign);
        if (interrupt_signal() || (stop_on_first && campaign->violations > 0))
            break;
        g_autofree char *case_folder = campaign_folder(campaign, index);
        announce(plans->pdata[index], case_folder);
        ok = campaign_begin(campaign, index, plans->pdata[index], error);
    }
    campaign_drain(campaign);
    pool_expect(campaign->pool, NULL);
    struct summary *summary = ok ? campaign_finish(campaign, error) : NULL;
    campaign_close(campaign);
    return summary;
}

static bool read_shard(const struct batch *batch, const struct arguments *arguments,
                       struct shard *shard, struct error *error)
{
    guint count = batch->plans->len;
    return command_shard(arguments, shard, error) &&
           (shard->index <= (int)count ||
            error_input(error, "--shard %d/%d would be empty: there %s only %u case%s",
                        shard->index, shard->count, count == 1 ? "is" : "are", count,
                        count == 1 ? "" : "s"));
}

/* A trial would take the place of the case in a stack that is to be kept. */
static enum proving proving_of(const struct batch *batch, bool keeps)
{
    if (keeps)
        return PROVING_NONE;
    return batch->is_replay ? PROVING_NEW : PROVING_ALL;
}

bool batch_run(struct batch *batch, const struct arguments *arguments, enum status *status,
               struct error *error)
{
    g_autoptr(GPtrArray) stacks = g_ptr_array_new();
    int64_t memory_mb = 0;
    POINTERS_EACH (struct plan, plan, batch->plans) {
        g_ptr_array_add(stacks, plan->stack->json);
        if (!servers_take_secrets(plan->stack->json, NULL, error))
            return false;
        memory_mb = MAX(memory_mb, plan->stack->memory_mb);
    }
    bool keeps = command_value(arguments, OPTION_KEEP) != NULL;
    if (keeps && batch->name)
        return error_input(error,
                           "--keep takes one case, and here are %u; name a scenario, or "
                           "replay the folder of one case",
                           batch->plans->len);
    uint64_t jobs = 1;
    g_autoptr(GPtrArray) accepted = NULL;
    struct campaign campaign = {.on_end = print_entry, .retries = batch->retries};
    g_autoptr(cJSON) labels = labels_read(arguments, error);
    if (!labels || !pins_apply(arguments, stacks, error) ||
        !command_number(arguments, OPTION_JOBS, 1, POOL_JOB_LIMIT, &jobs, error) ||
        !read_shard(batch, arguments, &campaign.shard, error) ||
        !command_accepted(arguments, &accepted, error))
        return false;
    struct plan *first = batch->plans->pdata[0];
    g_autofree char *folder =
        folder_claim(command_value(arguments, OPTION_OUT), batch->name ? batch->name : first->name,
                     batch->name ? "cases" : "logs", error);
    campaign.pool = folder ? pool_open((int)MIN(jobs, batch->plans->len), memory_mb, false,
                                       proving_of(batch, keeps), error)
                           : NULL;
    if (!campaign.pool)
        return false;
    pool_label(campaign.pool, labels);
    campaign.folder = folder;
    campaign.accepted = accepted;
    bool stop_on_first = command_value(arguments, OPTION_STOP_ON_FIRST) != NULL;
    g_autoptr(summary_t) summary =
        batch->name ? run_suite(batch, &campaign, stop_on_first, error) : NULL;
    bool ok = batch->name ? summary && command_print_summary(summary, folder, status)
                          : run_case(first, &campaign, keeps, status, error);
    pool_close(campaign.pool);
    return ok;
}
