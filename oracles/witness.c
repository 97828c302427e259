#include "oracles/witness.h"

#include "base/each.h"
#include "oracles/signature.h"

#include <inttypes.h>

enum { REQUESTS_PER_OPERATION = 8, ERROR_CHARACTERS = 160 };

struct beat {
    int64_t at_us;
    const char *actor;
    char *text;
};

struct teller {
    const struct inquiry *inquiry;
    cJSON *witness;
    GArray *beats;
};

static void G_GNUC_PRINTF(4, 5)
    tell(struct teller *teller, int64_t at_us, const char *actor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct beat beat = {at_us, actor, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    g_array_append_val(teller->beats, beat);
}

static void name_fault(struct teller *teller, const struct recorded_fault *fault)
{
    g_autofree char *name = g_strdup_printf("%s %s", json_text(fault->planned, "family"),
                                            json_text(fault->planned, "name"));
    cJSON *faults = json_get(teller->witness, "faults");
    if (!json_lists(faults, name))
        json_push_text(faults, name);
}

/* The operation's commit attempts, and any other request of it that a fault hit. */
static void tell_requests(struct teller *teller, const struct operation *op)
{
    const struct record *record = teller->inquiry->record;
    sqlite3_stmt *query = sql_query(
        record->sql,
        "SELECT step, method, target, status, ending, end_us, fault FROM requests"
        " LEFT JOIN (SELECT request, max(fault) AS fault FROM fault_hits GROUP BY request)"
        "   ON request = id"
        " WHERE client = ? AND begin_us BETWEEN ? AND ?"
        "   AND (step = 'commit' OR fault IS NOT NULL) ORDER BY id LIMIT ?",
        "tiii", op->actor, op->begin_us, op->end_us, (int64_t)REQUESTS_PER_OPERATION);
    while (sql_next(record->sql, query)) {
        cJSON *request = json_push_object(json_get(teller->witness, "requests"));
        g_autoptr(GString) text = g_string_new(NULL);
        json_set_text(request, "client", op->actor);
        for (int column = 0; column < 5; column++)
            json_set_text(request, sqlite3_column_name(query, column), sql_text(query, column));
        g_string_printf(text, "%s %s %s: ", sql_text(query, 0), sql_text(query, 1),
                        sql_text(query, 2));
        if (sql_text(query, 3))
            g_string_append_printf(text, "the server said %s", sql_text(query, 3));
        if (!json_is(request, "ending", "delivered"))
            g_string_append_printf(text, "%s%s", sql_text(query, 3) ? "; then " : "",
                                   sql_text(query, 4));
        int64_t index = sql_int(query, 6);
        if (index >= 0 && index < record->faults->len) {
            const struct recorded_fault *fault =
                &g_array_index(record->faults, struct recorded_fault, index);
            g_string_append_printf(text, " [fault: %s]", json_text(fault->planned, "name"));
            name_fault(teller, fault);
        }
        tell(teller, MIN(sql_int(query, 5), op->end_us), op->actor, "%s", text->str);
    }
}

static void tell_weather(struct teller *teller, const struct operation *op)
{
    ARRAY_EACH (struct recorded_fault, fault, teller->inquiry->record->faults) {
        if (!signature_fault_surrounds(fault, op))
            continue;
        g_autofree char *targets = json_join(json_get(fault->planned, "target"));
        name_fault(teller, fault);
        tell(teller, fault->begin_us, "fault", "%s %s on %s", json_text(fault->planned, "family"),
             json_text(fault->planned, "name"), targets);
    }
}

static void tell_ending(struct teller *teller, const struct operation *op)
{
    g_autoptr(GString) text = g_string_new(outcome_names[op->outcome]);
    if (op->error) {
        g_autofree char *line =
            g_strndup(op->error, MIN(strcspn(op->error, "\n"), ERROR_CHARACTERS));
        g_string_append_printf(text, " (%s)", line);
    }
    const char *joint = "; the log has it as version ";
    ARRAY_EACH (struct version, version, teller->inquiry->versions) {
        if (version->op == op) {
            g_string_append_printf(text, "%s%s", joint, version->commit->version);
            joint = " and ";
        }
    }
    if (op_only_reads(op->kind) && op->version)
        g_string_append_printf(text, ", at version %s", op->version);
    tell(teller, op->end_us, op->actor, "%s %" PRId64 " ends %s", op_kind_names[op->kind], op->id,
         text->str);
}

static void tell_operation(struct teller *teller, const struct operation *op)
{
    json_push_int(json_get(teller->witness, "operations"), op->id);
    if (!op_only_reads(op->kind)) {
        tell(teller, op->begin_us, op->actor, "%s %" PRId64 " begins%s%s", op_kind_names[op->kind],
             op->id, op->handle ? " on version " : "", op->handle ? op->handle : "");
        tell_requests(teller, op);
    }
    tell_ending(teller, op);
}

static void add_row_lines(struct teller *teller, sqlite3_stmt *query, const char *key)
{
    cJSON *lines = cJSON_AddArrayToObject(json_get(teller->witness, "rows"), key);
    while (sql_next(teller->inquiry->record->sql, query) && sql_text(query, 3)) {
        struct row row = {sql_int(query, 0), sql_int(query, 1), sql_int(query, 2),
                          sql_text(query, 3)};
        g_autofree char *line = row_format(&row);
        json_push_text(lines, line);
    }
}

static void add_rows(struct teller *teller, const struct trace *row)
{
    struct sql *sql = teller->inquiry->record->sql;
    add_row_lines(teller,
                  sql_query(sql,
                            "SELECT key, write_id, prev, payload FROM operation_rows"
                            " WHERE write_id = ?",
                            "i", row->write_id),
                  "written");
    add_row_lines(teller,
                  sql_query(sql,
                            "SELECT DISTINCT key, write_id, prev, payload FROM read_changes"
                            " WHERE write_id IS ? LIMIT 4",
                            "i", row->write_id),
                  "seen");
}

static int compare_beats(const void *a, const void *b)
{
    const struct beat *left = a;
    const struct beat *right = b;
    return (left->at_us > right->at_us) - (left->at_us < right->at_us);
}

static cJSON *make_witness(const struct inquiry *inquiry, const struct anomaly *anomaly)
{
    g_autoptr(GArray) beats = g_array_new(FALSE, FALSE, sizeof(struct beat));
    struct teller teller = {inquiry, cJSON_CreateObject(), beats};
    cJSON_AddArrayToObject(teller.witness, "operations");
    cJSON_AddObjectToObject(teller.witness, "rows");
    cJSON_AddArrayToObject(teller.witness, "requests");
    cJSON_AddArrayToObject(teller.witness, "faults");
    const struct operation *reader = anomaly->read ? anomaly->read->op : NULL;
    if (anomaly->op) {
        tell_operation(&teller, anomaly->op);
        tell_weather(&teller, anomaly->op);
    }
    if (anomaly->other && anomaly->other != anomaly->op)
        tell_operation(&teller, anomaly->other);
    if (reader && reader != anomaly->op && reader != anomaly->other)
        tell_operation(&teller, reader);
    if (anomaly->row)
        add_rows(&teller, anomaly->row);
    g_array_sort(beats, compare_beats);
    cJSON *story = cJSON_AddArrayToObject(teller.witness, "story");
    ARRAY_EACH (struct beat, beat, beats) {
        cJSON *line = json_push_object(story);
        g_autofree char *text = g_utf8_make_valid(beat->text, -1);
        json_set_text(line, "actor", beat->actor);
        json_set_text(line, "text", text);
        g_free(beat->text);
    }
    return teller.witness;
}

/* What the log shows is the cause of what the rows show, and is there in every run. */
static int compare_causes_first(const void *a, const void *b)
{
    const struct anomaly *pair[] = {*(struct anomaly *const *)a, *(struct anomaly *const *)b};
    int is_cause[2];
    for (int i = 0; i < 2; i++)
        is_cause[i] = pair[i]->kind == DUPLICATE_COMMIT || pair[i]->kind == FAILED_WRITE_APPLIED;
    return is_cause[1] - is_cause[0];
}

void witness_attach_all(const struct inquiry *inquiry)
{
    g_ptr_array_sort(inquiry->anomalies->listed, compare_causes_first);
    POINTERS_EACH (struct anomaly, anomaly, inquiry->anomalies->listed) {
        anomaly->witness = make_witness(inquiry, anomaly);
        anomaly->finding = signature_make(inquiry->anomalies, anomaly);
    }
}
