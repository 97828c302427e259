/* Fills a record with one scan of each table. The file may be damaged in any way. */
#include "base/each.h"
#include "base/names.h"
#include "history/record.h"
#include "history/sink_logs.h"
#include "history/statement_record.h"
#include "spec/plan/plan.h"

enum { COPIES_LIMIT = 1000000 };

static int64_t pragma(struct record *record, const char *statement)
{
    sqlite3_stmt *query = sql_query(record->sql, statement, "");
    return sql_next(record->sql, query) ? sql_int(query, 0) : 0;
}

static bool load_plan(struct record *record, struct error *error)
{
    if (pragma(record, "PRAGMA application_id") != HISTORY_APPLICATION_ID)
        return error_input(error, "not a lakequake history");
    record->format = pragma(record, "PRAGMA user_version");
    if (!json_check_version("history format", record->format, HISTORY_FORMAT, error))
        return false;
    sqlite3_stmt *query = sql_query(record->sql, "SELECT coalesce(name, ''), value FROM facts", "");
    while (sql_next(record->sql, query))
        json_set_text(record->facts, sql_text(query, 0), sql_text(query, 1));
    const cJSON *plan = record->plan = cJSON_Parse(json_text(record->facts, "plan"));
    if (!json_check_version("plan format", json_int(plan, "format"), PLAN_FORMAT, error))
        return false;
    return (json_text(plan, "name") && json_text(plan, "seed") && json_text(plan, "stack_name")) ||
           record_damaged(error, "facts");
}

static bool load_operations(struct record *record, struct error *error)
{
    sqlite3_stmt *query =
        sql_query(record->sql,
                  "SELECT id, actor, kind, phase, begin_us, end_us, coalesce(outcome, 'unknown'),"
                  " handle, version, unexplained FROM operations ORDER BY id",
                  "");
    while (sql_next(record->sql, query)) {
        int kind = op_find(sql_text(query, 2));
        int phase = names_find(phase_names, sql_text(query, 3));
        int outcome = names_find(outcome_names, sql_text(query, 6));
        if (kind < 0 || phase < 0 || outcome < 0 || !sql_text(query, 1))
            return record_damaged(error, "operations");
        struct operation op = {
            .index = (int)record->operations->len,
            .id = sql_int(query, 0),
            .actor = record_keep(record, query, 1),
            .role = role_parse_client(sql_text(query, 1)).role,
            .kind = kind,
            .phase = phase,
            .begin_us = sql_int(query, 4),
            .end_us = record_time(query, 5),
            .outcome = outcome,
            .handle = record_keep(record, query, 7),
            .version = record_keep(record, query, 8),
            .unexplained = sql_int(query, 9) == 1,
        };
        record->has_feed |= kind == OP_CHANGES;
        g_array_append_val(record->operations, op);
    }
    if (!sql_has_table(record->sql, "sibling_reads"))
        return true;
    query = sql_query(record->sql, "SELECT operation FROM sibling_reads", "");
    while (sql_next(record->sql, query)) {
        const struct operation *op = record_operation(record, sql_int(query, 0));
        if (op)
            g_array_index(record->operations, struct operation, op->index).of_sibling = true;
    }
    return true;
}

static bool load_reads(struct record *record, struct error *error)
{
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT id, operation, scope, version, end_us FROM reads ORDER BY id", "");
    while (sql_next(record->sql, query)) {
        struct read read = {sql_int(query, 0), record_operation(record, sql_int(query, 1))};
        int scope = names_find(read_scope_names, sql_text(query, 2));
        if (!read.op || scope < 0 || read.id != record->reads->len + 1)
            return record_damaged(error, "reads");
        read.scope = scope;
        read.version = record_keep(record, query, 3);
        read.end_us = sql_int(query, 4);
        g_ptr_array_add(record->reads, g_memdup2(&read, sizeof read));
    }
    return true;
}

