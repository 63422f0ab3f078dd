/** The small project that the demo's sessions work on. */
export const SHOP = {
  "package.json": `{
  "name": "storefront",
  "dependencies": {
    "hono": "4",
    "kysely": "0.28"
  },
  "scripts": {
    "test": "vitest"
  }
}
`,
  "src/models/user.ts": `import type { Generated } from "kysely";

export interface User {
  id: Generated<number>;
  email: string;
  name: string;
  passwordHash: string;
  createdAt: Date;
}
`,
  "src/auth/login.ts": 'export const methods = ["password"];\n',
  "db/migrations/0041-orders.sql": "create table orders (id integer primary key);\n",
  "db/seed.ts": "export const users = [];\n",
};
