import { orNothing } from "../../../model/errors.ts";

/** What sockets and libraries say, which tells a person nothing. */
const PLAIN_WORDS: [RegExp, string][] = [
  [/ENOTFOUND|EAI_AGAIN|getaddrinfo/, "The server's name was not found."],
  [/ECONNREFUSED/, "Nothing is listening at that address."],
  [/CERT_|_CERT|self.signed certificate/, "The server's certificate is not trusted."],
  [/ETIMEDOUT|TIMEOUT\b|aborted due to timeout/, "The connection timed out."],
  [/ECONNRESET|EPIPE|UND_ERR|other side closed|^terminated|^Stream ended without/, "The connection broke off."],
  [/^Connection error|fetch failed|E(HOST|NET)UNREACH/, "The connection failed."],
];

const NEXT_STEPS: [RegExp, string][] = [
  [
    /\b402\b|quota|billing|credit|insufficient|usage limit/i,
    "Check your plan or credit with the provider, or pick another model.",
  ],
  [
    /\b40[13]\b|unauthori[sz]ed|api.?key|authenticat|invalid_grant|sign.?in|\/login/i,
    "The provider did not accept the key or sign-in. Edit the connection under Models.",
  ],
  [/\b429\b|rate.?limit|too many requests/i, "The provider is limiting requests. Wait a minute, then send again."],
  [
    /context.{0,20}(length|window|size|overflow)|too (long|large)|maximum.{0,20}tokens/i,
    "This is more than the model can hold. Attach less, run /compact, start a new chat, or pick a larger model.",
  ],
  [/support.{0,20}(tool|function)|tool.{0,30}not supported/i, "This model cannot call tools. Pick one that can."],
  [
    /\b404\b|not.found|does not exist/i,
    "Check the model's name, and that the URL ends where the API starts, often in /v1.",
  ],
  [
    /connection error|fetch failed|ECONN|ENOTFOUND|EAI_AGAIN|timed? ?out|UND_ERR|terminated|aborted|stream ended/i,
    "The provider could not be reached. Check that it is running, its URL, and your network or proxy.",
  ],
  [
    /\b5\d\d\b|overloaded|unavailable/i,
    "The provider has a fault of its own. Try again shortly, or pick another model.",
  ],
];

function messageIn(json: string): string {
  const body = orNothing(() => JSON.parse(json));
  return [body?.error?.message, body?.message, body?.error].find((words) => typeof words === "string") ?? json;
}

/** A proxy or a portal answers with a whole page, of which only the title is worth showing. */
function titleOf(html: string): string {
  const title = /<(?:title|h1)[^>]*>([^<]+)/i.exec(html)?.[1]?.trim();
  return `The server sent a web page${title ? `, “${title}”` : ""}`;
}

/** The provider's own words, then what to do. */
export function explainProviderError(said: string): string {
  // The body of a web page may hold any word or number.
  const telling = said.replace(/<(!doctype|html)\b.*/is, titleOf);
  const nextStep = NEXT_STEPS.find(([sign]) => sign.test(telling))?.[1];
  const plain = /^\d{3}\b/.test(said) ? undefined : PLAIN_WORDS.find(([sign]) => sign.test(said))?.[1];
  const words = (plain ?? said)
    .replace(/<(!doctype|html|head|body|h1|title)\b.*/is, titleOf)
    .replace(/\{.*\}/s, messageIn)
    .trim()
    .slice(0, 600);
  return `${words}${/[.!?]$/.test(words) ? "" : "."} ${nextStep ?? "Send again, or test the connection under Models."}`;
}

/** Providers quote a bad key back in their errors (A6). Placeholders such as `none` are too short to be secrets. */
export const withoutSecrets = (text: string, secrets: Iterable<string>): string =>
  [...secrets].filter((secret) => secret.length > 4).reduce((rest, secret) => rest.replaceAll(secret, "[key]"), text);
