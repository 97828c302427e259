/* There are tens of thousands of cells, and a budget reaches a few hundred. So the order is made in
 * passes. Each takes one cell for every combination of a few things, and leaves the other things at
 * their likeliest: a filled table, an append, no rival, the first fault that fits. */
#include "search/cells.h"

#include "base/each.h"
#include "model/request_faults.h"

enum { KIND = 1, TABLE = 2, STEP = 4, NTH = 8, FAULT = 16, RIVAL = 32, AFTER = 64, ALL = 127 };

struct pass {
    const char *step; /* NULL for any */
    unsigned traits;  /* of which the fault has one; 0 for any fault */
    unsigned varies;
};

static const struct pass passes[] = {
    {"commit", TRAIT_FAILS_OVER, TABLE},      /* a committer that wakes after its successor */
    {"commit", 0, FAULT},                     /* which faults does this client mistake? */
    {"commit", TRAIT_ON_REPLY, KIND | RIVAL}, /* a misreported commit, overtaken */
    {NULL, TRAIT_FINAL, KIND | STEP | NTH},   /* each request fails for good */
    {"commit", TRAIT_GATHERS, KIND | RIVAL},  /* races in the server */
    {"commit", TRAIT_OUTLIVES, TABLE | AFTER},
    {"commit", TRAITS_NEED_COMPANY, KIND | RIVAL}, /* each ordered pair of operations */
    {"commit", 0, FAULT | TABLE},
    {NULL, TRAIT_KILLS, KIND | STEP | TABLE},
    {"commit", 0, KIND | FAULT},
    {NULL, TRAITS_NEED_COMPANY, KIND | STEP | RIVAL},
    {NULL, 0, KIND | STEP | FAULT},
    {"commit", 0, KIND | RIVAL | FAULT},
    {NULL, 0, KIND | TABLE | STEP | NTH | FAULT},
    {NULL, 0, ALL},
};

static bool is_commit(const struct position *position)
{
    return g_str_equal(position->step, "commit");
}

/* A schema changes once in each way, and is never rewound. */
bool cells_may_meet(const struct request_profile *subject, const struct request_profile *rival)
{
    return rival->table == subject->table && !rival->is_never_rival &&
           !op_types[rival->kind].sweep.is_no_rival &&
           !(op_rewinds(rival->kind) && op_alters(subject->kind)) &&
           !(op_alters(rival->kind) && (op_rewinds(subject->kind) || rival->kind == subject->kind));
}

static bool may_be_rival(const struct cell *cell, const struct request_profile *rival)
{
    if (!cells_may_meet(cell->subject, rival))
        return false;
    return !request_fault_has(cell->fault, TRAIT_GATHERS) ||
           (is_commit(cell->position) && request_profile_find_step(rival, "commit"));
}

static void add_late_cells(GArray *cells, struct cell cell, const struct request_profile *successor)
{
    ARRAY_EACH (struct position, after, successor->positions) {
        cell.after = after;
        g_array_append_val(cells, cell);
    }
}

static void add_cells(GArray *cells, struct cell cell, const GArray *profiles)
{
    if (!request_profile_allows(cell.position, cell.fault) ||
        (request_fault_has(cell.fault, TRAIT_ON_REPLY) && !cell.position->nth_accepted))
        return;
    if (request_fault_has(cell.fault, TRAIT_OUTLIVES)) {
        if (is_commit(cell.position))
            add_late_cells(cells, cell, (const struct request_profile *)profiles->data);
        return;
    }
    if (request_fault_has(cell.fault, TRAIT_FAILS_OVER) && !is_commit(cell.position))
        return;
    if (!request_fault_has(cell.fault, TRAITS_NEED_COMPANY))
        g_array_append_val(cells, cell);
    ARRAY_EACH (struct request_profile, rival, profiles) {
        cell.rival = rival;
        if (may_be_rival(&cell, rival))
            g_array_append_val(cells, cell);
    }
}

static char *key_of(const struct cell *cell, unsigned varies)
{
    return g_strdup_printf(
        "%d %d %s %d %s %d %p", varies & KIND ? (int)cell->subject->kind : 0,
        varies & TABLE ? cell->subject->table : 0, varies & STEP ? cell->position->step : "",
        varies & NTH ? cell->position->nth : 0, varies & FAULT ? cell->fault : "",
        varies & RIVAL && cell->rival ? (int)cell->rival->kind : -1,
        varies & AFTER ? (const void *)cell->after : NULL);
}

static void take_pass(const struct pass *pass, const GArray *all, bool *taken, GArray *ordered)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < all->len; i++) {
        const struct cell *cell = &g_array_index(all, struct cell, i);
        if ((pass->step && !g_str_equal(pass->step, cell->position->step)) ||
            (pass->traits && !request_fault_has(cell->fault, pass->traits)) ||
            !g_hash_table_add(seen, key_of(cell, pass->varies)) || taken[i])
            continue;
        taken[i] = true;
        g_array_append_val(ordered, *cell);
    }
}

GArray *cells_list(const GArray *profiles, const GPtrArray *faults)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(struct cell));
    ARRAY_EACH (struct request_profile, subject, profiles) {
        ARRAY_EACH (struct position, position,
                    subject->is_never_subject ? NULL : subject->positions) {
            POINTERS_EACH (char, fault, faults)
                add_cells(all, (struct cell){subject, position, fault}, profiles);
        }
    }
    GArray *ordered = g_array_new(FALSE, FALSE, sizeof(struct cell));
    g_autofree bool *taken = g_new0(bool, all->len);
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++)
        take_pass(&passes[i], all, taken, ordered);
    return ordered;
}
