#include "history/stream_history.h"

#include "base/each.h"
#include "base/names.h"
#include "history/sql.h"
#include "model/row.h"

void stream_history_batch(struct history *history, int64_t op, int partition,
                          const GPtrArray *records, bool with_keys)
{
    struct sql *sql = history_writing(history);
    sql_run(sql, "INSERT INTO batches VALUES (?, ?, ?, 0)", "iii", op, (int64_t)partition,
            (int64_t)records->len);
    for (guint i = 0; with_keys && i < records->len; i++) {
        const char *record = records->pdata[i];
        struct row row;
        bool parsed = row_parse(record + 1, &row);
        g_assert(parsed);
        sql_run(sql, "INSERT INTO records VALUES (?, ?, ?, 0)", "iii", row.write_id, row.key,
                (int64_t)(*record == '-'));
    }
}

void stream_history_declared_batch(struct history *history, const struct traced_batch *batch)
{
    struct sql *sql = history_writing(history);
    for (int64_t sink = 0; sink < batch->sinks->len; sink++) {
        const GPtrArray *rows = batch->sinks->pdata[sink];
        sql_run(sql, "INSERT INTO batches VALUES (?, ?, ?, ?)", "iiii", batch->op,
                (int64_t)batch->partition, (int64_t)rows->len, sink);
        POINTERS_EACH (struct traced_row, row, rows) {
            sql_run(sql, "INSERT INTO records VALUES (?, ?, 0, ?)", "iii", row->id, row->key, sink);
            sql_run(sql, "INSERT INTO declared_rows VALUES (?, ?, ?, ?)", "iiit", sink, row->id,
                    row->record, row->line);
        }
    }
}

void stream_history_generated_batch(struct history *history, const struct generated_batch *batch)
{
    struct sql *sql = history_writing(history);
    sql_run(sql, "INSERT INTO batches VALUES (?, ?, ?, 0)", "iii", batch->op,
            (int64_t)batch->partition, (int64_t)batch->records->len);
    POINTERS_EACH (struct source_record, record, batch->records)
        sql_run(sql, "INSERT INTO source_records VALUES (?, ?, ?, ?)", "iiit", record->id,
                (int64_t)record->source, (int64_t)record->removes, record->row);
}

void stream_history_sink_row(struct history *history, int sink, int64_t id, const char *row,
                             int64_t copy)
{
    sql_run(history_writing(history), "INSERT INTO sink_rows VALUES (?, ?, ?, ?)", "iiti",
            (int64_t)sink, id, row, copy);
}

void stream_history_reference_run(struct history *history, int run, const char *error)
{
    sql_run(history_writing(history), "INSERT INTO reference_runs VALUES (?, ?)", "it",
            (int64_t)run, error);
}

void stream_history_reference_row(struct history *history, int run, int sink, const char *row)
{
    sql_run(history_writing(history), "INSERT INTO reference_rows VALUES (?, ?, ?)", "iit",
            (int64_t)run, (int64_t)sink, row);
}

void stream_history_source(struct history *history, int sink, int partition, int64_t first,
                           int64_t count)
{
    sql_run(history_writing(history), "INSERT INTO source_runs VALUES (?, ?, ?, ?)", "iiii",
            (int64_t)partition, first, count, (int64_t)sink);
}

void stream_history_source_stray(struct history *history, int partition, int64_t write_id,
                                 const char *record)
{
    struct sql *sql = history_writing(history);
    sql_script(sql, "CREATE TABLE IF NOT EXISTS source_strays (lane INT NOT NULL, write_id INT,"
                    " record TEXT NOT NULL)");
    sql_run(sql, "INSERT INTO source_strays VALUES (?, ?, ?)", "iit", (int64_t)partition, write_id,
            record);
}

void stream_history_sighting(struct history *history, int64_t op, int sink, const char *version)
{
    if (sink == 0)
        sql_run(history_writing(history), "INSERT INTO sightings VALUES (?, ?, ?)", "iit", op,
                history_now_us(history), version);
    else
        sql_run(history_writing(history), "INSERT INTO sink_sightings VALUES (?, ?, ?, ?)", "iiti",
                op, history_now_us(history), version, (int64_t)sink);
}

void stream_history_query(struct history *history, int64_t op,
                          const struct stream_history_answer *answer)
{
    struct sql *sql = history_writing(history);
    bool is_filter = answer->shape == QUERY_FILTER;
    g_autofree char *values = json_join(answer->values);
    sql_run(sql, "INSERT INTO queries VALUES (?, ?, ?, ?, ?, ?, ?, ?)", "itiitiii", op,
            query_shape_names[answer->shape], is_filter ? answer->first : ROW_NULL,
            is_filter ? answer->last : ROW_NULL, values, answer->strays,
            (int64_t)answer->stray_hash, (int64_t)answer->sink);
    g_autoptr(GArray) runs = tally_runs(answer->rows);
    ARRAY_EACH (struct run, run, runs)
        sql_run(sql, "INSERT INTO query_runs VALUES (?, ?, ?, ?)", "iiii", op, run->first,
                run->count, run->copies);
    ARRAY_EACH (struct stray, stray, answer->samples)
        sql_run(sql, "INSERT INTO query_strays VALUES (?, ?, ?, ?, ?)", "iittt", op,
                stray->write_id, stray->field, stray->seen, stray->written);
}

void stream_history_operation_sink(struct history *history, int64_t op, int sink)
{
    sql_run(history_writing(history), "INSERT INTO operation_sinks VALUES (?, ?)", "ii", op,
            (int64_t)sink);
}

void stream_history_job_state(struct history *history, int job, const cJSON *status)
{
    sql_run(history_writing(history), "INSERT INTO job_states VALUES (?, ?, ?, ?, ?, ?)", "iittit",
            history_now_us(history), (int64_t)job, json_text(status, "state"),
            json_text(status, "attempt"), json_int(status, "aborted"),
            json_text(status, "exception"));
}

void stream_history_layer_sighting(struct history *history, guint layer, int64_t write_id)
{
    sql_run(history_writing(history), "INSERT INTO layer_sightings VALUES (?, ?, ?)", "iii",
            (int64_t)layer, history_now_us(history), write_id);
}

void stream_history_layer_read(struct history *history, guint layer, const char *engine,
                               const char *error, const GPtrArray *lines)
{
    g_autofree char *rows = g_strjoinv("\n", (char **)names_of(lines));
    sql_run(history_writing(history), "INSERT INTO layer_reads VALUES (?, ?, ?, ?)", "ittt",
            (int64_t)layer, engine, error, rows);
}
