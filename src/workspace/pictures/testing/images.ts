import photon from "@silvia-odwyer/photon-node";

type Rgba = [number, number, number, number];

export const RED: Rgba = [255, 0, 0, 255];
export const BLUE: Rgba = [0, 0, 255, 255];

export function makeImage(
  width: number,
  height: number,
  colorAt: (x: number, y: number) => Rgba = () => RED,
  format: "png" | "jpeg" | "webp" = "png",
): Buffer {
  const pixels = new Uint8Array(width * height * 4);
  for (let at = 0; at < width * height; at++) pixels.set(colorAt(at % width, Math.floor(at / width)), at * 4);
  const image = new photon.PhotonImage(pixels, width, height);
  return Buffer.from(
    format === "png" ? image.get_bytes() : format === "jpeg" ? image.get_bytes_jpeg(90) : image.get_bytes_webp(),
  );
}

export function decodeImage({ data }: { data: string }) {
  const image = photon.PhotonImage.new_from_byteslice(Buffer.from(data, "base64"));
  const [width, height, pixels] = [image.get_width(), image.get_height(), image.get_raw_pixels()];
  const isNear = (at: number, color: Rgba) =>
    color.every((value, channel) => Math.abs((pixels[at * 4 + channel] ?? 0) - value) < 40);
  return {
    width,
    height,
    isColorAt: (x: number, y: number, color: Rgba) => isNear(y * width + x, color),
    colorAt: (x: number, y: number) => [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))],
    count(color: Rgba): number {
      let found = 0;
      for (let at = 0; at < width * height; at++) if (isNear(at, color)) found++;
      return found;
    },
  };
}

/** The same JPEG, with an Exif orientation. */
export function withOrientation(jpeg: Buffer, orientation: number): Buffer {
  const tiff = `4d4d002a00000008 0001 011200030000000100${orientation.toString(16).padStart(2, "0")}0000 00000000`;
  const exif = Buffer.from(`ffe10022457869660000${tiff.replaceAll(" ", "")}`, "hex");
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}
