#include "search/races.h"

#include "base/each.h"
#include "search/cell_scenario.h"

#include <inttypes.h>

/* Only on a filled table: on an empty one, a kill could leave the case with no write to judge. */
static void add_kills(GArray *cells, const GArray *profiles, int64_t after_ms)
{
    ARRAY_EACH (struct request_profile, subject, profiles) {
        if (subject->table <= 0 && !subject->is_never_subject)
            g_array_append_vals(cells, &(struct cell){subject, .kill_ms = after_ms}, 1);
    }
}

static void add_pairs(GArray *cells, const GArray *profiles)
{
    ARRAY_EACH (struct request_profile, subject, profiles) {
        ARRAY_EACH (struct request_profile, rival, profiles) {
            if (!subject->is_never_subject && cells_may_meet(subject, rival))
                g_array_append_vals(cells, &(struct cell){subject, .rival = rival}, 1);
        }
    }
}

GArray *races_list(const GArray *profiles)
{
    enum { LATEST_KILL_MS = 128 };
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    add_kills(cells, profiles, 1);
    add_pairs(cells, profiles);
    for (int64_t after_ms = 2; after_ms <= LATEST_KILL_MS; after_ms *= 2)
        add_kills(cells, profiles, after_ms);
    return cells;
}

/* A kill strikes at the latest as the last operation of its window begins, so the window reaches
 * past the subject. */
cJSON *races_scenario(const struct search *search, const struct cell *cell)
{
    cJSON *scenario = cell_scenario_make(search, cell);
    struct cell_ids ids = cell_scenario_ids(cell);
    json_set_text(scenario, "schedule", "free");
    if (cell->kill_ms)
        cJSON_AddItemToArray(
            json_array_at(scenario, "faults"),
            json_literal("{'family': 'crash', 'name': 'kill', 'target': ['%s'], 'for_ms': 0,"
                         " 'delay_ms': %" PRId64 ", 'from': %" PRId64 ", 'to': %" PRId64 "}",
                         SEARCH_FIRST_WRITER, cell->kill_ms, ids.subject, ids.successor));
    return scenario;
}

char *races_name(const struct search *search, const struct cell *cell)
{
    g_autofree char *name = cell_scenario_name(search, cell);
    return cell->kill_ms ? g_strdup_printf("%s, killed after %" PRId64 " ms", name, cell->kill_ms)
                         : g_steal_pointer(&name);
}
