/** Plain letters, so that it means nothing to Markdown, JSON, YAML, a shell or a URL. */
const MASK = "REDACTED";

/** Credentials that their issuers made recognisable. */
const TOKEN_SHAPES = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/, // Anthropic, OpenAI, OpenRouter
  /sk-[A-Za-z0-9]{20,}/,
  /[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}/, // Stripe
  /gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/, // AWS
  /AIza[\w-]{35}|ya29\.[\w-]{30,}|GOCSPX-[\w-]{20,}/, // Google
  /xox[abeprs]-[\w-]{16,}|xapp-\d-[\w-]{16,}/, // Slack
  /(?:hf|npm|gsk|r8|shpat|dop_v1|sbp|ntn|lin_api)_[A-Za-z0-9]{30,}/,
  /(?:xai|pplx)-[A-Za-z0-9]{40,}|pypi-AgE[\w-]{40,}/,
  /SG\.[\w-]{20,24}\.[\w-]{39,}/, // SendGrid
  /\d{8,10}:AA[\w-]{33}/, // Telegram
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*/, // JSON Web Token
];

/** In each pattern, the first group is what stands before the secret and stays. */
const SECRETS = [
  // The body is taken line by line, since a paste may stop short of the END line, or be one JSON string.
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:[\s>]|\\[rn]){0,40})(?:(?:[\s>]|\\[rn]){0,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,80})){1,400}(?:(?:(?:[\s>]|\\[rn]){1,40}[A-Za-z0-9+/=]{1,15}){1,2}(?=(?:[\s>]|\\[rn]){0,40}-----END))?/g,
  new RegExp(String.raw`(^|[^\w-]|\\n)(?:${TOKEN_SHAPES.map((shape) => shape.source).join("|")})`, "g"),
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{24,}/g,
  /(\bBearer +)(?!REDACTED)(?=[\w.~+/-]{0,200}\d)[\w.~+/-]{16,}=*/gi,
  /(\bAuthorization["']?: *["']?(?:Basic|Token) +)(?!REDACTED|[A-Z_]+\b)[\w+/-]{12,}=*/g,
  /(:\/\/[^\s:/@]{0,100}:)(?![$<{[%*]|(?:password|pass|pwd|PASSWORD)@)[^\s/"'`]{1,200}(?=@[\w[])/g,
];

/** A name that ends in a word for a credential, what assigns to it, and a quoted or bare value. */
const ASSIGNMENT =
  /(pass(?:word|wd|phrase)|[_.]pass|pwd|secret|token|(?:api|access|secret|private|account|signing|encryption)[_-]?key)((?:\\?["']|\*\*)?[ \t]{0,20}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,20})(?:(\\?["'`])([^\s"'`][^\n"'`]{0,500}?)\3|([^\s"'`=][^\s"'`,;&]{0,500}))/gi;

/** Stands for a secret and is not one: a variable, a template, a path, a hint to the reader. */
const PLACEHOLDER =
  /^(?:[<{[(*%…]|\$[{(]|\$[A-Za-z_]+$|\.{1,3}(?:\/|$)|~?\/[a-z]+\/|\w+:\/\/|x{3,}|your|REDACTED|(?:true|false|null|none|password|secret|token|string)$)/i;

/** A call, an index, a generic type or a dotted name. */
const EXPRESSION = /^[A-Za-z_][\w.:?!-]*[([<]|^[A-Za-z_]\w*(?:[?!]?\.[A-Za-z_]\w*)+\W*$/;

interface Assignment {
  name: string;
  operator: string;
  value: string;
  isQuoted: boolean;
}

function isSecret({ name, operator, value, isQuoted }: Assignment): boolean {
  if (PLACEHOLDER.test(value) || (!isQuoted && EXPRESSION.test(value))) return false;
  const hasDigit = /\d/.test(value);
  // "Token" and "key" have many other meanings, so their values must look generated.
  if (/token|key/i.test(name)) return /^[!-~]{12,}$/.test(value) && (hasDigit || /^[A-Za-z+/]{32,}=*$/.test(value));
  if (isQuoted) return /phrase/i.test(name) || !value.includes(" ");
  const isEnvironment = operator === "=" && name === name.toUpperCase();
  const isName = /^[a-z]+(?:_[a-z]+)*_?\d\W*$/.test(value) && /pass|pw|secret/.test(value);
  return isEnvironment || (/^[!-~]{4,}$/.test(value) && (hasDigit || /\w[!@#$%^*]+\w/.test(value)) && !isName);
}

function maskAssignment(all: string, name: string, operator: string, quote = "", quoted?: string, bare = ""): string {
  const value = quoted ?? bare;
  if (!isSecret({ name, operator, value, isQuoted: quoted !== undefined })) return all;
  const closing = quote || (/[.)}\]]{1,3}$/.exec(value)?.[0] ?? "");
  return name + operator + quote + MASK + closing;
}

/** The text with well-known shapes of credentials replaced. Code and prose that only speak of them stay. */
export function maskSecrets(text: string): string {
  return SECRETS.reduce((masked, pattern) => masked.replace(pattern, `$1${MASK}`), text).replace(
    ASSIGNMENT,
    maskAssignment,
  );
}
