#include "reports/result/stored_result.h"

#include "base/names.h"
#include "reports/result/accepted.h"
#include "reports/result/finding.h"
#include "reports/result/matrix.h"

static bool read_case(struct stored_result *stored, const cJSON *json)
{
    struct stored_case entry = {
        .folder = names_keep(stored->texts, json_text(json, "case")),
        .plan_digest = names_keep(stored->texts, json_text(json, "plan_digest")),
        .is_complete = json_bool(json, "complete"),
        .had_folder = json_get(json, "history_digest") ||
                      json_is(json, "verdict", verdict_names[VERDICT_ERROR]),
    };
    if (entry.folder)
        g_array_append_val(stored->cases, entry);
    return entry.folder != NULL;
}

/* `key` has its name. */
static bool read_finding(GPtrArray *findings, const char *key, const cJSON *json)
{
    if (!json_text(json, key))
        return false;
    struct finding *finding = findings_at(findings, json_text(json, key));
    bool ok =
        cJSON_IsArray(json_get(json, "kinds")) && !json_get(json, "gap") && !json_get(json, "kind");
    JSON_EACH (kind, json_get(json, "kinds")) {
        ok &= cJSON_IsString(kind);
        names_add(finding->kinds, cJSON_GetStringValue(kind));
    }
    JSON_EACH (folder, json_get(json, "cases"))
        names_push(finding->cases, cJSON_GetStringValue(folder));
    return ok;
}

/* Those of controls are in no finding. */
static void read_anomaly(struct stored_result *stored, const cJSON *json)
{
    const char *signature = json_text(json, "finding");
    const struct finding *finding = signature ? findings_find(stored->findings, signature) : NULL;
    if (!finding || !json_text(json, "kind") ||
        !names_have(finding->cases, json_text(json, "case")))
        return;
    GPtrArray *lineage = json_to_names(json_get(json, "stacks"));
    struct anomaly_names names = {names_keep(stored->texts, json_text(json, "kind")), finding->name,
                                  names_keep(stored->texts, json_text(json, "cause")), lineage};
    g_array_append_val(stored->anomalies, names);
}

static void clear_anomaly(void *pointer)
{
    struct anomaly_names *names = pointer;
    if (names->lineage)
        g_ptr_array_unref((GPtrArray *)names->lineage);
}

static bool read_gap(struct stored_result *stored, const cJSON *json)
{
    return json_text(json, "gap") && !json_get(json, "kinds") &&
           gaps_at(stored->gaps, json_text(json, "gap"));
}

static void read_build(struct stored_result *stored, const cJSON *json)
{
    if (json_text(json, "stack") && cJSON_IsObject(json_get(json, "versions")))
        json_merge(matrix_add_build(stored->builds, json_text(json, "stack"))->versions,
                   json_get(json, "versions"));
}

struct stored_result *stored_result_from_json(const cJSON *json)
{
    struct stored_result *stored = g_new(struct stored_result, 1);
    *stored = (struct stored_result){
        .is_report = json_get(json, "damaged") != NULL,
        .is_sound = cJSON_IsArray(json_get(json, "findings")),
        .cases = g_array_new(FALSE, FALSE, sizeof(struct stored_case)),
        .findings = findings_new(),
        .causes = json_get(json, "causes") ? findings_new() : NULL,
        .anomalies = g_array_new(FALSE, FALSE, sizeof(struct anomaly_names)),
        .gaps = gaps_new(),
        .builds = matrix_new(),
        .damaged = damages_new(),
        .texts = names_new(),
    };
    stored->lakequake = names_keep(stored->texts, json_text(json, "lakequake"));
    stored->history_digest = names_keep(stored->texts, json_text(json, "history_digest"));
    JSON_EACH (entry, json_get(json, "results"))
        stored->is_sound &= read_case(stored, entry);
    JSON_EACH (finding, json_get(json, "findings"))
        stored->is_sound &= read_finding(stored->findings, "finding", finding);
    JSON_EACH (cause, json_get(json, "causes"))
        stored->is_sound &= read_finding(stored->causes, "cause", cause);
    g_array_set_clear_func(stored->anomalies, clear_anomaly);
    JSON_EACH (anomaly, json_get(json, "anomalies"))
        read_anomaly(stored, anomaly);
    JSON_EACH (gap, json_get(json, "gaps"))
        stored->is_sound &= read_gap(stored, gap);
    JSON_EACH (build, json_get(json, "builds"))
        read_build(stored, build);
    JSON_EACH (damage, json_get(json, "damaged")) {
        if (json_text(damage, "folder") && json_text(damage, "reason"))
            damages_add(stored->damaged, json_text(damage, "folder"), json_text(damage, "reason"));
    }
    return stored;
}

void stored_result_free(struct stored_result *stored)
{
    g_array_unref(stored->cases);
    g_ptr_array_unref(stored->findings);
    g_clear_pointer(&stored->causes, g_ptr_array_unref);
    g_array_unref(stored->anomalies);
    g_ptr_array_unref(stored->gaps);
    g_ptr_array_unref(stored->builds);
    g_ptr_array_unref(stored->damaged);
    g_ptr_array_unref(stored->texts);
    g_free(stored);
}
