// Preloaded into a command, which then dies before the file operation or run of git that KILL_AT counts to.
let left = Number(process.env.KILL_AT);
const fs = require("node:fs");

for (const [module, names] of [
  [fs, ["writeFileSync", "renameSync", "rmSync", "mkdirSync", "copyFileSync"]],
  [fs.promises, ["rm"]],
  [require("node:child_process"), ["execFile"]],
]) {
  for (const name of names) {
    const real = module[name];
    module[name] = (...args) => {
      if (--left === 0) process.kill(process.pid, "SIGKILL");
      return real(...args);
    };
  }
}
