import { once } from "node:events";
import { rmSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startDashboard } from "../support/dashboard.ts";
import { sharedBrowser, submit, textOf, tipOf } from "./browser.ts";
import { largeStore } from "./large-store.ts";
import { PATIENCE, serving } from "./serving.ts";

const open = sharedBrowser();

test("an empty project says how to begin, and a share from the CLI appears live", async (context) => {
  const { url, khala, token } = await serving();
  const page = await open(context, url);
  await textOf(page, "main").toContain("/khala auth");
  expect(page.url()).not.toContain(token);

  khala("join", "auth", "Add the login page");
  khala("join", "db");
  khala("share", "Amounts are cents", "Divide by 100.", "--path", "README.md", "--as", "auth");
  await textOf(page, ".card").toMatch(
    /Amounts are cents.*(just now|ago).*Divide by 100.*auth.*main.*README.md.*Waiting for db/,
  );
  await textOf(page, ".label").toMatch(/auth.*cli.*main.*active.*Add the login page\ndb.*1 unread/);
  khala("news", "--as", "db");
  await textOf(page, ".card").toContain("Received by db");

  await page.reload();
  await tipOf(page, "insight: Amounts are cents").toContain("Amounts are cents");
});

test("an announcement, its replacement and a retraction reach a session's news", async (context) => {
  const { url, khala } = await serving();
  khala("join", "auth");
  const page = await open(context, url);

  await page.getByRole("button", { name: "Announce" }).click();
  await page.getByLabel("Title").fill("x".repeat(101));
  await page.getByLabel("Details").fill("로컬 DB를 쓰세요.");
  await submit(page, "Announce");
  await textOf(page, "dialog [role=alert]").toContain("the limit is 100");
  await page.getByLabel("Title").fill("Staging is down");
  await page.getByLabel("Paths").fill("README.md, db/");
  await submit(page, "Announce");
  await textOf(page, ".card h3").toBe("Staging is down");
  const [first] = khala("news", "--as", "auth").insights;
  expect(first).toMatchObject({ session: "me", title: "Staging is down", body: "로컬 DB를 쓰세요." });

  await page.getByRole("button", { name: "Replace", exact: true }).click();
  await page.getByLabel("Title").fill("Staging is slow");
  await submit(page, "Replace");
  await textOf(page, ".card").toMatch(/^Staging is slow.*Replaces Staging is down.*$/);
  expect(khala("news", "--as", "auth").insights).toMatchObject([{ replaces: [first.id], paths: first.paths }]);

  await page.getByRole("button", { name: "Retract", exact: true }).click();
  await page.getByLabel("Reason").fill("It is fine now.");
  await submit(page, "Retract");
  await textOf(page, ".card").toBe("");
  expect(khala("news", "--as", "auth").text).toMatch(/no longer holds[\s\S]*It is fine now/);
  await page.getByRole("button", { name: "All", exact: true }).click();
  await textOf(page, ".card").toMatch(/Retracted by me: It is fine now.*\n.*Replaced by Staging is slow/);
});

test("search, filter and announce by keyboard alone", async (context) => {
  const { url, khala } = await serving();
  khala("share", "Refresh tokens rotate", "Store the new one.", "--as", "auth");
  khala("share", "Migrations are slow", "Use the snapshot.", "--as", "db");
  const page = await open(context, url);
  await textOf(page, ".card h3").toBe("Migrations are slow\nRefresh tokens rotate");

  await page.keyboard.press("/");
  await page.keyboard.type("token rotation");
  await textOf(page, ".card h3").toBe("Refresh tokens rotate");
  await page.keyboard.press("Escape");
  await textOf(page, ".card h3").toContain("Migrations");
  for (const key of "jjk") await page.keyboard.press(key);
  await textOf(page, ".card:focus h3").toBe("Migrations are slow");

  await page.locator(".label", { hasText: "auth" }).press("Enter");
  await textOf(page, ".card h3").toBe("Refresh tokens rotate");
  await textOf(page, ".activity li .name").toBe("auth");
  await page.keyboard.press("Escape");

  await page.keyboard.press("a");
  await page.locator("#title:focus").waitFor();
  await page.keyboard.type("Freeze at five");
  await page.keyboard.press("Tab");
  await page.keyboard.type("Land by then.");
  await page.keyboard.press("Control+Enter");
  await textOf(page, ".card h3").toBe("Freeze at five\nMigrations are slow\nRefresh tokens rotate");
});

test("the files panel marks changes, claims and a conflict's lines, until it is resolved", async (context) => {
  const file = process.platform === "win32" ? "src/user.ts" : "src/<u>user.ts";
  const { url, box, root } = await serving({ [file]: "a\nb\nc\nd\n" });
  const [auth, db] = ["auth", "db"].map((name) => box.worktree(root, name));
  box.json(auth, "join", "auth");
  box.json(db, "join", "db");
  const page = await open(context, url);
  await textOf(page, ".files").toContain("No live session has changed");

  box.json(db, "claim", "db/*.sql", "--reason", "<u>Renumbering", "--as", "db");
  box.write(auth, { [file]: "a\nB\nC\nd\n", "db/1.sql": "" });
  box.write(db, { [file]: "a\nx\nc\nd\n" });
  const rows = [`${file}auth at lines 2-3 · db at line 2`, "db/*.sql<u>Renumbering · ends in 1 hour", "db/1.sql"];
  await textOf(page, "tbody th").toBe(rows.join("\n"));
  const cells = await page
    .locator("tbody td li")
    .evaluateAll((all) => all.map((who) => `${who.textContent} ${who.firstElementChild?.ariaLabel}`));
  expect(cells).toEqual(["auth conflict", "db conflict", "db claimed", "auth changed", "db claimed"]);
  await expect.poll(() => page.locator(".mark .conflict").count(), PATIENCE).toBe(2);
  await expect.poll(() => page.title(), PATIENCE).toBe("(1) project · Khala");

  box.git(db, "checkout", "--", ".");
  await expect.poll(() => page.title(), PATIENCE).toBe("project · Khala");
  await textOf(page, ".clash").toBe("");
});

