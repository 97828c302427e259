#include "search/classes.h"

#include "base/each.h"
#include "base/names.h"
#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "spec/stack/stack.h"

/* What the subject has done by the time at which the fault strikes. */
struct progress {
    int writes;
    int exchanges; /* unbroken runs of requests of one mutable step */
    int steps;     /* runs of the other steps */
    bool has_more; /* a write, or a request to shared state, is still to come */
};

static bool is_read(const struct position *position)
{
    return names_find(NAMES("GET", "HEAD"), json_text(position->request, "method")) >= 0;
}

static bool is_mutable(const struct stack *stack, const struct position *position)
{
    ARRAY_EACH (struct step_rule, rule, stack->steps) {
        if (rule->is_mutable && g_str_equal(rule->step, position->step))
            return true;
    }
    return false;
}

static const char *intern(char *text)
{
    g_autofree char *owned = text;
    return g_intern_string(owned);
}

const char *classes_name_request(const struct position *position)
{
    return intern(g_strjoin(" ", position->step, position->nth_accepted ? "accepted" : "rejected",
                            json_text(position->request, "service"),
                            json_text(position->request, "method"), NULL));
}

const char *classes_name_question(const struct cell *cell)
{
    if (request_fault_has(cell->fault, TRAIT_KILLS | TRAIT_DELAYS))
        return NULL;
    return intern(g_strjoin(" ", classes_name_request(cell->position),
                            planned_fault_label_of(cell->fault, cell->reply), NULL));
}

static struct progress find_progress(const struct stack *stack, const struct cell *cell)
{
    struct progress progress = {0};
    const struct position *end = cell->position + request_fault_has(cell->fault, TRAIT_ON_REPLY);
    ARRAY_EACH (struct position, position, cell->subject->positions) {
        bool is_shared = is_mutable(stack, position);
        if (position >= end) {
            progress.has_more |= is_shared || !is_read(position);
            continue;
        }
        progress.writes += !is_read(position);
        if (position_at == 0 || !g_str_equal(position[-1].step, position->step))
            (*(is_shared ? &progress.exchanges : &progress.steps))++;
    }
    return progress;
}

static bool removes_files(const struct request_profile *profile)
{
    return op_types[profile->kind].removes_files || request_profile_find_step(profile, "delete");
}

/* The class of cells that do nothing but put the rival at that place. */
static char *name_order(const struct stack *stack, const struct cell *cell)
{
    struct progress progress = find_progress(stack, cell);
    if (!progress.has_more)
        return g_strdup_printf("%p alone", (const void *)cell->subject);
    return g_strdup_printf("%p against %p after %d %d", (const void *)cell->subject,
                           (const void *)cell->rival, progress.exchanges,
                           cell->rival->positions && removes_files(cell->rival) ? progress.steps
                                                                                : 0);
}

/* A read that arrives twice, and anything that is sent again until it arrives once. */
static bool only_delays(const struct cell *cell, const struct behaviour *behaviour,
                        bool changes_shared)
{
    bool is_repeat = request_fault_has(cell->fault, TRAIT_REPEATS);
    return behaviour->succeeds && (behaviour->retries || (is_repeat && is_read(cell->position))) &&
           !(changes_shared && request_fault_has(cell->fault, TRAIT_ON_REPLY));
}

/* The server gets a write twice, and the client notices nothing. */
static bool only_repeats(const struct cell *cell, const struct behaviour *behaviour)
{
    return behaviour->succeeds && (request_fault_has(cell->fault, TRAIT_REPEATS) ||
                                   (behaviour->retries && !behaviour->is_rejected));
}

static char *name_taught(const struct stack *stack, const struct cell *cell,
                         const struct behaviour *behaviour)
{
    const struct position *position = cell->position;
    const char *request = classes_name_request(position);
    const char *effect = is_read(position) ? "" : request_fault_effect(cell->fault);
    bool changes_shared = !is_read(position) && is_mutable(stack, position);
    bool is_delay = only_delays(cell, behaviour, changes_shared);
    if (cell->rival && (is_delay || (behaviour->succeeds && !changes_shared)))
        return name_order(stack, cell);
    if (cell->rival && only_repeats(cell, behaviour))
        return g_strdup_printf("%s %s around %p", request, effect, (const void *)cell->rival);
    if (is_delay && !changes_shared)
        return g_strjoin(" ", request, effect, behaviour->pattern, NULL);
    return g_strdup_printf("%p %s %s against %p", (const void *)position, effect,
                           behaviour->pattern,
                           changes_shared && behaviour->goes_on ? (const void *)cell->rival : NULL);
}

char *classes_name(const struct stack *stack, const struct cell *cell,
                   const struct behaviour *behaviour)
{
    const void *subject = cell->subject;
    if (request_fault_has(cell->fault, TRAIT_GATHERS))
        return g_strdup_printf("%p races", subject);
    if (cell->after)
        return g_strdup_printf("%p late into %p", (const void *)cell->position,
                               is_mutable(stack, cell->after) ? (const void *)cell->after : NULL);
    if (request_fault_has(cell->fault, TRAIT_KILLS))
        return g_strdup_printf("%p killed after %d", subject, find_progress(stack, cell).writes);
    if (request_fault_has(cell->fault, TRAIT_DELAYS))
        return cell->rival
                   ? name_order(stack, cell)
                   : g_strjoin(" ", classes_name_request(cell->position), cell->fault, NULL);
    struct behaviour unknown = {planned_fault_label_of(cell->fault, cell->reply), .goes_on = true};
    return name_taught(stack, cell, behaviour ? behaviour : &unknown);
}
