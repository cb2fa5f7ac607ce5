import { onceServed } from "../../connection/transport.ts";

/** Measuring a card's pictures, diagrams and maths brings code that most boards never need. */
export const loadSizes = onceServed(() => import("../contents/sizes.ts"));
