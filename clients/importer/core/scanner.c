#include "clients/importer/core/scanner.h"

#include <inttypes.h>

#include "clients/importer/core/escapes.h"

enum {
    LONGEST_NUMBER_BYTES = 1100
}; /* any double, written out in full */

void scan_free(struct scanner *in)
{
    buffer_free(&in->text);
}

static struct place token_place(const struct scanner *in)
{
    if (!in->token)
        return in->token_place;
    return input_place(in->input, input_offset(in->input) - (in->input->at - in->token));
}

bool scan_blame(struct scanner *in)
{
    struct place place = token_place(in);
    in->failed = true;
    return error_at(in->err, "line %" PRId64 ", column %" PRId64, place.line, place.column);
}

/* Whether the window holds `size` bytes, after reading more if need be. */
static bool have(struct scanner *in, size_t size)
{
    if (input_size(in->input) >= size)
        return true;
    in->token_place = token_place(in);
    in->token = NULL;
    in->failed = in->failed || !input_need(in->input, size, in->err);
    return !in->failed && input_size(in->input) >= size;
}

static bool malformed(struct scanner *in, const char *wanted)
{
    have(in, 20);
    if (in->failed)
        return false;
    in->malformed = true;
    in->cut_off = input_size(in->input) == 0;
    in->token = in->input->at;
    if (in->cut_off)
        return scan_refuse(in, "the JSON ends where %s should follow; the file is cut off", wanted);
    int size = (int)strcspn(in->input->at, "\r\n");
    if (size == 0)
        return scan_refuse(in, "broken JSON: expected %s, not the end of the line", wanted);
    return scan_refuse(in, "broken JSON: expected %s, but found: %.*s", wanted,
                       size < 20 ? size : 20, in->input->at);
}

static char skip_space(struct scanner *in)
{
    struct input *input = in->input;
    do {
        const char *at = input->at;
        while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')
            at++;
        input->at = at;
    } while (input->at == input->end && have(in, 1));
    return in->failed ? '\0' : *input->at;
}

/* The next byte after white space. NUL at the end, and after a failure. */
static inline char next_byte(struct scanner *in)
{
    if (in->failed)
        return '\0';
    return *in->input->at > ' ' ? *in->input->at : skip_space(in);
}

static inline enum scan_type peek(struct scanner *in)
{
    static const unsigned char TYPES[256] = {
        ['{'] = SCAN_OBJECT,  ['['] = SCAN_ARRAY,  ['"'] = SCAN_STRING, ['t'] = SCAN_BOOLEAN,
        ['f'] = SCAN_BOOLEAN, ['n'] = SCAN_NULL,   ['-'] = SCAN_NUMBER, ['0'] = SCAN_NUMBER,
        ['1'] = SCAN_NUMBER,  ['2'] = SCAN_NUMBER, ['3'] = SCAN_NUMBER, ['4'] = SCAN_NUMBER,
        ['5'] = SCAN_NUMBER,  ['6'] = SCAN_NUMBER, ['7'] = SCAN_NUMBER, ['8'] = SCAN_NUMBER,
        ['9'] = SCAN_NUMBER,
    };
    char byte = next_byte(in);
    in->token = in->input->at;
    if (byte == '\0' && !in->failed && input_size(in->input) == 0)
        return SCAN_END;
    return (enum scan_type)TYPES[(unsigned char)byte];
}

enum scan_type scan_peek(struct scanner *in)
{
    return peek(in);
}

static bool wrong_type(struct scanner *in, enum scan_type wanted)
{
    static const char *const NAMES[] = {
        [SCAN_OBJECT] = "an object", [SCAN_ARRAY] = "an array",        [SCAN_STRING] = "a string",
        [SCAN_NUMBER] = "a number",  [SCAN_BOOLEAN] = "true or false", [SCAN_NULL] = "null",
    };
    enum scan_type found = peek(in);
    if (found == SCAN_OTHER || found == SCAN_END)
        return malformed(in, NAMES[wanted]);
    return scan_refuse(in, "expected %s, but found %s", NAMES[wanted], NAMES[found]);
}

static inline bool expect(struct scanner *in, enum scan_type type)
{
    return peek(in) == type || wrong_type(in, type);
}

bool scan_enter(struct scanner *in, enum scan_type object_or_array)
{
    if (!expect(in, object_or_array))
        return false;
    in->input->at++;
    in->at_first = true;
    return true;
}

