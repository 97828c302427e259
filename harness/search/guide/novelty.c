#include "search/guide/novelty.h"

#include "base/each.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { MOST_REFUSALS = 16, HAS_WORKED = UINT8_MAX };

GArray *features_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(uint32_t));
}

/* A sum does not depend on the order of the facts. */
static void add_sets(GArray *features, uint64_t sum, const uint64_t *facts, guint count, int most)
{
    uint32_t slot = sum % NOVELTY_SLOTS;
    g_array_append_val(features, slot);
    for (guint i = 0; most > 0 && i < count; i++)
        add_sets(features, sum + facts[i], facts + i + 1, count - i - 1, most - 1);
}

void features_cross(GArray *features, const char *topic, const GPtrArray *facts, int most)
{
    uint64_t seed = XXH3_64bits(topic, strlen(topic));
    g_autofree uint64_t *hashes = g_new0(uint64_t, facts->len);
    POINTERS_EACH (char, fact, facts)
        hashes[fact_at] = XXH3_64bits_withSeed(fact, strlen(fact), seed);
    add_sets(features, seed, hashes, facts->len, most);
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

/* The plain sum would always take the candidate with the most operands, and the mean the one with
 * the fewest. */
int64_t novelty_of(const struct novelty *novelty, const GArray *features)
{
    g_autoptr(GArray) distinct = list_distinct(features);
    int64_t sum = 0;
    int refusals = 0;
    ARRAY_EACH (uint32_t, slot, distinct) {
        sum += UINT16_MAX / (1 + novelty->counts[*slot]);
        if (novelty->refusals[*slot] != HAS_WORKED)
            refusals = MAX(refusals, novelty->refusals[*slot]);
    }
    return sum / (int64_t)sqrt(MAX(distinct->len, 1)) >> refusals;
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
