import type { Plugin } from "rolldown";

/** The parts of Khala's core, and those of Node's modules that take milliseconds to load. */
const DECLARATION =
  /(?:const|let) ([\w$]+) = require\("(\.\/core-[^"]+|node:(?:child_process|crypto|timers\/promises|tty|v8|zlib))"\);$/gm;

/** `require` looks for the file even of a part that is loaded, and a server may have outlived its files. */
function loaded(id: string): string {
  const cached = `require.cache[require("node:path").join(__dirname, "${id}")]?.exports`;
  return id.startsWith(".") ? `${cached} ?? require("${id}")` : `require("${id}")`;
}

/**
 * Makes each such `require` wait for the first use of what it gives. A hook is a synchronous process of its own, so it
 * cannot use `import()`, and parsing code that it does not run would take as long as all its work.
 */
export const lazyRequire: Plugin = {
  name: "lazy-require",
  renderChunk: (code) =>
    code
      .replace(DECLARATION, (declaration, name, id) =>
        // For a default import, the bundler assigns it a copy of the module's keys, which the proxy does not have.
        code.includes(`\n${name} = `)
          ? declaration
          : `let ${name} = new Proxy({}, { get: (_, key) => (${name} = ${loaded(id)})[key] });`,
      )
      // Requiring it opens all three standard streams.
      .replaceAll('require("node:process")', "globalThis.process"),
};
