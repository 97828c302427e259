#include "search/tour.h"

#include "base/each.h"
#include "base/progress.h"
#include "base/random.h"
#include "search/cell_scenario.h"
#include "search/classes.h"
#include "search/races.h"

struct visit {
    struct cell cell;
    int64_t number;
    bool is_taken; /* by this shard or another */
    int index;     /* in the campaign; -1 unless it has begun here */

    /* Of a cell that answers a question. */
    enum { ANSWER_UNREAD, ANSWER_KNOWN, ANSWER_LACKING } answer;
    struct behaviour behaviour;
};

struct walk {
    struct tour *tour;
    GHashTable *teachers; /* a question -> the visit that answers it */
    GHashTable *met;      /* the classes of which a cell is taken */
};

struct tour tour_new(struct search *search)
{
    return (struct tour){search, g_array_new(FALSE, FALSE, sizeof(struct visit))};
}

void tour_clear(struct tour *tour)
{
    g_clear_pointer(&tour->visits, g_array_unref);
}

void tour_add(struct tour *tour, const GArray *cells, guint first, int64_t *number)
{
    for (guint i = first; i < cells->len; i++) {
        struct visit visit = {g_array_index(cells, struct cell, i), ++*number, .index = -1};
        g_array_append_val(tour->visits, visit);
    }
}

static bool is_race(const struct cell *cell)
{
    return !cell->position && (cell->rival || cell->kill_ms);
}

static char *name_cell(const struct search *search, const struct cell *cell)
{
    return (is_race(cell) ? races_name : cell_scenario_name)(search, cell);
}

int tour_begin_cell(struct search *search, int64_t number, const struct cell *cell,
                    struct error *error)
{
    g_autofree char *name = name_cell(search, cell);
    cJSON *scenario = (is_race(cell) ? races_scenario : cell_scenario_make)(search, cell);
    return search_begin(search, number, name, scenario, search->seed, error);
}

/* It stays untaken once the search is over. */
static bool take(struct tour *tour, struct visit *visit, struct error *error)
{
    struct search *search = tour->search;
    if (visit->is_taken || (tour->has_stopped = tour->has_stopped || !search_may_go_on(search)))
        return true;
    visit->is_taken = true;
    return search_skips(search, visit->number) ||
           (visit->index = tour_begin_cell(search, visit->number, &visit->cell, error)) >= 0;
}

bool tour_run_in_order(struct tour *tour, struct error *error)
{
    ARRAY_EACH (struct visit, visit, tour->visits) {
        if (!take(tour, visit, error))
            return false;
    }
    return true;
}

void tour_recall(struct tour *tour)
{
    struct search *search = tour->search;
    struct campaign *campaign = &search->campaign;
    campaign_drain(campaign);
    ARRAY_EACH (struct visit, visit, tour->visits) {
        if (visit->index >= 0 || !shard_owns(search->shard, visit->number) ||
            !campaign_has(campaign, visit->number))
            continue;
        g_autofree char *name = name_cell(search, &visit->cell);
        visit->index = campaign_list(campaign, visit->number, name, search->stack_name);
        visit->is_taken = true;
        campaign_recall(campaign, visit->index);
    }
}

/* Behaviours compare best where they are learnt at the very same request. */
static GHashTable *choose_teachers(const GArray *visits)
{
    GHashTable *teachers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL); /* a type -> its first position */
    ARRAY_EACH (struct visit, visit, visits) {
        const struct position *position = visit->cell.position;
        void *question = visit->cell.rival ? NULL : (void *)classes_name_question(&visit->cell);
        void *type = question ? (void *)classes_name_request(position) : NULL;
        if (!question)
            continue;
        if (!g_hash_table_contains(firsts, type))
            g_hash_table_insert(firsts, type, (void *)position);
        if (!g_hash_table_contains(teachers, question) ||
            g_hash_table_lookup(firsts, type) == position)
            g_hash_table_insert(teachers, question, visit);
    }
    return teachers;
}

static struct visit *teacher_of(const struct walk *walk, const struct visit *visit)
{
    return g_hash_table_lookup(walk->teachers, classes_name_question(&visit->cell));
}

/* With what has been learnt so far. */
static char *name_class(const struct walk *walk, const struct visit *visit)
{
    const struct visit *teacher = teacher_of(walk, visit);
    return classes_name(walk->tour->search->stack, &visit->cell,
                        teacher && teacher->answer == ANSWER_KNOWN ? &teacher->behaviour : NULL);
}

