#include "dev/testing/testing.h"
#include "model/schema/column_type.h"
#include "model/schema/types.h"

static cJSON *parse_example(const struct column_type *type)
{
    static const char *const endings[] = {
        [FORM_PLAIN] = "",     [FORM_SIZED] = "(9,2)",       [FORM_STRUCT] = "<a: int>",
        [FORM_LIST] = "<int>", [FORM_MAP] = "<string, int>",
    };
    struct error error;
    CU_ASSERT_PTR_NOT_NULL_FATAL(endings[type->form]);
    g_autofree char *text = g_strconcat(type->name, endings[type->form], NULL);
    cJSON *column = types_parse_exact(text, &error);
    REQUIRE(column, &error);
    return column;
}

static void test_each_row_is_complete_and_parses_by_its_name(void)
{
    for (const struct column_type *type = column_types; type->name; type++) {
        g_autoptr(cJSON) column = parse_example(type);
        CU_ASSERT_PTR_EQUAL(column_type_of(column), type);
        CU_ASSERT_EQUAL(type->exact == NULL, column_type_is_nested(type));
        CU_ASSERT_EQUAL(type->spell == NULL, type->draw == NULL);
    }
    CU_ASSERT_PTR_NULL(column_type_find("interval"));
}

/* A value goes to the user's job as JSON, and SQLite gives it back as text. */
static void assert_one_spelling(const struct column_type *type, const struct value_draw *draw)
{
    g_autoptr(cJSON) drawn = type->draw(draw);
    g_autofree char *sent = cJSON_PrintUnformatted(drawn);
    g_autoptr(cJSON) value = cJSON_Parse(sent);
    CU_ASSERT_EQUAL((bool)cJSON_IsString(value), type->is_quoted);
    g_autofree char *spelled = type->spell(draw->column, value);
    CU_ASSERT_PTR_NOT_NULL_FATAL(spelled);
    g_autoptr(cJSON) text = cJSON_CreateString(spelled);
    g_autofree char *again = type->spell(draw->column, text);
    ASSERT_TEXT(again, spelled);
}

static void test_a_drawn_value_fits_its_type_and_has_one_spelling(void)
{
    g_autoptr(cJSON) misfit = testing_json("[1]");
    for (const struct column_type *type = column_types; type->name; type++) {
        if (!type->draw)
            continue;
        g_autoptr(cJSON) column = parse_example(type);
        struct random random = random_open(1, type->name, 0);
        for (int i = 0; i < 300; i++)
            assert_one_spelling(type,
                                &(struct value_draw){column, &random, i % 3 == 0, i % 3 == 1});
        CU_ASSERT_PTR_NULL(type->spell(column, misfit));
    }
}

TESTING_MAIN(TEST(test_each_row_is_complete_and_parses_by_its_name),
             TEST(test_a_drawn_value_fits_its_type_and_has_one_spelling))
