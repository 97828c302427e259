#include "history/statement_record.h"

#include "base/each.h"
#include "base/names.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"
#include "model/statement/value.h"
#include "spec/plan/statements.h"
#include "spec/stack/variations.h"

#include <string.h>
#include <xxhash.h>

static bool fits(cJSON *value, const struct shape *shape)
{
    struct error ignored;
    return value && shape_check(value, shape, SHAPE_COMPLETE, &ignored);
}

static bool load_table(struct record *record)
{
    struct error ignored;
    return fits(json_get(json_get(record->plan, "scenario"), "table"),
                SHAPE_OF(.type = SHAPE_OBJECT, .members = table_members)) &&
           fits(json_get(record->plan, "operations"),
                SHAPE_OF(.type = SHAPE_LIST, .members = &operations_shape)) &&
           (record->statements->table = statements_read_table(record->plan, &ignored));
}

static bool load_sent(const cJSON *types, cJSON *resolved, const char *text)
{
    struct error ignored;
    g_autoptr(cJSON) sent = cJSON_Parse(text);
    if (!fits(sent, shape_member(statement_members, "values")))
        return false;
    cJSON *values = json_set(resolved, "values", cJSON_CreateArray());
    JSON_EACH (row, sent) {
        if (!cJSON_AddItemToArray(values, value_exact_row(types, row, &ignored)))
            return false;
    }
    return true;
}

static bool load_statement(struct record *record, const struct operation *op)
{
    struct error ignored;
    cJSON *table = record->statements->table;
    struct recorded_statement *statement =
        (struct recorded_statement *)record_statement(record, op);
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT statement, sent FROM statements WHERE operation = ?", "i", op->id);
    statement->spelled = sql_next(record->sql, query) ? cJSON_Parse(sql_text(query, 0)) : NULL;
    statement->commits_in_steps = variations_commit_in_steps(
        json_get(record->plan, "stack"), json_get(statement->spelled, "options"));
    return fits(statement->spelled, &operations_shape) &&
           statement_kind(statement->spelled) == (int)op->kind &&
           (statement->resolved = statement_resolve(table, statement->spelled, &ignored)) &&
           (!(statement->was_sent = sql_text(query, 1) != NULL) ||
            load_sent(json_get(table, "types"), statement->resolved, sql_text(query, 1)));
}

/* A value that does not fit its column stays as it is, and so equals none that was written. */
static char *make_exact(const cJSON *types, const cJSON *aggregates, const char *line)
{
    struct error ignored;
    g_autoptr(cJSON) row = cJSON_Parse(line);
    g_autoptr(cJSON) exact = cJSON_CreateObject();
    if (!cJSON_IsObject(row))
        return g_strdup(line);
    JSON_EACH (member, row) {
        const cJSON *type =
            aggregates
                ? aggregate_type(types,
                                 cJSON_GetArrayItem(aggregates,
                                                    (int)g_ascii_strtoll(member->string, NULL, 10)))
                : json_get(types, member->string);
        cJSON *value = type ? value_exact(type, member, &ignored) : NULL;
        json_set(exact, member->string, value ? value : cJSON_Duplicate(member, true));
    }
    return value_line(exact);
}

static bool load_answer(struct record *record, struct read *read)
{
    struct recorded_answer *answer = (struct recorded_answer *)record_answer(record, read);
    const cJSON *aggregates = json_get(record_statement(record, read->op)->resolved, "aggregates");
    sqlite3_stmt *query =
        sql_query(record->sql, "SELECT names, rows FROM answers WHERE read = ?", "i", read->id);
    if (!sql_next(record->sql, query) || !sql_text(query, 1))
        return false;
    g_autoptr(cJSON) names = cJSON_Parse(sql_text(query, 0));
    g_auto(GStrv) lines = g_strsplit(sql_text(query, 1), "\n", -1);
    if ((answer->names = json_to_names(names)))
        names_sort(answer->names);
    answer->lines = names_new();
    for (char **line = lines; *line; line++) {
        char *exact = make_exact(json_get(record->statements->table, "types"), aggregates, *line);
        g_ptr_array_add(answer->lines, exact);
        read->digest.count++;
        read->digest.sum += XXH3_64bits(exact, strlen(exact));
    }
    names_sort(answer->lines);
    return true;
}

/* A table that is created again may count its versions anew. The log tells those of a dropped one
 * by "@" and a number, and what a driver reported during the load can then be either. */
static GPtrArray *list_ambiguous_versions(const struct record *record)
{
    GPtrArray *ambiguous = names_new();
    ARRAY_EACH (struct commit, commit, record->commits) {
        if (strchr(commit->version, '@'))
            g_ptr_array_add(ambiguous, g_strndup(commit->version, strcspn(commit->version, "@")));
    }
    return ambiguous;
}

