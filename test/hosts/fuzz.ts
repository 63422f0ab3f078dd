// Run by fuzz.test.ts in a process of its own, under a cap on time and memory: fuzz.ts HOST
import assert from "node:assert/strict";
import fc from "fast-check";
import { COMMAND_PREFIX } from "../../src/hosts/gemini/names.ts";
import { Callers } from "../../src/hosts/opencode/callers.ts";
import { sessionHooks } from "../../src/hosts/opencode/v1/hooks.ts";
import { addHooks } from "../../src/hosts/opencode/v2/hooks.ts";
import { hosts } from "../../src/hosts/registry.ts";
import type { Handle } from "../../src/hub/events.ts";

const words = (list: string) => fc.constantFrom(...list.split(/\s+/));
/** Mostly what a host would send, so that the decoders get past their first check. */
const usually = <T>(likely: fc.Arbitrary<T>) =>
  fc.oneof({ weight: 6, arbitrary: likely }, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined));

const opening = fc.constantFrom(
  "",
  "$khala ",
  "[$khala](",
  "/khala ",
  COMMAND_PREFIX,
  "*** Update File: ",
  '\n<skill-context name="khala">\n',
  "cat ",
  "cd ",
);
const piece = fc.oneof(
  opening,
  words("SKILL.md) a/ .. << \0 \ud800 한"),
  fc.constantFrom(..." \n'\"\\>|[", "\nSignal: 9"),
);
const short = fc.tuple(opening, fc.array(piece)).map((pieces) => pieces.flat().join(""));
/** Long enough that a decoder which takes quadratic time cannot finish. */
const long = fc.tuple(short, short).map(([head, unit]) => head + unit.repeat(2_000_000 / (unit.length || 1)));
const text = usually(fc.oneof({ weight: 60, arbitrary: short }, long));

/** Each host's own words, so that every branch of its decoder is reached often. */
const VOCABULARY = {
  claude: {
    events: "UserPromptSubmit UserPromptExpansion PreToolUse PostToolBatch SubagentStart Stop SessionStart SessionEnd",
    tools: "Bash Read Edit Write mcp__plugin_khala_k__share",
  },
  codex: {
    events: "UserPromptSubmit PreToolUse PostToolUse SubagentStart Stop SessionStart",
    tools: "Bash apply_patch",
  },
  gemini: {
    events: "BeforeAgent BeforeTool AfterTool AfterAgent PreCompress SessionStart SessionEnd",
    tools: "read_file read_many_files replace run_shell_command invoke_agent",
  },
  copilot: {
    events: "userPromptSubmitted preToolUse postToolUse postToolUseFailure preCompact agentStop sessionEnd",
    tools: "bash view edit create apply_patch str_replace_editor khala-share",
  },
  opencode: { events: "none", tools: "bash shell read edit write apply_patch patch" },
};
const host = hosts.find(({ name }) => name === process.argv[2]);
const { events, tools } = VOCABULARY[host.name];

const tool = words(`${tools} __proto__`);
const inputKeys = "command path input file_path filePath patchText include dir_path workdir".split(" ");
const input = usually(fc.record(Object.fromEntries(inputKeys.map((key) => [key, text]))));
const call = {
  tool_name: usually(tool),
  tool_input: input,
  tool_response: usually(fc.record({ llmContent: text, error: fc.jsonValue({ maxDepth: 1 }) }, { requiredKeys: [] })),
};
const payload = usually(
  fc.record({
    ...call,
    hook_event_name: usually(words(`${events} constructor`)),
    session_id: usually(words("s1 s2")),
    agent_id: usually(words("a1")),
    cwd: usually(words("/nowhere")),
    prompt: text,
    command_name: usually(words("khala")),
    command_args: text,
    source: usually(words("user clear compact")),
    trigger: usually(words("manual auto")),
    mcp_context: usually(fc.record({ server_name: words("khala other other other") })),
    tool_calls: usually(fc.array(fc.record(call), { maxLength: 2 })).chain((calls) =>
      fc.constantFrom(calls, JSON.stringify(calls)),
    ),
  }),
);

const isText = (value: unknown) => typeof value === "string";
const kinds = new Set<string>();

/** Holds every event to the types that the core relies on. */
const handle: Handle = (caller, event) => {
  kinds.add(event.kind);
  assert([caller.host, caller.id, caller.cwd].every((value) => isText(value) && value));
  assert([caller.agent, caller.title].every((value) => value === undefined || isText(value)));
  if (event.kind === "command") assert(isText(event.args));
  if (event.kind === "prompt") assert(isText(event.text));
  if (event.kind === "before-edit") assert(event.paths.every(isText));
  if (event.kind === "after-tools") {
    assert([...event.read, ...event.edited].every(isText));
    assert(event.commands.every(({ line, failed }) => isText(line) && typeof failed === "boolean"));
  }
  return { notice: "notice", context: event.kind === "before-edit" ? undefined : "context" };
};

// With no way to show a notice, which must fail no hook.
const client = {};
const inside = { directory: "/nowhere", client };
const callers = new Callers("/nowhere", async () => ({}));
const plugin = sessionHooks(inside, callers, handle);
const hooksOf2 = {};
const hook = async (name, callback) => Object.assign(hooksOf2, { [name]: callback });
await addHooks({ session: { hook }, tool: { hook } }, callers, handle);

/** OpenCode builds a hook's arguments itself. What a model, a user or another plugin can put in them is fuzzed. */
async function throughPlugin(sample) {
  const { tool_name, tool_input: args, tool_response, prompt, command_args } = sample ?? {};
  const call = { sessionID: "s1", tool: tool_name, args };
  const parts = [{ type: "text", text: "" }];
  if (isText(command_args)) {
    await plugin["command.execute.before"]({ ...call, command: "khala", arguments: command_args }, { parts });
  }
  parts.push({ id: "prt_1", type: "text", text: prompt });
  await plugin["chat.message"](call, { message: { id: "msg_1" }, parts });
  await plugin["tool.execute.before"](call, { args });
  await plugin["tool.execute.after"](call, { output: prompt, content: tool_response, metadata: tool_response });
  await plugin.event({ event: { type: "session.idle", properties: args ?? call } });

  await hooksOf2.prompt({ ...call, prompt: { text: prompt } });
  for (const name of ["execute.before", "execute.after"]) {
    await hooksOf2[name]({ ...call, input: args, result: { output: tool_response } });
  }
}

function inCamelCase(sample) {
  if (!sample?.session_id) return sample;
  const { session_id: sessionId, agent_id, tool_name: toolName, tool_input: toolArgs, tool_response } = sample;
  const parentAgentId = sample.source === "user" ? agent_id : undefined;
  const toolResult = { textResultForLlm: tool_response?.llmContent };
  return { ...sample, sessionId, parentAgentId, toolName, toolArgs, toolResult };
}

await fc.assert(
  fc.asyncProperty(payload, fc.jsonValue({ maxDepth: 1 }), async (sample, threadId) => {
    host.caller?.({ sessionId: sample, threadId });
    if (!host.answer) return throughPlugin(sample);
    const meta = { threadId, hook: sample?.hook_event_name };
    const answer = host.answer(host.name === "copilot" ? inCamelCase(sample) : sample, handle, meta);
    assert([answer ?? []].flat().every((line) => JSON.stringify(line).startsWith("{")));
  }),
  { seed: 1, numRuns: 6000, endOnFailure: true },
);
console.log(JSON.stringify([...kinds]));
