#include "oracles/explain/witnesses.h"

#include "base/each.h"
#include "base/names.h"
#include "history/record_stack.h"
#include "model/request_faults.h"
#include "oracles/anomaly/sent.h"
#include "oracles/anomaly/signature.h"
#include "oracles/explain/culprit.h"
#include "oracles/explain/operands.h"
#include "oracles/explain/story.h"

#include <inttypes.h>

#define REQUESTS_PER_OPERATION "8"
#define DELETES_PER_OPERATION "3"

enum { ERROR_CHARACTERS = 160, STATEMENT_CHARACTERS = 600, SEEN_ROWS = 4, OVERTAKERS = 2 };

/* The operation's commit attempts, and any other request of it that a fault hit. */
static void tell_requests(struct teller *teller, const struct operation *op)
{
    sqlite3_stmt *query = sent_query(
        teller->inquiry->record, op, NULL,
        WITH_SENT
        "SELECT step, method, target, status, ending, end_us, fault, client FROM sent"
        " LEFT JOIN (SELECT request, max(fault) AS fault FROM fault_hits GROUP BY request)"
        "   ON request = id"
        " WHERE step = 'commit' OR fault IS NOT NULL ORDER BY id LIMIT " REQUESTS_PER_OPERATION);
    story_tell_requests(teller, query, op->end_us);
}

/* A request is told when it ends, which hides that this commit came before the other operation. */
static void tell_held_commit(struct teller *teller, const struct operation *op,
                             const struct operation *other)
{
    const struct record *record = teller->inquiry->record;
    const char *step = NULL;
    const struct recorded_fault *hit = signature_first_hit(record, op, &step);
    if (!hit || !request_fault_has(json_text(hit->planned, "name"), TRAIT_ON_REPLY))
        return;
    g_autofree char *senders = signature_senders(record, op);
    sqlite3_stmt *query =
        sql_query(record->sql,
                  WITH_SENT "SELECT begin_us, client FROM sent"
                            " WHERE id IN (SELECT request FROM fault_hits) AND end_us > ?5",
                  "ttiii", senders, "commit", op->begin_us, other->begin_us, other->end_us);
    if (sql_next(record->sql, query))
        story_tell(teller, sql_int(query, 0), sql_text(query, 1),
                   "its commit is applied, and the reply is held");
}

static void tell_weather(struct teller *teller, const struct operation *op)
{
    ARRAY_EACH (struct recorded_fault, fault, teller->inquiry->record->faults) {
        if (signature_fault_surrounds(fault, op))
            story_tell_fault(teller, fault);
    }
}

static void tell_ending(struct teller *teller, const struct operation *op)
{
    g_autoptr(GString) text = g_string_new(outcome_names[op->outcome]);
    const char *message = record_error(teller->inquiry->record, op);
    if (*message) {
        g_autofree char *line = g_strndup(message, MIN(strcspn(message, "\n"), ERROR_CHARACTERS));
        g_string_append_printf(text, " (%s)", line);
    }
    const char *joint = "; the log has it as version ";
    ARRAY_EACH (struct version, version, teller->inquiry->versions) {
        if (version->op == op && !teller->inquiry->stream_history) {
            g_string_append_printf(text, "%s%s", joint, version->commit->version);
            joint = " and ";
        }
    }
    if (op_only_reads(op->kind) && op->version)
        g_string_append_printf(text, ", at version %s", op->version);
    story_tell(teller, op->end_us, op->actor, "%s %" PRId64 " ends %s", op_name(op->kind), op->id,
               text->str);
}

static void tell_beginning(struct teller *teller, const struct operation *op)
{
    const struct record *record = teller->inquiry->record;
    const char *call = record_library_call(record, op);
    g_autofree char *operands = record->statements ? operands_describe(record, op) : NULL;
    if (operands)
        story_tell(teller, op->begin_us, op->actor, "%s %" PRId64 " is %.*s", op_name(op->kind),
                   op->id, STATEMENT_CHARACTERS, operands);
    if (!op_only_reads(op->kind))
        story_tell(teller, op->begin_us, op->actor, "%s %" PRId64 " begins%s%s%s%s",
                   op_name(op->kind), op->id, op->handle ? " on version " : "",
                   op->handle ? op->handle : "", call ? ": " : "", call ? call : "");
}

/* One request may delete many files, and name them only in its body. Those that name a missing file
 * come first. */
static void tell_deletes(struct teller *teller, const struct operation *op)
{
    sqlite3_stmt *query = sent_query(
        teller->inquiry->record, op, "delete",
        WITH_SENT
        "SELECT step, method, target, status, ending, end_us, NULL, client FROM sent"
        " WHERE id NOT IN (SELECT request FROM fault_hits WHERE request) ORDER BY"
        "   EXISTS (SELECT 1 FROM damaged_files WHERE instr(target, substr(path, -40))) DESC,"
        "   id LIMIT " DELETES_PER_OPERATION);
    story_tell_requests(teller, query, op->end_us);
}

