#include "oracles/model.h"

#include "base/each.h"

struct model *model_new(void)
{
    struct model *model = g_new0(struct model, 1);
    model->lives = g_ptr_array_new_with_free_func(g_free);
    model->newest = g_hash_table_new(g_int64_hash, g_int64_equal);
    return model;
}

void model_free(struct model *model)
{
    g_hash_table_unref(model->newest);
    g_ptr_array_unref(model->lives);
    g_free(model);
}

void model_add(struct model *model, const struct trace *row, int position)
{
    struct life *life = g_new(struct life, 1);
    *life = (struct life){*row, position, STILL_LIVE, NULL, model_lives_of(model, row->key)};
    g_ptr_array_add(model->lives, life);
    g_hash_table_insert(model->newest, &life->row.key, life);
    digest_add(&model->digest, row, 1);
}

void model_remove(struct model *model, struct life *life, int position,
                  const struct operation *killer)
{
    life->died = position;
    life->killer = killer;
    digest_add(&model->digest, &life->row, -1);
}

struct life *model_lives_of(const struct model *model, int64_t key)
{
    return g_hash_table_lookup(model->newest, &key);
}

struct life *model_find(const struct model *model, int64_t key, int64_t write_id)
{
    struct life *life = model_lives_of(model, key);
    while (life && life->row.write_id != write_id)
        life = life->older;
    return life;
}

GPtrArray *model_rows_at(const struct model *model, int position, const GArray *keys)
{
    GPtrArray *rows = g_ptr_array_new();
    if (!keys) {
        POINTERS_EACH (struct life, life, model->lives) {
            if (life_spans(life, position))
                g_ptr_array_add(rows, life);
        }
        return rows;
    }
    ARRAY_EACH (int64_t, key, keys) {
        for (struct life *life = model_lives_of(model, *key); life; life = life->older) {
            if (life_spans(life, position))
                g_ptr_array_add(rows, life);
        }
    }
    return rows;
}
