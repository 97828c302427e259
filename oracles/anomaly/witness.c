#include "oracles/anomaly/witness.h"

#include "base/each.h"
#include "base/names.h"
#include "model/row.h"

struct witness *witness_new(void)
{
    struct witness witness = {
        .operations = g_array_new(FALSE, FALSE, sizeof(int64_t)),
        .write_id = ROW_NULL,
        .versions = names_new(),
        .requests = g_array_new(FALSE, FALSE, sizeof(struct witness_request)),
        .faults = g_array_new(FALSE, FALSE, sizeof(struct fault_name)),
        .story = g_array_new(FALSE, FALSE, sizeof(struct story_line)),
        .texts = names_new(),
    };
    return g_memdup2(&witness, sizeof witness);
}

void witness_free(struct witness *witness)
{
    if (!witness)
        return;
    g_array_unref(witness->operations);
    g_clear_pointer(&witness->written, g_ptr_array_unref);
    g_clear_pointer(&witness->seen, g_ptr_array_unref);
    g_ptr_array_unref(witness->versions);
    g_array_unref(witness->requests);
    g_array_unref(witness->faults);
    g_array_unref(witness->story);
    g_ptr_array_unref(witness->texts);
    g_free(witness);
}

bool fault_names_equal(struct fault_name a, struct fault_name b)
{
    return g_strcmp0(a.family, b.family) == 0 && g_strcmp0(a.name, b.name) == 0;
}

bool witness_blames(const struct witness *witness, struct fault_name fault)
{
    ARRAY_EACH (struct fault_name, blamed, witness->faults) {
        if (fault_names_equal(*blamed, fault))
            return true;
    }
    return false;
}
