#include "model/schema/types.h"

#include "base/names.h"
#include "model/schema/column_type.h"

#include <string.h>

enum { DEPTH_LIMIT = 6, PRECISION_LIMIT = 38 };

struct parser {
    const char *at;
    int depth;
    struct error *error;
    bool is_exact; /* it is for a statement case */
};

static bool take(struct parser *parser, char mark)
{
    parser->at += strspn(parser->at, " ");
    if (*parser->at != mark)
        return false;
    parser->at += mark != '\0';
    return true;
}

static bool expect(struct parser *parser, char mark)
{
    return take(parser, mark) || error_input(parser->error, "expected '%c' %s%s", mark,
                                             *parser->at ? "before " : "at the end", parser->at);
}

static char *take_word(struct parser *parser)
{
    const char *start = parser->at + strspn(parser->at, " ");
    parser->at = start + strcspn(start, " <>(),:");
    return g_strndup(start, (size_t)(parser->at - start));
}

bool types_check_name(const char *name, struct error *error)
{
    return g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]{0,62}\\z", name, 0, 0) ||
           error_input(error,
                       "\"%s\" is not a valid name: it must be up to 63 letters, digits "
                       "and underscores, with no digit first",
                       name);
}

static bool parse_number(struct parser *parser, cJSON *type, const char *key, int least, int most)
{
    g_autofree char *word = take_word(parser);
    gint64 number = 0;
    if (!g_ascii_string_to_signed(word, 10, least, most, &number, NULL))
        return error_input(parser->error, "its %s must be from %d to %d", key, least, most);
    json_set_int(type, key, number);
    return true;
}

static bool parse(struct parser *parser, cJSON *type);

static bool parse_fields(struct parser *parser, cJSON *fields)
{
    do {
        g_autofree char *name = take_word(parser);
        if (json_find(fields, "name", name))
            return error_input(parser->error, "the field \"%s\" comes twice", name);
        cJSON *field = json_push_object(fields);
        json_set_text(field, "name", name);
        if (!types_check_name(name, parser->error) || !expect(parser, ':') || !parse(parser, field))
            return false;
    } while (take(parser, ','));
    return true;
}

static bool parse_inside(struct parser *parser, enum type_form form, cJSON *type)
{
    if (form == FORM_STRUCT)
        return parse_fields(parser, json_array_at(type, "fields"));
    if (form == FORM_MAP) {
        g_autofree char *key = take_word(parser);
        if (!g_str_equal(key, "string") || !take(parser, ','))
            return error_input(parser->error, "a map is map<string, TYPE>");
    }
    return parse(parser, json_object_at(type, "element"));
}

static bool allows(const struct parser *parser, const struct column_type *type)
{
    return type && (parser->is_exact || type->draw || column_type_is_nested(type));
}

static bool refuse_name(const struct parser *parser, const char *name)
{
    g_autoptr(GPtrArray) names = names_new();
    for (const struct column_type *type = column_types; type->name; type++)
        names_add(names, allows(parser, type) ? type->name : NULL);
    return names_refuse(names_of(names), "type", name, parser->error);
}

static bool parse(struct parser *parser, cJSON *type)
{
    g_autofree char *name = take_word(parser);
    const struct column_type *known = column_type_find(name);
    if (!allows(parser, known))
        return refuse_name(parser, name);
    json_set_text(type, "type", name);
    if (known->form == FORM_SIZED)
        return expect(parser, '(') && parse_number(parser, type, "precision", 1, PRECISION_LIMIT) &&
               expect(parser, ',') &&
               parse_number(parser, type, "scale", 0, (int)json_int(type, "precision")) &&
               expect(parser, ')');
    if (!column_type_is_nested(known))
        return true;
    if (++parser->depth > DEPTH_LIMIT)
        return error_input(parser->error, "it nests deeper than the limit of %d", DEPTH_LIMIT);
    bool ok = expect(parser, '<') && parse_inside(parser, known->form, type) && expect(parser, '>');
    parser->depth--;
    return ok;
}

static cJSON *parse_whole(struct parser parser)
{
    g_autoptr(cJSON) type = cJSON_CreateObject();
    if (!parse(&parser, type))
        return NULL;
    if (take(&parser, '\0'))
        return g_steal_pointer(&type);
    error_input(parser.error, "\"%s\" follows the type", parser.at);
    return NULL;
}

cJSON *types_parse(const char *text, struct error *error)
{
    return parse_whole((struct parser){text, .error = error});
}

cJSON *types_parse_exact(const char *text, struct error *error)
{
    return parse_whole((struct parser){text, .error = error, .is_exact = true});
}
