/* Drawn numbers are small enough that a job's sums and products neither overflow nor pass the 15
 * digits of the doubles that SQLite computes with. */
#include "model/schema/column_type.h"

#include "base/names.h"

#include <inttypes.h>
#include <math.h>

enum {
    MOST_WHOLE_DIGITS = 4,
    MOST_FRACTION_DIGITS = 6,
    UUID_BYTES = 16,
    YEAR_2020_S = 1577836800,
    TEN_YEARS_S = 315360000,
    TEN_MINUTES_S = 600,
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

static cJSON *format_time(int64_t epoch_us, const char *format)
{
    g_autoptr(GDateTime) epoch = g_date_time_new_from_unix_utc(0);
    g_autoptr(GDateTime) time = g_date_time_add(epoch, epoch_us);
    g_autofree char *text = g_date_time_format(time, format);
    return cJSON_CreateString(text);
}

static cJSON *draw_time(const struct value_draw *draw, const char *format)
{
    if (draw->now_ms) {
        int64_t span_s = draw->is_key ? TEN_YEARS_S : TEN_MINUTES_S;
        return format_time((draw->now_ms - random_below(draw->random, span_s * 1000)) * 1000,
                           format);
    }
    int64_t seconds = draw_whole(draw, TEN_YEARS_S) + (draw->is_edge ? 0 : YEAR_2020_S);
    return format_time(seconds * G_USEC_PER_SEC + random_below(draw->random, G_USEC_PER_SEC),
                       format);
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

/* Drawn doubles are eighths, which a float holds exactly. */
static char *spell_float(const cJSON *column, const cJSON *value)
{
    double number = 0;
    return read_number(value, &number) ? g_strdup_printf("%.9g", (double)(float)number + 0.0)
                                       : NULL;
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

/* Always as long as a uuid, which Flink takes as such bytes. */
static cJSON *draw_binary(const struct value_draw *draw)
{
    guchar bytes[UUID_BYTES];
    guchar edge = (guchar)draw_whole(draw, 1);
    for (int i = 0; i < UUID_BYTES; i++)
        bytes[i] = draw->is_edge ? edge : (guchar)random_next(draw->random);
    g_autofree char *text = g_base64_encode(bytes, sizeof bytes);
    return cJSON_CreateString(text);
}

static char *spell_binary(const cJSON *column, const cJSON *value)
{
    gsize length = 0;
    g_autofree guchar *bytes =
        cJSON_IsString(value) ? g_base64_decode(value->valuestring, &length) : NULL;
    g_autofree char *text = bytes ? g_base64_encode(bytes, length) : NULL;
    return text && g_str_equal(text, value->valuestring) ? g_steal_pointer(&text) : NULL;
}

static char *spell_read_binary(const cJSON *column, const cJSON *value)
{
    g_autofree char *hex =
        cJSON_IsString(value) ? exact_binary.spell(column, value->valuestring) : NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    for (const char *at = hex; at && *at; at += 2) {
        guint8 byte = (guint8)(g_ascii_xdigit_value(at[0]) * 16 + g_ascii_xdigit_value(at[1]));
        g_byte_array_append(bytes, &byte, 1);
    }
    return hex ? g_base64_encode(bytes->data, bytes->len) : NULL;
}

/* It may come from a string, or from a binary. */
static char *spell_uuid(const cJSON *column, const cJSON *value)
{
    g_autofree char *binary = spell_binary(column, value);
    gsize length = 0;
    g_autofree guchar *bytes = binary ? g_base64_decode(binary, &length) : NULL;
    if (length != UUID_BYTES)
        return cJSON_IsString(value) ? exact_uuid.spell(column, value->valuestring) : NULL;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < UUID_BYTES; i++)
        g_string_append_printf(text, i >= 4 && i <= 10 && i % 2 == 0 ? "-%02x" : "%02x", bytes[i]);
    return g_string_free(text, FALSE);
}

static cJSON *draw_uuid(const struct value_draw *draw)
{
    g_autoptr(cJSON) binary = draw_binary(draw);
    g_autofree char *text = spell_uuid(draw->column, binary);
    return cJSON_CreateString(text);
}

/* Flink's JSON format has no fractions in a time of day. */
static cJSON *draw_time_of_day(const struct value_draw *draw)
{
    return draw_time(draw, "%T");
}

static char *spell_time_of_day(const cJSON *column, const cJSON *value)
{
    return cJSON_IsString(value) ? exact_time.spell(column, value->valuestring) : NULL;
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

static cJSON *spell_local_moment(int64_t epoch_ms)
{
    return format_time(epoch_ms * 1000, "%FT%T.%f");
}

static cJSON *spell_zoned_moment(int64_t epoch_ms)
{
    return format_time(epoch_ms * 1000, "%FT%T.%fZ");
}

static cJSON *spell_text_moment(int64_t epoch_ms)
{
    return format_time(epoch_ms * 1000, "%F %T");
}

static cJSON *spell_epoch_moment(int64_t epoch_ms)
{
    return make_number("%" PRId64, epoch_ms);
}

const struct column_type column_types[] = {
    {"boolean", FORM_PLAIN, &exact_boolean, draw_boolean, spell_boolean},
    {"int", FORM_PLAIN, &exact_int, draw_int, spell_int},
    {"long", FORM_PLAIN, &exact_long, draw_long, spell_long, .holds_write_id = true,
     .spell_moment = spell_epoch_moment},
    {"double", FORM_PLAIN, &exact_double, draw_double, spell_double},
    {"decimal", FORM_SIZED, &exact_decimal, draw_decimal, spell_decimal},
    {"string", FORM_PLAIN, &exact_string, draw_string, spell_string, .is_quoted = true,
     .holds_write_id = true, .spell_moment = spell_text_moment},
    {"date", FORM_PLAIN, &exact_date, draw_date, spell_date, .is_quoted = true},
    {"timestamp", FORM_PLAIN, &exact_timestamp, draw_timestamp, spell_timestamp, .is_quoted = true,
     .spell_moment = spell_local_moment},
    {"timestamptz", FORM_PLAIN, &exact_timestamptz, draw_timestamptz, spell_timestamp,
     .is_quoted = true, .spell_moment = spell_zoned_moment},
    {"float", FORM_PLAIN, &exact_float, draw_double, spell_float},
    {"binary", FORM_PLAIN, &exact_binary, draw_binary, spell_binary, spell_read_binary,
     .is_quoted = true},
    {"uuid", FORM_PLAIN, &exact_uuid, draw_uuid, spell_uuid, .is_quoted = true},
    {"time", FORM_PLAIN, &exact_time, draw_time_of_day, spell_time_of_day, .is_quoted = true},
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
