#include "run/stream/query_client.h"

#include "base/clock.h"
#include "history/stream_history.h"
#include "model/row.h"
#include "run/stream/samples.h"
#include "spec/plan/rows.h"

#include <xxhash.h>

struct query_client {
    struct runner *runner;
    struct node *node;
    const struct ledger *ledger;
    GQueue waiting;
    struct question *current; /* or NULL */
    int64_t begun_us;
    struct stream_history_answer answer;
    GArray *samples;
    GHashTable *copies; /* see row_ids.h */
};

struct query_client *query_client_new(struct runner *runner, struct node *node,
                                      const struct ledger *ledger)
{
    struct query_client *query_client = g_new(struct query_client, 1);
    *query_client = (struct query_client){runner, node, ledger, .samples = samples_new(),
                                          .copies = g_hash_table_new(NULL, NULL)};
    return query_client;
}

void query_client_drop_waiting(struct query_client *query_client)
{
    g_queue_clear_full(&query_client->waiting, g_free);
}

void query_client_free(struct query_client *query_client)
{
    query_client_drop_waiting(query_client);
    tally_free(query_client->answer.rows);
    g_array_unref(query_client->samples);
    g_hash_table_unref(query_client->copies);
    g_free(query_client->current);
    g_free(query_client);
}

struct node *query_client_node(const struct query_client *query_client)
{
    return query_client->node;
}

void query_client_add(struct query_client *query_client, struct question question)
{
    g_queue_push_tail(&query_client->waiting, g_memdup2(&question, sizeof question));
}

int64_t query_client_first_unbegun(const struct query_client *query_client)
{
    const GList *next = query_client->waiting.head;
    return next ? ((const struct question *)next->data)->op : INT64_MAX;
}

int64_t query_client_first_unended(const struct query_client *query_client)
{
    return query_client->current ? query_client->current->op
                                 : query_client_first_unbegun(query_client);
}

bool query_client_await(const struct query_client *query_client, struct error *error)
{
    while (query_client->current || query_client->waiting.length > 0) {
        if (!runner_turn(query_client->runner, error))
            return false;
    }
    return true;
}

static void take_declared_row(void *context, const char *line, size_t length)
{
    struct query_client *query_client = context;
    int sink = query_client->current->read.sink;
    g_autofree char *seen = NULL;
    const struct traced_row *row =
        tracer_find_row(ledger_tracer(query_client->ledger), sink, line, &seen);
    if (row)
        tally_add(query_client->answer.rows, row->id, 1);
    if (row && g_str_equal(row->line, seen))
        return;
    query_client->answer.stray_hash += XXH3_64bits(seen, strlen(seen));
    query_client->answer.strays++;
    samples_add(query_client->samples,
                json_get(cJSON_GetArrayItem(query_client->runner->cluster.sinks, sink), "columns"),
                row ? row->id : ROW_NULL, seen, row ? row->line : NULL);
}

static void take_stateful_row(void *context, const char *line, size_t length)
{
    struct query_client *query_client = context;
    int64_t id = row_ids_take(ledger_row_ids(query_client->ledger), &query_client->runner->cluster,
                              query_client->current->read.sink, line, query_client->copies);
    if (id != ROW_NULL)
        tally_add(query_client->answer.rows, id, 1);
}

static void take_row(void *context, const char *line, size_t length)
{
    struct query_client *query_client = context;
    int64_t write_id = 0;
    length = reads_take_columns(query_client->node, query_client->current->op, line, length);
    enum ledger_match match = ledger_compare(query_client->ledger, line, length, &write_id);
    if (match != LEDGER_UNKNOWN)
        tally_add(query_client->answer.rows, write_id, 1);
    if (match == LEDGER_SAME)
        return;
    g_autofree char *written = ledger_row(query_client->ledger, write_id);
    g_autofree char *seen = g_strndup(line, length);
    const struct reader *reader =
        stack_reader(query_client->node->cluster->stack, query_client->node->template->string);
    if (written && reader && reader->rounds_times && rows_agree_to_the_millisecond(seen, written))
        return;
    query_client->answer.stray_hash += XXH3_64bits(line, length);
    query_client->answer.strays++;
    samples_add(query_client->samples, json_get(query_client->node->cluster->table, "columns"),
                write_id, seen, written);
}

void query_client_dispatch(struct query_client *query_client, int64_t horizon)
{
    const struct question *next = g_queue_peek_head(&query_client->waiting);
    if (!next || next->op > horizon || query_client->current || !node_is_free(query_client->node))
        return;
    const struct cluster *cluster = &query_client->runner->cluster;
    g_autoptr(GArray) no_keys = g_array_new(FALSE, FALSE, sizeof(int64_t));
    query_client->current = g_queue_pop_head(&query_client->waiting);
    query_client->begun_us = clock_now_us();
    g_array_set_size(query_client->samples, 0);
    query_client->answer = (struct stream_history_answer){next->read.shape,
                                                          next->read.first,
                                                          next->read.last,
                                                          .rows = tally_new(),
                                                          .samples = query_client->samples,
                                                          .sink = next->read.sink};
    enum op_kind kind = next->read.version ? OP_TIME_TRAVEL : OP_READ;
    history_invoke(cluster->history, next->op, query_client->node->name,
                   next->read.of_copy ? OP_CHANGES : kind, query_client->runner->phase, no_keys);
    g_hash_table_remove_all(query_client->copies);
    if (cluster->sinks)
        stream_history_operation_sink(cluster->history, next->op, next->read.sink);
    if (cluster->sinks && !node_can(query_client->node, "declared")) {
        query_client->node->reply =
            reply_new_error("Unsupported", "its driver reads no declared tables");
        return;
    }
    struct driver_sink sink = {cluster->sinks ? take_declared_row : take_row, query_client};
    if (cluster->plan->is_stateful)
        sink.take = take_stateful_row;
    reads_send(query_client->node, &next->read, cluster->plan->scenario.limits.call_ms, sink);
}

void query_client_collect(struct query_client *query_client)
{
    g_autoptr(reply_t) reply = query_client->current ? node_take_reply(query_client->node) : NULL;
    if (!reply)
        return;
    struct history *history = query_client->runner->cluster.history;
    g_autofree struct question *question = g_steal_pointer(&query_client->current);
    g_autofree char *complaint = reply_error(reply);
    if (!complaint && row_ids_are_used_up(ledger_row_ids(query_client->ledger)))
        complaint = g_strdup_printf("the table has had more than %d rows", ROW_IDS_PER_OPERATION);
    bool failed = complaint && !reply_is_refusal(reply);
    const char *told = question->read.of_copy ? NULL : json_text(reply->header, "version");
    history_complete(
        history, question->op,
        &(struct op_ending){
            .outcome = complaint ? OUTCOME_FAIL : OUTCOME_OK,
            .version = question->read.version ? question->read.version : told,
            .error = complaint,
            .unexplained = failed && question->retries == 0 &&
                           !node_was_disturbed(query_client->node, query_client->begun_us),
        });
    query_client->answer.values = json_get(reply->header, "values");
    if (!complaint)
        stream_history_query(history, question->op, &query_client->answer);
    query_client->runner->reads_ok += !complaint;
    g_clear_pointer(&query_client->answer.rows, tally_free);
    if (failed && question->retries-- > 0) {
        question->op = query_client->runner->next_id++;
        g_queue_push_head(&query_client->waiting, g_steal_pointer(&question));
    }
}