bool scan_enter_or_skip(struct scanner *in, enum scan_type object_or_array)
{
    if (peek(in) == object_or_array)
        return scan_enter(in, object_or_array);
    scan_skip(in);
    return false;
}

static bool take_special(struct scanner *in, bool wanted)
{
    struct input *input = in->input;
    if (*input->at != '\\') {
        if (!in->lenient || *input->at == '\n')
            return malformed(in, "a closing quote (write a line break as \\n, and a tab as \\t)");
        if (wanted && in->control_count++ == 0)
            in->first_control_offset = input_offset(input);
        buffer_append(&in->text, input->at++, 1);
        return true;
    }
    have(in, ESCAPE_MAX_BYTES);
    size_t size = escape_decode(input_view(input), &in->text);
    if (size == 0 && !in->lenient)
        return malformed(in, "an escape such as \\n (write a backslash as \\\\)");
    if (size == 0)
        buffer_append(&in->text, "\\", ++size);
    input->at += size;
    return !in->failed;
}

/* Copies a string that has escapes or crosses the window's end. If it is not wanted, it may
 * have any length. */
static bool take_awkward_string(struct scanner *in, struct view *wanted)
{
    struct input *input = in->input;
    for (buffer_clear(&in->text);;) {
        const char *special = quick_string_end(input->at);
        if (!wanted)
            buffer_clear(&in->text);
        buffer_append(&in->text, input->at, (size_t)(special - input->at));
        input->at = special;
        if (in->text.failed || in->text.size > INPUT_MAX_WINDOW_BYTES) {
            error_limit(in->err, "a string is longer than the limit of %d MiB",
                        INPUT_MAX_WINDOW_BYTES >> 20);
            return scan_blame(in);
        }
        if (*special == '"')
            break;
        if (special < input->end ? !take_special(in, wanted != NULL) : !have(in, 1))
            return malformed(in, "a closing quote");
    }
    input->at++;
    if (wanted)
        *wanted = view_of_buffer(&in->text);
    return true;
}

static inline bool take_string(struct scanner *in, struct view *wanted)
{
    const char *start = ++in->input->at, *special = quick_string_end(start);
    if (*special != '"')
        return take_awkward_string(in, wanted);
    if (wanted)
        *wanted = (struct view){start, (size_t)(special - start)};
    in->input->at = special + 1;
    return true;
}

bool scan_string(struct scanner *in, struct view *out)
{
    return expect(in, SCAN_STRING) && take_string(in, out);
}

