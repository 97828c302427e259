#include "search/step_cells.h"

#include "base/each.h"
#include "model/property.h"
#include "model/request_faults.h"
#include "search/upsets.h"
#include "spec/stack/claims.h"

enum { CELLS_BEFORE_KILLS = 100 }; /* of those with a request fault */
enum { RANKS = 4 };

/* What the stack can do. Each list but the last begins with NULL, for none. */
struct choices {
    const struct search *search;
    const GArray *profiles;
    GPtrArray *mishaps, *restarts, *modes;
    GArray *chores; /* enum op_kind */
};

static GPtrArray *list_possible(const struct upset *list, const cJSON *capabilities)
{
    GPtrArray *possible = g_ptr_array_new();
    g_ptr_array_add(possible, NULL);
    for (const struct upset *upset = list; upset->words; upset++) {
        if (upset_is_possible(upset, capabilities))
            g_ptr_array_add(possible, (void *)upset);
    }
    return possible;
}

/* No file of so short a case is old enough to be an orphan. */
static int chores_of_a_stream(const struct op_type *type)
{
    return (type->in_job && op_kind_of(type) != OP_VACUUM) ||
           (type->class == OP_CLASS_ALTERATION && type->in_source);
}

static struct choices list_choices(const struct search *search, const GArray *profiles)
{
    const cJSON *capabilities = g_array_index(profiles, struct request_profile, 0).capabilities;
    struct choices choices = {search,
                              profiles,
                              list_possible(upset_mishaps, capabilities),
                              list_possible(upset_restarts, capabilities),
                              list_possible(upset_modes, capabilities),
                              g_array_new(FALSE, FALSE, sizeof(enum op_kind))};
    g_autoptr(GArray) kinds = op_list(chores_of_a_stream);
    ARRAY_EACH (enum op_kind, kind, kinds) {
        if (stack_offers(search->stack, op_name(*kind)) && !op_types[*kind].needs &&
            (!op_alters(*kind) || json_lists(capabilities, "evolves")))
            g_array_append_val(choices.chores, *kind);
    }
    return choices;
}

/* A restore shows most of what a mishap has left behind, and a failover is the quickest way to one.
 */
static int rank_of(const struct cell *cell)
{
    if (cell->restart && cell->restart->family == FAMILY_CRASH)
        return RANKS - 1;
    return (cell->mishap && cell->mishap->checkpoints > 1) + (cell->restart != upset_restarts);
}

static void add_for_subjects(GArray *cells, struct cell cell, const GArray *profiles)
{
    ARRAY_EACH (struct request_profile, subject, profiles) {
        cell.subject = subject;
        if (!subject->is_never_subject)
            g_array_append_val(cells, cell);
    }
}

static void add_upset_cells(GArray *cells, const struct choices *choices, int rank)
{
    guint pairs = choices->mishaps->len * choices->restarts->len;
    for (guint i = 1; i < pairs * choices->modes->len; i++) {
        struct cell cell = {.mode = choices->modes->pdata[i % choices->modes->len]};
        guint pair = i / choices->modes->len;
        cell.mishap = choices->mishaps->pdata[pair / choices->restarts->len];
        cell.restart = choices->restarts->pdata[pair % choices->restarts->len];
        if (rank_of(&cell) == rank)
            add_for_subjects(cells, cell, choices->profiles);
    }
}

/* The job is misled about its commit, and then a new job takes over. One way to mislead it will do.
 */
static void add_inherited_commits(GArray *cells, const GArray *plain, const struct choices *choices)
{
    g_autoptr(GHashTable) misled = g_hash_table_new(NULL, NULL);
    ARRAY_EACH (struct cell, base, plain) {
        if (!request_profile_is_commit(base->position) ||
            !request_fault_has(base->fault, TRAIT_ON_REPLY) ||
            !g_hash_table_add(misled, (void *)base->position))
            continue;
        for (guint i = 1; i < choices->restarts->len; i++) {
            struct cell cell = *base;
            cell.restart = choices->restarts->pdata[i];
            if (upset_resumes(cell.restart))
                g_array_append_val(cells, cell);
        }
    }
}

/* Such a sink would undo a change that is made to the table alone. */
static bool follows_schema(const struct search *search, const struct request_profile *subject)
{
    return claims_hold(search->stack->json, search_sink_of(search, subject),
                       claim_names[CLAIM_SCHEMA_FOLLOWING]);
}

/* Maintenance lands while a commit is held, or with `is_misled` while its reply is. */
static void add_rival_cells(GArray *cells, const GArray *plain, const struct choices *choices,
                            bool is_misled)
{
    g_autoptr(GHashTable) held = g_hash_table_new(NULL, NULL);
    ARRAY_EACH (struct cell, base, plain) {
        struct cell cell = is_misled ? *base : (struct cell){base->subject, base->position, "hold"};
        if (!request_profile_is_commit(base->position) ||
            (is_misled ? !request_fault_has(base->fault, TRAIT_ON_REPLY)
                       : !g_hash_table_add(held, (void *)base->position)))
            continue;
        ARRAY_EACH (enum op_kind, kind, choices->chores) {
            cell.chore = &op_types[*kind];
            if (!op_alters(*kind) || !follows_schema(choices->search, cell.subject))
                g_array_append_val(cells, cell);
        }
    }
}

