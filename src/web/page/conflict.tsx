import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { ConflictCode, ConflictView, Excerpt } from "../api.ts";
import { Age } from "./age.tsx";
import { Command } from "./command.tsx";
import { Icon } from "./icon.tsx";
import { useVersioned } from "./live.ts";
import { Name, tint } from "./name.tsx";

function Code({
  excerpt,
  name,
  children,
}: {
  excerpt: Excerpt;
  name: string;
  children: ComponentChildren;
}): JSX.Element {
  const isMarked = (line: number): boolean => excerpt.marked.some(([first, last]) => first <= line && line <= last);
  return (
    <figure class="tinted" style={tint(name)}>
      <figcaption>
        {children} <bdi>{excerpt.path}</bdi>
      </figcaption>
      {excerpt.passages.map(({ first, lines }) => (
        <pre key={first} dir="ltr">
          {lines.map((line, index) => (
            <span key={index} class={isMarked(first + index) ? "marked" : ""} data-line={first + index}>
              {`${line}\n`}
            </span>
          ))}
        </pre>
      ))}
      {excerpt.note && <p>{excerpt.note}</p>}
    </figure>
  );
}

function BothSides({ conflict: { id, version } }: { conflict: ConflictView }): JSX.Element {
  const { data, error } = useVersioned<ConflictCode>(`conflicts/${id}`, version);
  const { sides = [], resolution } = data ?? {};
  if (error) return <p class="error">{error}</p>;
  return (
    <div class="code">
      {!data && <p>Reading both sides…</p>}
      {sides.map((side) => (
        <Code key={side.name} excerpt={side} name={side.name}>
          <Name name={side.name} />
        </Code>
      ))}
      {resolution?.files.map((file) => (
        <div key={file.path} class="resolution">
          <Code excerpt={file} name={resolution.by}>
            Resolved by <Name name={resolution.by} /> <Age at={resolution.at} />
          </Code>
        </div>
      ))}
    </div>
  );
}

function stateOf({ resolved, resolver, isResolving, uncommitted }: ConflictView): string {
  if (resolved && uncommitted.length > 0) {
    const who = `${uncommitted.join(" and ")} ${uncommitted.length > 1 ? "have" : "has"}`;
    return `The resolution applies once ${who} committed and the branches are merged`;
  }
  if (resolved) return "The resolution applies when the branches are merged";
  if (resolver === null) return "No session is there to resolve it";
  return `${resolver} is ${isResolving ? "resolving" : "to resolve"} it`;
}

export function Conflict({ conflict }: { conflict: ConflictView }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const { path, text, resolved, commands } = conflict;
  return (
    <li class="need">
      <span class={resolved ? "tag is-ready" : "tag is-conflict"}>{resolved ? "Resolved" : "Conflict"}</span>
      <button type="button" class="opener" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name="next" />
        <bdi class="file">{path}</bdi> <bdi>{text}.</bdi> <b>{stateOf(conflict)}.</b>
      </button>
      <span class="commands">
        {commands.map((command) => (
          <Command key={command} text={command} />
        ))}
      </span>
      {isOpen && <BothSides conflict={conflict} />}
    </li>
  );
}
