// What /histories and /history give. schema/openapi.yaml explains each member.

/**
 * @typedef {object} Line
 * @property {string} project
 * @property {string} benchmark
 * @property {{ id: string, gpu: string | null, machine: string | null } | null} device
 * @property {string | null} branch
 * @property {string | null} variant
 */

/** @typedef {{ commit: string, at: string, state: string | null, runs: string[] }} Commit */

/**
 * @typedef {object} Course
 * @property {string} id
 * @property {string[]} path
 * @property {number} threshold
 * @property {boolean} ignored
 * @property {number} level_ns
 * @property {number} change
 */

/**
 * @typedef {object} Step
 * @property {string} series
 * @property {string[]} path
 * @property {string} commit
 * @property {string} from
 * @property {string} to
 * @property {boolean} exact
 * @property {"slower" | "faster"} verdict
 * @property {number} change
 * @property {number} low
 * @property {number} high
 * @property {number} before_ns
 * @property {number} after_ns
 * @property {boolean} ignored
 * @property {boolean} excused
 * @property {string | null} undone_at
 * @property {string[]} also_changed
 * @property {{ note: string | null, at: string } | null} accepted
 * @property {string} url
 */

/**
 * @typedef {object} Trend
 * @property {string} series
 * @property {(number | null)[]} cost_ns
 * @property {(number | null)[]} raw_ns
 * @property {(number | null)[]} level_ns
 * @property {number[]} spikes
 */

/**
 * @typedef {object} Findings
 * @property {"probe" | "clock" | "none"} evidence
 * @property {string | null} reference_state
 * @property {string[]} states
 * @property {string | null} unlike_run
 * @property {string[]} warnings
 * @property {Step[]} steps
 * @property {Course[]} series
 * @property {Commit[]} commits
 * @property {Trend | null} trend
 */

/** @typedef {Line & Findings} History */

export {};
