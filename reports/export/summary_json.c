#include "reports/export/summary_json.h"

#include "base/each.h"
#include "base/names.h"
#include "reports/export/matrix_json.h"
#include "reports/export/provenance_json.h"
#include "reports/export/result_json.h"
#include "reports/result/untested.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

static void set_joined(cJSON *json, const char *key, const GPtrArray *values)
{
    g_autofree char *joined = names_join(values, ",");
    json_set_text(json, key, joined);
}

/* Of the cases that have one. The caller frees the list. */
static GPtrArray *list_results(const struct summary *summary)
{
    GPtrArray *results = g_ptr_array_new();
    POINTERS_EACH (struct case_entry, entry, summary->entries) {
        if (entry->result)
            g_ptr_array_add(results, entry->result);
    }
    return results;
}

static void fill_versions(cJSON *json, const GPtrArray *results)
{
    g_autoptr(cJSON) lists = cJSON_CreateObject();
    POINTERS_EACH (struct result, result, results) {
        JSON_EACH (version, result->versions) {
            if (version->string && cJSON_IsString(version))
                json_push_once(json_array_at(lists, version->string), version->valuestring);
        }
    }
    JSON_EACH (list, lists) {
        g_autoptr(GPtrArray) versions = json_to_names(list);
        set_joined(json, list->string, versions);
    }
}

static void set_digest(cJSON *json, const GPtrArray *results)
{
    char digest[17] = "";
    POINTERS_EACH (struct result, result, results) {
        g_autofree char *chain = g_strconcat(digest, result->history_digest, NULL);
        g_snprintf(digest, sizeof digest, "%016" PRIx64, XXH3_64bits(chain, strlen(chain)));
    }
    json_set_text(json, "history_digest", digest);
}

static void set_counts(cJSON *json, const GPtrArray *results)
{
    struct counts sum = {0};
    POINTERS_EACH (struct result, result, results) {
        sum.writes_ok += result->counts.writes_ok;
        sum.writes_failed += result->counts.writes_failed;
        sum.writes_unknown += result->counts.writes_unknown;
        sum.reads_ok += result->counts.reads_ok;
        sum.reads_failed += result->counts.reads_failed;
        sum.versions += result->counts.versions;
    }
    json_set(json, "counts", result_counts_to_json(&sum));
}

/* `key` gets its name. */
static void fill_finding(cJSON *json, const char *key, const struct finding *finding)
{
    json_set_text(json, key, finding->name);
    json_set_names(json, "kinds", finding->kinds);
    json_set_names(json, "cases", finding->cases);
    json_set_names(json, "builds", finding->builds);
    json_set_any_text(json, "accepted", finding->accepted);
    json_set_any_text(json, "copy", finding->copy);
}

static void fill_cause(cJSON *json, const struct finding *cause)
{
    fill_finding(json, "cause", cause);
    json_set_bool(json, "proved", cause->is_proved);
    json_set_names(json, "findings", cause->signatures);
}

static void fill_run(cJSON *json, const struct summary_run *run, const GPtrArray *entries)
{
    const struct listing *listing = run->listing;
    json_set_text(json, "name", listing->name);
    json_set_text(json, "seed", listing->seed);
    json_set_any_text(json, "writer", listing->writer);
    json_set_names(json, "folders", listing->folders);
    json_set_names(json, "shards", listing->shards);
    json_set_copy(json, "set", listing->set);
    if (listing->search)
        json_set(json, "search", search_figures_to_json(listing->search));
    cJSON *outcomes = json_object_at(json, "outcomes");
    POINTERS_EACH (struct case_entry, entry, entries) {
        if (entry->run == listing)
            json_add_int(outcomes, case_outcome_name(entry->outcome), 1);
    }
    if (!json_first(outcomes))
        return;
    json_set_int(json, "cases_hit", run->cases_hit);
    json_set_names(json, "builds", run->builds);
}

static void fill_result(cJSON *json, const struct result *result)
{
    const GPtrArray *notes = result->conclusion.notes;
    json_set_names(json, "doubts", result->doubts);
    json_set_names(json, "notes", notes->len > 0 ? notes : NULL);
    json_set_int(json, "duration_ms", result->duration_ms);
    json_set_text(json, "history_digest", result->history_digest);
    json_set_text(json, "plan_digest", result->plan_digest);
    json_set_text(json, "build", result->build);
    json_set_bool(json, "complete", result->is_complete);
    json_set_bool(json, "exact", result->is_exact);
    if (result->stream)
        json_set(json, "stream", result_stream_to_json(result->stream));
}

static cJSON *entry_to_json(const struct case_entry *entry)
{
    cJSON *json = listing_case_to_json(entry->listed);
    json_set_any_text(json, "seed", entry_seed(entry));
    json_set_text(json, "verdict", verdict_names[entry->verdict]);
    json_set_names(json, "reasons", entry->reasons);
    if (entry->result)
        fill_result(json, entry->result);
    if (entry->run->set)
        json_set_bool(json, "changed", true);
    json_set_text(json, "outcome", case_outcome_name(entry->outcome));
    return json;
}

static void set_cases(cJSON *json, const GPtrArray *entries)
{
    cJSON *results = json_array_at(json, "results");
    cJSON *faults = json_array_at(json, "faults");
    cJSON *not_injected = json_array_at(json, "not_injected");
    POINTERS_EACH (struct case_entry, entry, entries) {
        cJSON_AddItemToArray(results, entry_to_json(entry));
        if (!entry->result)
            continue;
        ARRAY_EACH (struct fault_figures, figures, entry->result->faults) {
            cJSON *fault = result_fault_to_json(figures);
            json_set_text(fault, "case", entry->listed->folder);
            cJSON_AddItemToArray(faults, fault);
        }
        POINTERS_EACH (char, family, entry->result->not_injected)
            json_push_once(not_injected, family);
    }
}

