#include "worker/campaign.h"

#include "base/clock.h"
#include "reports/summary.h"
#include "worker/folder.h"

#include <inttypes.h>

/* A search lists thousands of cases, one at a time. */
enum { REWRITE_MS = 2000 };

void campaign_open(struct campaign *campaign, const char *name, uint64_t seed)
{
    g_autofree char *text = g_strdup_printf("%" PRIu64, seed);
    campaign->suite = cJSON_CreateObject();
    campaign->listed = g_ptr_array_new();
    campaign->results = g_ptr_array_new_with_free_func((GDestroyNotify)cJSON_Delete);
    json_set_int(campaign->suite, "format", SUITE_FORMAT);
    json_set_text(campaign->suite, "name", name);
    json_set_text(campaign->suite, "seed", text);
    cJSON_AddArrayToObject(campaign->suite, "cases");
}

void campaign_close(struct campaign *campaign)
{
    g_clear_pointer(&campaign->suite, cJSON_Delete);
    g_clear_pointer(&campaign->listed, g_ptr_array_unref);
    g_clear_pointer(&campaign->results, g_ptr_array_unref);
}

int campaign_list(struct campaign *campaign, int64_t number, const char *name, const char *stack)
{
    g_autofree char *folder = g_strdup_printf("cases/%04" PRId64, number);
    cJSON *listed = json_push_object(json_get(campaign->suite, "cases"));
    json_set_text(listed, "case", folder);
    json_set_text(listed, "name", name);
    json_set_text(listed, "stack", stack);
    g_ptr_array_add(campaign->listed, listed);
    g_ptr_array_add(campaign->results, NULL);
    return (int)campaign->listed->len - 1;
}

char *campaign_folder(const struct campaign *campaign, int index)
{
    return g_build_filename(campaign->folder, json_text(campaign->listed->pdata[index], "case"),
                            NULL);
}

const cJSON *campaign_result(const struct campaign *campaign, int index)
{
    const cJSON *result = campaign->results->pdata[index];
    return cJSON_IsObject(result) ? result : NULL;
}

static const cJSON *add_to_summary(const struct campaign *campaign, cJSON *summary, int index)
{
    return summary_add(summary, campaign->listed->pdata[index], campaign_result(campaign, index),
                       cJSON_GetStringValue(campaign->results->pdata[index]));
}

/* Takes `result`. */
static void keep(struct campaign *campaign, int index, cJSON *result)
{
    g_autoptr(cJSON) alone = summary_new(campaign->suite);
    campaign->results->pdata[index] = result;
    const cJSON *entry = add_to_summary(campaign, alone, index);
    campaign->violations += json_is(entry, "outcome", "violation");
    if (campaign->on_end)
        campaign->on_end(campaign->context, entry, campaign_result(campaign, index));
}

bool campaign_adopt(struct campaign *campaign, int index)
{
    struct error ignored;
    g_autofree char *folder = campaign_folder(campaign, index);
    cJSON *result = folder_has(folder, "result.json") ? result_of_case(folder, &ignored) : NULL;
    if (json_bool(result, "complete") || json_is(result, "verdict", "unsupported"))
        keep(campaign, index, g_steal_pointer(&result));
    cJSON_Delete(result);
    return campaign_result(campaign, index) != NULL;
}

static void await_one(struct campaign *campaign)
{
    struct error error;
    int index = 0;
    cJSON *result = pool_await(campaign->pool, &index, &error);
    keep(campaign, index, result ? result : cJSON_CreateString(error.message));
}

void campaign_make_room(struct campaign *campaign)
{
    if (pool_count_busy(campaign->pool) == pool_size(campaign->pool))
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
    campaign->written_us = clock_now_us();
    return json_write(path, campaign->suite, error);
}

bool campaign_begin(struct campaign *campaign, int index, struct plan *plan, struct error *error)
{
    g_autofree char *folder = campaign_folder(campaign, index);
    campaign_make_room(campaign);
    if (campaign->written_us < clock_after_ms(-REWRITE_MS) && !write_suite(campaign, error))
        return false;
    pool_begin(campaign->pool, plan, folder, index);
    return true;
}

cJSON *campaign_finish(struct campaign *campaign, struct error *error)
{
    campaign_drain(campaign);
    g_autoptr(cJSON) summary = summary_new(campaign->suite);
    for (int index = 0; index < (int)campaign->listed->len; index++)
        add_to_summary(campaign, summary, index);
    summary_finish(summary);
    return write_suite(campaign, error) && folder_write_reports(campaign->folder, summary, error)
               ? g_steal_pointer(&summary)
               : NULL;
}
