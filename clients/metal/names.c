#include "clients/metal/names.h"

#include "clients/metal/hook.h"

const char *name_of(const char *text)
{
    return lexicon_name(&metal.lexicon, text);
}

const char *name_of_label(id object)
{
    id label = SEND(id, object, "label");
    return label ? name_of(objc_text(label)) : NULL;
}

const char *name_numbered(const char *stem, size_t number)
{
    return lexicon_numbered(&metal.lexicon, stem, number);
}