static void tell_operation(struct teller *teller, const struct anomaly *anomaly,
                           const struct operation *op)
{
    g_array_append_vals(teller->witness->operations, &op->id, 1);
    tell_beginning(teller, op);
    tell_requests(teller, op);
    if (anomaly->kind == DANGLING_FILE)
        tell_deletes(teller, op);
    if (anomaly->is_undone && op == anomaly->op)
        story_tell(teller, op->end_us, op->actor,
                   "that last commit moved the head: it no longer descends from %s %" PRId64,
                   op_name(anomaly->other->kind), anomaly->other->id);
    tell_ending(teller, op);
}

/* The rival that set a statement up need not have touched the wrong row. */
static void tell_overtakers(struct teller *teller, const struct anomaly *anomaly)
{
    int told = 0;
    ARRAY_EACH (struct operation, op, teller->inquiry->record->operations) {
        if (op != anomaly->other && record_overtakes(op, anomaly->op) && told++ < OVERTAKERS)
            tell_operation(teller, anomaly, op);
    }
}

static char *line_of(sqlite3_stmt *query)
{
    const char *payload = sql_text(query, 3);
    return row_format(&(struct row){sql_int(query, 0), sql_int(query, 1), sql_int(query, 2),
                                    payload ? payload : ""});
}

static void add_written_row(struct teller *teller, const struct trace *row)
{
    struct sql *sql = teller->inquiry->record->sql;
    teller->witness->written = names_new();
    teller->witness->seen = names_new();
    sqlite3_stmt *query =
        sql_query(sql, "SELECT key, write_id, prev, payload FROM operation_rows WHERE write_id = ?",
                  "i", row->write_id);
    if (sql_next(sql, query))
        g_ptr_array_add(teller->witness->written, line_of(query));
}

/* For all witnesses in one scan, since no index leads from a write id to its reads. */
static void add_seen_rows(const struct inquiry *inquiry)
{
    struct sql *sql = inquiry->record->sql;
    g_autoptr(GString) ids = g_string_new(NULL);
    POINTERS_EACH (struct anomaly, anomaly, inquiry->anomalies->listed) {
        if (anomaly->row)
            g_string_append_printf(ids, "%s%" PRId64, ids->len ? "," : "", anomaly->row->write_id);
    }
    if (ids->len == 0)
        return;
    sqlite3_stmt *query = sql_query(
        sql,
        "SELECT DISTINCT key, write_id, prev, payload FROM read_changes WHERE write_id IS NULL"
        " OR write_id IN (SELECT value FROM json_each('[' || ? || ']'))",
        "t", ids->str);
    while (sql_next(sql, query)) {
        g_autofree char *line = line_of(query);
        POINTERS_EACH (struct anomaly, anomaly, inquiry->anomalies->listed) {
            GPtrArray *seen = anomaly->witness->seen;
            if (seen && anomaly->row && anomaly->row->write_id == sql_int(query, 1) &&
                seen->len < SEEN_ROWS)
                names_push(seen, line);
        }
    }
}

static void add_copies(struct witness *witness, const struct anomaly *anomaly)
{
    witness->write_id = anomaly->row->write_id;
    witness->has_copies = anomaly->expected != anomaly->actual;
    witness->expected_copies = anomaly->expected;
    witness->actual_copies = anomaly->actual;
}

static struct witness *make_witness(const struct inquiry *inquiry, const struct anomaly *anomaly)
{
    struct teller teller = {inquiry, witness_new()};
    const struct operation *reader = anomaly->read ? anomaly->read->op : NULL;
    if (anomaly->op)
        tell_operation(&teller, anomaly, anomaly->op);
    if (anomaly->other && anomaly->other != anomaly->op)
        tell_operation(&teller, anomaly, anomaly->other);
    if (anomaly->op && anomaly->other && !inquiry->stream_history)
        tell_held_commit(&teller, anomaly->op, anomaly->other);
    if (anomaly->op && !op_only_reads(anomaly->op->kind) && inquiry->record->statements)
        tell_overtakers(&teller, anomaly);
    if (reader && reader != anomaly->op && reader != anomaly->other)
        tell_operation(&teller, anomaly, reader);
    if (anomaly->row)
        add_copies(teller.witness, anomaly);
    if (inquiry->stream_history)
        story_tell_stream(&teller, anomaly);
    if (!inquiry->stream_history && anomaly->op)
        tell_weather(&teller, anomaly->op);
    if (!inquiry->stream_history && anomaly->row)
        add_written_row(&teller, anomaly->row);
    story_sort(&teller);
    return teller.witness;
}

/* What the log shows is the cause of what the rows show, and is there in every run. */
static int compare_causes_first(const void *a, const void *b)
{
    const struct anomaly *left = *(struct anomaly *const *)a;
    const struct anomaly *right = *(struct anomaly *const *)b;
    return anomaly_types[right->kind].is_cause - anomaly_types[left->kind].is_cause;
}

void witness_attach_all(const struct inquiry *inquiry)
{
    g_ptr_array_sort(inquiry->anomalies->listed, compare_causes_first);
    POINTERS_EACH (struct anomaly, anomaly, inquiry->anomalies->listed) {
        if (anomaly->witness)
            continue; /* it is of another declared table */
        culprit_blame(inquiry, anomaly);
        anomaly->witness = make_witness(inquiry, anomaly);
        anomaly->finding = signature_make(inquiry->record, inquiry->anomalies->listed, anomaly);
    }
    if (!inquiry->stream_history)
        add_seen_rows(inquiry);
}
