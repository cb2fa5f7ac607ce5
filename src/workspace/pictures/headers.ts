// An entry of its own, which `measure.ts` loads on first use.
export { imageSize } from "image-size";
