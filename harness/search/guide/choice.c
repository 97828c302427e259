#include "search/guide/choice.h"

struct choice choice_open(struct steering *steering, int candidates)
{
    return (struct choice){steering, steering ? candidates : 1, .size = -1};
}

bool choice_wants_more(struct choice *choice)
{
    return choice->left-- > 0;
}

bool choice_keeps_size(struct choice *choice, int64_t size)
{
    choice->size = choice->size < 0 ? size : choice->size;
    return size == choice->size;
}

static double weigh(const struct choice *choice, const GArray *features)
{
    const struct novelty *novelty = choice->steering->corpus->novelty;
    return novelty_of(novelty, features) *
           (choice->is_of_samples ? 1 : novelty_odds(novelty, features));
}

void choice_offer(struct choice *choice, cJSON *candidate, GArray *features)
{
    g_autoptr(cJSON) owned = candidate;
    g_autoptr(GArray) owned_features = features;
    double novelty = features ? weigh(choice, features) : 0;
    if (choice->best && novelty <= choice->novelty)
        return;
    cJSON_Delete(choice->best);
    g_clear_pointer(&choice->features, g_array_unref);
    choice->best = g_steal_pointer(&owned);
    choice->features = g_steal_pointer(&owned_features);
    choice->novelty = novelty;
}

bool choice_has_untried(const struct choice *choice)
{
    return choice->features &&
           novelty_has_untried(choice->steering->corpus->novelty, choice->features);
}

cJSON *choice_close(struct choice *choice, int64_t statement)
{
    g_autoptr(GArray) features = choice->features;
    if (features)
        novelty_use_up(choice->steering->corpus->novelty, features, 1);
    if (features && statement)
        g_hash_table_insert(choice->steering->statements, GINT_TO_POINTER(statement),
                            g_steal_pointer(&features));
    return choice->best;
}

cJSON *choice_leave(struct choice *choice)
{
    g_clear_pointer(&choice->features, g_array_unref);
    return choice->best;
}
