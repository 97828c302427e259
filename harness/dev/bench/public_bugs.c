#include "dev/bench/public_bugs.h"

#include "base/document.h"
#include "base/each.h"
#include "base/names.h"
#include "oracles/anomaly/signature.h"
#include "spec/cache/versions.h"
#include "spec/stack/stack.h"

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

cJSON *public_bug_stack(const cJSON *bug, const char *release, char **name, struct error *error)
{
    const char *package = json_text(bug, "package");
    g_autoptr(cJSON) stack = stack_load(json_text(bug, "stack"), name, error);
    return stack && versions_know(stack, package, error) &&
                   versions_pin(stack, package, json_text(bug, release), error) &&
                   versions_check(stack, error)
               ? g_steal_pointer(&stack)
               : NULL;
}

/* A stream's findings name sinks in the place of operations. */
static bool check_operations(const cJSON *bug, cJSON *stack, struct error *error)
{
    g_autoptr(parsed_stack_t) parsed = stack_parse(stack);
    JSON_EACH (operation, parsed->sinks->len == 0 ? json_get(bug, "operations") : NULL) {
        if (op_find(operation->valuestring) < 0)
            return names_refuse(op_names(), "operation", operation->valuestring, error);
    }
    return true;
}

/* A bug that no anomaly can fit would count as missed. */
static bool check_bug(const cJSON *bug, struct error *error)
{
    JSON_EACH (kind, json_get(bug, "kinds")) {
        if (!anomaly_check_name(kind->valuestring, error))
            return false;
    }
    if (json_is(bug, "fixed", json_text(bug, "affected")))
        return error_input(error, "\"fixed\" and \"affected\" are the same release");
    g_autofree char *name = NULL;
    g_autoptr(cJSON) stack = public_bug_stack(bug, "affected", &name, error);
    if (!stack)
        return false;
    g_autofree char *prefix = g_strconcat(name, "/", NULL);
    if (json_get(bug, "cause") && g_str_has_prefix(json_text(bug, "cause"), prefix))
        return error_input(error, "write the \"cause\" without \"%s\"", prefix);
    return check_operations(bug, stack, error);
}

static bool check_bugs(const cJSON *bugs, struct error *error)
{
    g_autoptr(GHashTable) reports = g_hash_table_new(g_str_hash, g_str_equal);
    JSON_EACH (bug, bugs) {
        const char *report = json_text(bug, "report");
        if (!g_hash_table_add(reports, (void *)report))
            return error_input(error, "two bugs have the report \"%s\"", report);
        if (!check_bug(bug, error))
            return error_prefix(error, "%s", report);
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
        check_bugs(json_get(file, "bugs"), error))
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
    const char *cause = strchr(anomaly->cause.name, '/') + 1; /* after its stack */
    return json_lists(json_get(bug, "kinds"), anomaly_name(anomaly->kind)) &&
           (!json_get(bug, "operations") || json_lists(json_get(bug, "operations"), operation)) &&
           (!json_get(bug, "cause") || json_is(bug, "cause", cause));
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
