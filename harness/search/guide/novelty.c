#include "search/guide/novelty.h"

#include "base/each.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { PATIENCE = 3, MOST_REFUSALS = 32, HAS_WORKED = UINT8_MAX };

/* Most bugs take few facts, and features of three are so many that some are always new. So each
 * size has a weight, and slots of its own that end where those of the next begin. */
static const struct rank {
    uint32_t first, end;
    int weight;
} ranks[FEATURE_FACT_LIMIT] = {
    {0, NOVELTY_SLOTS / 16, 20},
    {NOVELTY_SLOTS / 16, NOVELTY_SLOTS / 4, 4},
    {NOVELTY_SLOTS / 4, NOVELTY_SLOTS, 1},
};

/* Gentle, since the innocent features of a refused statement share the blame. */
static const double odds_after_refusal = 0.8;

GArray *features_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

/* A sum does not depend on the order of the facts. */
static void add_sets(GArray *features, uint64_t sum, int size, const uint64_t *facts, guint count,
                     int most)
{
    const struct rank *rank = &ranks[MAX(size - 1, 0)];
    uint32_t slot = rank->first + sum % (rank->end - rank->first);
    g_array_append_val(features, slot);
    for (guint i = 0; size < most && i < count; i++)
        add_sets(features, sum + facts[i], size + 1, facts + i + 1, count - i - 1, most);
}

void features_cross(GArray *features, const char *topic, const GPtrArray *facts, int most)
{
    uint64_t seed = XXH3_64bits(topic, strlen(topic));
    g_autofree uint64_t *hashes = g_new0(uint64_t, facts->len);
    POINTERS_EACH (char, fact, facts)
        hashes[fact_at] = XXH3_64bits_withSeed(fact, strlen(fact), seed);
    add_sets(features, seed, 0, hashes, facts->len, MIN(most, FEATURE_FACT_LIMIT));
}

static int compare_slots(const void *a, const void *b)
{
    return (int)*(const uint32_t *)a - (int)*(const uint32_t *)b;
}

/* The caller frees them. */
static GArray *list_distinct(const GArray *features)
{
    GArray *sorted = g_array_copy((GArray *)features);
    uint32_t *slots = (uint32_t *)sorted->data;
    guint kept = 0;
    g_array_sort(sorted, compare_slots);
    for (guint i = 0; i < sorted->len; i++) {
        if (kept == 0 || slots[kept - 1] != slots[i])
            slots[kept++] = slots[i];
    }
    return g_array_set_size(sorted, kept);
}

static int weight_of(uint32_t slot)
{
    const struct rank *rank = ranks;
    while (slot >= rank->end)
        rank++;
    return rank->weight;
}

/* The plain sum would always take the candidate with the most operands, and the mean the one with
 * the fewest. */
double novelty_of(const struct novelty *novelty, const GArray *features)
{
    g_autoptr(GArray) distinct = list_distinct(features);
    double sum = 0;
    ARRAY_EACH (uint32_t, slot, distinct)
        sum += weight_of(*slot) / (1.0 + novelty->counts[*slot]);
    return sum / sqrt(MAX(distinct->len, 1));
}

double novelty_odds(const struct novelty *novelty, const GArray *features)
{
    int refusals = 0;
    ARRAY_EACH (uint32_t, slot, features) {
        if (novelty->refusals[*slot] != HAS_WORKED)
            refusals = MAX(refusals, novelty->refusals[*slot]);
    }
    return pow(odds_after_refusal, refusals);
}

bool novelty_has_untried(const struct novelty *novelty, const GArray *features)
{
    ARRAY_EACH (uint32_t, slot, features) {
        if (novelty->counts[*slot] == 0)
            return true;
    }
    return false;
}

void novelty_note_answer(struct novelty *novelty, const GArray *features, bool has_worked)
{
    g_autoptr(GArray) distinct = list_distinct(features);
    ARRAY_EACH (uint32_t, slot, distinct) {
        uint8_t *refusals = &novelty->refusals[*slot];
        *refusals =
            has_worked || *refusals == HAS_WORKED ? HAS_WORKED : MIN(*refusals + 1, MOST_REFUSALS);
    }
}

void novelty_use_up(struct novelty *novelty, const GArray *features, int times)
{
    g_autoptr(GArray) distinct = list_distinct(features);
    ARRAY_EACH (uint32_t, slot, distinct)
        novelty->counts[*slot] = MIN(novelty->counts[*slot] + times, UINT8_MAX);
}

void novelty_give_back(struct novelty *novelty, const GArray *features)
{
    g_autoptr(GArray) distinct = list_distinct(features);
    ARRAY_EACH (uint32_t, slot, distinct) {
        if (novelty->refusals[*slot] < PATIENCE && novelty->counts[*slot] > 0)
            novelty->counts[*slot]--;
    }
}
