#include "history/history.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/names.h"
#include "history/last_read.h"
#include "history/record.h"
#include "model/row.h"

#include <stdio.h>

struct history {
    struct sql *sql;
    char *path;
    int64_t origin_us;
    bool in_transaction;
    GHashTable *last_reads; /* actor -> struct last_read */
    int64_t read_count;
};

struct sql *history_writing(struct history *history)
{
    if (!history->in_transaction)
        sql_script(history->sql, "BEGIN");
    history->in_transaction = true;
    return history->sql;
}

int64_t history_now_us(const struct history *history)
{
    return clock_now_us() - history->origin_us;
}

static struct history *open_with(const char *path, int flags, struct error *error)
{
    struct sql *sql = sql_open(path, SQLITE_OPEN_READWRITE | flags, error);
    if (!sql)
        return NULL;
    struct history *history = g_new0(struct history, 1);
    history->sql = sql;
    history->path = g_strdup(path);
    history->origin_us = clock_now_us();
    history->last_reads =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)last_read_free);
    /* A read-only reader can recover a write-ahead log after a kill, but not a rollback journal.
     * Nothing here has to outlive a power cut, so commits do not wait for the disk. */
    sql_script(sql, "PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL");
    return history;
}

struct history *history_open(const char *path, struct error *error)
{
    return open_with(path, 0, error);
}

bool history_flush(struct history *history, struct error *error)
{
    if (history->in_transaction)
        sql_script(history->sql, "COMMIT");
    history->in_transaction = false;
    return sql_check(history->sql, error);
}

struct record *history_record_of(struct history *history, int sink, struct error *error)
{
    return history_flush(history, error) ? record_open_sink(history->path, sink, error) : NULL;
}

struct record *history_record(struct history *history, struct error *error)
{
    return history_record_of(history, 0, error);
}

void history_close(struct history *history)
{
    if (!history)
        return;
    sql_close(history->sql);
    g_hash_table_unref(history->last_reads);
    g_free(history->path);
    g_free(history);
}

static bool write_plan(const char *path, const cJSON *plan, struct error *error)
{
    struct history *history = open_with(path, SQLITE_OPEN_CREATE, error);
    if (!history)
        return false;
    g_autofree char *text = cJSON_PrintUnformatted(plan);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             HISTORY_APPLICATION_ID, HISTORY_FORMAT);
    sql_script(history_writing(history), stamp);
    sql_script(history_writing(history), history_schema);
    sql_script(history_writing(history), history_upkeep_schema);
    if (json_get(json_get(plan, "scenario"), "stream"))
        sql_script(history_writing(history), history_stream_schema);
    if (json_get(json_get(json_get(plan, "scenario"), "stream"), "layers"))
        sql_script(history_writing(history), history_layers_schema);
    if (json_get(plan, "tables"))
        sql_script(history_writing(history), history_declared_schema);
    if (json_get(json_get(plan, "scenario"), "table"))
        sql_script(history_writing(history), history_statements_schema);
    history_fact(history, "plan", text);
    history_fact(history, "lakequake", LAKEQUAKE_VERSION);
    bool ok = history_flush(history, error);
    sql_script(history->sql, "PRAGMA wal_checkpoint(TRUNCATE)");
    ok = ok && sql_check(history->sql, error);
    history_close(history);
    return ok;
}

bool history_create(const char *path, const cJSON *plan, struct error *error)
{
    g_autofree char *draft = g_strconcat(path, ".new", NULL);
    return write_plan(draft, plan, error) &&
           (rename(draft, path) == 0 || error_errno(error, "cannot create %s", path));
}

bool history_stamp(const char *path, const cJSON *labels, struct error *error)
{
    struct history *history = history_open(path, error);
    if (!history)
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *began = g_date_time_format(now, "%Y-%m-%dT%H:%M:%SZ");
    g_autofree char *text = json_first(labels) ? cJSON_PrintUnformatted(labels) : NULL;
    history_fact(history, "began", began);
    if (text)
        history_fact(history, "labels", text);
    bool ok = history_flush(history, error);
    history_close(history);
    return ok;
}

