// npm run stable -- <remote>: builds the plugin marketplace and pushes it as that remote's `stable` branch.
import { join } from "node:path";
import { installAllAddOnBuilds } from "../build/add-on.ts";
import { build } from "../build/parts.ts";
import { dist, root } from "../root.ts";
import { publishStable } from "../stable-branch.ts";

const [remote] = process.argv.slice(2);
if (!remote) {
  console.error("Usage: npm run stable -- <remote>. For a branch in this repository alone, the remote is a full stop.");
  process.exit(2);
}

installAllAddOnBuilds();
await build();
const commit = publishStable(root, join(dist, "marketplace"), remote);
console.log(commit ? `stable is now ${commit}` : "stable is already built from this commit");
