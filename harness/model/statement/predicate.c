#include "model/statement/predicate.h"

#include "base/names.h"
#include "model/statement/answers.h"
#include "model/statement/value.h"

#include <sqlite3.h>

enum { DEPTH_LIMIT = 8, WIDTH_LIMIT = 32, LIST_LIMIT = 500 };

const struct predicate_type predicate_types[] = {
    {"=", PREDICATE_EQUALITY},   {"<>", PREDICATE_EQUALITY},
    {"<", PREDICATE_ORDER},      {"<=", PREDICATE_ORDER},
    {">", PREDICATE_ORDER},      {">=", PREDICATE_ORDER},
    {"in", PREDICATE_LIST},      {"is-null", PREDICATE_NULL},
    {"is-nan", PREDICATE_NAN},   {"starts-with", PREDICATE_PREFIX},
    {"and", PREDICATE_JUNCTION}, {"or", PREDICATE_JUNCTION},
    {"not", PREDICATE_NEGATION}, {0},
};

const struct predicate_type *predicate_type_of(const cJSON *predicate)
{
    const char *name = cJSON_IsArray(predicate) ? cJSON_GetStringValue(predicate->child) : NULL;
    for (const struct predicate_type *type = predicate_types; name && type->name; type++) {
        if (g_str_equal(type->name, name))
            return type;
    }
    return NULL;
}

static bool is_compound(const struct predicate_type *type)
{
    return type->form == PREDICATE_JUNCTION || type->form == PREDICATE_NEGATION;
}

bool predicate_fits(enum predicate_form form, const cJSON *type)
{
    const struct exact_type *scalar = value_scalar(type);
    if (!scalar)
        return form == PREDICATE_NULL;
    return (form != PREDICATE_ORDER || scalar->compare) &&
           (form != PREDICATE_NAN || scalar->is_float) &&
           (form != PREDICATE_PREFIX || scalar->has_prefixes);
}

static bool resolve_value(const cJSON *type, cJSON *parent, cJSON *value, struct error *error)
{
    cJSON *exact = value_exact(type, value, error);
    if (!exact)
        return false;
    cJSON_ReplaceItemViaPointer(parent, value, exact);
    if (cJSON_IsNull(exact) ||
        (value_scalar(type)->is_float && g_str_equal(exact->valuestring, "NaN")))
        return error_input(error, "test for null with \"is-null\", and for NaN with \"is-nan\"");
    return true;
}

static bool resolve_test(const cJSON *types, cJSON *predicate, struct error *error)
{
    const struct predicate_type *test = predicate_type_of(predicate);
    bool has_value = test->form != PREDICATE_NULL && test->form != PREDICATE_NAN;
    if (cJSON_GetArraySize(predicate) != 2 + has_value)
        return error_input(error, "\"%s\" takes a column%s", test->name,
                           has_value ? " and a value" : "");
    const cJSON *type = value_require_type(types, predicate->child->next, error);
    if (!type)
        return false;
    if (!predicate_fits(test->form, type))
        return error_input(error, "a column of the type %s cannot be tested with \"%s\"",
                           json_text(type, "type"), test->name);
    cJSON *value = cJSON_GetArrayItem(predicate, 2);
    if (test->form != PREDICATE_LIST)
        return !has_value || resolve_value(type, predicate, value, error);
    int count = cJSON_IsArray(value) ? cJSON_GetArraySize(value) : 0;
    bool ok = (count > 0 && count <= LIST_LIMIT) ||
              error_input(error, "\"in\" takes a list of 1 to %d values", LIST_LIMIT);
    for (int i = 0; ok && i < count; i++)
        ok = resolve_value(type, value, cJSON_GetArrayItem(value, i), error);
    return ok;
}

static bool refuse_operator(const cJSON *predicate, struct error *error)
{
    const char *name = cJSON_IsArray(predicate) ? cJSON_GetStringValue(predicate->child) : NULL;
    g_autoptr(GPtrArray) names = names_new();
    for (const struct predicate_type *type = predicate_types; type->name; type++)
        names_add(names, type->name);
    return name ? names_refuse(names_of(names), "operator", name, error)
                : error_input(error, "expected a predicate, such as [\"<\", \"key\", 5]");
}

static bool resolve(const cJSON *types, cJSON *predicate, int depth, struct error *error)
{
    const struct predicate_type *type = predicate_type_of(predicate);
    if (!type)
        return refuse_operator(predicate, error);
    if (!is_compound(type))
        return resolve_test(types, predicate, error);
    int count = cJSON_GetArraySize(predicate) - 1;
    if (type->form == PREDICATE_NEGATION ? count != 1 : count < 2 || count > WIDTH_LIMIT)
        return error_input(
            error, "\"not\" takes one predicate, and \"and\" and \"or\" take 2 to %d", WIDTH_LIMIT);
    if (depth == DEPTH_LIMIT)
        return error_input(error, "it nests deeper than the limit of %d", DEPTH_LIMIT);
    for (cJSON *inner = predicate->child->next; inner; inner = inner->next) {
        if (!resolve(types, inner, depth + 1, error))
            return false;
    }
    return true;
}

bool predicate_resolve(const cJSON *types, cJSON *predicate, struct error *error)
{
    return resolve(types, predicate, 0, error);
}

