#include "spec/plan/partitions.h"

#include "base/random.h"
#include "model/row.h"
#include "spec/plan/rows.h"
#include "spec/plan/workload.h"

#include <inttypes.h>

enum { DELETE_PERCENT = 15, ROLLBACK_PERCENT = 10, HOT_PERCENT = 30, HOT_KEYS = 3, ROUNDS = 3 };

int partitions_count(const struct plan *plan)
{
    return (int)(plan->stream->topics * plan->stream->partitions);
}

static const char *writer_of(const struct plan *plan, int64_t partition)
{
    int64_t index = partition % plan->scenario.actors.writers;
    return g_array_index(plan->actors, struct plan_actor, index).name;
}

/* Operations of one sort that lie at even distances, but never before the first write. */
struct series {
    int64_t count, placed;
};

static bool is_due(const struct series *series, int64_t id, int64_t last)
{
    return series->placed < series->count && id > (series->placed + 1) * last / (series->count + 1);
}

static int64_t count_chores(const struct plan *plan)
{
    const struct scenario_workload *workload = &plan->scenario.workload;
    int64_t alterations = workload->alterations ? workload->alterations->len : 0;
    int64_t rounds = plan->stream->rounds;
    if (rounds == SCENARIO_NOT_GIVEN)
        rounds = alterations ? 0 : ROUNDS;
    return alterations + rounds * workload->maintenance->len;
}

static struct plan_op make_batch(const struct plan *plan, int64_t id, int64_t partition)
{
    struct random random = random_open(plan->seed, "operation", id);
    struct plan_op op = {id, writer_of(plan, partition), OP_PRODUCE, .partition = partition};
    op.rows = 1 + random_below(&random, plan->scenario.workload.rows);
    op.rolls_back = plan->mirrors && random_chance(&random, ROLLBACK_PERCENT);
    return op;
}

/* The engines take turns to read, and the kinds of maintenance take turns too. In lockstep they
 * come right after a trigger, where they can be its rivals. */
void partitions_generate(struct plan *plan)
{
    const GArray *maintenance = plan->scenario.workload.maintenance;
    g_autoptr(GPtrArray) readers = actors_names(plan->actors, ROLE_READER);
    g_autoptr(GPtrArray) maintainers = actors_names(plan->actors, ROLE_MAINTAINER);
    int64_t last = plan->scenario.workload.operations;
    int64_t engines = MAX(readers->len, 1);
    int64_t tables = MAX(cJSON_GetArraySize(json_get(json_get(plan->json, "tables"), "sinks")), 1);
    struct series reads = {MIN(readers->len * plan->stream->reads * tables, last / 2)};
    struct series chores = {maintainers->len ? MIN(count_chores(plan) * tables, last / 4) : 0};
    int64_t turn = (int64_t)(plan->seed % (uint64_t)engines);
    for (int64_t id = 1, batches = 0, triggered = 0; id <= last; id++) {
        struct plan_op op = {id};
        bool may_intrude = !plan->is_lockstep || batches == triggered;
        if (plan->is_lockstep && batches == triggered + BATCHES_PER_TRIGGER) {
            op.actor = role_name(ROLE_OPERATOR);
            op.kind = OP_TRIGGER;
            triggered = batches;
        } else if (may_intrude && is_due(&chores, id, last)) {
            op.actor = maintainers->pdata[0];
            op.kind = g_array_index(maintenance, enum op_kind, chores.placed++ % maintenance->len);
        } else if (may_intrude && is_due(&reads, id, last)) {
            op.actor = readers->pdata[(turn + reads.placed++) % engines];
            op.kind = OP_READ;
        } else {
            op = make_batch(plan, id, batches++ % partitions_count(plan));
        }
        g_array_append_val(plan->ops, op);
    }
    workload_place_alterations(plan);
}

static bool check_batch(const struct plan *plan, const struct plan_op *op, struct error *error)
{
    if (op->partition < 0 || op->partition >= partitions_count(plan))
        return error_input(error, "lane: a batch needs the number of its partition, from 0 to %d",
                           partitions_count(plan) - 1);
    if (!g_str_equal(op->actor, writer_of(plan, op->partition)))
        return error_input(error, "actor: partition %" PRId64 " is written by %s, not by %s",
                           op->partition, writer_of(plan, op->partition), op->actor);
    if (op->rolls_back && !plan->mirrors)
        return error_input(error, "rolls_back: only the workload \"cdc\" has transactions");
    return op->rows > 0 ||
           error_input(error,
                       "a batch needs \"rows\", and takes no \"keys\": the seed chooses those");
}

static bool check_trigger(const struct plan *plan, const struct plan_op *op, struct error *error)
{
    if (!plan->is_lockstep)
        return error_input(error, "kind: \"trigger\" needs \"schedule\": \"lockstep\"");
    return g_str_equal(op->actor, role_name(ROLE_OPERATOR)) ||
           error_input(error, "actor: \"trigger\" is done by the operator, not by %s", op->actor);
}

bool partitions_check_op(const struct plan *plan, const struct plan_op *op, struct error *error)
{
    if (op->id == 0)
        return error_input(error, "id: the operations of a stream begin at 1");
    if (op->kind == OP_PRODUCE)
        return check_batch(plan, op, error);
    if (op->kind == OP_TRIGGER)
        return check_trigger(plan, op, error);
    if (op->kind != OP_READ && !op_maintains(op->kind))
        return error_input(error,
                           "kind: a stream cannot have \"%s\"; it has \"produce\", \"trigger\", "
                           "\"read\", maintenance and alterations",
                           op_name(op->kind));
    enum role role = op->kind == OP_READ ? ROLE_READER : ROLE_MAINTAINER;
    return actors_role_of(plan->actors, op->actor) == role ||
           error_input(error, "actor: in a stream, \"%s\" is done by a %s, not by %s",
                       op_name(op->kind), role_name(role), op->actor);
}

/* A mirror's markers share one key: see run/stream/drain.c. */
static int64_t draw_key(const struct plan *plan, const struct batch_plan *batch,
                        struct random *random)
{
    int64_t keys = plan->scenario.workload.keys;
    if (plan->mirrors && batch->is_marker)
        return 0;
    return random_below(random,
                        plan->mirrors && random_chance(random, HOT_PERCENT) ? HOT_KEYS : keys);
}

char *partitions_record(const struct plan *plan, const struct batch_plan *batch, int64_t index)
{
    int64_t write_id = batch->op * ROW_IDS_PER_OPERATION + index;
    int64_t key = write_id;
    bool deletes = false;
    if (plan->upserts) {
        struct random random = random_open(plan->seed, "record", write_id);
        key =
            (batch->is_preload ? index : draw_key(plan, batch, &random)) * partitions_count(plan) +
            batch->partition;
        deletes = !batch->is_preload && index + 1 < batch->count &&
                  random_chance(&random, DELETE_PERCENT);
    }
    g_autofree char *line = rows_fresh_line(plan->seed, key, write_id);
    return g_strconcat(deletes ? "-" : "+", line, NULL);
}
