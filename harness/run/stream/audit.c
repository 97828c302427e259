#include "run/stream/audit.h"

#include "base/clock.h"
#include "base/each.h"
#include "base/names.h"
#include "base/progress.h"
#include "base/random.h"
#include "model/row.h"
#include "run/inspection.h"
#include "run/stream/coverage.h"
#include "run/stream/readback.h"
#include "run/stream/reference.h"
#include "run/stream/setup.h"
#include "spec/plan/usage.h"

/* What the audit reads of one table. */
struct sink_audit {
    int sink;
    GPtrArray *versions;
    struct coverage coverage;
};

/* `read.version` is NULL for the head. A client that cannot travel is asked for the head instead.
 */
static void ask(struct stream_load *load, struct query_client *query_client,
                const struct sink_audit *audit, struct read_request read)
{
    read.sink = audit ? audit->sink : 0;
    if (read.version && node_can(query_client_node(query_client), op_name(OP_TIME_TRAVEL)))
        read.from = FROM_VERSION;
    query_client_add(query_client,
                     (struct question){load->runner->next_id++, read, READS_AUDIT_ATTEMPTS - 1});
}

/* A range that begins and ends inside a batch, so that files are both pruned and cut. */
static struct read_request draw_filter(const struct plan *plan, const char *version)
{
    struct random random = random_open(plan->seed, "filter", 0);
    int64_t operations = plan->scenario.workload.operations;
    int64_t first = operations / 2 + random_below(&random, operations / 4 + 1);
    int64_t last = first + random_below(&random, operations / 4 + 1) + operations / 8;
    return (struct read_request){.shape = QUERY_FILTER,
                                 .version = version,
                                 .first = first * ROW_IDS_PER_OPERATION + 1,
                                 .last = last * ROW_IDS_PER_OPERATION + 1};
}

static const char *head_of(const struct coverage *coverage)
{
    return coverage->certain->pdata[coverage->certain->len - 1];
}

/* It scans its versions, and counts whatever it is given as the head. */
static void ask_auditor(struct stream_load *load, const struct sink_audit *audit)
{
    POINTERS_EACH (char, version, audit->coverage.certain)
        ask(load, load->query_clients->pdata[0], audit, (struct read_request){.version = version});
    ask(load, load->query_clients->pdata[0], audit, (struct read_request){.shape = QUERY_COUNT});
}

/* It reads the head in every shape, and scans an earlier version. */
static void ask_engine(struct stream_load *load, struct query_client *engine,
                       const struct sink_audit *audit)
{
    const struct coverage *coverage = &audit->coverage;
    const struct plan *plan = load->cluster->plan;
    const char *head = head_of(coverage);
    bool travels = node_can(query_client_node(engine), op_name(OP_TIME_TRAVEL));
    if (!travels && !(load->drained && jobs_have_stopped(load->runner->jobs)))
        return; /* its head may be a later one */
    ask(load, engine, audit, (struct read_request){.shape = QUERY_SCAN, .version = head});
    ask(load, engine, audit, (struct read_request){.shape = QUERY_COUNT, .version = head});
    if (!plan->tables) {
        ask(load, engine, audit, (struct read_request){.shape = QUERY_EXTREMES, .version = head});
        ask(load, engine, audit, draw_filter(plan, head));
    }
    if (plan->evolves) /* an engine may read a version with the columns that it had then */
        ask(load, engine, audit, (struct read_request){.shape = QUERY_SCAN});
    if (coverage->middle && travels)
        ask(load, engine, audit,
            (struct read_request){.shape = QUERY_SCAN, .version = coverage->middle});
}

/* Those that wait for a violation, or else the others. The caller frees the array. */
static GPtrArray *list_engines(const struct stream_load *load, bool waiting)
{
    GPtrArray *engines = g_ptr_array_new();
    for (guint i = 1; i < load->query_clients->len; i++) {
        struct query_client *engine = load->query_clients->pdata[i];
        if (usage_waits(load->cluster->plan, query_client_node(engine)->name) == waiting)
            g_ptr_array_add(engines, engine);
    }
    return engines;
}

/* Whether any of the findings is not among those that were `read`, if given. Then it is. */
static bool take_unread(GPtrArray *read, const GPtrArray *findings)
{
    if (!read)
        return findings->len > 0;
    guint before = read->len;
    POINTERS_EACH (char, signature, findings)
        names_add(read, signature);
    return read->len > before;
}

