#include "history/record_stack.h"

#include "base/names.h"
#include "history/statement_record.h"
#include "history/stream_record.h"
#include "spec/cache/local.h"
#include "spec/stack/own_files.h"
#include "spec/stack/stack.h"

cJSON *record_versions(const struct record *record)
{
    const cJSON *stack = json_get(record->plan, "stack");
    cJSON *versions = cJSON_CreateObject();
    const cJSON *writers[] = {json_get(stack, "rival"), stack};
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++)
        json_merge(versions,
                   json_get(json_get(json_get(writers[i], "driver"), "packages"), "versions"));
    JSON_EACH (service, json_get(stack, "services")) {
        if (!json_get(json_get(stack, "servers"), service->string))
            json_merge(versions, json_get(json_get(service, "packages"), "versions"));
    }
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT package, version FROM versions WHERE package IS NOT NULL", "");
    while (sql_next(record->sql, query))
        json_set_text(versions, sql_text(query, 0), sql_text(query, 1));
    g_autoptr(cJSON) builds = local_describe(stack);
    json_merge(versions, builds);
    const cJSON *upgrade = json_get(stack, "upgrade");
    g_autofree char *span =
        g_strjoin("..", json_text(upgrade, "from"), json_text(upgrade, "to"), NULL);
    if (json_text(upgrade, "package"))
        json_set_text(versions, json_text(upgrade, "package"), span);
    return versions;
}

cJSON *record_own_files(const struct record *record)
{
    return own_files_hashes(json_get(record->plan, "stack"));
}

GPtrArray *record_table_services(const struct record *record)
{
    g_autoptr(parsed_stack_t) stack = stack_parse(json_get(record->plan, "stack"));
    GPtrArray *names = names_new();
    for (enum role role = 0; role < ROLES; role++) {
        if (role_types[role].holds_table)
            stack_add_services(stack, role_name(role), names);
    }
    return names;
}

GPtrArray *record_engine_services(const struct record *record)
{
    g_autoptr(parsed_stack_t) stack = stack_parse(json_get(record->plan, "stack"));
    GPtrArray *names = names_new();
    for (enum role role = 0; role < ROLES; role++) {
        if (role_types[role].runs_engine)
            stack_add_services(stack, role_name(role), names);
    }
    return names;
}

const char *record_library_call(const struct record *record, const struct operation *op)
{
    const cJSON *stack = json_get(record->plan, "stack");
    const cJSON *rival = g_strcmp0(op->actor, STACK_RIVAL) == 0 ? json_get(stack, "rival") : NULL;
    bool is_own = record->statements && json_get(record_statement(record, op)->spelled, "call");
    if (is_own || stream_record_stream(record))
        return NULL;
    return json_text(json_get(rival ? rival : stack, "library_calls"), op_name(op->kind));
}

unsigned record_legal_answers(const struct record *record)
{
    return stack_legal_answers(json_get(record->plan, "stack"));
}
