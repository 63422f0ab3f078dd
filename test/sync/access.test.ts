import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { nkeys } from "@nats-io/transport-node";
import { expect, test } from "vitest";
import { decodeInvite } from "../../src/sync/invite.ts";
import { requireProgram } from "../support/fixture.ts";
import { expectEachOnce, newTeam } from "./fixture.ts";

function expectRefusal(machine, args, message) {
  const { status, stderr } = machine.khala("sync", ...args);
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
  expect(machine.status()).toEqual({ enabled: false });
  return stderr;
}

async function expectToWork(team, a, initArgs, joinArgs = []) {
  const labels = a.write("a", 3);
  const { invite } = a.json("sync", "init", ...initArgs);
  const b = team.machine();
  b.json("sync", "join", invite, ...joinArgs);
  await expectEachOnce([a, b], labels);
  return invite;
}

/** An authority, and the `tls` settings of a server whose certificate lists one name. */
function certificates(context, team, name) {
  const openssl = requireProgram(context, "openssl");
  const dir = team.box.folder("certificates");
  const issue = (file, ...args) => {
    const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", `${file}.key`];
    execFileSync(openssl, ["req", "-x509", ...key, "-subj", `/CN=${file}`, "-out", `${file}.pem`, ...args], {
      cwd: dir,
      stdio: "pipe",
    });
    return [join(dir, `${file}.pem`), join(dir, `${file}.key`)];
  };
  const [ca] = issue("ca");
  const signed = ["-CA", "ca.pem", "-CAkey", "ca.key"];
  const server = issue("server", ...signed, "-addext", `subjectAltName=${name}`);
  const [caFile, cert, key] = [ca, ...server].map((path) => JSON.stringify(path));
  return {
    ca,
    client: issue("client", ...signed),
    tls: `ca_file: ${caFile}, cert_file: ${cert}, key_file: ${key}, timeout: 10`,
  };
}

test("a token works from the address or the option, travels in the invite and is never shown", async (context) => {
  const team = newTeam(context);
  const { url } = await team.server('authorization { token: "opensesame", timeout: 10 }');
  const a = team.machine();
  expectRefusal(a, ["init", url], /Authorization Violation.*--token/);
  expect(expectRefusal(a, ["init", url.replace("//", "//guess@")], /Authorization/)).not.toContain("guess");
  await expectToWork(team, a, [url.replace("//", "//opensesame@")]);
  await expectToWork(team, team.machine(), [url, "--token", "opensesame"]);
  expect(a.khala("sync", "status").stdout + JSON.stringify(a.status())).not.toContain("opensesame");
});

test("a user and password work with only the documented permissions", async (context) => {
  const team = newTeam(context);
  const permissions = '{ publish: ["khala.>", "$JS.API.>"], subscribe: ["khala.>", "_INBOX.>"] }';
  const users = `{ user: me, password: pw, permissions: ${permissions} }, { user: guest, password: pw, permissions: { publish: "x" } }`;
  const { url } = await team.server(`authorization { users: [${users}], timeout: 10 }`);
  const a = team.machine();
  expectRefusal(a, ["init", url.replace("//", "//guest:pw@")], /Permissions Violation.*This user needs/);
  await expectToWork(team, a, [url.replace("//", "//me:pw@")]);
});

