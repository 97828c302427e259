/* Drawn numbers are small enough that a job's sums and products neither overflow nor pass the 15
 * digits of the doubles that SQLite computes with. */
#include "model/schema/column_type.h"

#include "base/names.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_WHOLE_DIGITS = 4,
    MOST_FRACTION_DIGITS = 6,
    YEAR_2020_S = 1577836800,
    TEN_YEARS_S = 315360000,
};

static cJSON *G_GNUC_PRINTF(1, 2) make_number(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return cJSON_CreateRaw(text);
}

static bool read_number(const cJSON *value, double *number)
{
    char *end = NULL;
    *number = cJSON_IsString(value) ? g_ascii_strtod(value->valuestring, &end) : value->valuedouble;
    return cJSON_IsNumber(value) || (end && end != value->valuestring && !*end);
}

/* From 0 to `bound` - 1. The edges are -1 and 0. */
static int64_t draw_whole(const struct value_draw *draw, int64_t bound)
{
    return draw->is_edge ? random_below(draw->random, 2) - 1 : random_below(draw->random, bound);
}

static char *spell_whole(const cJSON *value, int64_t limit)
{
    gint64 exact = 0;
    double number = 0;
    if (cJSON_IsString(value) &&
        g_ascii_string_to_signed(value->valuestring, 10, -limit - 1, limit, &exact, NULL))
        return g_strdup_printf("%" PRId64, (int64_t)exact);
    return read_number(value, &number) && number == floor(number) && fabs(number) <= (double)limit
               ? g_strdup_printf("%.0f", number + 0.0)
               : NULL;
}

static cJSON *draw_time(const struct value_draw *draw, const char *format)
{
    int64_t seconds = draw_whole(draw, TEN_YEARS_S) + (draw->is_edge ? 0 : YEAR_2020_S);
    g_autoptr(GDateTime) second = g_date_time_new_from_unix_utc(seconds);
    g_autoptr(GDateTime) time = g_date_time_add(second, random_below(draw->random, G_USEC_PER_SEC));
    g_autofree char *text = g_date_time_format(time, format);
    return cJSON_CreateString(text);
}

/* `rest` makes the value a whole time of ISO 8601. */
static char *spell_time(const cJSON *value, const char *rest, const char *format)
{
    if (!cJSON_IsString(value))
        return NULL;
    g_autofree char *whole = g_strconcat(value->valuestring, rest, NULL);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(whole, zone);
    g_autoptr(GDateTime) utc = time ? g_date_time_to_utc(time) : NULL;
    return utc ? g_date_time_format(utc, format) : NULL;
}

static cJSON *draw_boolean(const struct value_draw *draw)
{
    return cJSON_CreateBool(random_chance(draw->random, 50));
}

static char *spell_boolean(const cJSON *column, const cJSON *value)
{
    g_autofree char *text =
        cJSON_IsString(value) ? g_strdup(value->valuestring) : cJSON_PrintUnformatted(value);
    int index = names_find(NAMES("false", "true", "0", "1"), text);
    return index < 0 ? NULL : g_strdup(index % 2 ? "true" : "false");
}

static cJSON *draw_int(const struct value_draw *draw)
{
    return make_number("%" PRId64, draw_whole(draw, draw->is_key ? INT32_MAX : 1000));
}

static char *spell_int(const cJSON *column, const cJSON *value)
{
    return spell_whole(value, INT32_MAX);
}

static cJSON *draw_long(const struct value_draw *draw)
{
    return make_number("%" PRId64, draw_whole(draw, 10000000000));
}

static char *spell_long(const cJSON *column, const cJSON *value)
{
    return spell_whole(value, INT64_MAX);
}

static cJSON *draw_double(const struct value_draw *draw)
{
    int64_t whole = draw_whole(draw, 80000);
    return draw->is_edge ? make_number("%" PRId64, whole) : make_number("%.3f", (double)whole / 8);
}

static char *spell_double(const cJSON *column, const cJSON *value)
{
    double number = 0;
    return read_number(value, &number) ? g_strdup_printf("%.15g", number + 0.0) : NULL;
}

