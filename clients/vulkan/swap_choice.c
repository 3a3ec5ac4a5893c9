/* Which of the app's modules the file is an edit of. SPIR-V does not say, and nearly every entry
 * point is "main". It is the one that the file began as, or else the one that it is most like. */
#include "clients/vulkan/swap_state.h"

#define MOST_DISTANCE 0.5
#define LEAST_LEAD 2.0 /* how many times as far the second must be */
#define CERTAIN (-1.0)
#define ALL_BUT_CERTAIN (-0.5)

#define ADVICE "Start with the very file that the app loads, and then compile your edit over it"

static const struct shader *next_unseen(struct swap *swap, struct choice *choice)
{
    pthread_mutex_lock(&swap->lock);
    const struct shader *const *shaders = (const void *)swap->shaders.bytes;
    bool has_more = choice->seen < swap->shaders.size / sizeof(void *);
    const struct shader *shader = has_more ? shaders[choice->seen++] : NULL;
    pthread_mutex_unlock(&swap->lock);
    return shader;
}

static void consider(const struct swap *swap, struct choice *choice, const struct shader *shader)
{
    const struct spirv *own = shader->module->code, *edit = swap->edition.code;
    bool is_certain = own && own->hash == swap->found_hash;
    bool is_alike = shader->module == swap->found_alike;
    if (!is_certain && !is_alike && (!own || !spirv_shares_stage(own, edit)))
        return;
    double distance = is_certain ? CERTAIN : is_alike ? ALL_BUT_CERTAIN : spirv_distance(own, edit);
    if (!choice->nearest || distance < choice->distance) {
        *choice =
            (struct choice){choice->seen, shader, choice->nearest, distance, choice->distance};
    } else if (!choice->rival || distance < choice->rival_distance) {
        choice->rival = shader;
        choice->rival_distance = distance;
    }
}

const struct shader *swap_choose(struct swap *swap, struct error *err)
{
    struct choice *choice = &swap->edition.choice;
    for (const struct shader *shader; (shader = next_unseen(swap, choice));)
        consider(swap, choice, shader);
    /* SPIR-V that an engine printed, and the user assembled again, has other ids. */
    bool is_alike =
        choice->nearest && choice->distance == 0 && (!choice->rival || choice->rival_distance > 0);
    if (swap->edition.was_found)
        swap->found_alike = is_alike ? choice->nearest->module : NULL;
    if (!choice->nearest)
        error_format(err, ERROR_INPUT, "the app has no graphics or compute shader of its stage");
    else if (choice->distance > MOST_DISTANCE)
        error_format(err, ERROR_INPUT, "it is like none of the app's shaders. " ADVICE);
    else if (choice->rival && choice->rival_distance <= LEAST_LEAD * choice->distance)
        error_format(err, ERROR_INPUT, "it could be an edit of %s or of %s. " ADVICE,
                     choice->nearest->name, choice->rival->name);
    else
        return choice->nearest;
    return NULL;
}
