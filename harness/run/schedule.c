#include "run/schedule.h"

#include "base/each.h"
#include "base/names.h"

enum { LOCKSTEP_LEAD_ROUNDS = 2 };

/* One actor's operations, and how far it has come. */
struct agenda {
    GPtrArray *ops;
    guint begun;
    guint ended;
};

struct schedule {
    GArray *agendas;
    GArray *barriers; /* the ids of operations that run with no other under way */
    int64_t furthest_write;
    bool is_lockstep;
};

static void clear_agenda(void *pointer)
{
    struct agenda *agenda = pointer;
    g_ptr_array_unref(agenda->ops);
}

struct schedule *schedule_new(const struct plan *plan)
{
    struct schedule *schedule = g_new0(struct schedule, 1);
    schedule->is_lockstep = plan->is_lockstep;
    schedule->barriers = g_array_new(FALSE, FALSE, sizeof(int64_t));
    schedule->agendas = g_array_new(FALSE, TRUE, sizeof(struct agenda));
    g_array_set_clear_func(schedule->agendas, clear_agenda);
    g_array_set_size(schedule->agendas, plan->actors->len);
    ARRAY_EACH (struct agenda, agenda, schedule->agendas)
        agenda->ops = g_ptr_array_new();
    ARRAY_EACH (struct plan_op, op, plan->ops) {
        int actor = actors_find(plan->actors, op->actor);
        if (op->kind == OP_PASS_TIME)
            g_array_append_val(schedule->barriers, op->id);
        if (op->id > 0)
            g_ptr_array_add(g_array_index(schedule->agendas, struct agenda, actor).ops, op);
    }
    return schedule;
}

void schedule_free(struct schedule *schedule)
{
    if (!schedule)
        return;
    g_array_unref(schedule->agendas);
    g_array_unref(schedule->barriers);
    g_free(schedule);
}

static const struct plan_op *op_at(const struct agenda *agenda, guint index)
{
    return index < agenda->ops->len ? agenda->ops->pdata[index] : NULL;
}

/* At most one round ahead of the fastest writer, unless no earlier write is left to wait for. */
static bool keeps_pace(const struct schedule *schedule, const struct plan_op *op)
{
    if (schedule->is_lockstep)
        return op->id - schedule_frontier(schedule).first_unended <=
               (int64_t)LOCKSTEP_LEAD_ROUNDS * schedule->agendas->len;
    if (op_changes_rows(op->kind) || op->id <= schedule->furthest_write + schedule->agendas->len)
        return true;
    ARRAY_EACH (struct agenda, agenda, schedule->agendas) {
        const struct plan_op *next = op_at(agenda, agenda->begun);
        if (next && next->id < op->id && op_changes_rows(next->kind))
            return false;
    }
    return true;
}

static bool is_barred(const struct schedule *schedule, const struct plan_op *op)
{
    ARRAY_EACH (int64_t, id, schedule->barriers) {
        int64_t first_unended = schedule_frontier(schedule).first_unended;
        if (op->id >= *id && first_unended <= *id && first_unended < op->id)
            return true;
    }
    return op->waits && schedule_frontier(schedule).first_unended < op->id;
}

const struct plan_op *schedule_next(const struct schedule *schedule, guint actor, int64_t horizon,
                                    bool awaited)
{
    const struct agenda *agenda = &g_array_index(schedule->agendas, struct agenda, actor);
    const struct plan_op *op = op_at(agenda, agenda->begun);
    if (!op || agenda->ended < agenda->begun || op->id > horizon || is_barred(schedule, op))
        return NULL;
    return awaited || keeps_pace(schedule, op) ? op : NULL;
}

const struct plan_op *schedule_begin(struct schedule *schedule, guint actor, int64_t horizon,
                                     bool awaited)
{
    const struct plan_op *op = schedule_next(schedule, actor, horizon, awaited);
    if (!op)
        return NULL;
    g_array_index(schedule->agendas, struct agenda, actor).begun++;
    if (op_changes_rows(op->kind))
        schedule->furthest_write = MAX(schedule->furthest_write, op->id);
    return op;
}

void schedule_end(struct schedule *schedule, guint actor)
{
    g_array_index(schedule->agendas, struct agenda, actor).ended++;
}

void schedule_abandon(struct schedule *schedule)
{
    ARRAY_EACH (struct agenda, agenda, schedule->agendas)
        g_ptr_array_set_size(agenda->ops, (int)agenda->begun);
}

struct frontier schedule_frontier(const struct schedule *schedule)
{
    struct frontier frontier = {INT64_MAX, INT64_MAX, INT64_MAX};
    ARRAY_EACH (struct agenda, agenda, schedule->agendas) {
        const struct plan_op *unbegun = op_at(agenda, agenda->begun);
        const struct plan_op *unended = op_at(agenda, agenda->ended);
        if (unbegun)
            frontier.first_unbegun = MIN(frontier.first_unbegun, unbegun->id);
        if (unended)
            frontier.first_unended = MIN(frontier.first_unended, unended->id);
    }
    return frontier;
}
