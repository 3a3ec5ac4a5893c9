#include "clients/cli/launch/injection.h"

const struct injection_method *injection_method(void)
{
    static const struct injection_method METHOD = {
        .variable = "DYLD_INSERT_LIBRARIES",
        .separators = ":",
        .own_hook = "libsamegear-metal.dylib",
        .obstacles =
            "A program with the hardened runtime needs the entitlements "
            "com.apple.security.cs.allow-dyld-environment-variables and "
            "com.apple.security.cs.disable-library-validation. System Integrity Protection (SIP) "
            "keeps hooks out of Apple's programs, and out of whatever /bin/sh, env or open start, "
            "so name the program itself, as in MyApp.app/Contents/MacOS/MyApp. For an app that you "
            "cannot sign, record with xctrace and use `samegear import`",
    };
    return &METHOD;
}
