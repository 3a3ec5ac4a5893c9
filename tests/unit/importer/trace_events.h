/* trace_events: short ways to write trace events for imported(). Each ends with a comma, which the
 * format allows. Times are in microseconds. */
#ifndef GEAR_TESTS_TRACE_EVENTS_H
#define GEAR_TESTS_TRACE_EVENTS_H

#define EVENT(pid, phase, name, ts, more)                                                          \
    "{`pid`:" #pid ",`tid`:1,`ph`:`" phase "`,`name`:`" name "`,`ts`:" #ts more "},"
#define SLICE_IN(pid, name, ts, dur, more) EVENT(pid, "X", name, ts, ",`dur`:" #dur more)
#define SLICE(name, ts, dur) SLICE_IN(1, name, ts, dur, "")
#define NAMED(pid, what, name) EVENT(pid, "M", what "_name", 0, ",`args`:{`name`:`" name "`}")

#endif
