#include "run/stream/reference.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/progress.h"
#include "base/secrets.h"
#include "base/slowness.h"
#include "model/row.h"
#include "model/schema/schema.h"
#include "model/schema/spelling.h"
#include "system/cluster/job_specs.h"

enum { USUAL_RUNS = 2, SLICES = 4, CHECKPOINT_MS = 150, POLL_MS = 30 };

/* A run sends its records in stages. The job starts after the first, and commits after each. */
enum order {
    BY_SOURCE, /* with one task */
    BACKWARDS, /* the last source and the last partition first */
    AS_SENT,
    ORDERS,
};

struct run_state {
    struct stream_load *load;
    enum order order;
    cJSON *sinks, *spec;
    struct offsets *offsets;
    bool has_started;
    char *complaint; /* after one, the run only stops its job */
};

static int count_sources(const struct run_state *run)
{
    return cJSON_GetArraySize(json_get(run->load->cluster->plan->tables, "sources"));
}

static int count_stages(const struct run_state *run)
{
    if (run->order == AS_SENT)
        return SLICES;
    return count_sources(run) + (run->order == BACKWARDS);
}

/* Backwards, the last partition of the last source goes ahead alone. */
static int stage_of(const struct run_state *run, guint batch_index, int partition, int source)
{
    const GPtrArray *batches = generator_batches(ledger_generator(run->load->ledger));
    if (run->order == AS_SENT)
        return (int)(batch_index * SLICES / batches->len);
    if (run->order == BY_SOURCE)
        return source;
    bool is_ahead = source + 1 == count_sources(run) &&
                    partition + 1 == partitions_count(run->load->cluster->plan);
    return is_ahead ? 0 : count_sources(run) - source;
}

/* Takes `call`. NULL after a complaint too; then `error` is as it was. */
static struct reply *ask(struct run_state *run, enum role role, cJSON *call, const GPtrArray *lines,
                         struct error *error)
{
    struct runner *runner = run->load->runner;
    struct node *node = cluster_client(&runner->cluster, role);
    g_autoptr(cJSON) owned = call;
    while (!node_is_free(node)) {
        if (!runner_turn(runner, error))
            return NULL;
    }
    node_call(node, g_steal_pointer(&owned), lines,
              slowness_stretch_ms(runner->cluster.plan->scenario.limits.call_ms));
    g_autoptr(reply_t) reply = runner_await_reply(runner, node, error);
    g_autofree char *complaint = reply ? reply_error(reply) : NULL;
    if (!complaint)
        return g_steal_pointer(&reply);
    if (!run->complaint)
        run->complaint = g_steal_pointer(&complaint);
    return NULL;
}

static bool tell(struct run_state *run, enum role role, cJSON *call, struct error *error)
{
    g_autoptr(reply_t) reply = ask(run, role, call, NULL, error);
    return reply != NULL;
}

static cJSON *job_call(const struct run_state *run, const char *name)
{
    cJSON *call = driver_new_call(name);
    json_set_copy(call, "table", json_first(run->sinks));
    json_set_copy(call, "job", run->spec);
    return call;
}

static cJSON *about(cJSON *call, const cJSON *sink)
{
    json_set_copy(call, "table", sink);
    return call;
}

static bool send_stage(struct run_state *run, int stage, struct error *error)
{
    const struct cluster *cluster = run->load->cluster;
    const GPtrArray *batches = generator_batches(ledger_generator(run->load->ledger));
    for (int partition = 0; partition < partitions_count(cluster->plan); partition++) {
        g_autoptr(GPtrArray) lines = g_ptr_array_new();
        POINTERS_EACH (struct generated_batch, batch, batches) {
            POINTERS_EACH (struct source_record, record, batch->records) {
                if (batch->partition == partition &&
                    tally_copies(ledger_held(run->load->ledger), record->id) > 0 &&
                    stage_of(run, batch_at, partition, record->source) == stage)
                    g_ptr_array_add(lines, record->line);
            }
        }
        g_autoptr(reply_t) reply =
            ask(run, ROLE_WRITER, feed_sources_call(cluster, run->sinks, "produce", partition),
                lines, error);
        if (!reply)
            return false;
        offsets_add(run->offsets, partition, stage, json_get(reply->header, "ends"));
    }
    return true;
}

