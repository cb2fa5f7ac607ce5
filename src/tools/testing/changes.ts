import { execFileSync } from "node:child_process";
import { Changes } from "../../workspace/changes/changes.ts";
import { personAct } from "../../workspace/log/act.ts";
import { openTestDesk } from "./desk.ts";

export const UNSEEN = { kind: "unseen" };

/** A desk whose files history has met, with the Changes view's requests. */
export function openTestChanges(files, options) {
  const desk = openTestDesk(files, options);
  const look = (...paths) => {
    for (const path of paths) desk.workspace.documents.catchUp(path);
  };
  look(...Object.keys(files));
  const made = new WeakMap();
  const changes = () =>
    made.get(desk.workspace) ?? made.set(desk.workspace, new Changes(desk.workspace)).get(desk.workspace);
  const list = async (base = UNSEEN, paths) => (await changes().list(base, paths)).files;
  const choose = async (base, path, hunk) =>
    (await list(base))
      .filter((file) => path === undefined || file.path === path)
      .map((file) => ({ path: file.path, id: file.id, hunk: file.hunks[hunk]?.id }));
  return Object.assign(desk, {
    look,
    changes,
    list,
    choose,
    /** As another program, which may make the file too. */
    shell(path, content) {
      desk.workspace.documents.find(path);
      desk.write(path, content);
      look(path);
    },
    /** For each file, its hunks as `removed → added`. */
    async shown(base) {
      const entries = (await list(base)).map(({ path, hunks, content }) => {
        let shift = 0;
        const cut = (text, line, count) =>
          text
            .split("\n")
            .slice(line - 1, line - 1 + count)
            .join("|");
        const said = hunks.map(({ line, added, removed }) => {
          const sides = [cut(content.before, line + shift, removed), cut(content.after, line, added)];
          shift += removed - added;
          return sides.join(" → ").trim();
        });
        return [path, said];
      });
      return Object.fromEntries(entries);
    },
    keep: async (base, path, hunk) => changes().keep(base, await choose(base, path, hunk)),
    take: async (base, path, hunk, restore) =>
      changes().undo(personAct("undo"), base, await choose(base, path, hunk), restore),
    git: (...command) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...command], {
        cwd: desk.projectRoot,
        env: { PATH: process.env.PATH, HOME: desk.folder, GIT_CONFIG_NOSYSTEM: "1" },
        encoding: "utf8",
        stdio: "pipe",
      }),
  });
}
