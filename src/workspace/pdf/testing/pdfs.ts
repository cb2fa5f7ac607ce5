import type { Box, Size } from "../../../model/board/geometry.ts";

/** Courier at this size is 6 points to a character. */
const FONT_SIZE = 10;

/** Everything is placed on the page as it is shown, from its top left, however the page is stored. */
export interface TestPage extends Partial<Size> {
  /** Each at the left end of its baseline. */
  words?: { text: string; x: number; y: number }[];
  boxes?: (Box & { rgb: [number, number, number] })[];
  /**
   * Operators that are drawn last. `/Off` is a hidden layer, `/Clear` is no opacity, `/Difference` is that blend, and
   * `/Scan` is a striped picture. `/Dark` and `/Pale` are gradients, as patterns. `/Signs` is the font Zapf Dingbats.
   */
  drawn?: string;
  /** Operators of the group `/Group`, which `drawn` may place. */
  grouped?: string;
  rotate?: number;
  /** Turned further, with all that is on it, as a person turns a page in a viewer. */
  turned?: number;
  /** How much of the stored page is cropped away on each side. */
  margin?: number;
  /** The value of a form's field, at the bottom of a page that is not turned. */
  field?: string;
}

export const boxOfWord = ({ text, x, y }: { text: string; x: number; y: number }): Box => ({
  x,
  y: y - 8,
  width: 6 * text.length,
  height: 10,
});

export const pageSaying = (...lines: string[]): TestPage => ({
  words: lines.map((text, index) => ({ text, x: 72, y: 72 + 14 * index })),
});

const stream = (content: string, keys = "") => `<< ${keys} /Length ${content.length} >>\nstream\n${content}\nendstream`;

const gradient = (from: string, to: string) => `<< /PatternType 2 /Shading << /ShadingType 2 /ColorSpace /DeviceRGB
  /Coords [0 0 612 0] /Function << /FunctionType 2 /N 1 /Domain [0 1] /C0 [${from}] /C1 [${to}] >> >> >>`;

/** The font `/Block` is not brought along, and its `A` is `█`. */
const FONTS = `<< /F 3 0 R /Hebrew 6 0 R /Signs << /Type /Font /Subtype /Type1 /BaseFont /ZapfDingbats >>
  /Block << /Type /Font /Subtype /Type1 /BaseFont /Courier /Encoding << /Differences [65 /block] >> >> >>`;
const PATTERNS = `<< /Dark ${gradient("0 0 0", "0 0 0.02")} /Pale ${gradient("1 0.87 0.93", "0.87 0.93 1")} >>`;

const resourcesWith = (group: string) => `/Resources << /Font 8 0 R /Pattern 9 0 R /Properties << /Off 4 0 R >>
  /XObject << /Scan 5 0 R ${group} >> /ExtGState << /Clear << /ca 0 >> /Difference << /BM /Difference >> >> >>`;

/** In the font `/Hebrew`, the capitals from A stand for the letters from alef. */
const HEBREW = "1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <41> <5A> <05D0> endbfrange";

function objectsOf(page: TestPage, first: number): string[] {
  const { words = [], boxes = [], width = 612, height = 792, rotate = 0, turned = 0, margin = 0, field } = page;
  const [across, up] = rotate % 180 ? [height, width] : [width, height];
  const [right, top] = [margin + across, margin + up];
  const fromShown = {
    0: `1 0 0 -1 ${margin} ${top}`,
    90: `0 1 1 0 ${margin} ${margin}`,
    180: `-1 0 0 1 ${right} ${margin}`,
    270: `0 -1 -1 0 ${right} ${top}`,
  }[rotate];
  const content = [
    `${fromShown} cm`,
    ...boxes.map((box) => `${box.rgb.join(" ")} rg ${box.x} ${box.y} ${box.width} ${box.height} re f`),
    "0 g",
    ...words.map(({ text, x, y }) => `BT /F ${FONT_SIZE} Tf 1 0 0 -1 ${x} ${y} Tm (${text}) Tj ET`),
    page.drawn ?? "",
  ];
  return [
    `<< /Type /Page /Parent 2 0 R /Rotate ${rotate + turned} /MediaBox [0 0 ${right + margin} ${top + margin}]
     /CropBox [${margin} ${margin} ${right} ${top}] ${resourcesWith(`/Group ${first + 3} 0 R`)} /Contents ${first + 1} 0 R /Annots [${field ? `${first + 2} 0 R` : ""}] >>`,
    stream(content.join("\n")),
    `<< /Subtype /Widget /FT /Tx /T (field${first}) /V (${field ?? ""}) /F 4 /Rect [72 72 272 92] >>`,
    stream(page.grouped ?? "", `/Subtype /Form /BBox [0 0 ${width} ${height}] ${resourcesWith("")}`),
  ];
}

const STRIPES = stream(
  "\x00\xff".repeat(50),
  "/Subtype /Image /Width 100 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8",
);

/** A JPEG 2000 of 512 pixels a side, to stand for `/Scan`. */
export const scanOf = (file: Buffer): string =>
  stream(file.toString("latin1"), "/Subtype /Image /Width 512 /Height 512 /Filter /JPXDecode");

/** With `isLocked`, it asks for a password that nobody has. */
export function makePdf(pages: TestPage[], { isLocked = false, scan = STRIPES } = {}): Buffer {
  const firstOf = (index: number) => 10 + 4 * index;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /AcroForm << /Fields [] >> /OCProperties << /OCGs [4 0 R] /D << /OFF [4 0 R] >> >> >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, index) => `${firstOf(index)} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    "<< /Type /OCG /Name (Off) >>",
    scan,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Courier /ToUnicode 7 0 R >>",
    stream(HEBREW),
    FONTS,
    PATTERNS,
    ...pages.flatMap((page, index) => objectsOf(page, firstOf(index))),
  ];
  let file = "%PDF-1.4\n";
  const places = objects.map((object, index) => {
    const place = `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
    return place;
  });
  const key = `<${"ab".repeat(32)}>`;
  const lock = isLocked ? `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>` : "";
  const table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n${places.join("")}`;
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${lock} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, "latin1");
}
