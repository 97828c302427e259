#include "run/worker/campaign.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "history/identity.h"
#include "reports/result/result_of_case.h"
#include "run/worker/folder.h"

#include <inttypes.h>
#include <stdio.h>

/* A search lists thousands of cases, one at a time. */
enum { REWRITE_MS = 2000 };

struct case_state {
    struct plan *plan; /* borrowed, while it runs */
    struct result *result;
    char *trouble; /* why it has ended without one */
};

static void clear_state(void *pointer)
{
    struct case_state *state = pointer;
    result_unref(state->result);
    g_free(state->trouble);
}

static struct case_state *state_of(const struct campaign *campaign, int index)
{
    return &g_array_index(campaign->states, struct case_state, index);
}

static struct listed_case *listed_of(const struct campaign *campaign, int index)
{
    return campaign->listing->cases->pdata[index];
}

void campaign_open(struct campaign *campaign, const char *name, uint64_t seed)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, seed);
    campaign->listing = listing_new(name, text);
    campaign->states = g_array_new(FALSE, TRUE, sizeof(struct case_state));
    g_array_set_clear_func(campaign->states, clear_state);
}

void campaign_describe(struct campaign *campaign, const cJSON *whole, const char *writer,
                       const cJSON *patch)
{
    struct listing *listing = campaign->listing;
    listing->writer = g_strdup(writer);
    listing->set = json_first(patch) ? cJSON_Duplicate(patch, true) : NULL;
    if (campaign->shard.count == 0)
        return;
    listing->shards = names_new();
    names_push_format(listing->shards, "%d/%d", campaign->shard.index, campaign->shard.count);
    listing->shard_count = campaign->shard.count;
    listing->whole = identity_of(whole);
}

void campaign_close(struct campaign *campaign)
{
    g_clear_pointer(&campaign->listing, listing_unref);
    g_clear_pointer(&campaign->states, g_array_unref);
}

static char *name_folder(const struct campaign *campaign, int64_t number)
{
    return g_strdup_printf("%s/%04" PRId64,
                           shard_owns(campaign->shard, number) ? "cases" : "lessons", number);
}

bool campaign_has(const struct campaign *campaign, int64_t number)
{
    g_autofree char *folder = name_folder(campaign, number);
    return folder_has(campaign->folder, folder);
}

int campaign_list(struct campaign *campaign, int64_t number, const char *name, const char *stack)
{
    g_autofree char *folder = name_folder(campaign, number);
    listing_add_case(campaign->listing, folder, name, stack)->is_hidden =
        !shard_owns(campaign->shard, number);
    g_array_set_size(campaign->states, campaign->listing->cases->len);
    return (int)campaign->states->len - 1;
}

char *campaign_folder(const struct campaign *campaign, int index)
{
    return g_build_filename(campaign->folder, listed_of(campaign, index)->folder, NULL);
}

const struct result *campaign_result(const struct campaign *campaign, int index)
{
    return index < (int)campaign->states->len ? state_of(campaign, index)->result : NULL;
}

static struct summand summand_of(const struct campaign *campaign, int index,
                                 const struct result *result, const char *trouble)
{
    return (struct summand){campaign->listing, listed_of(campaign, index), result, trouble,
                            campaign->accepted};
}

/* `error` says why there is no `result`. */
static void keep(struct campaign *campaign, int index, const struct result *result,
                 const struct error *error)
{
    struct case_state *state = state_of(campaign, index);
    *state =
        (struct case_state){NULL, result_ref(result), result ? NULL : g_strdup(error->message)};
    struct summand summand = summand_of(campaign, index, result, state->trouble);
    g_autoptr(case_entry_t) entry = entry_new(&summand);
    listed_of(campaign, index)->is_hidden &= entry->verdict != VERDICT_ERROR;
    if (entry->listed->is_hidden)
        return;
    campaign->violations += entry->outcome == CASE_VIOLATION;
    if (campaign->on_end)
        campaign->on_end(campaign->context, entry);
}

