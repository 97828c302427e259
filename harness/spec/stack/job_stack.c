#include "spec/stack/job_stack.h"

#include "base/document.h"
#include "base/files.h"
#include "base/names.h"
#include "model/schema/schema.h"
#include "model/schema/trial.h"

#include <string.h>

enum { LINE_COLUMNS = 110, INDENT = 2 };

static bool add_expects(cJSON *tables, const cJSON *expects, struct error *error)
{
    g_autoptr(GPtrArray) names = names_new();
    JSON_EACH (sink, json_get(tables, "sinks")) {
        names_add(names, json_text(sink, "name"));
        json_set_copy(sink, "expect", json_get(expects, json_text(sink, "name")));
    }
    JSON_EACH (expect, expects) {
        if (!names_have(names, expect->string))
            return names_refuse(names_of(names), "table", expect->string, error) ||
                   error_prefix(error, "--expect");
    }
    g_autoptr(cJSON) tried = cJSON_Duplicate(tables, true);
    return shape_check(tried, SHAPE_OF(.type = SHAPE_OBJECT, .members = schema_members),
                       SHAPE_COMPLETE, error) &&
           trial_complete(tried, error);
}

/* All that depends on the source and the format is in a bundled file, under "SOURCE-FORMAT". */
cJSON *job_stack_make(const cJSON *outcome, const cJSON *expects, struct error *error)
{
    g_autofree char *path = files_bundled("fixtures/parts/engines/flink/init-stacks.json");
    g_autofree char *kind =
        g_strjoin("-", json_text(outcome, "source"), json_text(outcome, "format"), NULL);
    g_autoptr(cJSON) all = json_read(path, DOCUMENT_LIMIT_BYTES, error);
    g_autoptr(cJSON) stack = cJSON_Duplicate(json_get(all, kind), true);
    if (!stack) {
        if (all)
            error_input(error, "no stack takes a job from %s into %s", json_text(outcome, "source"),
                        json_text(outcome, "format"));
        return NULL;
    }
    json_set_text(stack, "job", JOB_STACK_PROGRAM);
    g_autoptr(cJSON) defaults = cJSON_DetachItemFromObjectCaseSensitive(stack, "tables");
    json_set_copy(stack, "tables", json_get(outcome, "tables"));
    json_merge(json_get(stack, "tables"), defaults);
    return add_expects(json_get(stack, "tables"), expects, error) ? g_steal_pointer(&stack) : NULL;
}

cJSON *job_stack_program(const cJSON *outcome)
{
    cJSON *job = json_literal("{'format': 1, 'extends': 'flink-sql-job', 'config': {'sql':"
                              " '${here}/%s', 'flink': {'table.local-time-zone': 'UTC'}}}",
                              JOB_STACK_SQL);
    json_set_copy(json_get(job, "config"), "ignored_settings",
                  json_get(outcome, "ignoredSettings"));
    return job;
}

/* With a negative `depth`, all goes on one line. */
static void print(GString *out, const cJSON *value, int depth)
{
    if (value->string && depth != 0) {
        g_autoptr(cJSON) name = cJSON_CreateString(value->string);
        g_autofree char *quoted = cJSON_PrintUnformatted(name);
        g_string_append_printf(out, "%s: ", quoted);
    }
    g_autofree char *compact = cJSON_PrintUnformatted(value);
    if (!value->child) {
        g_string_append(out, compact);
        return;
    }
    bool is_short = depth < 0 || (int)strlen(compact) + depth * INDENT * 4 < LINE_COLUMNS;
    g_string_append_c(out, *compact);
    JSON_EACH (item, value) {
        if (!is_short)
            g_string_append_printf(out, "\n%*s", (depth + 1) * INDENT, "");
        print(out, item, is_short ? -1 : depth + 1);
        if (item->next)
            g_string_append(out, is_short ? ", " : ",");
    }
    if (!is_short)
        g_string_append_printf(out, "\n%*s", depth * INDENT, "");
    g_string_append_c(out, cJSON_IsArray(value) ? ']' : '}');
}

char *job_stack_print(const cJSON *stack)
{
    GString *out = g_string_new(NULL);
    print(out, stack, 0);
    return g_string_free(g_string_append_c(out, '\n'), FALSE);
}
