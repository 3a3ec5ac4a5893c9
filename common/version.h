/* version: the release that every program reports. */
#ifndef GEAR_VERSION_H
#define GEAR_VERSION_H

#define SAMEGEAR_VERSION "0.1.0"

#endif
