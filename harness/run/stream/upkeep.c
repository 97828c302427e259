#include "run/stream/upkeep.h"

#include "base/clock.h"
#include "base/each.h"
#include "history/stream_history.h"
#include "model/evolving_columns.h"
#include "run/actor.h"
#include "system/cluster/passing.h"

/* A store may round a file's time down to the second. */
enum { FILE_TIME_SLACK_MS = 2000 };

struct upkeep {
    struct runner *runner;
    const struct watch *watch;
    struct actor *actor; /* or NULL */
    GQueue waiting;      /* struct plan_op */
    int begun[OP_KINDS]; /* declared tables take turns for each kind */
    int64_t busy_us;
    int64_t in_doubt_us; /* when its first operation with an unknown outcome began */
};

struct upkeep *upkeep_new(struct runner *runner, const struct watch *watch)
{
    struct upkeep *upkeep = g_new(struct upkeep, 1);
    *upkeep = (struct upkeep){runner, watch, .in_doubt_us = INT64_MAX};
    ARRAY_EACH (struct plan_op, op, runner->cluster.plan->ops) {
        if (!op_maintains(op->kind))
            continue;
        g_queue_push_tail(&upkeep->waiting, op);
        if (!upkeep->actor)
            upkeep->actor = actor_new(cluster_node(&runner->cluster, op->actor), NULL);
    }
    return upkeep;
}

void upkeep_drop_waiting(struct upkeep *upkeep)
{
    g_queue_clear(&upkeep->waiting);
}

void upkeep_free(struct upkeep *upkeep)
{
    upkeep_drop_waiting(upkeep);
    actor_free(upkeep->actor);
    g_free(upkeep);
}

bool upkeep_check(const struct upkeep *upkeep, struct error *error)
{
    const struct plan *plan = upkeep->runner->cluster.plan;
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        if (op_maintains(op->kind) && !node_require(upkeep->actor->node, op_name(op->kind), error))
            return false;
    }
    return !upkeep->actor || !plan->scenario.application.skip_validation ||
           node_require(upkeep->actor->node, "unvalidated", error);
}

static bool is_busy(const struct upkeep *upkeep)
{
    return upkeep->actor && upkeep->actor->stage != STAGE_IDLE;
}

bool upkeep_collect(struct upkeep *upkeep, struct error *error)
{
    struct cluster *cluster = &upkeep->runner->cluster;
    struct actor *actor = upkeep->actor;
    bool ended = false;
    if (!is_busy(upkeep))
        return true;
    upkeep->busy_us = clock_now_us();
    if (!actor_step(actor, &ended, error))
        return false;
    if (ended && actor->outcome == OUTCOME_UNKNOWN)
        upkeep->in_doubt_us = MIN(upkeep->in_doubt_us, actor->begun_us);
    if (ended && actor->outcome == OUTCOME_OK && cluster->plan->stream->alters_source)
        evolving_columns_apply(cluster->evolving_columns, actor->op.kind);
    return true;
}

/* A job finds its last commit among the table's versions, so an expiry must leave it some. A file
 * is an orphan only if nobody can still commit it, however slow the machine is. */
static void set_bounds(const struct upkeep *upkeep, struct plan_op *op)
{
    int64_t age_us = clock_now_us() - MIN(watch_settled_us(upkeep->watch), upkeep->in_doubt_us);
    if (op->kind == OP_EXPIRE)
        op->keep = upkeep->runner->cluster.plan->stream->kept_versions;
    if (op->kind == OP_VACUUM)
        op->before_ms =
            passing_now_ms(&upkeep->runner->cluster) - age_us / 1000 - FILE_TIME_SLACK_MS;
}

/* Only a mirror's load is meant to meet the initial snapshot. In any other, the batches past the
 * first of each partition wait for the job's first commit, so they come through the source's log.
 */
static bool awaits_log(const struct upkeep *upkeep)
{
    const struct plan *plan = upkeep->runner->cluster.plan;
    return plan->stream->alters_source && !plan->mirrors &&
           upkeep->watch->newest <= partitions_count(plan) &&
           watch_first_awaited(upkeep->watch) != INT64_MAX;
}

bool upkeep_dispatch(struct upkeep *upkeep, int64_t horizon, struct error *error)
{
    if (upkeep->waiting.length == 0 || upkeep_first_unbegun(upkeep) > horizon ||
        !actor_is_free(upkeep->actor) || awaits_log(upkeep))
        return true;
    struct plan_op op = *(const struct plan_op *)g_queue_pop_head(&upkeep->waiting);
    set_bounds(upkeep, &op);
    const struct cluster *cluster = &upkeep->runner->cluster;
    upkeep->actor->sink = upkeep->begun[op.kind]++ % cluster_count_sinks(cluster);
    if (cluster->sinks)
        stream_history_operation_sink(cluster->history, op.id, upkeep->actor->sink);
    return actor_begin(upkeep->actor, &op, PHASE_LOAD, error);
}

int64_t upkeep_first_unbegun(const struct upkeep *upkeep)
{
    const GList *next = upkeep->waiting.head;
    return next ? ((const struct plan_op *)next->data)->id : INT64_MAX;
}

int64_t upkeep_first_unended(const struct upkeep *upkeep)
{
    return is_busy(upkeep) ? upkeep->actor->op.id : upkeep_first_unbegun(upkeep);
}

int64_t upkeep_busy_us(const struct upkeep *upkeep)
{
    return upkeep->busy_us;
}
