#include "spec/plan/size.h"

#include "base/each.h"

#include <inttypes.h>
#include <string.h>

enum {
    STREAM_ROW_LIMIT = 10000000,
    READER_ROW_LIMIT = 10000000, /* each reader of a table holds its last read */
    TRACED_ROW_LIMIT = 200000,   /* layers and declared tables are computed from all rows */
    DECLARED_VALUE_LIMIT = 20000000,
    PLANS_LIMIT_MB = 2048,
    ALLOCATION_BYTES = 16, /* what the allocator adds */
};

int64_t size_rows_of(const struct plan_op *op)
{
    return op->rows + op->keys.count;
}

static bool check(int64_t count, int limit, const char *what, const char *remedy,
                  struct error *error)
{
    return count <= limit ||
           error_input(error, "%s: at least %" PRId64 ", which is over the limit of %d; lower %s",
                       what, count, limit, remedy);
}

/* Each field of a struct has a colon, and counts as a column. */
static int64_t count_columns(const cJSON *table)
{
    int64_t count = 0;
    JSON_EACH (column, json_get(table, "columns")) {
        count++;
        for (const char *letter = json_text(column, "type"); letter && *letter; letter++)
            count += *letter == ':';
    }
    return count;
}

static int64_t count_declared_columns(const cJSON *tables)
{
    int64_t source = count_columns(json_get(tables, "source"));
    int64_t columns = source;
    JSON_EACH (each, json_get(tables, "sources"))
        columns += count_columns(each);
    JSON_EACH (sink, json_get(tables, "sinks"))
        columns += json_get(sink, "columns") ? count_columns(sink) : source;
    return columns;
}

static const char load[] = "workload.operations or workload.rows";

bool size_check_case(const struct plan *plan, struct error *error)
{
    const struct scenario_stream *stream = plan->stream;
    const cJSON *tables = json_get(plan->json, "tables");
    int64_t rows = 0;
    ARRAY_EACH (struct plan_op, op, plan->ops)
        rows += size_rows_of(op);
    if (!stream)
        return check(rows, SIZE_TABLE_ROW_LIMIT, "rows that the case writes", load, error) &&
               check(rows * plan->scenario.actors.readers, READER_ROW_LIMIT,
                     "rows that the case writes, times its readers", "actors.readers", error);
    int64_t preloaded = stream->preload * stream->topics * stream->partitions;
    return check(rows + preloaded, STREAM_ROW_LIMIT, "records of the stream", load, error) &&
           check(tables || stream->layers ? rows : 0, TRACED_ROW_LIMIT,
                 "records of a stream with layers or declared tables", load, error) &&
           check(rows * count_declared_columns(tables), DECLARED_VALUE_LIMIT,
                 "records, times the columns of all declared tables", load, error);
}

bool size_check_traced(const struct scenario_workload *workload, struct error *error)
{
    return check(workload->operations * workload->rows, TRACED_ROW_LIMIT,
                 "workload.operations times workload.rows", "one of them", error);
}

static int64_t text_bytes(const char *text)
{
    return text ? (int64_t)strlen(text) + ALLOCATION_BYTES : 0;
}

int64_t size_in_memory_bytes(const cJSON *json)
{
    int64_t bytes = (int64_t)sizeof *json + ALLOCATION_BYTES + text_bytes(json->string) +
                    text_bytes(json->valuestring);
    JSON_EACH (item, json)
        bytes += size_in_memory_bytes(item);
    return bytes;
}

bool size_check_plans(int64_t bytes, struct error *error)
{
    return check(bytes >> 20, PLANS_LIMIT_MB, "MiB of memory for the plans of all cases",
                 "the number of cases, or their operations", error);
}
