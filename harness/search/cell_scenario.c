#include "search/cell_scenario.h"

#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "search/statements/stages.h"
#include "search/step_cells.h"

static void add_op(GArray *ops, int id, const char *writer, enum op_kind kind,
                   const struct op_example *example)
{
    struct plan_op op = {
        id,
        writer,
        kind,
        .waits = id >= SEARCH_SUBJECT && id != SEARCH_RIVAL,
        .keys = {g_memdup2(example->keys, sizeof example->keys), example->key_count},
        .rows = example->rows,
        .first = example->first,
        .last = example->last,
        .amount = example->amount,
        .back = example->back,
    };
    g_array_append_val(ops, op);
}

/* Once an append is committed, its rows are there to act on. */
static const struct op_example *example_of_rival(const struct cell *cell)
{
    const struct op_sweep *rival = &op_types[cell->rival->kind].sweep;
    bool has_appended = op_appends(cell->subject->kind) && cell->fault &&
                        request_fault_has(cell->fault, TRAIT_ON_REPLY) &&
                        request_profile_is_commit(cell->position);
    return has_appended && rival->rival_of_append.key_count ? &rival->rival_of_append
                                                            : &rival->rival;
}

static cJSON *make_operations(const struct cell *cell)
{
    g_autoptr(GArray) ops = operations_new();
    enum op_kind kind = cell->subject->kind;
    if (cell->subject->table == 0) {
        add_op(ops, 0, SEARCH_FIRST_WRITER, OP_APPEND, &(struct op_example){2, {0, 1}});
        add_op(ops, 1, SEARCH_SECOND_WRITER, OP_APPEND, &(struct op_example){2, {2, 3}});
    }
    add_op(ops, SEARCH_SUBJECT, SEARCH_FIRST_WRITER, kind, &op_types[kind].sweep.subject);
    if (cell->rival)
        add_op(ops, SEARCH_RIVAL, SEARCH_SECOND_WRITER, cell->rival->kind, example_of_rival(cell));
    add_op(ops, SEARCH_SUCCESSOR, SEARCH_FIRST_WRITER, OP_APPEND, &(struct op_example){.rows = 1});
    add_op(ops, SEARCH_LAST_READ, SEARCH_SECOND_WRITER, OP_READ, &(struct op_example){0});
    return operations_to_json((const struct plan_op *)ops->data, ops->len);
}

struct cell_ids cell_scenario_ids(const struct cell *cell)
{
    if (!cell->subject->stages)
        return (struct cell_ids){SEARCH_SUBJECT, SEARCH_RIVAL, SEARCH_SUCCESSOR};
    int64_t rival = cell->subject->id + (cell->rival != NULL);
    return (struct cell_ids){cell->subject->id, rival, rival + 1};
}

static cJSON *make_fault(const struct search *search, const struct cell *cell)
{
    const struct position *position = cell->position;
    cJSON *fault = json_literal(
        "{'family': 'request', 'name': '%s', 'target': ['%s'], 'nth': %d}", cell->fault,
        request_profile_target(cell->subject, position->step, SEARCH_FIRST_WRITER),
        request_fault_has(cell->fault, TRAIT_ON_REPLY) ? position->nth_accepted : position->nth);
    json_set_text(fault, "step", position->step);
    json_set_any_text(fault, "reply", cell->reply);
    if (search_steps_job(search)) {
        json_set_int(fault, "from", SEARCH_TRIGGER);
        json_set_int(fault, "to", SEARCH_TRIGGER + (cell->chore != NULL));
        json_set_any_text(fault, "rival", cell->chore ? role_name(ROLE_MAINTAINER) : NULL);
    } else if (!search_is_stream(search)) {
        struct cell_ids ids = cell_scenario_ids(cell);
        json_set_int(fault, "from", ids.subject);
        json_set_int(fault, "to", cell->after ? ids.successor : ids.rival);
    }
    if (cell->after) {
        json_set_text(fault, "after", cell->after->step);
        json_set_int(fault, "after_nth", cell->after->nth);
    }
    if (cell->after || request_fault_has(cell->fault, TRAIT_FAILS_OVER))
        json_set_int(fault, "hold_ms", CELL_FAILOVER_MS);
    if (request_fault_has(cell->fault, TRAIT_GATHERS))
        search_aim_at_rival_too(search, fault);
    else if (cell->rival)
        json_set_text(fault, "rival", SEARCH_SECOND_WRITER);
    return fault;
}

void cell_scenario_stage_stream(struct scenario *scenario, enum op_kind subject)
{
    if (!op_appends(subject))
        scenario->workload.type = &workload_types[WORKLOAD_UPSERT];
    if (op_types[subject].in_job) {
        op_add(&scenario->stream.upkeep, subject);
        scenario->workload.operations = MAX(scenario->workload.operations, CELL_BATCHES_TO_COMPACT);
    }
}

static cJSON *make_keyed(const struct search *search, const struct cell *cell)
{
    struct scenario scenario = search_new_scenario(search);
    if (scenario.has_stream) {
        cell_scenario_stage_stream(&scenario, cell->subject->kind);
        scenario.stream.sink = search_sink_of(search, cell->subject);
    }
    cJSON *json = scenario_to_json(&scenario);
    if (!scenario.has_stream)
        json_set(json, "operations", make_operations(cell));
    scenario_clear(&scenario);
    return json;
}

cJSON *cell_scenario_make(const struct search *search, const struct cell *cell)
{
    const cJSON *stage =
        json_get(cell->subject->stages,
                 cell->rival ? request_profile_name(cell->rival) : STAGE_WITHOUT_RIVAL);
    cJSON *json = stage ? cJSON_Duplicate(stage, true) : make_keyed(search, cell);
    if (cell->mishap || cell->restart || cell->mode || cell->chore)
        step_cells_add_upsets(cell, json);
    if (cell->fault)
        cJSON_AddItemToArray(json_array_at(json, "faults"), make_fault(search, cell));
    return json;
}

char *cell_scenario_name(const struct search *search, const struct cell *cell)
{
    GString *name = g_string_new(request_profile_name(cell->subject));
    if (search_is_stream(search) && search_sink_of(search, cell->subject))
        g_string_append_printf(name, " by %s", search_sink_of(search, cell->subject));
    else if (cell->subject->table > 0)
        g_string_append(name, " into an empty table");
    else if (cell->subject->stages && !cell->subject->call)
        g_string_append(name, " statement");
    if (cell->fault)
        g_string_append_printf(name, ", %s at %s %d",
                               planned_fault_label_of(cell->fault, cell->reply),
                               cell->position->step, cell->position->nth);
    if (cell->rival)
        g_string_append_printf(name, ", against %s", request_profile_name(cell->rival));
    if (cell->after)
        g_string_append_printf(name, ", into %s %d", cell->after->step, cell->after->nth);
    step_cells_add_words(cell, name);
    return g_string_free(name, FALSE);
}
