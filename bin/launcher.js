// Plain JavaScript that an old Node can read. On a current Node it compares two numbers and loads nothing more.

export function isSupportedNode(version) {
  const [major, minor] = version.split(".").map(Number);
  return major >= 24 || (major === 22 && minor >= 19);
}

/** Calls `main` on a supported Node. On any other, runs this whole command again on one that is. */
export async function launch(main) {
  if (isSupportedNode(process.versions.node)) return main();
  const { rerunOnCachedNode } = await import("./cached-node.js");
  rerunOnCachedNode();
}
