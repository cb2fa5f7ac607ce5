/** On each element of the source, until our script in the frame has read it: its place among them. */
export const INDEX_ATTRIBUTE = "data-onlythis-element";

/** Where a link to another host keeps its address, since a browser may connect to an `href` before any click. */
export const HREF_ATTRIBUTE = "data-onlythis-href";

export const FRAME_TAGS = ["iframe", "frame", "object", "embed", "fencedframe"];

/** As a browser prints one that nothing shows through. */
export const PLAIN_COLOUR = /^(rgb|(ok)?l(ab|ch))\([\d ,.-]+\)$/;
