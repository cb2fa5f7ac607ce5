/** Stands in for the `entities` package in the app's build. Its table is 17 kB, and a browser has its own. */
export { decodeEntities as decodeHTMLStrict } from "./dom.ts";
