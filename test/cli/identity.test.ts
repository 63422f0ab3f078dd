import { userInfo } from "node:os";
import { expect, onTestFinished, test, vi } from "vitest";
import { loginName } from "../../src/cli/identity.ts";

// Only root could really run under a user id that has no name.
vi.mock("node:os", { spy: true });

test("a user id that has no name, as in a container, writes as user", () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  for (const name of ["LOGNAME", "USER"]) vi.stubEnv(name, undefined);
  vi.mocked(userInfo).mockImplementation(() => {
    throw new Error("uv_os_get_passwd returned ENOENT");
  });
  expect(loginName()).toBe("user");
});
