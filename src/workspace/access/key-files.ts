const KEY_FILE =
  /^(\.env.*|.*\.(env|pem|key|p12|pfx|ppk|jks|keystore|kdbx)|id_(rsa|dsa|ecdsa|ed25519)(?!.*\.(pub|md)$).*|[._]netrc|\.(npmrc|pypirc|pgpass|htpasswd|git-credentials)|\.?credentials(\.json)?)$/i;
const KEY_FOLDER = /(^|[/\\])\.(ssh|gnupg|aws|kube)([/\\]|$)|[/\\]\.(codex|pi[/\\]agent)[/\\]auth\.json$/i;

/** Files that by their name hold secrets. Nobody reads them through us, not even the person (A2). */
export function isKeyFile(path: string): boolean {
  // Windows ignores trailing dots and spaces, and reads `name::$DATA` as the file itself.
  const name = (path.split(/[/\\]/).at(-1) ?? "").replace(/(::\$DATA|[. ]+)$/i, "");
  return KEY_FILE.test(name) || KEY_FOLDER.test(path);
}
