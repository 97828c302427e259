#include "search/step_cells.h"

#include "base/each.h"
#include "search/upsets.h"

enum { CELLS_BEFORE_KILLS = 100 }; /* of those with a request fault */

/* NULL, for none, and then those of the list that the driver can do. */
static GPtrArray *list_possible(const struct upset *list, const GArray *profiles)
{
    GPtrArray *possible = g_ptr_array_new();
    g_ptr_array_add(possible, NULL);
    for (const struct upset *upset = list; upset->words; upset++) {
        if (upset_is_possible(upset,
                              g_array_index(profiles, struct request_profile, 0).capabilities))
            g_ptr_array_add(possible, (void *)upset);
    }
    return possible;
}

/* `kills` chooses the restarts that end a process, or else the others. */
static void add_upset_cells(GArray *cells, const GArray *profiles, bool kills)
{
    g_autoptr(GPtrArray) mishaps = list_possible(upset_mishaps, profiles);
    g_autoptr(GPtrArray) restarts = list_possible(upset_restarts, profiles);
    for (guint i = 1; i < mishaps->len * restarts->len; i++) {
        struct cell cell = {.mishap = mishaps->pdata[i / restarts->len],
                            .restart = restarts->pdata[i % restarts->len]};
        ARRAY_EACH (struct request_profile, subject, profiles) {
            cell.subject = subject;
            if (!subject->is_never_subject &&
                kills == (cell.restart && cell.restart->family == FAMILY_CRASH))
                g_array_append_val(cells, cell);
        }
    }
}

/* Each mishap alone, and then with the first restart, which needs no process of its own. */
static void add_upset_commits(GArray *cells, const GArray *plain, const GArray *profiles)
{
    g_autoptr(GPtrArray) mishaps = list_possible(upset_mishaps, profiles);
    g_autoptr(GPtrArray) restarts = list_possible(upset_restarts, profiles);
    ARRAY_EACH (struct cell, base, plain) {
        struct cell cell = *base;
        for (guint i = 2; i < 2 * mishaps->len && g_str_equal(cell.position->step, "commit"); i++) {
            cell.mishap = mishaps->pdata[i / 2];
            cell.restart = i % 2 ? restarts->pdata[1] : NULL;
            g_array_append_val(cells, cell);
        }
    }
}

GArray *step_cells_list(const struct search *search, const GArray *profiles)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_autoptr(GArray) plain = cells_list(search, profiles);
    guint likeliest = MIN(plain->len, CELLS_BEFORE_KILLS);
    add_upset_cells(cells, profiles, false);
    g_array_append_vals(cells, plain->data, likeliest);
    add_upset_cells(cells, profiles, true);
    g_array_append_vals(cells, (struct cell *)plain->data + likeliest, plain->len - likeliest);
    add_upset_commits(cells, plain, profiles);
    return cells;
}

void step_cells_add_upsets(const struct cell *cell, cJSON *faults)
{
    if (cell->mishap)
        cJSON_AddItemToArray(
            faults,
            upset_fault(cell->mishap, SEARCH_TRIGGER - cell->mishap->checkpoints * STEPS_PER_ROUND,
                        SEARCH_TRIGGER - STEPS_PER_ROUND));
    if (cell->restart)
        cJSON_AddItemToArray(faults, upset_fault(cell->restart, SEARCH_TRIGGER, SEARCH_TRIGGER));
}