/* With no fault, a job that fails once has a fault of its own. */
static bool await_commit(struct run_state *run, struct error *error)
{
    int64_t limit_ms = slowness_stretch_ms(run->load->cluster->plan->scenario.limits.recovery_ms);
    for (int64_t deadline_us = clock_after_ms(limit_ms); clock_now_us() < deadline_us;) {
        g_autoptr(reply_t) reply = ask(run, ROLE_OPERATOR, job_call(run, "status"), NULL, error);
        const cJSON *status = reply ? json_get(reply->header, "status") : NULL;
        if (json_text(status, "exception"))
            run->complaint = secrets_mask(json_text(status, "exception"));
        if (!reply || run->complaint)
            return false;
        if (json_is(status, "state", "running") &&
            offsets_are_committed(run->offsets, json_get(reply->header, "committed")))
            return true;
        if (!runner_rest(run->load->runner, POLL_MS, error))
            return false;
    }
    run->complaint =
        g_strdup_printf("the job committed nothing for %" G_GINT64_FORMAT " ms", limit_ms);
    return false;
}

static bool run_job(struct run_state *run, struct error *error)
{
    const struct cluster *cluster = run->load->cluster;
    JSON_EACH (sink, run->sinks) {
        if (!tell(run, ROLE_AUDITOR, about(driver_new_call("create"), sink), error))
            return false;
    }
    if (!tell(run, ROLE_WRITER, feed_sources_call(cluster, run->sinks, "create", 0), error) ||
        !send_stage(run, 0, error))
        return false;
    run->has_started = true;
    bool ok = tell(run, ROLE_OPERATOR, job_call(run, "start"), error) && await_commit(run, error);
    for (int stage = 1; ok && stage < count_stages(run); stage++)
        ok = send_stage(run, stage, error) && await_commit(run, error);
    return ok && tell(run, ROLE_OPERATOR, job_call(run, "drain"), error);
}

/* A list of rows for each sink. */
static cJSON *read_sinks(struct run_state *run, struct error *error)
{
    g_autoptr(cJSON) tables = cJSON_CreateArray();
    JSON_EACH (sink, run->sinks) {
        cJSON *call = reads_new_call(run->load->cluster, &(struct read_request){0});
        g_autoptr(reply_t) reply = ask(run, ROLE_AUDITOR, about(call, sink), NULL, error);
        if (!reply)
            return NULL;
        cJSON *rows = cJSON_CreateArray();
        cJSON_AddItemToArray(tables, rows);
        POINTERS_EACH (char, line, reply->lines) {
            bool fits = false;
            g_autofree char *spelled = spelling_of_read(json_get(sink, "columns"), line, &fits);
            json_push_text(rows, spelled);
        }
    }
    return g_steal_pointer(&tables);
}

static cJSON *make_spec(const struct run_state *run, const char *name)
{
    const struct plan *plan = run->load->cluster->plan;
    g_autoptr(cJSON) specs = job_specs_make(run->load->cluster);
    cJSON *spec = cJSON_DetachItemFromObjectCaseSensitive(json_first(specs), "job");
    g_autoptr(cJSON) changes = json_literal(
        "{'lockstep': null, 'retains': null, 'unaligned': null, 'guarantee': 'exactly-once',"
        " 'checkpoint_ms': %d, 'parallelism': %d}",
        CHECKPOINT_MS, run->order == BY_SOURCE ? 1 : (int)MAX(plan->stream->parallelism, 2));
    json_merge(spec, changes);
    json_set_text(spec, "name", name);
    job_specs_name_tables(spec, plan, run->sinks);
    return spec;
}

