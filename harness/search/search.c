#include "search/search.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/files.h"
#include "base/interrupt.h"
#include "base/names.h"
#include "base/progress.h"
#include "model/request_faults.h"
#include "reports/text/text.h"
#include "spec/stack/stack.h"
#include "system/installer/installer.h"

#include <inttypes.h>
#include <stdio.h>

/* The engines take far longer to read a table than a job in lockstep takes to write it. */
enum { FIRST_SAMPLE = 30, CASES_PER_SAMPLE = 100 };

int64_t search_elapsed_ms(const struct search *search)
{
    return (clock_now_us() - search->begun_us) / 1000;
}

/* A case is worth a line if it failed, left a doubt, or showed something new. */
static void on_end(void *context, const struct case_entry *entry)
{
    struct search *search = context;
    guint known = search->told->len;
    const GArray *anomalies = entry->result ? entry->result->conclusion.anomalies : NULL;
    ARRAY_EACH (struct reported_anomaly, anomaly, anomalies)
        names_add(search->told, anomaly->cause.name);
    search->conclusive += entry_is_judged(entry);
    if (known == 0 && search->told->len > 0)
        search->figures->first_finding_ms = search_elapsed_ms(search);
    if (search->told->len > known || entry->outcome == CASE_ERROR ||
        entry->outcome == CASE_INCONCLUSIVE) {
        g_autofree char *line = text_entry(entry);
        fputs(line, stdout);
    }
    if (search->watcher.has_enough && !search->has_enough)
        search->has_enough = search->watcher.has_enough(search->watcher.context, entry);
}

static void show_status(const struct search *search)
{
    int64_t cells = search->figures->cells;
    g_autofree char *of = cells > 0 ? g_strdup_printf(" of %" PRId64, cells) : g_strdup("");
    g_autofree char *text =
        g_strdup_printf("%s: %" PRId64 "%s cases, %u causes", search->figures->command,
                        search->conclusive, of, search->told->len);
    progress_status(text);
}

bool search_is_over(const struct search *search)
{
    return interrupt_signal() || search->has_enough ||
           (search->budget_ms && search_elapsed_ms(search) >= search->budget_ms) ||
           (search->stops_on_first && search->campaign.violations > 0);
}

bool search_may_go_on(struct search *search)
{
    campaign_make_room(&search->campaign);
    if (progress_status_due())
        show_status(search);
    return !search_is_over(search) &&
           !(search->case_limit && search->counted_cases >= search->case_limit);
}

bool search_skips(struct search *search, int64_t number)
{
    bool skips = !shard_owns(search->shard, number);
    search->counted_cases += skips && !search->is_resuming;
    return skips;
}

cJSON *search_identity(const struct search *search)
{
    cJSON *identity =
        json_literal("{'seed': '%" PRIu64 "', 'lakequake': '%s'}", search->seed, LAKEQUAKE_VERSION);
    json_set_bool(identity, "unfair", search->is_unfair);
    json_set_copy(identity, "set", search->patch);
    json_set_names(identity, "operations", search->operations);
    json_set_copy(identity, "stack", search->stack->json);
    return identity;
}

bool search_is_stream(const struct search *search)
{
    return search->stack->job != NULL;
}

/* A job's own maintenance has timers, which steps of a few seconds would never meet. */
static bool needs_upkeep(const struct search *search)
{
    POINTERS_EACH (char, name, search->operations) {
        if (op_find(name) >= 0 && op_types[op_find(name)].in_job)
            return true;
    }
    return json_get(json_get(search->patch, "stream"), "upkeep") != NULL;
}

bool search_steps_job(const struct search *search)
{
    if (!search_is_stream(search) || search->has_timers)
        return false;
    if (json_get(search->patch, "schedule"))
        return json_is(search->patch, "schedule", "lockstep");
    return stack_steps_job(search->stack) && !needs_upkeep(search);
}

/* One task sends its requests in a fixed order. With so few keys, each round changes those of the
 * round before. */
static void make_stepped(struct scenario *scenario)
{
    scenario->is_lockstep = true;
    scenario->workload.operations = SEARCH_LAST_STEP;
    scenario->workload.rows = 4;
    scenario->workload.keys = 2;
    scenario->stream.partitions = scenario->stream.parallelism = 1;
    scenario->stream.reads = 0;
    scenario->stream.audits = 16;
    scenario->stream.engines_wait = true;
}

const char *search_sink_of(const struct search *search, const struct request_profile *subject)
{
    const GPtrArray *sinks = search->stack->sinks;
    return (guint)subject->table < sinks->len ? sinks->pdata[subject->table] : NULL;
}

bool search_sees_requests(const struct search *search)
{
    return search->stack->steps->len > 0;
}

struct scenario search_new_scenario(const struct search *search)
{
    struct scenario scenario;
    scenario_init(&scenario, search_is_stream(search));
    if (scenario.has_stream) {
        scenario.workload.type = &workload_types[WORKLOAD_APPEND];
        scenario.workload.operations = 80;
        scenario.workload.rows = 40;
        scenario.workload.keys = 50;
        scenario.stream.reads = 2;
        scenario.stream.audits = 4;
        scenario.actors.writers = 1;
        scenario.limits.call_ms = scenario.limits.recovery_ms = 90000;
        if (search_steps_job(search))
            make_stepped(&scenario);
    } else {
        scenario.is_lockstep = true;
        scenario.actors = (struct scenario_actors){.writers = 2};
        scenario.limits.backoff_ms = 20;
        scenario.limits.recovery_ms = 10000;
    }
    return scenario;
}

