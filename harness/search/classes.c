#include "search/classes.h"

#include "model/planned_fault.h"
#include "model/request_faults.h"
#include "search/meeting.h"
#include "spec/stack/stack.h"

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

/* An operation runs the same code of the library on the fixed table and as a statement. */
static const char *name_subject(const struct cell *cell)
{
    return intern(g_strconcat(request_profile_name(cell->subject),
                              cell->subject->table > 0 ? " on an empty table" : "", NULL));
}

static const char *name_sort(const struct cell *cell, enum scrutiny scrutiny)
{
    const char *sort = cell->rival ? meeting_sort(cell->rival, scrutiny) : NULL;
    return sort ? sort : "nothing";
}

/* The class of cells that do nothing but put the rival at that place. In the last window the
 * subject has done all its work on what it read, and each pair has its own rules for a conflict. */
static char *name_order(const struct stack *stack, const struct cell *cell)
{
    struct progress progress = meeting_progress(stack, cell);
    const char *subject = name_subject(cell);
    bool removes_files = meeting_removes_files(cell->rival);
    if (progress.exchanges > 0 && removes_files && progress.reads_files)
        return g_strdup_printf("%s reads after %d against %s", subject, progress.exchanges,
                               name_sort(cell, SCRUTINY_FILES));
    if (progress.exchanges == 0 || !progress.has_more)
        return g_strdup_printf("%s alone", subject);
    if (progress.is_last_window && cell->subject->table <= 0)
        return g_strdup_printf("%p against %p", (const void *)cell->subject,
                               (const void *)cell->rival);
    if (progress.is_last_window)
        return g_strdup_printf("%s against %s", subject, name_sort(cell, SCRUTINY_KIND));
    return g_strdup_printf("%s %s against %s", subject, progress.shared_writes ? "late" : "early",
                           name_sort(cell, progress.shared_writes ? SCRUTINY_LOG : SCRUTINY_FILES));
}

/* A read that arrives twice, and anything that is sent again until it arrives once. */
static bool only_delays(const struct cell *cell, const struct behaviour *behaviour,
                        bool changes_shared)
{
    bool is_repeat = request_fault_has(cell->fault, TRAIT_REPEATS);
    return behaviour->succeeds &&
           (behaviour->retries || (is_repeat && meeting_is_read(cell->position))) &&
           !(changes_shared && request_fault_has(cell->fault, TRAIT_ON_REPLY));
}

/* The server gets a write twice, and the client notices nothing. */
static bool only_repeats(const struct cell *cell, const struct behaviour *behaviour)
{
    return behaviour->succeeds && (request_fault_has(cell->fault, TRAIT_REPEATS) ||
                                   (behaviour->retries && !behaviour->is_rejected));
}

/* What the client makes of a rival after a fault at a write to shared state. */
static const char *name_rival_met(const struct cell *cell, const struct behaviour *behaviour)
{
    if (!behaviour->goes_on)
        return "nothing";
    if (behaviour->retries)
        return name_sort(cell, SCRUTINY_KIND);
    return name_sort(cell, request_fault_has(cell->fault, TRAIT_ON_REPLY) ? SCRUTINY_LOG
                                                                          : SCRUTINY_FILES);
}

static char *name_taught(const struct stack *stack, const struct cell *cell,
                         const struct behaviour *behaviour)
{
    const struct position *position = cell->position;
    const char *request = classes_name_request(position);
    const char *effect = meeting_is_read(position) ? "" : request_fault_effect(cell->fault);
    bool changes_shared = meeting_changes_shared(stack, position);
    bool is_delay = only_delays(cell, behaviour, changes_shared);
    if (cell->rival && (is_delay || (behaviour->succeeds && !changes_shared)))
        return name_order(stack, cell);
    if (cell->rival && only_repeats(cell, behaviour))
        return g_strjoin(" ", request, effect, "around", name_sort(cell, SCRUTINY_KIND), NULL);
    if ((is_delay || only_repeats(cell, behaviour)) && !changes_shared)
        return g_strjoin(" ", request, effect, behaviour->pattern, NULL);
    return g_strdup_printf("%s %s %d %s %s against %s", name_subject(cell), request, position->nth,
                           effect, behaviour->pattern,
                           changes_shared ? name_rival_met(cell, behaviour) : "nothing");
}

/* The successor is the same append for every subject. */
static char *name_late(const struct stack *stack, const struct cell *cell)
{
    if (meeting_changes_shared(stack, cell->after) ||
        !stack_step_is_mutable(stack, cell->after->step))
        return g_strdup_printf("%s %d late into a write", name_subject(cell), cell->position->nth);
    return g_strdup_printf("%s late into %s %d",
                           cell->subject->kind == OP_CREATE
                               ? "a creation"
                               : meeting_sort(cell->subject, SCRUTINY_KIND),
                           cell->after->step, cell->after->nth);
}

static char *name_kill(const struct stack *stack, const struct cell *cell)
{
    struct progress progress = meeting_progress(stack, cell);
    if (progress.shared_writes == 0 && !progress.has_written_files)
        return g_strdup("killed before any write");
    return g_strdup_printf("%s killed after %d", name_subject(cell), progress.shared_writes);
}

char *classes_name(const struct stack *stack, const struct cell *cell,
                   const struct behaviour *behaviour)
{
    if (request_fault_has(cell->fault, TRAIT_GATHERS))
        return g_strdup_printf("%s races", name_subject(cell));
    if (cell->after)
        return name_late(stack, cell);
    if (request_fault_has(cell->fault, TRAIT_KILLS))
        return name_kill(stack, cell);
    if (request_fault_has(cell->fault, TRAIT_DELAYS))
        return cell->rival
                   ? name_order(stack, cell)
                   : g_strjoin(" ", classes_name_request(cell->position), cell->fault, NULL);
    struct behaviour unknown = {planned_fault_label_of(cell->fault, cell->reply), .retries = true,
                                .goes_on = true};
    return name_taught(stack, cell, behaviour ? behaviour : &unknown);
}
