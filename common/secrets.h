/* secrets: how tokens and keys begin, so that one can be told on sight. Any thread. */
#ifndef GEAR_SECRETS_H
#define GEAR_SECRETS_H

#define TOKEN_PREFIX "samegear_"
#define SECRET_KEY_PREFIX "gearkey_"

/* Replaces the digits of each token and secret key with "...". */
void secrets_hide(char *text);

#endif
