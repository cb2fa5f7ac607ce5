/** A name or an IPv4 address, perhaps with a port. A browser's policy can name no other, and takes `*` for any. */
export const isPlainHost = (host: string): boolean => /^[a-z\d-]+(\.[a-z\d-]+)*\.?(:\d+)?$/i.test(host);