void predicate_add_paths(const cJSON *predicate, GPtrArray *paths)
{
    const struct predicate_type *type = predicate_type_of(predicate);
    for (const cJSON *inner = type ? predicate->child->next : NULL; inner; inner = inner->next) {
        if (!is_compound(type)) {
            names_add(paths, cJSON_GetStringValue(inner));
            return;
        }
        predicate_add_paths(inner, paths);
    }
}

static void append(GString *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    g_string_append(sql, text ? text : "out of memory"); /* which SQLite then refuses */
    sqlite3_free(text);
}

/* The test as SQL has it, on the column `x`. */
static void render_test(GString *sql, const cJSON *type, const cJSON *predicate)
{
    const struct predicate_type *test = predicate_type_of(predicate);
    const cJSON *value = cJSON_GetArrayItem(predicate, 2);
    const char *text = cJSON_GetStringValue(value);
    g_autofree char *list = test->form == PREDICATE_LIST ? cJSON_PrintUnformatted(value) : NULL;
    if (test->form == PREDICATE_NULL)
        append(sql, "x IS NULL");
    else if (test->form == PREDICATE_NAN)
        append(sql, "x = 'NaN'");
    else if (test->form == PREDICATE_PREFIX)
        append(sql, "substr(x, 1, length(%Q)) = %Q", text, text);
    else if (test->form == PREDICATE_LIST)
        append(sql, "x IN (SELECT atom FROM json_each(%Q))", list);
    else if (test->form == PREDICATE_EQUALITY)
        append(sql, "x %s %Q", test->name, text);
    else
        append(sql, "compare(%Q, x, %Q) %s 0", json_text(type, "type"), text, test->name);
}

/* -0 equals 0 by IEEE 754, and is less in the total order of Java and of Arrow. One engine may use
 * both, so a test of one against the other can go either way. */
static void render_zeros(GString *sql, const struct predicate_dialect *dialect, const cJSON *value)
{
    static const char *const zeros[] = {"0", "-0"};
    for (int i = 0; i < 2; i++) {
        if (cJSON_IsArray(value) ? json_lists(value, zeros[i])
                                 : !g_strcmp0(cJSON_GetStringValue(value), zeros[i]))
            append(sql, " WHEN x = %Q THEN %d", zeros[!i], dialect->bound == POSSIBLY_MATCHING);
    }
}

/* The test, or its negation, under each legal answer. One that takes null or NaN for a value unlike
 * all others gives `unlike`; where nothing is in order, "not less" may have become "greater or
 * equal".
 */
static void render_literal(GString *sql, const struct predicate_dialect *dialect,
                           const cJSON *predicate, bool is_negated)
{
    const struct predicate_type *test = predicate_type_of(predicate);
    const char *path = cJSON_GetStringValue(cJSON_GetArrayItem(predicate, 1));
    const cJSON *type = value_type_at(dialect->types, path);
    int unlike = g_str_equal(test->name, "<>") != is_negated;
    const char *fold = dialect->bound == SURELY_MATCHING ? "min" : "max";
    g_autoptr(GString) plain = g_string_new(is_negated ? "NOT (" : "(");
    render_test(plain, type, predicate);
    append(sql, "(SELECT CASE WHEN 0 THEN 0");
    if (test->form != PREDICATE_NULL && dialect->legal & NULL_IS_A_VALUE)
        append(sql, " WHEN x IS NULL THEN %s(%d, %d)", fold, unlike,
               dialect->legal & NULL_IS_UNKNOWN ? 0 : unlike);
    if (test->form == PREDICATE_ORDER && dialect->legal & NAN_IS_UNORDERED && value_scalar(type) &&
        value_scalar(type)->is_float)
        append(sql, " WHEN x = 'NaN' THEN %s(%d, 0, %s))", fold, unlike,
               dialect->legal & NAN_IS_GREATEST ? plain->str : "(0");
    if (value_scalar(type) && value_scalar(type)->is_float)
        render_zeros(sql, dialect, cJSON_GetArrayItem(predicate, 2));
    append(sql, " ELSE (%s)) IS TRUE END FROM (SELECT json_extract(value, '$.' || %Q) AS x))",
           plain->str, path);
}

/* Negations are pushed down to the tests, so that each test can be bounded by itself. */
static void render(GString *sql, const struct predicate_dialect *dialect, const cJSON *predicate,
                   bool is_negated)
{
    const struct predicate_type *type = predicate_type_of(predicate);
    if (!type) {
        append(sql, "1");
    } else if (!is_compound(type)) {
        render_literal(sql, dialect, predicate, is_negated);
    } else {
        bool is_all = g_str_equal(type->name, "and") != is_negated;
        append(sql, "(");
        for (const cJSON *inner = predicate->child->next; inner; inner = inner->next) {
            render(sql, dialect, inner, is_negated != (type->form == PREDICATE_NEGATION));
            append(sql, !inner->next ? "" : is_all ? " AND " : " OR ");
        }
        append(sql, ")");
    }
}

void predicate_render(GString *sql, const struct predicate_dialect *dialect, const cJSON *predicate)
{
    render(sql, dialect, predicate, false);
}
