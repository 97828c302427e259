#include "search/bisect.h"

#include "base/each.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "run/worker/campaign.h"
#include "search/bisection.h"
#include "spec/cache/local.h"
#include "spec/cache/versions.h"
#include "spec/stack/stack.h"

static const char *const showing_names[] = {"untried", "shown", "not shown", "unknown"};

static int count_misses(const struct result *result)
{
    int count = 0;
    ARRAY_EACH (struct fault_figures, fault, result->faults)
        count += fault->hits == 0;
    return count;
}

/* A case that did not end, or whose fault missed, does not clear a version. */
static enum showing showing_of(const struct target *target, const struct result *result)
{
    if (target_count_shown(target, result) > 0)
        return SHOWING_YES;
    return result && result->is_complete && count_misses(result) <= count_misses(target->result)
               ? SHOWING_NO
               : SHOWING_UNKNOWN;
}

static bool try_version(const struct bisect_request *request, struct campaign *campaign,
                        const char *version, enum showing *showing, struct error *error)
{
    struct plan *plan = request->target->plan;
    g_autofree char *name = g_strdup_printf("%s %s", request->package, version);
    cJSON_DeleteItemFromObjectCaseSensitive(plan->json, "loaded");
    local_drop(plan->stack->json, request->package);
    if (!versions_pin(plan->stack->json, request->package, version, error) ||
        !local_refresh(plan->stack->json, error))
        return false;
    *showing = SHOWING_UNKNOWN;
    for (int i = 0; i < request->tries && *showing != SHOWING_YES && !interrupt_signal(); i++) {
        int index =
            campaign_list(campaign, campaign->listing->cases->len + 1, name, plan->stack_name);
        if (!campaign_begin(campaign, index, plan, error))
            return false;
        campaign_drain(campaign);
        const struct result *result = campaign_result(campaign, index);
        enum showing shown = showing_of(request->target, result);
        *showing = shown == SHOWING_UNKNOWN ? *showing : shown;
        if (!result || result->is_exact || !result->is_complete)
            break;
    }
    progress_note("%s: %s", name, showing_names[*showing]);
    return true;
}

static char *copy_version(const struct bisect_request *request, int index)
{
    return index >= 0 ? g_strdup(request->versions[index]) : NULL;
}

static void add_figures(struct search_figures *figures, const struct bisect_request *request,
                        const enum showing *showings, int count)
{
    struct stretch stretch = bisection_stretch(showings, count);
    figures->package = g_strdup(request->package);
    if (stretch.first >= 0) {
        figures->absent_in = copy_version(request, stretch.before);
        figures->first_in = copy_version(request, stretch.first);
        figures->last_in = copy_version(request, stretch.last);
        figures->fixed_in = copy_version(request, stretch.after);
    }
    figures->versions = cJSON_CreateObject();
    for (int i = 0; i < count; i++)
        json_set_text(figures->versions, request->versions[i], showing_names[showings[i]]);
}

struct summary *bisect(const struct bisect_request *request, struct error *error)
{
    int count = (int)g_strv_length((char **)request->versions);
    g_autofree enum showing *showings = g_new0(enum showing, count);
    int likely = names_find(request->versions,
                            json_text(request->target->result->versions, request->package));
    struct campaign campaign = {request->folder, pool_open(1, 0, true, PROVING_NONE, error)};
    if (!campaign.pool)
        return NULL;
    campaign_open(&campaign, "bisect", request->target->plan->seed);
    campaign.listing->search = search_figures_new("bisect");
    progress_restart_clock();
    bool ok = true;
    for (int next;
         ok && !interrupt_signal() && (next = bisection_next(showings, count, likely)) >= 0;)
        ok = try_version(request, &campaign, request->versions[next], &showings[next], error);
    add_figures(campaign.listing->search, request, showings, count);
    struct summary *summary = ok ? campaign_finish(&campaign, error) : NULL;
    campaign_close(&campaign);
    pool_close(campaign.pool);
    return summary;
}
