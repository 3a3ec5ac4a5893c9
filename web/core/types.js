// The API's replies, as far as the pages read them. schema/openapi.yaml defines them in full.

/** @typedef {number | null} Figure null is unknown */
/** @typedef {Figure[]} Column */

/**
 * @typedef {{ id: string, gpu: string | null, machine: string | null }} Device
 * @typedef {Device & { runs: number, states: { label: string, runs: number }[],
 *   benchmarks: { project: string, benchmark: string, runs: number }[] }} ListedDevice
 */

/**
 * @typedef {Record<"title" | "variant" | "branch" | "commit" | "notes" | "timing" | "host" | "os"
 *   | "driver" | "api" | "browser" | "started_at", string | null>} RunLabels
 * @typedef {RunLabels & { id: string, project: string, benchmark: string, received_at: string,
 *   device: Device | null, dirty: boolean | null, tags: string[], pinned: boolean,
 *   conditions: Record<string, string>, status: "recording" | "complete" | "interrupted",
 *   lost: number, samples: number, revision: number, samples_dropped_at?: string | null }} RunHead
 * @typedef {RunHead & { state: string | null, states: { label: string, share: Figure }[],
 *   frames: Figure, gpu_per_frame_ns: Figure, interleaved?: boolean }} ListedRun
 * @typedef {RunHead & { frames: number, duration_ns: Figure, gpu_per_frame_ns: Figure,
 *   interleaved: boolean, warnings: string[], states: Stretch[], findings: Finding[],
 *   gpu: Record<"sum_ns" | "busy_ns" | "span_ns", Figure>, series: Series[], series_omitted?: number,
 *   state_source: string, budget: Budget | null,
 *   bound: { by: string, inferred: boolean, frame_ns: Figure } | null }} Run
 */

/**
 * @typedef {{ label: string, detail: string | null } & Record<"speed" | "share" | "start_ns"
 *   | "end_ns" | "first_frame" | "end_frame", Figure>} Stretch
 * @typedef {{ type: string, text: string, series?: string }} Finding
 * @typedef {{ frame: Figure, start_ns: Figure, duration_ns: number, cause: string,
 *   culprit: string | null, culprit_ns: Figure }} MissedFrame
 * @typedef {{ budget_ns: number, on_time_ns: number, source: string, series: string | null,
 *   frames: number, missed: number, missed_frames: MissedFrame[] }} Budget
 */

/**
 * A place in a tree. `parent` is the index of an earlier item.
 * @typedef {{ name: string, path: string[], kind: string, track: string,
 *   parent: number | null }} Named
 * @typedef {"count" | "lost" | "total_ns" | "mean_ns" | "median_ns" | "p95_ns" | "p99_ns"
 *   | "max_ns" | "per_frame_ns"} Statistic
 * @typedef {Named & Record<Statistic, Figure> & { id: string, measurable?: false,
 *   own_clock?: true, breakdown?: Breakdown, shaders?: string[],
 *   modified_shaders?: string[],
 *   children_omitted?: { count: number, total_ns: number } }} Series
 * @typedef {{ rest: "unaccounted" | "self" | "not_measurable", count: number } & Record<"total_ns"
 *   | "children_ns" | "rest_ns" | "before_ns" | "between_ns" | "after_ns" | "childless_ns"
 *   | "unaccounted_share", Figure>} Breakdown
 * @typedef {{ language?: string, hash?: string, source?: string }} Shader
 */

/**
 * @typedef {"faster" | "slower" | "same" | "inconclusive" | "incomparable" | "added"
 *   | "removed"} Verdict
 * @typedef {Record<"change" | "low" | "high" | "baseline_ns" | "candidate_ns" | "baseline_frames"
 *   | "candidate_frames", Figure>} Estimate
 * @typedef {Named & Estimate & { verdict: Verdict, evidence: string, decides: boolean,
 *   raw_change: Figure, tolerance?: Figure, threshold: number, ignored: boolean, reason: string,
 *   baseline_series: (string | null)[], candidate_series: (string | null)[],
 *   states: (Estimate & { label: string })[], tail: Record<"baseline_p99_ns" | "candidate_p99_ns"
 *   | "baseline_hitches" | "candidate_hitches", Figure> }} Row
 * @typedef {"pass" | "fail" | "undecided" | "error"} GateStatus
 * @typedef {{ status: GateStatus, reasons: string[], budgets: { status: GateStatus, text: string }[],
 *   rules: { count: number, applied: number } | null }} Gate
 * @typedef {{ verdict: Verdict, summary: string, reason: string | null, threshold: number,
 *   warnings: string[], advice: string[], total: Row | null, series: Row[], url: string,
 *   baseline: RunHead[], candidate: RunHead[], series_omitted?: number,
 *   gate: Gate, settled?: boolean }} Comparison
 */

/**
 * @typedef {{ mean: Column, min: Column, max: Column }} Range
 * @typedef {Range & { id: string, name: string, frames: number, max_frame: Column }} Line
 * @typedef {Range & { field: string, words: string[] | null }} Reading
 * @typedef {{ axis: "time" | "frame", first: Figure, last: Figure, frames: number,
 *   reduced: boolean, range_ignored: boolean, x: number[], frame: Column,
 *   series: Line[], probes: Line[], readings: Reading[] }} Chart
 * @typedef {{ edges_ns: number[], sides: { frames: number, median_ns: Figure, shares: number[],
 *   below: Figure, above: Figure }[] }} Distribution
 * @typedef {{ by: string, name: string | null, sides: { x: number[], mean_ns: number[],
 *   low_ns: number[], high_ns: number[], frames: number[] }[] }} Against
 */

/**
 * @typedef {{ depth: number, start_ns: number[], duration_ns: number[], series: Column,
 *   count: number[], frame: Column }} SliceRow
 * @typedef {{ name: string, gpu: boolean, own_clock: boolean, rows: SliceRow[] }} Track
 * @typedef {{ id: string, name: string, kind: string }} SeriesName
 * @typedef {Record<"from_ns" | "to_ns" | "first_ns" | "last_ns", Figure> & { notes: string[],
 *   omitted: number, frames: { number: number[], start_ns: number[] }, series: SeriesName[],
 *   frame: { number: number, previous: Figure, next: Figure, start_ns: Figure } | null,
 *   tracks: Track[], untimed: (SeriesName & { depth: number, duration_ns: Figure })[] }} Timeline
 * @typedef {{ count: number, before: number, hits: { start_ns: number[], duration_ns: number[],
 *   frame: Column, id: string[] }, series: (SeriesName & { longest: { start_ns: Figure,
 *   duration_ns: number, frame: Figure } | null })[] }} Search
 */

/**
 * @typedef {{ label: string, runs: string[], variant: string | null, commit: string | null,
 *   timing: string | null, noise: Figure, jitter: Figure, per_frame_ns: Column,
 *   unaccounted_share: Column, same_code: boolean }} DeviceState
 * @typedef {Device & { runs: number, left_out: number, unaccounted_share: Figure, odd: boolean,
 *   states: DeviceState[] }} BenchmarkDevice
 * @typedef {{ project: string, benchmark: string, passes: Named[], findings: Finding[],
 *   devices: BenchmarkDevice[], cut: boolean }} Benchmark
 */

export {};
