// Sums a stored run's series as the expected figures of recorded traces are summed.

/**
 * The count and total of the series that pass a test, wherever they are nested.
 * @param {{series: any[]}} run
 * @param {(series: any) => boolean} wanted
 */
export function sumOf(run, wanted) {
  const found = run.series.filter(wanted);
  return {
    count: found.reduce((sum, series) => sum + series.count, 0),
    total_ns: found.reduce((sum, series) => sum + (series.total_ns ?? 0), 0),
  };
}

/**
 * The same for the slices of one exact name. A sampled function may share it.
 * @param {{series: any[]}} run
 * @param {string} name
 */
export function slicesNamed(run, name) {
  return sumOf(run, (series) => series.name === name && series.kind !== "js");
}
