#!/usr/bin/env node
import { join } from "node:path";
import { chunkScript } from "../install/compiled.ts";

const folder = join(import.meta.dirname, "chunks");
const modules = new Map<string, { exports: unknown }>();

/** The chunks' `require`. They import only each other and Node's own modules. */
function load(id: string): unknown {
  if (!id.startsWith("./")) return process.getBuiltinModule(id);
  let module = modules.get(id);
  if (!module) {
    module = { exports: {} };
    modules.set(id, module);
    chunkScript(folder, id.slice(2)).runInThisContext()(module.exports, load, module, folder);
  }
  return module.exports;
}

load("./main.cjs");
