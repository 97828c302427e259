#include "dev/testing/testing.h"
#include "model/schema/column_type.h"
#include "model/schema/types.h"
#include "model/statement/statement.h"
#include "model/statement/table.h"
#include "model/statement/value.h"

static void assert_spelling(const char *type_text, const char *given, const char *expected)
{
    struct error error;
    g_autoptr(cJSON) type = types_parse_exact(type_text, &error);
    g_autoptr(cJSON) value = testing_json(given);
    g_autoptr(cJSON) exact = value_exact(type, value, &error);
    g_autofree char *printed = exact ? cJSON_PrintUnformatted(exact) : g_strdup("refused");
    ASSERT_TEXT(g_strdelimit(printed, "\"", '\''), expected);
}

static void test_each_value_has_one_spelling(void)
{
    assert_spelling("long", "9", "'9'");
    assert_spelling("long", "'9007199254740993'", "'9007199254740993'");
    assert_spelling("long", "9007199254740993", "refused"); /* the parser has rounded it */
    assert_spelling("int", "'2147483648'", "refused");
    assert_spelling("float", "0.1", "'0.10000000149011612'");
    assert_spelling("double", "'1.0E300'", "'1e+300'");
    assert_spelling("double", "'-inf'", "'-Infinity'");
    assert_spelling("decimal(9,2)", "'-001.5'", "'-1.50'");
    assert_spelling("decimal(9,2)", "'-0.000'", "'0.00'");
    assert_spelling("decimal(9,2)", "'0.001'", "refused");
    assert_spelling("decimal(3,2)", "'10'", "refused");
    assert_spelling("date", "'2023-02-29'", "refused");
    assert_spelling("timestamptz", "'1969-12-31 23:59:59.5'", "'1969-12-31T23:59:59.500000Z'");
    assert_spelling("timestamp", "'2024-02-29T00:00:00.0000001'", "refused");
    assert_spelling("timestamp_ns", "'2024-02-29T00:00:00.0000001'",
                    "'2024-02-29T00:00:00.000000100'");
    assert_spelling("binary", "'0A'", "'0a'");
    assert_spelling("map<string, struct<b: int, a: boolean>>", "{'z': {'a': true}, 'y': null}",
                    "{'y':null,'z':{'b':null,'a':'true'}}");
    assert_spelling("struct<a: int>", "{'b': 1}", "refused");
}

static void test_every_sample_is_a_value_and_the_order_is_total(void)
{
    struct error error;
    for (const struct column_type *known = column_types; known->name; known++) {
        const struct exact_type *exact = known->exact;
        g_autoptr(cJSON) type =
            types_parse_exact(known->form == FORM_SIZED ? "decimal(38,9)" : known->name, &error);
        for (const char *const *a = exact ? exact->samples : NULL; a && *a; a++) {
            g_autofree char *left = exact->spell(type, *a);
            ASSERT_TEXT(left ? *a : "refused", *a);
            for (const char *const *b = exact->samples; exact->compare && b < a; b++) {
                g_autofree char *right = exact->spell(type, *b);
                CU_ASSERT_TRUE((exact->compare(left, right) < 0) ==
                               (exact->compare(right, left) > 0));
                CU_ASSERT_NOT_EQUAL(exact->compare(left, right), 0);
            }
        }
    }
    CU_ASSERT_TRUE(exact_decimal.compare("-10.00", "-9.99") < 0);
    CU_ASSERT_TRUE(exact_double.compare("Infinity", "NaN") < 0);
}

static void assert_refused(const char *declared, const char *op, const char *message)
{
    struct error error;
    g_autoptr(cJSON) given = testing_json(declared);
    g_autoptr(cJSON) spelled = testing_json(op);
    g_autoptr(cJSON) table = table_resolve(given, &error);
    g_autoptr(cJSON) statement = table ? statement_resolve(table, spelled, &error) : NULL;
    ASSERT_CONTAINS(statement ? "accepted" : error.message, message);
}

static void test_a_wrong_table_is_refused_with_its_place(void)
{
    const char *read = "{'kind': 'read'}";
    assert_refused("{'columns': {'Key': 'long'}}", read, "columns.Key: every table has the column");
    assert_refused("{'columns': {'v': 'lnog'}}", read, "did you mean \"long\"");
    assert_refused("{'columns': {'v': 'long'}, 'partition_by': ['day(v)']}", read,
                   "unknown transform \"day\"");
    assert_refused("{'columns': {'v': 'long'}, 'partition_by': ['bucket(v)']}", read,
                   "expected bucket(N, v)");
    assert_refused("{'columns': {'v': 'list<int>'}, 'sort_by': ['v desc']}", read,
                   "sort_by: \"v\" is nested");
}

static void test_a_wrong_statement_is_refused_with_its_place(void)
{
    const char *table = "{'columns': {'v': 'long', 'f': 'double', 's': 'struct<x: int>'}}";
    assert_refused(table, "{'kind': 'delete'}", "\"delete\" needs \"where\"");
    assert_refused(table, "{'kind': 'drop', 'ref': 'a'}", "\"drop\" takes no \"ref\"");
    assert_refused(table, "{'kind': 'transfer'}", "cannot have \"transfer\"");
    assert_refused(table, "{'kind': 'delete', 'where': 'v = 1'}", "where: expected a predicate");
    assert_refused(table, "{'kind': 'delete', 'where': ['==', 'v', 1]}", "unknown operator");
    assert_refused(table, "{'kind': 'delete', 'where': ['=', 'w', 1]}", "unknown column \"w\"");
    assert_refused(table, "{'kind': 'delete', 'where': ['=', 'v', null]}", "test for null with");
    assert_refused(table, "{'kind': 'delete', 'where': ['<', 's', 1]}", "cannot be tested");
    assert_refused(table, "{'kind': 'delete', 'where': ['<', 's.x', 1]}", "accepted");
    assert_refused(table, "{'kind': 'append', 'values': [{'v': 'x'}]}",
                   "values: v: \"x\" is no value");
    assert_refused(table, "{'kind': 'update', 'where': ['is-nan', 'f'], 'add': {'f': 1}}",
                   "to an int or a long");
    assert_refused(table,
                   "{'kind': 'merge', 'values': [], 'clauses': [{'when': 'not-matched', 'then': "
                   "'insert', 'if': ['=', 'target.v', 1]}]}",
                   "unknown column \"target.v\"");
    assert_refused(table, "{'kind': 'add-column', 'column': 'v', 'type': 'int'}",
                   "same spelling and type");
    assert_refused(table, "{'kind': 'widen-column', 'column': 'v', 'type': 'double'}",
                   "an int widens");
    assert_refused(table, "{'kind': 'read', 'aggregates': [['max', 'f']]}", "no NaN");
}

TESTING_MAIN(TEST(test_each_value_has_one_spelling),
             TEST(test_every_sample_is_a_value_and_the_order_is_total),
             TEST(test_a_wrong_table_is_refused_with_its_place),
             TEST(test_a_wrong_statement_is_refused_with_its_place))