static inline bool is_word_byte(char byte)
{
    return (byte >= '0' && byte <= '9') || byte == '.' || byte == '-' || byte == '+' ||
           ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

/* The number or literal that is next, not yet consumed. Inside a container, one that touches
 * the end of the input may have lost digits, so it is dropped. */
static inline struct view next_word(struct scanner *in)
{
    struct input *input = in->input;
    size_t size = 0;
    do {
        while (is_word_byte(input->at[size]))
            size++;
    } while (size == input_size(input) && size < LONGEST_NUMBER_BYTES && have(in, size + 1));
    if (size == input_size(input) && size < LONGEST_NUMBER_BYTES) {
        input->at = input->end;
        size = 0;
    }
    in->token = input->at;
    return (struct view){input->at, size};
}

static bool is_not_finite(struct view word)
{
    return view_among(word, "nan|-nan|inf|-inf|infinity|-infinity");
}

static bool take_word(struct scanner *in, struct view *out)
{
    struct decimal number;
    struct view word = next_word(in);
    bool valid = in->lenient ? word.size > 0
                             : decimal_parse(word, &number) || view_is(word, "true") ||
                                   view_is(word, "false") || view_is(word, "null");
    if (!valid)
        return malformed(in, "a value");
    in->input->at += word.size;
    *out = word;
    return true;
}

bool scan_number(struct scanner *in, struct decimal *out)
{
    enum scan_type type = peek(in);
    size_t size = type == SCAN_NUMBER ? decimal_read(input_view(in->input), out) : 0;
    if (size > 0 && size < LONGEST_NUMBER_BYTES && quick_ends_value(in->input->at[size])) {
        in->input->at += size;
        return true;
    }
    struct view word = in->failed ? view_of("") : next_word(in);
    if (type == SCAN_NUMBER && decimal_parse(word, out)) {
        in->input->at += word.size;
        return true;
    }
    if (!is_not_finite(word))
        return type == SCAN_NUMBER ? malformed(in, "a number") : wrong_type(in, SCAN_NUMBER);
    in->malformed = true;
    return scan_refuse(in, "%.*s is not a finite number; write null for a missing reading",
                       VIEW_QUOTED(word));
}

bool scan_boolean(struct scanner *in, bool *out)
{
    struct view word;
    if (!expect(in, SCAN_BOOLEAN) || !take_word(in, &word))
        return false;
    *out = view_is(word, "true");
    return true;
}

bool scan_null(struct scanner *in)
{
    if (peek(in) != SCAN_NULL || !view_is(next_word(in), "null"))
        return false;
    in->input->at += strlen("null");
    return true;
}

bool scan_text(struct scanner *in, struct view *out)
{
    enum scan_type type = peek(in);
    return type == SCAN_NUMBER || type == SCAN_BOOLEAN ? take_word(in, out) : scan_string(in, out);
}

/* Takes the comma before a member or an item, or else the closing bracket. */
static inline bool take_separator(struct scanner *in, char closer)
{
    bool first = in->at_first;
    in->at_first = false;
    char byte = next_byte(in);
    if (byte == ',' && !first) {
        in->input->at++;
        if (next_byte(in) != closer)
            return !in->failed;
        if (!in->lenient)
            return malformed(in, "more after the comma (remove a comma that comes last)");
    } else if (byte != closer) {
        return first ? !in->failed : malformed(in, closer == '}' ? "',' or '}'" : "',' or ']'");
    }
    in->input->at++;
    return false;
}

bool scan_item(struct scanner *in)
{
    return take_separator(in, ']');
}

size_t scan_plain_items(struct scanner *in, bool fractions, uint64_t largest, struct decimal *out,
                        size_t most)
{
    size_t count = 0;
    const char *at = in->input->at;
    for (; count < most && *at == ',' && !in->at_first && !in->failed; count++) {
        const char *end = quick_decimal(at + 1, &out[count]);
        if (!end || out[count].digits > largest || (out[count].exponent && !fractions))
            break;
        at = end;
    }
    in->input->at = at;
    return count;
}

bool scan_any_key(struct scanner *in, struct view *key)
{
    if (!take_separator(in, '}'))
        return false;
    if (peek(in) != SCAN_STRING)
        return malformed(in, "a key in double quotes");
    *key = view_of("");
    if (!take_string(in, key))
        return false;
    if (*in->input->at != ':' && key->bytes != buffer_text(&in->text)) {
        buffer_clear(&in->text); /* looking for the colon may move the window */
        buffer_append(&in->text, key->bytes, key->size);
        *key = view_of_buffer(&in->text);
    }
    if (next_byte(in) != ':')
        return malformed(in, "':'");
    in->input->at++;
    return true;
}

static bool skip_nested(struct scanner *in, int depth)
{
    struct view ignored;
    enum scan_type type = peek(in);
    if (type == SCAN_STRING)
        return take_string(in, NULL);
    if (type != SCAN_OBJECT && type != SCAN_ARRAY)
        return !in->failed && take_word(in, &ignored);
    if (depth == SCAN_MAX_DEPTH) {
        error_limit(in->err, "the JSON is nested deeper than the limit of %d", SCAN_MAX_DEPTH);
        return scan_blame(in);
    }
    scan_enter(in, type);
    while (type == SCAN_OBJECT ? scan_key(in, &ignored) : scan_item(in))
        skip_nested(in, depth + 1);
    return !in->failed;
}

bool scan_skip(struct scanner *in)
{
    const char *end = in->lenient && !in->failed ? quick_value_end(in->input->at) : NULL;
    if (end)
        in->input->at = end;
    return end || skip_nested(in, 0);
}

void scan_resume(struct scanner *in)
{
    in->failed = in->malformed = in->cut_off = false;
    in->at_first = true;
    in->token = NULL;
}

bool scan_head_has_key(struct view head, const char *keys)
{
    struct error ignored;
    struct scanner in = {.err = &ignored, .lenient = true};
    if (!view_starts(view_trim(head), "{") ||
        !input_open(&(struct input_options){.memory = head}, &in.input, &ignored))
        return false;
    bool found = false;
    scan_enter(&in, SCAN_OBJECT);
    for (struct view key; !found && scan_key(&in, &key); scan_skip(&in))
        found = view_among(key, keys);
    input_close(in.input);
    scan_free(&in);
    return found;
}