bool history_seal(const char *path, const struct error *ending, struct error *error)
{
    static const char *const endings[] = {
        [ERROR_NONE] = "complete",           [ERROR_INPUT] = "error",
        [ERROR_HARNESS] = "error",           [ERROR_UNSUPPORTED] = "unsupported",
        [ERROR_INTERRUPTED] = "interrupted",
    };
    struct history *history = history_open(path, error);
    if (!history)
        return false;
    history_fact(history, "ending", endings[ending->kind]);
    if (ending->kind != ERROR_NONE)
        history_fact(history, "message", ending->message);
    bool ok = history_flush(history, error);
    /* Fails only while someone else has the file open, and then the log simply stays. The change
     * writes one page, so it needs no journal that a kill could leave behind. */
    sql_script(history->sql, "PRAGMA journal_mode = MEMORY");
    history_close(history);
    return ok;
}

void history_fact(struct history *history, const char *name, const char *value)
{
    sql_run(history_writing(history), "REPLACE INTO facts VALUES (?, ?)", "tt", name, value);
}

void history_versions(struct history *history, const cJSON *versions)
{
    JSON_EACH (entry, versions)
        sql_run(history_writing(history), "REPLACE INTO versions VALUES (?, ?)", "tt",
                entry->string, entry->valuestring);
}

void history_event(struct history *history, const char *node, const char *what)
{
    sql_run(history_writing(history), "INSERT INTO events VALUES (?, ?, ?)", "itt",
            history_now_us(history), node, what);
}

void history_invoke(struct history *history, int64_t op, const char *actor, enum op_kind kind,
                    enum phase phase, const GArray *keys)
{
    sql_run(history_writing(history),
            "INSERT INTO operations (id, actor, kind, phase, begin_us) VALUES (?, ?, ?, ?, ?)",
            "ittti", op, actor, op_name(kind), phase_names[phase], history_now_us(history));
    if (kind == OP_CHANGES)
        sql_script(history->sql, history_feed_schema);
    ARRAY_EACH (int64_t, key, keys)
        sql_run(history->sql, "INSERT INTO operation_keys VALUES (?, ?)", "ii", op, *key);
}

static struct row parse_checked(const char *line)
{
    struct row row;
    bool parsed = row_parse(line, &row);
    g_assert(parsed);
    return row;
}

void history_write(struct history *history, int64_t op, const char *handle, const GPtrArray *lines)
{
    sql_run(history_writing(history), "UPDATE operations SET handle = ? WHERE id = ?", "ti", handle,
            op);
    POINTERS_EACH (char, line, lines) {
        struct row row = parse_checked(line);
        sql_run(history->sql, "INSERT INTO operation_rows VALUES (?, ?, ?, ?, ?)", "iiiit",
                row.write_id, op, row.key, row.prev, row.payload);
    }
}

void history_target(struct history *history, int64_t op, const char *version)
{
    sql_run(history_writing(history), "INSERT INTO operation_targets VALUES (?, ?)", "it", op,
            version);
}

void history_sibling_read(struct history *history, int64_t op)
{
    sql_script(history_writing(history),
               "CREATE TABLE IF NOT EXISTS sibling_reads (operation INTEGER PRIMARY KEY)");
    sql_run(history->sql, "INSERT INTO sibling_reads VALUES (?)", "i", op);
}

void history_begin_read(struct history *history, int64_t op, const char *actor,
                        enum read_scope scope, const char *version)
{
    sql_run(history_writing(history), "INSERT INTO reads VALUES (?, ?, ?, ?, ?, ?)", "iittti",
            ++history->read_count, op, actor, read_scope_names[scope], version,
            history_now_us(history));
}

