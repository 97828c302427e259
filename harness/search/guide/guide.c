#include "search/guide/guide.h"

#include "base/each.h"
#include "base/names.h"
#include "base/random.h"
#include "oracles/anomaly/signature.h"
#include "search/guide/patterns.h"
#include "search/statements/opening.h"

enum {
    LEAST_DISTANCE = 6,
    MOST_ENERGY = 6,
    LONGEST_OPENING = 20, /* so that mutants of mutants do not grow for ever */
    REPEAT_WEAR = 8,      /* a statement that shows a known cause counts as tried that often */
    MOST_MUTANT_PERCENT = 50,
};

struct pending {
    struct steering steering;
    int index; /* in the campaign, or -1 */
};

static void free_pending(void *pointer)
{
    struct steering *steering = &((struct pending *)pointer)->steering;
    g_hash_table_unref(steering->statements);
    cJSON_Delete(steering->opening);
    g_free(pointer);
}

bool guide_open(struct guide *guide, struct search *search, struct error *error)
{
    *guide = (struct guide){search};
    return corpus_open(&guide->corpus, search, error);
}

void guide_close(struct guide *guide)
{
    g_queue_clear_full(&guide->pending, free_pending);
    corpus_close(&guide->corpus);
}

static void wear_statements(struct guide *guide, const struct steering *steering,
                            const struct reported_anomaly *anomaly)
{
    const GArray *ops = anomaly->witness ? anomaly->witness->operations : NULL;
    int64_t blamed = ops && ops->len > 0 ? g_array_index(ops, int64_t, 0) : 0;
    const GArray *features = g_hash_table_lookup(steering->statements, GINT_TO_POINTER(blamed));
    if (features)
        novelty_use_up(guide->corpus.novelty, features, REPEAT_WEAR);
}

/* False if the case has shown known causes, and no other. */
static bool learn_causes(struct guide *guide, const struct steering *steering,
                         const GArray *anomalies)
{
    cJSON *repeats = guide->corpus.repeats;
    g_autoptr(GPtrArray) seen = names_new();
    bool has_news = anomalies->len == 0;
    ARRAY_EACH (struct reported_anomaly, anomaly, anomalies) {
        const char *cause = anomaly->cause.name;
        bool is_known = json_get(repeats, cause) != NULL;
        if (names_have(seen, cause))
            continue;
        names_add(seen, cause);
        json_add_int(repeats, cause, is_known);
        has_news |= !is_known;
        if (is_known)
            wear_statements(guide, steering, anomaly);
    }
    return has_news;
}

static void keep_fault(struct guide *guide, const struct recorded_fault *fault, int64_t energy)
{
    cJSON *entry = cJSON_CreateObject();
    for (const char *const *key = NAMES("name", "step", "reply"); *key; key++)
        json_set_copy(entry, *key, json_get(fault->planned, *key));
    corpus_keep(guide->corpus.faults, entry, energy);
}

/* Drops those that are not new. */
static void learn_patterns(struct guide *guide, GArray *patterns)
{
    for (guint i = 0; i < patterns->len;) {
        if (g_hash_table_add(guide->corpus.patterns,
                             g_strdup(g_array_index(patterns, struct pattern, i).text)))
            i++;
        else
            g_array_remove_index(patterns, i);
    }
}

static int64_t count_energy(const GArray *news, const struct recorded_fault *fault)
{
    int64_t count = 0;
    ARRAY_EACH (struct pattern, pattern, news)
        count += pattern->fault == fault;
    return MIN(count, MOST_ENERGY);
}

static void learn(struct guide *guide, const struct steering *steering, const struct record *record,
                  const GArray *anomalies)
{
    g_autoptr(GArray) news = patterns_list(record);
    learn_patterns(guide, news);
    guide->silent = guide->silent << 1 | (news->len == 0);
    if (!learn_causes(guide, steering, anomalies))
        return;
    ARRAY_EACH (struct recorded_fault, fault, record->faults) {
        int64_t energy = count_energy(news, fault);
        if (energy > 0)
            keep_fault(guide, fault, energy);
    }
    int64_t last = 0;
    ARRAY_EACH (struct pattern, pattern, news)
        last = pattern->fault || pattern->op->id > LONGEST_OPENING ? last : pattern->op->id;
    if (last > 0 && steering->opening && anomalies->len == 0)
        corpus_keep(guide->corpus.openings, opening_cut(steering->opening, last),
                    count_energy(news, NULL));
}

