/* There are tens of thousands of cells, and a budget reaches a few hundred. So the order is made in
 * passes. Each takes one cell for every combination of a few things, and leaves the other things at
 * their likeliest: a filled table, an append, no rival, the first fault that fits. */
#include "search/cells.h"

#include "base/each.h"
#include "model/request_faults.h"
#include "search/search_replies.h"

enum {
    KIND = 1,
    TABLE = 2,
    STEP = 4,
    NTH = 8,
    FAULT = 16, /* with its reply */
    RIVAL = 32,
    AFTER = 64,
    COMPANY = 128, /* whether there is a rival */
    ALL = 255,
};

struct pass {
    const char *step; /* NULL for any */
    unsigned traits;  /* of which the fault has one; 0 for any fault */
    unsigned varies;  /* 0 ends a list */
};

/* Among appends alone. A client is likeliest to err when it is misled about its commit, and then
 * also finds that the table has moved on. */
static const struct pass opening[] = {
    {"commit", TRAIT_ON_REPLY, FAULT | RIVAL},
    {STEP_DATABASE_COMMIT, 0, FAULT | RIVAL}, /* and so is a catalog */
    {"commit", 0, FAULT},                     /* which other faults does this client mistake? */
    {0},
};

static const struct pass passes[] = {
    {"commit", TRAIT_FAILS_OVER, TABLE}, /* a committer that wakes after its successor */
    {"commit", 0, FAULT},                /* which faults does this client mistake? */
    {"commit", TRAIT_ON_REPLY, RIVAL},   /* a misreported append, overtaken by each operation */
    {"commit", TRAIT_WORDED, KIND | COMPANY}, /* each operation is asked to commit again */
    {"commit", TRAIT_WORDED, RIVAL},
    {STEP_DATABASE_COMMIT, TRAIT_ON_REPLY, KIND | COMPANY},
    {"commit", TRAIT_ON_REPLY, KIND | RIVAL}, /* any misreported commit, overtaken */
    {NULL, TRAIT_FINAL, KIND | STEP | NTH},   /* each request fails for good */
    {NULL, TRAIT_WORDED, STEP | FAULT},       /* each reply, in each step that it fits */
    {"commit", TRAIT_GATHERS, KIND | RIVAL},  /* races in the server */
    {"commit", TRAIT_OUTLIVES, TABLE | AFTER},
    {"commit", TRAITS_NEED_COMPANY, KIND | RIVAL}, /* each ordered pair of operations */
    {"commit", TRAIT_WORDED, KIND | RIVAL},
    {"commit", 0, FAULT | TABLE},
    {NULL, TRAIT_KILLS, KIND | STEP | TABLE},
    {"commit", 0, KIND | FAULT},
    {NULL, TRAITS_NEED_COMPANY, KIND | STEP | RIVAL},
    {NULL, 0, KIND | STEP | FAULT},
    {"commit", 0, KIND | RIVAL | FAULT},
    {NULL, 0, KIND | TABLE | STEP | NTH | FAULT},
    {NULL, 0, ALL},
    {0},
};

/* A schema changes once in each way, and is never rewound. A change feed need not reach across a
 * replace. */
bool cells_may_meet(const struct request_profile *subject, const struct request_profile *rival)
{
    if (subject->stages)
        return json_get(subject->stages, request_profile_name(rival)) != NULL;
    return rival->table == subject->table && !rival->is_never_rival &&
           !op_types[rival->kind].sweep.is_no_rival &&
           !(rival->kind == OP_REPLACE && subject->kind == OP_CHANGES) &&
           !(op_rewinds(rival->kind) && op_alters(subject->kind)) &&
           !(op_alters(rival->kind) && (op_rewinds(subject->kind) || rival->kind == subject->kind));
}

static bool may_be_rival(const struct cell *cell, const struct request_profile *rival)
{
    if (!cells_may_meet(cell->subject, rival))
        return false;
    bool commits = rival->positions ? request_profile_find_step(rival, "commit") != NULL
                                    : !op_only_reads(rival->kind);
    return !request_fault_has(cell->fault, TRAIT_GATHERS) ||
           (request_profile_is_commit(cell->position) && commits);
}

