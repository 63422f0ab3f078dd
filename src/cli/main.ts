#!/usr/bin/env node
import { Module } from "node:module";
import { loadCoreIfLasting } from "./load-core.ts";

// Node 22 and later keep compiled code between runs.
(Module as { enableCompileCache?(): unknown }).enableCompileCache?.();

loadCoreIfLasting(process.argv.slice(2));

// Hosts start `hook` and `mcp` all day, so those skip the argument parser.
const [command, ...rest] = process.argv.slice(2);

if (command === "hook" && !rest.some((word) => word === "--help" || word === "-h")) {
  void import("./hook.ts").then(({ runHook }) => runHook(rest[0], rest[1]));
} else if (command === "mcp" && rest.length === 2 && rest[0] === "--host") {
  void import("./serve.ts").then(({ runServer }) => runServer(rest[1]));
} else {
  void import("./program.ts").then(({ runProgram }) => runProgram());
}