static void forget_versions(struct record *record, const GPtrArray *ambiguous)
{
    ARRAY_EACH (struct operation, op, record->operations) {
        op->handle = op->handle && names_have(ambiguous, op->handle) ? NULL : op->handle;
        if (op->phase != PHASE_AUDIT && op->version && names_have(ambiguous, op->version))
            op->version = NULL;
    }
    POINTERS_EACH (struct read, read, record->reads) {
        if (read->op->phase != PHASE_AUDIT && read->version && names_have(ambiguous, read->version))
            read->version = NULL;
    }
}

/* A mark names the newest version with files of its own, so the next such one was not there yet. */
static void load_marks(struct record *record, const GPtrArray *ambiguous)
{
    GArray *times = record->statements->commit_times;
    ARRAY_EACH (struct commit_time, time, times)
        time->by_us = NEVER_US;
    sqlite3_stmt *query = sql_query(record->sql,
                                    "SELECT max(begin_us), min(end_us), version FROM log_marks "
                                    "WHERE version IS NOT NULL GROUP BY version",
                                    "");
    while (sql_next(record->sql, query)) {
        int marked = names_have(ambiguous, sql_text(query, 2))
                         ? -1
                         : record_position(record, sql_text(query, 2));
        bool is_later = false;
        ARRAY_EACH (struct commit, commit, marked < 0 ? NULL : record->commits) {
            struct commit_time *time = &g_array_index(times, struct commit_time, commit_at);
            is_later |= (int)commit_at > marked && commit->reachable && !commit->shows &&
                        !commit->is_absent;
            if (is_later)
                time->after_us = MAX(time->after_us, sql_int(query, 0));
            else if ((int)commit_at <= marked)
                time->by_us = MIN(time->by_us, sql_int(query, 1));
        }
    }
}

static bool load_commit_states(struct record *record)
{
    sqlite3_stmt *query =
        sql_query(record->sql, "SELECT position, shows, absent, definition FROM commit_states", "");
    while (sql_next(record->sql, query)) {
        if (sql_int(query, 0) < 0 || sql_int(query, 0) >= record->commits->len)
            return false;
        struct commit *commit = &g_array_index(record->commits, struct commit, sql_int(query, 0));
        cJSON *definition = cJSON_Parse(sql_text(query, 3));
        cJSON_AddItemToArray(record->statements->definitions, definition);
        commit->shows = record_keep(record, query, 1);
        commit->is_absent = sql_int(query, 2) == 1;
        commit->definition = definition;
        if (sql_text(query, 3) &&
            !fits(definition, SHAPE_OF(.type = SHAPE_OBJECT, .members = table_members)))
            return false;
    }
    return true;
}

static GArray *new_zeros(guint size, guint count)
{
    return g_array_set_size(g_array_new(FALSE, TRUE, size), count);
}

bool statement_record_load(struct record *record, struct error *error)
{
    if (!json_get(json_get(record->plan, "scenario"), "table"))
        return true;
    record->statements = g_new0(struct statement_record, 1);
    record->statements->statements =
        new_zeros(sizeof(struct recorded_statement), record->operations->len);
    record->statements->answers = new_zeros(sizeof(struct recorded_answer), record->reads->len);
    record->statements->commit_times = new_zeros(sizeof(struct commit_time), record->commits->len);
    record->statements->definitions = cJSON_CreateArray();
    if (!load_table(record))
        return record_damaged(error, "facts");
    ARRAY_EACH (struct operation, op, record->operations) {
        if (!load_statement(record, op))
            return record_damaged(error, "statements");
    }
    POINTERS_EACH (struct read, read, record->reads) {
        if (!load_answer(record, read))
            return record_damaged(error, "answers");
    }
    if (!load_commit_states(record))
        return record_damaged(error, "commit_states");
    g_autoptr(GPtrArray) ambiguous = list_ambiguous_versions(record);
    forget_versions(record, ambiguous);
    load_marks(record, ambiguous);
    return true;
}

void statement_record_free(struct statement_record *statements)
{
    if (!statements)
        return;
    ARRAY_EACH (struct recorded_statement, statement, statements->statements) {
        cJSON_Delete(statement->spelled);
        cJSON_Delete(statement->resolved);
    }
    ARRAY_EACH (struct recorded_answer, answer, statements->answers) {
        g_clear_pointer(&answer->names, g_ptr_array_unref);
        g_clear_pointer(&answer->lines, g_ptr_array_unref);
    }
    g_array_unref(statements->statements);
    g_array_unref(statements->answers);
    g_array_unref(statements->commit_times);
    cJSON_Delete(statements->table);
    cJSON_Delete(statements->definitions);
    g_free(statements);
}