static void set_search(cJSON *owner, const struct summary *summary)
{
    const struct search_figures *search = summary_search(summary);
    cJSON *json = search ? json_set(owner, "search", search_figures_to_json(search)) : NULL;
    if (search && search->kind == SEARCH_REPLAYS) {
        json_set_int(json, "violations", summary_count_violations(summary));
        json_set_int(json, "digests", summary_count_digests(summary));
    }
    g_autoptr(GPtrArray) read = summary_list_read_by_engines(summary);
    if (search && read->len > 0)
        json_set_names(json, "read_by_engines", read);
}

static void fill_gap(cJSON *json, const struct gap *gap)
{
    json_set_text(json, "gap", gap->name);
    json_set_names(json, "cases", gap->cases);
    json_set_names(json, "reasons", gap->reasons);
    json_set_any_text(json, "accepted", gap->accepted);
}

static void fill_untested(cJSON *array, const struct summary *summary)
{
    ARRAY_EACH (struct untested, untested, summary->untested) {
        cJSON *json = json_push_object(array);
        json_set_any_text(json, "build", untested->build ? untested->build->digest : NULL);
        json_set_text(json, "what", untested->what);
        json_set_text(json, "why", untested->why);
    }
}

static void fill_damaged(cJSON *array, const GPtrArray *damaged)
{
    POINTERS_EACH (struct damage, damage, damaged) {
        cJSON *json = json_push_object(array);
        json_set_text(json, "folder", damage->folder);
        json_set_text(json, "reason", damage->reason);
    }
}

static void fill_missing(cJSON *array, const GArray *cases)
{
    ARRAY_EACH (struct missing_case, missing, cases) {
        cJSON *json = json_literal("{'seed': '%" PRIu64 "'}", missing->seed);
        json_set_text(json, "suite", missing->suite);
        json_set_text(json, "name", missing->name);
        json_set_text(json, "stack", missing->stack);
        if (missing->is_changed)
            json_set_bool(json, "changed", true);
        cJSON_AddItemToArray(array, json);
    }
}

static void fill_changes(cJSON *array, const char *key, const GArray *changes)
{
    ARRAY_EACH (struct finding_change, change, changes) {
        cJSON *entry = json_push_object(array);
        json_set_text(entry, key, change->finding->name);
        json_set_text(entry, "state", finding_state_names[change->state]);
        json_set_names(entry, "kinds", change->finding->kinds);
        if (change->state == FINDING_FIXED) {
            json_set_int(entry, "retests", change->retests);
            json_set_bool(entry, "exact", change->is_exact);
        }
    }
}

static void fill_comparison(cJSON *json, const struct comparison *comparison)
{
    if (comparison->causes)
        fill_changes(json_array_at(json, "causes"), "cause", comparison->causes);
    fill_changes(json_array_at(json, "findings"), "finding", comparison->findings);
    cJSON *versions = json_array_at(json, "versions");
    ARRAY_EACH (struct version_change, change, comparison->versions) {
        cJSON *entry = json_push_object(versions);
        json_set_text(entry, "stack", change->stack);
        json_set_text(entry, "package", change->package);
        json_set_text(entry, "from", change->from);
        json_set_text(entry, "to", change->to);
    }
    json_set_int(json, "cases_repeated", comparison->cases_repeated);
    json_set_int(json, "cases_added", comparison->cases_added);
    json_set_int(json, "cases_dropped", comparison->cases_dropped);
}

static void set_totals(cJSON *json, const struct summary *summary)
{
    g_autoptr(GPtrArray) results = list_results(summary);
    set_joined(json, "name", summary->names);
    set_joined(json, "stack", summary->stacks);
    set_joined(json, "seed", summary->seeds);
    fill_versions(json_object_at(json, "versions"), results);
    json_set_int(json, "cases", summary->entries->len);
    set_digest(json, results);
    json_set_int(json, "duration_ms", summary->duration_ms);
    set_counts(json, results);
}

cJSON *summary_to_json(const struct summary *summary)
{
    const struct conclusion *conclusion = &summary->conclusion;
    cJSON *json = json_literal("{'format': %d}", RESULT_FORMAT);
    json_set_text(json, "verdict", verdict_names[conclusion->verdict]);
    json_set_names(json, "reasons", conclusion->reasons);
    json_set_names(json, "notes", conclusion->notes);
    set_totals(json, summary);
    provenance_set_json(json, &summary->provenance);
    cJSON *causes = json_array_at(json, "causes");
    POINTERS_EACH (struct finding, cause, summary->causes)
        fill_cause(json_push_object(causes), cause);
    cJSON *findings = json_array_at(json, "findings");
    POINTERS_EACH (struct finding, finding, summary->findings)
        fill_finding(json_push_object(findings), "finding", finding);
    cJSON *runs = json_array_at(json, "runs");
    ARRAY_EACH (struct summary_run, run, summary->runs)
        fill_run(json_push_object(runs), run, summary->entries);
    json_set(json, "builds", matrix_to_json(summary->builds));
    fill_untested(json_array_at(json, "untested"), summary);
    set_cases(json, summary->entries);
    result_set_anomalies(json, conclusion);
    set_search(json, summary);
    POINTERS_EACH (struct gap, gap, summary->gaps)
        fill_gap(json_push_object(json_array_at(json, "gaps")), gap);
    if (summary->damaged)
        fill_damaged(json_array_at(json, "damaged"), summary->damaged);
    result_set_accepted(json, conclusion);
    if (summary->missing)
        fill_missing(json_array_at(json, "missing"), summary->missing);
    if (summary->comparison)
        fill_comparison(json_object_at(json, "comparison"), summary->comparison);
    return json;
}
