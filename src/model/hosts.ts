/** A name or an IPv4 address, perhaps with a port. A browser's policy can name no other, and takes `*` for any. */
export const isPlainHost = (host: string): boolean => /^[a-z\d-]+(\.[a-z\d-]+)*\.?(:\d+)?$/i.test(host);

/** With and without TLS, as a policy names them. */
export const originsOf = (hosts: string[], scheme: string): string[] =>
  hosts.flatMap((host) => [`${scheme}://${host}`, `${scheme}s://${host}`]);

const portOf = (host: string) => URL.parse(`http://${host}`)?.port;

/** Any name may lead to this machine, so a host with the daemon's port is taken for the daemon. */
export const sharesPort = (host: string, daemon: string): boolean => !!portOf(host) && portOf(host) === portOf(daemon);
