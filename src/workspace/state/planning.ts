/**
 * SQLite plans a statement anew for each value of a parameter that might matter: a `LIMIT`, and in builds with `STAT4`
 * any that meets an index. That takes longer than most of our queries, so `+` hides the value from the planner. A
 * pattern stays in sight, since only its value shows that an index will do.
 */
export const plannedOnce = (sql: string): string =>
  sql.replace(/'[^']*'|(?:GLOB|LIKE) \?|\?/g, (found) => (found === "?" ? "+?" : found));
