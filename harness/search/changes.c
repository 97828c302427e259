#include "search/changes.h"

#include "base/each.h"
#include "search/cell_scenario.h"
#include "spec/stack/stack.h"

/* Three writers and a reader have had three turns by the time that the maintainer has one. */
enum { OPERATIONS_PER_MAINTENANCE = 13, PRELOADED_KEYS = 400, STEPPED_ALTERATIONS = 3 };
enum { STEPPED_PRELOAD = 60 }; /* two chunks of an initial snapshot */

static int alterations(const struct op_type *type)
{
    return type->class == OP_CLASS_ALTERATION ? type->hunt_rank : 0;
}

static int rewinds(const struct op_type *type)
{
    return type->rewinds;
}

static int rare_writes(const struct op_type *type)
{
    return type->class == OP_CLASS_WRITE && type->is_rare;
}

static int rare_maintenance(const struct op_type *type)
{
    return type->class == OP_CLASS_MAINTENANCE && type->is_rare;
}

static int upkeep(const struct op_type *type)
{
    return type->in_job && !type->expires;
}

static void add_kinds(struct draw *draw, GArray **kinds, op_rank *list)
{
    g_autoptr(GArray) drawn = draw_kinds(draw, list);
    for (guint i = 0; drawn && i < drawn->len; i++)
        op_add(kinds, g_array_index(drawn, enum op_kind, i));
}

static void add_alterations(struct draw *draw, const GArray *drawn, int64_t room)
{
    for (guint i = 0; drawn && i < drawn->len; i++) {
        enum op_kind kind = g_array_index(drawn, enum op_kind, i);
        const struct op_type *needs = op_types[kind].needs;
        if ((!needs || op_is_listed(drawn, op_kind_of(needs))) && room-- > 0)
            op_add(&draw->scenario.workload.alterations, kind);
    }
}

/* A rollback needs its version, and a change feed needs one line of them. */
static void change_table(struct draw *draw)
{
    struct scenario_workload *workload = &draw->scenario.workload;
    bool is_maintained = draw->scenario.actors.maintainers > 0;
    bool may_rewind = !op_is_listed(workload->maintenance, OP_EXPIRE) && !workload->changes_percent;
    int choice = draw_between(draw, 0, 5);
    if (choice == 0 && is_maintained) {
        g_autoptr(GArray) drawn = draw_kinds(draw, alterations);
        add_alterations(draw, drawn, workload->operations / OPERATIONS_PER_MAINTENANCE);
    } else if (choice == 1 && may_rewind) {
        add_kinds(draw, &workload->writes, rewinds);
    } else if (choice == 2) {
        add_kinds(draw, &workload->writes, rare_writes);
        if (is_maintained)
            add_kinds(draw, &workload->maintenance, rare_maintenance);
    }
}

static void alter_stream(struct draw *draw)
{
    g_autoptr(GArray) all = op_list(alterations);
    g_autoptr(GArray) drawn = NULL;
    ARRAY_EACH (enum op_kind, kind, all) {
        if (draw_between(draw, 0, 2))
            op_add(&drawn, *kind);
    }
    draw->scenario.actors.maintainers = 1;
    if (draw->scenario.is_lockstep) /* each needs a round of its own */
        draw->scenario.workload.operations *= 2;
    add_alterations(draw, drawn, draw->scenario.is_lockstep ? STEPPED_ALTERATIONS : INT64_MAX);
}

static void change_stream(struct draw *draw)
{
    const struct stack *stack = draw->swarm->search->stack;
    struct scenario_workload *workload = &draw->scenario.workload;
    struct scenario_stream *stream = &draw->scenario.stream;
    int choice = draw_between(draw, 0, 7);
    if (stack_has_database(stack) && draw_between(draw, 0, 3) > 0) {
        workload->type = &workload_types[WORKLOAD_CDC];
        stream->preload = draw->scenario.is_lockstep ? STEPPED_PRELOAD : PRELOADED_KEYS;
        workload->keys = draw->scenario.is_lockstep ? workload->keys : PRELOADED_KEYS;
    }
    if (choice == 0 && draw_can(draw, "buckets")) {
        stream->buckets = draw_between(draw, 2, 4);
    } else if (choice == 1 && draw_can_do(draw, OP_COMPACT) && !draw->scenario.is_lockstep) {
        add_kinds(draw, &stream->upkeep, upkeep);
        workload->operations = MAX(workload->operations, CELL_BATCHES_TO_COMPACT);
    } else if (choice == 2) {
        draw->scenario.actors.maintainers = 1; /* who compacts by default */
        if (stack_offers(stack, op_name(OP_EXPIRE)))
            op_add(&workload->maintenance, OP_EXPIRE);
    } else if (choice == 3 && draw_can(draw, "evolves") && !draw->restarts_job) {
        alter_stream(draw);
    } else if (choice == 4 && draw_can(draw, "follower") &&
               (!workload->type->upserts || draw_can(draw, "changelog"))) {
        stream->follower = true;
    }
}

void changes_draw(struct draw *draw)
{
    (draw->scenario.has_stream ? change_stream : change_table)(draw);
}
