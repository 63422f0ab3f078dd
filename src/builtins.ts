// A spawned hook should take two Node starts at most, and a quiet one needs none of these modules. Importing them
// would add a quarter of a start, and a hook cannot wait for `import()`.

export const childProcess = (): typeof import("node:child_process") => process.getBuiltinModule("node:child_process");
export const crypto = (): typeof import("node:crypto") => process.getBuiltinModule("node:crypto");
export const zlib = (): typeof import("node:zlib") => process.getBuiltinModule("node:zlib");
