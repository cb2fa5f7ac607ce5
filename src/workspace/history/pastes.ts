import { composeAll } from "../../model/change/map.ts";
import { hasWords } from "../../model/change/units.ts";
import { patchOf, type Step } from "../log/steps.ts";
import { pack } from "../state/packing.ts";

/** Between a cut and its paste, a person may make room for it. */
const MOST_STEPS_TO_PASTE = 3;

const writes = (step: Step, text: string) => patchOf(step).some(({ insert }) => insert.includes(text));

/** The lines that a step takes away, if they are one stretch and it does not put them elsewhere itself. */
function cutBy(step: Step): string | undefined {
  const [cut, ...others] = patchOf(step).filter(({ remove }) => remove.includes("\n") && hasWords(remove));
  const lines = cut?.insert === "" && others.length === 0 ? cut.remove.trim() : undefined;
  return lines && !writes(step, lines) ? lines : undefined;
}

/**
 * Lines that are cut in one save and pasted in a later one have only moved. This makes one step of those saves, so that
 * what was changed in the lines does not end with the cut. It joins only steps that are `plain`.
 */
export function withPastesJoined<Each extends Step>(steps: Each[], isPlain: (step: Each) => boolean): Each[] {
  const mayJoin = (step?: Each) => step?.before && step.after && step.patch !== null && isPlain(step);
  const pasteOf = (place: number) => {
    const cut = mayJoin(steps[place]) && mayJoin(steps[place + 1]) ? cutBy(steps[place] as Each) : undefined;
    for (let next = place + 1; cut && next <= place + MOST_STEPS_TO_PASTE; next++) {
      const step = steps[next];
      if (!step || !mayJoin(step) || step.before !== steps[next - 1]?.after) break;
      if (writes(step, cut)) return next;
    }
    return place;
  };
  const joined: Each[] = [];
  for (let place = 0; place < steps.length; place++) {
    const [first, last] = [steps[place] as Each, pasteOf(place)];
    const patch = last > place && pack(composeAll(steps.slice(place, last + 1).map(patchOf)));
    joined.push(patch ? { ...(steps[last] as Each), before: first.before, patch } : first);
    place = last;
  }
  return joined;
}
