import type { Actor, Stage } from "./stage.ts";

type Cast = Record<"auth" | "db" | "owner", Actor>;

/** Two sessions, each in a worktree of its own. Every command is really run, and the output is its own. */
export async function play(stage: Stage): Promise<Cast> {
  const [auth, db] = [stage.actor("auth", "passkeys"), stage.actor("db", "user-profiles")];
  const owner = stage.actor("owner");

  await stage.scene("Two sessions join", "In an agent you would type /khala auth. Here the CLI plays the agent.");
  await auth.run(["join", "auth", "Add sign-in with passkeys"], { show: "notice" });
  await db.run(["join", "db", "Move profiles to their own table"], { show: "notice" });

  await stage.scene("One learns something, and the other hears of it", "An agent gets this news before its next step.");
  await auth.share("Passkeys fail on 127.0.0.1", "WebAuthn wants a host name. Open the dev server as localhost.");
  await db.run(["log", "Tests pass on a fresh database"]);
  const slow = await db.share("Seeding takes four minutes", "Restore db/snapshot.sql instead of running db/seed.ts.");
  await auth.run(["news"]);
  await auth.run(["news"], { note: "Each insight comes once. Without news, nothing is added." });

  await stage.scene("It turns out to be wrong", "Whoever was told the old insight is told the correction.");
  await auth.run(["log", "Registration works in the browser"]);
  await db.share(
    "Seeding is fast with one transaction",
    "The snapshot is stale. `npm run seed -- --batch` takes six seconds.",
    ["--replaces", slow, "--path", "db/seed.ts"],
  );
  await auth.run(["news"]);

  await stage.scene("One claims a folder", "Another agent's first edit there is stopped once, with the reason.");
  await db.run(["claim", "db/migrations", "--reason", "Renumbering the migrations"]);
  await auth.run(["claim", "db/migrations/0042-passkeys.sql"], { fails: true });

  await stage.scene("They head for a merge conflict", "Nothing is committed yet. Git compares the two worktrees.");
  await auth.edit("src/auth/login.ts", '"password"', '"password", "passkey"');
  await auth.edit("package.json", '"hono"', '"@simplewebauthn/server": "13",\n    "hono"');
  await auth.edit(
    "src/models/user.ts",
    "passwordHash: string;",
    "passwordHash: string | null;\n  passkeys: Passkey[];",
  );
  await db.edit("package.json", '"vitest"', '"vitest",\n    "seed": "tsx db/seed.ts"');
  await db.edit("src/models/user.ts", "name: string;", "profileId: number;");
  await db.run(["overlaps"]);
  await db.run(["news"]);
  await auth.share(
    "A user may have no password",
    "Passkey-only accounts leave `passwordHash` null. Check before comparing.",
    ["--path", "src/models/user.ts"],
  );

  await stage.scene("You see it all, and tell everyone once", "A bare khala shows the status.");
  await owner.share("Merge user-profiles first", "It changes the users table. Passkeys go in afterwards.");
  await auth.run(["news"], { show: "notice" });
  await owner.run([]);
  return { auth, db, owner };
}

/** Goes on from the open conflict, which is where the dashboard's pictures are taken. */
export async function playEnding(stage: Stage, { auth, db, owner }: Cast): Promise<void> {
  await stage.scene("One of them resolves it", "It gets a merged copy to edit and test in. Neither branch changes.");
  await db.run(["resolve"]);
  const both = "  profileId: number;\n  passwordHash: string | null;\n  passkeys: Passkey[];\n";
  await db.edit(".khala-resolve/merged/src/models/user.ts", /<{7}[\s\S]*>{7}.*\n/, both);
  await db.run(["resolve", "--done"]);

  await stage.scene("The branches land", "Where git would stop at the conflict, khala merge applies the resolution.");
  await db.git("commit", "-am", "Profiles");
  await auth.git("commit", "-am", "Passkeys");
  await owner.git("merge", "user-profiles");
  await owner.run(["merge", "passkeys"]);
  await owner.git("commit", "--no-edit");
}
