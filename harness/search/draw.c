#include "search/draw.h"

#include "base/each.h"

int draw_between(struct draw *draw, int64_t least, int64_t most)
{
    return (int)(least + random_below(&draw->random, most - least + 1));
}

bool draw_can(const struct draw *draw, const char *capability)
{
    return json_lists(draw->swarm->profile->capabilities, capability);
}

bool draw_can_do(const struct draw *draw, enum op_kind kind)
{
    return draw_can(draw, op_name(op_for_driver(kind))) &&
           !(op_reads_first(kind) && draw_can(draw, "no-handles"));
}

/* Removes about half of the elements, but never all. */
static void thin_out(struct draw *draw, GArray *array)
{
    int count = (int)array->len;
    int sure = count ? draw_between(draw, 0, count - 1) : 0;
    guint kept = 0;
    for (int i = 0; i < count; i++) {
        if (draw_between(draw, 0, 1) || i == sure)
            kept++;
        else
            g_array_remove_index(array, kept);
    }
}

GArray *draw_kinds(struct draw *draw, op_rank *list)
{
    g_autoptr(GArray) listed = op_list(list);
    g_autoptr(GArray) kinds = NULL;
    ARRAY_EACH (enum op_kind, kind, listed) {
        if (!op_types[*kind].is_statement_only && draw_can_do(draw, *kind))
            op_add(&kinds, *kind);
    }
    if (kinds)
        thin_out(draw, kinds);
    return g_steal_pointer(&kinds);
}

const char *draw_capability(struct draw *draw, const char *const *names)
{
    g_autoptr(GArray) had = g_array_new(TRUE, FALSE, sizeof *names);
    for (; *names; names++) {
        if (draw_can(draw, *names))
            g_array_append_vals(had, names, 1);
    }
    thin_out(draw, had);
    return g_array_index(had, const char *, 0);
}