test("TLS checks the authority and the address, and the invite carries the authority", async (context) => {
  const team = newTeam(context);
  const { ca, tls } = certificates(context, team, "IP:127.0.0.1");
  const { url, port } = await team.server(`tls { ${tls} }`);
  const a = team.machine();
  expectRefusal(a, ["init", url], /certificate.*--ca/);
  expectRefusal(a, ["init", `tls://localhost:${port}`, "--ca", ca], /name that the server's certificate lists/);
  const invite = await expectToWork(team, a, [url, "--ca", ca]);

  const plain = await team.server();
  expectRefusal(team.machine(), ["join", invite, "--server", plain.url], /does not support 'tls'/);
});

test("a client certificate works, and stays out of the invite", async (context) => {
  const team = newTeam(context);
  const { ca, client, tls } = certificates(context, team, "DNS:localhost");
  const { port } = await team.server(`tls { ${tls}, verify: true }`);
  const [a, own] = [team.machine(), ["--cert", client[0], "--cert-key", client[1]]];
  const invite = await expectToWork(team, a, [`tls://localhost:${port}`, "--ca", ca, ...own], own);
  expect(JSON.stringify(decodeInvite(invite))).not.toContain("client.");
  expectRefusal(team.machine(), ["join", invite], /Cannot connect/);
});

test("a credentials file works against a server that trusts an operator", async (context) => {
  const jwt = (issuer, subject, nats) => {
    const encode = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
    const claims = { iat: 1, iss: issuer.getPublicKey(), sub: subject.getPublicKey(), nats: { ...nats, version: 2 } };
    const signed = `${encode({ typ: "JWT", alg: "ed25519-nkey" })}.${encode(claims)}`;
    return `${signed}.${Buffer.from(issuer.sign(Buffer.from(signed))).toString("base64url")}`;
  };
  const [operator, system, account, user] = ["Operator", "Account", "Account", "User"].map((kind) =>
    nkeys[`create${kind}`](),
  );
  const unlimited = { subs: -1, data: -1, payload: -1 };
  const limits = {
    ...unlimited,
    conn: -1,
    wildcards: true,
    disk_storage: -1,
    mem_storage: -1,
    streams: -1,
    consumer: -1,
  };
  const team = newTeam(context);
  const { url } = await team.server(`
    operator: "${jwt(operator, operator, { type: "operator" })}"
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload {
      ${system.getPublicKey()}: "${jwt(operator, system, { type: "account" })}"
      ${account.getPublicKey()}: "${jwt(operator, account, { type: "account", limits })}"
    }`);
  const creds = join(team.box.dir, "me.creds");
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
  const seed = Buffer.from(user.getSeed()).toString();
  writeFileSync(
    creds,
    block("NATS USER JWT", jwt(account, user, { type: "user", ...unlimited })) + block("USER NKEY SEED", seed),
  );

  const a = team.machine();
  const invite = await expectToWork(team, a, [url, "--creds", creds], ["--creds", creds]);
  expectRefusal(team.machine(), ["join", invite], /Authorization Violation.*--creds/);
  expect(readFileSync(a.status().keyFile, "utf8")).not.toContain(seed);
  expect(a.khala("sync", "join", invite).status).toBe(0);
});

test("a server that is down, silent or without JetStream gets a clear error and changes nothing", async (context) => {
  const team = newTeam(context);
  const a = team.machine();
  expectRefusal(a, ["init", (await team.server("", { jetstream: false })).url], /nats-server -js/);
  const server = await team.server();
  expectRefusal(a, ["init", server.url, "--replicas", "3"], /--replicas can be no more than/);
  expectRefusal(a, ["init", server.url, "--creds", "missing.creds"], /Cannot read missing.creds/);
  expectRefusal(a, ["init", server.url, "--machine", "a@b"], /cannot name a machine/);
  server.process.kill("SIGSTOP");
  expectRefusal(a, ["init", server.url], /Cannot connect to .*timeout/);
  await server.kill();
  expectRefusal(a, ["init", server.url], /Cannot connect to .*refused/);
  expectRefusal(a, ["run"], /Sync is off/);
  expect(existsSync(a.path(""))).toBe(false);
});

test("init with another address keeps the key and fills the new server", async (context) => {
  const team = newTeam(context);
  const { a, b, invite } = team.pair((await team.server()).url);
  const labels = a.write("a", 3);
  const { url } = await team.server();
  a.json("sync", "init", url);
  b.json("sync", "join", invite, "--server", url);
  await expectEachOnce([a, b], labels);
  expect(decodeInvite(b.json("sync", "invite").invite).server).toEqual(
    decodeInvite(a.json("sync", "invite").invite).server,
  );
});

test("a server that wants the TLS handshake first is reached, and later also when it no longer does", async (context) => {
  const team = newTeam(context, "nats-server-recent");
  const { ca, tls } = certificates(context, team, "IP:127.0.0.1");
  const server = await team.server(`tls { ${tls}, handshake_first: true }`);
  const a = team.machine();
  expectRefusal(a, ["init", server.url.replace("nats:", "tls:")], /certificate.*--ca/);
  const invite = await expectToWork(team, a, [server.url, "--ca", ca]);
  expect(decodeInvite(invite).server).toMatchObject({ tls: true, tlsFirst: true });

  const usual = await team.server(`tls { ${tls} }`);
  team.machine().json("sync", "join", invite, "--server", usual.url);
  expectRefusal(team.machine(), ["join", invite, "--server", (await team.server()).url], /does not support 'tls'/);
});