test("code in a task, a claim and a fenced block shows without its backticks", async (context) => {
  const { url, khala } = await serving();
  khala("join", "auth", "Fix `login()`");
  khala("claim", "db", "--reason", "New `ids`", "--as", "auth");
  khala("share", "Tests", "Run:\n```sh\nnpm test\n```", "--as", "auth");
  const page = await open(context, url);
  await textOf(page, ".task code, .card p code, tbody small code").toBe("login()\nnpm test\nids");
  expect(await page.locator("main").innerText()).not.toContain("`");
});

test("markup in every field stays text", async (context) => {
  const { url, khala, box, root } = await serving();
  const markup = (field: string) => `<img/src=x/onerror=alert(1)><u>${field}`;
  const meta = { id: "aaaaaaaa", branch: markup("branch"), paths: [markup("path")], machine: markup("machine") };
  const comment = JSON.stringify(meta).replaceAll(">", "\\u003e");
  box.write(root, {
    ".khala/insights.md": `### [10:00] a<u>writer — ${markup("title")}\n\n${markup("body")} \`${markup("code")}\` \u202eflip\n\n<!-- khala ${comment} -->\n\n---\n`,
    ".khala/stream.jsonl": `${JSON.stringify({ t: new Date().toISOString(), s: markup("name"), m: markup("message") })}\n`,
  });
  box.git(root, "checkout", "-q", "-b", "<u>checkout");
  khala("join", "auth", markup("task"));
  khala("retract", "aaaaaaaa", markup("reason"), "--as", "auth");

  const page = await open(context, url);
  await page.getByRole("button", { name: "All", exact: true }).click();
  await tipOf(page, `message: ${markup("message")}`).toContain(markup("message"));
  const fields = ["title", "body", "code", "branch", "path", "machine", "name", "message", "task", "reason"];
  for (const text of [...fields.map(markup), "<u>writer", "<u>checkout", "\\u{202e}flip"]) {
    await textOf(page, "main").toContain(text);
  }
  expect(await page.locator("main img, u").count()).toBe(0);
});

test("it reconnects by itself, catches up, and outlives the store", async (context) => {
  const { port, token, khala, root } = await serving();
  const sockets: Socket[] = [];
  let isUp = true;
  const tunnel = createServer((near) => {
    if (!isUp) return near.destroy();
    const far = connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  });
  await once(tunnel.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void tunnel.close());
  const page = await open(context, `http://127.0.0.1:${(tunnel.address() as AddressInfo).port}/#token=${token}`);
  await textOf(page, "output").toBe("Live");

  isUp = false;
  for (const socket of sockets) socket.destroy();
  await textOf(page, "output").toBe("Reconnecting");
  khala("share", "While away", "Missed.", "--as", "db");
  isUp = true;
  await textOf(page, ".card h3").toBe("While away");
  await textOf(page, "output").toBe("Live");

  rmSync(join(root, ".khala"), { recursive: true });
  await textOf(page, ".card h3").toBe("");
  khala("share", "Afresh", "New files.", "--as", "db");
  await textOf(page, ".card h3").toContain("Afresh");
});

test("after a restart it asks for the new link, and takes it", async (context) => {
  const { url, port, stop, box, root } = await serving();
  const page = await open(context, url);
  await textOf(page, "output").toBe("Live");
  await page.getByRole("button", { name: "Announce" }).click();
  await page.getByLabel("Title").fill("Half a thought");
  await stop();
  const again = await startDashboard(box, root, ["--port", `${port}`, "--no-open"]);
  onTestFinished(again.stop);
  await textOf(page, "main h2").toBe("This page needs a fresh link");
  expect(await page.getByLabel("Title").inputValue()).toBe("Half a thought");
  await page.goto(again.url);
  await textOf(page, "output").toBe("Live");
});

test("a large store is paged, fits a narrow window, and comes in light and dark", async (context) => {
  const { url, box, root, khala } = await serving();
  box.write(root, largeStore(10_000, 100_000));
  khala("join", "n".repeat(40), "t".repeat(150));
  khala("share", "w".repeat(100), "w".repeat(600), "--as", "n".repeat(40));
  const page = await open(context, url, { viewport: { width: 360, height: 700 }, colorScheme: "dark" });
  await textOf(page, ".pager").toBe("1–30 of 10,001\n1–50 of 100,002");
  expect(await page.locator("*").count()).toBeLessThan(3000);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);

  await page.locator(".insights").getByRole("button", { name: "Next page" }).click();
  await textOf(page, ".card h3").toMatch(/^Finding 9970\n/);
  await page.getByRole("searchbox").fill("topic77x");
  await textOf(page, ".card h3").toMatch(/^Finding 77\b/);

  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const dark = await background();
  await page.getByRole("button", { name: "Switch between light and dark" }).click();
  await page.reload();
  expect([dark, await background()]).toEqual(["rgb(12, 14, 22)", "rgb(244, 245, 249)"]);
});
