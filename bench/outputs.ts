// What a shell command prints. No insight is about the error.

export const FAILED_TESTS = `FAIL test/ledger.test.ts > settles a batch
TypeError: Cannot read properties of undefined (reading 'settledAt')
    at settle (src/ledger.ts:41:9)
Tests  1 failed | 11 passed (12)`;
export const PASSED_TESTS = `${"✓ test/ledger.test.ts > settles a batch (3 ms)\n".repeat(200)}Tests  200 passed (200)`;
