#include "model/schema/exact.h"

#include "base/names.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static char *spell_boolean(const cJSON *type, const char *text)
{
    return names_find(exact_boolean.samples, text) < 0 ? NULL : g_strdup(text);
}

static char *spell_whole(const char *text, int64_t most)
{
    gint64 number = 0;
    return g_ascii_string_to_signed(text, 10, -most - 1, most, &number, NULL)
               ? g_strdup_printf("%" PRId64, (int64_t)number)
               : NULL;
}

static char *spell_int(const cJSON *type, const char *text)
{
    return spell_whole(text, INT32_MAX);
}

static char *spell_long(const cJSON *type, const char *text)
{
    return spell_whole(text, INT64_MAX);
}

/* With the fewest digits that give the same double. */
static char *spell_real(const char *text, bool is_narrow)
{
    char *end = NULL;
    double number = g_ascii_strtod(text, &end);
    if (end == text || *end)
        return NULL;
    number = is_narrow ? (float)number : number;
    if (!isfinite(number))
        return g_strdup(isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    char spelled[G_ASCII_DTOSTR_BUF_SIZE];
    for (const char *const *format = NAMES("%.15g", "%.16g", "%.17g"); *format; format++) {
        if (g_ascii_strtod(g_ascii_formatd(spelled, sizeof spelled, *format, number), NULL) ==
            number)
            break;
    }
    return g_strdup(spelled);
}

static char *spell_float(const cJSON *type, const char *text)
{
    return spell_real(text, true);
}

static char *spell_double(const cJSON *type, const char *text)
{
    return spell_real(text, false);
}

/* The groups of a pattern that must match the whole text, or NULL. One that took no part is empty.
 */
static char **match_groups(GRegex **compiled, const char *pattern, const char *text, int count)
{
    if (!*compiled)
        *compiled = g_regex_new(pattern, G_REGEX_ANCHORED | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!*compiled || !g_regex_match(*compiled, text, 0, &match))
        return NULL;
    char **groups = g_new0(char *, count + 1);
    for (int i = 0; i < count; i++) {
        char *group = g_match_info_fetch(match, i + 1);
        groups[i] = group ? group : g_strdup("");
    }
    return groups;
}

/* The point and exactly that many digits; NULL if `digits` are more. */
static char *pad_fraction(const char *digits, size_t count)
{
    if (strlen(digits) > count)
        return NULL;
    g_autofree char *zeros = g_strnfill(count - strlen(digits), '0');
    return g_strconcat(count ? "." : "", digits, zeros, NULL);
}

static char *spell_decimal(const cJSON *type, const char *text)
{
    static GRegex *pattern;
    g_auto(GStrv) parts =
        match_groups(&pattern, "(-?)(?=\\d)0*(\\d*)(?:\\.(\\d*?)0*)?\\z", text, 3);
    size_t scale = (size_t)json_int(type, "scale");
    g_autofree char *fraction = parts ? pad_fraction(parts[2], scale) : NULL;
    if (!fraction || strlen(parts[1]) + scale > (size_t)json_int(type, "precision"))
        return NULL;
    return g_strconcat(*parts[1] || *parts[2] ? parts[0] : "", *parts[1] ? parts[1] : "0", fraction,
                       NULL);
}

static char *spell_string(const cJSON *type, const char *text)
{
    return g_strdup(text);
}

static char *spell_binary(const cJSON *type, const char *text)
{
    bool is_hex = strlen(text) % 2 == 0 && !text[strspn(text, "0123456789abcdefABCDEF")];
    return is_hex ? g_ascii_strdown(text, -1) : NULL;
}

static char *spell_uuid(const cJSON *type, const char *text)
{
    return g_uuid_string_is_valid(text) ? g_ascii_strdown(text, -1) : NULL;
}

static char *spell_date(const cJSON *type, const char *text)
{
    static GRegex *pattern;
    g_auto(GStrv) parts = match_groups(&pattern, "(\\d{4})-(\\d\\d)-(\\d\\d)\\z", text, 3);
    return parts && g_date_valid_dmy(g_ascii_strtoll(parts[2], NULL, 10),
                                     g_ascii_strtoll(parts[1], NULL, 10),
                                     g_ascii_strtoll(parts[0], NULL, 10))
               ? g_strdup(text)
               : NULL;
}

static char *spell_time(const char *text, size_t digits, const char *zone)
{
    static GRegex *pattern;
    g_auto(GStrv) parts = match_groups(
        &pattern, "(.{10})[T ]((?:[01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d)(?:\\.(\\d*?)0*)?(Z?)\\z", text,
        4);
    g_autofree char *date = parts ? spell_date(NULL, parts[0]) : NULL;
    g_autofree char *fraction = date ? pad_fraction(parts[2], digits) : NULL;
    return fraction && (*zone || !*parts[3])
               ? g_strconcat(date, "T", parts[1], fraction, zone, NULL)
               : NULL;
}

static char *spell_time_of_day(const cJSON *type, const char *text)
{
    static const char day[] = "1970-01-01T";
    g_autofree char *given = g_strconcat(day, text, NULL);
    g_autofree char *whole = spell_time(given, 6, "");
    return whole ? g_strdup(whole + strlen(day)) : NULL;
}

static char *spell_timestamp(const cJSON *type, const char *text)
{
    return spell_time(text, 6, "");
}

static char *spell_timestamptz(const cJSON *type, const char *text)
{
    return spell_time(text, 6, "Z");
}

static char *spell_timestamp_ns(const cJSON *type, const char *text)
{
    return spell_time(text, 9, "");
}

/* Whole numbers, or decimals of one scale. */
static int compare_digits(const char *left, const char *right)
{
    if ((*left == '-') != (*right == '-'))
        return *left == '-' ? -1 : 1;
    int order = strlen(left) == strlen(right) ? strcmp(left, right)
                                              : (strlen(left) > strlen(right) ? 1 : -1);
    return *left == '-' ? -order : order;
}

static int compare_reals(const char *left, const char *right)
{
    double a = g_ascii_strtod(left, NULL);
    double b = g_ascii_strtod(right, NULL);
    return isnan(a) || isnan(b) ? (isnan(a) != 0) - (isnan(b) != 0) : (a > b) - (a < b);
}

/* Statistics keep the first 16, 32 or 64 characters of a string, or bytes of a binary. */
#define SIXTEEN "sixteen letters,"
#define SIXTY_FOUR SIXTEEN SIXTEEN SIXTEEN SIXTEEN
#define LAST_LETTERS "\U0010ffff\U0010ffff\U0010ffff\U0010ffff"
#define EIGHT_BYTES "ffffffffffffffff"

#define TIMES(last, fine, least)                                                                 \
    NAMES("2024-03-01T00:00:00", "2024-02-29T12:59:59." fine, "2024-02-29T12:00:00",             \
          "2024-02-29T12:00:00." least, "2024-02-29T12:00:00.0015", "2023-12-31T23:59:59." fine, \
          "1970-01-01T00:00:00", "1969-12-31T23:59:59." fine, "1900-01-01T00:00:00." least,      \
          last "-12-31T23:59:59." fine)

static const char *const cut[] = {"bucket", "truncate", NULL};
static const char *const of_time[] = {"day", "hour", "month", "year", "bucket", NULL};

const struct exact_type exact_boolean = {spell_boolean, NULL, NAMES("true", "false", "true")};
const struct exact_type exact_int = {
    spell_int,
    compare_digits,
    NAMES("1", "2", "9", "10", "100", "0", "-1", "-10", "2147483647", "-2147483648"),
    cut,
    "long",
    .is_whole = true};
const struct exact_type exact_long = {spell_long, compare_digits,
                                      NAMES("1", "2", "9", "10", "0", "-1", "-10", "4294967297",
                                            "9007199254740992", "9007199254740993",
                                            "9223372036854775807", "-9223372036854775808"),
                                      cut, .is_whole = true};
const struct exact_type exact_float = {
    spell_float, compare_reals,
    NAMES("1", "NaN", "9", "0", "-2.25", "0.1", "3e38", "Infinity", "-Infinity"), .wider = "double",
    .is_float = true};
const struct exact_type exact_double = {spell_double, compare_reals,
                                        NAMES("1", "NaN", "9", "0", "-2.25", "0.1", "1e300",
                                              "0.30000000000000004", "1e-300", "Infinity",
                                              "-Infinity"),
                                        .is_float = true};
const struct exact_type exact_decimal = {
    spell_decimal, compare_digits,
    NAMES("1", "2", "9", "10", "0", "-1", "-0.01", "-1.5", "12.5", "0.000000001", "9999999.99",
          "-9999999.99", "123456789012345678", "123456789012345677",
          "12345678901234567890123456789.123456789", "-12345678901234567890123456789.123456788"),
    cut};
const struct exact_type exact_string = {
    spell_string, strcmp,
    NAMES("a", "b", "ab", "A", "a_", "a%", "", "a/b=c", "50% off", "a+b#c?", " padded ", "NULL",
          "it's \"quoted\"", "back\\slash", "tab\tand\nline", "Zürich 東京", "\uff5e", "🌊",
          (SIXTEEN "a"), (SIXTEEN "b"), (SIXTY_FOUR "a"), (SIXTY_FOUR "🌊"), "fifteen letters🌊🌊",
          (LAST_LETTERS LAST_LETTERS LAST_LETTERS LAST_LETTERS "a")),
    cut, .has_prefixes = true};
const struct exact_type exact_binary = {spell_binary, strcmp,
                                        NAMES("61", "62", "6162", "", "00", "0000", "7f", "80",
                                              "ff", "c328", (EIGHT_BYTES EIGHT_BYTES "01"),
                                              ("61" EIGHT_BYTES EIGHT_BYTES)),
                                        cut};
const struct exact_type exact_uuid = {
    spell_uuid, NULL,
    NAMES("079c3e09-677c-4bbd-a479-3f349cb785e7", "f79c3e09-677c-4bbd-a479-3f349cb785e7",
          "079c3e09-677c-4bbd-2479-3f349cb785e7", "00000000-0000-0000-0000-000000000000",
          "ffffffff-ffff-ffff-ffff-ffffffffffff"),
    NAMES("bucket")};
const struct exact_type exact_date = {spell_date, strcmp,
                                      NAMES("2024-02-29", "2024-03-01", "2023-12-31", "2024-02-01",
                                            "1970-01-01", "1969-12-31", "1900-01-01", "9999-12-31"),
                                      NAMES("month", "year", "day", "bucket")};
const struct exact_type exact_time = {
    spell_time_of_day, strcmp, NAMES("12:00:00", "00:00:00", "12:00:00.000001", "23:59:59.999999"),
    NAMES("bucket")};
const struct exact_type exact_timestamp = {spell_timestamp, strcmp,
                                           TIMES("9999", "999999", "000001"), of_time};
const struct exact_type exact_timestamptz = {spell_timestamptz, strcmp,
                                             TIMES("9999", "999999", "000001"), of_time};
const struct exact_type exact_timestamp_ns = {spell_timestamp_ns, strcmp,
                                              TIMES("2261", "999999999", "000000001"), of_time};
