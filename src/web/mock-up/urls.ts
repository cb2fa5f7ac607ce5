/** An address with no scheme and no host, which names a file. */
export const isLocal = (url: string): boolean =>
  !/^\s*(#|$)/.test(url) && ["a.invalid", "b.invalid"].every((host) => URL.parse(url, `http://${host}`)?.host === host);

/** Stands for a file that is not given. It fails to load, and asks nobody. */
export const NOTHING = "data:,";

/** It holds no quote, bracket or space, so it can stand anywhere. */
export const textUrl = (type: string, text: string): string =>
  `data:${type};charset=utf-8,${encodeURIComponent(text.toWellFormed()).replace(/['()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`;
