#include "reports/summary.h"

#include "base/names.h"

#include <inttypes.h>
#include <string.h>
#include <xxhash.h>

cJSON *summary_new(const cJSON *suite)
{
    cJSON *summary = cJSON_CreateObject();
    json_set_int(summary, "format", RESULT_FORMAT);
    json_set_text(summary, "verdict", verdict_names[VERDICT_UNSUPPORTED]);
    cJSON_AddArrayToObject(summary, "reasons");
    json_set_text(summary, "name", json_text(suite, "name"));
    json_set_text(summary, "stack", "");
    json_set_text(summary, "seed", json_text(suite, "seed"));
    json_set_copy(summary, "search", json_get(suite, "search"));
    cJSON_AddObjectToObject(summary, "versions");
    json_set_int(summary, "cases", 0);
    json_set_text(summary, "history_digest", "");
    json_set_int(summary, "duration_ms", 0);
    cJSON *counts = cJSON_AddObjectToObject(summary, "counts");
    for (const char *const *key = NAMES("writes_ok", "writes_failed", "writes_unknown", "reads_ok");
         *key; key++)
        json_set_int(counts, *key, 0);
    for (const char *const *key =
             NAMES("findings", "results", "faults", "not_injected", "anomalies");
         *key; key++)
        cJSON_AddArrayToObject(summary, *key);
    return summary;
}

static bool shows_one_of(const cJSON *result, const cJSON *kinds)
{
    JSON_EACH (anomaly, json_get(result, "anomalies")) {
        if (json_lists(kinds, json_text(anomaly, "kind")))
            return true;
    }
    return false;
}

/* A control that is caught counts as a pass. One that passes shows that the harness is blind. */
static enum verdict weigh(cJSON *entry, const cJSON *result)
{
    const cJSON *expected = json_get(entry, "expect");
    enum verdict verdict = result_verdict(result);
    if (!expected || (verdict != VERDICT_PASS && verdict != VERDICT_VIOLATION))
        return verdict;
    if (shows_one_of(result, expected))
        return VERDICT_PASS;
    g_autofree char *kinds = json_join(expected);
    g_autofree char *reason = g_strdup_printf("expected one of %s, which did not show", kinds);
    json_push_text(json_get(entry, "reasons"), reason);
    return verdict == VERDICT_PASS ? VERDICT_ERROR : verdict;
}

/* Keeps a text as the list of its distinct values, separated by commas. */
static void include_text(cJSON *object, const char *key, const char *value)
{
    const char *old = json_text(object, key);
    g_auto(GStrv) values = g_strsplit(old ? old : "", ",", -1);
    if (!value || names_find((const char *const *)values, value) >= 0)
        return;
    g_autofree char *joined = *values ? g_strjoin(",", old, value, NULL) : g_strdup(value);
    json_set_text(object, key, joined);
}

static void add_to(cJSON *totals, const char *key, int64_t amount)
{
    json_set_int(totals, key, json_int(totals, key) + amount);
}

/* Each signature once, with its kinds and the cases that showed it. */
static void note_finding(cJSON *summary, const cJSON *anomaly, const char *folder)
{
    cJSON *finding = json_first(json_get(summary, "findings"));
    while (finding && !json_is(finding, "finding", json_text(anomaly, "finding")))
        finding = finding->next;
    if (!finding) {
        finding = json_push_object(json_get(summary, "findings"));
        json_set_text(finding, "finding", json_text(anomaly, "finding"));
        cJSON_AddArrayToObject(finding, "kinds");
        cJSON_AddArrayToObject(finding, "cases");
    }
    json_push_once(json_get(finding, "kinds"), json_text(anomaly, "kind"));
    json_push_once(json_get(finding, "cases"), folder);
}

