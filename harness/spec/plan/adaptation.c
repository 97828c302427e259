#include "spec/plan/adaptation.h"

#include "base/each.h"
#include "model/request_faults.h"
#include "spec/plan/faults.h"
#include "spec/stack/stack.h"

static bool can_do(const struct plan *draft, const struct plan_op *op)
{
    const struct stack *writer = stack_of_client(draft->stack, op->actor);
    return stack_offers(writer, op_name(op_for_driver(op->kind))) &&
           !(op_reads_first(op->kind) && json_bool(writer->json, "no_handles"));
}

static void note(struct plan *draft, const char *lacking, const char *stand_in)
{
    g_autofree char *text = g_strdup_printf("%s: the stack %s cannot take it, so it became %s",
                                            lacking, draft->stack_name, stand_in);
    json_push_once(json_array_at(draft->json, "left_out"), text);
}

static void adapt_operation(struct plan *draft, struct plan_op *op)
{
    bool writes = op_types[op->kind].class == OP_CLASS_WRITE;
    enum op_kind kind = writes ? OP_APPEND : OP_READ;
    note(draft, op_name(op->kind), op_name(kind));
    g_free(op->keys.items);
    *op = (struct plan_op){op->id, op->actor, kind, .rows = writes};
}

/* The nearest fault that the stack can take, or NULL if there is no need or none. */
static const char *find_stand_in(const struct stack *stack, const cJSON *fault)
{
    const char *name = json_text(fault, "name");
    if (faults_would_deadlock(stack, fault))
        return json_get(fault, "rival")               ? "hold-reply"
               : request_fault_has(name, TRAIT_KILLS) ? "kill-after"
                                                      : NULL;
    if (!request_fault_has(name, TRAIT_HTTP) ||
        request_fault_has(name, TRAIT_WORDED | TRAIT_HEADER) ||
        stack_step_is_http(stack, json_text(fault, "step")))
        return NULL;
    return request_fault_has(name, TRAIT_ON_REPLY) ? "apply-then-reset" : "refuse-reset";
}

static void move_hold(struct plan *draft, cJSON *fault)
{
    const char *name = json_text(fault, "name");
    const char *earlier = stack_step_overtaken_at(draft->stack, json_text(fault, "step"));
    if (!earlier || !request_fault_has(name, TRAIT_NEEDS_RIVAL))
        return;
    g_autofree char *lacking = g_strdup_printf("%s at %s", name, json_text(fault, "step"));
    g_autofree char *stand_in = g_strdup_printf("%s at %s", name, earlier);
    note(draft, lacking, stand_in);
    json_set_text(fault, "step", earlier);
}

static void adapt_fault(struct plan *draft, cJSON *fault)
{
    move_hold(draft, fault);
    const char *stand_in = find_stand_in(draft->stack, fault);
    if (!stand_in)
        return;
    note(draft, json_text(fault, "name"), stand_in);
    json_set_text(fault, "name", stand_in);
}

void adaptation_apply(struct plan *draft)
{
    ARRAY_EACH (struct plan_op, op, draft->ops) {
        if (!can_do(draft, op))
            adapt_operation(draft, op);
    }
    JSON_EACH (fault, json_get(draft->json, "faults"))
        adapt_fault(draft, fault);
}
