#include "clients/importer/core/xml.h"

#include <expat.h>
#include <inttypes.h>

enum {
    CHUNK_BYTES = 32 << 10,
};

struct xml {
    struct import *import;
    xml_handler *open, *close;
    void *context;
    struct error *err;

    XML_Parser parser;
    struct buffer text;
    int depth;
    bool failed;
    int64_t first, fed, end; /* offsets in the input; `end` is 0 until the root closes */
};

static void fail(struct xml *xml)
{
    xml->failed = true;
    XML_StopParser(xml->parser, XML_FALSE);
}

static void on_open(void *context, const char *name, const char **attributes)
{
    struct xml *xml = context;
    struct xml_element element = {name, xml->depth++, attributes, view_of("")};
    buffer_clear(&xml->text);
    if (xml->failed)
        return;
    if (element.depth < XML_MAX_DEPTH
            ? !xml->open(xml->context, &element, xml->err)
            : !error_limit(xml->err, "the XML nests deeper than the limit of %d", XML_MAX_DEPTH))
        fail(xml);
}

static void on_close(void *context, const char *name)
{
    struct xml *xml = context;
    struct xml_element element = {name, --xml->depth, NULL, view_trim(view_of_buffer(&xml->text))};
    if (xml->failed || !xml->close(xml->context, &element, xml->err)) {
        fail(xml);
    } else if (xml->depth == 0) {
        xml->end = xml->first + XML_GetCurrentByteIndex(xml->parser) +
                   XML_GetCurrentByteCount(xml->parser);
        XML_StopParser(xml->parser, XML_FALSE);
    }
    buffer_clear(&xml->text);
}

static bool too_long(struct error *err)
{
    return error_limit(err, "a tag or a text is longer than the limit of %d MiB",
                       XML_MAX_TOKEN_BYTES >> 20);
}

static void on_text(void *context, const char *text, int size)
{
    struct xml *xml = context;
    buffer_append(&xml->text, text, (size_t)size);
    if (xml->text.failed ? !error_memory(xml->err)
                         : xml->text.size > XML_MAX_TOKEN_BYTES && !too_long(xml->err))
        fail(xml);
}

static void on_doctype(void *context, const char *name, const char *system, const char *public_id,
                       int has_declarations)
{
    (void)name, (void)system, (void)public_id;
    struct xml *xml = context;
    if (!has_declarations)
        return;
    error_format(xml->err, ERROR_INPUT,
                 "the XML declares entities or elements, which is refused; import the file as "
                 "the tool wrote it");
    fail(xml);
}

/* Labels may hold control characters, and NULs part property lists. XML allows neither. */
static bool feed(struct xml *xml, struct view chunk, bool last)
{
    char plain[CHUNK_BYTES];
    for (size_t i = 0; i < chunk.size; i++)
        plain[i] = (char)((unsigned char)chunk.bytes[i] < ' ' ? ' ' : chunk.bytes[i]);
    xml->fed += (int64_t)chunk.size;
    return XML_Parse(xml->parser, plain, (int)chunk.size, last) == XML_STATUS_OK;
}

static void consume_to(struct input *input, int64_t offset)
{
    input->at += offset > input_offset(input) ? offset - input_offset(input) : 0;
}

static bool judge_stop(struct xml *xml)
{
    enum XML_Error code = XML_GetErrorCode(xml->parser);
    if (xml->failed)
        return false;
    if (code == XML_ERROR_NO_MEMORY)
        return error_memory(xml->err);
    if (code != XML_ERROR_NO_ELEMENTS && code != XML_ERROR_UNCLOSED_TOKEN &&
        code != XML_ERROR_PARTIAL_CHAR)
        return error_input(xml->err, "the XML is damaged (%s); export it again",
                           XML_ErrorString(code));
    import_cut_off(xml->import);
    xml->end = xml->fed;
    return true;
}

/* Only parsed bytes are consumed, since the next document may start among the others. */
static bool read_document(struct xml *xml)
{
    struct input *input = xml->import->input;
    for (;;) {
        size_t waiting = (size_t)(xml->fed - input_offset(input));
        if (waiting > XML_MAX_TOKEN_BYTES)
            return too_long(xml->err);
        if (!input_need(input, waiting + CHUNK_BYTES, xml->err))
            return false;
        struct view chunk = view_after(input_view(input), waiting);
        chunk.size = chunk.size < CHUNK_BYTES ? chunk.size : CHUNK_BYTES;
        bool fed = feed(xml, chunk, chunk.size == 0);
        if (!xml->end)
            consume_to(input, xml->first + XML_GetCurrentByteIndex(xml->parser));
        if (xml->end || !fed)
            return xml->end || judge_stop(xml);
    }
}

static bool start_document(struct xml *xml)
{
    XML_ParserFree(xml->parser);
    if (!(xml->parser = XML_ParserCreate("UTF-8")))
        return error_memory(xml->err);
    XML_SetUserData(xml->parser, xml);
    XML_SetElementHandler(xml->parser, on_open, on_close);
    XML_SetCharacterDataHandler(xml->parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml->parser, on_doctype);
    xml->first = xml->fed = input_offset(xml->import->input);
    xml->end = 0;
    return true;
}

static bool skip_blanks(struct input *input, struct error *err)
{
    for (; input_need(input, 1, err); input->at++) {
        if (input_size(input) == 0 || (unsigned char)*input->at > ' ')
            return true;
    }
    return false;
}

bool xml_read(struct import *import, xml_handler *open, xml_handler *close, void *context,
              struct error *err)
{
    struct xml xml = {import, open, close, context, .err = err};
    struct input *input = import->input;
    bool ok;
    while ((ok = skip_blanks(input, err)) && input_size(input) > 0) {
        if (!start_document(&xml) || !read_document(&xml)) {
            ok = error_at(err, "line %" PRId64, input_place(input, input_offset(input)).line);
            break;
        }
        consume_to(input, xml.end);
    }
    XML_ParserFree(xml.parser);
    buffer_free(&xml.text);
    return ok;
}

struct view xml_attribute(const struct xml_element *element, const char *name)
{
    for (const char **pair = element->attributes; *pair; pair += 2) {
        if (strcmp(pair[0], name) == 0)
            return view_of(pair[1]);
    }
    return view_of("");
}
