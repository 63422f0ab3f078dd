import { type Declaration, declarationOn } from "./declarations.ts";
import type { Source } from "./source.ts";

export interface Definition extends Declaration {
  /** Counted from 1. */
  readonly line: number;
  /** `top`: of the file or a namespace. `member`: of a type. `local`: in a function or another block. */
  readonly level: "top" | "member" | "local";
  /** The type that a member belongs to. */
  readonly owner: string | undefined;
  /** Equal for definitions in one scope. */
  readonly scope: string;
}

interface Block {
  readonly indent: number;
  /** The level of what is defined directly inside. */
  readonly level: Definition["level"];
  readonly owner?: string | undefined;
  readonly scope: string;
  readonly isFunction?: boolean;
}

const FILE: Block = { indent: -1, level: "top", scope: "" };

/** Lines that continue a block's first line or divide its body, whatever their indentation. */
const NO_BLOCK = /^(?:[{)"#]|where\b|(?:public|private|protected)(?: slots)?:?$|<{7}|={7}|>{7})/;
const GROUP = /^(?:(?:const|var|type) \($|extern " *\{?$|namespace *\{?$|<script|module\.exports = \{$)/;
const EXTENSION = /^(?:\w+ )*(?:impl\b(?:<.*?>)? (?:.* for )?|extension |companion object|class << )(\w*)/;
const OBJECT = /^(?:export default|(?:export )?(?:const|var) (\w+)(?::.*)? =|\w+\.prototype =) \{$/;

/** Blocks are told by indentation, which works with braces, with `end` and with neither. */
export function definitionsIn({ lines, language }: Source): Definition[] {
  const definitions: Definition[] = [];
  const blocks = [FILE];
  for (const [index, line] of lines.entries()) {
    const code = line.trim();
    const isMacro = /^# *define/.test(code);
    if (!code || (NO_BLOCK.test(code) && !isMacro)) continue;
    const indent = line.slice(0, line.search(/\S/)).replaceAll("\t", "    ").length;
    while (!isMacro && indent <= (blocks.at(-1) as Block).indent) blocks.pop();
    // A method that is indented too far still belongs to its class.
    const isMember = /^(?:public|private|protected) /.test(code) && language !== "js";
    while (isMember && blocks.at(-1)?.level === "local" && blocks.at(-1)?.isFunction) blocks.pop();
    const parent = isMacro ? FILE : (blocks.at(-1) as Block);
    const declared = language === "c" ? declarationInC(lines, index, parent) : declarationOn(code, language);
    if (declared && (declared.kind !== "field" || (parent.level !== "local" && isField(code, parent)))) {
      const hasReceiver = parent.level === "top" && declared.receiver !== undefined;
      definitions.push({
        ...declared,
        line: index + 1,
        level: hasReceiver ? "member" : parent.level,
        owner: hasReceiver ? declared.receiver : parent.owner,
        scope: `${parent.scope}/${declared.receiver ?? ""}`,
      });
    }
    if (!isMacro) blocks.push(blockOf(code, indent, declared, parent));
  }
  return definitions;
}

/** A function's type may stand on the line before it, and a prototype defines nothing. */
function declarationInC(lines: readonly string[], index: number, { level }: Block): Declaration | undefined {
  const [previous = "", line = ""] = [lines[index - 1], lines[index]];
  const continues = /^\w[\w *]*$/.test(previous) && /^\w+ ?\(/.test(line);
  const declared = declarationOn(continues ? `${previous} ${line}` : line, "c");
  if (declared?.kind === "type" && /^\s*(?:class|struct) \w+;/.test(line)) return undefined;
  if (declared?.kind !== "function" || level === "member") return declared;
  return /[;{]/.exec(lines.slice(index, index + 20).join())?.[0] === ";" ? undefined : declared;
}

/** At the top of a file, `name(...)` and a lone `name` are statements. */
function isField(code: string, parent: Block): boolean {
  return parent !== FILE || /^[^(]*[=:;]/.test(code);
}

function blockOf(code: string, indent: number, declared: Declaration | undefined, parent: Block): Block {
  const scope = `${parent.scope}/${declared?.name ?? code}`;
  if (parent.level === "local") return { indent, level: "local", scope };
  if (GROUP.test(code)) return { ...parent, indent };
  const extended = EXTENSION.exec(code) ?? OBJECT.exec(code);
  if (extended) return { indent, level: "member", owner: extended[1] || parent.owner, scope };
  const isType = declared?.kind === "type" || /^(?:module|defmodule|typedef (?:struct|enum)|enum)\b/.test(code);
  if (isType || (parent.level === "top" && /^\w+ (?:struct|interface) \{/.test(code))) {
    return { indent, level: "member", owner: declared?.name, scope };
  }
  return {
    indent,
    level: declared?.kind === "namespace" ? "top" : "local",
    scope,
    isFunction: declared?.kind === "function",
  };
}
