#include "clients/cli/launch/injection.h"

const struct injection_method *injection_method(void)
{
    static const struct injection_method METHOD = {
        .variable = "LD_PRELOAD",
        .separators = ": ",
        .obstacles =
            "LD_PRELOAD does not reach a program that is linked statically, is setuid or is built "
            "for another processor, nor one behind a launcher that clears the environment. Name "
            "the program itself, or have it report through libsamegear",
    };
    return &METHOD;
}