static void absorb(cJSON *summary, const cJSON *entry, const cJSON *result)
{
    g_autofree char *chain = g_strconcat(json_text(summary, "history_digest"),
                                         json_text(result, "history_digest"), NULL);
    g_autofree char *digest = g_strdup_printf("%016" PRIx64, XXH3_64bits(chain, strlen(chain)));
    json_set_text(summary, "history_digest", digest);
    add_to(summary, "duration_ms", json_int(result, "duration_ms"));
    JSON_EACH (version, json_get(result, "versions"))
        include_text(json_get(summary, "versions"), version->string, cJSON_GetStringValue(version));
    JSON_EACH (count, json_get(result, "counts"))
        add_to(json_get(summary, "counts"), count->string, (int64_t)count->valuedouble);
    JSON_EACH (family, json_get(result, "not_injected"))
        json_push_once(json_get(summary, "not_injected"), family->valuestring);
    JSON_EACH (anomaly,
               json_is(entry, "outcome", "violation") ? json_get(result, "anomalies") : NULL)
        note_finding(summary, anomaly, json_text(entry, "case"));
    for (const char *const *list = NAMES("faults", "anomalies"); *list; list++) {
        JSON_EACH (item, json_get(result, *list)) {
            cJSON *copy = cJSON_Duplicate(item, true);
            json_set_text(copy, "case", json_text(entry, "case"));
            cJSON_AddItemToArray(json_get(summary, *list), copy);
        }
    }
}

static cJSON *add_entry(cJSON *summary, const cJSON *listed, const cJSON *result,
                        const char *trouble)
{
    cJSON *entry = json_push_object(json_get(summary, "results"));
    json_merge(entry, listed);
    if (result) {
        for (const char *const *key =
                 NAMES("verdict", "reasons", "duration_ms", "history_digest", "exact", "stream");
             *key; key++)
            json_set_copy(entry, *key, json_get(result, *key));
    } else {
        json_set_text(entry, "verdict",
                      verdict_names[trouble ? VERDICT_ERROR : VERDICT_INCONCLUSIVE]);
        json_push_text(cJSON_AddArrayToObject(entry, "reasons"),
                       trouble ? trouble : "the case did not run");
    }
    return entry;
}

const cJSON *summary_add(cJSON *summary, const cJSON *listed, const cJSON *result,
                         const char *trouble)
{
    cJSON *entry = add_entry(summary, listed, result, trouble);
    enum verdict outcome = result ? weigh(entry, result) : result_verdict(entry);
    bool is_miss = outcome == VERDICT_INCONCLUSIVE && json_bool(result, "complete") &&
                   json_bool(json_get(summary, "search"), "may_miss");
    json_set_text(entry, "outcome", is_miss ? "missed" : verdict_names[outcome]);
    if (!is_miss)
        json_set_text(summary, "verdict", verdict_names[MAX(outcome, result_verdict(summary))]);
    include_text(summary, "stack", json_text(listed, "stack"));
    add_to(summary, "cases", 1);
    bool is_skipped =
        outcome == VERDICT_UNSUPPORTED && json_bool(json_get(summary, "search"), "may_miss");
    JSON_EACH (reason, is_miss || is_skipped ? NULL : json_get(entry, "reasons")) {
        g_autofree char *text =
            g_strdup_printf("%s: %s", json_text(entry, "case"), reason->valuestring);
        json_push_text(json_get(summary, "reasons"), text);
    }
    if (result)
        absorb(summary, entry, result);
    return entry;
}

int64_t summary_count(const cJSON *summary, const char *outcome)
{
    int64_t count = 0;
    JSON_EACH (entry, json_get(summary, "results"))
        count += json_is(entry, "outcome", outcome);
    return count;
}

/* A search aims its faults blind, so some miss. It has proved too little only if most did. */
void summary_finish(cJSON *summary)
{
    cJSON *search = json_get(summary, "search");
    if (json_is(search, "command", "replay")) {
        g_autoptr(cJSON) digests = cJSON_CreateArray();
        JSON_EACH (entry, json_get(summary, "results"))
            json_push_once(digests, json_text(entry, "history_digest"));
        json_set_int(search, "violations", summary_count(summary, "violation"));
        json_set_int(search, "digests", cJSON_GetArraySize(digests));
    }
    if (result_verdict(summary) < VERDICT_INCONCLUSIVE &&
        summary_count(summary, "missed") > summary_count(summary, "pass")) {
        json_set_text(summary, "verdict", verdict_names[VERDICT_INCONCLUSIVE]);
        json_push_text(json_get(summary, "reasons"), "most cases were inconclusive");
    }
}
