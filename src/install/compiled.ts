import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

// Compiling its own code would be most of a command's time, and Node 20 keeps no compiled code by itself.

/** Compiled code suits one version of Node. The dot keeps it out of a build's fingerprint. */
function compiledPath(folder: string, name: string): string {
  return `${folder}/.${name}.${process.version}-${process.arch}`;
}

/** A chunk is the text of a function, which takes what CommonJS gives a module. V8 ignores code that does not suit it. */
export function chunkScript(folder: string, name: string, { isFresh = false } = {}): Script {
  const filename = `${folder}/${name}`;
  const source = readFileSync(filename, "utf8");
  try {
    return new Script(source, { filename, cachedData: isFresh ? undefined : readFileSync(compiledPath(folder, name)) });
  } catch {
    return new Script(source, { filename });
  }
}

/** Compiles every function of every chunk for the Node that runs this. */
export function compileChunks(folder: string): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".cjs"))) {
    setFlagsFromString("--no-lazy");
    const script = chunkScript(folder, name, { isFresh: true });
    // Compiled code records the flags, and is refused under others.
    setFlagsFromString("--lazy");
    writeFileSync(compiledPath(folder, name), script.createCachedData());
  }
}