/* The successor is an append. Where that was not learnt, the subject's own requests stand in. */
static void add_late_cells(GArray *cells, struct cell cell, const GArray *profiles)
{
    const struct request_profile *successor = cell.subject;
    ARRAY_EACH (struct request_profile, profile, profiles) {
        if (profile->kind == OP_APPEND && !profile->call && profile->positions) {
            successor = profile;
            break;
        }
    }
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
        if (request_profile_is_commit(cell.position))
            add_late_cells(cells, cell, profiles);
        return;
    }
    if (request_fault_has(cell.fault, TRAIT_FAILS_OVER) &&
        !request_profile_is_commit(cell.position))
        return;
    if (!request_fault_has(cell.fault, TRAITS_NEED_COMPANY))
        g_array_append_val(cells, cell);
    ARRAY_EACH (struct request_profile, rival, profiles) {
        cell.rival = rival;
        if (may_be_rival(&cell, rival))
            g_array_append_val(cells, cell);
    }
}

static void add_worded_cells(GArray *cells, struct cell cell, const GArray *profiles,
                             const struct search *search)
{
    g_autoptr(GPtrArray) replies = search_replies_at(search, cell.fault, cell.position);
    POINTERS_EACH (char, reply, replies) {
        cell.reply = reply;
        add_cells(cells, cell, profiles);
    }
}

static GArray *list_unordered(const struct search *search, const GArray *profiles)
{
    g_autoptr(GPtrArray) faults = search_request_faults(search);
    const GArray *others = search_is_stream(search) ? NULL : profiles; /* a job has no rivals */
    GArray *all = g_array_new(FALSE, FALSE, sizeof(struct cell));
    ARRAY_EACH (struct request_profile, subject, profiles) {
        if (subject->is_never_subject)
            continue;
        ARRAY_EACH (struct position, position, subject->positions) {
            POINTERS_EACH (char, fault, faults) {
                struct cell cell = {subject, position, fault};
                if (request_fault_has(fault, TRAIT_WORDED))
                    add_worded_cells(all, cell, others, search);
                else
                    add_cells(all, cell, others);
            }
        }
    }
    return all;
}

static char *key_of(const struct cell *cell, unsigned varies)
{
    return g_strdup_printf(
        "%s %d %s %d %s %p %s %p %d", varies & KIND ? request_profile_name(cell->subject) : "",
        varies & TABLE ? cell->subject->table : 0, varies & STEP ? cell->position->step : "",
        varies & NTH ? cell->position->nth : 0, varies & FAULT ? cell->fault : "",
        varies & FAULT ? (const void *)cell->reply : NULL,
        varies & RIVAL && cell->rival ? request_profile_name(cell->rival) : "",
        varies & AFTER ? (const void *)cell->after : NULL, varies & COMPANY && cell->rival);
}

static bool is_plain_append(const struct request_profile *profile)
{
    return profile->kind == OP_APPEND && profile->table == 0;
}

static bool is_in_pass(const struct cell *cell, const struct pass *pass, bool is_opening)
{
    return (!is_opening ||
            (is_plain_append(cell->subject) && (!cell->rival || is_plain_append(cell->rival)))) &&
           (!pass->step || g_str_equal(pass->step, cell->position->step)) &&
           (!pass->traits || request_fault_has(cell->fault, pass->traits));
}

static void take_passes(const struct pass *list, const GArray *all, bool *taken, GArray *ordered)
{
    for (const struct pass *pass = list; pass->varies; pass++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        ARRAY_EACH (struct cell, cell, all) {
            if (!is_in_pass(cell, pass, list == opening) ||
                !g_hash_table_add(seen, key_of(cell, pass->varies)) || taken[cell_at])
                continue;
            taken[cell_at] = true;
            g_array_append_val(ordered, *cell);
        }
    }
}

static GArray *list_in_order(const struct search *search, const GArray *profiles, bool is_whole)
{
    g_autoptr(GArray) all = list_unordered(search, profiles);
    g_autofree bool *taken = g_new0(bool, all->len);
    GArray *ordered = g_array_new(FALSE, FALSE, sizeof(struct cell));
    if (!search_is_stream(search))
        take_passes(opening, all, taken, ordered);
    if (is_whole)
        take_passes(passes, all, taken, ordered);
    return ordered;
}

GArray *cells_list(const struct search *search, const GArray *profiles)
{
    return list_in_order(search, profiles, true);
}

GArray *cells_list_opening(const struct search *search, const GArray *profiles)
{
    return list_in_order(search, profiles, false);
}