bool campaign_adopt(struct campaign *campaign, int index)
{
    struct error ignored;
    g_autofree char *folder = campaign_folder(campaign, index);
    g_autoptr(result_t) result =
        folder_has(folder, "result.json") ? result_of_case(folder, &ignored) : NULL;
    struct summand summand = summand_of(campaign, index, result, NULL);
    g_autoptr(case_entry_t) entry = entry_new(&summand);
    if (!entry_is_complete(entry) && entry->outcome != CASE_UNSUPPORTED &&
        entry->outcome != CASE_VIOLATION)
        return false;
    keep(campaign, index, result, &ignored);
    return true;
}

/* Only a fault that missed earns another try: any other doubt may be the trace of a bug, which the
 * next try would hide. The try is kept under tries/, and the next has a fresh stack. */
static bool try_again(struct campaign *campaign, int index, const struct result *result)
{
    struct error ignored;
    struct listed_case *listed = listed_of(campaign, index);
    int tries = (int)listed->tries->len + 1;
    if (tries > campaign->retries || !result_is_miss(result) || result->not_injected->len > 0 ||
        interrupt_signal())
        return false;
    g_autofree char *folder = campaign_folder(campaign, index);
    g_autofree char *name = g_strdup_printf("tries/%04" PRId64 "-%d", listed->number, tries);
    g_autofree char *kept = g_build_filename(campaign->folder, name, NULL);
    pool_retire_last(campaign->pool);
    if (!files_make_folder(kept, &ignored) || rename(folder, kept) != 0)
        return false;
    listing_add_try(listed, name, result->conclusion.reasons);
    progress_note("%s was inconclusive; try %d of %d follows", listed->folder, tries + 1,
                  campaign->retries + 1);
    pool_begin(campaign->pool, state_of(campaign, index)->plan, folder, index);
    return true;
}

void campaign_recall(struct campaign *campaign, int index)
{
    struct error error;
    g_autofree char *folder = campaign_folder(campaign, index);
    g_autoptr(result_t) result = result_of_case(folder, &error);
    keep(campaign, index, result, &error);
}

static void await_one(struct campaign *campaign)
{
    struct error error;
    int index = 0;
    g_autoptr(result_t) result = pool_await(campaign->pool, &index, &error);
    if (!try_again(campaign, index, result))
        keep(campaign, index, result, &error);
}

void campaign_make_room(struct campaign *campaign)
{
    while (pool_count_busy(campaign->pool) == pool_size(campaign->pool))
        await_one(campaign);
}

void campaign_await(struct campaign *campaign, int index)
{
    while (state_of(campaign, index)->plan)
        await_one(campaign);
}

void campaign_drain(struct campaign *campaign)
{
    while (pool_count_busy(campaign->pool) > 0)
        await_one(campaign);
}

static bool write_suite(struct campaign *campaign, struct error *error)
{
    g_autofree char *path = g_build_filename(campaign->folder, "suite.json", NULL);
    g_autoptr(cJSON) json = listing_to_json(campaign->listing);
    campaign->written_us = clock_now_us();
    g_autofree char *outdated = g_build_filename(campaign->folder, "result.json", NULL);
    (void)remove(outdated); /* that of a sweep which now goes on */
    return json_write(path, json, error);
}

bool campaign_begin(struct campaign *campaign, int index, struct plan *plan, struct error *error)
{
    g_autofree char *folder = campaign_folder(campaign, index);
    listed_of(campaign, index)->seed = g_strdup_printf("%" PRIu64, plan->seed);
    campaign_make_room(campaign);
    if (campaign->written_us < clock_after_ms(-REWRITE_MS) && !write_suite(campaign, error))
        return false;
    state_of(campaign, index)->plan = plan;
    pool_begin(campaign->pool, plan, folder, index);
    return true;
}

struct summary *campaign_finish(struct campaign *campaign, struct error *error)
{
    campaign_drain(campaign);
    g_autoptr(summary_t) summary = summary_new();
    summary_begin_run(summary, campaign->listing);
    ARRAY_EACH (struct case_state, state, campaign->states) {
        struct summand summand = summand_of(campaign, (int)state_at, state->result, state->trouble);
        if (!summand.listed->is_hidden)
            summary_add(summary, &summand);
    }
    summary_finish(summary, campaign->accepted);
    return write_suite(campaign, error) && folder_write_summary(campaign->folder, summary, error)
               ? g_steal_pointer(&summary)
               : NULL;
}
