#include "dev/bench/public_bugs.h"

#include "base/document.h"
#include "base/each.h"
#include "oracles/anomaly/signature.h"

#include <string.h>

static const struct shape bug_members[] = {
    {"report", SHAPE_TEXT, .required = true},
    {"about", SHAPE_TEXT},
    {"fresh", SHAPE_BOOL},
    {"stack", SHAPE_TEXT, .required = true},
    {"package", SHAPE_TEXT, .required = true},
    {"affected", SHAPE_TEXT, .required = true},
    {"fixed", SHAPE_TEXT},
    {"kinds", SHAPE_TEXTS, .required = true, .min = 1},
    {"operations", SHAPE_TEXTS, .min = 1},
    {"cause", SHAPE_TEXT},
    {0},
};

static const struct shape file_members[] = {
    {"format", SHAPE_INT, .required = true, .min = 1, .max = DOCUMENT_FORMAT},
    {"about", SHAPE_TEXT},
    {"bugs", SHAPE_LIST, .required = true, .min = 1,
     .members = SHAPE_OF(.type = SHAPE_OBJECT, .members = bug_members)},
    {0},
};

static bool check_kinds(const cJSON *bugs, struct error *error)
{
    JSON_EACH (bug, bugs) {
        JSON_EACH (kind, json_get(bug, "kinds")) {
            if (!anomaly_check_name(kind->valuestring, error))
                return error_prefix(error, "%s", json_text(bug, "report"));
        }
    }
    return true;
}

cJSON *public_bugs_read(const char *path, struct error *error)
{
    g_autoptr(cJSON) file = json_read(path, DOCUMENT_LIMIT_BYTES, error);
    if (!file)
        return NULL;
    if (shape_check(file, SHAPE_OF(.type = SHAPE_OBJECT, .members = file_members), SHAPE_COMPLETE,
                    error) &&
        check_kinds(json_get(file, "bugs"), error))
        return cJSON_DetachItemFromObjectCaseSensitive(file, "bugs");
    error_prefix(error, "%s", path);
    return NULL;
}

bool public_bugs_share_release(const cJSON *a, const cJSON *b)
{
    return json_is(a, "stack", json_text(b, "stack")) &&
           json_is(a, "package", json_text(b, "package")) &&
           json_is(a, "affected", json_text(b, "affected"));
}

/* Without its trait. The caller frees it. */
static char *operation_of(const struct reported_anomaly *anomaly)
{
    g_auto(signature_parts_t) parts = signature_parse(anomaly->finding);
    return g_strndup(parts.operation, strcspn(parts.operation, ":"));
}

bool public_bug_fits(const cJSON *bug, const struct reported_anomaly *anomaly)
{
    g_autofree char *operation = operation_of(anomaly);
    g_autofree char *cause = g_strjoin("/", json_text(bug, "stack"), json_text(bug, "cause"), NULL);
    return json_lists(json_get(bug, "kinds"), anomaly_name(anomaly->kind)) &&
           (!json_get(bug, "operations") || json_lists(json_get(bug, "operations"), operation)) &&
           (!json_get(bug, "cause") || g_str_equal(cause, anomaly->cause.name));
}

bool public_bug_is_gone(const struct reported_anomaly *anomaly, const struct result *result)
{
    g_autofree char *operation = operation_of(anomaly);
    ARRAY_EACH (struct reported_anomaly, other, result ? result->conclusion.anomalies : NULL) {
        g_autofree char *others = operation_of(other);
        if (other->kind == anomaly->kind && g_str_equal(operation, others))
            return false;
    }
    return result && result->is_complete;
}