/* Each read's digest is that of its actor's previous read, plus its changes. */
static bool load_digests(struct record *record, struct error *error)
{
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT key, write_id, prev, payload, copies, read FROM read_changes", "");
    while (sql_next(record->sql, query)) {
        struct trace row = trace_from(query);
        int64_t copies = sql_int(query, 4);
        int64_t id = sql_int(query, 5);
        if (id < 1 || id > record->reads->len || copies < -COPIES_LIMIT || copies > COPIES_LIMIT)
            return record_damaged(error, "read_changes");
        digest_add(&((struct read *)record->reads->pdata[id - 1])->digest, &row, copies);
    }
    g_autoptr(GHashTable) latest = g_hash_table_new(NULL, NULL);
    POINTERS_EACH (struct read, read, record->reads) {
        if ((read->previous = g_hash_table_lookup(latest, read->op->actor))) {
            read->digest.count += read->previous->digest.count;
            read->digest.sum += read->previous->digest.sum;
        }
        g_hash_table_insert(latest, (char *)read->op->actor, read);
    }
    return true;
}

static bool load_log(struct record *record, struct error *error)
{
    sqlite3_stmt *query = sql_query(record->sql,
                                    "SELECT version, parent, operation, retained, empty, position"
                                    " FROM commits ORDER BY position",
                                    "");
    while (sql_next(record->sql, query)) {
        struct commit commit = {
            record_keep(record, query, 0), record_keep(record, query, 1), sql_int(query, 2),
            sql_int(query, 3) == 1,        sql_int(query, 4) == 1,        .reachable = true};
        if (!commit.version || sql_int(query, 5) != record->commits->len)
            return record_damaged(error, "commits");
        commit.last_position = (int)record->commits->len;
        g_array_append_val(record->commits, commit);
        g_hash_table_insert(record->positions, (char *)commit.version,
                            GINT_TO_POINTER(record->commits->len));
    }
    query = sql_query(record->sql, "SELECT version, position FROM commit_parts", "");
    while (sql_next(record->sql, query)) {
        int64_t position = sql_int(query, 1);
        if (!sql_text(query, 0) || position < 0 || position >= record->commits->len)
            return record_damaged(error, "commit_parts");
        g_hash_table_insert(record->parts, (char *)record_keep(record, query, 0),
                            GINT_TO_POINTER(position + 1));
    }
    return true;
}

static bool load_unreachable(struct record *record, struct error *error)
{
    if (!sql_has_table(record->sql, "unreachable_commits"))
        return true;
    sqlite3_stmt *query = sql_query(record->sql, "SELECT position FROM unreachable_commits", "");
    while (sql_next(record->sql, query)) {
        if (sql_int(query, 0) < 0 || sql_int(query, 0) >= record->commits->len)
            return record_damaged(error, "unreachable_commits");
        g_array_index(record->commits, struct commit, sql_int(query, 0)).reachable = false;
    }
    return true;
}

static bool load_upkeep(struct record *record, struct error *error)
{
    record->has_upkeep = sql_has_table(record->sql, "commit_notes");
    if (!record->has_upkeep)
        return true;
    sqlite3_stmt *query = sql_query(
        record->sql, "SELECT position, rewrites, restores FROM commit_notes ORDER BY position", "");
    while (sql_next(record->sql, query)) {
        if (sql_int(query, 0) < 0 || sql_int(query, 0) >= record->commits->len)
            return record_damaged(error, "commit_notes");
        struct commit *commit = &g_array_index(record->commits, struct commit, sql_int(query, 0));
        commit->rewrites = sql_int(query, 1) == 1;
        commit->restores = record_keep(record, query, 2);
        int restored = record_position(record, commit->restores);
        if (restored >= 0 && restored < sql_int(query, 0))
            g_array_index(record->commits, struct commit, restored).last_position =
                (int)sql_int(query, 0);
    }
    query = sql_query(record->sql, "SELECT operation, version FROM operation_targets", "");
    while (sql_next(record->sql, query)) {
        const struct operation *op = record_operation(record, sql_int(query, 0));
        if (!op)
            return record_damaged(error, "operation_targets");
        g_hash_table_insert(record->targets, (void *)op, (char *)record_keep(record, query, 1));
    }
    return true;
}