/* A stack's variations are options of its own library's calls. */
static void drop_rivals_options(const struct search *search, const cJSON *scenario)
{
    JSON_EACH (op, search->stack->rival ? json_get(scenario, "operations") : NULL) {
        if (json_is(op, "actor", STACK_RIVAL))
            cJSON_DeleteItemFromObjectCaseSensitive(op, "options");
    }
}

int search_begin(struct search *search, int64_t number, const char *name, cJSON *scenario,
                 uint64_t seed, struct error *error)
{
    g_autoptr(cJSON) owned = scenario;
    drop_rivals_options(search, owned);
    if (search_steps_job(search) && number % CASES_PER_SAMPLE == FIRST_SAMPLE)
        cJSON_DeleteItemFromObjectCaseSensitive(json_get(owned, "stream"), "engines_wait");
    bool has_table = json_get(owned, "table") != NULL;
    json_merge(owned, search->patch);
    if (!has_table) /* what the user says of the table is for the cases that have one */
        cJSON_DeleteItemFromObjectCaseSensitive(owned, "table");
    g_autoptr(plan_t) plan = plan_make(
        &(struct plan_request){name, owned, search->stack_name, search->stack->json, seed}, error);
    if (!plan)
        return -1;
    int index = campaign_list(&search->campaign, number, name, search->stack_name);
    if ((search->is_resuming = campaign_adopt(&search->campaign, index)))
        return index;
    g_autofree char *folder = campaign_folder(&search->campaign, index);
    files_remove_tree(folder); /* of a case that was cut off */
    search->begun_cases++;
    search->counted_cases++;
    return campaign_begin(&search->campaign, index, plan, error) ? index : -1;
}

GPtrArray *search_request_faults(const struct search *search)
{
    GPtrArray *names = g_ptr_array_new();
    bool has_replies = json_first(json_get(search->stack->json, "replies")) != NULL;
    for (const char *const *name = request_fault_names; *name; name++) {
        /* Only a scenario knows which header to strip. */
        if (!request_fault_has(*name, TRAIT_HEADER) &&
            (has_replies || !request_fault_has(*name, TRAIT_WORDED)) &&
            (search->is_unfair || !request_fault_has(*name, TRAIT_UNFAIR)) &&
            (search_is_stream(search) || !request_fault_has(*name, TRAIT_FAILS_OVER)))
            g_ptr_array_add(names, (char *)*name);
    }
    return names;
}

void search_aim_at_rival_too(const struct search *search, cJSON *fault)
{
    g_autoptr(GPtrArray) senders = names_new();
    if (stack_add_senders(search->stack, SEARCH_SECOND_WRITER, senders) && !search->stack->rival) {
        json_set_int(fault, "times", MAX(json_int(fault, "times"), 2));
        return;
    }
    POINTERS_EACH (char, sender, senders)
        json_push_once(json_get(fault, "target"), sender);
}

bool search_learn(const struct search *search, int index, struct request_profile *profile)
{
    g_autofree char *folder = campaign_folder(&search->campaign, index);
    if (search_is_stream(search))
        return request_profile_learn(profile, folder,
                                     search_steps_job(search) ? SEARCH_TRIGGER : 0);
    return request_profile_learn(profile, folder, profile->id ? profile->id : SEARCH_SUBJECT);
}

bool search_without_profiles(const struct search *search, struct error *error)
{
    return interrupt_signal() || !result_is(campaign_result(&search->campaign, 0), VERDICT_PASS) ||
           error_harness(error, "no request of a clean run fits a step of the table format");
}

static struct summary *follow(struct search *search, search_course *course, struct error *error)
{
    progress_restart_clock();
    search->begun_us = clock_now_us();
    bool ok = course(search, error);
    campaign_drain(&search->campaign);
    search->figures->elapsed_ms = search_elapsed_ms(search);
    search->figures->cases_per_minute =
        search->begun_cases * 60000 / MAX(search_elapsed_ms(search), 1);
    return ok ? campaign_finish(&search->campaign, error) : NULL;
}

struct summary *search_run(struct search *search, const char *command, search_course *course,
                           struct error *error)
{
    struct pool *pool = pool_open(search->jobs, search->stack->memory_mb, true, PROVING_NEW, error);
    g_autoptr(cJSON) loaded = pool ? installer_install_stack(search->stack->json, error) : NULL;
    g_autoptr(GPtrArray) told = search->told = names_new();
    struct summary *summary = NULL;
    if (loaded) {
        pool_spare_engines(pool);
        pool_label(pool, search->labels);
        search->campaign = (struct campaign){search->folder,   pool,         on_end, search,
                                             search->accepted, search->shard};
        g_autoptr(cJSON) identity = search_identity(search);
        campaign_open(&search->campaign, command, search->seed);
        campaign_describe(&search->campaign, identity, stack_writer(search->stack), search->patch);
        search->figures = search->campaign.listing->search = search_figures_new(command);
        search->figures->jobs = pool_size(pool);
        summary = follow(search, course, error);
        campaign_close(&search->campaign);
    }
    pool_close(pool);
    return summary;
}
