#include "run/turns.h"

struct turns {
    GHashTable *given; /* an operation's id -> the places of its turns */
    cJSON *taken;
    int64_t count;
};

struct turns *turns_new(const cJSON *given)
{
    struct turns *turns = g_new(struct turns, 1);
    *turns = (struct turns){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                            cJSON_CreateArray()};
    int64_t place = 0;
    JSON_EACH (id, given) {
        void *key = GINT_TO_POINTER(id->valueint);
        if (!g_hash_table_contains(turns->given, key))
            g_hash_table_insert(turns->given, key, g_array_new(FALSE, FALSE, sizeof place));
        g_array_append_val((GArray *)g_hash_table_lookup(turns->given, key), place);
        place++;
    }
    return turns;
}

void turns_free(struct turns *turns)
{
    g_hash_table_unref(turns->given);
    cJSON_Delete(turns->taken);
    g_free(turns);
}

void turns_note(struct turns *turns, int64_t operation)
{
    if (++turns->count <= TURNS_LIMIT)
        json_push_int(turns->taken, operation);
}

void turns_store(const struct turns *turns, struct history *history)
{
    g_autofree char *text =
        turns->count <= TURNS_LIMIT ? cJSON_PrintUnformatted(turns->taken) : NULL;
    if (text)
        history_fact(history, "turns", text);
}

int64_t turns_find(const struct turns *turns, int64_t operation, int64_t nth)
{
    const GArray *places = g_hash_table_lookup(turns->given, GINT_TO_POINTER(operation));
    return places ? g_array_index(places, int64_t, MIN(nth, places->len - 1)) : -1;
}