/* NULL if the run failed, which sets `complaint`, or if the case cannot go on. */
static cJSON *make_run(struct stream_load *load, enum order order, char **complaint,
                       struct error *error)
{
    const struct cluster *cluster = load->cluster;
    g_autofree char *name = g_strdup_printf("%s_ref%d", cluster->name, order + 1);
    g_autoptr(cJSON) sinks = schema_for_drivers(cluster->plan->tables, name);
    g_autoptr(offsets_t) offsets = offsets_new(partitions_count(cluster->plan));
    struct run_state run = {load, order, sinks, .offsets = offsets};
    g_autoptr(cJSON) spec = run.spec = make_spec(&run, name);
    progress_note("reference run %d: the same job and records, with no fault", order + 1);
    cJSON *tables = run_job(&run, error) ? read_sinks(&run, error) : NULL;
    if (run.complaint && run.has_started)
        tell(&run, ROLE_OPERATOR, job_call(&run, "stop"), error);
    *complaint = run.complaint;
    return tables;
}

/* Of all that a run's result depends on, within one cluster. The caller frees it. */
static char *digest_input(const struct stream_load *load, enum order order)
{
    const struct plan *plan = load->cluster->plan;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    POINTERS_EACH (struct generated_batch, batch,
                   generator_batches(ledger_generator(load->ledger))) {
        g_checksum_update(sum, (const guchar *)&batch->partition, sizeof batch->partition);
        POINTERS_EACH (struct source_record, record, batch->records) {
            if (tally_copies(ledger_held(load->ledger), record->id) > 0)
                g_checksum_update(sum, (const guchar *)record->line, -1);
        }
    }
    g_autofree char *tables = cJSON_PrintUnformatted(plan->tables);
    g_checksum_update(sum, (const guchar *)tables, -1);
    return g_strdup_printf("%s %d %d %d", g_checksum_get_string(sum), order, partitions_count(plan),
                           (int)plan->stream->parallelism);
}

/* The cells of a sweep differ in their faults, and seldom in their records. */
static bool record_run(struct stream_load *load, enum order order, struct error *error)
{
    const struct cluster *cluster = load->cluster;
    g_autofree char *digest = digest_input(load, order);
    g_autofree char *complaint = NULL;
    const cJSON *known = json_get(load->runner->references, digest);
    g_autoptr(cJSON) tables =
        known ? cJSON_Duplicate(known, true) : make_run(load, order, &complaint, error);
    if (!tables && !complaint)
        return false;
    stream_history_reference_run(cluster->history, order, complaint);
    int sink = 0;
    JSON_EACH (rows, tables) {
        JSON_EACH (row, rows)
            stream_history_reference_row(cluster->history, order, sink, row->valuestring);
        sink++;
    }
    if (!known && cluster->plan->is_lockstep)
        json_set_copy(load->runner->references, digest, tables);
    return true;
}

static bool lacks_expect(const struct plan *plan)
{
    JSON_EACH (sink, json_get(plan->tables, "sinks")) {
        if (!json_get(sink, "expect"))
            return true;
    }
    return false;
}

/* Two runs can agree by chance, so a finding must stand against all. */
bool reference_run_all(struct stream_load *load, struct error *error)
{
    if (!load->cluster->plan->is_stateful || !load->drained)
        return true;
    if (!stream_load_await_answers(load, error))
        return false;
    for (enum order order = BY_SOURCE; order < ORDERS; order++) {
        bool is_usual = (int)order < USUAL_RUNS && lacks_expect(load->cluster->plan);
        g_autoptr(GPtrArray) findings = is_usual ? NULL : runner_list_findings(load->runner, error);
        if (!is_usual && (!findings || findings->len == 0))
            return findings != NULL;
        if (!record_run(load, order, error))
            return false;
    }
    return true;
}