static bool load_faults(struct record *record, struct error *error)
{
    JSON_EACH (planned, json_get(record->plan, "faults")) {
        struct recorded_fault fault = {planned, NEVER_US, NEVER_US};
        if (!json_text(planned, "family") || !json_text(planned, "name"))
            return record_damaged(error, "facts");
        sqlite3_stmt *query = sql_query(
            record->sql, "SELECT begin_us, end_us, hits, skipped FROM faults WHERE id = ?", "i",
            (int64_t)record->faults->len);
        if (sql_next(record->sql, query))
            fault = (struct recorded_fault){planned, record_time(query, 0), record_time(query, 1),
                                            sql_int(query, 2), record_keep(record, query, 3)};
        g_array_append_val(record->faults, fault);
    }
    return true;
}

static bool load(struct record *record, const char *path, struct error *error)
{
    sql_script(record->sql, "BEGIN"); /* one snapshot, even of a case that is still running */
    bool ok = load_plan(record, error) && sink_logs_narrow(record) &&
              load_operations(record, error) && record_load_rows(record, error) &&
              load_reads(record, error) && load_digests(record, error) && load_log(record, error) &&
              load_unreachable(record, error) && load_upkeep(record, error) &&
              load_faults(record, error) && statement_record_load(record, error);
    return sql_check(record->sql, error) && (ok || error_prefix(error, "%s", path));
}

struct record *record_open_sink(const char *path, int sink, struct error *error)
{
    g_autoptr(record_t) record = g_new(struct record, 1);
    *record = (struct record){
        .sql = sql_open(path, SQLITE_OPEN_READONLY, error),
        .path = g_strdup(path),
        .sink = sink,
        .facts = cJSON_CreateObject(),
        .reads = g_ptr_array_new_with_free_func(g_free),
        .commits = g_array_new(FALSE, FALSE, sizeof(struct commit)),
        .faults = g_array_new(FALSE, FALSE, sizeof(struct recorded_fault)),
        .operations = g_array_new(FALSE, FALSE, sizeof(struct operation)),
        .rows = g_array_new(FALSE, FALSE, sizeof(struct trace)),
        .targets = g_hash_table_new(NULL, NULL),
        .copies = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
        .positions = g_hash_table_new(g_str_hash, g_str_equal),
        .parts = g_hash_table_new(g_str_hash, g_str_equal),
        .strings = g_string_chunk_new(4096),
    };
    if (record->sql && load(record, path, error))
        return g_steal_pointer(&record);
    error->kind = ERROR_INPUT;
    return NULL;
}

struct record *record_open(const char *path, struct error *error)
{
    return record_open_sink(path, 0, error);
}

struct record *record_open_case(const char *folder, struct error *error)
{
    g_autofree char *path = g_build_filename(folder, "history.sqlite", NULL);
    return record_open(path, error);
}

void record_close(struct record *record)
{
    if (!record)
        return;
    sql_close(record->sql);
    g_free(record->path);
    statement_record_free(record->statements);
    cJSON_Delete(record->plan);
    cJSON_Delete(record->facts);
    g_array_unref(record->operations);
    g_array_unref(record->rows);
    g_hash_table_unref(record->targets);
    g_ptr_array_unref(record->copies);
    g_hash_table_unref(record->positions);
    g_hash_table_unref(record->parts);
    g_ptr_array_unref(record->reads);
    g_array_unref(record->commits);
    g_array_unref(record->faults);
    g_string_chunk_free(record->strings);
    g_free(record);
}
