#include "search/meeting.h"

#include "base/each.h"
#include "base/names.h"
#include "model/request_faults.h"
#include "spec/stack/stack.h"

bool meeting_is_read(const struct position *position)
{
    return names_find(NAMES("GET", "HEAD"), json_text(position->request, "method")) >= 0;
}

bool meeting_changes_shared(const struct stack *stack, const struct position *position)
{
    return g_str_equal(position->step, STEP_DATABASE_COMMIT) ||
           (!meeting_is_read(position) && stack_step_is_mutable(stack, position->step));
}

static void look_back(const struct stack *stack, const GArray *positions,
                      const struct position *end, struct progress *progress)
{
    for (const struct position *first = (struct position *)positions->data, *position = first;
         position < end; position++) {
        bool is_shared = stack_step_is_mutable(stack, position->step);
        bool begins_run = position == first || !g_str_equal(position[-1].step, position->step);
        progress->exchanges += is_shared && begins_run;
        progress->shared_writes += meeting_changes_shared(stack, position);
        progress->has_written_files |= !is_shared && !meeting_is_read(position);
    }
}

struct progress meeting_progress(const struct stack *stack, const struct cell *cell)
{
    struct progress progress = {0};
    const GArray *positions = cell->subject->positions;
    const struct position *next_shared = NULL;
    const struct position *end = cell->position + request_fault_has(cell->fault, TRAIT_ON_REPLY);
    look_back(stack, positions, end, &progress);
    for (; end < (struct position *)positions->data + positions->len; end++) {
        if (!next_shared && stack_step_is_mutable(stack, end->step))
            next_shared = end;
        progress.has_more |= next_shared || !meeting_is_read(end);
        progress.reads_files |= !next_shared && meeting_is_read(end);
    }
    progress.is_last_window = progress.exchanges > 0 && progress.shared_writes == 0 &&
                              (!next_shared || !meeting_is_read(next_shared));
    return progress;
}

/* A client may also delete files of its own, but no rival needs those. */
bool meeting_removes_files(const struct request_profile *rival)
{
    return op_types[rival->kind].removes_files || rival->call;
}

const char *meeting_sort(const struct request_profile *rival, enum scrutiny scrutiny)
{
    enum op_kind kind = rival->kind;
    /* Nothing is known of the user's code, and each clean-up takes other files. */
    if (rival->call || op_cleans_up(kind))
        return request_profile_name(rival);
    if (op_only_reads(kind))
        return NULL;
    if (meeting_removes_files(rival))
        return "replaces";
    if (op_rewinds(kind) && scrutiny >= SCRUTINY_LOG)
        return "rewinds";
    if (scrutiny < SCRUTINY_KIND || op_appends(kind))
        return "commits";
    return op_alters(kind) ? "alters" : op_maintains(kind) ? "maintains" : "changes rows";
}
