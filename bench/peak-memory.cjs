// Loaded into a measured process, which then leaves its peak memory, in KiB, in the file "peak".
const { existsSync, readFileSync, writeFileSync } = process.getBuiltinModule("fs");

const STATUS = "/proc/self/status";

process.on("exit", () => {
  // On Linux, `maxRSS` is never less than what the parent held.
  const own = existsSync(STATUS) && /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1];
  writeFileSync("peak", String(own || process.resourceUsage().maxRSS));
});
