#include "history/origins.h"

#include "history/sql.h"

void origins_record_partition(struct history *history, int lane, struct source_partition partition)
{
    struct sql *sql = history_writing(history);
    sql_script(sql, "CREATE TABLE IF NOT EXISTS source_partitions (lane INT NOT NULL,"
                    " topic TEXT NOT NULL, number INT NOT NULL)");
    sql_run(sql, "INSERT INTO source_partitions VALUES (?, ?, ?)", "iti", (int64_t)lane,
            partition.topic, partition.number);
}

void origins_record_place(struct history *history, int64_t first, int64_t count,
                          struct source_place place)
{
    struct sql *sql = history_writing(history);
    sql_script(sql, "CREATE TABLE IF NOT EXISTS source_places (first INT NOT NULL,"
                    " count INT NOT NULL, first_offset INT, transaction_name TEXT)");
    sql_run(sql, "INSERT INTO source_places VALUES (?, ?, ?, ?)", "iiit", first, count,
            place.offset, place.transaction);
}

struct source_partition origins_partition(const struct record *record, int lane)
{
    if (!sql_has_table(record->sql, "source_partitions"))
        return (struct source_partition){NULL};
    sqlite3_stmt *row =
        sql_query(record->sql, "SELECT topic, number FROM source_partitions WHERE lane = ?", "i",
                  (int64_t)lane);
    if (!sql_next(record->sql, row))
        return (struct source_partition){NULL};
    return (struct source_partition){record_keep(record, row, 0), sql_int(row, 1)};
}

GArray *origins_places(const struct record *record, int64_t write_id)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(struct source_place));
    if (!sql_has_table(record->sql, "source_places"))
        return places;
    sqlite3_stmt *rows =
        sql_query(record->sql,
                  "SELECT first_offset + (?1 - first), transaction_name FROM source_places"
                  " WHERE ?1 >= first AND ?1 < first + count ORDER BY rowid",
                  "i", write_id);
    while (sql_next(record->sql, rows)) {
        struct source_place place = {sql_int(rows, 0), record_keep(record, rows, 1)};
        g_array_append_val(places, place);
    }
    return places;
}

const char *origins_checkpoint(struct sql *sql, int64_t position)
{
    if (!sql_has_table(sql, "commit_checkpoints"))
        return NULL;
    sqlite3_stmt *row = sql_query(
        sql, "SELECT checkpoint FROM commit_checkpoints WHERE position = ?", "i", position);
    return sql_next(sql, row) ? sql_text(row, 0) : NULL;
}