void history_read_change(struct history *history, const char *line, int64_t copies)
{
    struct row row = parse_checked(line);
    sql_run(history->sql, "INSERT INTO read_changes VALUES (?, ?, ?, ?, ?, ?)", "iiiiti",
            history->read_count, row.key, row.write_id, row.prev, row.payload, copies);
}

static void on_change(void *history, const char *line, int64_t copies)
{
    history_read_change(history, line, copies);
}

void history_read(struct history *history, int64_t op, const char *actor, enum read_scope scope,
                  const char *version, const GPtrArray *lines)
{
    struct last_read *last = g_hash_table_lookup(history->last_reads, actor);
    if (!last)
        g_hash_table_insert(history->last_reads, g_strdup(actor), last = last_read_new());
    history_begin_read(history, op, actor, scope, version);
    last_read_replace(last, lines, on_change, history);
}

void history_feed(struct history *history, int64_t op, const char *after, const GPtrArray *lines)
{
    sql_run(history_writing(history), "INSERT INTO feed_reads VALUES (?, ?)", "it", op, after);
    POINTERS_EACH (char, line, lines) {
        struct row row = parse_checked(line + 1);
        sql_run(history->sql, "INSERT INTO feed_rows VALUES (?, ?, ?, ?, ?, ?)", "iiiiti", op,
                row.key, row.write_id, row.prev, row.payload, (int64_t)(*line == '+' ? 1 : -1));
    }
}

void history_complete(struct history *history, int64_t op, const struct op_ending *ending)
{
    sql_run(history_writing(history),
            "UPDATE operations SET end_us = ?, outcome = ?, version = ?, error = ?,"
            " unexplained = ? WHERE id = ?",
            "itttii", history_now_us(history), outcome_names[ending->outcome], ending->version,
            ending->error, (int64_t)ending->unexplained, op);
}

/* An inspector that does not list files says nothing about whether a commit is empty. */
static bool is_empty(const cJSON *entry)
{
    const cJSON *added = json_get(entry, "added");
    const cJSON *removed = json_get(entry, "removed");
    return added && removed && !json_first(added) && !json_first(removed);
}

static void add_notes(struct history *history, int64_t position, const cJSON *entry)
{
    gint64 at_ms = 0;
    int64_t at_us = ROW_NULL;
    if (json_text(entry, "at_ms") &&
        g_ascii_string_to_signed(json_text(entry, "at_ms"), 10, 0, INT64_MAX / 1000, &at_ms, NULL))
        at_us = history_now_us(history) - (g_get_real_time() - at_ms * 1000);
    sql_run(history->sql, "INSERT INTO commit_notes VALUES (?, ?, ?, ?, ?, ?)", "iiiiit", position,
            at_us, json_int_or(entry, "files", ROW_NULL), json_int_or(entry, "versions", ROW_NULL),
            (int64_t)json_bool(entry, "rewrites"), json_text(entry, "restores"));
}

static void add_checkpoint(struct history *history, int64_t position, const char *checkpoint)
{
    sql_script(history->sql, "CREATE TABLE IF NOT EXISTS commit_checkpoints"
                             " (position INTEGER PRIMARY KEY, checkpoint TEXT NOT NULL)");
    sql_run(history->sql, "INSERT INTO commit_checkpoints VALUES (?, ?)", "it", position,
            checkpoint);
}

static void add_lineage(struct history *history, int64_t position, const cJSON *lineage)
{
    sql_script(history->sql, history_lineage_schema);
    sql_run(history->sql, "INSERT INTO row_id_listings VALUES (?)", "i", position);
    JSON_EACH (file, json_get(lineage, "vectors"))
        sql_run(history->sql, "INSERT INTO deletion_vectors VALUES (?, ?)", "it", position,
                file->valuestring);
    JSON_EACH (group, json_get(lineage, "changes")) {
        JSON_EACH (row, json_get(group, "rows"))
            sql_run(history->sql, "INSERT INTO row_ids VALUES (?, ?, ?, ?, ?, ?)", "iitttt",
                    position, json_bool(group, "added") ? INT64_C(1) : INT64_C(-1),
                    json_text(row, "id"), json_text(row, "key"), json_text(row, "write_id"),
                    json_text(group, "path"));
    }
}