static bool ask_waiting_engines(struct stream_load *load, const GArray *audits, struct error *error)
{
    g_autoptr(GPtrArray) engines = list_engines(load, true);
    if (engines->len == 0)
        return true;
    g_autoptr(GPtrArray) findings =
        stream_load_await_answers(load, error) ? runner_list_findings(load->runner, error) : NULL;
    if (!findings || !take_unread(load->runner->read_findings, findings))
        return findings != NULL;
    progress_note("that shows a violation, so %u engines start and read the table", engines->len);
    cluster_involve_waiting(load->cluster);
    if (!runner_start_nodes(load->runner, error) || !setup_meet_nodes(load, error))
        return false;
    POINTERS_EACH (struct query_client, engine, engines) {
        ARRAY_EACH (struct sink_audit, audit, audits)
            ask_engine(load, engine, audit);
    }
    return true;
}

/* The engines answer meanwhile. Adds the versions that there was time for to `scanned`. */
static bool scan_further(struct stream_load *load, const struct sink_audit *audit, guint *scanned,
                         struct error *error)
{
    const GPtrArray *versions = audit->coverage.further;
    struct query_client *auditor = load->query_clients->pdata[0];
    if (!query_client_await(auditor, error))
        return false;
    int64_t deadline_us =
        clock_after_ms(load->cluster->plan->stream->audits * COVERAGE_MS_PER_AUDIT);
    for (guint i = 0; i < versions->len && clock_now_us() < deadline_us; i++, ++*scanned) {
        ask(load, auditor, audit, (struct read_request){.version = versions->pdata[i]});
        if (!query_client_await(auditor, error))
            return false;
    }
    return true;
}

static bool audit_versions(struct stream_load *load, struct sink_audit *audit, struct error *error)
{
    g_autoptr(record_t) record = history_record_of(load->cluster->history, audit->sink, error);
    if (!record)
        return false;
    audit->coverage = coverage_choose(record, audit->versions, load->cluster->plan->stream->audits);
    g_clear_pointer(&record, record_close);
    guint scanned = audit->coverage.certain->len;
    g_autoptr(GPtrArray) engines = list_engines(load, false);
    progress_note("auditing: the auditor's scans, and %u engines on the same versions",
                  engines->len);
    ask_auditor(load, audit);
    POINTERS_EACH (struct query_client, engine, engines)
        ask_engine(load, engine, audit);
    if (!scan_further(load, audit, &scanned, error))
        return false;
    progress_note("the auditor scanned %u of %u versions", scanned, audit->versions->len);
    return true;
}

static void clear_audit(void *pointer)
{
    struct sink_audit *audit = pointer;
    coverage_clear(&audit->coverage);
    g_ptr_array_unref(audit->versions);
}

/* The course has read the first table's log. `audits` gets each table that has a version. */
static bool audit_sinks(struct stream_load *load, const struct audit *first, GArray *audits,
                        struct error *error)
{
    for (int sink = 0; sink < cluster_count_sinks(load->cluster); sink++) {
        g_autoptr(GPtrArray) versions =
            sink ? g_ptr_array_new_with_free_func(g_free) : g_ptr_array_ref(first->versions);
        if (sink && !inspection_read_log(load->runner, sink, first->is_wedged, versions, error))
            return false;
        if (versions->len == 0)
            continue;
        g_array_append_vals(audits, &(struct sink_audit){sink, g_steal_pointer(&versions)}, 1);
        if (!audit_versions(load, &g_array_index(audits, struct sink_audit, audits->len - 1),
                            error))
            return false;
    }
    return true;
}

bool audit_stream_source(void *context, bool is_wedged, struct error *error)
{
    struct stream_load *load = context;
    load->watch->node->may_time_out = is_wedged;
    return readback_source(load->runner, load->ledger, is_wedged, error);
}

bool audit_stream(void *context, struct audit *audit, struct error *error)
{
    struct stream_load *load = context;
    g_autoptr(GArray) audits = g_array_new(FALSE, FALSE, sizeof(struct sink_audit));
    g_array_set_clear_func(audits, clear_audit);
    if (!audit_sinks(load, audit, audits, error) || !reference_run_all(load, error) ||
        (audits->len > 0 && !ask_waiting_engines(load, audits, error)))
        return false;
    if (load->drained && load->cluster->plan->stream->follower)
        ask(load, load->query_clients->pdata[0], NULL, (struct read_request){.of_copy = true});
    return stream_load_await_answers(load, error);
}
