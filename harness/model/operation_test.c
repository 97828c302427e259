/* What a row of op_types must say for the planner and the searches to handle its kind. */
#include "base/each.h"
#include "base/names.h"
#include "dev/testing/testing.h"
#include "model/evolving_columns.h"
#include "model/schema/column_type.h"

/* Names the kind that fails. */
#define ASSERT_OF(type, condition) ASSERT_TEXT((condition) ? "" : (type)->name, "")

static char *join(const char *const *names)
{
    return g_strjoinv(" ", (char **)names);
}

static void test_each_kind_has_a_name_of_its_own(void)
{
    for (int kind = 0; kind < OP_KINDS; kind++) {
        CU_ASSERT_PTR_NOT_NULL_FATAL(op_name(kind));
        CU_ASSERT_EQUAL(op_find(op_name(kind)), kind);
        CU_ASSERT_EQUAL(names_find(op_names(), op_name(kind)), kind);
    }
    CU_ASSERT_EQUAL(op_find("appen"), -1);
    CU_ASSERT_EQUAL(op_find(NULL), -1);
}

/* Stored runs have these names, and a seed's writes follow from their order. */
static void test_the_released_kinds_stay_first_and_in_order(void)
{
    g_autofree char *all = join(op_names());
    CU_ASSERT_TRUE(g_str_has_prefix(
        all, "append update delete merge overwrite transfer list-append import publish replace "
             "rollback produce compact vacuum expire tag add-column rename-column widen-column "
             "drop-column readd-column repartition read time-travel changes"));
}

static void test_each_row_is_complete(void)
{
    for (const struct op_type *type = op_types; type < op_types + OP_KINDS; type++) {
        bool writes = type->class == OP_CLASS_WRITE;
        bool alters = type->class == OP_CLASS_ALTERATION;
        ASSERT_OF(type, type->class != 0);
        ASSERT_OF(type, !writes || type->is_statement_only || type->operands != OPERANDS_NONE);
        ASSERT_OF(type, writes || !(type->appends || type->only_removes || type->reads_first ||
                                    type->rewinds));
        ASSERT_OF(type, (type->operands == OPERANDS_VERSION) == (type->reach > 0));
        ASSERT_OF(type, !type->appends || type->operands == OPERANDS_ROWS);
        ASSERT_OF(type, !type->expires || type->removes_files);
        ASSERT_OF(type, (alters && !type->is_statement_only) == (type->hunt_rank > 0));
        ASSERT_OF(type, !type->is_statement_only || type->statement.weight > 0);
        ASSERT_OF(type, alters || !(type->change.column || type->in_source));
        ASSERT_OF(type, !type->in_job || type->class == OP_CLASS_MAINTENANCE);
        ASSERT_OF(type, !type->change.new_type || column_type_find(type->change.new_type));
        ASSERT_OF(type, !type->needs || type->needs->hunt_rank < type->hunt_rank);
    }
}

static int sweep_rank(const struct op_type *type)
{
    return type->sweep.rank;
}

static int stream_rank(const struct op_type *type)
{
    return type->sweep.stream_rank;
}

static int hunt_rank(const struct op_type *type)
{
    return type->hunt_rank;
}

static int test_rank(const struct op_type *type)
{
    return type->test_rank;
}

static void test_ranks_count_from_one_without_gaps_or_ties(void)
{
    op_rank *const ranks[] = {sweep_rank, stream_rank, hunt_rank, test_rank};
    for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++) {
        g_autoptr(GArray) kinds = op_list(ranks[i]);
        CU_ASSERT_TRUE(kinds->len > 0);
        ARRAY_EACH (enum op_kind, kind, kinds)
            ASSERT_OF(&op_types[*kind], ranks[i](&op_types[*kind]) == (int)kind_at + 1);
    }
    /* A search learns from the first subject what a successor sends. */
    CU_ASSERT_TRUE(op_types[OP_APPEND].sweep.rank == 1);
}

static void test_each_alteration_of_a_column_can_happen_once(void)
{
    g_autoptr(cJSON) columns = evolving_columns_at_first();
    int at_first = evolving_columns_of(columns);
    for (const struct op_type *type = op_types; type < op_types + OP_KINDS; type++) {
        if (!type->change.column)
            continue;
        int after = type->change.leaves ? at_first | type->change.leaves : 0;
        ASSERT_OF(type, !evolving_columns_show(at_first, op_kind_of(type)));
        ASSERT_OF(type, evolving_columns_allow(at_first, op_kind_of(type)) == !type->needs);
        ASSERT_OF(type, !evolving_columns_allow(after, op_kind_of(type)));
    }
    CU_ASSERT_TRUE(evolving_columns_allow(at_first & ~EVOLVING_TAG, OP_READD_COLUMN));
}

TESTING_MAIN(TEST(test_each_kind_has_a_name_of_its_own),
             TEST(test_the_released_kinds_stay_first_and_in_order), TEST(test_each_row_is_complete),
             TEST(test_ranks_count_from_one_without_gaps_or_ties),
             TEST(test_each_alteration_of_a_column_can_happen_once))
