import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { maskSecrets } from "../../src/text/secrets";

/** Built here, so that no scanner takes this file for a leak. */
const fake = (length: number) => "FAKE0".repeat(length).slice(0, length);
const edge = (word: string) => `-----${word} RSA PRIVATE KEY-----`;

const SECRETS = [
  ...["sk-ant-api03-", "sk-proj-", "sk-", "sk_live_", "ghp_", "github_pat_", "glpat-", "xoxb-", "hf_"].map((prefix) => [
    `Use ${prefix}${fake(40)}.`,
    "Use REDACTED.",
  ]),
  [`AKIA${fake(16)} AIza${fake(35)}`, "REDACTED REDACTED"],
  [`eyJ${fake(20)}.eyJ${fake(20)}.${fake(20)}`, "REDACTED"],
  [`-H "Authorization: Bearer ${fake(30)}"`, '-H "Authorization: Bearer REDACTED"'],
  [`Authorization: Basic ${fake(22)}==`, "Authorization: Basic REDACTED"],
  [`${edge("BEGIN")}\n${fake(64)}\n${fake(6)}==\n${edge("END")}`, `${edge("BEGIN")}\nREDACTED\n${edge("END")}`],
  [`"${edge("BEGIN")}\\n${fake(64)}\\n${fake(64)}\\n"`, `"${edge("BEGIN")}\\nREDACTED\\n"`],
  [`${edge("BEGIN")}\n${fake(64)}\n\nIs it right?`, `${edge("BEGIN")}\nREDACTED\n\nIs it right?`],
  ["DB_PASSWORD=FAKE-password-0000\nPORT=1", "DB_PASSWORD=REDACTED\nPORT=1"],
  ["PGPASSWORD=swordfish psql", "PGPASSWORD=REDACTED psql"],
  ["postgres://demo:FAKE-p@ss@db.example.com:5433/a", "postgres://demo:REDACTED@db.example.com:5433/a"],
  ['{"password": "swordfish", "user": "a"}', '{"password": "REDACTED", "user": "a"}'],
  ["db:\n  password: hunter2\n", "db:\n  password: REDACTED\n"],
  ["Server=a;Password=hunter2;Port=1", "Server=a;Password=REDACTED;Port=1"],
  [`connect(api_key='${fake(20)}')`, "connect(api_key='REDACTED')"],
  [`https://example.com/?access_token=${fake(20)}&a=1`, "https://example.com/?access_token=REDACTED&a=1"],
];

const ORDINARY = [
  "password = input()",
  "token: string",
  "max_tokens=1024",
  "password: Optional[str] = None",
  'api_key = os.environ["KEY_1"]',
  "const secret = process.env.SECRET_1;",
  "connect(password=password1)",
  "if (password === other1) return",
  "PASSWORD=${DB_PASSWORD}",
  "API_KEY=your-api-key-goes-here-123",
  'input("Password: ") + other("a")',
  'errors = { password: "Must be longer" }',
  'pad_token = "<|endoftext|>"',
  "The secret: patience. A Bearer token is sent.",
  "PWD=/home/someone",
  "postgres://user:password@localhost:5432/a and https://example.com:8080/@someone",
  "pip install scikit-learn task-management-for-busy-people-everywhere",
];

describe("maskSecrets", () => {
  it.each(SECRETS)("masks %j", (text, masked) => expect(maskSecrets(text)).toBe(masked));

  it.each(ORDINARY)("leaves %j alone", (text) => expect(maskSecrets(text)).toBe(text));

  it("changes nothing the second time", async () => {
    const lines = fc.array(fc.constantFrom(...SECRETS.map(([text]) => text), ...ORDINARY));
    const property = fc.property(lines, fc.constantFrom(" ", "\n", "", ","), (parts, between) => {
      const masked = maskSecrets(parts.join(between));
      expect(maskSecrets(masked)).toBe(masked);
    });
    await fc.assert(property, { numRuns: 1000 });
  });
});
