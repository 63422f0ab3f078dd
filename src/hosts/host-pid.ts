/** A shell stands between the host and a spawned hook, and passes on its own parent's id in this variable. */
export const HOST_PID_VARIABLE = "KHALA_HOST_PID";

/** The process of the host that spawned this hook. PowerShell does not tell it. */
export function hostPid(): number | undefined {
  if (process.platform === "win32") return undefined;
  return Number(process.env[HOST_PID_VARIABLE]) || process.ppid;
}
