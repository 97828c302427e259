/* The operations of a plan, and their form in plan.json and in a scenario that spells them out. */
#pragma once

#include "base/shape.h"
#include "model/operation.h"

enum {
    OPERATION_LIMIT = 100000, /* in one plan */
    OPERATION_ROW_LIMIT = 100000,
    OPERATION_KEY_LIMIT = 100000, /* in one key space */
    OPERATION_PARTITION_LIMIT = 32,
};

struct key_list {
    int64_t *items;
    guint count;
};

/* Operations are numbered in the order in which they are due. Number 0 fills the table. */
struct plan_op {
    int64_t id;
    const char *actor;
    enum op_kind kind;
    bool waits; /* until all earlier ones have ended */

    /* Its operands: see enum op_operands. */
    struct key_list keys;
    int64_t rows;
    int64_t first, last;
    int64_t amount;
    int64_t back;
    int64_t partition; /* of a stream's batch */
    bool rolls_back;   /* that batch is a transaction that never commits */

    const cJSON *json; /* as the plan spells it, with the operands of a statement; may be NULL */

    /* What only a running case knows. No plan stores it. */
    const char *version; /* to read */
    int64_t keep;        /* how many versions an expiry leaves; 0 for the newest alone */
    int64_t before_ms;   /* a vacuum takes only files from before this time; 0 for any */
};

extern const struct shape operations_shape; /* of one operation */

/* An empty array of struct plan_op, which owns their keys. */
GArray *operations_new(void);

/* Adds those of a list that fits the shape. They borrow its texts. */
void operations_read(GArray *ops, const cJSON *list);

bool operations_include(const GArray *ops, enum op_kind kind);

/* The caller frees it. */
cJSON *operations_to_json(const struct plan_op *ops, guint count);

/* Whether one that was read has the operands that its kind needs. */
bool operations_check(const struct plan_op *op, struct error *error);