static cJSON *draw_decimal(const struct value_draw *draw)
{
    int64_t scale = json_int(draw->column, "scale");
    int digits = (int)MIN(scale, MOST_FRACTION_DIGITS);
    int64_t whole = MIN(json_int(draw->column, "precision") - scale, MOST_WHOLE_DIGITS);
    int64_t units = draw_whole(draw, (int64_t)pow(10, (double)(whole + digits)));
    return make_number("%.*f", digits, (double)units / pow(10, digits));
}

static char *spell_decimal(const cJSON *column, const cJSON *value)
{
    double number = 0;
    if (!read_number(value, &number))
        return NULL;
    g_autofree char *rounded = g_strdup_printf("%.*f", (int)json_int(column, "scale"), number);
    return g_strdup_printf("%.15g", g_ascii_strtod(rounded, NULL) + 0.0);
}

static cJSON *draw_string(const struct value_draw *draw)
{
    static const char *const edges[] = {
        "",
        " padded ",
        "it's \"quoted\"",
        "tab\there\nand a line",
        "back\\slash",
        "naïve ☃ 雪 🌊",
        "NULL",
    };
    if (draw->is_edge)
        return cJSON_CreateString(edges[random_below(draw->random, G_N_ELEMENTS(edges))]);
    g_autofree char *text = g_strdup_printf("t%012" PRIx64, random_next(draw->random) >> 16);
    return cJSON_CreateString(text);
}

static char *spell_string(const cJSON *column, const cJSON *value)
{
    return g_strdup(cJSON_GetStringValue(value));
}

static cJSON *draw_date(const struct value_draw *draw)
{
    return draw_time(draw, "%F");
}

static char *spell_date(const cJSON *column, const cJSON *value)
{
    return spell_time(value, "T00:00:00", "%F");
}

static cJSON *draw_timestamp(const struct value_draw *draw)
{
    return draw_time(draw, "%FT%T.%f");
}

static cJSON *draw_timestamptz(const struct value_draw *draw)
{
    return draw_time(draw, "%FT%T.%fZ");
}

static char *spell_timestamp(const cJSON *column, const cJSON *value)
{
    return spell_time(value, "", "%FT%T.%f");
}

const struct column_type column_types[] = {
    {"boolean", FORM_PLAIN, &exact_boolean, draw_boolean, spell_boolean},
    {"int", FORM_PLAIN, &exact_int, draw_int, spell_int},
    {"long", FORM_PLAIN, &exact_long, draw_long, spell_long, .holds_write_id = true},
    {"double", FORM_PLAIN, &exact_double, draw_double, spell_double},
    {"decimal", FORM_SIZED, &exact_decimal, draw_decimal, spell_decimal},
    {"string", FORM_PLAIN, &exact_string, draw_string, spell_string, .is_quoted = true,
     .holds_write_id = true},
    {"date", FORM_PLAIN, &exact_date, draw_date, spell_date, .is_quoted = true},
    {"timestamp", FORM_PLAIN, &exact_timestamp, draw_timestamp, spell_timestamp, .is_quoted = true},
    {"timestamptz", FORM_PLAIN, &exact_timestamptz, draw_timestamptz, spell_timestamp,
     .is_quoted = true},
    {"float", FORM_PLAIN, &exact_float},
    {"binary", FORM_PLAIN, &exact_binary},
    {"uuid", FORM_PLAIN, &exact_uuid},
    {"timestamp_ns", FORM_PLAIN, &exact_timestamp_ns},
    {"struct", FORM_STRUCT},
    {"list", FORM_LIST},
    {"map", FORM_MAP},
    {0},
};

const struct column_type *column_type_find(const char *name)
{
    for (const struct column_type *type = column_types; type->name; type++) {
        if (g_str_equal(type->name, name))
            return type;
    }
    return NULL;
}

const struct column_type *column_type_of(const cJSON *column)
{
    return column_type_find(json_text(column, "type"));
}