void history_commit(struct history *history, int64_t position, const cJSON *entry)
{
    gint64 op = ROW_NULL;
    if (json_text(entry, "operation"))
        g_ascii_string_to_signed(json_text(entry, "operation"), 10, 0, INT64_MAX, &op, NULL);
    sql_run(history_writing(history), "INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?)", "ittiii",
            position, json_text(entry, "version"), json_text(entry, "parent"), (int64_t)op,
            (int64_t)json_bool(entry, "retained"), (int64_t)is_empty(entry));
    add_notes(history, position, entry);
    if (json_text(entry, "checkpoint"))
        add_checkpoint(history, position, json_text(entry, "checkpoint"));
    if (json_get(entry, "lineage"))
        add_lineage(history, position, json_get(entry, "lineage"));
    if (cJSON_IsFalse(json_get(entry, "reachable")))
        sql_run(history->sql, "INSERT INTO unreachable_commits VALUES (?)", "i", position);
    g_autofree char *definition = cJSON_PrintUnformatted(json_get(entry, "table"));
    if (json_text(entry, "shows") || json_bool(entry, "absent") || definition)
        sql_run(history->sql, "INSERT INTO commit_states VALUES (?, ?, ?, ?)", "itit", position,
                json_text(entry, "shows"), (int64_t)json_bool(entry, "absent"), definition);
    JSON_EACH (part, json_get(entry, "parts"))
        sql_run(history->sql, "INSERT INTO commit_parts VALUES (?, ?)", "it", position,
                part->valuestring);
    for (const char *const *change = NAMES("added", "removed"); *change; change++) {
        JSON_EACH (file, json_get(entry, *change))
            sql_run(history->sql, "INSERT INTO commit_files VALUES (?, ?, ?)", "itt", position,
                    *change, file->valuestring);
    }
    JSON_EACH (file, json_get(entry, "damaged"))
        sql_run(history->sql, "INSERT INTO damaged_files VALUES (?, ?, ?, ?)", "ittt", position,
                json_text(file, "path"), json_text(file, "expected_bytes"),
                json_text(file, "actual_bytes"));
}

void history_request(struct history *history, const cJSON *request)
{
    sql_run(history_writing(history), "INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "itttttiiit", json_int(request, "id"), json_text(request, "client"),
            json_text(request, "service"), json_text(request, "step"), json_text(request, "method"),
            json_text(request, "target"), json_int(request, "begin_us") - history->origin_us,
            json_int(request, "end_us") - history->origin_us,
            json_int_or(request, "status", ROW_NULL), json_text(request, "ending"));
}

void history_fault_skipped(struct history *history, int fault, const char *reason)
{
    sql_run(history_writing(history), "INSERT INTO faults (id, skipped) VALUES (?, ?)", "it",
            (int64_t)fault, reason);
}

void history_fault_began(struct history *history, int fault)
{
    sql_run(history_writing(history), "INSERT INTO faults (id, begin_us) VALUES (?, ?)", "ii",
            (int64_t)fault, history_now_us(history));
}

void history_fault_hits(struct history *history, int fault, int64_t hits)
{
    sql_run(history_writing(history), "UPDATE faults SET hits = ? WHERE id = ?", "ii", hits,
            (int64_t)fault);
}

void history_fault_ended(struct history *history, int fault)
{
    sql_run(history_writing(history), "UPDATE faults SET end_us = ? WHERE id = ?", "ii",
            history_now_us(history), (int64_t)fault);
}

void history_hit(struct history *history, int fault, const char *node, const char *step,
                 int64_t request)
{
    sql_run(history_writing(history), "INSERT INTO fault_hits VALUES (?, ?, ?, ?, ?)", "iitti",
            (int64_t)fault, history_now_us(history), node, step, step ? request : ROW_NULL);
}