static void read_answer(struct walk *walk, struct visit *teacher)
{
    struct campaign *campaign = &walk->tour->search->campaign;
    if (teacher->answer != ANSWER_UNREAD || teacher->index < 0)
        return;
    campaign_await(campaign, teacher->index);
    g_autofree char *folder = campaign_folder(campaign, teacher->index);
    teacher->answer =
        behaviour_learn(&teacher->behaviour, folder, cell_scenario_ids(&teacher->cell).subject)
            ? ANSWER_KNOWN
            : ANSWER_LACKING;
    g_hash_table_add(walk->met, name_class(walk, teacher));
}

/* Every shard needs the answer, so another shard's cell runs here too, and does not count. */
static bool ask(struct walk *walk, struct visit *teacher, struct error *error)
{
    struct search *search = walk->tour->search;
    if (!take(walk->tour, teacher, error))
        return false;
    if (teacher->is_taken && teacher->index < 0 && !walk->tour->has_stopped) {
        int64_t counted = search->counted_cases;
        bool was_resuming = search->is_resuming;
        if ((teacher->index = tour_begin_cell(search, teacher->number, &teacher->cell, error)) < 0)
            return false;
        search->counted_cases = counted;
        search->is_resuming = was_resuming;
    }
    read_answer(walk, teacher);
    return true;
}

/* A teacher is not waited for until another cell needs its answer. */
static bool take_first_of_each(struct walk *walk, struct error *error)
{
    struct tour *tour = walk->tour;
    ARRAY_EACH (struct visit, visit, tour->visits) {
        struct visit *teacher = teacher_of(walk, visit);
        if (tour->has_stopped)
            break;
        if (teacher && teacher != visit && !ask(walk, teacher, error))
            return false;
        if ((teacher == visit || g_hash_table_add(walk->met, name_class(walk, visit))) &&
            !take(tour, visit, error))
            return false;
    }
    return true;
}

static bool take_the_rest(struct tour *tour, struct error *error)
{
    const struct search *search = tour->search;
    struct random random = random_open(search->seed, "sweep", 0);
    g_autoptr(GPtrArray) rest = g_ptr_array_new();
    ARRAY_EACH (struct visit, visit, tour->visits) {
        if (!visit->is_taken)
            g_ptr_array_add(rest, visit);
    }
    guint spared = search->ends_with_classes ? rest->len - MIN(search->cells_beyond, rest->len) : 0;
    progress_note("every class has had its cell; %u other cells follow", rest->len - spared);
    while (rest->len > spared && !tour->has_stopped) {
        guint index = (guint)random_below(&random, rest->len);
        if (!take(tour, g_ptr_array_steal_index_fast(rest, index), error))
            return false;
    }
    return true;
}

/* A cause that only these cells show tells that a class was too wide. */
static bool go_beyond_classes(struct tour *tour, struct error *error)
{
    struct search *search = tour->search;
    campaign_drain(&search->campaign);
    if (tour->has_stopped)
        return true;
    guint causes = search->told->len;
    int64_t cells = search->conclusive;
    search->figures->classes_ms = search_elapsed_ms(search);
    if (!take_the_rest(tour, error))
        return false;
    campaign_drain(&search->campaign);
    search->figures->beyond = search->conclusive - cells;
    search->figures->causes_beyond = search->told->len - causes;
    return true;
}

/* A cell whose fault missed, or that the stack cannot run, speaks for its class too. */
static bool has_ended(const struct search *search, const struct visit *visit)
{
    const struct result *result = visit->index >= 0 && shard_owns(search->shard, visit->number)
                                      ? campaign_result(&search->campaign, visit->index)
                                      : NULL;
    return result && (result->is_complete || result_is(result, VERDICT_UNSUPPORTED));
}

/* Only the first cell of a class that was taken counts, so that the shards' counts add up. */
static void count_classes(struct walk *walk)
{
    struct search *search = walk->tour->search;
    g_autoptr(GHashTable) all = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    ARRAY_EACH (struct visit, visit, walk->tour->visits) {
        if (teacher_of(walk, visit) == visit)
            read_answer(walk, visit);
    }
    search->figures->classes_covered = 0;
    ARRAY_EACH (struct visit, visit, walk->tour->visits) {
        char *class = name_class(walk, visit);
        if (visit->is_taken && g_hash_table_add(taken, g_strdup(class)))
            search->figures->classes_covered += has_ended(search, visit);
        g_hash_table_add(all, class);
    }
    search->figures->classes = g_hash_table_size(all);
}

bool tour_run_by_class(struct tour *tour, struct error *error)
{
    g_autoptr(GHashTable) teachers = choose_teachers(tour->visits);
    g_autoptr(GHashTable) met = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct walk walk = {tour, teachers, met};
    if (!take_first_of_each(&walk, error) || !go_beyond_classes(tour, error))
        return false;
    tour_recall(tour);
    count_classes(&walk);
    return true;
}
