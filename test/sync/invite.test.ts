import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { decodeInvite, encodeInvite } from "../../src/sync/invite.ts";
import { newKey } from "../../src/sync/keyring.ts";
import { identifyRepository, requireSameRepository } from "../../src/sync/repository.ts";
import { describeServer, parseServer, withAccess } from "../../src/sync/server.ts";
import { sandbox } from "../support/fixture.ts";

describe("an invite", () => {
  const invite = {
    key: newKey(),
    server: parseServer("nats://127.0.0.1"),
    replicas: 1,
    repository: { commits: [], origins: [] },
  };
  const text = encodeInvite({ ...invite, credentials: { creds: "mine.creds" } });

  test("survives line wrapping, and leaves out one user's own files", () => {
    expect(decodeInvite(` ${text.replace(/.{60}/g, "$&\r\n  ")}\n`)).toEqual(invite);
  });

  test("is refused after any cut or changed letter, without being repeated", () => {
    for (let index = 0; index < text.length; index++) {
      const changed = text.slice(0, index) + (text[index] === "a" ? "b" : "a") + text.slice(index + 1);
      for (const damaged of [changed, text.slice(0, index)]) {
        expect(() => decodeInvite(damaged)).toThrow(/^(That is not an invite|The invite \(\d+ characters\) is cut)/);
      }
    }
  });
});

describe("a server address", () => {
  test.each([
    ["nats://localhost", { addresses: ["localhost:4222"], tls: false }],
    ["tls://s%2Fcret@[::1]:5000/", { addresses: ["[::1]:5000"], tls: true, token: "s/cret" }],
    [
      "nats://me:pw@127.0.0.1:1,nats://127.0.0.1:2",
      { addresses: ["127.0.0.1:1", "127.0.0.1:2"], user: "me", pass: "pw" },
    ],
  ])("%s is read, and shown without its login", (url, expected) => {
    expect(parseServer(url)).toMatchObject(expected);
    expect(describeServer(parseServer(url))).not.toContain("@");
  });

  test.each([
    "",
    "localhost:4222",
    "http://hunter2@localhost",
    "nats://hunter2@localhost:99999",
    "nats://a:hunter2/x@localhost",
  ])("%j is refused without showing a password", (url) => {
    expect(() => parseServer(url)).toThrow(/^(?!.*hunter2).*is not a NATS address/);
  });

  test("takes only the certificates from a CA file", () => {
    const box = sandbox();
    const block = (kind) => `-----BEGIN ${kind}-----\nAAAA\n-----END ${kind}-----`;
    box.write(box.dir, { "both.pem": `${block("PRIVATE KEY")}\n${block("CERTIFICATE")}\n` });
    const server = withAccess(parseServer("nats://localhost"), { ca: join(box.dir, "both.pem") });
    expect(server).toMatchObject({ tls: true, ca: block("CERTIFICATE") });
  });
});

describe("the repository check", () => {
  const accepts = async (inviter, joiner) => requireSameRepository(joiner, await identifyRepository(inviter));

  function history() {
    const box = sandbox();
    const origin = box.repo("origin");
    const commit = (root) => box.git(root, "commit", "-q", "--allow-empty", "-m", `Work in ${root}`);
    const clone = (name, ...flags) => {
      box.git(box.dir, "clone", "-q", ...flags, pathToFileURL(origin).href, name);
      return join(box.dir, name);
    };
    commit(origin);
    return { box, origin, commit, clone };
  }

  test("accepts a clone that has diverged and has no remote", async () => {
    const { box, origin, commit, clone } = history();
    const other = clone("other");
    box.git(other, "remote", "remove", "origin");
    commit(other);
    commit(origin);
    await expect(accepts(origin, other)).resolves.toBeUndefined();
    await expect(accepts(other, origin)).resolves.toBeUndefined();
  });

  test("accepts shallow clones that share no commit, however they spell the remote", async () => {
    const { box, origin, commit, clone } = history();
    const early = clone("early", "--depth=1");
    commit(origin);
    const late = clone("late", "--depth=1");
    commit(origin);
    await expect(accepts(origin, late)).resolves.toBeUndefined();
    box.git(early, "remote", "set-url", "origin", "git@example.com:Team/app.git");
    await expect(accepts(early, origin)).resolves.toBeUndefined();
    await expect(accepts(early, late)).rejects.toThrow("git fetch --unshallow");
    for (const url of ["https://me:pw@example.com/team/app/", "ssh://git@example.com:22/team/app.git"]) {
      box.git(late, "remote", "set-url", "origin", url);
      await expect(accepts(early, late)).resolves.toBeUndefined();
    }
  });

  test("refuses an unrelated repository, and a folder without git unless the invite is from one", async () => {
    const { box, origin } = history();
    const unrelated = box.repo("unrelated", { "other.txt": "Other\n" });
    await expect(accepts(origin, unrelated)).rejects.toThrow("another repository");
    await expect(accepts(origin, box.folder("plain"))).rejects.toThrow("another repository");
    await expect(accepts(box.folder("plain"), origin)).rejects.toThrow("another repository");
    await expect(accepts(box.folder("plain"), box.folder("copy"))).resolves.toBeUndefined();
  });
});
