import { setFlagsFromString } from "node:v8";
import { statOf } from "../store/files.ts";
import type { Project } from "../store/project.ts";

/** About 3,000 insights. */
const LARGE_STORE_BYTES = 1024 * 1024;

/**
 * Every session has a server, and it does little at a time. Left alone, V8 trades memory for throughput: it would
 * double the server's size with room for garbage and with an optimizing compiler.
 */
export function saveMemory(): void {
  for (const flag of ["--semi-space-growth-factor=1", "--optimize-for-size", "--no-opt"]) setFlagsFromString(flag);
}

/** The ranker's loops over a large store are worth the compiler. */
export function optimizeIfLarge(project: Project): () => void {
  if ((statOf(project.insights.path)?.size ?? 0) > LARGE_STORE_BYTES) setFlagsFromString("--opt");
  return () => {};
}