static bool is_undisturbed(const struct record *record, const struct operation *op)
{
    ARRAY_EACH (struct operation, rival, record->operations) {
        if (record_overtakes(rival, op))
            return false;
    }
    g_autoptr(GPtrArray) faults = signature_faults_at(record, op);
    return faults->len == 0;
}

static bool has_written(const struct record *record)
{
    ARRAY_EACH (struct operation, op, record ? record->operations : NULL) {
        if (op->phase == PHASE_LOAD && op_changes_rows(op->kind) && op->outcome == OUTCOME_OK)
            return true;
    }
    return false;
}

/* `record` is NULL if the stack could not even make the table. */
static void learn_answers(struct guide *guide, const struct steering *steering,
                          const struct record *record)
{
    bool is_usable = has_written(record);
    GHashTableIter each;
    void *key = NULL;
    void *features = NULL;
    g_hash_table_iter_init(&each, steering->statements);
    while (g_hash_table_iter_next(&each, &key, &features)) {
        bool is_table = GPOINTER_TO_INT(key) == STEERING_TABLE;
        const struct operation *op =
            is_usable && !is_table ? record_operation(record, GPOINTER_TO_INT(key)) : NULL;
        bool has_worked = is_table ? is_usable : op && op->outcome == OUTCOME_OK;
        if (!has_worked)
            novelty_give_back(guide->corpus.novelty, features);
        if (has_worked || is_table || (op && is_undisturbed(record, op)))
            novelty_note_answer(guide->corpus.novelty, features, has_worked);
    }
}

static void learn_oldest(struct guide *guide)
{
    struct error ignored; /* the case's result tells */
    struct campaign *campaign = &guide->search->campaign;
    struct pending *pending = g_queue_pop_head(&guide->pending);
    if (pending->index >= 0) {
        campaign_await(campaign, pending->index);
        const struct result *result = campaign_result(campaign, pending->index);
        g_autofree char *folder = campaign_folder(campaign, pending->index);
        bool teaches = result && result->is_exact && result->is_complete;
        g_autoptr(record_t) record = teaches ? record_open_case(folder, &ignored) : NULL;
        if (record)
            learn(guide, &pending->steering, record, result->conclusion.anomalies);
        if (record || result_is(result, VERDICT_UNSUPPORTED))
            learn_answers(guide, &pending->steering, record);
    }
    free_pending(pending);
}

/* While fresh cases still show new patterns, they are worth more than mutants. */
struct steering *guide_steer(struct guide *guide, uint64_t seed)
{
    struct corpus *corpus = &guide->corpus;
    while (guide->pending.length >= (guint)MAX(LEAST_DISTANCE, 3 * guide->search->jobs / 2))
        learn_oldest(guide);
    struct random random = random_open(seed, "mutant", 0);
    bool mutates = random_chance(&random, __builtin_popcount(guide->silent) * MOST_MUTANT_PERCENT /
                                              (int)(CHAR_BIT * sizeof guide->silent));
    struct pending *pending = g_new(struct pending, 1);
    *pending = (struct pending){
        {corpus, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref), mutates},
        -1};
    g_queue_push_tail(&guide->pending, pending);
    return &pending->steering;
}

void guide_follow(struct guide *guide, int index)
{
    ((struct pending *)g_queue_peek_tail(&guide->pending))->index = index;
}

bool guide_finish(struct guide *guide, struct error *error)
{
    while (guide->search->corpus && guide->pending.length > 0)
        learn_oldest(guide);
    return corpus_store(&guide->corpus, guide->search, error);
}