/* Each mishap alone, and then with a failover. */
static void add_upset_commits(GArray *cells, const GArray *plain, const struct choices *choices)
{
    bool fails_over = g_ptr_array_find(choices->restarts, upset_restarts, NULL);
    ARRAY_EACH (struct cell, base, plain) {
        for (guint i = 1; i < choices->mishaps->len && request_profile_is_commit(base->position);
             i++) {
            struct cell cell = *base;
            cell.mishap = choices->mishaps->pdata[i];
            g_array_append_val(cells, cell);
            cell.restart = upset_restarts;
            g_array_append_vals(cells, &cell, fails_over);
        }
    }
}

GArray *step_cells_list(const struct search *search, const GArray *profiles)
{
    GArray *cells = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_autoptr(GArray) plain = cells_list(search, profiles);
    struct choices choices = list_choices(search, profiles);
    guint likeliest = MIN(plain->len, CELLS_BEFORE_KILLS);
    add_upset_cells(cells, &choices, 0);
    add_inherited_commits(cells, plain, &choices);
    add_rival_cells(cells, plain, &choices, false);
    add_upset_cells(cells, &choices, 1);
    g_array_append_vals(cells, plain->data, likeliest);
    for (int rank = 2; rank < RANKS; rank++)
        add_upset_cells(cells, &choices, rank);
    g_array_append_vals(cells, (struct cell *)plain->data + likeliest, plain->len - likeliest);
    add_rival_cells(cells, plain, &choices, true);
    add_upset_commits(cells, plain, &choices);
    g_ptr_array_unref(choices.mishaps);
    g_ptr_array_unref(choices.restarts);
    g_ptr_array_unref(choices.modes);
    g_array_unref(choices.chores);
    return cells;
}

/* The planner would spread the maintenance over the case, so the steps are spelt out. */
static void add_chore(const struct cell *cell, cJSON *scenario)
{
    cJSON *operations = json_array_at(scenario, "operations");
    for (int id = 1; id <= SEARCH_LAST_STEP; id++) {
        const char *step =
            "{'id': %d, 'actor': 'writer-1', 'kind': 'produce', 'lane': 0, 'rows': 3}";
        if (id == SEARCH_TRIGGER + 1)
            step = "{'id': %d, 'actor': 'maintainer-1', 'kind': '%s'}";
        else if (id % STEPS_PER_ROUND == 0)
            step = "{'id': %d, 'actor': 'operator', 'kind': 'trigger'}";
        cJSON_AddItemToArray(operations, json_literal(step, id, cell->chore->name));
    }
    json_set_int(json_get(scenario, "actors"), "maintainers", 1);
    const char *list = op_alters(op_kind_of(cell->chore)) ? "alterations" : "maintenance";
    json_set(json_get(scenario, "workload"), list, json_literal("['%s']", cell->chore->name));
}

/* What is pending must meet the fault at the subject's request. With no such fault, the subject's
 * own checkpoint has the mishap. A restart comes before the fault only together with a mishap. */
void step_cells_add_upsets(const struct cell *cell, cJSON *scenario)
{
    cJSON *faults = json_array_at(scenario, "faults");
    bool is_early = cell->fault && cell->mishap;
    int64_t last = SEARCH_TRIGGER - (is_early ? STEPS_PER_ROUND : 0);
    if (cell->mishap) {
        int64_t first = last - (int64_t)(cell->mishap->checkpoints - 1) * STEPS_PER_ROUND;
        int64_t from = cell->mishap->meets_batches ? first - BATCHES_PER_TRIGGER : first;
        cJSON_AddItemToArray(faults, upset_fault(cell->mishap, from, last));
    }
    int64_t restart_at = is_early ? SEARCH_TRIGGER : SEARCH_LAST_STEP;
    if (cell->restart)
        cJSON_AddItemToArray(faults, upset_fault(cell->restart, restart_at, restart_at));
    if (cell->mode)
        upset_set_mode(cell->mode, scenario);
    if (cell->chore)
        add_chore(cell, scenario);
}

void step_cells_add_words(const struct cell *cell, GString *name)
{
    if (cell->chore)
        g_string_append_printf(name, ", against %s", cell->chore->name);
    if (cell->mishap)
        g_string_append_printf(name, cell->fault ? ", after %s" : ", %s", cell->mishap->words);
    if (cell->restart)
        g_string_append_printf(name, cell->fault && cell->mishap ? " and %s" : ", then %s",
                               cell->restart->words);
    if (cell->mode)
        g_string_append_printf(name, ", with %s", cell->mode->words);
}
